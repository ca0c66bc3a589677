//! A scene that goes through the features, each step with a steady sound. The browser plays it, and
//! the test renders it natively.

use std::f32::consts::TAU;

use tagtone::prelude::*;
use tagtone::{Audio, Builder, Effect, Generator, Layout, Pose, Relay, Tag};

pub const STEP_SECONDS: f64 = 0.9;

/// Nothing names this module's tags, and a debug build has nothing else of it.
#[allow(dead_code)]
mod unused {
    tagtone::tags! { pub FEATHER = 1; pub ANVIL = 999; }
}

struct Hum(u32, u32);

impl Generator for Hum {
    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        for sample in channels[0].iter_mut() {
            self.0 = (self.0 + 700) % self.1;
            *sample = 0.125 * (TAU * self.0 as f32 / self.1 as f32).sin();
        }
        channels[0].len()
    }
}

struct Gain(f32);

impl Effect for Gain {
    fn set(&mut self, _: &str, value: f32) {
        self.0 = value;
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        let samples = channels.iter_mut().flat_map(|channel| channel.iter_mut());
        samples.for_each(|sample| *sample *= self.0);
    }
}

pub fn supplied(builder: Builder) -> Builder {
    builder
        .generator("hum", |setup| Hum(0, setup.rate()))
        .effect("gain", |_| Gain(1.0))
}

fn only(audio: &Audio, with: &[&str], at: Option<[f32; 3]>) {
    audio.bus("master").stop();
    let with = Vec::from_iter(with.iter().copied().map(Tag::named));
    match at {
        Some(at) => audio_event!(start WORLD; with = with, at = at, to = audio),
        None => audio_event!(start WORLD; with = with, to = audio),
    }
}

/// A step also gets where the files outside the catalog are.
pub type Step = (&'static str, fn(&Audio, &str));

pub const STEPS: [Step; 17] = [
    ("a clip", |audio, _| only(audio, &[], None)),
    ("3D", |audio, _| {
        audio.set_listener(Pose::at([1.0, 0.0, 0.0]).facing([1.0, 0.0, -1.0]));
        only(audio, &[], Some([4.0, 0.0, 1.0]));
    }),
    ("headphones", |audio, _| {
        audio.set_layout(Layout::Headphones)
    }),
    ("a level's wall and room", |audio, _| {
        audio.set_layout(Layout::Stereo);
        audio.load_level("keep");
    }),
    ("a door", |audio, _| audio.geometry("door").set_open(0.6)),
    ("a resampled stream", |audio, _| {
        audio.unload_level();
        only(audio, &["stream"], None);
    }),
    ("effects and a param", |audio, _| {
        audio.set_param("depth", 0.5);
        only(audio, &["radio"], None);
    }),
    ("a generator", |audio, _| only(audio, &["hum"], None)),
    ("the game's clip", |audio, _| {
        let wave = |frame| 0.3 * (TAU * (frame % 40) as f32 / 40.0).sin();
        audio.set_clip("own", 32_000, 1, (0..32_000).map(wave).collect());
        only(audio, &["own"], None);
    }),
    ("the game's file", |audio, outside| {
        audio.set_file("own", format!("{outside}radio.wav"));
        only(audio, &["own"], None);
    }),
    ("declared weights", |audio, _| {
        only(audio, &["anvil", "feather", "sand"], None)
    }),
    ("a line in a locale", |audio, _| {
        audio.bus("master").stop();
        audio.set_locale("fr-CA");
        audio_event!(start VOICE; line = "halt", to = audio);
    }),
    ("a pack in the catalog", |audio, _| {
        audio.set_packs(["packs/quiet"]);
        only(audio, &[], None);
    }),
    ("a zip elsewhere", |audio, outside| {
        audio.set_packs([format!("{outside}mod.zip")])
    }),
    ("a packet", |audio, _| {
        audio.bus("master").stop();
        let relay = Relay::new();
        audio_event!(remote start WORLD; with = Tag::named("stream"), at = [-3.0, 0.0, 0.0], to = &relay);
        for packet in relay.drain() {
            audio.receive(packet.bytes()).unwrap();
        }
    }),
    ("blocks", |audio, _| {
        audio.stop_remote();
        audio.set_emitter(9, Pose::at([0.0, 0.0, -3.0]));
        audio.blocks(9, audio_site!(WORLD)).add([1.0, 0.0, 0.0]);
    }),
    ("music and a slider", |audio, _| {
        audio.despawn(9);
        audio.together(|| {
            audio.set_context_tag(COMBAT, true);
            audio.bus("master").set_slider(0.8);
        });
    }),
];
