//! Which listener hears a sound, and whether straight or through portals; and the change from one way to another.

use tagtone_registry::hash;

use super::voice::EngineVoice;
use crate::dsp::fast;
use crate::engine::jobs::Passing;
use crate::engine::world::{self, Body, Detour, World};
use crate::fire::firing::Firing;
use crate::geometry::Shares;
use crate::limits;
use crate::mixer::Placement;
use crate::units::vector::Vector;
use crate::units::{Gain, Hertz, Seconds};

/// The time in which a change of way is two thirds done, and that after which it is over.
const SMOOTHING: [Seconds; 2] = [Seconds(0.04), Seconds(0.25)];
const STEP: Seconds = Seconds(0.008);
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
            let left = fast::exp2(-turns.min(99.0));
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

/// A detour, with the places of the listener and of the sound that it was found for.
struct Known {
    detour: Detour,
    ends: [Vector; 2],
    version: u64,
}

impl Known {
    /// Until either end has turned by 2° about its portal, or has gone as far towards it.
    #[inline]
    fn holds(&self, ends: [Vector; 2], version: u64) -> bool {
        let square = |vector: Vector| vector.dot(vector);
        let is_near = |end: usize| {
            square(ends[end] - self.ends[end]) <= 1e-3 * square(self.detour.doors[end] - ends[end])
        };
        version == self.version && is_near(0) && is_near(1)
    }
}

#[derive(Default)]
pub(crate) struct Hearing {
    pub listener: usize,
    /// Tells the detour that it takes from any other, and from itself with a door further open.
    pub detour: Option<u64>,
    /// During a change: when it was last placed, and when that is over.
    change: Option<[Seconds; 2]>,
    /// By listener, once it has had a wall in its way in a level with portals.
    known: Option<Box<[Option<Known>; limits::LISTENERS]>>,
}

impl Hearing {
    #[inline]
    pub fn is_changing(&self, now: Seconds) -> bool {
        self.change.is_some_and(|[_, until]| now < until)
    }

    /// Whether a change is under way, but need not go on yet: the mixer is still on its last step.
    #[inline]
    pub fn can_wait(&self, now: Seconds) -> bool {
        self.change
            .is_some_and(|[since, until]| now < until && now - since < STEP)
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

    #[inline]
    fn best_detour(&mut self, listener: usize, ends: [Vector; 2], world: &World) -> Option<Detour> {
        let (known, version) = (
            &mut self.known.get_or_insert_default()[listener],
            world.ways_version(),
        );
        if !known
            .as_ref()
            .is_some_and(|known| known.holds(ends, version))
        {
            *known = world.detour(listener, ends[1]).map(|detour| Known {
                detour,
                ends,
                version,
            });
        }
        known.as_ref().map(|known| known.detour)
    }

    /// The loudest, and of two alike the shorter.
    #[inline(never)]
    fn choose(
        &mut self,
        voices: &[EngineVoice],
        (firing, body): (&Firing, &Body),
        (world, passing): (&World, &Passing),
        param: impl Fn(&str) -> f32,
    ) -> Way {
        let Some(at) = world::position(firing, body) else {
            return Way::new(0, None, passing[0]);
        };
        let is_alone = world.space().other_listeners.is_empty();
        let (mut best, mut reach) = ((f32::MIN, 0, None), 0.0_f32);
        for (index, listener) in world.space().listeners().enumerate() {
            let (straight, ear) = (passing[index].direct, listener.ear());
            let mut weigh = |detour: Option<Detour>, is_present: bool| {
                let (distance, passed) = match &detour {
                    Some(detour) => (
                        detour.distance,
                        detour.passing.direct * fast::exp2(-detour.turns.min(99.0)),
                    ),
                    None => ((at - ear).length(), straight),
                };
                let mut level = 0.0_f32;
                for voice in voices.iter().filter(|voice| !voice.is_done()) {
                    let settings = &*voice.settings;
                    let gain = match settings.cone.is_none() && settings.curves.is_empty() {
                        _ if settings.global || detour.is_some() && !settings.is_occluded => {
                            continue;
                        }
                        true => voice.gain.0 * world::falloff(settings, distance),
                        false => {
                            world::attenuate(
                                voice.emission(false),
                                firing,
                                body,
                                (listener, detour.as_ref()),
                                &param,
                            )
                            .gain
                            .0
                        }
                    };
                    reach = reach.max(gain);
                    level = level.max(gain * if settings.is_occluded { passed } else { 1.0 });
                }
                // Twice the distance counts as 0.1 dB, which tells only where both hear it in full.
                let nearness = if is_alone {
                    1.0
                } else {
                    1.0 - 0.012 * fast::log2(distance + 1e-3)
                };
                let score = (level + 1e-9 * f32::from(detour.is_none()))
                    * nearness
                    * if is_present { MARGIN } else { 1.0 };
                if score > best.0 {
                    best = (score, index, detour);
                }
            };
            weigh(None, index == self.listener && self.detour.is_none());
            if straight < 1.0
                && world.has_portals()
                && let Some(detour) = self.best_detour(index, [ear, at], world)
            {
                weigh(
                    Some(detour),
                    index == self.listener && self.detour.is_some(),
                );
            }
        }
        let (_, index, detour) = best;
        Way {
            reach,
            ..Way::new(index, detour, passing[index])
        }
    }
}
