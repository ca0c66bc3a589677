//! A broad set of scenes, to hold the sound still while the inside changes.

mod catalog;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod system_calls;

use std::path::Path;

use tagtone::prelude::*;
use tagtone::{Audio, Builder, Pose};
use tagtone_tests::signal::{db, peak, rms};

/// What the game does at a step. Steps lie about 25 ms apart, at odd frames.
type Scene = fn(&Audio, u32);

fn circling(step: u32, radius: f32) -> Pose {
    let (sin, cos) = (step as f32 / 9.0).sin_cos();
    Pose::at([radius * cos, 1.0, radius * sin])
        .velocity([-20.0 * sin, 0.0, 20.0 * cos])
        .facing([sin, 0.0, cos])
}

fn one_shots(audio: &Audio, step: u32) {
    match step % 7 {
        0 => audio_event!(GUI; to = audio),
        2 | 3 => audio_event!(CANNON; at = [step as f32 / 9.0 - 4.0, 0.0, -1.0], to = audio),
        4 => audio.together(|| (0..2).for_each(|on| audio_event!(HIT; on = on, to = audio))),
        _ => {}
    }
}

fn loops(audio: &Audio, step: u32) {
    audio.set_emitter(1, circling(step, 2.0 + step as f32 / 4.0));
    audio_event!(start ENGINE; on = 1, params(x = step as f32 / 90.0), to = audio);
    match step % 40 {
        3 | 21 => audio_event!(start BEAM; at = [1.0, 0.0, 0.0], to = audio),
        17 => audio_event!(start BEAM; with = METAL, to = audio),
        33 => audio_event!(stop BEAM; to = audio),
        _ => {}
    }
}

fn torches(audio: &Audio, step: u32) {
    audio.set_listener(Pose::at([step as f32 / 2.0, 0.0, 0.0]));
    for torch in (0..5).filter(|_| step == 0) {
        audio_event!(start FIRE; on = torch, at = [10.0 * torch as f32, 0.0, 2.0], to = audio);
    }
    audio_event!(start AMBIENCE; at = [35.0, 0.0, 0.0], to = audio);
}

fn music(audio: &Audio, step: u32) {
    match step {
        1 | 70 => audio.set_context(&[COMBAT]),
        40 => audio.set_context(&[COMBAT, MENU]),
        60 | 74 => audio.set_context(&[ALARM]),
        20 | 85 => audio_event!(VOICE; to = audio),
        _ => {}
    }
}

fn controls(audio: &Audio, step: u32) {
    loops(audio, step);
    match step % 30 {
        5 | 12 => audio.bus("game").set_paused(step % 30 == 5),
        16 | 20 => audio.bus("master").set_muted(step % 30 == 16),
        25 => audio.bus("game").set_volume_db(-(step as f32) / 9.0),
        _ => {}
    }
}

fn level(audio: &Audio, step: u32) {
    audio.set_listener(Pose::at([step as f32 / 5.0 - 4.0, 0.0, 0.0]));
    one_shots(audio, step);
    match step {
        0 => drop(audio.load_level("keep")),
        10 | 50 => audio.trigger("bell"),
        30 => audio.geometry("door").set_open(0.7),
        _ => {}
    }
}

fn blocks(audio: &Audio, step: u32) {
    audio.set_emitter(2, circling(step, 3.0));
    let blocks = audio.blocks(2, audio_site!(BEAM));
    match step {
        ..40 => blocks.add([(step * 7 % 12) as f32, 0.0, 0.0]),
        50..58 => blocks.remove([(step - 48) as f32, 0.0, 0.0]),
        80 => audio.despawn(2),
        _ => {}
    }
}

fn pack_at(audio: &Audio, step: u32, when: u32, pack: &str) {
    if step == when {
        audio.set_packs([format!("packs/{pack}")]);
    }
}

const SCENES: [(&str, Scene); 10] = [
    ("one-shots", one_shots),
    ("loops", loops),
    ("torches", torches),
    ("music", music),
    ("controls", controls),
    ("level", level),
    ("blocks", blocks),
    ("echoes", |audio, step| {
        pack_at(audio, step, 0, "echoes");
        level(audio, step);
    }),
    ("budget", |audio, step| {
        pack_at(audio, step, 0, "few");
        [one_shots, loops, music]
            .iter()
            .for_each(|scene| scene(audio, step));
    }),
    ("new-buses", |audio, step| {
        pack_at(audio, step, 30, "tree");
        loops(audio, step);
    }),
];

const RATES: [u32; 3] = [48_000, 44_100, 192_000];

fn builder() -> Builder {
    Audio::builder()
        .catalog(catalog::catalog())
        .hot_reload(false)
        .seed(3)
}

