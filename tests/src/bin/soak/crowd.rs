//! The emitters of one firing thread. It keeps its own account of the loops that it has started.

use std::collections::HashSet;

use fastrand::Rng;
use tagtone::prelude::*;
use tagtone::{Audio, Cue, Pose, Relay, Site, Tag};

use crate::talk::Talk;

pub const THREADS: u64 = 8;
pub const EMITTERS: u64 = 10_000;

/// The emitter of a loop, and its written tag.
pub type Loop = (u64, Tag);

/// The loops that an emitter may run. `ALARM` comes from a server.
fn sites() -> [&'static Site; 5] {
    [
        audio_site!(VEHICLE; params(heat)),
        audio_site!(BEAM; params(heat)),
        audio_site!(ENGINE; params(heat)),
        audio_site!(DOOR; params(heat)),
        audio_site!(remote ALARM; params(heat)),
    ]
}

struct Emitter {
    id: u64,
    at: [f32; 3],
    /// By their places among the sites.
    runs: [bool; 5],
    /// A bit for each place that has a block.
    blocks: u16,
}

pub struct Crowd {
    audio: Audio,
    relay: Relay,
    random: Rng,
    emitters: Vec<Emitter>,
    next_to_move: usize,
    pub talk: Talk,
}

impl Crowd {
    pub fn new(thread: u64, audio: &Audio, relay: &Relay, mut random: Rng) -> Self {
        let ids = (thread..EMITTERS).step_by(THREADS as usize);
        let emitters = ids.map(|id| Emitter {
            id,
            at: [1.0, 0.02, 1.0].map(|scale| scale * (random.f32() - 0.5) * 500.0),
            runs: [false; 5],
            blocks: 0,
        });
        Self {
            audio: audio.clone(),
            relay: relay.clone(),
            emitters: emitters.collect(),
            random,
            next_to_move: 0,
            talk: Talk::default(),
        }
    }

    /// Places every emitter, and starts as many loops as a long game has.
    pub fn spawn(&mut self) {
        for index in 0..self.emitters.len() {
            self.step(index);
            // Unlike a pose, this is never dropped.
            self.audio.set_emitter_tags(self.emitters[index].id, &[]);
            self.work_a_loop(index);
        }
    }

    /// One of the game's frames.
    pub fn play(&mut self) {
        for _ in 0..self.emitters.len() / 10 {
            self.next_to_move = (self.next_to_move + 1) % self.emitters.len();
            self.step(self.next_to_move);
        }
        for _ in 0..8 {
            let index = self.random.usize(..self.emitters.len());
            match self.random.u8(..32) {
                0 => self.respawn(index),
                1 => self.work_a_block(index % 4),
                2 => self
                    .audio
                    .set_emitter_tags(self.emitters[index].id, &[WOOD]),
                3..16 => self.work_a_loop(index),
                _ => self.shoot(index),
            }
        }
        let (on, number) = (self.emitters[self.random.usize(..4)].id, self.number());
        self.talk.play(&self.audio, &mut self.random, on, number);
    }

    /// With the others' floods, more than the queue holds. No `start` or `stop` may be lost in it.
    pub fn flood(&mut self) {
        for _ in 0..100 {
            (0..40).for_each(|_| audio_event!(GUI));
            let index = self.random.usize(..self.emitters.len());
            self.work_a_loop(index);
        }
    }

    fn step(&mut self, index: usize) {
        let velocity = [1.0, 0.0, 1.0].map(|scale| scale * (self.random.f32() - 0.5) * 8.0);
        let Emitter { id, at, .. } = &mut self.emitters[index];
        *at = [0, 1, 2].map(|axis| (at[axis] + velocity[axis] / 2.0).clamp(-250.0, 250.0));
        let pose = Pose::at(*at).velocity(velocity).facing(velocity);
        self.audio.set_emitter(*id, pose);
    }

