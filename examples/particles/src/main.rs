//! Particles from `subscribe` and a rule's `data`. A spell's name is its tag, so a sound pack adds a
//! spell, with its sound and its particles, to the built game:
//!
//! ```sh
//! cargo run -p particles -- flame dust frost
//! cargo run -p particles -- flame dust frost --mod examples/particles/mods/frost
//! ```

mod particles;

use std::error::Error;
use std::time::Duration;

use tagtone::prelude::*;
use tagtone::{Audio, Tag};

use crate::particles::Particles;

const CATALOG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/audio");
const FRAME: Duration = Duration::from_millis(125);

fn main() -> Result<(), Box<dyn Error>> {
    let (mut spells, mut mods) = (Vec::new(), Vec::new());
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match &*word {
            "--mod" => mods.push(words.next().ok_or("`--mod` needs a folder or a zip")?),
            _ if word.starts_with('-') => Err("usage: particles [SPELL..] [--mod PACK]")?,
            name => spells.push(Tag::named(name)),
        }
    }
    if spells.is_empty() {
        spells.extend(["flame", "dust", "frost"].map(Tag::named));
    }

    let audio = Audio::builder().catalog(CATALOG).packs(mods).build()?;
    for spell in spells {
        cast(spell, &audio, |line| {
            println!("{:>8} |{line}|", spell.name());
            std::thread::sleep(FRAME);
        });
    }
    audio.finish();
    Ok(())
}

/// Plays the second that follows a spell.
fn cast(spell: Tag, audio: &Audio, mut show: impl FnMut(String)) {
    let mut particles = Particles::new(audio);
    audio_event!(EXPLOSION; at = [2.0, 0.0, -1.0], with = spell, to = audio);
    for _ in 0..8 {
        particles.step(FRAME.as_secs_f32());
        show(particles.draw());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FROST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/mods/frost");

    /// The screen when the particles are half a second old, and whether anything was heard.
    fn outcome(spell: &str, mods: &[&str]) -> (String, bool) {
        let builder = Audio::builder().catalog(CATALOG).packs(mods);
        let (audio, mut renderer) = builder.offline(48_000).unwrap();
        let (mut lines, mut is_heard) = (Vec::new(), false);
        cast(Tag::named(spell), &audio, |line| {
            let mut samples = [0.0; 2 * 6_000];
            renderer.render(&mut samples);
            is_heard |= samples.iter().any(|sample| sample.abs() > 0.01);
            lines.push(line);
        });
        assert_eq!(lines[7].trim(), "");
        (lines[4].trim_end().to_owned(), is_heard)
    }

    /// Centred on column 24, which is x = 2.
    fn around_the_blast(particles: &str) -> String {
        " ".repeat(24 - particles.len() / 2) + particles
    }

    #[test]
    fn the_catalog_gives_each_spell_its_particles() {
        assert_eq!(outcome("flame", &[]), (around_the_blast("* * * * *"), true));
        assert_eq!(outcome("dust", &[]), (around_the_blast(". . ."), false));
    }

    #[test]
    fn a_mod_adds_a_tag_a_sound_and_a_particle() {
        assert_eq!(outcome("frost", &[]), (String::new(), false));
        let frost = around_the_blast("+ + + + + + +");
        assert_eq!(outcome("frost", &[FROST]), (frost, true));
        assert_eq!(outcome("flame", &[FROST]), outcome("flame", &[]));
    }
}
