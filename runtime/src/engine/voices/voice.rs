//! One layer of a sound. It keeps its place in time whether or not it is mixed.

use std::sync::Arc;

use super::live::Live;
use super::slots::SlotTable;
use crate::assets::files::Unpacked;
use crate::assets::media::{Asset, Media, Origin, Region, StreamReader, Trim};
use crate::catalog::VoiceSettings;
use crate::dsp::{Fade, Fader, Fading, Level};
use crate::engine::clips::{Lease, holders};
use crate::engine::jobs::{Job, Pace, Ticket};
use crate::engine::request::TrackStart;
use crate::engine::rng::Draw;
use crate::engine::world::Emission;
use crate::mixer::{
    ClipSource, Edge, Entry, Placement, SendGains, Slot, Source, Start, StreamSource, TrackSource,
};
use crate::units::{Decibels, Gain, Pair, Rate, Seconds, Semitones, Speed};

pub(crate) enum VoiceState {
    Virtual,
    /// Its stream is being opened, this many frames in.
    Opening(Ticket, f64),
    Opened(StreamReader, f64),
    Real(Slot),
    /// Its file changed or failed while it played. It keeps time, and tries again at this one.
    Lost(Seconds),
    Done,
}

/// How far a voice has come on the mixer's clock. A virtual voice has no other count.
#[derive(Clone, Copy)]
pub(crate) struct Playhead {
    /// When the rest was true.
    as_of: Seconds,
    /// Since its onset, without pauses, and at the pace of its bus. Negative during its delay.
    pub age: Seconds,
    /// Seconds of its age in one of the clock.
    pub pace: f64,
    /// Frames of the file, all loops counted.
    pub played: f64,
    /// In a second of the clock.
    pub frames_per_second: f64,
    pub is_paused: bool,
}

impl Playhead {
    /// On the clock, if its pace had always been the present one. Negative during its delay.
    #[inline]
    pub fn elapsed(&self) -> Seconds {
        Seconds(self.age.0 / self.pace)
    }

    pub fn postpone(&mut self, by: Seconds) {
        self.age = self.age - Seconds(by.0 * self.pace);
        self.played = match self.age > Seconds::ZERO {
            true => (self.played - by.0 * self.frames_per_second).max(0.0),
            false => 0.0,
        };
    }

    pub fn at(self, now: Seconds) -> Self {
        let age = if self.is_paused {
            self.age
        } else {
            self.age + Seconds((now - self.as_of).0 * self.pace)
        };
        Self {
            as_of: now,
            age,
            played: self.played
                + self.frames_per_second * (age.0.max(0.0) - self.age.0.max(0.0)) / self.pace,
            ..self
        }
    }
}

pub(crate) struct EngineVoice {
    /// An index into the layers of the sound's source.
    pub layer: usize,
    pub asset: Asset,
    pub settings: Arc<VoiceSettings>,
    /// The sound's draw, and the layer's own.
    draws: [Draw; 2],
    /// What the draws come to.
    pub gain: Gain,
    pub speed: Speed,
    pub pan: f32,
    pub media: Option<(Media, Region)>,
    pub live: Option<Box<Live>>,
    pub head: Playhead,
    /// Whether its onset has moved on the clock since the mixer was told.
    pub has_moved: bool,
    /// Of a piece of music: its fade-in and its fade-out.
    pub edges: Option<Box<[Option<Edge>; 2]>>,
    pub state: VoiceState,
    /// How it should be mixed, and whether the mixer has been told.
    pub placement: Option<(Placement, bool)>,
    /// The same for its sends, once it has had any.
    pub sends: Option<Box<(SendGains, bool)>>,
    /// The version of the buses' shares that those hold for, unless curves move them; and the most that it sends.
    pub sent: (Option<u64>, f32),
    /// Its amplitude at the listener, before its bus.
    pub heard: Gain,
    /// The same after its buses, or that of its send if it is higher.
    pub loudness: Gain,
    /// In place of its `fade_in`: its fader as it was at an age.
    pub fader: Option<(Fader, Seconds)>,
    /// The number of the latest request for a stream.
    pub ticket: u64,
    /// The frames a second at which it last asked for its clip's knots, and their level.
    ordered: (f64, Option<Level>),
    /// In place of its `offset`.
    sought: Option<Seconds>,
    lease: Option<Lease>,
    /// Its file, if that is streamed from a zip: unpacking it at each resume would take long.
    pub unpacked: Option<Unpacked>,
}

