//! A bus up close: its spectrum, its filters' curve, its loudness; and solos that are fed by sends.

use std::f64::consts::PI;

use serde_json::{Value, json};
use tagtone::prelude::*;
use tagtone_tests::wait_until;

use crate::Game;
use crate::listening::{bus, tones};

/// The bands are evenly spaced in octaves, from 20 Hz to 20 kHz.
fn hertz_of(band: usize) -> f64 {
    20.0 * 1000_f64.powf(band as f64 / 240.0)
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

#[test]
fn the_spectrum_and_the_loudness_are_those_of_what_leaves_the_bus() {
    let mut game = Game::new(
        "bus.half.volume_db = -20\non.GUI = { play = \"1000.wav\", bus = \"half\" }\non.DOOR.play = \"300.wav\"",
    );
    audio_event!(start GUI; to = &game);
    audio_event!(start DOOR; to = &game);
    let listen = |game: &mut Game| {
        let answers = (0..6).map(|_| {
            game.rig.render(0.1);
            game.page.get("mixer?bus=half")["analysis"].take()
        });
        answers.last().unwrap()
    };
    let analysis = listen(&mut game);
    let level = tagtone_tests::signal::db(tagtone_tests::rig::TONE) - 20.0;
    for (band, found) in numbers(&analysis["spectrum"]).into_iter().enumerate() {
        match hertz_of(band) {
            // Between two bins, Hann's window loses up to 1.4 dB.
            990.0..1_010.0 => assert!((level - 1.5..level + 0.1).contains(&found), "{found}"),
            900.0..1_100.0 => {}
            hertz => assert!(found < level - 60.0, "{found} at {hertz}"),
        }
    }
    // By BS.1770, a tone of 1 kHz on both sides is as loud as its peak is high.
    for key in ["momentary", "integrated"] {
        assert!(
            (analysis[key].as_f64().unwrap() - level).abs() < 0.15,
            "{analysis}"
        );
    }

    audio_event!(stop GUI; to = &game);
    let silence = listen(&mut game);
    assert_eq!(silence["momentary"], Value::Null);
    assert_eq!(numbers(&silence["spectrum"]), [-140.0; 241]);
    assert!(silence["integrated"].is_number());
    game.page.post("mixer/reset", json!({"bus": "half"})).ok();
    assert_eq!(listen(&mut game)["integrated"], Value::Null);
}

#[test]
fn the_curve_is_that_of_the_filters_as_they_are_steered_now() {
    let mut game = Game::new(
        r#"bus.master.effects = ["notch", "grit", "lows"]
        effect.notch = { type = "notch", hz = 200, q = 2, mix = 0.5 }
        effect.grit.type = "distortion"
        effect.lows = { type = "lowpass", hz = 100, when.UNDERWATER.hz = 2000 }"#,
    );
    game.rig.audio.set_context(&[UNDERWATER]);
    game.rig.render(0.1);
    let curve = numbers(&game.page.get("mixer?bus=master")["analysis"]["curve"]);
    for (band, found) in curve.into_iter().enumerate().take(230) {
        // The analogue prototypes, at the frequencies that the bilinear transform gives them.
        let ratio = |hertz: f64| (PI * hertz_of(band) / 48e3).tan() / (PI * hertz / 48e3).tan();
        let power = |x: f64, q: f64| (1.0 - x * x).powi(2) + (x / q).powi(2);
        let notch = power(ratio(200.0), 4.0) / power(ratio(200.0), 2.0);
        let wanted = 10.0 * (notch / power(ratio(2_000.0), 0.707)).log10();
        assert!(
            (found - wanted).abs() < 0.15,
            "{found} for {wanted} in band {band}"
        );
    }
}

#[test]
fn a_limiter_tells_how_far_it_turns_the_sound_down() {
    let mut game = Game::new(
        "bus.master.effects = 'lid'\neffect.lid = { type = 'limiter', ceiling_db = -30 }\non.GUI.play = \"500.wav\"",
    );
    audio_event!(start GUI; to = &game);
    game.rig.render(0.3);
    let found = &bus(&game.page.get("mixer"), "master")["channel"]["effects"][0]["reductionDb"];
    let over = tagtone_tests::signal::db(tagtone_tests::rig::TONE) + 30.0;
    assert!((found.as_f64().unwrap() - over).abs() < 0.05, "{found}");
}

#[test]
fn a_solo_keeps_what_is_sent_to_it() {
    let mut game = Game::new(
        r#"bus.hall = {}
        bus.echo.send.hall = 0
        bus.guns.send.echo = 0
        bus.menu = {}
        on.WORLD = { play = "300.wav", send.hall = 0 }
        on.WEAPON = { play = "500.wav", bus = "guns" }
        on.DOOR = { play = "700.wav", send.menu = 0 }
        on.GUI = { play = "900.wav", bus = "menu" }"#,
    );
    audio_event!(start WORLD; to = &game);
    audio_event!(start WEAPON; to = &game);
    audio_event!(start DOOR; to = &game);
    audio_event!(start GUI; to = &game);
    for (solo, heard) in [
        ("hall", &[300, 500][..]),
        ("echo", &[500]),
        ("menu", &[700, 900]),
    ] {
        game.page
            .post("monitor", json!({"bus": solo, "solo": true}))
            .ok();
        assert_eq!(tones(&mut game.rig), heard, "{solo}");
        game.page
            .post("monitor", json!({"bus": solo, "solo": false}))
            .ok();
    }
}

#[test]
fn a_pages_switches_last_while_it_stays_however_quiet_it_is() {
    let mut game = Game::new("bus.menu = {}\non.GUI = { play = \"900.wav\", bus = \"menu\" }");
    audio_event!(start GUI; to = &game);
    let line = format!("POST /{}/api/stay?page=here", game.page.token);
    let staying = game.page.begin(&line, &game.page.own_headers(), b"");
    game.page
        .post(
            "monitor",
            json!({"bus": "menu", "muted": true, "page": "here"}),
        )
        .ok();
    game.page
        .post(
            "monitor",
            json!({"bus": "menu", "solo": true, "page": "gone"}),
        )
        .ok();
    let held = |game: &Game| game.page.get("status")["held"].take();
    wait_until("the other page's solo ends", || {
        held(&game) == json!([{"kind": "muted", "bus": "menu"}])
    });
    assert_eq!(tones(&mut game.rig), [0; 0]);
    drop(staying);
    wait_until("the mute ends", || held(&game) == json!([]));
    assert_eq!(tones(&mut game.rig), [900]);
}
