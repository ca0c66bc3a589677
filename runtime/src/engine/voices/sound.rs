//! One sound that is alive, with all its layers.

use std::sync::Arc;

use smallvec::SmallVec;

use super::hearing::Hearing;
use super::occlusion::{CLEAR, Occlusion};
use super::placement;
use super::slots::SlotTable;
use super::voice::{EngineVoice, VoiceState};
use crate::catalog::{Catalog, RuleId, Settings, Source, line_key};
use crate::command::Timeline;
use crate::dsp::{Fade, Fading};
use crate::engine::ids::Kind;
use crate::engine::report::Subject;
use crate::engine::request::Launch;
use crate::engine::routing::Buses;
use crate::engine::tick::{Tick, Timing};
use crate::engine::world::{self, Body, Params, Space, World};
use crate::fire::firing::Firing;
use crate::notice::{Ending, Notice};
use crate::units::vector::Vector;
use crate::units::{Frames, Gain, Seconds};

/// A one-shot that could not start within this time is dropped.
const LATE: Seconds = Seconds(0.25);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// Waiting for its files, or for its time to come near.
    Preparing,
    /// Its onset is fixed.
    Scheduled,
    Playing,
}

/// The most sounds at once, and the group that they are counted in.
pub(crate) type Limit = (usize, RuleId);

/// How long a sound has waited. That goes at the pace of its bus, as does the sound that it waits for.
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    pub(super) waited: Seconds,
    pub(super) as_of: Seconds,
    pub(super) pace: f64,
}

pub(crate) struct Sound {
    pub serial: u64,
    pub kind: Kind,
    pub firing: Firing,
    /// Those of its params that the catalog smooths.
    pub smoothed: Params,
    pub source: Arc<Source>,
    pub settings: Arc<Settings>,
    /// That of `settings`, where each placing would miss the cache for it.
    pub priority: u32,
    pub voices: SmallVec<[EngineVoice; 1]>,
    pub stage: Stage,
    /// Whether it waits for the others that were fired together with it.
    pub is_held: bool,
    /// The first onset of those others, in the tick in which they are let go.
    pub leader: Option<Seconds>,
    /// Whether the mixer has yet to say on which frame it began.
    pub is_unconfirmed: bool,
    /// Through its handle: whether it is paused, and how often it was sent elsewhere.
    pub is_paused_alone: bool,
    pub seeks: u64,
    pub may_loop: bool,
    /// As in [`Launch`].
    pub keeps_time: bool,
    pub lead: Seconds,
    /// The index of its first layer's file.
    pub variation: usize,
    /// Whether it waits, unheard, for a place under its `limit`.
    pub is_over_limit: bool,
    /// While it stands at its start for that.
    pub wait: Option<Wait>,
    /// Whether it may have the streams that it needs. None if it asks for none.
    pub has_streams: Option<bool>,
    /// What is left of its emitter after `despawn`.
    pub remains: Option<Box<Body>>,
    /// Set once it has been told to end, or has failed.
    pub ending: Option<Ending>,
    /// Its loudest layer's amplitude at the listener, after the buses.
    pub loudness: Gain,
    /// The same with no geometry in the way and no bus turned down, and whether that was audible when it was last placed.
    pub reach: Gain,
    pub was_in_earshot: bool,
    pub occlusion: Occlusion,
    pub hearing: Hearing,
    /// Whether it was mixed when the journal last heard of it, and whether it ever was.
    pub was_mixed: Option<bool>,
    pub has_played: bool,
    /// Whether a debug view has been given its shape.
    pub is_drawn: bool,
}

