//! The sounds behind `builtin:NAME`, synthesised so that a game has sound before it has assets.
//!
//! Runs on a worker thread, when a sound is first used. A one-shot that loads late is dropped, so
//! every recipe has to stay cheap even in an unoptimised build.

mod action;
mod curve;
mod interface;
mod loops;
mod signal;
mod surface;
#[cfg(test)]
mod tests;
mod vocal;

use signal::Signal;

/// The sample rate of every built-in sound.
pub(crate) const RATE: u32 = 48_000;

type Recipe = fn() -> Signal;

/// Name, recipe and peak in dBFS, in alphabetical order. The peaks balance loudness: a sustained
/// or bright sound needs a lower one than a short or dull sound.
const SOUNDS: &[(&str, Recipe, f32)] = &[
    ("alarm", loops::alarm, -19.0),
    ("beam", loops::beam, -15.0),
    ("cancel", interface::cancel, -13.0),
    ("cannon", action::cannon, -6.5),
    ("clang", surface::clang, -10.0),
    ("click", interface::click, -10.0),
    ("confirm", interface::confirm, -14.0),
    ("crunch", surface::crunch, -13.0),
    ("door", action::door, -8.0),
    ("engine", loops::engine, -11.0),
    ("error", interface::error, -14.0),
    ("explosion", action::explosion, -7.0),
    ("footstep", surface::footstep, -10.0),
    ("glass", surface::glass, -13.0),
    ("hover", interface::hover, -23.0),
    ("hum", loops::hum, -19.0),
    ("hurt", vocal::hurt, -11.0),
    ("impact", surface::impact, -7.0),
    ("jump", action::jump, -17.0),
    ("knock", surface::knock, -9.0),
    ("laser", action::laser, -13.0),
    ("music", loops::music, -15.0),
    ("pickup", action::pickup, -16.0),
    ("reload", action::reload, -8.0),
    ("splash", surface::splash, -11.0),
    ("success", interface::success, -12.0),
    ("swish", action::swish, -13.0),
    ("voice", vocal::voice, -11.0),
    ("wind", loops::wind, -16.0),
];

/// The name of every built-in sound, in alphabetical order.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    SOUNDS.iter().map(|&(name, ..)| name)
}

/// The mono samples of a built-in sound at [`RATE`], the same on every call.
pub(crate) fn synthesise(name: &str) -> Option<Vec<f32>> {
    let &(_, recipe, peak_db) = SOUNDS.iter().find(|sound| sound.0 == name)?;
    Some(recipe().into_samples(10f32.powf(peak_db / 20.0)))
}
