//! The feed: what became of each event.

use serde_json::{Value, json};
use tagtone::prelude::*;

use crate::Game;

fn row(game: &Game, search: &str) -> Value {
    let mut feed = game.page.get(&format!("feed?search={search}"));
    assert_eq!(feed["matching"], 1, "{feed}");
    feed["rows"][0].take()
}

#[test]
fn repeats_are_folded_and_an_unbound_event_has_its_origin_and_surroundings() {
    let mut game = Game::new("on.GUI.play = \"500.wav\"");
    game.rig.audio.set_context(&[UNDERWATER]);
    audio_event!(GUI; to = &game);
    let line = line!() + 2;
    for surface in [GRASS, GRASS, GRASS, STONE] {
        audio_event!(FOOTSTEP; with = surface, to = &game);
    }
    game.rig.render(0.01);

    let grass = row(&game, "grass+FEED.RS");
    assert_eq!(
        [&grass["count"], &grass["outcome"]],
        [&json!(3), &json!("unbound")]
    );
    assert_eq!(grass["tags"], json!(["FOOTSTEP", "GRASS"]));
    assert_eq!(grass["origin"]["line"], line);
    assert!(
        grass["origin"]["item"]
            .as_str()
            .unwrap()
            .contains("feed::repeats_are_folded")
    );
    assert_eq!(grass["subject"]["around"], json!(["UNDERWATER"]));
    assert_eq!(
        game.page.post("explain", grass["subject"].clone()).ok()["tags"],
        grass["tags"]
    );

    let feed = game.page.get("feed?show=unbound&limit=1");
    assert_eq!(
        [&feed["events"], &feed["unbound"], &feed["matching"]],
        [5, 2, 2]
    );
    assert_eq!(feed["rows"].as_array().unwrap().len(), 1);
    assert_eq!(feed["rows"][0]["tags"][1], "STONE");
    assert_eq!(row(&game, "500.wav&show=played")["tags"], json!(["GUI"]));
    game.page.post("feed/clear", json!({})).ok();
    assert_eq!(game.page.get("feed")["rows"], json!([]));
}

#[test]
fn every_outcome_is_told() {
    let mut game = Game::new(
        r#"
        bus.still = {}
        on.JUMP = { play = "500.wav", cooldown = 9 }
        on.LAND = { play = "500.wav", limit = 1, steal = "none" }
        on.HURT = { play = "500.wav", limit = 1 }
        on.DEATH = { play = "500.wav", distance = [1, 10] }
        on.PICKUP.play = []
        on.DROP.play = "missing.ogg"
        on.CONSUME = { play = "500.wav", bus = "still" }
        on.BEAM = { play = "500.wav", play_on_stop = "700.wav" }
        on.LOCKED = { play = "500.wav", delay = 60 }
        music.default.play = "900.wav"
        "#,
    );
    game.rig.audio.bus("still").set_paused(true);
    for _ in 0..2 {
        audio_event!(JUMP; to = &game);
        audio_event!(LAND; to = &game);
        audio_event!(HURT; to = &game);
        audio_event!(DEATH; at = [50.0, 0.0, 0.0], to = &game);
        audio_event!(PICKUP; to = &game);
        audio_event!(DROP; to = &game);
        audio_event!(CONSUME; to = &game);
        audio_event!(start BEAM, PLAYER; to = &game);
        audio_event!(LOCKED; to = &game);
        game.rig.render(0.05);
    }
    for (search, last, all) in [
        ("jump", "cooldown", json!({"played": 1, "cooldown": 1})),
        ("land", "limit", json!({"played": 1, "limit": 1})),
        ("hurt", "played", json!({"played": 2, "stolen": 1})),
        ("death", "out-of-range", json!({"out-of-range": 2})),
        ("pickup", "silent", json!({"silent": 2})),
        ("drop", "failed", json!({"failed": 2})),
        ("consume", "paused", json!({"paused": 2})),
        ("beam", "control", json!({"played": 1, "control": 1})),
        ("locked", "pending", json!({})),
        ("music", "played", json!({"played": 1})),
    ] {
        let row = row(&game, search);
        assert_eq!(
            [&row["outcome"], &row["outcomes"]],
            [&json!(last), &all],
            "{search}"
        );
    }
    assert_eq!(game.page.get("feed?show=refused")["matching"], 6);

    audio_event!(stop BEAM, PLAYER; to = &game);
    game.rig.render(0.05);
    assert_eq!(row(&game, "beam+500.wav")["count"], 2);
}

#[test]
fn a_loop_that_was_unbound_shows_as_played_once_it_is_assigned() {
    let mut game = Game::new("# \"500.wav\"\n");
    audio_event!(start ENGINE; to = &game);
    game.rig.render(0.01);
    assert_eq!(row(&game, "engine")["outcome"], "unbound");
    game.page
        .set(&["on", "ENGINE"], &["play"], json!("500.wav"))
        .ok();
    game.hears(500.0, |_| {});
    let row = row(&game, "engine");
    assert_eq!(
        [&row["outcome"], &row["sound"], &row["count"]],
        [&json!("played"), &json!("500.wav"), &json!(1)]
    );
}

#[test]
fn beats_are_no_events_and_a_stinger_is_pending_until_its_point() {
    let mut game = Game::new(
        r#"music.default = { play = "900.wav", bpm = 240 }
        on.SUCCESS = { play = "500.wav", quantize = "bar" }"#,
    );
    game.rig.render(0.1);
    audio_event!(SUCCESS; to = &game);
    game.rig.render(0.8);
    assert_eq!(row(&game, "success")["outcome"], "pending");
    game.rig.render(2.0);
    assert_eq!(row(&game, "success")["outcome"], "played");
    assert_eq!(row(&game, "music")["outcomes"], json!({"played": 1}));
    assert_eq!(game.page.get("feed")["events"], 2);
}

#[test]
fn a_search_ignores_accents_however_they_are_coded() {
    let mut game = Game::new("on.GUI.play = \"\u{c9}clat.wav\"");
    game.rig.folder.tone("\u{c9}clat.wav", 500.0, 1.0);
    game.hears(500.0, |rig| audio_event!(GUI; to = rig));
    for search in ["eclat", "%C3%A9clat", "e%CC%81clat"] {
        assert_eq!(row(&game, search)["tags"], json!(["GUI"]));
    }
}
