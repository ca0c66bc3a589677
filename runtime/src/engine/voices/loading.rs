//! Gets each voice its clip or its stream, and keeps its time when the file fails.

use super::live::{Live, Outcome};
use super::slots::SlotTable;
use super::sound::{Sound, Stage};
use super::voice::VoiceState;
use crate::assets::files::FileId;
use crate::assets::media::{
    Format, LoopPoints, LoopRegion, Media, Origin, StreamError, StreamReader, StreamWriter,
};

use crate::engine::clips::{Fetched, Lease, RETRY};
use crate::engine::ids::{Kind, SoundId};
use crate::engine::jobs::{Job, Ticket};
use crate::engine::tick::Tick;
use crate::spatial::Speakers;
use crate::units::{Pair, Seconds};

/// Brings a sound's voices up to now: ends the virtual ones that have run out, and fetches the files
/// that are missing.
#[inline]
pub(super) fn catch_up(id: SoundId, sound: &mut Sound, tick: &mut Tick) {
    let has_begun = sound.stage > Stage::Preparing;
    for index in 0..sound.voices.len() {
        let voice = &mut sound.voices[index];
        voice.advance(tick.now());
        match voice.state {
            VoiceState::Done | VoiceState::Real(_) => {}
            _ if has_begun && voice.has_run_out() => voice.state = VoiceState::Done,
            _ if voice.live.is_some() => end_if_over(sound, index, tick.now()),
            VoiceState::Lost(retry_at) if retry_at > tick.now() => {}
            _ if voice.is_lost() || voice.media.is_none() => fetch(id, sound, index, tick),
            _ => {}
        }
    }
}

fn fetch(id: SoundId, sound: &mut Sound, index: usize, tick: &mut Tick) {
    let may_use_stored_knots = sound.may_use_stored_knots();
    let voice = &mut sound.voices[index];
    let pace = voice.pace(tick.setup.rate).filter(|_| may_use_stored_knots);
    let is_lost = voice.is_lost();
    // A pack that was saved anew has other handles on its files.
    if is_lost && let Origin::File(file) = &mut voice.asset.origin {
        let found = tick.catalog.files.find(&file.path);
        if let Some(newest) = found.files.iter().find(|newest| newest.path == file.path) {
            *file = newest.clone();
        }
    }
    // After `despawn`, the emitter's number may be another object's.
    let on = sound.firing.on.filter(|_| sound.remains.is_none());
    let live = tick.clips.live(&voice.asset, on).filter(|_| !is_lost);
    let fetched = match live.map(|supply| Live::new(supply, &tick.setup)) {
        Some(Some((live, format))) => {
            voice.live = Some(Box::new(live));
            Fetched::Ready((Media::Live(format), Lease::default()))
        }
        Some(None) => Fetched::Failed,
        None => tick.clips.fetch(&voice.asset, Some(id), pace, tick.loader),
    };
    match fetched {
        Fetched::Ready((media, _)) if keeps_its_channels(sound, index, media.format(), tick) => {
            let others = Pair::OTHERS.into_iter().zip(media.format().other_pairs);
            let twins = Vec::from_iter(
                others
                    .filter(|other| other.1)
                    .map(|(pair, _)| sound.voices[index].twin(pair)),
            );
            let added = sound.voices.len()..sound.voices.len() + twins.len();
            sound.voices[index].asset.pair = Pair::Front;
            sound.voices.extend(twins);
            added
                .chain([index])
                .for_each(|index| fetch(id, sound, index, tick));
        }
        Fetched::Ready(media) => {
            let voice = &mut sound.voices[index];
            let layer = &sound.source.layers[voice.layer];
            if let Some(problem) = layer.trim.loop_problem(&voice.asset, media.0.format()) {
                tick.clips.warn_once(voice.asset.loop_id(), Some(problem));
            }
            voice.take_media(media, layer.trim, sound.may_loop);
            if sound.kind == Kind::Music {
                share_loop_points(sound);
            }
        }
        Fetched::Pending => {}
        Fetched::Failed if is_lost && sound.voices[index].is_looping() => {
            sound.voices[index].state = VoiceState::Lost(tick.now() + RETRY)
        }
        Fetched::Failed if is_lost => sound.fail(index),
        Fetched::Failed => {
            sound.fail(index);
            let file = || Some(sound.voices[index].asset.name());
            tick.report.note(
                tick.now(),
                "failed",
                sound.subject(tick.world, tick.catalog),
                file,
            );
        }
    }
}

/// An unpositioned surround file does, if it begins on surround speakers. A voice then plays each pair.
fn keeps_its_channels(sound: &Sound, index: usize, format: Format, tick: &Tick) -> bool {
    let voice = &sound.voices[index];
    format.other_pairs != [false; 3]
        && (voice.asset.pair, sound.stage) == (Pair::All, Stage::Preparing)
        && tick.setup.speakers > Speakers::Stereo
        && (voice.settings.global || sound.position(tick.world.space()).is_none())
}

