//! Matches each event to its rules, and starts, updates or stops its sound. On the engine's thread.

mod admission;
mod arrivals;
mod audition;
mod controls;
mod dormant;
mod remote;
mod resolver;
mod speech;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use admission::{Cooldowns, Matched};
use dormant::Dormant;
pub(super) use remote::Action;
use remote::{Client, Remote};
use resolver::Resolver;
use speech::Speech;
use tagtone_registry::Mode;

use super::ids::{Key, Kind, SoundId};
use super::request::{Launch, Request};
use super::tick::Tick;
use super::voices::{Sound, Voices};
use crate::assets::media::Asset;
use crate::catalog::Settings;
use crate::dsp::{Fade, Fader};
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::limits;
use crate::notice::{Ending, Notice};
use crate::units::Seconds;

/// The shortest crossfade, when a started sound's `with` or line changes.
const CROSSFADE: Seconds = Seconds(0.05);

#[derive(Default)]
pub(super) struct Events {
    serials: u64,
    resolver: Resolver,
    cooldowns: Cooldowns,
    dormant: Dormant,
    remote: Remote,
    speech: Speech,
    /// The sounds that a tool is trying out.
    auditions: Vec<SoundId>,
}

impl Events {
    /// Returns the sound that it has begun or updated.
    pub fn fire(
        &mut self,
        firing: Firing,
        voices: &mut Voices,
        tick: &mut Tick,
    ) -> Option<SoundId> {
        tick.report.stats.fired += 1;
        let (key, mode) = (Key::of(&firing), firing.mode);
        let (event, started) = (self.match_new(firing, tick), voices.started(key));
        let source = event.settings.source.as_ref();
        tick.report
            .notify(event.subject(tick), |cause| Notice::Fired {
                cause,
                is_bound: source.is_some(),
                is_silent: source
                    .is_some_and(|source| source.layers.is_empty() && !source.is_incomplete),
                is_control: matches!(
                    (mode, started),
                    (Mode::Start, Some(_)) | (Mode::Update | Mode::Stop, _)
                ),
                data: event.settings.data.clone(),
            });
        match (mode, started) {
            (Mode::Stop, _) => {
                voices.stop_one_shots(key, false, tick);
                self.stop_started(key, voices, tick);
            }
            (Mode::Start | Mode::Update, Some(id)) => self.update(id, event, voices, tick),
            (Mode::Start | Mode::Update, None) => self.start(key, event, voices, tick),
            _ => return self.play(event, Launch::of(Kind::OneShot), voices, tick),
        }
        voices.started(key)
    }

    fn resolve(&mut self, firing: &Firing, tick: &Tick) -> Arc<Settings> {
        self.resolver
            .resolve_event(tick.catalog, firing, tick.world.space())
    }

