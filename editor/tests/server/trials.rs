//! Auditions that join each other, and that say why they are silent.

use serde_json::{Value, json};
use tagtone::prelude::*;
use tagtone_tests::rig::TONE;
use tagtone_tests::signal::{amplitude, assert_level};

use crate::Game;

#[test]
fn auditions_that_join_keep_a_limit_of_their_own_and_spare_the_games_sounds() {
    let mut game = Game::new("on.GUI = { play = \"500.wav\", limit = 2, volume_db = -20 }");
    audio_event!(start GUI; to = &game);
    for count in [2, 3, 3] {
        game.page
            .post(
                "audition",
                json!({"subject": {"tags": ["GUI"]}, "joins": true}),
            )
            .ok();
        game.rig.render(0.2);
        assert_eq!(game.rig.audio.voices().len(), count);
    }
    game.page.post("audition", json!({})).ok();
    assert_level(
        amplitude(&game.rig.settled().left, 500.0),
        TONE / 10.0,
        0.01,
    );
}

#[test]
fn each_cause_of_silence_is_named() {
    let mut game = Game::new(
        r#"bus.game = {}
        bus.guns.parent = "game"
        bus.menu = {}
        on.WEAPON = { play = "500.wav", bus = "guns" }
        on.GUI.play = "500.wav"
        on.JUMP.play = []
        on.LAND.play = "gone.wav"
        on.HURT = { play = "500.wav", by.param.pain.volume_db = [[0, -200], [1, 0]] }
        on.DOOR = { play = "500.wav", distance = [1, 9], layer.far = { play = "700.wav", distance = [1, 99] } }"#,
    );
    game.rig.audio.bus("game").set_muted(true);
    game.rig.render(0.01);
    let silence = |game: &Game, tag: &str, distance: f32| {
        let audition =
            json!({"subject": {"tags": [tag]}, "distance": distance, "params": {"pain": 0}});
        game.page.post("audition", audition).ok()["silence"].take()
    };
    for (tag, distance, cause) in [
        ("WEAPON", 0.0, json!("The bus game is muted by the game.")),
        ("JUMP", 0.0, json!("It is silent on purpose: play = [].")),
        ("LAND", 0.0, json!("Its file is missing.")),
        ("HURT", 0.0, json!("Its curve over pain is silent at 0.")),
        ("DOOR", 50.0, Value::Null),
        (
            "DOOR",
            99.0,
            json!("At 99 it is out of range: its distance ends at 99."),
        ),
    ] {
        assert_eq!(silence(&game, tag, distance), cause);
    }
    game.page
        .post("monitor", json!({"bus": "menu", "solo": true}))
        .ok();
    game.rig.render(0.01);
    assert_eq!(
        silence(&game, "GUI", 0.0),
        "The bus menu is solo, and this plays on master."
    );
}

#[test]
fn the_context_and_the_level_of_a_game_are_not_the_editors_to_set() {
    let game = Game::new("");
    game.page
        .post("rehearse", json!({"context": ["COMBAT"]}))
        .is_refused("invalid", "The game sets");
}