impl EngineVoice {
    pub fn new(
        layer: usize,
        asset: Asset,
        settings: Arc<VoiceSettings>,
        draws: [Draw; 2],
        now: Seconds,
    ) -> Self {
        let mut voice = Self {
            layer,
            asset,
            settings: settings.clone(),
            draws,
            gain: Gain(1.0),
            speed: Speed(1.0),
            pan: 0.0,
            media: None,
            live: None,
            head: Playhead {
                as_of: now,
                age: Seconds::ZERO,
                pace: 1.0,
                played: 0.0,
                frames_per_second: 0.0,
                is_paused: false,
            },
            has_moved: false,
            edges: None,
            state: VoiceState::Virtual,
            placement: None,
            sends: None,
            sent: (None, 1.0),
            heard: Gain(0.0),
            loudness: Gain(0.0),
            fader: None,
            ticket: 0,
            ordered: (0.0, None),
            sought: None,
            lease: None,
            unpacked: None,
        };
        voice.follow(settings);
        voice.head.age = Seconds::ZERO - voice.delay();
        voice
    }

    /// The same layer, for other channels of its file. Only before it has any.
    pub fn twin(&self, pair: Pair) -> Self {
        let asset = Asset {
            pair,
            ..self.asset.clone()
        };
        Self {
            head: self.head,
            edges: self.edges.clone(),
            fader: self.fader,
            sought: self.sought,
            placement: self.placement,
            ..Self::new(
                self.layer,
                asset,
                self.settings.clone(),
                self.draws,
                self.head.as_of,
            )
        }
    }

    /// Whether it is such a twin, which the game is not told of.
    pub fn is_twin(&self) -> bool {
        Pair::OTHERS.contains(&self.asset.pair)
    }