fn play(scene: Scene, audio: &Audio, rate: u32, mut render: impl FnMut(&mut [f32])) -> Vec<f32> {
    let (mut random, mut all) = (fastrand::Rng::with_seed(1), Vec::new());
    for step in 0..=100 {
        let frames = match step {
            100 => rate as usize / 2,
            _ => random.usize(1..rate as usize / 20),
        };
        match step {
            100 => audio.finish(),
            _ => scene(audio, step),
        }
        let from = all.len();
        all.resize(from + 2 * frames, f32::NAN);
        render(&mut all[from..]);
    }
    all
}

fn offline(scene: Scene, rate: u32, buffer: usize) -> Vec<f32> {
    let (audio, mut renderer) = builder().offline(rate).unwrap();
    play(scene, &audio, rate, |samples| {
        samples
            .chunks_mut(buffer)
            .for_each(|part| renderer.render(part))
    })
}

#[test]
fn no_scene_depends_on_the_callers_buffer() {
    for (name, scene) in SCENES {
        let whole = offline(scene, RATES[0], usize::MAX);
        assert!(peak(&whole) > 0.02, "{name}");
        assert!(offline(scene, RATES[0], 101) == whole, "{name}");
    }
}

fn polled(scene: Scene, slices: usize) -> (Vec<f32>, tagtone::Stats) {
    let (audio, mut renderer) = builder().polled(RATES[0], slices).unwrap();
    let sound = play(scene, &audio, RATES[0], |samples| renderer.render(samples));
    (sound, audio.stats())
}

#[test]
fn the_polled_host_renders_every_scene_as_the_offline_one_does() {
    for (name, scene) in SCENES {
        assert!(
            polled(scene, usize::MAX).0 == offline(scene, RATES[0], usize::MAX),
            "{name}"
        );
    }
}

#[test]
fn with_a_small_budget_the_polled_host_starts_sounds_later_and_loses_none() {
    for (name, scene) in SCENES {
        let [(at_once, _), (sliced, stats)] = [usize::MAX, 6].map(|slices| polled(scene, slices));
        assert!(sliced != at_once, "{name}");
        assert_eq!(
            (stats.late, stats.failed, stats.stream_underruns),
            (0, 0, 0),
            "{name}"
        );
        let apart = db(rms(&sliced) / rms(&at_once));
        assert!(apart.abs() < 2.0, "{name}: {apart} dB");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn the_polled_host_starts_no_thread_opens_no_file_and_reads_no_clock() {
    let seen = system_calls::during(|| {
        std::thread::spawn(|| ()).join().unwrap();
        drop((
            std::fs::read("none"),
            std::fs::read_dir("none"),
            std::time::Instant::now(),
        ));
    });
    assert_eq!(
        seen,
        ["pthread_create", "open64", "opendir", "clock_gettime"]
    );
    for (name, scene) in SCENES {
        assert_eq!(
            system_calls::during(|| drop(polled(scene, 6))),
            [""; 0],
            "{name}"
        );
    }
}

/// With `TAGTONE_RENDERS=FOLDER`, the first run records, and later ones compare. `scripts/test` leaves
/// it out by its name.
#[test]
#[ignore = "a tool, which needs TAGTONE_RENDERS"]
fn on_request_every_scene_sounds_as_it_was_recorded() {
    let folder = std::env::var_os("TAGTONE_RENDERS").expect("TAGTONE_RENDERS is not set");
    let mut changed = Vec::new();
    for ((name, scene), rate) in SCENES
        .into_iter()
        .flat_map(|scene| RATES.map(|rate| (scene, rate)))
    {
        let file = Path::new(&folder).join(format!("{name}-{rate}.f32"));
        let now = offline(scene, rate, usize::MAX);
        let Ok(recorded) = std::fs::read(&file) else {
            tagtone_tests::write(
                file,
                Vec::from_iter(now.iter().flat_map(|sample| sample.to_le_bytes())),
            );
            continue;
        };
        let recorded = recorded
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes);
        let apart = Vec::from_iter(recorded.zip(&now).map(|(then, now)| then - now));
        let level = db(peak(&apart));
        println!("{name} at {rate}: {level:.0} dB");
        let is_apart = |sample: &f32| db(sample.abs().into()) > -90.0;
        if let Some(first) = apart.iter().position(is_apart) {
            let count = apart.iter().filter(|sample| is_apart(sample)).count();
            changed.push(format!(
                "{name} at {rate}: {count} samples from frame {}, by {level:.0} dB",
                first / 2
            ));
        }
    }
    assert!(changed.is_empty(), "{changed:#?}");
}
