//! Plays the catalog of the working directory, and prints the peak. It takes `reload`, or a pack.

use tagtone::prelude::*;

fn main() -> Result<(), tagtone::Error> {
    let builder = tagtone::Audio::builder().catalog(".");
    let builder = match std::env::args().nth(1).as_deref() {
        Some("reload") => builder.hot_reload(true),
        pack => builder.packs(pack),
    };
    let (audio, mut renderer) = builder.offline(48_000)?;
    audio_event!(DOOR; to = &audio);
    let mut samples = [0.0; 9600];
    renderer.render(&mut samples);
    println!("{}", samples.into_iter().fold(0.0, f32::max));
    Ok(())
}
