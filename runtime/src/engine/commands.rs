//! Hands each of the game's commands to the parts that it concerns.

use std::sync::Arc;

use tagtone_registry::Mode;

use super::events::Action;
use super::ids::{Key, SoundId};
use super::jobs::Loader;
use super::request::Request;
use super::world::ParamEntry;
use super::{Engine, Phase};
use crate::catalog::BusId;
use crate::command::{BlocksChange, BusChange, Command, Handle, Monitoring, Progress, Reloaded};
use crate::fire::event::Event;
use crate::fire::firing::Firing;

impl Engine {
    /// An event is matched as it is drained, and not after all commands: it must see the context and
    /// the emitters as they were when it was fired.
    pub(super) fn drain_commands(&mut self, loader: &mut dyn Loader) {
        self.intake
            .queue
            .clone()
            .drain(|command, group| match group {
                Some(group) => self.intake.hold(group, command),
                None => self.apply(command, loader),
            });
    }

    fn apply(&mut self, mut command: Command, loader: &mut dyn Loader) {
        if self.phase != Phase::Running {
            return self.intake.queue.discard(command);
        }
        let (now, catalog) = (self.timing.now, &self.catalogs.current);
        self.report.count_invalid(command.sanitise());
        self.intake.record(|capture| capture.command(now, &command));
        match command {
            Command::Event(event) => {
                if let Some(event) = self.intake.complete(event) {
                    let firing = self.firing_of(&event);
                    self.fire(firing, loader);
                }
            }
            Command::Line(ticket, line, _) => self.intake.keep_line(ticket, line),
            Command::Locale(change, progress) => {
                if self.world.language.change(change) {
                    self.clips.follow_locale(
                        (catalog, self.world.locales()),
                        self.world.level_assets(catalog),
                    );
                    self.voices.recast_waiting(tick!(self, loader));
                }
                self.clips.watch_preloads(progress);
            }
            Command::Play(event, handle) => {
                let firing = self.firing_of(&event);
                self.play(firing, handle, loader);
            }
            Command::Firing(firing) => match firing.handle {
                Some(number) => self.play(
                    *firing,
                    Handle {
                        number,
                        whereabouts: None,
                    },
                    loader,
                ),
                None => drop(self.fire(*firing, loader)),
            },
            Command::Sound(number, change, _) => {
                if let Some((id, change)) = self.handles.sound(number).zip(change) {
                    (self.events).change(id, change, &mut self.voices, tick!(self, loader));
                }
            }
            Command::Suspend(is_suspended) => {
                if self.routing.buses.is_suspended() {
                    self.steer_buses(loader);
                }
                self.routing.set_suspended(is_suspended);
                self.voices.touch_all();
            }
            Command::Dismiss(firing) => self.act([Action::Dismiss(*firing)], loader),
            Command::Packet(packet) => {
                let actions =
                    self.events
                        .receive(packet.bytes(), &self.voices, tick!(self, loader));
                self.act(actions, loader);
            }
            Command::StopRemote => {
                let actions = self.events.disconnect();
                self.act(actions, loader);
            }
            Command::Listener(index, pose) => {
                if self.world.set_listener(index.into(), pose) {
                    self.directors.blocks.note_listener_move();
                    if index == 0 {
                        self.update_context(loader);
                    }
                }
            }
            Command::Listeners(count) => {
                if self.world.keep_listeners(count) {
                    self.directors.blocks.note_listener_move();
                }
            }
            Command::Layout(layout) => {
                self.routing.set_layout(layout);
                self.voices.touch_all();
            }
            Command::Emitter(emitter, pose) => {
                if self.world.set_emitter(emitter, pose) {
                    self.voices.touch_emitter(emitter);
                    self.directors.blocks.note_move(emitter);
                }
            }
            Command::EmitterTags(emitter, tags) => {
                if self
                    .world
                    .set_emitter_tags(emitter, tags.into_iter().collect())
                {
                    self.events.rematch(
                        self.voices.on_emitter(emitter),
                        &mut self.voices,
                        tick!(self, loader),
                    );
                }
            }
            Command::Despawn(emitter) => {
                let remains = self.world.despawn(emitter);
                self.events.forget_emitter(emitter);
                self.clips.cache.supplies.forget_emitter(emitter);
                self.directors.blocks.forget_ship(emitter);
                self.voices.despawn(emitter, &remains, tick!(self, loader));
            }
            Command::Context(tags) => {
                self.world.set_game_context(tags.into_iter().collect());
                self.update_context(loader);
            }
            Command::ContextTag(tag, is_on) => {
                self.world.set_context_tag(tag, is_on);
                self.update_context(loader);
            }
            Command::Param(change) => {
                // An emitter with no sound begins at its first value, and no time passes while suspended.
                let entry = match change.on {
                    _ if self.routing.buses.is_suspended() => ParamEntry::AtOnce,
                    Some(on) if !self.voices.has_any_on(on) => ParamEntry::FirstAtOnce,
                    _ => ParamEntry::Smooth,
                };
                // A generator may take any name.
                if !self.clips.cache.supplies.has_generators() {
                    self.world.check_param_name(&change, catalog);
                }
                self.world.set_param(change, entry, catalog, now);
            }
            Command::Geometry(name, change) => self.world.change_geometry(name, change, catalog),
            Command::Blocks(ship, site, change) => {
                self.change_blocks(
                    Firing {
                        on: Some(ship),
                        ..Firing::at_site(Mode::Start, site)
                    },
                    &change,
                );
            }
            Command::BlocksAs(firing, change) => self.change_blocks(*firing, &change),
            Command::Level(name, progress) => self.load_level(&name, progress, loader),
            Command::Trigger(name) => {
                let requests =
                    self.directors
                        .speakers
                        .trigger(&name, self.world.speakers(catalog), now);
                self.carry_out(requests, loader);
            }
            Command::Bus(name, change) => self.control_bus(&name, change, loader),
            Command::Packs(packs) => {
                self.catalogs.change_packs(packs, loader);
                // If the host can, the next command already gets the new catalog.
                if loader.catch_up() {
                    self.take_results(loader);
                }
            }
            Command::Reloaded(reloaded) => self.take_catalog(*reloaded, loader),
            Command::Preload(tags, progress) => {
                self.clips
                    .preload(&tags, (catalog, self.world.locales()), progress)
            }
            Command::Supply(name, supply) => {
                // It may end an input, whose virtual sounds nothing else would look at.
                self.voices.touch_inputs();
                self.clips.supply(name, supply, now);
            }
            Command::InputClosed => {
                self.voices.touch_inputs();
                self.clips.cache.supplies.drop_spent(now);
            }
            Command::Unload(tags) => self.clips.unload(&tags, (catalog, self.world.locales())),
            Command::Subscribe(inbox) => self.report.subscribe(inbox),
            Command::Monitor(command) => self.apply_monitoring(command, loader),
            Command::Release(group) => {
                self.voices.open_cohort();
                self.intake
                    .release(group)
                    .into_iter()
                    .for_each(|command| self.apply(command, loader));
                self.voices.close_cohort();
            }
            Command::Finish => self.finish(Phase::Finishing, loader),
            Command::Close => self.finish(Phase::Closing, loader),
        }
    }

