//! Scenes that are judged by what the engine tells the game.

use std::f32::consts::TAU;

use tagtone::prelude::*;
use tagtone::{Effect, Ending, Generator, Notice, Shape, Tag, audio_play};
use wasm_bindgen::prelude::*;

use crate::page::{builder, install, loaded, now, running, sleep, stall, until};
use crate::tour::supplied;

#[wasm_bindgen]
pub async fn handles_and_notices() {
    let audio = install(supplied(builder()));
    let notices = audio.subscribe(&[VOICE]);
    audio.set_subtitle_locale(Some("fr"));
    loaded(audio.preload(&[VOICE])).await;
    running(&audio).await;

    let unbound = audio_play!(SNOW);
    let line = audio_play!(VOICE; line = "halt", at = [1.0, 0.0, 0.0], params(fear = 0.5));
    assert!(!line.is_done() && !unbound.is_done() && line.time().is_none());
    until("it is heard", || line.time().is_some()).await;
    assert!(unbound.is_done() && line.duration() == Some(3.0));
    let (before, at) = (line.time().unwrap(), now());
    stall(0.3);
    let drift = line.time().unwrap() - before - (now() - at);
    assert!(
        drift.abs() < 0.01,
        "its time goes on in a slow frame: {drift}"
    );

    line.set_paused(true);
    until("it is paused", || {
        audio
            .voices()
            .first()
            .is_some_and(|voice| voice.is_paused || voice.is_virtual)
    })
    .await;
    sleep(0.4).await;
    let paused = line.time();
    sleep(0.2).await;
    assert_eq!(line.time(), paused);
    line.seek(2.7);
    line.set_paused(false);
    until("it is over", || line.is_done()).await;
    sleep(0.1).await;

    let notices = Vec::from_iter(notices.drain());
    let [
        Notice::Fired { cause, data, .. },
        Notice::Started { subtitle, file, .. },
        Notice::Ended { why, .. },
    ] = &notices[..]
    else {
        panic!("{notices:?}");
    };
    assert_eq!(
        cause.site().unwrap().item(),
        "tagtone_web_game::answers::handles_and_notices"
    );
    assert_eq!(
        (cause.line(), cause.param("fear")),
        (Some("halt"), Some(0.5))
    );
    assert_eq!(
        data.as_ref().unwrap().get("face").unwrap().as_str(),
        Some("stern")
    );
    assert_eq!(
        (subtitle.as_deref(), &**file),
        (Some("Halte !"), "vo/en/halt.wav")
    );
    assert_eq!((*why, audio.stats().unbound), (Ending::Finished, 1));
}

#[wasm_bindgen]
pub async fn beats() {
    let audio = install(supplied(builder()));
    let notices = audio.subscribe(&[MUSIC]);
    loaded(audio.preload(&[MUSIC])).await;
    running(&audio).await;
    audio.set_context(&[MENU]);
    let mut heard = Vec::new();
    until("five beats have come", || {
        for notice in notices.drain() {
            if let Notice::Beat { bar, beat, .. } = notice {
                heard.push((bar, beat, audio.music().and_then(|music| music.beats())));
            }
        }
        heard.len() >= 5
    })
    .await;
    for (index, &(bar, beat, beats)) in heard.iter().enumerate().skip(1) {
        assert_eq!((bar, beat), (1 + index as u32 / 4, 1 + index as u32 % 4));
        assert!((beats.unwrap() - index as f64).abs() < 0.5, "{heard:?}");
    }
    audio.set_context(&[COMBAT]);
    sleep(3.0).await;
}

#[wasm_bindgen]
pub async fn views() {
    let audio = install(supplied(builder()));
    let monitor = audio.monitor();
    loaded(audio.load_level("keep")).await;
    audio_event!(start WORLD; at = [4.0, 0.0, 0.0]);
    until("the wall is shown", || audio.debug_geometry().len() == 2).await;
    assert_ne!(monitor.geometry_version(), 0);
    let is_blocked =
        |shape: &Shape| matches!(shape, Shape::Voice { occlusion, .. } if *occlusion > 0.1);
    until("the voice is shown", || {
        audio.debug_shapes().iter().any(is_blocked)
    })
    .await;
    let peak = || monitor.buses().first().map(|master| master.peak[1]);
    until("the meter moves", || peak() > Some(0.001)).await;
    monitor.set_muted("master", true);
    // Each look resets the peaks, so two with no block between them show silence too.
    let mut silent_looks = 0;
    until("it is muted", || {
        silent_looks = if peak() == Some(0.0) {
            silent_looks + 1
        } else {
            0
        };
        silent_looks == 20
    })
    .await;
    assert!(tagtone::devices().is_empty() && builder().output(48_000).is_err());
}

#[wasm_bindgen]
pub async fn input() {
    let audio = install(supplied(builder()));
    running(&audio).await;
    let mut film = audio.input("own", 16_000, 1);
    let sound = audio_play!(start WORLD; with = Tag::named("own"));
    let wave =
        Vec::from_iter((0..48_000).map(|frame| 0.25 * (TAU * (frame % 20) as f32 / 20.0).sin()));
    let mut rest = &wave[..];
    until("all is pushed", || {
        rest = &rest[film.push(rest)..];
        rest.is_empty()
    })
    .await;
    drop(film);
    until("it is over", || sound.is_done()).await;
    sleep(0.5).await;
}

#[wasm_bindgen]
pub async fn suspension() {
    let audio = install(supplied(builder()).suspended(true));
    let sound = audio_play!(start WORLD);
    loaded(audio.preload(&[WORLD])).await;
    sleep(1.0).await;
    for _ in 0..2 {
        audio.set_suspended(false);
        let before = sound.time().unwrap_or(0.0);
        until("it goes on", || {
            sound.time().is_some_and(|time| (time - before).abs() > 0.2)
        })
        .await;
        audio.set_suspended(true);
        sleep(1.0).await;
        let stood = sound.time();
        sleep(0.2).await;
        assert_eq!(sound.time(), stood);
    }
    audio.finish();
    until("it has closed", || sound.is_done()).await;
}

struct Faulty(usize);

impl Generator for Faulty {
    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        self.0 += 1;
        assert!(self.0 < 9, "the motor has seized");
        channels[0].len()
    }
}

impl Effect for Faulty {
    fn process(&mut self, _: &mut [&mut [f32]]) {
        js_sys::Math::random();
    }
}

#[wasm_bindgen]
pub async fn faulty_supplies() {
    let count = 3;
    let builder = builder()
        .generator("own", move |_| Faulty(count))
        .capture("play.jsonl");
    let audio = install(
        builder
            .generator("hum", |_| Faulty(0))
            .effect("gain", |_| Faulty(0)),
    );
    running(&audio).await;
    audio_event!(start ALARM);
    sleep(0.5).await;
    for _ in 0..3 {
        let sound = audio_play!(WORLD; with = Tag::named("hum"));
        until("the generator is out", || sound.is_done()).await;
    }
    audio_event!(start WORLD; with = Tag::named("radio"));
    sleep(1.5).await;
}

#[wasm_bindgen]
pub async fn no_catalog(address: String) {
    let audio = install(builder().catalog(address));
    let sound = audio_play!(start ALARM);
    loaded(audio.load_level("keep")).await;
    assert!(sound.is_done());
}
