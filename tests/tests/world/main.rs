//! Geometry, reverb, speakers and blocks, measured in samples that are rendered offline.

mod blocks;
mod headphones;
mod layouts;
mod levels;
mod listeners;
mod model;
mod occlusion;
mod portals;
mod rooms;
mod speakers;

use tagtone::Audio;
use tagtone_tests::rig::Folder;

/// A square wall of this material, across the X axis at `x`.
fn wall(audio: &Audio, name: &str, material: &str, x: f32) {
    let corners = [
        [x, -20.0, -20.0],
        [x, 20.0, -20.0],
        [x, 20.0, 20.0],
        [x, -20.0, 20.0],
    ];
    audio
        .geometry(name)
        .set_mesh(material, &corners, &[[0, 1, 2], [0, 2, 3]]);
}

/// The same wall, as an OBJ's mesh.
fn wall_obj(name: &str, material: &str, x: f32) -> String {
    format!(
        "o {name}\nusemtl {material}\nv {x} -20 -20\nv {x} 20 -20\nv {x} 20 20\nv {x} -20 20\nf -4 -3 -2 -1\n"
    )
}

/// A catalog with the level "cave". The tones that either names are made, and so is `click.wav`.
fn cave(catalog: &str, level: &str) -> Folder {
    let folder = Folder::new(&format!("{catalog}\n{level}"));
    folder.write("catalog.toml", catalog);
    folder.write("levels/cave.toml", level);
    tagtone_tests::signal::write_wav(folder.join("click.wav"), 48_000, &[&[0.5]]);
    folder
}

/// Five metres away, so many degrees clockwise from ahead.
fn around(degrees: f32) -> [f32; 3] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [5.0 * sin, 0.0, -5.0 * cos]
}

/// The frames at which the samples leave silence.
fn clicks(samples: &[f32]) -> Vec<usize> {
    (0..samples.len())
        .filter(|&at| samples[at] != 0.0 && (at == 0 || samples[at - 1] == 0.0))
        .collect()
}
