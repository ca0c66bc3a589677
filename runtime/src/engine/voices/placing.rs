//! Works out how each changed sound is heard, and moves voices in and out of the mix. A sound that
//! nothing has touched costs nothing here.

use super::budget::{Budget, Claim};
use super::loading;
use super::onsets::Onsets;
use super::rays::Rays;
use super::slots::SlotTable;
use super::sound::{Sound, Stage};
use super::sounds::Sounds;
use super::streams::StreamBudget;
use super::voice::{EngineVoice, VoiceState};
use crate::catalog::CurveInput;
use crate::engine::ids::SoundId;
use crate::engine::request::LONG_LEAD;
use crate::engine::tick::Tick;
use crate::engine::world::Space;
use crate::notice::Ending;
use crate::units::{Gain, Seconds};

/// A sound that falls silent within this time no longer counts against the voice budget.
const BRIEF: Seconds = Seconds(0.06);

/// What [`Placer::measure`] has found.
pub(super) enum Measured {
    /// It is in the mix or out of it as before, and has only moved. So it is for most.
    Settled,
    /// The budgets decide what becomes of it.
    Open,
    /// It has no voice left.
    Over,
}

/// Decides which sounds are in the mix, and puts them there.
#[derive(Default)]
pub(super) struct Placer {
    pub slots: SlotTable,
    pub rays: Rays,
    pub onsets: Onsets,
    budget: Budget,
    streams: StreamBudget,
}

impl Placer {
    /// Brings a sound up to now, and notes whether it wants a voice.
    #[inline]
    pub fn measure(&mut self, id: SoundId, sounds: &mut Sounds, tick: &mut Tick) -> Measured {
        let Some(sound) = sounds.get_mut(id) else {
            return Measured::Settled;
        };
        loading::catch_up(id, sound, tick);
        if sound.live_voices().next().is_none() {
            // A very short sound may be over before a tick has seen it begin.
            if sound.stage == Stage::Scheduled && sound.ending.is_none() {
                sound.announce(self.budget.is_granted(id.index), tick);
            }
            return Measured::Over;
        }
        let space = tick.world.space();
        sound.place(tick);
        sound.order_knots(tick);
        if sound.voices.iter().any(EngineVoice::is_generator) {
            sound.tell_generators(&mut self.slots, tick);
        }
        let is_occluded = tick.world.scene().is_some()
            && sound
                .live_voices()
                .any(|voice| voice.settings.is_occluded && !voice.settings.global);
        let at = is_occluded.then(|| sound.position(space)).flatten();
        self.rays.watch(id, sound, at, tick);
        sound.was_in_earshot = sound.reach > Gain::FAINTEST;

        let is_steady = is_steady(sound);
        self.claim(id, sound, is_steady, tick.timing.lead);
        // If the budget decides otherwise, it has the sound placed again.
        let is_settled = is_steady && sound.was_mixed == Some(self.budget.is_granted(id.index));
        if is_settled {
            sound
                .voices
                .iter_mut()
                .for_each(|voice| voice.steer(&mut self.slots));
        }
        let leeway = match is_settled && sound.was_mixed == Some(false) {
            true => leeway(sound, space, is_occluded),
            false => 0.0,
        };
        sounds.contest(id);
        sounds.set_leeway(id, leeway);
        if is_settled {
            Measured::Settled
        } else {
            Measured::Open
        }
    }

    /// A sound that needs streams must get those first.
    #[inline]
    fn claim(&mut self, id: SoundId, sound: &mut Sound, is_steady: bool, lead: Seconds) {
        let is_due = is_steady || sound.is_loaded() && slack(sound, lead) <= Seconds::ZERO;
        let wants_voice = is_due
            && sound.loudness > Gain::FAINTEST
            && !sound.is_over_limit
            && !is_almost_gone(sound);
        let claim = wants_voice.then_some(Claim {
            priority: sound.priority,
            loudness: sound.loudness,
        });
        let streams = sound
            .live_voices()
            .filter(|voice| voice.is_streamed())
            .count();
        if streams > 0 || sound.has_streams.is_some() {
            sound.has_streams = self.streams.claim(id, claim.zip(Some(streams)));
        }
        self.budget
            .claim(id.index, claim.filter(|_| sound.has_streams != Some(false)));
    }

