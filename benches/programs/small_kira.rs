//! Plays a file once through the sound card, on kira.

use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, DefaultBackend};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut manager = AudioManager::<DefaultBackend>::new(Default::default())?;
    let sound = manager.play(StaticSoundData::from_file("audio/door.ogg")?)?;
    while sound.state() != PlaybackState::Stopped {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Ok(())
}
