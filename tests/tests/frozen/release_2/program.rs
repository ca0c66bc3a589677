//! A game, written against what the second release added.

use std::path::Path;
use std::time::Duration;

use tagtone::prelude::*;
use tagtone::tools::{Project, Question, Rendering};
use tagtone::{
    Audio, Builder, Cue, Effect, Error, Generator, Input, Layout, Music, Notice, Output, Pose,
    Relay, Renderer, Setup, Shape, Sound, audio_play,
};

fn builder(catalog: &Path) -> Builder {
    Audio::builder().catalog(catalog).seed(1).hot_reload(false)
}

/// Renders so many tenths of a second, and gives the last sample.
fn pass(renderer: &mut Renderer, tenths: usize) -> f32 {
    let mut samples = vec![0.0; 4_800 * tenths * renderer.channels()];
    renderer.render(&mut samples);
    samples[samples.len() - renderer.channels()]
}

fn is_near(found: impl Into<f64>, expected: f64) -> bool {
    (found.into() - expected).abs() < 0.02
}

pub fn handles(catalog: &Path) -> Result<(), Error> {
    let (audio, mut renderer) = builder(catalog).suspended(true).offline(48_000)?;
    audio.set_param("level", 0.0);
    audio.set_emitter_param(1, "level", 0.0);
    audio.bus("game").set_slider(1.0);
    audio.bus("game").set_speed(1.0);
    audio.set_suspended(false);
    let alarm: Sound = audio_play!(start ALARM; on = 1, to = &audio);
    alarm.set_param("level", 0.5);
    pass(&mut renderer, 2);
    assert!(is_near(alarm.time().unwrap(), 0.2) && alarm.duration() == Some(1.0));
    alarm.seek(0.5);
    pass(&mut renderer, 1);
    alarm.set_paused(true);
    pass(&mut renderer, 2);
    assert!(is_near(alarm.time().unwrap(), 0.6) && !alarm.is_done());
    alarm.clone().stop();
    let reload = audio_play!(RELOAD; to = &audio);
    audio.bus("game").stop();
    pass(&mut renderer, 1);
    assert!(alarm.is_done() && reload.is_done());
    audio.unload(&[ALARM]);
    assert_eq!(audio.stats().latency, Duration::ZERO);
    Ok(())
}

struct Steady(f32);

impl Generator for Steady {
    fn channels(&self) -> usize {
        1
    }

    fn set(&mut self, param: &str, value: f32) {
        if param == "height" {
            self.0 = value;
        }
    }

    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        channels[0].fill(self.0);
        channels[0].len()
    }
}

struct Scale(f32);

impl Effect for Scale {
    fn set(&mut self, _key: &str, value: f32) {
        self.0 = value;
    }

    fn tail(&self) -> f32 {
        0.0
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        for channel in channels {
            channel.iter_mut().for_each(|sample| *sample *= self.0);
        }
    }
}

pub fn own_sound(catalog: &Path) -> Result<(), Error> {
    let builder = builder(catalog).generator("own", |_: &Setup| Steady(0.0));
    let builder = builder.effect("scale", |setup: &Setup| {
        assert_eq!((setup.rate(), setup.channels()), (48_000, 2));
        Scale(1.0)
    });
    let (audio, mut renderer) = builder.offline(48_000)?;
    let mut hear = || {
        let beam = audio_play!(BEAM; on = 1, params(height = 0.8), to = &audio);
        let (sample, seconds) = (pass(&mut renderer, 1), beam.duration());
        beam.stop();
        pass(&mut renderer, 1);
        (sample, seconds)
    };
    assert!(is_near(hear().0, 0.4));
    audio.set_clip("own", 48_000, 1, vec![0.6; 48_000]);
    assert!(is_near(hear().0, 0.3));
    audio.set_file("own", catalog.join("tones/looped.flac"));
    assert_eq!(hear().1, Some(0.3));
    let mut film: Input = audio.input("own", 48_000, 2);
    assert_eq!(film.push(&[0.4; 19_200]), 19_200);
    assert!(is_near(hear().0, 0.2));
    let mut chat = audio.emitter_input(1, "own", 48_000, 1);
    chat.push(&[0.2; 9_600]);
    assert!(is_near(hear().0, 0.1));
    Ok(())
}

pub fn music(catalog: &Path) -> Result<(), Error> {
    let (audio, mut renderer) = builder(catalog).offline(48_000)?;
    let notices = audio.subscribe(&[MUSIC]);
    audio.set_context_tag(WORLD, true);
    pass(&mut renderer, 6);
    let music: Music = audio.music().unwrap();
    assert!(is_near(music.seconds(), 0.6) && is_near(music.beats().unwrap(), 2.4));
    assert_eq!(music.bpm(), Some(240.0));
    let beats = notices.drain().filter_map(|notice| match notice {
        Notice::Beat { cause, bar, beat, .. } if cause.tags().contains(&WORLD) => Some((bar, beat)),
        _ => None,
    });
    assert_eq!(Vec::from_iter(beats), [(1, 1), (1, 2), (1, 3)]);
    Ok(())
}

