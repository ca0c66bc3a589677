//! Casts the rays that tell each sound's occlusion: within a budget, the loudest first.

use super::occlusion::{CLEAR, Occlusion};
use super::sound::{Sound, Stage};
use super::sounds::Sounds;
use crate::engine::ids::SoundId;
use crate::engine::jobs::{Ears, Job, Passing, Sighting};
use crate::engine::tick::Tick;
use crate::engine::world::Body;
use crate::units::vector::Vector;
use crate::units::{Gain, Seconds};

/// Rays for sounds that already play go out this many at a time, and no more often than this.
const BUDGET: (usize, Seconds) = (48, Seconds(0.015));

/// A sound whose ray is out of date.
struct Stale {
    id: SoundId,
    since: Seconds,
    /// As it was then.
    reach: Gain,
    urgency: f64,
}

#[derive(Default)]
pub(crate) struct Rays {
    stale: Vec<Stale>,
    first: Vec<Sighting>,
    /// Sounds that are on their way to what their last ray found, or change over to another way.
    easing: Vec<SoundId>,
    last_batch: Option<Seconds>,
    /// Batches that are being cast. No budgeted one joins them, so none overtakes another.
    outstanding: usize,
}

impl Rays {
    pub fn is_busy(&self) -> bool {
        !self.stale.is_empty() || !self.easing.is_empty()
    }

    /// Notes that the sound needs a ray, if its line of sight has changed. `at` is none if nothing
    /// can be in its way.
    pub fn watch(&mut self, id: SoundId, sound: &mut Sound, at: Option<Vector>, tick: &Tick) {
        let now = tick.now();
        if sound.hearing.is_changing(now) {
            self.easing.push(id);
        }
        let occlusion = &mut sound.occlusion;
        if sound.reach <= Gain::FAINTEST {
            return *occlusion = Occlusion::default();
        }
        let was_clear =
            occlusion.wanted.is_none() && sound.stage > Stage::Preparing && sound.was_in_earshot;
        occlusion.wanted = at.map(|at| (at, tick.world.view()));
        match (&mut occlusion.known, at) {
            (None, None) => {}
            (Some([_, found]), None) => {
                if std::mem::replace(found, CLEAR) != CLEAR {
                    occlusion.as_of = now;
                    self.easing.push(id);
                }
                occlusion.cast = None;
            }
            (None, Some(at)) if !was_clear => {
                if occlusion.cast.is_none() {
                    occlusion.cast = occlusion.wanted;
                    self.first.push((id, at, range(sound)));
                }
            }
            // A sound that is being heard when the first wall appears plays on until its ray is back.
            (known, Some(_)) => {
                known.get_or_insert([CLEAR; 2]);
                if occlusion.cast != occlusion.wanted
                    && !std::mem::replace(&mut occlusion.is_queued, true)
                {
                    self.stale.push(Stale {
                        id,
                        since: now,
                        reach: sound.reach,
                        urgency: 0.0,
                    });
                }
            }
        }
    }

    /// Moves each sound towards what its last ray found.
    pub fn ease(&mut self, sounds: &mut Sounds, now: Seconds) {
        self.easing.sort_unstable();
        self.easing.dedup();
        self.easing.retain(|&id| {
            let Some(sound) = sounds.get_mut(id) else {
                return false;
            };
            if sound.occlusion.as_of == now || sound.hearing.can_wait(now) {
                return true;
            }
            let has_further = sound.occlusion.smooth(now) || sound.hearing.is_changing(now);
            sounds.touch(id);
            has_further
        });
    }

    /// First rays are outside the budget, because their sounds wait for them.
    pub fn cast_first(&mut self, tick: &mut Tick) {
        let rays = std::mem::take(&mut self.first);
        self.cast(rays, tick);
    }

    pub fn cast_stale(&mut self, sounds: &mut Sounds, tick: &mut Tick) {
        let ((most, period), now) = (BUDGET, tick.now());
        let is_too_soon = self.last_batch.is_some_and(|last| now - last < period);
        if self.stale.is_empty() || self.outstanding > 0 || is_too_soon {
            return;
        }
        self.last_batch = Some(now);
        if self.stale.len() > most {
            for stale in &mut self.stale {
                let reach = f64::from(stale.reach.0);
                // Waiting counts for ever more, so that a quiet sound gets its turn too.
                stale.urgency = reach * ((now - stale.since).0 + period.0).powi(3);
            }
            let key = |stale: &Stale| std::cmp::Reverse(stale.urgency.to_bits());
            self.stale.select_nth_unstable_by_key(most, key);
        }
        let rays =
            self.stale
                .drain(..most.min(self.stale.len()))
                .filter_map(|Stale { id, .. }| {
                    let sound = sounds.get_mut(id)?;
                    let (range, occlusion) = (range(sound), &mut sound.occlusion);
                    (occlusion.is_queued, occlusion.cast) = (false, occlusion.wanted);
                    occlusion.wanted.map(|(at, _)| (id, at, range))
                });
        let rays = rays.collect();
        self.cast(rays, tick);
    }

    fn cast(&mut self, rays: Vec<Sighting>, tick: &mut Tick) {
        if let Some(scene) = tick.world.scene().filter(|_| !rays.is_empty()) {
            let ears = Ears::from_iter(tick.world.space().listeners().map(Body::ear));
            tick.report.stats.rays += (rays.len() * ears.len()) as u64;
            self.outstanding += 1;
            tick.loader.submit(Job::Rays(scene.clone(), rays, ears));
        }
    }

    pub fn take_results(
        &mut self,
        results: Vec<(SoundId, Passing)>,
        sounds: &mut Sounds,
        now: Seconds,
    ) {
        self.outstanding -= 1;
        for (id, passing) in results {
            let occlusion = sounds.get_mut(id).map(|sound| &mut sound.occlusion);
            let Some(occlusion) = occlusion.filter(|occlusion| occlusion.cast.is_some()) else {
                continue;
            };
            match &mut occlusion.known {
                None => {
                    occlusion.known = Some([passing; 2]);
                    sounds.touch(id);
                }
                Some([_, found]) if *found == passing => {}
                Some([current, found]) => {
                    // A sound at rest has not been smoothed for a while.
                    occlusion.as_of = if current == found {
                        now
                    } else {
                        occlusion.as_of
                    };
                    *found = passing;
                    self.easing.push(id);
                }
            }
        }
    }
}

fn range(sound: &Sound) -> f32 {
    sound
        .voices
        .iter()
        .map(|voice| voice.settings.far)
        .fold(0.0, f32::max)
}