    fn next_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }

    fn match_new(&mut self, firing: Firing, tick: &Tick) -> Matched {
        Matched {
            serial: self.next_serial(),
            settings: self.resolve(&firing, tick),
            firing,
        }
    }

    fn play(
        &mut self,
        event: Matched,
        launch: Launch,
        voices: &mut Voices,
        tick: &mut Tick,
    ) -> Option<SoundId> {
        match event.settings.source.clone() {
            Some(source) if !source.layers.is_empty() => {
                if let Some(source) = self.speech.cast(source, &event.firing, tick) {
                    return admission::admit(
                        event,
                        source,
                        launch,
                        &mut self.cooldowns,
                        voices,
                        tick,
                    );
                }
                admission::refuse(event.subject(tick), Ending::Failed, tick)
            }
            Some(source) if source.is_incomplete => {
                admission::refuse(event.subject(tick), Ending::Failed, tick)
            }
            Some(_) => {}
            None => {
                tick.report.stats.unbound += 1;
                tick.report
                    .note(tick.now(), "unbound", event.subject(tick), || None);
            }
        }
        if launch.kind == Kind::Started {
            self.dormant.keep(event.firing);
        }
        None
    }

    /// A dormant start is updated like any other.
    fn start(&mut self, key: Key, mut event: Matched, voices: &mut Voices, tick: &mut Tick) {
        let is_update = event.firing.mode == Mode::Update;
        if let Some(mut dormant) = self.dormant.take(key) {
            dormant.update(&event.firing);
            if is_update && !dormant.is_changed_by(&event.firing) {
                return self.dormant.keep(dormant);
            }
            event.firing = dormant.rematched(event.firing);
            event.settings = self.resolve(&event.firing, tick);
        } else if is_update {
            return;
        }
        self.play(event, Launch::of(Kind::Started), voices, tick);
    }

    fn update(&mut self, id: SoundId, mut event: Matched, voices: &mut Voices, tick: &mut Tick) {
        let Some(firing) = voices.firing_mut(id) else {
            return;
        };
        firing.update(&event.firing);
        let changed = firing.is_changed_by(&event.firing).then(|| firing.clone());
        voices.follow_params(id, tick);
        let Some(firing) = changed else {
            return;
        };
        event.firing = firing.rematched(event.firing);
        event.settings = self.resolve(&event.firing, tick);
        let (Some(sound), source) = (voices.get(id), event.settings.source.as_deref()) else {
            return;
        };
        let line = event.firing.line.as_deref();
        if sound.plays(source, line) {
            return self.take_over(id, event.firing, voices, tick);
        }
        let (is_paused, has_waited) = (sound.is_paused_alone, sound.wait.is_some());
        let fades_out = sound.voices.iter().map(|voice| voice.settings.fade_out);
        let fades = fades_out.chain(event.settings.voices.iter().map(|voice| voice.fade_in));
        let fade = Fade::crossfade(fades.fold(CROSSFADE, Seconds::max));
        if let Some(back) = voices.crossfade(id, Key::of(&event.firing), fade, (source, line), tick)
        {
            self.take_over(back, event.firing, voices, tick);
            voices.set_paused(back, is_paused);
            return voices.wait_if_full(back);
        }
        // One that still waited its turn has neither a sound to cross from nor a place to hand on.
        let launch = Launch {
            fade_in: (!has_waited).then(|| Fader::fading_in(fade, 0.0)),
            ..Launch::of(Kind::Started)
        };
        if let Some(new) = self.play(event, launch, voices, tick) {
            voices.set_paused(new, is_paused);
        }
    }

    /// The sound plays on as this event's.
    fn take_over(&mut self, id: SoundId, firing: Firing, voices: &mut Voices, tick: &mut Tick) {
        if let Some(own) = voices.firing_mut(id) {
            *own = firing;
        }
        voices.follow_params(id, tick);
        self.rematch([id], voices, tick);
    }

    /// After a change of the tags around these sounds.
    pub fn rematch(
        &mut self,
        ids: impl IntoIterator<Item = SoundId>,
        voices: &mut Voices,
        tick: &mut Tick,
    ) {
        for id in ids {
            let sound = voices
                .get(id)
                .filter(|sound| sound.firing.owner != Firing::AUDITION);
            let Some(sound) = sound else { continue };
            let settings = if sound.kind == Kind::Music {
                let mut playlists = tick
                    .catalog
                    .playlists
                    .iter()
                    .flat_map(|playlist| playlist.sections())
                    .map(|section| &section.settings);
                let own = playlists.find(|settings| {
                    settings
                        .source
                        .as_ref()
                        .is_some_and(|source| source.id == sound.source.id)
                });
                own.unwrap_or(&sound.settings).clone()
            } else {
                let space = tick.world.space();
                self.resolver.resolve(
                    tick.catalog,
                    &sound.firing,
                    [&sound.body(space).tags, &space.context],
                )
            };
            voices.follow(id, settings, tick.catalog);
        }
    }

    fn stop_started(&mut self, key: Key, voices: &mut Voices, tick: &mut Tick) {
        let started = voices.started(key);
        let (firing, settings, source) = if let Some(sound) = started.and_then(|id| voices.get(id))
        {
            // The end of a loop that is not heard is not heard either.
            let source = (!sound.is_over_limit).then(|| sound.source.clone());
            (sound.firing.clone(), sound.settings.clone(), source)
        } else if let Some(firing) = self.dormant.take(key) {
            let settings = self.resolve(&firing, tick);
            (firing, settings.clone(), settings.source.clone())
        } else {
            return;
        };
        started.inspect(|&id| voices.stop_started(id, key, tick));
        let Some(on_stop) = source.and_then(|source| source.on_stop.clone()) else {
            return;
        };
        let source = tick.catalog.source(on_stop.id).cloned().unwrap_or(on_stop);
        // A line need not have a sound for its end, and its text is not read twice.
        let cast = tick
            .catalog
            .cast(source, firing.line.as_deref(), tick.world.locales());
        let Some(source) = cast
            .ok()
            .filter(|source| !source.assets().any(Asset::is_silence))
        else {
            return;
        };
        // The loop's `delay` and `fade_in` are not for the sound of its end.
        let launch = Launch {
            delay: Some(Seconds::ZERO),
            fade_in: Some(Fader::FULL),
            ..Launch::of(Kind::OnStop)
        };
        let sound = Sound::new(self.next_serial(), firing, settings, source, launch, tick);
        let is_paused = sound
            .voices
            .iter()
            .all(|voice| tick.buses.route(voice.settings.bus).is_paused);
        if !is_paused && !tick.timing.is_stalled && voices.has_room_for_one_shot() {
            voices.admit(sound, Vec::new(), tick);
        }
    }

    /// Does to the started sound of one key what `despawn` does to all of an emitter's.
    pub fn dismiss(&mut self, key: Key, voices: &mut Voices, tick: &mut Tick) {
        self.dormant.take(key);
        let Some(id) = voices.started(key) else {
            return;
        };
        // What rings out has no key, so nothing else bounds it.
        match voices.len() > limits::ONE_SHOTS
            || voices
                .get(id)
                .is_some_and(|sound| sound.loops() || sound.wait.is_some())
        {
            true => voices.stop(id, Ending::Stopped, None, tick),
            false => voices.release_key(id),
        }
    }

    /// Does what a director asks for. Returns the ID of a new track.
    pub fn carry_out(
        &mut self,
        request: Request,
        voices: &mut Voices,
        tick: &mut Tick,
    ) -> Option<SoundId> {
        let stop = |id: Option<SoundId>, fade, voices: &mut Voices, tick: &mut Tick| {
            id.inspect(|&id| voices.stop(id, Ending::Stopped, fade, tick));
        };
        match request {
            Request::Play(firing, launch) => {
                let event = self.match_new(firing, tick);
                self.play(event, launch, voices, tick);
            }
            Request::PlayTrack(settings, launch) => {
                let firing = Firing::bare(Mode::Start, &settings.tags);
                let source = self.speech.cast(settings.source.clone()?, &firing, tick)?;
                let track = Sound::new(self.next_serial(), firing, settings, source, launch, tick);
                return Some(voices.admit(track, Vec::new(), tick));
            }
            Request::Move(moved) => {
                let key = Key::of(&moved);
                let started = voices.started(key).and_then(|id| voices.firing_mut(id));
                let firing = started.or(self.dormant.get_mut(key))?;
                (firing.at, firing.anchor) = (moved.at, moved.anchor);
            }
            Request::Stop(key) => self.stop_started(key, voices, tick),
            Request::HandOver(key, fade) => stop(voices.started(key), Some(fade), voices, tick),
            Request::Silence(key) => {
                voices.stop_one_shots(key, false, tick);
                self.dormant.take(key);
                stop(voices.started(key), None, voices, tick);
            }
            Request::Cancel(key) => voices.stop_one_shots(key, true, tick),
            Request::StopTrack(id, fade) => stop(Some(id), Some(fade), voices, tick),
            Request::Aim(id, until, keeps_time) => voices.aim(id, until, keeps_time, tick.now()),
            Request::Cut(id, cut) => voices.cut_at(id, cut, tick.now()),
            Request::TurnFade(id, fading) => voices.turn_fade(id, fading, tick.now()),
        }
        None
    }

    pub fn receive(&mut self, packet: &[u8], voices: &Voices, tick: &mut Tick) -> Vec<Action> {
        let mut ends_by_itself = |firing: &Firing| {
            let settings = self
                .resolver
                .resolve_event(tick.catalog, firing, tick.world.space());
            !settings.voices.is_empty() && settings.voices.iter().all(|voice| !voice.loops)
        };
        let mut client = Client {
            ends_by_itself: &mut ends_by_itself,
            is_sounding: &|key| voices.started(key).is_some(),
            report: tick.report,
        };
        self.remote.receive(packet, &mut client);
        self.remote.take_actions()
    }

    pub fn disconnect(&mut self) -> Vec<Action> {
        self.remote.disconnect();
        self.remote.take_actions()
    }

    pub fn forget_emitter(&mut self, emitter: EmitterId) {
        self.dormant.forget_emitter(emitter);
        self.cooldowns.forget_emitter(emitter);
        self.remote.forget_emitter(emitter);
    }

    /// After a reload: all sounds follow their new rules.
    pub fn follow_catalog(&mut self, voices: &mut Voices, tick: &mut Tick) {
        self.resolver.forget();
        self.rematch(voices.ids(), voices, tick);
    }

    /// After a reload: starts the loops that were waiting for a sound.
    pub fn wake_dormant(&mut self, voices: &mut Voices, tick: &mut Tick) {
        for firing in self.dormant.take_all() {
            match self
                .resolve(&firing, tick)
                .voices
                .iter()
                .any(|voice| voice.loops)
            {
                true => self.restart(firing, voices, tick),
                false => self.dormant.keep(firing),
            }
        }
    }

    fn restart(&mut self, firing: Firing, voices: &mut Voices, tick: &mut Tick) {
        let event = self.match_new(firing, tick);
        self.play(event, Launch::of(Kind::Started), voices, tick);
    }

    pub fn keep_failed(&mut self, firing: Firing, file: Asset) {
        self.dormant.keep_failed(firing, file);
    }

    pub fn has_failed_loops(&self) -> bool {
        self.dormant.has_failed()
    }

    /// Starts the loops whose files are back.
    pub fn retry_failed(&mut self, voices: &mut Voices, tick: &mut Tick) {
        for firing in self
            .dormant
            .take_mended(|file, on| tick.clips.plays(file, on, tick.loader))
        {
            self.restart(firing, voices, tick);
        }
    }

    /// How often the cascade has been worked out.
    pub fn resolutions(&self) -> u64 {
        self.resolver.resolutions
    }
}