impl Sound {
    /// Picks its files, and draws its random values. The source is [cast](Catalog::cast).
    pub fn new(
        serial: u64,
        firing: Firing,
        settings: Arc<Settings>,
        source: Arc<Source>,
        launch: Launch,
        tick: &mut Tick,
    ) -> Self {
        let shared = tick.rng.draw();
        let (line, mut variation) = (line_key(firing.line.as_deref()), 0);
        let voices = source.layers.iter().enumerate().map(|(index, layer)| {
            let is_stem = layer.variations.len() == source.layers[0].variations.len();
            let wanted = (launch.track).and_then(|track| {
                if index == 0 {
                    track.file
                } else {
                    is_stem.then_some(variation)
                }
            });
            let picked = tick.rng.pick(layer, line, wanted);
            variation = if index == 0 { picked } else { variation };
            let asset = layer.variations[picked].clone();
            let draws = [shared, tick.rng.draw()];
            let mut voice =
                EngineVoice::new(index, asset, settings.voice(layer), draws, tick.now());
            voice.head.age = launch
                .delay
                .map_or(voice.head.age, |delay| Seconds::ZERO - delay);
            voice.fader = launch.fade_in.map(|fader| (fader, Seconds::ZERO));
            launch.track.inspect(|&track| voice.make_track(track));
            voice
        });
        let voices = voices.collect();
        let mut sound = Self {
            serial,
            kind: launch.kind,
            firing,
            smoothed: Params::default(),
            voices,
            source,
            priority: settings.priority,
            settings,
            stage: Stage::Preparing,
            is_held: false,
            leader: None,
            is_unconfirmed: false,
            is_paused_alone: false,
            seeks: 0,
            may_loop: launch.may_loop,
            keeps_time: launch.keeps_time,
            lead: launch.lead,
            variation,
            is_over_limit: false,
            wait: None,
            has_streams: None,
            remains: None,
            ending: None,
            loudness: Gain(0.0),
            reach: Gain(0.0),
            was_in_earshot: false,
            occlusion: Occlusion::default(),
            hearing: Hearing::default(),
            was_mixed: None,
            has_played: false,
            is_drawn: false,
        };
        sound.follow_params(true, tick);
        sound.place(tick);
        for head in sound.voices.iter_mut().map(|voice| &mut voice.head) {
            head.age = head.age - Seconds(launch.wait.0 * head.pace);
        }
        sound
    }

    /// After its event has got new params: those that the catalog smooths set out for their values.
    pub(super) fn follow_params(&mut self, is_new: bool, tick: &Tick) {
        let (space, now) = (tick.world.space(), tick.now());
        for (name, value) in &self.firing.params {
            let smooth = tick.catalog.tables.param_smooth(name);
            if smooth > Seconds::ZERO || self.smoothed.get(name, now).is_some() {
                let outer = self.body(space).params.get(name, now);
                let first = outer.unwrap_or_else(|| space.game_param(name, tick.catalog, now));
                let length = if is_new { Seconds::ZERO } else { smooth };
                self.smoothed.set(name, [first, *value], now, length);
            }
        }
    }

    /// Works out how it is heard now.
    #[inline]
    pub(super) fn place(&mut self, tick: &Tick) {
        let space = tick.world.space();
        let body = self
            .remains
            .as_deref()
            .unwrap_or_else(|| space.body(self.firing.on));
        let passing = self.occlusion.known.as_ref().map_or(&CLEAR, |[now, _]| now);
        let param = |name: &str| param(name, &self.smoothed, &self.firing, body, tick);
        let way = (self.hearing).way(
            &self.voices,
            (&self.firing, body),
            (tick.world, passing),
            tick.now(),
            param,
        );
        (self.loudness, self.reach) = placement::update(
            &mut self.voices,
            &self.firing,
            [body, space.listener_at(way.listener)],
            (&way, tick.layout),
            (tick.buses, self.is_paused_alone || self.wait.is_some()),
            param,
        );
    }

    /// Tells its generators of the params that have changed.
    #[cold]
    pub(super) fn tell_generators(&mut self, slots: &mut SlotTable, tick: &Tick) {
        let space = tick.world.space();
        let body = (self.remains.as_deref()).unwrap_or_else(|| space.body(self.firing.on));
        let names = (self.firing.params.iter().map(|param| &*param.0))
            .chain(body.params.names())
            .chain(space.game_param_names())
            .chain(tick.catalog.tables.param.iter().map(|param| &**param.0));
        for name in names {
            let value = param(name, &self.smoothed, &self.firing, body, tick);
            for voice in &mut self.voices {
                if let (slot, Some(live)) = (voice.slot(), &mut voice.live) {
                    live.set(name, value, slot, slots);
                }
            }
        }
    }

    pub fn subject<'a>(&'a self, world: &World, catalog: &'a Catalog) -> Subject<'a> {
        Subject {
            serial: self.serial,
            firing: &self.firing,
            settings: &self.settings,
            position: self.position(world.space()),
            catalog,
        }
    }

