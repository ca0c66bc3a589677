//! Tries a sound or an event out on a running engine.

use std::sync::Arc;

use tagtone_registry::Mode;

use super::Survey;
use crate::audio::Monitor;
use crate::catalog::tables::spell;
use crate::catalog::{Settings, Source};
use crate::command::{Audition, Monitoring};
use crate::diagnostic::{Diagnostic, Error, code};
use crate::fire::firing::Firing;
use crate::tools::Question;

impl Survey {
    /// Plays an event once by this survey's rules, in place of the last audition. No limit, wall
    /// or pause holds it back, and the game's subscribers and capture hear nothing of it.
    ///
    /// `at` is as the listener has it: −Z is ahead, and +X on the right.
    ///
    /// # Errors
    /// If the question names no tags and no known site, or the event is unbound.
    pub fn audition(
        &self,
        monitor: &Monitor,
        event: &Question,
        at: Option<[f32; 3]>,
        params: &[(String, f32)],
    ) -> Result<(), Error> {
        let (firing, settings) = self.prepare(event, at, params)?;
        monitor.send(Monitoring::Audition(
            Audition::once(firing, settings).into(),
        ));
        Ok(())
    }

    pub(in crate::tools) fn prepare(
        &self,
        event: &Question,
        at: Option<[f32; 3]>,
        params: &[(String, f32)],
    ) -> Result<(Firing, Settings), Error> {
        let params = params.iter();
        let firing = Firing {
            at,
            params: (params.map(|(name, value)| (name.clone().into(), *value))).collect(),
            ..event.firing(self.program.as_ref())?
        };
        let cascade = event.cascade(&firing, &self.catalog);
        if cascade.source_rule().is_none() {
            let tags = spell(&self.catalog.weights.heaviest_first(&cascade.own));
            return Err(Diagnostic::error(code::UNBOUND, format!("{tags} has no sound")).into());
        }
        let settings = Settings::new(&cascade, self.catalog.units_per_metre());
        Ok((firing, settings))
    }

    /// Plays one of [`sounds`](Self::sounds) as it is, on the master, in place of the last audition.
    ///
    /// # Errors
    /// If there is no such sound.
    pub fn audition_sound(&self, monitor: &Monitor, sound: &str) -> Result<(), Error> {
        let settings = Settings::plain(Arc::new(Source::lone(self.origin(sound)?)));
        let firing = Firing::bare(Mode::Once, &[]);
        monitor.send(Monitoring::Audition(
            Audition::once(firing, settings).into(),
        ));
        Ok(())
    }
}
