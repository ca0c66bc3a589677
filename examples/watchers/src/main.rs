//! Movement, combat and inventory sounds from watchers alone: `game.rs` has no audio in it, and
//! `sounds.rs` has no gameplay.

mod game;
mod sounds;

use std::time::Duration;

use tagtone::{Audio, Logging};

use crate::game::{FRAMES_A_SECOND, Game};
use crate::sounds::Sounds;

const CATALOG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/audio");

fn main() -> Result<(), tagtone::Error> {
    let audio = Audio::builder().catalog(CATALOG).build()?;
    tagtone::install(Logging::new(audio.clone()));
    play(&audio, || {
        std::thread::sleep(Duration::from_secs(1) / FRAMES_A_SECOND)
    });
    audio.finish();
    Ok(())
}

fn play(audio: &Audio, mut end_frame: impl FnMut()) {
    let (mut game, mut sounds) = (Game::new(), Sounds::new());
    while game.step() {
        sounds.follow(&game, audio);
        end_frame();
    }
}

#[cfg(test)]
mod tests {
    use tagtone::tools::Project;
    use tagtone::{Ending, Notice};

    use super::*;

    #[test]
    fn the_story_is_heard() {
        let (audio, mut renderer) = Audio::builder().catalog(CATALOG).offline(48_000).unwrap();
        let (notices, mut levels) = (audio.subscribe(&[]), Vec::new());
        tagtone::scoped(&audio, || {
            play(&audio, || {
                let mut samples = [0.0; 2 * 48_000 / FRAMES_A_SECOND as usize];
                renderer.render(&mut samples);
                levels.push(samples.iter().map(|sample| sample * sample).sum::<f32>());
            })
        });

        let heard = notices.drain().filter_map(|notice| {
            let what = match &notice {
                Notice::Started { file, .. } => file,
                Notice::Ended { why, .. } if *why != Ending::Finished => "stopped",
                _ => return None,
            };
            let cause = notice.cause();
            Some(format!("{} {:?} {what}", cause.on()?, cause.tags()))
        });
        let grass = "1 [CHARACTER, FOOTSTEP, GRASS] builtin:crunch";
        let stone = "1 [CHARACTER, FOOTSTEP, STONE] builtin:footstep";
        assert_eq!(
            heard.collect::<Vec<_>>(),
            [
                grass,
                grass,
                grass,
                stone,
                "2 [ENEMY, GROWL] builtin:engine",
                stone,
                "1 [COMBAT, HURT] builtin:hurt",
                "2 [COMBAT, HURT] builtin:hurt",
                "2 [COMBAT, DEATH] builtin:impact",
                "2 [ENEMY, GROWL] stopped",
                "1 [INVENTORY, CONSUME, APPLE] builtin:crunch",
                "1 [CHARACTER, GLIDE] builtin:wind",
                "1 [CHARACTER, GLIDE] stopped",
            ]
        );
        let energy = |from: usize| levels[from..from + 8].iter().sum::<f32>();
        assert!(energy(198) > 4.0 * energy(152), "the wind rises with speed");
        assert_eq!(energy(216), 0.0);
    }

    #[test]
    fn the_catalog_passes_a_strict_check() {
        let copy = tempfile::tempdir().unwrap();
        let catalog = include_str!("../audio/catalog.toml");
        std::fs::write(copy.path().join("catalog.toml"), catalog).unwrap();
        let project = Project::new(copy.path());
        std::fs::write(project.events_path(), tagtone::registry().to_toml()).unwrap();

        let report = project.check();
        assert!(report.findings.is_empty(), "{:?}", report.findings);
        let coverage = report.coverage.unwrap();
        assert_eq!((coverage.covered, coverage.total), (5, 5));
    }
}