    pub fn is_busy(&self) -> bool {
        !self.slots.is_empty() || self.rays.is_busy()
    }

    /// The sound has gone.
    pub fn withdraw(&mut self, id: SoundId) {
        self.budget.claim(id.index, None);
        self.streams.claim(id, None);
    }

    /// Grants streams and voices, and adds the sounds that gain or lose theirs to `open`.
    pub fn decide(&mut self, open: &mut Vec<SoundId>, sounds: &mut Sounds, tick: &mut Tick) {
        let measured = open.len();
        for id in self.streams.decide() {
            if let Some(sound) = sounds.get_mut(id) {
                self.claim(id, sound, is_steady(sound), tick.timing.lead);
                open.push(id);
            }
        }
        self.budget.decide(tick.catalog.voice_budget(), |index| {
            open.extend(sounds.id_at(index))
        });
        // A sound that gains a voice may not have followed the listener's last steps and turns.
        for &id in &open[measured..] {
            sounds.set_leeway(id, 0.0);
            if let Some(sound) = sounds.get_mut(id) {
                sound.advance(tick.now());
                sound.place(tick);
            }
        }
        for &id in &*open {
            if let Some(sound) = sounds.get_mut(id) {
                let is_granted = self.budget.is_granted(id.index)
                    || is_almost_gone(sound)
                    || is_early_track(sound, tick.timing.lead);
                loading::prepare(id, sound, is_granted, &mut self.slots, tick);
            }
        }
    }

    /// Starts what is ready, and tells the mixer what has changed. Returns when to look at the sound
    /// again, or why it must end.
    pub fn play(
        &mut self,
        id: SoundId,
        sound: &mut Sound,
        tick: &mut Tick,
    ) -> Result<Option<Seconds>, Ending> {
        let (now, lead) = (tick.now(), tick.timing.lead);
        sound.advance(now);
        let retries = sound.voices.iter().filter_map(|voice| match voice.state {
            VoiceState::Lost(retry_at) if retry_at > now => Some(retry_at),
            VoiceState::Virtual => Some(now + voice.live.as_ref()?.next_look()?),
            _ => None,
        });
        let retry_at = retries.reduce(Seconds::min);
        let alarm = |left: Option<Seconds>| {
            let due = left.map(|left| now + left.max(Seconds::ZERO));
            Ok(due.into_iter().chain(retry_at).reduce(Seconds::min))
        };

        let (is_ready, is_granted) = (sound.is_ready(), self.budget.is_granted(id.index));
        if sound.wait.is_some() {
            return match sound.patience(tick) {
                Some(left) if left.0 < 1e-9 => Err(Ending::Limit),
                left => alarm(left),
            };
        } else if sound.stage == Stage::Preparing {
            let slack = slack(sound, sound.lead.max(lead));
            if !is_ready || sound.is_held || sound.is_paused() {
                return alarm(None);
            } else if slack > Seconds::ZERO {
                return alarm(Some(slack));
            } else if sound.is_late(tick.timing) {
                return Err(Ending::Late);
            }
            if !sound.keeps_time {
                sound.postpone(sound.age().max(Seconds::ZERO));
            }
            sound.stage = Stage::Scheduled;
        }
        sound
            .voices
            .iter_mut()
            .for_each(|voice| voice.steer(&mut self.slots));
        if is_ready && (is_granted || is_early_track(sound, lead)) {
            self.enter(id, sound, now);
        }

        let until_onset = Some(Seconds::ZERO - sound.age()).filter(|left| left.0 > 1e-9);
        if until_onset.is_none() && is_ready && sound.ending.is_none() {
            sound.announce(is_granted, tick);
            if !is_granted && end_generated_one_shot(sound) {
                return alarm(Some(Seconds::ZERO));
            }
        }
        let unmixed = sound
            .live_voices()
            .filter(|voice| !voice.is_real() && !voice.head.is_paused);
        let ends = unmixed.filter_map(EngineVoice::remaining);
        let until_claim = Some(slack(sound, lead)).filter(|&left| left > Seconds::ZERO);
        let next_step = until_claim.or(until_onset).filter(|_| !sound.is_paused());
        alarm(ends.chain(next_step).reduce(Seconds::min))
    }

