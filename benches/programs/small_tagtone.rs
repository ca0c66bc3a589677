//! Plays a file once through the sound card. The others named `small_` do the same.

use tagtone::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let audio = tagtone::init("audio")?;
    audio_event!(DOOR);
    audio.finish();
    Ok(())
}
