//! Fires four events, each after the sound of the one before has ended; or, given `short`, one.

use std::time::Duration;

use tagtone::prelude::*;

fn wait(milliseconds: u64) {
    std::thread::sleep(Duration::from_millis(milliseconds));
}

fn main() -> Result<(), tagtone::Error> {
    let audio = tagtone::init("audio")?;
    audio_event!(GUI, BUTTON, OK);
    if std::env::args().nth(1).is_none() {
        wait(600);
        audio_event!(CHARACTER, VOICE);
        wait(1900);
        audio_event!(GUI, SUCCESS);
        wait(1500);
        audio_event!(WORLD, ALARM);
    }
    audio.finish();
    println!("fired {}, unbound {}", audio.stats().fired, audio.stats().unbound);
    Ok(())
}