    #[inline]
    fn firing_of(&mut self, event: &Event) -> Firing {
        self.report.stats.dropped_tags += event.dropped_tags() as u64;
        let mut firing = Firing::from(event);
        self.report.count_invalid(firing.sanitise());
        firing
    }

    /// Returns the sound that it has begun or updated.
    fn fire(&mut self, firing: Firing, loader: &mut dyn Loader) -> Option<SoundId> {
        self.intake
            .record(|capture| capture.event(self.timing.now, &firing));
        let may_cross = firing.mode != Mode::Once && !self.handles.is_empty();
        let before = may_cross.then(|| self.voices.started(Key::of(&firing)));
        let sound = (self.events).fire(firing, &mut self.voices, tick!(self, loader));
        if let Some((old, new)) = before.flatten().zip(sound).filter(|(old, new)| old != new) {
            self.handles.follow(old, new, &self.voices);
        }
        sound
    }

    fn play(&mut self, firing: Firing, handle: Handle, loader: &mut dyn Loader) {
        let firing = Firing {
            handle: Some(handle.number),
            ..firing
        };
        if let Some(sound) = self.fire(firing, loader) {
            self.handles.insert(handle, sound);
        }
    }

    fn act(&mut self, actions: impl IntoIterator<Item = Action>, loader: &mut dyn Loader) {
        for action in actions {
            match action {
                Action::Fire(firing) => drop(self.fire(firing, loader)),
                Action::Dismiss(firing) => {
                    self.intake
                        .record(|capture| capture.dismissal(self.timing.now, &firing));
                    self.events
                        .dismiss(Key::of(&firing), &mut self.voices, tick!(self, loader));
                }
            }
        }
    }

