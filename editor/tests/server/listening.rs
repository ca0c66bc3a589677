//! What is heard and not saved: auditions, mute and solo; and the mixer's and the map's readings.

use serde_json::{Value, json};
use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::{amplitude, assert_level};

use crate::Game;

const BUSES: &str = r#"
    bus.game.volume_db = -6.0206
    bus.guns.parent = "game"
    bus.menu = {}
    on.WORLD = { play = "300.wav", bus = "game" }
    on.WEAPON = { play = "500.wav", bus = "guns" }
    on.GUI = { play = "900.wav", bus = "menu" }
"#;

pub fn tones(rig: &mut Rig) -> Vec<u32> {
    let sound = rig.settled();
    let all = [300, 500, 700, 900].into_iter();
    all.filter(|&hertz| sound.amplitude(hertz.into()) > 1e-3)
        .collect()
}

fn playing() -> Game {
    let game = Game::new(BUSES);
    audio_event!(start WORLD; to = &game);
    audio_event!(start WEAPON; to = &game);
    audio_event!(start GUI; to = &game);
    game
}

pub fn bus(mixer: &Value, name: &str) -> Value {
    let mut buses = mixer["buses"].as_array().unwrap().iter();
    buses.find(|bus| bus["name"] == name).unwrap().clone()
}

#[test]
fn mute_and_solo_are_heard_leave_the_players_settings_alone_and_end_with_the_editor() {
    let mut game = playing();
    game.rig.audio.bus("menu").set_muted(true);
    for (switch, heard) in [
        (json!({"bus": "menu", "muted": false}), &[300, 500][..]),
        (json!({"bus": "guns", "solo": true}), &[500]),
        (json!({"bus": "game", "solo": true}), &[300, 500]),
        (json!({"bus": "guns", "solo": false, "muted": true}), &[300]),
        (json!({"bus": "game", "muted": true}), &[]),
    ] {
        game.page.post("monitor", switch.clone()).ok();
        assert_eq!(tones(&mut game.rig), heard, "{switch}");
    }
    let mixer = game.page.get("mixer");
    assert_eq!(
        [
            &bus(&mixer, "game")["solo"],
            &bus(&mixer, "game")["playerMuted"]
        ],
        [true, false]
    );
    assert_eq!(
        [
            &bus(&mixer, "menu")["muted"],
            &bus(&mixer, "menu")["playerMuted"]
        ],
        [false, true]
    );
    assert_eq!(game.read("catalog.toml"), BUSES);

    drop(game.editor);
    assert_eq!(tones(&mut game.rig), [300, 500]);
}

#[test]
fn meters_show_each_bus_after_its_fader_since_the_last_look() {
    let mut game = Game::new(BUSES);
    audio_event!(WEAPON; to = &game);
    game.rig.render(0.1);
    let mixer = game.page.get("mixer");
    for (name, level) in [("guns", TONE), ("game", TONE / 2.0), ("master", TONE / 2.0)] {
        assert_level(bus(&mixer, name)["peak"][1].as_f64().unwrap(), level, 0.05);
    }
    assert_eq!(bus(&mixer, "menu")["peak"], json!([0.0, 0.0]));
    assert_eq!([&mixer["realVoices"], &mixer["clipBytes"]], [1, 4 * 48_000]);
    assert_eq!(
        [&mixer["voices"][0]["sound"], &mixer["voices"][0]["bus"]],
        ["500.wav", "guns"]
    );
    assert_eq!(
        bus(&game.page.get("mixer"), "guns")["peak"],
        json!([0.0, 0.0])
    );
}

