//! Keeps onsets exact. Sounds that were fired together, a cohort, wait for each other. A start that
//! reaches the mixer after its frame slips, and the playheads of its cohort are moved by as much.

use std::collections::VecDeque;

use super::sound::{Sound, Stage};
use super::sounds::Sounds;
use crate::engine::ids::{Kind, SoundId};
use crate::engine::tick::Timing;
use crate::mixer::Slot;
use crate::units::Seconds;

#[derive(Default)]
pub(super) struct Onsets {
    /// The cohort whose commands are being applied.
    open: Option<Vec<SoundId>>,
    loading: Vec<Vec<SoundId>>,
    /// Those that were let go in this tick.
    released: Vec<Vec<SoundId>>,
    /// Those that wait for the mixer's word.
    starting: Vec<Vec<SoundId>>,
    /// The first slot of each start that may slip, in the order of the mixer's replies.
    unconfirmed: VecDeque<(Slot, SoundId)>,
}

impl Onsets {
    pub fn open_cohort(&mut self) {
        self.open = Some(Vec::new());
    }

    pub fn close_cohort(&mut self) {
        self.loading.extend(self.open.take());
    }

    /// Has a new sound join the open cohort, if there is one.
    pub fn join(&mut self, id: SoundId, sound: &mut Sound) {
        if let Some(cohort) = self
            .open
            .as_mut()
            .filter(|_| sound.kind != Kind::Music && sound.wait.is_none())
        {
            sound.is_held = true;
            cohort.push(id);
        }
    }

    /// Lets go of the cohorts that are ready, and adds their sounds to `touched`.
    pub fn release(&mut self, sounds: &mut Sounds, timing: Timing, touched: &mut Vec<SoundId>) {
        let now = timing.now;
        let is_ready = |cohort: &mut Vec<_>| {
            cohort
                .iter()
                .filter_map(|&id| sounds.get(id))
                .all(Sound::is_ready)
        };
        self.released.extend(self.loading.extract_if(.., is_ready));
        for cohort in &self.released {
            let mut oldest = Seconds(f64::MIN);
            for_each(sounds, cohort, |sound| {
                sound.advance(now);
                oldest = oldest.max(sound.age());
            });
            let wait = oldest.max(Seconds::ZERO);
            for_each(sounds, cohort, |sound| {
                (sound.is_held, sound.leader) = (false, Some(now + (wait - oldest)));
                if !sound.is_late(timing) {
                    sound.postpone(wait);
                }
            });
            touched.extend(cohort);
        }
    }

    pub fn await_confirmation(&mut self, slot: Slot, id: SoundId) {
        self.unconfirmed.push_back((slot, id));
    }

    /// After the released sounds were started. Those with a longer delay must not go to the mixer
    /// before it is known how far the first have slipped.
    pub fn hold_the_rest(&mut self, sounds: &mut Sounds) {
        for cohort in self.released.drain(..) {
            let is_starting = cohort
                .iter()
                .filter_map(|&id| sounds.get(id))
                .any(|sound| sound.is_unconfirmed);
            for_each(sounds, &cohort, |sound| {
                (sound.is_held, sound.leader) =
                    (is_starting && sound.stage == Stage::Preparing, None);
            });
            self.starting.extend(is_starting.then_some(cohort));
        }
    }

    /// The mixer has started the voice in this slot.
    pub fn confirm(&mut self, slot: Slot, slip: Seconds, sounds: &mut Sounds, now: Seconds) {
        let Some(&(_, id)) = self.unconfirmed.front().filter(|front| front.0 == slot) else {
            return;
        };
        self.unconfirmed.pop_front();
        let cohort = self.starting.iter().position(|cohort| cohort.contains(&id));
        let cohort = cohort.map(|index| self.starting.remove(index));
        let alone = sounds
            .get(id)
            .is_some_and(|sound| sound.is_unconfirmed)
            .then_some(id);
        for &id in cohort.as_deref().unwrap_or(alone.as_slice()) {
            let Some(sound) = sounds.get_mut(id) else {
                continue;
            };
            let (was_held, has_slipped) =
                (std::mem::take(&mut sound.is_held), slip > Seconds::ZERO);
            sound.is_unconfirmed = false;
            if has_slipped {
                sound.advance(now);
                sound.postpone(slip);
            }
            if was_held {
                sounds.touch(id);
            }
        }
    }
}

fn for_each(sounds: &mut Sounds, ids: &[SoundId], mut change: impl FnMut(&mut Sound)) {
    ids.iter()
        .for_each(|&id| sounds.get_mut(id).into_iter().for_each(&mut change));
}