    /// Tells that it has begun, and notes when it goes virtual.
    pub(super) fn announce(&mut self, is_mixed: bool, tick: &mut Tick) {
        let is_new = std::mem::replace(&mut self.stage, Stage::Playing) != Stage::Playing;
        let has_changed =
            (is_new || !self.is_paused()) && self.was_mixed.replace(is_mixed) != Some(is_mixed);
        let has_played = self.has_played;
        self.has_played |= is_mixed;
        let subject = self.subject(tick.world, tick.catalog);
        let loaded = || {
            self.voices
                .iter()
                .filter(|voice| voice.media.is_some() && !voice.is_twin())
        };
        if has_changed && !(is_mixed && has_played) {
            let time = if is_new {
                tick.now() - self.age()
            } else {
                tick.now()
            };
            let what = if is_mixed { "play" } else { "virtual" };
            loaded().for_each(|voice| {
                tick.report
                    .note(time, what, subject, || Some(voice.asset.name()))
            });
        }
        if is_new {
            let line = self
                .firing
                .line
                .as_deref()
                .filter(|_| self.kind != Kind::OnStop);
            let files = || loaded().map(|voice| &voice.asset);
            let text = || tick.catalog.subtitle(files(), line, tick.world.locales());
            tick.report.stats.started += 1;
            tick.report.notify(subject, |cause| Notice::Started {
                cause,
                file: loaded()
                    .next()
                    .map(|voice| voice.asset.name())
                    .unwrap_or_default(),
                subtitle: text().or(self.settings.subtitle.as_ref()).cloned(),
                data: self.settings.data.clone(),
                is_in_earshot: loaded().any(|voice| voice.heard > Gain::FAINTEST),
            });
        }
    }

    /// Tells that it has ended, and returns why.
    pub(super) fn announce_end(&self, tick: &mut Tick) -> Ending {
        let is_cut = self.voices.iter().any(|voice| voice.fall().is_some());
        let why = (self.ending).unwrap_or(if is_cut {
            Ending::Stopped
        } else {
            Ending::Finished
        });
        tick.report.stats.late += u64::from(why == Ending::Late);
        tick.report.stats.failed += u64::from(why == Ending::Failed);
        let subject = self.subject(tick.world, tick.catalog);
        if why == Ending::Limit {
            tick.report.stats.refused += 1;
            tick.report.note(tick.now(), "limit", subject, || None);
        }
        tick.report
            .notify(subject, |cause| Notice::Ended { cause, why });
        why
    }

    pub(super) fn follow(&mut self, settings: Arc<Settings>, catalog: &Catalog) {
        let latest = catalog.source(self.source.id).or(settings.source.as_ref());
        for voice in &mut self.voices {
            let layer = &self.source.layers[voice.layer];
            let latest =
                latest.and_then(|source| source.layers.iter().find(|latest| latest.id == layer.id));
            voice.follow(settings.voice(latest.unwrap_or(layer)));
        }
        (self.priority, self.settings) = (settings.priority, settings);
    }

    pub(super) fn stop(
        &mut self,
        why: Ending,
        fade: Option<Fade>,
        slots: &mut SlotTable,
        tick: &mut Tick,
    ) {
        self.ending = Some(why);
        for voice in &mut self.voices {
            voice.advance(tick.now());
            voice.fade(
                Fading::Out(fade.unwrap_or(Fade::linear(voice.settings.fade_out))),
                slots,
            );
            if !voice.is_real() {
                voice.state = VoiceState::Done;
            }
        }
        if why == Ending::Stolen {
            tick.report.stats.stolen += 1;
            let file = || self.voices.first().map(|voice| voice.asset.name());
            tick.report.note(
                tick.now(),
                "steal",
                self.subject(tick.world, tick.catalog),
                file,
            );
        }
    }

    pub(super) fn turn_fade(&mut self, fading: Fading, slots: &mut SlotTable, now: Seconds) {
        let is_back = matches!(fading, Fading::In(_));
        for voice in &mut self.voices {
            voice.advance(now);
            voice.fade(fading, slots);
            if is_back && voice.is_done() && voice.is_looping() {
                voice.state = VoiceState::Virtual;
            }
        }
        self.ending.take_if(|_| is_back);
    }

    #[inline]
    pub(super) fn advance(&mut self, now: Seconds) {
        self.voices.iter_mut().for_each(|voice| voice.advance(now));
    }

    /// Moves its onset later.
    pub(super) fn postpone(&mut self, by: Seconds) {
        self.voices
            .iter_mut()
            .for_each(|voice| voice.head.postpone(by));
    }

    /// Whether its files are there, and its first ray.
    pub(super) fn is_loaded(&self) -> bool {
        self.occlusion.passing().is_some() && self.live_voices().all(|voice| voice.media.is_some())
    }

    /// Whether its streams are open too, and its generators at hand.
    pub(super) fn is_ready(&self) -> bool {
        self.is_loaded()
            && !self.voices.iter().any(|voice| {
                matches!(voice.state, VoiceState::Opening(..)) || voice.awaits_generator()
            })
    }

    /// Whether it is a one-shot that has waited too long for its files. A deep buffer moves the
    /// clock past that limit in no time at all. A line is worth hearing late.
    pub(super) fn is_late(&self, timing: Timing) -> bool {
        self.is_one_shot()
            && !self.keeps_time
            && self.firing.line.is_none()
            && self.age() > LATE + timing.buffer
    }