    /// From 0 to 1, but for a game's mistakes.
    fn number(&mut self) -> f32 {
        let odd = [f32::NAN, f32::INFINITY, f32::MIN, 1e-40];
        let odd = odd.get(self.random.usize(..1_000));
        odd.copied().unwrap_or_else(|| self.random.f32())
    }

    fn shoot(&mut self, index: usize) {
        let (on, near) = (self.emitters[index].id, [self.number() * 90.0, 0.0, 0.0]);
        let with = self.random.choice([METAL, GRASS, SAND]);
        match self.random.u8(..16) {
            0 => audio_event!(ERROR; on = on),
            1 => audio_event!(remote HIT; on = on, to = &self.relay),
            2 => self.audio.together(|| {
                audio_event!(EXPLOSION; at = near);
                audio_event!(HIT; at = near);
            }),
            3..8 => audio_event!(FOOTSTEP; on = on, with = with),
            _ => audio_event!(HIT; on = on, with = with),
        }
    }

    fn work_a_loop(&mut self, index: usize) {
        let (kind, heat) = (self.random.usize(..5), self.number());
        let is_started = self.random.u8(..4) == 0;
        let emitter = &mut self.emitters[index];
        let cue = Cue::new(sites()[kind]).on(emitter.id).param("heat", heat);
        let cue = cue.with((self.random.u8(..4) == 0).then_some(METAL));
        // One key in twenty runs at a time.
        let verb = match (emitter.runs[kind], self.random.u8(..20)) {
            (true, 0..4) if is_started => Cue::start,
            (true, 0..4) | (false, 1..10) => Cue::update,
            (false, 0) => {
                emitter.runs[kind] = true;
                Cue::start
            }
            _ => {
                emitter.runs[kind] = false;
                Cue::stop
            }
        };
        self.send(kind, || verb(&cue));
    }

    fn send(&self, kind: usize, fire: impl FnOnce()) {
        match sites()[kind].is_remote() {
            true => tagtone::scoped(&self.relay, fire),
            false => fire(),
        }
    }

    fn work_a_block(&mut self, index: usize) {
        let (emitter, place) = (&mut self.emitters[index], self.random.u8(..16));
        let blocks = self.audio.blocks(emitter.id, audio_site!(SHIP));
        let position = [f32::from(place) * 1.5, 0.0, 0.0];
        emitter.blocks ^= 1 << place;
        match emitter.blocks & (1 << place) {
            0 => blocks.remove(position),
            _ => blocks.add(position),
        }
    }

    fn despawn(&mut self, index: usize) {
        let emitter = &mut self.emitters[index];
        self.audio.despawn(emitter.id);
        self.relay.despawn(emitter.id);
        (emitter.runs, emitter.blocks) = ([false; 5], 0);
        // Some games use a number again, and some never do.
        emitter.id += u64::from(self.random.bool()) * EMITTERS;
    }

    fn respawn(&mut self, index: usize) {
        self.despawn(index);
        self.audio.set_emitter_tags(self.emitters[index].id, &[]);
    }

    /// Stops each loop by itself, and so leaves the emitters.
    pub fn stop(&mut self) {
        self.talk.stop();
        for index in 0..self.emitters.len() {
            let Emitter { id, runs, .. } = self.emitters[index];
            for kind in (0..5).filter(|&kind| runs[kind]) {
                self.send(kind, || Cue::new(sites()[kind]).on(id).stop());
            }
            self.emitters[index].runs = [false; 5];
            if self.emitters[index].blocks != 0 {
                self.respawn(index);
            }
        }
    }

    pub fn despawn_all(&mut self) {
        (0..self.emitters.len()).for_each(|index| self.despawn(index));
    }

    pub fn list_loops(&self, loops: &mut HashSet<Loop>) {
        for emitter in &self.emitters {
            let running = sites().into_iter().zip(emitter.runs).filter(|site| site.1);
            loops.extend(running.map(|(site, _)| (emitter.id, site.tags()[0])));
            loops.extend((emitter.blocks != 0).then_some((emitter.id, SHIP)));
        }
    }
}
