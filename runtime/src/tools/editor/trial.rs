//! Auditions that say why they cannot be heard, and parts of sounds.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde::Deserialize;
use tagtone_registry::Mode;

use crate::assets::media::{LoopRegion, Trim};
use crate::audio::Monitor;
use crate::catalog::{Catalog, CurveInput, Settings, Source, VoiceSettings};
use crate::command::{self, Monitoring};
use crate::diagnostic::Error;
use crate::engine::BusState;
use crate::engine::insight::Channel;
use crate::fire::firing::Firing;
use crate::tools::{Question, Survey};
use crate::units::{Decibels, Gain, Seconds};

/// How long the engine is given to say whether a `limit` has refused a sound.
const PATIENCE: Duration = Duration::from_millis(250);
/// No param's name starts with a space.
const SPEED: &str = " speed";
const COUNT: &str = " count";

/// What an event is tried with.
#[derive(Debug, Default)]
pub struct Trial {
    /// Ahead of the listener. Without it, the event is unpositioned.
    pub distance: Option<f32>,
    pub speed: Option<f32>,
    pub count: Option<f32>,
    pub params: BTreeMap<String, f32>,
    /// Whether it plays beside the last auditions, within its `limit`, and not in their place.
    pub joins: bool,
}

impl Trial {
    /// Gives the reason, if nothing will be heard.
    pub fn play(
        &self,
        survey: &Survey,
        monitor: &Monitor,
        event: &Question,
    ) -> Result<Option<String>, Error> {
        let stand_ins = [(SPEED, self.speed), (COUNT, self.count)];
        let stand_ins = stand_ins.map(|(name, value)| Some((name.to_owned(), value?)));
        let params = (self.params.clone().into_iter()).chain(stand_ins.into_iter().flatten());
        let at = self.distance.map(|distance| [0.0, 0.0, -distance]);
        let (firing, mut settings) = survey.prepare(event, at, &Vec::from_iter(params))?;
        let silence = self.silence(&settings, event, &survey.catalog, monitor);

        // An audition has no emitter to move and no blocks to count, so params stand in for those.
        let voices = settings.voices.iter_mut().filter_map(Arc::get_mut);
        for curves in voices.flat_map(|voice| &mut voice.curves) {
            match curves.input {
                CurveInput::Speed if self.speed.is_some() => curves.input = param(SPEED),
                CurveInput::Count if self.count.is_some() => curves.input = param(COUNT),
                _ => {}
            }
        }
        let (limit, (verdict, heard)) = (settings.limit, mpsc::channel());
        monitor.send(Monitoring::Audition(Box::new(command::Audition {
            verdict: self.joins.then_some(verdict),
            ..command::Audition::once(firing, settings)
        })));
        let refusal = || {
            let (most, _) = limit.filter(|_| self.joins)?;
            (heard.recv_timeout(PATIENCE) == Ok(false)).then(|| match most {
                0 => "Its limit is 0.".to_owned(),
                _ => format!("Its limit of {most} is reached, and it takes no other's place."),
            })
        };
        Ok(silence.or_else(refusal))
    }

    fn silence(
        &self,
        settings: &Settings,
        event: &Question,
        catalog: &Catalog,
        monitor: &Monitor,
    ) -> Option<String> {
        let (source, line) = (settings.source.clone()?, event.line.as_deref());
        if source.layers.is_empty() {
            return Some(match source.is_incomplete {
                true => "Its file is missing.".into(),
                false => "It is silent on purpose: play = [].".into(),
            });
        }
        match catalog.cast(source, line, &event.locales()) {
            Err(why) => {
                let cause = why
                    .problem(line)
                    .map(|problem| problem.message().to_owned());
                return Some(cause.map_or("Its file is missing.".into(), |cause| {
                    format!("It has nothing to play: {cause}.")
                }));
            }
            Ok(cast) if cast.assets().all(|asset| asset.is_silence()) => {
                return Some("This line has no recording yet.".into());
            }
            Ok(_) => {}
        }
        let (buses, channels) = (monitor.buses(), super::channels(monitor));
        // The layer that carries farthest speaks for all.
        let mut voices = Vec::from_iter(&settings.voices);
        voices.sort_by(|a, b| b.far.total_cmp(&a.far));
        let reasons = voices.into_iter().map(|voice| {
            (self.out_of_range(voice))
                .or_else(|| self.faded_out(voice))
                .or_else(|| silenced(&catalog.bus(voice.bus).name, &buses, &channels))
        });
        reasons.collect::<Option<Vec<_>>>()?.into_iter().next()
    }

