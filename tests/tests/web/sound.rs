//! What a player hears.

use std::time::Duration;

use serde_json::json;
use tagtone::Audio;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::{
    RATE, Stereo, amplitude, assert_level, db, frames, peak, rms, roughness, signal_to_noise,
};

use crate::browser::{AUTOPLAY, Game, middle, take_turn};
use crate::site::{self, encode, with_tone};
use crate::tour::{STEP_SECONDS, STEPS, supplied};

/// A gap of one frame would turn the rest of the tone, and show as noise.
#[track_caller]
pub fn assert_unbroken(tone: &[f32], least_seconds: f64) {
    let tone = middle(tone, 0.2);
    assert!(tone.len() > frames(least_seconds), "{} frames", tone.len());
    assert_level(amplitude(tone, 440.0), TONE, 0.1);
    let clean = signal_to_noise(tone, 440.0);
    assert!(clean > 60.0, "{clean} dB");
}

#[test]
#[ignore = "slow"]
fn a_tone_has_no_gap_through_stalls_of_the_page() {
    let _turn = take_turn();
    let game = Game::open(&with_tone(""));
    game.play("stalls()");
    assert_eq!(game.warnings(), [""; 0]);
    assert_unbroken(&game.heard().left, 2.8);
}

#[test]
#[ignore = "slow"]
fn a_tone_has_no_gap_while_a_five_minute_ogg_starts_and_long_files_load() {
    let _turn = take_turn();
    let folder = with_tone(
        r#"
        on.AMBIENCE = { play = "long.ogg", pan = 1 }
        on.EXPLOSION.play = "blast.ogg"
        "#,
    );
    encode(&folder, "long.ogg", "anoisesrc=d=300:r=44100:a=0.3");
    encode(&folder, "blast.ogg", "anoisesrc=d=9:r=44100");
    encode(&folder, "church.wav", "anoisesrc=d=3:r=44100:a=0.01");
    let rules = b"on.VEHICLE = { play = 'radio.ogg', pan = 1 }";
    let radio = std::fs::read(folder.join("long.ogg")).unwrap();
    site::zip(
        &folder,
        "packs/radio.zip",
        &[("rules.toml", rules), ("radio.ogg", &radio)],
    );
    let zone = "zone.nave = { box = [[50, 0, 0], [60, 9, 9]], response = 'church.wav' }";
    folder.write("levels/church.toml", zone);
    let game = Game::open(&folder);
    game.play("long_files()");
    assert_eq!(
        (game.warnings(), game.server.count("church.wav")),
        (vec![], 1)
    );
    let heard = game.heard();
    assert_unbroken(&heard.left, 3.0);
    assert!(rms(&heard.right) > 0.03);
}

#[test]
#[ignore = "slow"]
fn work_that_outlasts_the_buffer_is_a_short_silence_and_no_click() {
    let _turn = take_turn();
    let folder = with_tone("");
    let rules = (0..4_000).map(|number| format!("on.T{number}.volume_db = -1\n"));
    folder.write("packs/large/rules.toml", String::from_iter(rules));
    let game = Game::open(&folder);
    game.play("change_of_packs()");
    let heard = game.heard().left;
    let heard = middle(&heard, 0.2);
    // The tone's own is 0.0008, and a cut's up to 0.25.
    assert!(roughness(heard) < 0.003, "{}", roughness(heard));
    assert!(heard.chunks(480).any(|part| peak(part) == 0.0));
    assert_level(
        amplitude(&heard[heard.len() - frames(0.3)..], 440.0),
        TONE,
        0.1,
    );
}

