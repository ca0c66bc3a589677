//! Step 2 of the tick: applies the game's commands, in order.

use std::path::PathBuf;
use std::sync::Arc;

use tagtone_registry::Mode;

use super::Engine;
use super::jobs::Job;
use crate::catalog::Catalog;
use crate::command::{BlocksChange, Command, Group, Reloaded};
use crate::fire::firing::Firing;
use crate::sys::log;

impl Engine {
    /// An event is matched as it is drained, and not after all commands: it must see the context and
    /// the emitters as they were when it was fired.
    pub(super) fn drain_commands(&mut self) {
        for (command, group) in std::mem::take(&mut self.inbox) {
            self.accept(command, group);
        }
        let queue = self.queue.clone();
        queue.drain(|command, group| self.accept(command, group));
    }

    #[inline]
    fn accept(&mut self, command: Command, group: Option<Group>) {
        match group {
            // Offline, what follows a change of packs waits for it, as for any load.
            _ if !self.is_live && self.catalogs_awaited > 0 => self.inbox.push((command, group)),
            Some(group) => self.groups.entry(group).or_default().push(command),
            None => self.apply(command),
        }
    }

    fn apply(&mut self, mut command: Command) {
        if self.is_finishing {
            return self.queue.discard(command);
        }
        self.count_invalid(command.sanitise());
        self.capture
            .iter()
            .for_each(|capture| capture.command(self.now, &command));
        match command {
            Command::Event(event) => {
                self.stats.dropped_tags += event.dropped_tags() as u64;
                let mut firing = Firing::from(&event);
                self.count_invalid(firing.sanitise());
                self.fire(firing);
            }
            Command::Firing(firing) => self.fire(*firing),
            Command::Packet(packet) => self.receive(packet.bytes()),
            Command::StopRemote => self.stop_remote(),
            Command::Dismiss(firing) => self.dismiss(&firing),
            Command::Listener(pose) => {
                let before = self.space.listener.origin();
                if self.space.set_listener(pose) {
                    let step = (self.space.listener.origin() - before).length();
                    *self.listener_way.get_or_insert(0.0) += f64::from(step);
                    self.update_context();
                }
            }
            Command::Emitter(emitter, pose) => {
                if self.space.set_emitter(emitter, pose) {
                    self.sounds.touch_emitter(emitter);
                    self.ambience.note_move(Some(emitter));
                }
            }
            Command::EmitterTags(emitter, tags) => {
                if self
                    .space
                    .set_emitter_tags(emitter, tags.into_iter().collect())
                {
                    self.sounds
                        .by_emitter
                        .get(emitter)
                        .to_vec()
                        .into_iter()
                        .for_each(|id| self.refresh(id));
                }
            }
            Command::Despawn(emitter) => self.despawn(emitter),
            Command::Context(tags) => {
                self.space.game_context = tags.into_iter().collect();
                self.update_context();
            }
            Command::Geometry(name, change) => {
                self.scenery
                    .change(name, change, self.level.of(&self.catalog).is_some())
            }
            Command::Blocks(ship, site, change) => self.change_blocks(
                Firing {
                    on: Some(ship),
                    ..Firing::at_site(Mode::Start, site)
                },
                &change,
            ),
            Command::BlocksAs(firing, change) => self.change_blocks(*firing, &change),
            Command::Level(name, progress) => self.load_level(&name, progress),
            Command::Trigger(name) => self.trigger(&name),
            Command::Bus(name, change) => {
                if self.buses.control(&name, change, &self.catalog) {
                    self.sounds.touch_all();
                }
            }
            Command::Packs(packs) => self.change_packs(packs),
            Command::Reloaded(reloaded) => self.take_catalog(*reloaded),
            Command::Preload(tags, progress) => self.preloads.add(&tags, &self.catalog, progress),
            Command::Subscribe(inbox) => self.teller.subscribe(inbox),
            Command::Monitor(order) => self.obey_monitor(order),
            Command::Release(group) => {
                self.cohort = Some(Vec::new());
                self.groups
                    .remove(&group)
                    .into_iter()
                    .flatten()
                    .for_each(|command| self.accept(command, None));
                self.cohorts.extend(self.cohort.take());
            }
            Command::Finish => self.finish(false),
            Command::Close => self.finish(true),
        }
    }

    pub(super) fn fire(&mut self, firing: Firing) {
        self.capture
            .iter()
            .for_each(|capture| capture.event(self.now, &firing));
        self.handle_event(firing);
    }

    fn change_blocks(&mut self, firing: Firing, change: &BlocksChange) {
        self.capture
            .iter()
            .for_each(|capture| capture.blocks(self.now, &firing, change));
        self.ambience
            .change(firing, change, self.catalog.cluster_distance());
    }

    pub(super) fn count_invalid(&mut self, count: u64) {
        if count > 0 && self.stats.invalid_numbers == 0 {
            log::warn(
                "the game gave a number that is NaN or infinite; such numbers are ignored, and counted in the stats",
            );
        }
        self.stats.invalid_numbers += count;
    }

    fn change_packs(&mut self, packs: Vec<PathBuf>) {
        self.recipe.packs = packs;
        self.watcher()
            .iter()
            .for_each(|watcher| watcher.follow(&self.recipe));
        self.jobs.push(Job::Catalog(Box::new(self.recipe.clone())));
        self.catalogs_awaited += 1;
    }

    pub(super) fn take_catalog(&mut self, reloaded: Reloaded) {
        if reloaded.packs != self.recipe.packs || self.is_finishing {
            return;
        }
        match reloaded.catalog {
            Ok(catalog) => {
                self.stats.reloads += 1;
                self.adopt(catalog);
            }
            Err(error) => {
                let message =
                    format!("the catalog did not load, so the last good one stays\n{error}");
                if self.last_refusal.as_ref() != Some(&message) {
                    self.stats.failed_reloads += 1;
                    log::warn(&message);
                }
                self.last_refusal = Some(message);
            }
        }
    }

    fn adopt(&mut self, catalog: Catalog) {
        let before = std::mem::replace(&mut self.catalog, Arc::new(catalog));
        self.catalog.report_problems(Some(&before));
        self.last_refusal = None;
        self.resolver.forget();
        self.library.follow(&self.catalog);
        self.preloads.follow(&self.catalog, self.level_assets());
        self.buses.follow(&self.catalog);
        self.music.retry();
        self.refresh_all();
        self.sounds.touch_all();
        self.scenery.follow_catalog();
        self.ambience.set_width(self.catalog.cluster_distance());
        self.follow_level();
        self.wake_dormant();
    }
}