    fn out_of_range(&self, voice: &VoiceSettings) -> Option<String> {
        let (distance, far) = (self.distance?.abs(), voice.far);
        (!voice.global && distance >= far && distance > voice.near)
            .then(|| format!("At {distance} it is out of range: its distance ends at {far}."))
    }

    fn faded_out(&self, voice: &VoiceSettings) -> Option<String> {
        voice.curves.iter().find_map(|curves| {
            let (name, input) = match &curves.input {
                CurveInput::Distance => ("distance", self.distance.unwrap_or(0.0).abs()),
                CurveInput::Speed => ("speed", self.speed.unwrap_or(0.0)),
                CurveInput::Count => ("count", self.count.unwrap_or(1.0)),
                CurveInput::Param(name) => (&**name, *self.params.get(name)?),
            };
            let fade = curves.fade.as_ref().map_or(1.0, |fade| fade.at(input));
            let volume = curves.volume.as_ref().map_or(0.0, |curve| curve.at(input));
            (Gain(fade * Decibels(volume).gain().0) <= Gain::FAINTEST)
                .then(|| format!("Its curve over {name} is silent at {input}."))
        })
    }
}

fn param(name: &str) -> CurveInput {
    CurveInput::Param(name.into())
}

/// Why the sounds of a bus are not heard.
fn silenced(bus: &str, buses: &[BusState], channels: &[Channel]) -> Option<String> {
    let find = |name: &str| buses.iter().find(|state| state.name == name);
    let mut way = std::iter::successors(find(bus), |state| find(state.parent.as_ref()?));
    let muted = way.find_map(|state| {
        let why = match state {
            _ if state.is_muted_by_monitor => "is muted in the Mixer",
            _ if state.is_muted => "is muted by the game",
            _ if Decibels(state.player_db).gain() <= Gain::FAINTEST => "is turned off by the game",
            _ if Decibels(state.volume_db).gain() <= Gain::FAINTEST => "has its fader down",
            _ => return None,
        };
        Some(format!("The bus {} {why}.", state.name))
    });
    muted.or_else(|| {
        let solo = buses.iter().find(|state| state.is_solo)?;
        (channels.iter().any(|own| own.name == bus && own.left_out))
            .then(|| format!("The bus {} is solo, and this plays on {bus}.", solo.name))
    })
}

/// A part of a sound, in seconds from the file's start.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Excerpt {
    pub from: f64,
    pub to: Option<f64>,
    /// With this, it goes back there from `to`, until it is ended.
    #[serde(rename = "loopFrom")]
    pub loop_from: Option<f64>,
}

/// As [`Survey::audition_sound`], and cut and looped as a rule would have it.
pub fn play_excerpt(
    survey: &Survey,
    monitor: &Monitor,
    sound: &str,
    excerpt: Excerpt,
) -> Result<(), Error> {
    let time = |seconds: f64| Seconds(seconds.clamp(0.0, 86_400.0));
    let (from, to) = (time(excerpt.from), excerpt.to.map(time));
    let mut source = Source::lone(survey.origin(sound)?);
    source.layers[0].trim = Trim {
        offset: from,
        length: to.map(|to| (to - from).max(Seconds::ZERO)),
        loop_region: (excerpt.loop_from.map(time))
            .map(|start| LoopRegion::Between(start, to.unwrap_or(time(f64::MAX)))),
    };
    let (firing, settings) = (
        Firing::bare(Mode::Once, &[]),
        Settings::plain(source.into()),
    );
    monitor.send(Monitoring::Audition(Box::new(command::Audition {
        may_loop: excerpt.loop_from.is_some(),
        ..command::Audition::once(firing, settings)
    })));
    Ok(())
}
