//! Runs the game in rounds. Each is played under mischief, audited, and brought to silence.

use std::collections::HashSet;
use std::sync::mpsc::{self, Sender};
use std::sync::{Barrier, Mutex};
use std::thread;
use std::time::Instant;

use fastrand::Rng;
use tagtone::prelude::*;
use tagtone::{Audio, Notice, Null, Pose, Relay, Subscription};

use crate::content::Content;
use crate::crowd::{Crowd, EMITTERS, Loop, THREADS};
use crate::memory::{self, Reading};
use crate::mischief::Mischief;
use crate::stage::{FRAMES, Stage};
use crate::stems::Stems;
use crate::watchdog;

/// The frames for which a sound may linger after its `stop`. One that is stuck stays for good.
const PATIENCE: u64 = 60 * FRAMES;
/// The most frames between two audits.
const AUDIT: u64 = 60 * FRAMES;

type Order = fn(&mut Crowd);

struct Director<'a, S> {
    audio: &'a Audio,
    relay: &'a Relay,
    stage: &'a mut S,
    mischief: Mischief<'a>,
    random: Rng,
    crowds: &'a [Mutex<Crowd>],
    orders: Vec<Sender<Order>>,
    obeyed: &'a Barrier,
    notices: Subscription,
    stems: Stems,
    frame: u64,
    audited: usize,
    beats: u64,
    lines: u64,
}

pub fn play(audio: Audio, mut stage: impl Stage, content: &Content, seconds: u64, seed: u64) {
    let (since, mut random, relay) = (Instant::now(), Rng::with_seed(seed), Relay::new());
    let crowds = (0..THREADS).map(|thread| Crowd::new(thread, &audio, &relay, random.fork()));
    let crowds: Vec<_> = crowds.map(Mutex::new).collect();
    let obeyed = &Barrier::new(crowds.len() + 1);
    tagtone::install(audio.clone());
    thread::scope(|scope| {
        let orders = crowds.iter().map(|crowd| {
            let (orders, received) = mpsc::channel::<Order>();
            scope.spawn(move || {
                for order in received {
                    order(&mut crowd.lock().unwrap());
                    obeyed.wait();
                }
            });
            orders
        });
        let mut director = Director {
            audio: &audio,
            relay: &relay,
            stage: &mut stage,
            mischief: Mischief::new(&audio, content, random.fork()),
            random,
            crowds: &crowds,
            orders: orders.collect(),
            obeyed,
            notices: audio.subscribe(&[]),
            stems: Stems::new(&audio),
            frame: 0,
            audited: 0,
            beats: 0,
            lines: 0,
        };
        director.play(seconds);
    });
    tagtone::install(Null);
    audio.finish();
    let (stats, messages) = (audio.stats(), watchdog::take_messages());
    println!(
        "{} events, {} sounds, {} commands dropped, {} sounds failed, {} late",
        stats.fired, stats.started, stats.dropped, stats.failed, stats.late
    );
    println!(
        "{} reloads, {} reloads refused, {messages} messages, {} underruns",
        stats.reloads, stats.failed_reloads, stats.underruns
    );
    println!("{}", stage.close());
    println!("it took {:.0} s\n", since.elapsed().as_secs_f64());
}