    /// Layers enter the mix in one tick, so that they stay in step.
    fn enter(&mut self, id: SoundId, sound: &mut Sound, now: Seconds) {
        let may_slip = !sound.keeps_time
            && sound.age() <= Seconds::ZERO
            && !sound.voices.iter().any(EngineVoice::is_real);
        let leader = may_slip.then(|| sound.leader.unwrap_or(now - sound.age()));
        let (mut first, may_use_stored_knots) = (None, sound.may_use_stored_knots());
        for (index, voice) in sound.voices.iter_mut().enumerate() {
            if !voice.head.is_paused
                && let Some(start) = voice.start(leader, may_use_stored_knots)
            {
                let slot = self.slots.start(start, id, index);
                (voice.state, first) = (VoiceState::Real(slot), first.or(Some(slot)));
            }
        }
        if let Some(slot) = first.filter(|_| may_slip) {
            sound.is_unconfirmed = true;
            self.onsets.await_confirmation(slot, id);
        }
    }
}

/// Only running a generator tells its length, so a one-shot's cannot keep time unmixed. Returns whether
/// there was one.
fn end_generated_one_shot(sound: &mut Sound) -> bool {
    let is_one_shot = sound.is_one_shot();
    let is_due = |voice: &&mut EngineVoice| {
        is_one_shot && voice.is_generator() && !voice.head.is_paused && !voice.is_done()
    };
    let due = sound.voices.iter_mut().filter(is_due);
    due.map(|voice| voice.state = VoiceState::Done).count() > 0
}

/// Whether it plays on as it did: mixed, or as a loop that is not and so needs no alarm.
fn is_steady(sound: &Sound) -> bool {
    let is_steady = |voice: &EngineVoice| match voice.state {
        _ if voice.head.is_paused => false,
        VoiceState::Real(_) => sound.was_mixed == Some(true),
        VoiceState::Virtual => {
            sound.was_mixed == Some(false) && voice.is_looping() && voice.live.is_none()
        }
        _ => false,
    };
    sound.stage == Stage::Playing
        && sound.ending.is_none()
        && sound.occlusion.passing().is_some()
        && sound.live_voices().all(is_steady)
}

fn is_almost_gone(sound: &Sound) -> bool {
    let is_brief = |voice: &EngineVoice| {
        voice.is_real()
            && voice
                .fader()
                .time_to_silence()
                .is_some_and(|left| left <= BRIEF)
    };
    sound.ending.is_some() && sound.live_voices().all(is_brief)
}

/// A track waits in the mixer from before its claim on the budget, where it would displace a sound
/// that is heard.
fn is_early_track(sound: &Sound, lead: Seconds) -> bool {
    sound.lead > Seconds::ZERO
        && sound.loudness > Gain::FAINTEST
        && slack(sound, lead) > Seconds::ZERO
        && slack(sound, sound.lead) <= Seconds::ZERO
}

/// How long until it must be ready to go to the mixer; not more than zero if it must be now.
fn slack(sound: &Sound, lead: Seconds) -> Seconds {
    let lead = match sound.voices.iter().any(EngineVoice::is_streamed) {
        true => LONG_LEAD.max(lead),
        false => lead,
    };
    Seconds::ZERO - sound.age() - lead
}

/// How far the listener may move before a loop that is not mixed must be placed again: until it
/// is in range or, if it only lacks a voice, until its level may have changed by under a decibel.
fn leeway(sound: &Sound, space: &Space, is_occluded: bool) -> f32 {
    let at = sound.position(space);
    let distance = at.map_or(0.0, |at| (at - space.nearest_ear(at)).length());
    let leeway = |EngineVoice { settings, .. }: &EngineVoice| {
        let mut inputs = settings.curves.iter().map(|curves| &curves.input);
        let may_jump = is_occluded
            || settings.cone.is_some()
            || inputs.any(|input| matches!(input, CurveInput::Distance));
        match distance - settings.far {
            _ if settings.global => 0.0,
            // Rounding must not leave a sound with no fade at its edge unheard.
            beyond @ 0.0.. => 0.99 * beyond,
            _ if may_jump || sound.loudness <= Gain::FAINTEST => 0.0,
            beyond => 0.04 * distance.min(-beyond),
        }
    };
    sound.live_voices().map(leeway).fold(f32::MAX, f32::min)
}
