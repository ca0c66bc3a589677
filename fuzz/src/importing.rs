//! `tagtone import`, in this process.

use clap::Parser;
use tagtone::Audio;

use crate::game;
use crate::import::Import;
use crate::scratch::Scratch;

#[derive(Parser)]
struct Call {
    #[command(flatten)]
    import: Import,
}

/// A refused import writes nothing, and any other a catalog that loads and plays. A word that
/// starts with `./` is a path among `files`.
pub fn import(words: &str, files: &[(&str, &[u8])]) {
    let scratch = Scratch::with(files);
    let words = words.split(' ').map(|word| match word.strip_prefix("./") {
        Some(name) => scratch.join(name),
        None => word.into(),
    });
    let catalog = scratch.join("audio");
    let Ok(imported) = Call::parse_from(words).import.run(&catalog) else {
        return assert!(!catalog.exists());
    };
    assert!(!imported.done.is_empty(), "{:?}", imported.warnings);
    let mut game = game::start(Audio::builder().catalog(catalog)).unwrap();
    game.audio.load_level("keep");
    game.listen();
}
