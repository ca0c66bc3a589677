//! A walk through a real map, with every voice behind its walls and in its reverb.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use tagtone::{Audio, Pose, Renderer, Shape};

use super::hiding::{self, Triangle};
use crate::peers::tagtone::{start_loops, write_catalog};
use crate::scenes::{self, BUFFER_FRAMES, Position, RATE, Scene};
use crate::tone::Windowed;
use crate::{Result, Run, outside};

const VOICES: usize = 256;
/// Of about a second each, with a check between them.
const LEGS: usize = 20;
const BUFFERS_IN_A_LEG: usize = 94;
/// The ears of a player at the map's start, who goes straight west from there.
const START: Position = [60.9, -1.4, 30.3];
const METRES_PER_SECOND: f32 = 3.0;

/// Thin walls and a long range keep every voice loud enough to be mixed.
const SETTINGS: &str = "[defaults]
distance = [30, 2000]
[material.none]
direct = 0.1
reverb = 0.1";
/// Without the map's own speakers, whose files are not in the data.
const LEVEL: &str = "geometry = 'lt4.obj'
[zone.all]
box = [[-1000, -1000, -1000], [1000, 1000, 1000]]
decay = 2";

pub fn through_a_real_map(_: &mut Run) -> Result {
    println!("\n## A walk through lt4 with {VOICES} occluded voices\n");
    let Some(data) = std::env::var_os("TAGTONE_TEST_DATA") else {
        println!("Skipped: TAGTONE_TEST_DATA is not set.");
        return Ok(());
    };
    let scene = scenes::game::scene(VOICES);
    let catalog = write_catalog(&scene, VOICES)?;
    import(&Path::new(&data).join("lt4/lt4.map"), catalog.path())?;
    std::fs::write(catalog.path().join("walk.toml"), SETTINGS)?;
    std::fs::write(catalog.path().join("levels/walk.toml"), LEVEL)?;

    println!("| workers | triangles | rays a second | times real time | in the slowest second |");
    println!("|--------:|----------:|--------------:|----------------:|----------------------:|");
    [0, 3]
        .into_iter()
        .try_for_each(|workers| walk(&scene, catalog.path(), workers))
}

fn import(map: &Path, catalog: &Path) -> Result {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--quiet", "-p", "tagtone-cli", "--manifest-path"])
        .arg(outside::root().join("Cargo.toml"))
        .args(["--", "import", "map", "--dialect", "doom3", "--catalog"])
        .args([catalog, map]);
    outside::output(&mut cargo).map(drop)
}

fn walk(scene: &Scene, catalog: &Path, workers: usize) -> Result {
    let builder = Audio::builder().catalog(catalog).workers(workers);
    let (audio, mut renderer) = builder.offline(RATE)?;
    let mut buffer = [0.0; 2 * BUFFER_FRAMES];
    audio.set_listener(Pose::at(START));
    audio.load_level("walk");
    renderer.render(&mut vec![0.0; RATE as usize]);
    let triangles = triangles(&audio);
    let stride = METRES_PER_SECOND * BUFFER_FRAMES as f32 / RATE as f32;
    let path: Vec<_> = (1..=LEGS * BUFFERS_IN_A_LEG)
        .map(|step| [START[0] - stride * step as f32, START[1], START[2]])
        .collect();
    let places = hiding::places(&triangles, &path, VOICES)?;
    start_loops(&audio, scene);
    for (emitter, place) in places.into_iter().enumerate() {
        audio.set_emitter(emitter, Pose::at(place));
    }
    renderer.render(&mut vec![0.0; RATE as usize]);

    let (mut times, rays_before) = (Vec::new(), audio.stats().rays);
    for leg in path.chunks(BUFFERS_IN_A_LEG) {
        let since = Instant::now();
        for &at in leg {
            audio.set_listener(Pose::at(at));
            renderer.render(std::hint::black_box(&mut buffer));
        }
        times.push(since.elapsed());
        check_voices(&audio)?;
    }
    let leg = (BUFFERS_IN_A_LEG * BUFFER_FRAMES) as f64 / f64::from(RATE);
    let seconds = leg * LEGS as f64;
    let rays = (audio.stats().rays - rays_before) as f64 / seconds;
    println!(
        "| {workers:7} | {:9} | {rays:13.0} | {:15.1} | {:21.1} |",
        triangles.len(),
        seconds / times.iter().sum::<Duration>().as_secs_f64(),
        leg / times.iter().max().map_or(0.0, Duration::as_secs_f64),
    );
    check_samples(scene, &audio, &mut renderer)
}

fn triangles(audio: &Audio) -> Vec<Triangle> {
    let corners = |shape| match shape {
        Shape::Triangle { corners, .. } => Some(corners),
        _ => None,
    };
    audio
        .debug_geometry()
        .into_iter()
        .filter_map(corners)
        .collect()
}

fn check_voices(audio: &Audio) -> Result {
    let is_occluded =
        |shape: &&Shape| matches!(shape, Shape::Voice { occlusion, .. } if *occlusion > 0.01);
    let occluded = audio.debug_shapes().iter().filter(is_occluded).count();
    let mixed = audio.stats().real_voices;
    if (mixed, occluded) != (VOICES, VOICES) {
        return Err(
            format!("of {VOICES} voices, {mixed} are mixed and {occluded} occluded").into(),
        );
    }
    Ok(())
}

/// Fails unless each voice's tone is in the mix, and the reverb rings on when they stop.
fn check_samples(scene: &Scene, audio: &Audio, renderer: &mut Renderer) -> Result {
    let mut next_second = || {
        let mut frames = vec![[0.0; 2]; RATE as usize];
        renderer.render(frames.as_flattened_mut());
        frames
    };
    next_second();
    let windowed = Windowed::new(&next_second());
    for (voice, heard) in scene.voices.iter().zip(audio.voices()) {
        let clip = &scene.clips[voice.clip];
        let hertz = (clip.hertz as f32 * voice.pitch).round();
        let [left, right] = windowed.amplitudes(hertz.into());
        // The walls dull the highest tones to a tenth, and the reverb may cancel some of that.
        if left.hypot(right) < 0.02 * clip.amplitude * f64::from(heard.gain) {
            return Err(format!("the voice at {hertz} Hz is not in the mix").into());
        }
    }
    (0..VOICES).for_each(|emitter| audio.despawn(emitter));
    let tail = next_second().split_off(RATE as usize / 2);
    if tail.as_flattened().iter().all(|sample| sample.abs() < 1e-5) {
        return Err("the walk had no reverb".into());
    }
    Ok(())
}
