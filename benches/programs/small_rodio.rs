//! Plays a file once through the sound card, on rodio.

use std::fs::File;
use std::io::BufReader;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sink = rodio::DeviceSinkBuilder::open_default_sink()?;
    let file = BufReader::new(File::open("audio/door.ogg")?);
    rodio::play(sink.mixer(), file)?.sleep_until_end();
    Ok(())
}