pub fn dialogue(catalog: &Path, pack: &Path) -> Result<(), Error> {
    let (audio, mut renderer) = builder(catalog).packs([pack]).locale("fr").offline(48_000)?;
    let notices = audio.subscribe(&[VOICE]);
    let mut say = |line: &str| {
        tagtone::scoped(&audio, || Cue::new(audio_site!(VOICE)).line(line).fire());
        pass(&mut renderer, 15);
        notices.drain().find_map(|notice| match notice {
            Notice::Started { cause, subtitle, .. } if cause.line() == Some(line) => subtitle.map(|text| text.to_string()),
            _ => None,
        })
    };
    assert_eq!(say("guard.halt").unwrap(), "Halte !");
    assert_eq!(say("guard.pass").unwrap(), "Go on; \"friend\".");
    let switched = audio.set_locale("en");
    assert_eq!(say("guard.halt").unwrap(), "Halt!");
    audio.set_subtitle_locale(Some("de"));
    assert_eq!(say("guard.halt").unwrap(), "Stehen bleiben!");
    assert!(switched.is_done());

    let fired = tagtone::record(|| audio_event!(VOICE; on = 2, line = "guard.halt"));
    assert_eq!(fired[0].line(), Some("guard.halt"));
    Ok(())
}

pub fn space(catalog: &Path) -> Result<(), Error> {
    use Layout::{Device, Headphones, Mono, Quad, Stereo, Surround51, Surround71};
    let layouts = [Stereo, Mono, Headphones, Quad, Surround51, Surround71, Device];
    for (layout, channels) in layouts.into_iter().zip([2, 1, 2, 4, 6, 8, 2]) {
        assert_eq!(layout.to_string().parse::<Layout>()?, layout);
        assert_eq!(builder(catalog).layout(layout).offline(48_000)?.1.channels(), channels);
    }
    let (audio, mut renderer) = builder(catalog).offline(48_000)?;
    audio.set_layout(Layout::default());
    audio.set_listeners(&[Pose::at([0.0; 3]).unfocused(), Pose::at([0.0; 3]).focus([0.0, 0.0, 8.0])]);
    audio.load_level("cave");
    pass(&mut renderer, 5);
    let shapes = audio.debug_shapes();
    let has = |is_it: fn(&Shape) -> bool| shapes.iter().any(is_it);
    assert!(has(|shape| matches!(shape, Shape::Listener { index: 1, .. })));
    assert!(has(|shape| matches!(shape, Shape::Portal { name, at: [0.0, 0.0, -5.0], occlusion: 0.0, .. } if name == "arch")));
    assert!(has(|shape| matches!(shape, Shape::Path { serial: 0.., points, .. } if points.len() == 3)));
    Ok(())
}

pub fn own_output(catalog: &Path) -> Result<(), Error> {
    let builder = builder(catalog).buffer(Duration::from_millis(40));
    let (_audio, mut output): (Audio, Output) = builder.output(48_000)?;
    let mut samples = [1.0; 256];
    output.fill(&mut samples);
    assert_eq!((output.channels(), samples), (2, [0.0; 256]));
    Ok(())
}

pub fn tools(catalog: &Path, scratch: &Path) -> Result<(), Error> {
    let project = Project::new(catalog).locales(["fr"]);
    let mut question = Question::new("VOICE");
    (question.line, question.locale) = (Some("guard.halt".into()), Some("fr".into()));
    assert!(project.explain(&question)?.to_string().contains("vo/fr/guard.halt.flac"));

    let mut rendering = Rendering::default();
    (rendering.locale, rendering.layout, rendering.hrtf) = (Some("fr".into()), Some(Layout::Quad), None);
    let capture = scratch.join("short.jsonl");
    std::fs::write(&capture, r#"{"t": 0, "do": "fire", "tags": "HOVER"}"#).unwrap();
    let outcome = project.render(&capture, &scratch.join("short.wav"), &rendering)?;
    assert!(outcome.notes.iter().any(|note| note.contains("LUFS")));
    project.bundle(&scratch.join("bundle"))?;
    assert!(scratch.join("bundle/tagtone-index.txt").exists());
    let _with_own_head = Audio::builder().hrtf("head.sofa");
    Ok(())
}

/// The packets of a server: a one-shot with a line, and a loop with one: its start, an update, a
/// late joiner's copy, and its stop.
pub fn server() -> Vec<Vec<u8>> {
    let relay = Relay::new();
    audio_event!(remote VOICE; on = 300, line = "guard.halt", to = &relay);
    audio_event!(remote start VOICE; line = String::from("guard.halt"), params(level = 0.5), to = &relay);
    audio_event!(remote update VOICE; params(level = 1.0), to = &relay);
    let mut packets: Vec<_> = relay.drain().chain(relay.running()).collect();
    audio_event!(remote stop VOICE; to = &relay);
    packets.extend(relay.drain());
    packets.iter().map(|packet| packet.bytes().to_vec()).collect()
}