    pub(super) fn carry_out(
        &mut self,
        requests: impl IntoIterator<Item = Request>,
        loader: &mut dyn Loader,
    ) {
        for request in requests {
            if let Some(track) =
                self.events
                    .carry_out(request, &mut self.voices, tick!(self, loader))
            {
                self.directors.music.track_queued(track);
            }
        }
    }

    fn control_bus(&mut self, name: &Arc<str>, change: BusChange, loader: &mut dyn Loader) {
        if (self.routing.buses).control(name, change, &self.catalogs.current) {
            self.voices.touch_all();
        }
        if change.stop {
            (self.events).stop_bus(BusId::named(name), &mut self.voices, tick!(self, loader));
        }
    }

    fn update_context(&mut self, loader: &mut dyn Loader) {
        if self.world.update_context(&self.catalogs.current) {
            self.events
                .rematch(self.voices.ids(), &mut self.voices, tick!(self, loader));
        }
    }

    fn change_blocks(&mut self, firing: Firing, change: &BlocksChange) {
        self.intake
            .record(|capture| capture.blocks(self.timing.now, &firing, change));
        self.directors
            .blocks
            .change(firing, change, self.catalogs.current.cluster_distance());
    }

    fn load_level(&mut self, name: &str, progress: Progress, loader: &mut dyn Loader) {
        self.world.change_level(name);
        self.check_level_name();
        self.clips
            .change_level(self.world.level_assets(&self.catalogs.current), progress);
        let requests = self.directors.speakers.leave_level();
        self.carry_out(requests, loader);
        self.follow_level(loader);
    }

    /// A pack that is still loading may bring the level.
    pub(super) fn check_level_name(&mut self) {
        if self.catalogs.is_settled() {
            self.world.check_level_name(&self.catalogs.current);
        }
    }

    /// After a change of level or of catalog.
    fn follow_level(&mut self, loader: &mut dyn Loader) {
        self.world.follow(&self.catalogs.current, loader);
        self.routing
            .set_level_responses(self.world.responses(&self.catalogs.current));
        let speakers = self.world.speakers(&self.catalogs.current);
        let requests = self
            .directors
            .speakers
            .follow(speakers, self.timing.now, &mut self.rng);
        self.carry_out(requests, loader);
        self.update_context(loader);
    }

    pub(super) fn take_catalog(&mut self, reloaded: Reloaded, loader: &mut dyn Loader) {
        if self.phase != Phase::Running || !self.catalogs.offer(reloaded, &mut self.report.stats) {
            return;
        }
        let catalog = &self.catalogs.current;
        self.clips.follow(
            (catalog, self.world.locales()),
            self.world.level_assets(catalog),
        );
        self.directors.music.retry();
        self.directors.blocks.set_width(catalog.cluster_distance());
        self.compile_graph();
        self.events
            .follow_catalog(&mut self.voices, tick!(self, loader));
        self.follow_level(loader);
        self.events
            .wake_dormant(&mut self.voices, tick!(self, loader));
    }

    fn apply_monitoring(&mut self, command: Monitoring, loader: &mut dyn Loader) {
        match command {
            Monitoring::Switch(monitor, switch, bus, is_on) => {
                self.routing.buses.switch(monitor, switch, bus, is_on);
                self.voices.touch_all();
            }
            Monitoring::Leave(monitor) => {
                self.routing.buses.forget_switches(monitor);
                self.voices.touch_all();
            }
            #[cfg(feature = "tools")]
            Monitoring::Audition(audition) => {
                self.events
                    .audition(*audition, &mut self.voices, tick!(self, loader))
            }
            Monitoring::EndAudition => self
                .events
                .end_audition(&mut self.voices, tick!(self, loader)),
        }
    }

    fn finish(&mut self, phase: Phase, loader: &mut dyn Loader) {
        self.phase = phase;
        let requests = self.directors.music.finish();
        self.carry_out(requests, loader);
        self.voices
            .finish(phase == Phase::Closing, tick!(self, loader));
    }
}
