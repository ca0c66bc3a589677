//! Plays through tinyaudio, which is also Fyrox's way to the sound card.

use std::thread::sleep;
use std::time::Duration;

use tagtone::prelude::*;
use tinyaudio::{OutputDeviceParameters, run_output_device};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (audio, mut output) = tagtone::Audio::builder().output(48_000)?;
    tagtone::install(audio.clone());

    let format = OutputDeviceParameters {
        channels_count: 2,
        sample_rate: 48_000,
        channel_sample_count: 2_048,
    };
    let _device = run_output_device(format, move |samples| output.fill(samples))?;

    for x in [-2.0, 0.0, 2.0] {
        sleep(Duration::from_millis(500));
        audio_event!(GUI, BUTTON, OK; at = [x, 0.0, -1.0]);
    }
    audio.finish();
    // The device still holds the last of it.
    sleep(Duration::from_millis(400));
    println!("played {}", audio.stats().started);
    Ok(())
}
