//! The smallest program with sound.

use tagtone::prelude::*;

fn main() -> Result<(), tagtone::Error> {
    let audio = tagtone::init("audio")?; // load the catalog, open the device, install globally
    audio_event!(GUI, BUTTON, OK);
    audio.finish(); // let one-shots ring out, then close
    Ok(())
}