impl<S: Stage> Director<'_, S> {
    fn play(&mut self, seconds: u64) {
        let rounds = (seconds / 10).clamp(4, 12);
        let frames = (seconds * FRAMES).div_ceil(rounds);
        println!("round  sounds  {}", memory::HEADINGS);
        let readings = (1..=rounds).map(|round| {
            let sounds = self.round(frames);
            let reading = Reading::take(self.audio.stats().clip_bytes);
            println!("{round:5}  {sounds:6}  {reading}");
            reading
        });
        memory::assert_flat(&readings.collect::<Vec<_>>());
        println!(
            "{} loops audited, {} files broken, {} levels loaded",
            self.audited, self.mischief.files_broken, self.mischief.levels
        );
        let talks = self.crowds.iter().map(|crowd| {
            let talk = &crowd.lock().unwrap().talk;
            (talk.handles, talk.samples_pushed)
        });
        let (handles, pushed) = talks.fold((0, 0), |sum, talk| (sum.0 + talk.0, sum.1 + talk.1));
        println!(
            "{} beats, {} readings of stems in step, {} lines, {handles} handles, {pushed} samples pushed",
            self.beats, self.stems.in_step, self.lines
        );
        assert!(self.stems.in_step > 0, "the stems were never heard");
    }

    /// Returns the most sounds that were alive at once.
    fn round(&mut self, frames: u64) -> usize {
        // A device is known to be back when it plays this.
        audio_event!(start AMBIENCE);
        self.audio.set_context(&[WORLD]);
        self.order(Crowd::spawn, Self::pass);
        let (mut most, strikes) = (0, (frames / 10).clamp(1, 2 * FRAMES));
        for left in (0..frames).rev() {
            if left % AUDIT == frames.min(AUDIT) / 2 {
                // Offline, nothing drains the queue meanwhile.
                self.order(Crowd::flood, |_| {});
            }
            self.order(Crowd::play, |director| {
                if director.random.u64(..strikes) == 0 {
                    director.mischief.strike();
                }
                director.pass();
            });
            let stats = self.audio.stats();
            most = most.max(stats.real_voices + stats.virtual_voices);
            if left % AUDIT == 0 {
                self.audit();
            }
        }
        self.fall_silent();
        most
    }

    /// Has the firing threads obey, while this one does something else.
    fn order(&mut self, order: Order, meanwhile: impl FnOnce(&mut Self)) {
        for orders in &self.orders {
            orders.send(order).unwrap();
        }
        meanwhile(self);
        self.obeyed.wait();
    }

    fn pass(&mut self) {
        watchdog::beat();
        self.frame += 1;
        let (sin, cos) = (self.frame as f32 / 400.0).sin_cos();
        let pose = Pose::at([80.0 * sin, 0.0, 80.0 * cos]).facing([cos, 0.0, -sin]);
        self.audio.set_listener(pose);

        // The network reorders and repeats.
        let mut packets: Vec<_> = self.relay.drain().collect();
        self.random.shuffle(&mut packets);
        for packet in packets.iter().chain(packets.first()) {
            self.audio.receive(packet.bytes()).unwrap();
        }
        self.stage.pass();
        for notice in self.notices.drain() {
            match notice {
                Notice::Beat { .. } => self.beats += 1,
                Notice::Started { cause, .. } => self.lines += u64::from(cause.line().is_some()),
                _ => {}
            }
        }
        self.stems.listen();
        let music = self.audio.music();
        assert!(music.is_none_or(|music| music.seconds().is_finite()));
        assert!(self.audio.shake().is_finite());
    }

    /// Lets time pass until nothing is wrong.
    fn settle(&mut self, what_is_wrong: impl Fn(&mut Self) -> Option<String>) {
        let limit = self.frame + PATIENCE;
        loop {
            (0..4).for_each(|_| self.pass());
            let Some(wrong) = what_is_wrong(self) else {
                return;
            };
            assert!(self.frame < limit, "at frame {}, {wrong}", self.frame);
        }
    }

    /// Each loop on an emitter is one that a thread has started and not stopped. The converse holds
    /// for those that have no limit and no file to break.
    fn audit(&mut self) {
        let mut started = HashSet::new();
        for crowd in self.crowds {
            crowd.lock().unwrap().list_loops(&mut started);
        }
        self.audited += started.len();
        self.mischief.unpause();
        self.settle(|director| {
            let voices = director.audio.voices();
            let loops = voices.iter().filter(|voice| voice.is_looping);
            let loops = loops.map(|voice| &voice.cause);
            let loops =
                loops.filter_map(|cause| Some((cause.on()?.as_u64(), cause.written_tags()[0])));
            let playing: HashSet<Loop> = loops.collect();
            let emitters = director.audio.stats().emitters;
            if let Some(stuck) = playing.difference(&started).next() {
                Some(format!("the loop {stuck:?} is stuck"))
            } else if let Some(lost) = started.difference(&playing).find(|lost| lost.1 == VEHICLE) {
                Some(format!("the loop {lost:?} is lost"))
            } else if emitters as u64 != EMITTERS {
                Some(format!("there are {emitters} emitters"))
            } else {
                (!director.mischief.has_loaded_all()).then(|| "a load never ends".into())
            }
        });
    }

    fn fall_silent(&mut self) {
        audio_event!(stop AMBIENCE);
        self.order(Crowd::stop, |director| director.mischief.undo());
        self.settle(|director| {
            let stats = director.audio.stats();
            let sounds = stats.real_voices + stats.virtual_voices;
            if sounds > 0 {
                let first = director.audio.voices().into_iter().next();
                return Some(format!("{sounds} sounds are stuck, as {first:?}"));
            }
            let mut crowds = director.crowds.iter();
            if let Some(sound) = crowds.find_map(|crowd| crowd.lock().unwrap().talk.lingering()) {
                return Some(format!("{sound:?} is never done"));
            }
            (!director.stage.is_silent()).then(|| "the output is not silent".into())
        });
        self.order(Crowd::despawn_all, |_| {});
        self.settle(|director| {
            let emitters = director.audio.stats().emitters;
            (emitters > 0).then(|| format!("{emitters} emitters are left"))
        });
    }
}
