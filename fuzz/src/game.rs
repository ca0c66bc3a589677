//! An offline engine on files in memory, from which no path leads to the disk.

use std::hint::black_box;
use std::path::PathBuf;

use tagtone::{Audio, Builder, Embedded, Error, Renderer};

pub const RATE: u32 = 8_000;
pub const SOUND: &[u8] = include_bytes!("../seeds/wav/pcm16.wav");
pub const WALLS: &[u8] = include_bytes!("../seeds/mesh/walls.obj");

pub struct Game {
    pub audio: Audio,
    renderer: Renderer,
}

impl Game {
    /// Renders two blocks, in which every sample must be a number within ±1.
    pub fn listen(&mut self) {
        let mut samples = [f32::NAN; 1024];
        self.renderer.render(&mut samples);
        assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
        assert!(self.audio.shake().is_finite());
    }
}

/// Runs `body` if the catalog loads. `body` must keep no clone of the `Audio`.
pub fn play(
    files: &[(&str, &[u8])],
    pack: Option<PathBuf>,
    body: fn(&mut Game),
) -> Result<(), Error> {
    type Files<'a> = &'a [(&'a str, &'a [u8])];
    // SAFETY: only the engine holds the files. It has no threads, and is dropped before this returns.
    let files = unsafe { std::mem::transmute::<Files<'_>, Files<'static>>(files) };
    let catalog = Embedded::new("audio", files);
    body(&mut start(Audio::builder().catalog(catalog).packs(pack))?);
    Ok(())
}

pub fn start(builder: Builder) -> Result<Game, Error> {
    spell_out_warnings();
    let (audio, renderer) = builder.workers(0).hot_reload(false).offline(RATE)?;
    Ok(Game { audio, renderer })
}

/// Every refusal can be shown, and names its file.
pub fn read_refusal(error: &Error) {
    black_box(error.to_string());
    for problem in error.diagnostics() {
        assert!(problem.file().is_some(), "{problem}");
    }
}

/// Has each warning put into words, which may panic too, and then dropped.
pub fn spell_out_warnings() {
    struct Logger;

    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            black_box(record.args().to_string());
        }

        fn flush(&self) {}
    }

    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}
