//! Plays one event on the sound card.

use std::time::Duration;

use tagtone_registry::{Mode, Tag};

use super::edit::preview;
use super::{Outcome, Project, Question};
use crate::audio::{Audio, Builder, live};
use crate::catalog::Recipe;
use crate::catalog::tables::spell;
use crate::command::Command;
use crate::diagnostic::{Diagnostic, Error, code, escaped};
use crate::fire::firing::Firing;
use crate::host::output::Destination;
use crate::notice::Notice;
use crate::units::Rate;

/// How to play an event.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audition {
    /// Where the event is. The listener is at the origin, facing −Z.
    pub at: Option<[f32; 3]>,
    /// The event's params.
    pub params: Vec<(String, f32)>,
    /// Starts the sound and stops it after so long. Without this, it is a one-shot.
    pub hold: Option<Duration>,
    /// Fixes the random choices.
    pub seed: Option<u64>,
}

pub(super) const NO_MUSIC: &str = "TAGTONE_PLAY";

fn without_music(builder: Builder, mut recipe: Recipe, context: &[Tag]) -> Result<Audio, Error> {
    // The playlist with the most of the context's tags plays, and this one is silent.
    let context = [context, &[Tag::named(NO_MUSIC)]].concat();
    let silence = format!("[music.\"{}\"]\nplay = []\ncrossfade = 0", spell(&context));
    recipe.files = preview::with(recipe.files, "tagtone play.toml", silence);
    let assembly = builder.assemble(recipe, Rate::STANDARD)?;
    assembly.queue.send(Command::Context(context[..].into()));
    live::start(assembly, Destination::from_environment()?, None)
}

impl Project {
    /// Opens the sound card for auditions: an engine on this catalog that plays no music.
    ///
    /// # Errors
    /// If the catalog does not load.
    pub fn audio(&self) -> Result<Audio, Error> {
        without_music(Audio::builder(), self.recipe(self.events()?.as_ref())?, &[])
    }

    /// Plays an event without the catalog's music, and returns when it has rung out.
    ///
    /// # Errors
    /// If the catalog does not load, the event is unbound, or its file does not play.
    pub fn play(&self, question: &Question, audition: &Audition) -> Result<Outcome, Error> {
        let events = self.events()?;
        let recipe = self.recipe(events.as_ref())?;
        let catalog = recipe.load()?;
        let params = audition.params.iter();
        let firing = Firing {
            at: audition.at,
            params: params
                .map(|(name, value)| (name.clone().into(), *value))
                .collect(),
            ..question.firing(events.as_ref())?
        };
        let cascade = question.cascade(&firing, &catalog);
        let tags = spell(&catalog.weights.heaviest_first(&cascade.own));
        let rule = cascade.source_rule().ok_or_else(|| {
            let is_music = catalog.playlists.iter().any(|playlist| {
                playlist.tags.len() == cascade.own.len() && playlist.tags.iter().all(|tag| cascade.own.contains(tag))
            });
            Diagnostic::error(code::UNBOUND, format!("{tags} has no sound"))
                .help(match is_music {
                    true => "that is a playlist: `tagtone render` plays it, from a capture that sets the context",
                    false => "`tagtone explain` shows the rules that apply",
                })
        })?;

        let mut builder = Audio::builder().hot_reload(false);
        if let Some(seed) = audition.seed {
            builder = builder.seed(seed);
        }
        if let Some(locale) = &question.locale {
            builder = builder.locale(locale);
        }
        if let Some(source) = rule.source.clone()
            && let Err(why) = catalog.cast(source, firing.line.as_deref(), &question.locales())
            && let Some(problem) = why.problem(firing.line.as_deref())
        {
            return Err(problem.into());
        }
        let audio = without_music(builder, recipe, &question.surrounding)?;
        // A one-shot that had to wait long for its file would be dropped, unless it is a line.
        let loading = firing.line.is_none().then(|| audio.preload(rule.tags()));
        while loading.as_ref().is_some_and(|loading| !loading.is_done()) {
            std::thread::sleep(Duration::from_millis(2));
        }
        let notices = audio.subscribe(&[]);
        let fire = |mode| {
            audio.send(Command::Firing(Box::new(Firing {
                mode,
                ..firing.clone()
            })))
        };
        match audition.hold {
            None => fire(Mode::Once),
            Some(time) => {
                fire(Mode::Start);
                std::thread::sleep(time);
                fire(Mode::Stop);
            }
        }
        audio.finish();

        if audio.stats().failed > 0 {
            let message = format!("{tags} did not play: its file is missing or broken");
            return Err(Diagnostic::error(code::BAD_FILE, message).into());
        }
        let mut outcome = Outcome::default();
        outcome
            .done
            .extend(notices.drain().filter_map(|notice| match notice {
                Notice::Started { file, subtitle, .. } => {
                    let file = if file.is_empty() {
                        "no recording"
                    } else {
                        &file
                    };
                    let text = subtitle
                        .filter(|_| firing.line.is_some())
                        .map(|text| format!(": \"{}\"", escaped(&text)));
                    Some(format!("{tags} played {file}{}", text.unwrap_or_default()))
                }
                _ => None,
            }));
        if outcome.done.is_empty() {
            outcome
                .done
                .push(format!("{tags} is bound, and played nothing"));
        }
        Ok(outcome)
    }
}