    #[inline]
    pub fn emission(&self, has_doppler: bool) -> Emission<'_> {
        Emission {
            settings: &self.settings,
            gain: self.gain,
            speed: self.speed,
            has_doppler,
        }
    }

    /// As its rules have it.
    pub fn delay(&self) -> Seconds {
        let ([shared, own], delay) = (self.draws, &self.settings.delay);
        Seconds(delay[0].at(shared.delay) + delay[1].at(own.delay))
    }

    pub fn make_track(&mut self, start: TrackStart) {
        let rise = start.rise.map(|fade| Edge { at: 0.0, fade });
        (self.edges, self.sought) = (Some(Box::new([rise, None])), start.from);
    }

    pub fn fall(&self) -> Option<Edge> {
        self.edges.as_ref()?[1]
    }

    pub fn follow(&mut self, settings: Arc<VoiceSettings>) {
        let [shared, own] = self.draws;
        let volume = settings.volume[0].at(shared.volume) + settings.volume[1].at(own.volume);
        let pitch = settings.pitch[0].at(shared.pitch) + settings.pitch[1].at(own.pitch);
        self.pan = settings.pan.at(shared.pan()) as f32;
        self.gain = Decibels(volume as f32).gain();
        self.speed = Semitones(pitch.clamp(-120.0, 120.0) as f32).speed();
        (self.settings, self.sent.0) = (settings, None);
    }

    pub fn take_media(&mut self, (media, lease): (Media, Lease), trim: Trim, may_loop: bool) {
        // A file that has changed may have another rate.
        if let Some((old, _)) = &self.media {
            self.head.played *= media.format().rate.per_second() / old.format().rate.per_second();
        }
        (self.state, self.lease) = (VoiceState::Virtual, Some(lease));
        let region = self.region(&media, trim, may_loop);
        (self.media, self.ordered) = (Some((media, region)), (0.0, None));
    }

    /// Before it enters the mix.
    pub fn trim(&mut self, trim: Trim, may_loop: bool) {
        if let Some((media, _)) = self.media.take() {
            let region = self.region(&media, trim, may_loop);
            self.media = Some((media, region));
        }
    }

    fn region(&self, media: &Media, trim: Trim, may_loop: bool) -> Region {
        let loops = may_loop && self.settings.loops;
        // What is made as it plays has no other place to go to.
        let trim = match media {
            Media::Live(_) => Trim {
                length: trim.length.filter(|_| !loops),
                ..Trim::default()
            },
            _ => trim,
        };
        let region = Region::new(trim, media.format(), loops, self.settings.fade_out);
        let sought = self.sought.filter(|_| self.live.is_none());
        sought.map_or(region, |time| {
            region.starting_at(time.frames(media.format().rate))
        })
    }

    /// Its playhead is up to date. One that has come to its end plays again.
    pub fn seek(&mut self, to: Seconds, slots: &mut SlotTable) {
        if self.live.is_some() {
            return;
        }
        (self.sought, self.head.played) = (Some(to), 0.0);
        if let Some((media, region)) = &mut self.media {
            *region = region.starting_at(to.frames(media.format().rate));
            if !self.is_lost() {
                self.leave_mix(VoiceState::Virtual, slots);
            }
        }
    }

    #[inline]
    pub fn pace(&self, output: Rate) -> Option<Pace> {
        let speed = self.placement.as_ref()?.0.speed;
        Some(Pace {
            speed,
            output,
            is_guess: false,
        })
    }

    /// The job that makes its clip's knots for its speed, if it is the one to have them made.
    #[inline]
    pub fn order_knots(&mut self, rate: Rate) -> Option<Job> {
        let speed = self.head.frames_per_second;
        if std::mem::replace(&mut self.ordered.0, speed) == speed {
            return None;
        }
        let (Media::Clip(clip), _) = self.media.as_ref()? else {
            return None;
        };
        let level = self.pace(rate)?.level(clip.format.rate)?;
        if self.ordered.1.replace(level) == Some(level) {
            return None;
        }
        let is_shared = self.lease.as_ref().is_some_and(|lease| holders(lease) > 1);
        (clip.order_knots(level, is_shared))
            .then(|| Job::Knots(self.asset.clone(), clip.clone(), level))
    }

    /// Takes it out of the mix, if it is there.
    pub fn leave_mix(&mut self, next: VoiceState, slots: &mut SlotTable) {
        if let VoiceState::Real(slot) = std::mem::replace(&mut self.state, next) {
            slots.remove(slot);
        }
    }

    pub fn has_run_out(&self) -> bool {
        self.remaining().is_some_and(|left| left.0 <= 1e-6)
    }

    pub fn advance(&mut self, now: Seconds) {
        self.head = self.head.at(now);
    }

    pub fn is_done(&self) -> bool {
        matches!(self.state, VoiceState::Done)
    }

    pub fn is_real(&self) -> bool {
        matches!(self.state, VoiceState::Real(_))
    }

    pub fn is_streamed(&self) -> bool {
        matches!(self.media, Some((Media::Streamed(..), _)))
    }

    #[inline]
    pub fn is_input(&self) -> bool {
        matches!(self.live.as_deref(), Some(Live::Input(_)))
    }

    pub fn is_generator(&self) -> bool {
        matches!(self.live.as_deref(), Some(Live::Generator { .. }))
    }

    /// Whether it plays, or may come to play, an input or a generator.
    pub fn may_be_live(&self) -> bool {
        matches!(self.asset.origin, Origin::Game(_))
    }

    /// Whether it cannot enter the mix before its generator has left that.
    pub fn awaits_generator(&self) -> bool {
        matches!(self.state, VoiceState::Virtual)
            && self.live.as_ref().is_some_and(|live| live.is_away())
    }

    pub fn slot(&self) -> Option<Slot> {
        match self.state {
            VoiceState::Real(slot) => Some(slot),
            _ => None,
        }
    }

    pub fn is_lost(&self) -> bool {
        matches!(self.state, VoiceState::Lost(_))
    }

    /// Whether its file is there, and is played as a loop.
    pub fn is_looping(&self) -> bool {
        self.media
            .as_ref()
            .is_some_and(|(_, region)| region.loop_from.is_some())
    }

    /// Its fader now or, during its delay, at its onset.
    pub fn fader(&self) -> Fader {
        self.fader_at(self.head)
    }

    pub fn fader_at(&self, head: Playhead) -> Fader {
        let (fader, since) = self.fader.unwrap_or_else(|| {
            let is_cut = self
                .media
                .as_ref()
                .is_some_and(|(_, region)| region.first > 0);
            let shortest = if is_cut { Region::EDGE } else { Seconds::ZERO };
            let fade = Fade::linear(self.settings.fade_in.max(shortest));
            (Fader::fading_in(fade, 0.0), Seconds::ZERO)
        });
        fader.after((head.age - since).max(Seconds::ZERO))
    }

    /// Its playhead is up to date.
    pub fn fade(&mut self, fading: Fading, slots: &mut SlotTable) {
        let mut fader = self.fader();
        fader.turn(fading);
        self.fader = Some((fader, self.head.age.max(Seconds::ZERO)));
        if let VoiceState::Real(slot) = self.state {
            slots.fade(slot, fading);
        }
    }

    /// How long until it ends by itself at its present speed, if it does.
    pub fn remaining(&self) -> Option<Seconds> {
        self.remaining_at(self.head)
    }

    pub fn remaining_at(&self, head: Playhead) -> Option<Seconds> {
        let frames = self.media.as_ref().and_then(|(media, region)| {
            let cut = self.fall().map(|fall| fall.end(media.format()));
            (region
                .length()
                .map(|frames| frames as f64)
                .into_iter()
                .chain(cut))
            .reduce(f64::min)
        });
        let natural = frames.map(|frames| {
            Seconds((frames - head.played) / head.frames_per_second - head.elapsed().0.min(0.0))
        });
        let fade = self.fader_at(head).time_to_silence();
        natural
            .into_iter()
            .chain(fade.map(|left| Seconds(left.0 / head.pace)))
            .reduce(Seconds::min)
    }

    /// How loud its samples and its fades are now, from 0 to 1.
    pub fn envelope(&self) -> f32 {
        let samples = match &self.media {
            _ if self.head.is_paused || self.head.age < Seconds::ZERO => 0.0,
            Some((Media::Clip(clip), region)) => {
                clip.envelope(region.frame_after(self.head.played as u64))
            }
            _ => 1.0,
        };
        samples * self.fader().level()
    }

    /// Tells the mixer its placement, if it is in the mix and that has changed.
    #[inline]
    pub fn steer(&mut self, slots: &mut SlotTable) {
        if let (&VoiceState::Real(slot), Some((placement, is_told))) =
            (&self.state, &mut self.placement)
            && !std::mem::replace(is_told, true)
        {
            slots.place(slot, *placement);
        }
        if let (&VoiceState::Real(slot), Some((gains, is_told))) =
            (&self.state, self.sends.as_deref_mut())
            && !std::mem::replace(is_told, true)
        {
            slots.send(slot, *gains);
        }
        if std::mem::take(&mut self.has_moved)
            && let Some(slot) = self.slot()
        {
            slots.move_onset(slot, self.head.as_of - self.head.elapsed());
        }
    }

    /// What puts it in the mix, if it is ready for that. Its playhead is up to date, and the caller
    /// sets `state`.
    pub fn start(&mut self, leader: Option<Seconds>, may_use_stored_knots: bool) -> Option<Start> {
        let (placement, is_told) = self.placement.as_mut()?;
        let (source, first): (Box<dyn Source>, _) = match (self.media.as_ref()?, &self.state) {
            ((Media::Clip(clip), region), VoiceState::Virtual) => {
                (Box::new(ClipSource::new(clip.clone(), *region)), 0.0)
            }
            ((Media::Streamed(_, format), _), VoiceState::Opened(..)) => {
                let VoiceState::Opened(ring, first) =
                    std::mem::replace(&mut self.state, VoiceState::Virtual)
                else {
                    return None;
                };
                (Box::new(StreamSource::new(ring, *format)), first)
            }
            (&(Media::Live(format), region), VoiceState::Virtual) => {
                let Playhead { as_of, played, .. } = self.head;
                let source = self
                    .live
                    .as_ref()?
                    .source((format, region), played as u64, as_of);
                (source?, played)
            }
            _ => return None,
        };
        *is_told = true;
        let Playhead {
            as_of, age, played, ..
        } = self.head;
        self.has_moved = false;
        Some(Start {
            source: match &self.edges {
                Some(edges) => Box::new(TrackSource::new(source, first as u64, **edges)),
                None => source,
            },
            entry: match age > Seconds::ZERO {
                true => Entry::Midway {
                    at: as_of,
                    played: played - first,
                },
                false => Entry::Onset {
                    at: as_of - self.head.elapsed(),
                    leader,
                },
            },
            placement: *placement,
            sends: self.sends.as_ref().map(|sends| sends.0).unwrap_or_default(),
            fader: self.fader(),
            may_use_stored_knots,
        })
    }
}