#[test]
#[ignore = "slow"]
fn a_scene_matches_its_native_render() {
    let _turn = take_turn();
    let folder = site::tour();
    let game = Game::open(&folder);
    game.play("tour()");
    assert_eq!(game.warnings(), [""; 0]);
    let heard = game.heard();

    let builder = supplied(Audio::builder().catalog(folder.path()).hot_reload(false));
    let (audio, mut renderer) = builder.offline(RATE).unwrap();
    let mut wrong = Vec::new();
    for (index, (name, step)) in STEPS.iter().enumerate() {
        step(&audio, &format!("{}/", folder.join("outside").display()));
        let mut samples = vec![0.0; 2 * frames(STEP_SECONDS)];
        renderer.render(&mut samples);
        let native = Stereo::from_interleaved(&samples).between(0.6, 0.75);
        let start = index as f64 * STEP_SECONDS;
        let web = heard.between(start + 0.6, start + 0.75);
        let apart = [(&web.left, &native.left), (&web.right, &native.right)];
        let apart = apart.map(|(web, native)| db(rms(web) / rms(native)));
        assert!(rms(&native.left).min(rms(&native.right)) > 1e-3, "{name}");
        println!("{name}: {apart:.4?} dB");
        if !apart.iter().all(|apart| apart.abs() < 0.1) {
            wrong.push((name, apart));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
#[ignore = "slow"]
fn a_hidden_tab_goes_on_and_fetches_its_next_tracks() {
    let _turn = take_turn();
    let folder =
        Folder::new(r#"music.COMBAT = { play = "track*.wav", pick = "sequence", crossfade = 0 }"#);
    for number in 0..4 {
        folder.tone(&format!("track{number}.wav"), 440.0, 2.0);
    }
    let game = Game::open(&folder);
    game.play("playlist()");
    game.browser
        .run("document.onvisibilitychange = () => fetch(document.visibilityState)");
    let tab = game
        .browser
        .driver
        .post("/window/new", json!({"type": "tab"}));
    game.browser
        .driver
        .post("/window", json!({"handle": tab["handle"]}));
    assert_eq!(game.server.count("track3.wav"), 0);
    std::thread::sleep(Duration::from_secs(7));
    assert_eq!(
        ["hidden", "visible", "track3.wav"].map(|path| game.server.count(path)),
        [1, 0, 1]
    );
    assert_unbroken(&game.heard().left, 6.2);
}

#[test]
#[ignore = "slow"]
fn nothing_plays_before_a_gesture_and_the_first_click_is_heard() {
    let _turn = take_turn();
    let folder = with_tone(
        "\non.DOOR = { play = \"900.wav\", pan = 1 }\non.GUI = { play = \"1500.wav\", pan = 1 }",
    );
    let game = Game::open_with(
        &folder,
        &["--autoplay-policy=document-user-activation-required"],
        2,
    );
    game.play("before_a_gesture()");
    let press = [
        json!({"type": "pointerMove", "x": 50, "y": 50}),
        json!({"type": "pointerDown", "button": 0}),
        json!({"type": "pointerUp", "button": 0}),
    ];
    let mouse = json!({"type": "pointer", "id": "mouse", "actions": press});
    game.browser
        .driver
        .post("/actions", json!({"actions": [mouse]}));
    std::thread::sleep(Duration::from_secs(2));
    let start = game.heard().between(0.3, 0.8);
    assert_level(amplitude(&start.left, 440.0), TONE, 0.1);
    assert_level(amplitude(&start.right, 1500.0), TONE, 0.1);
    assert!(amplitude(&start.right, 900.0) < 1e-4);
}

#[test]
#[ignore = "slow"]
fn a_change_to_the_devices_layout_moves_a_sound_to_the_centre_speaker() {
    let _turn = take_turn();
    let game = Game::open_with(&Folder::new(r#"on.WORLD.play = "440.wav""#), &[AUTOPLAY], 6);
    game.play("surround()");
    let heard = game.browser.close();
    let first = heard[0].iter().position(|&sample| sample != 0.0).unwrap();
    let sounding = |seconds: f64| {
        let part = first + frames(seconds)..first + frames(seconds + 0.2);
        Vec::from_iter((0..6).filter(|&channel| rms(&heard[channel][part.clone()]) > 0.01))
    };
    // The sound server spreads stereo over the others.
    assert!(sounding(0.3).starts_with(&[0, 1]) && sounding(1.25).starts_with(&[0, 1]));
    assert_eq!(sounding(2.8), [2]);
}

#[test]
#[ignore = "slow"]
fn an_embedded_catalog_gives_its_errors_and_rings_out_after_finish() {
    let _turn = take_turn();
    let game = Game::open(&with_tone(""));
    game.play("embedded()");
    assert_eq!(game.server.count("tagtone-index.txt"), 0);
    let heard = game.heard().left;

    let (audio, mut renderer) = Folder::new("on.GUI.play = 'builtin:confirm'")
        .builder()
        .offline(RATE)
        .unwrap();
    tagtone::audio_event!(tagtone::tags::GUI; to = &audio);
    let mut samples = vec![0.0; 2 * frames(2.0)];
    renderer.render(&mut samples);
    let energy = |samples: &[f32]| rms(samples) * (samples.len() as f64).sqrt();
    assert_level(
        energy(&heard),
        energy(&Stereo::from_interleaved(&samples).left),
        0.1,
    );
}