#[test]
fn an_audition_is_heard_through_a_pause_and_the_game_hears_nothing_of_it() {
    let mut game = Game::new(&format!("{BUSES}# \"700.wav\""));
    let notices = game.rig.audio.subscribe(&[]);
    let weapon = json!({"subject": {"tags": ["WEAPON"]}});
    game.page.post("audition", weapon.clone()).ok();
    assert_level(amplitude(&game.rig.settled().left, 500.0), TONE / 2.0, 0.05);

    game.rig.audio.bus("master").set_paused(true);
    game.page
        .post("monitor", json!({"bus": "menu", "solo": true}))
        .ok();
    game.page.post("audition", json!({"sound": "700.wav"})).ok();
    assert_eq!(tones(&mut game.rig), [700]);
    game.page
        .set(&["on", "WEAPON"], &["play"], json!("300.wav"))
        .ok();
    game.page.post("audition", weapon).ok();
    assert_eq!(tones(&mut game.rig), [300]);
    game.page.post("audition", json!({})).ok();
    assert_eq!(tones(&mut game.rig), [0; 0]);

    game.page
        .post("audition", json!({"subject": {"tags": ["DOOR"]}}))
        .is_refused("invalid", "DOOR has no sound");
    assert_eq!(notices.drain().count(), 0);
    assert_eq!(game.page.get("feed")["events"], 0);
}

#[test]
fn an_audition_takes_params_and_a_distance_from_the_listener() {
    let mut game = Game::new(
        "on.ENGINE = { play = \"500.wav\", by.param.rpm.pitch_semitones = [[0, 0], [1, 12]] }",
    );
    game.rig.audio.set_listener(Pose::at([900.0, 0.0, 0.0]));
    let audition = json!({"subject": {"tags": ["ENGINE"]}, "params": {"rpm": 1}, "distance": 4});
    game.page.post("audition", audition).ok();
    assert_level(
        amplitude(&game.rig.settled().left, 1_000.0),
        TONE / 4.0 * 0.5_f64.sqrt(),
        0.05,
    );
}

#[test]
fn the_map_has_the_listener_the_walls_and_each_voices_circles() {
    let mut game = Game::new("on.ALARM = { play = \"500.wav\", distance = [2, 30] }");
    let bare = game.page.get("map")["geometry"].take();
    let corners = [[5.0, -9.0, -9.0], [5.0, -9.0, 9.0], [5.0, 9.0, 0.0]];
    game.rig
        .audio
        .geometry("wall")
        .set_mesh("wood", &corners, &[[0, 1, 2]]);
    game.rig.audio.set_listener(Pose::at([1.0, 0.0, 0.0]));
    audio_event!(start ALARM; at = [10.0, 0.0, 0.0], to = &game);
    game.rig.render(0.1);

    let map = game.page.get("map");
    assert_eq!(map["listener"]["at"], json!([1.0, 0.0, 0.0]));
    let voice = &map["voices"][0];
    assert_eq!(
        [&voice["min"], &voice["max"], &voice["occlusion"]],
        [2.0, 30.0, 0.5]
    );
    assert_eq!(voice["subject"]["tags"], json!(["ALARM"]));
    assert_ne!(map["geometry"], bare);
    assert_eq!(
        game.page.get("geometry")["triangles"],
        json!([5.0, -9.0, 5.0, 9.0, 5.0, 0.0, 0.5])
    );
}

#[test]
fn the_mixer_measures_only_while_a_monitor_lives() {
    let mut rig = Rig::new(BUSES);
    drop(rig.audio.monitor());
    audio_event!(start GUI; to = &rig);
    rig.render(0.1);
    let monitor = rig.audio.monitor();
    assert_eq!(
        (monitor.buses()[0].peak, monitor.mixer_load()),
        ([0.0; 2], 0.0)
    );
    rig.render(0.1);
    assert_level(monitor.buses()[0].peak[0].into(), TONE, 0.05);
    assert!(monitor.mixer_load() > 0.0);
    assert_eq!(monitor.mixer_load(), 0.0);
}

#[test]
fn of_very_many_voices_the_mixed_ones_are_listed_first() {
    let mut game = Game::new(BUSES);
    for sub in 0..400 {
        audio_event!(start WORLD; sub = sub, at = [999.0, 0.0, 0.0], to = &game);
    }
    audio_event!(start GUI; to = &game);
    game.rig.render(0.05);
    let mixer = game.page.get("mixer");
    let voices = mixer["voices"].as_array().unwrap();
    assert_eq!((voices.len(), &mixer["virtualVoices"]), (300, &json!(400)));
    assert_eq!(
        [&voices[0]["sound"], &voices[1]["sound"]],
        ["900.wav", "300.wav"]
    );
}
