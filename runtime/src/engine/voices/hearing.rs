//! Which listener hears a sound, and whether straight or through portals; and the change from one way to another.

use tagtone_registry::hash;

use super::voice::EngineVoice;
use crate::dsp::fast;
use crate::engine::jobs::Passing;
use crate::engine::world::{self, Body, Detour, World};
use crate::fire::firing::Firing;
use crate::geometry::Shares;
use crate::mixer::Placement;
use crate::units::{Gain, Hertz, Seconds};

/// The time in which a change of way is two thirds done, and that after which it is over.
const SMOOTHING: [Seconds; 2] = [Seconds(0.04), Seconds(0.25)];
/// How much louder another way must be, so that two alike do not take turns.
const MARGIN: f32 = 1.01;

pub(super) struct Way {
    pub listener: usize,
    pub detour: Option<Detour>,
    /// What gets through to the voices that walls act on, and the highs that do.
    pub passing: Shares,
    pub cutoff: Hertz,
    /// The most that any listener would hear with no wall in the way, if several ways were weighed.
    pub reach: f32,
    /// The share of the change that each voice is to make now, unless that is all of it.
    pub pace: Option<f32>,
}

impl Way {
    #[inline]
    fn new(listener: usize, detour: Option<Detour>, straight: Shares) -> Self {
        let mut passing = detour.map_or(straight, |detour| detour.passing);
        let mut cutoff = world::occlusion_cutoff(passing.direct);
        if let Some(Detour { turns, .. }) = detour {
            let left = (-turns).exp2();
            passing = Shares {
                direct: passing.direct * left,
                reverb: passing.reverb * left,
            };
            cutoff = cutoff.min(world::corner_cutoff(turns));
        }
        Self {
            listener,
            detour,
            passing,
            cutoff,
            reach: 0.0,
            pace: None,
        }
    }

    /// Takes a placement only so far from the last as it may go now.
    #[cold]
    pub fn ease(pace: f32, last: &Placement, new: &mut Placement) {
        let ease = |from: f32, to: f32| from + (to - from) * pace;
        let ease_pitch = |from: Hertz, to: Hertz| Hertz(from.0 * (to.0 / from.0).powf(pace));
        if let Some((from, to)) = last.pan.direction.zip(new.pan.direction.as_mut()) {
            to.towards = from.towards + (to.towards - from.towards) * pace;
            (new.gain, new.send) = (
                Gain(ease(last.gain.0, new.gain.0)),
                Gain(ease(last.send.0, new.send.0)),
            );
            new.occlusion = ease_pitch(last.occlusion, new.occlusion);
            new.lowpass = ease_pitch(last.lowpass, new.lowpass);
        }
    }
}

#[derive(Default)]
pub(crate) struct Hearing {
    pub listener: usize,
    /// Tells the detour that it takes from any other, and from itself with a door further open.
    pub detour: Option<u64>,
    /// During a change: when it was last placed, and when that is over.
    change: Option<[Seconds; 2]>,
}

impl Hearing {
    #[inline]
    pub fn is_changing(&self, now: Seconds) -> bool {
        self.change.is_some_and(|[_, until]| now < until)
    }

    #[inline]
    pub(super) fn way(
        &mut self,
        voices: &[EngineVoice],
        (firing, body): (&Firing, &Body),
        (world, passing): (&World, &Passing),
        now: Seconds,
        param: impl Fn(&str) -> f32,
    ) -> Way {
        let has_choice = !world.space().other_listeners.is_empty()
            || world.has_portals() && passing[0].direct < 1.0;
        let mut way = match has_choice {
            true => self.choose(voices, (firing, body), (world, passing), param),
            false => Way::new(0, None, passing[0]),
        };
        let detour = way.detour.map(
            |Detour {
                 portals, passing, ..
             }| {
                hash::chain(
                    hash::chain(portals[0] as u64, portals[1] as u64),
                    passing.direct.to_bits().into(),
                )
            },
        );
        self.change = self.change.filter(|&[_, until]| now < until);
        if (way.listener, detour) != (self.listener, self.detour) {
            (self.listener, self.detour) = (way.listener, detour);
            let since = self.change.map_or(now, |[since, _]| since);
            self.change = voices
                .iter()
                .any(EngineVoice::is_real)
                .then_some([since, now + SMOOTHING[1]]);
        }
        if let Some([since, _]) = &mut self.change {
            let passed = now - std::mem::replace(since, now);
            way.pace = Some(-(-passed.0 / SMOOTHING[0].0).exp_m1() as f32);
        }
        way
    }

    /// The loudest, and of two alike the shorter.
    #[inline(never)]
    fn choose(
        &self,
        voices: &[EngineVoice],
        (firing, body): (&Firing, &Body),
        (world, passing): (&World, &Passing),
        param: impl Fn(&str) -> f32,
    ) -> Way {
        let Some(at) = world::position(firing, body) else {
            return Way::new(0, None, passing[0]);
        };
        let (mut best, mut reach) = ((f32::MIN, Way::new(0, None, passing[0])), 0.0_f32);
        for (index, listener) in world.space().listeners().enumerate() {
            let detour = (passing[index].direct < 1.0)
                .then(|| world.detour(index, at))
                .flatten();
            for detour in std::iter::once(None).chain(detour.map(Some)) {
                let (way, mut level, mut distance) =
                    (Way::new(index, detour, passing[index]), 0.0_f32, 0.0);
                for voice in voices
                    .iter()
                    .filter(|voice| !voice.is_done() && !voice.settings.global)
                {
                    if detour.is_none() || voice.settings.is_occluded {
                        let heard = world::attenuate(
                            voice.emission(false),
                            firing,
                            body,
                            (listener, detour.as_ref()),
                            &param,
                        );
                        let share = if voice.settings.is_occluded {
                            way.passing.direct
                        } else {
                            1.0
                        };
                        (level, reach, distance) = (
                            level.max(heard.gain.0 * share),
                            reach.max(heard.gain.0),
                            heard.distance,
                        );
                    }
                }
                // Twice the distance counts as 0.1 dB, which tells only where both hear it in full.
                let is_present =
                    (index, detour.is_some()) == (self.listener, self.detour.is_some());
                let nearness = 1.0 - 0.012 * fast::log2(distance + 1e-3);
                let score = (level + 1e-9 * f32::from(detour.is_none()))
                    * nearness
                    * if is_present { MARGIN } else { 1.0 };
                if score > best.0 {
                    best = (score, way);
                }
            }
        }
        Way { reach, ..best.1 }
    }
}