    pub(super) fn is_paused(&self) -> bool {
        self.live_voices().all(|voice| voice.head.is_paused)
    }

    /// Whether it is to be paused, alone or by the bus of a layer. It would never end by itself.
    pub(super) fn is_frozen(&self, buses: &Buses) -> bool {
        let is_paused = |voice: &EngineVoice| buses.route(voice.settings.bus).is_paused;
        self.is_paused_alone || self.live_voices().any(is_paused)
    }

    /// A track joins the next, and a layer adds up with the others, which may be streams.
    pub(super) fn may_use_stored_knots(&self) -> bool {
        self.kind != Kind::Music && !self.voices.iter().any(EngineVoice::is_streamed)
    }

    /// Has the knots made that its clips need at their speeds.
    #[inline]
    pub(super) fn order_knots(&mut self, tick: &mut Tick) {
        if self.loudness > Gain::FAINTEST && self.may_use_stored_knots() {
            let jobs = self
                .voices
                .iter_mut()
                .filter_map(|voice| voice.order_knots(tick.setup.rate));
            jobs.for_each(|job| tick.loader.submit(job));
        }
    }

    /// Of one of its voices. None until that has its file.
    pub(super) fn timeline(&self, voice: &EngineVoice, now: Seconds) -> Option<Timeline> {
        let ((media, region), head) = (voice.media.as_ref()?, voice.head.at(now));
        let seconds = |frames: Frames| media.format().rate.time_of(frames).0;
        let per_frame = media.format().rate.per_second().recip();
        let speed = head.frames_per_second * per_frame;
        Some(Timeline {
            as_of: now,
            played: seconds(region.first)
                + head.played * per_frame
                + head.elapsed().0.min(0.0) * speed,
            speed,
            is_paused: head.is_paused,
            start: seconds(region.first),
            end: seconds(region.end),
            loop_from: region.loop_from.map(seconds),
            duration: (voice.live.is_none()).then(|| seconds(media.format().frames)),
            has_onset: self.stage > Stage::Preparing && !self.is_unconfirmed,
            jumps: self.seeks,
        })
    }

    pub fn position(&self, space: &Space) -> Option<Vector> {
        world::position(&self.firing, self.body(space))
    }

    pub fn limit(&self) -> Option<Limit> {
        // After `despawn`, the emitter's number may be another object's.
        let gone = self
            .remains
            .as_ref()
            .map(|_| tagtone_registry::hash::mix(self.serial));
        self.settings
            .limit_on(gone.or(self.firing.on.map(|on| on.as_u64())))
    }

    /// Whether it plays this source, for this line.
    pub fn plays(&self, source: Option<&Source>, line: Option<&str>) -> bool {
        source.is_some_and(|source| source.id == self.source.id)
            && line_key(line) == line_key(self.firing.line.as_deref())
    }

    pub fn is_one_shot(&self) -> bool {
        matches!(self.kind, Kind::OneShot | Kind::OnStop)
    }

    pub fn live_voices(&self) -> impl Iterator<Item = &EngineVoice> {
        self.voices.iter().filter(|voice| !voice.is_done())
    }

    /// Whether it would go on for ever.
    pub fn loops(&self) -> bool {
        self.live_voices().any(|voice| match &voice.media {
            Some((_, region)) => region.loop_from.is_some(),
            None => self.may_loop && voice.settings.loops,
        })
    }

    /// One layer's file is broken. The others play on.
    pub(super) fn fail(&mut self, voice: usize) {
        (self.voices[voice].state, self.voices[voice].media) = (VoiceState::Done, None);
        if self
            .voices
            .iter()
            .all(|voice| voice.is_done() && voice.media.is_none())
        {
            self.ending.get_or_insert(Ending::Failed);
        }
    }

    pub fn body<'a>(&'a self, space: &'a Space) -> &'a Body {
        self.remains
            .as_deref()
            .unwrap_or_else(|| space.body(self.firing.on))
    }

    /// On the clock, since the onset of the layer that begins first.
    pub fn age(&self) -> Seconds {
        self.voices
            .iter()
            .map(|voice| voice.head.elapsed())
            .fold(Seconds(f64::MIN), Seconds::max)
    }
}

/// The event's, else its emitter's, else the game's.
#[inline]
fn param(name: &str, smoothed: &Params, firing: &Firing, body: &Body, tick: &Tick) -> f32 {
    (smoothed.get(name, tick.now()))
        .or_else(|| firing.param(name))
        .or_else(|| body.params.get(name, tick.now()))
        .unwrap_or_else(|| (tick.world.space()).game_param(name, tick.catalog, tick.now()))
}
