//! The game that the section `debug` builds: `GAME CATALOG VOICES SECONDS` plays that many circling
//! loops. It prints the underruns and the fewest voices mixed, and then its speed offline.

use std::time::{Duration, Instant};

use tagtone::prelude::*;
use tagtone::{Audio, Pose, Tag};

fn place(audio: &Audio, voices: usize, seconds: f32) {
    for voice in 0..voices {
        let (sin, cos) = (voice as f32 + 0.6 * seconds).sin_cos();
        audio.set_emitter(voice, Pose::at([5.0 * sin, 0.0, -5.0 * cos]));
    }
}

fn start(audio: &Audio, voices: usize) {
    place(audio, voices, 0.0);
    for voice in 0..voices {
        let tag = Tag::named(&format!("V{voice}"));
        audio_event!(start AMBIENCE; on = voice, with = tag, to = audio);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().collect();
    let (catalog, voices, seconds) = (&words[1], words[2].parse()?, words[3].parse()?);

    let audio = tagtone::init(catalog)?;
    let preload = audio.preload(&[]);
    while !preload.is_done() {
        std::thread::sleep(Duration::from_millis(5));
    }
    start(&audio, voices);
    let (since, mut fewest) = (Instant::now(), voices);
    while since.elapsed().as_secs_f32() < seconds {
        std::thread::sleep(Duration::from_micros(16_667));
        place(&audio, voices, since.elapsed().as_secs_f32());
        if since.elapsed() > Duration::from_secs(1) {
            fewest = fewest.min(audio.stats().real_voices);
        }
    }
    println!("{} {fewest}", audio.stats().underruns);
    audio.finish();

    let (audio, mut renderer) = Audio::builder().catalog(catalog).offline(48_000)?;
    start(&audio, voices);
    renderer.render(&mut [0.0; 1_600]);
    let since = Instant::now();
    for frame in 0..60 {
        place(&audio, voices, frame as f32 / 60.0);
        renderer.render(&mut [0.0; 1_600]);
    }
    println!("{}", 1.0 / since.elapsed().as_secs_f64());
    Ok(())
}
