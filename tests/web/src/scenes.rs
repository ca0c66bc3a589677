//! Scenes that are judged by their sound.

use tagtone::prelude::*;
use tagtone::{Audio, Builder, Layout, Pose};
use wasm_bindgen::prelude::*;

use crate::page::{builder, install, loaded, now, running, sleep, stall, until};
use crate::tour::{self, STEP_SECONDS, STEPS};

#[wasm_bindgen]
pub async fn tour() {
    let audio = install(tour::supplied(builder()));
    loaded(audio.preload(&[])).await;
    running(&audio).await;
    let start = now();
    for (index, (_, step)) in STEPS.iter().enumerate() {
        step(&audio, "outside/");
        sleep(start + (index + 1) as f64 * STEP_SECONDS - now()).await;
    }
    sleep(0.5).await;
}

async fn steady_tone(builder: Builder) -> Audio {
    let audio = install(builder);
    running(&audio).await;
    audio_event!(start ALARM);
    until("the tone plays", || audio.stats().real_voices == 1).await;
    sleep(0.5).await;
    audio
}

#[wasm_bindgen]
pub async fn stalls() {
    let audio = steady_tone(builder()).await;
    for _ in 0..8 {
        stall(0.2);
        sleep(0.15).await;
    }
    sleep(0.5).await;
    assert_eq!(audio.stats().stream_underruns, 0);
}

#[wasm_bindgen]
pub async fn long_files() {
    let audio = steady_tone(builder().packs(["packs/radio.zip"])).await;
    let long = tagtone::audio_play!(start AMBIENCE);
    until("the long file plays", || long.time() > Some(0.5)).await;
    assert_eq!(long.duration(), Some(300.0));
    long.seek(250.0);
    until("it has jumped", || long.time() > Some(250.2)).await;
    let zipped = tagtone::audio_play!(start VEHICLE);
    until("the zip's file plays", || zipped.time() > Some(0.2)).await;
    loaded(audio.preload(&[EXPLOSION])).await;
    loaded(audio.load_level("church")).await;
    sleep(2.0).await;
    assert_eq!(audio.stats().stream_underruns, 0);
}

#[wasm_bindgen]
pub async fn change_of_packs() {
    let audio = steady_tone(builder()).await;
    audio.set_packs(["packs/large"]);
    until("the pack is in", || audio.stats().reloads == 1).await;
    sleep(1.0).await;
}

#[wasm_bindgen]
pub async fn playlist() {
    let audio = install(builder());
    running(&audio).await;
    audio.set_context(&[COMBAT]);
    until("the music plays", || audio.music().is_some()).await;
}

#[wasm_bindgen]
pub async fn bad_files() {
    let audio = steady_tone(builder()).await;
    for name in ["missing", "refused", "page", "cut", "huge", "slow"] {
        audio_event!(start WORLD; with = tagtone::Tag::named(name), on = name.len() + 100 * usize::from(name.as_bytes()[0]));
    }
    until("the slow file plays", || audio.stats().real_voices == 2).await;
    sleep(1.0).await;
}

#[wasm_bindgen]
pub async fn before_a_gesture() {
    let audio = install(builder());
    audio_event!(start ALARM);
    audio_event!(DOOR);
    loaded(audio.preload(&[])).await;
    audio_event!(DOOR);
    sleep(1.0).await;
    let on_click = Closure::<dyn Fn()>::new(|| audio_event!(GUI)).into_js_value();
    js_sys::Reflect::set(&js_sys::global(), &"onclick".into(), &on_click).unwrap();
}

#[wasm_bindgen]
pub async fn surround() {
    let audio = install(builder());
    running(&audio).await;
    audio.set_listener(Pose::at([0.0; 3]));
    audio_event!(start WORLD; at = [0.0, 0.0, -1.0]);
    sleep(1.0).await;
    // A wish for silence that is called off, and then two at once.
    audio.set_layout(Layout::Quad);
    sleep(0.005).await;
    audio.set_layout(Layout::Stereo);
    sleep(0.5).await;
    audio.clear_packs();
    audio.set_layout(Layout::Device);
    loaded(audio.preload(&[])).await;
    sleep(2.0).await;
}

/// The README's program.
#[wasm_bindgen]
pub async fn embedded() {
    let error = tagtone::init(tagtone::embed!("embedded/wrong")).unwrap_err();
    assert!(error.to_string().contains("catalog.toml:2"), "{error}");
    let audio = tagtone::init(tagtone::embed!("embedded/good")).unwrap();
    audio_event!(GUI, BUTTON, OK);
    audio.finish();
    let progress = audio.preload(&[]);
    assert!(progress.is_done());
    until("it has played", || audio.stats().started == 1).await;
    sleep(2.0).await;
}