/// A stem with no loop points of its own loops as its track does, or the two would part.
fn share_loop_points(sound: &mut Sound) {
    let Some((media, region)) = &sound.voices[0].media else {
        return;
    };
    let time = |frame| media.format().rate.time_of(frame);
    let shared = region
        .loop_from
        .map(|from| LoopRegion::Between(time(from), time(region.end)));
    for voice in &mut sound.voices[1..] {
        let mut trim = sound.source.layers[voice.layer].trim;
        let has_none = |(media, _): &(Media, _)| media.format().loop_points == LoopPoints::Unstated;
        if trim.loop_region == Some(LoopRegion::File) && voice.media.as_ref().is_some_and(has_none)
        {
            trim.loop_region = shared;
            voice.trim(trim, sound.may_loop);
        }
    }
}

/// Takes out of the mix the voices that should not be there, and opens the streams of those that should.
pub(super) fn prepare(
    id: SoundId,
    sound: &mut Sound,
    is_granted: bool,
    slots: &mut SlotTable,
    tick: &mut Tick,
) {
    for (index, voice) in sound.voices.iter_mut().enumerate() {
        voice.advance(tick.now());
        let is_held_at_start = sound.stage == Stage::Preparing && !sound.keeps_time;
        if sound.stage == Stage::Preparing && sound.keeps_time {
            // It may have become due before its file gave it a speed.
            voice.head.played = voice.head.elapsed().0.max(0.0) * voice.head.frames_per_second;
        }
        match (
            &voice.state,
            is_granted && !voice.head.is_paused,
            &voice.media,
        ) {
            (VoiceState::Real(_) | VoiceState::Opening(..) | VoiceState::Opened(..), false, _) => {
                voice.leave_mix(VoiceState::Virtual, slots);
            }
            (VoiceState::Virtual, true, Some((Media::Streamed(file, format), region))) => {
                voice.ticket += 1;
                let ticket = Ticket {
                    sound: id,
                    voice: index,
                    number: voice.ticket,
                };
                let played = if is_held_at_start {
                    0.0
                } else {
                    voice.head.played.floor()
                };
                tick.loader.submit(Job::Open {
                    ticket,
                    file: file.clone(),
                    format: *format,
                    region: *region,
                    played: played as u64,
                });
                voice.state = VoiceState::Opening(ticket, played);
            }
            _ => {}
        }
    }
}

/// Returns the stream's writer, if the voice still waits for it and it has opened.
pub(super) fn take_stream(
    sound: &mut Sound,
    ticket: Ticket,
    file: FileId,
    opened: Result<(Box<StreamWriter>, StreamReader), StreamError>,
    tick: &mut Tick,
) -> Option<Box<StreamWriter>> {
    let voice = &mut sound.voices[ticket.voice];
    let played = match voice.state {
        VoiceState::Opening(awaited, played) if awaited == ticket => played,
        _ => return None,
    };
    let has_begun = sound.stage > Stage::Preparing;
    match opened {
        Ok((writer, reader)) => {
            voice.state = VoiceState::Opened(reader, played);
            voice.unpacked.clone_from(&writer.unpacked);
            return Some(writer);
        }
        Err(StreamError::Changed) if has_begun => voice.state = VoiceState::Lost(tick.now()),
        Err(StreamError::Changed) => (voice.media, voice.state) = (None, VoiceState::Virtual),
        Err(StreamError::Failed(problem)) => {
            tick.clips.warn_once(file, Some(problem));
            match has_begun && voice.is_looping() {
                true => voice.state = VoiceState::Lost(tick.now() + RETRY),
                false => sound.fail(ticket.voice),
            }
        }
    }
    tick.clips
        .forget_stream(sound.voices[ticket.voice].asset.id());
    None
}

/// The voice goes on from its place in time, once whoever writes the file has had time to finish.
pub(super) fn lose_stream(
    sound: &mut Sound,
    ticket: Ticket,
    slots: &mut SlotTable,
    tick: &mut Tick,
) {
    let voice = &mut sound.voices[ticket.voice];
    if voice.ticket == ticket.number
        && matches!(voice.state, VoiceState::Real(_) | VoiceState::Opened(..))
    {
        tick.clips.forget_stream(voice.asset.id());
        let next = match sound.ending {
            Some(_) => VoiceState::Done,
            None => VoiceState::Lost(tick.now() + RETRY),
        };
        voice.leave_mix(next, slots);
    }
}

/// The mixer has come to the end of a voice.
pub(super) fn end_voice(sound: &mut Sound, index: usize, now: Seconds) {
    let voice = &mut sound.voices[index];
    // A loop has no end: its stream failed, or it came back just as it had faded out.
    voice.state = match voice.is_looping() && sound.ending.is_none() && voice.fall().is_none() {
        true if voice.is_streamed() => VoiceState::Lost(now + RETRY),
        true => VoiceState::Virtual,
        false => VoiceState::Done,
    };
    end_if_over(sound, index, now);
}

/// Ends a voice that is not in the mixer, if its input or its generator has no more.
fn end_if_over(sound: &mut Sound, index: usize, now: Seconds) {
    let voice = &mut sound.voices[index];
    match voice.live.as_ref().and_then(|live| live.outcome(now)) {
        Some(Outcome::Finished) => voice.state = VoiceState::Done,
        Some(Outcome::Failed) => sound.fail(index),
        None => {}
    }
}
