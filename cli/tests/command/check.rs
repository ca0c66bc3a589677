//! Each code of `tagtone check` fires on its small case, and none on a correct game.

use serde_json::json;

use crate::desk::{Desk, utf16};

/// A catalog with `a.wav` and `b.wav` where it names them, and an `events.toml` of these sites:
/// `MODE TAG.. argument.. $param..`. Their IDs count from 1.
fn desk(sites: &[&str], rules: &str) -> Desk {
    let desk = Desk::with_catalog(&rules.replace("site.#", "site.000000000000000"));
    for file in ["a.wav", "b.wav"]
        .into_iter()
        .filter(|file| rules.contains(file))
    {
        desk.tone(&format!("audio/{file}"), 440.0);
    }
    let mut events = String::from("format = 1\n[tags]\nREACTOR = 70\n");
    for (number, site) in (1..).zip(sites) {
        let (mode, rest) = site.split_once(' ').unwrap();
        let words = |first: fn(char) -> bool| -> Vec<_> {
            let words = rest.split(' ').filter(|word| word.starts_with(first));
            words.map(|word| word.trim_start_matches('$')).collect()
        };
        let (tags, arguments, params) = (
            words(char::is_uppercase),
            words(char::is_lowercase),
            words(|c| c == '$'),
        );
        events += &format!(
            "[site.{number:016x}]\ntags = {tags:?}\nmode = {mode:?}\nitem = \"game::run\"\n\
             file = \"src/main.rs\"\nline = {number}\narguments = {arguments:?}\nparams = {params:?}\n"
        );
    }
    desk.write("audio/events.toml", events);
    desk
}

const GUI: &str = "on.GUI.play = 'a.wav'\n";

#[test]
fn each_code_fires_on_its_small_case() {
    for (code, sites, more) in [
        ("unbound", &["once DOOR"][..], ""),
        ("unbound", &["held REACTOR"], ""),
        (
            "unbound",
            &["held DOOR OPEN"],
            "on.'DOOR WOOD'.play = 'b.wav'\non.'MENU OPEN'.play = 'b.wav'",
        ),
        ("unbound", &["once DOOR"], "on.DOOR.volume_db = -3"),
        ("unbound", &["once DOOR"], "on.'DOOR WOOD'.play = 'a.wav'"),
        (
            "unbound",
            &["once DOOR with"],
            "on.'DOOR WOOD'.volume_db = -3",
        ),
        ("unbound", &["once GUI BACK"], "site.#2.retag = 'DOOR'"),
        ("orphan-override", &[], "site.#9.delay = 1"),
        ("orphan-override", &[], "site.'menu.ok'.delay = 1"),
        ("unused-rule", &[], "on.EXPLOSION.play = 'b.wav'"),
        ("unused-rule", &[], "on.REACTOR.play = 'b.wav'"),
        ("unused-rule", &[], "on.'GUI CANCEL'.play = 'b.wav'"),
        ("unused-rule", &[], "on.WEAPON.volume_db = -3"),
        (
            "unused-rule",
            &["once GUI with"],
            "on.'WEAPON FIRE'.play = 'b.wav'",
        ),
        ("unknown-tag", &[], "on.'GUI BUTON'.play = 'b.wav'"),
        ("unknown-tag", &[], "music.COMBTA.play = 'b.wav'"),
        ("unknown-tag", &[], "bus.master.when.COMBTA.volume_db = -3"),
        (
            "unknown-tag",
            &[],
            "bus.master.effects = ['dull']\neffect.dull = { type = 'lowpass', hz = 900, when.COMBTA.mix = 0 }",
        ),
        (
            "ambiguous",
            &["once DOOR IMPACT"],
            "on.DOOR.play = 'a.wav'\non.IMPACT.play = 'b.wav'",
        ),
        (
            "ambiguous",
            &["once DOOR IMPACT"],
            "on.DOOR.play = 'builtin:click'\non.IMPACT.play = 'builtin:hum'",
        ),
        (
            "ambiguous",
            &["once GUI DOOR IMPACT"],
            "on.DOOR.delay = 1\non.IMPACT.delay = 2",
        ),
        ("missing-file", &[], "on.OK.play = 'gone.wav'"),
        ("bad-file", &[], "on.OK = { play = 'b.wav', offset = 5 }"),
        (
            "bad-file",
            &[],
            "on.OK = { play = 'b.wav', loop_region = [5, 6] }",
        ),
        ("unused-file", &[], "# b.wav"),
        ("never-stopped", &["start GUI"], ""),
        ("never-stopped", &["start GUI", "stop GUI OK"], ""),
        ("never-stopped", &["start GUI on", "stop GUI"], ""),
        (
            "unknown-param",
            &["once GUI $heat"],
            "on.GUI.by.param.haet.fade = [[0, 1]]",
        ),
        (
            "unknown-param",
            &["once GUI BACK $heat"],
            "site.#1.by.param.heat.fade = [[0, 1], [1, 0]]",
        ),
        ("unpinned-twin", &["once GUI OK"], "site.#1.delay = 1"),
        ("flagged", &[], "site.#1.flag = 'not a button'"),
        ("case-mismatch", &[], "on.OK.play = 'A.WAV'"),
        ("invalid", &[], "on.OK.volume = 0.5"),
        ("invalid", &[], "[on"),
    ] {
        let desk = desk(&[&["once GUI OK"], sites].concat(), &format!("{GUI}{more}"));
        assert_eq!(desk.codes(), [code], "{sites:?} {more}");
        let is_error = ["missing-file", "bad-file", "invalid"].contains(&code);
        desk.run("check")
            .exits(is_error.into())
            .prints(&format!("[{code}]"));
        desk.fails("check --strict");
    }
    let desk = desk(&["once GUI"], GUI);
    desk.write("audio/a.wav", "this is no sound");
    assert_eq!(desk.codes(), ["bad-file"]);
}

#[test]
fn a_loop_with_a_handle_needs_no_stop() {
    let desk = desk(&["start GUI"], GUI);
    assert_eq!(desk.codes(), ["never-stopped"]);
    desk.write(
        "audio/events.toml",
        desk.read("audio/events.toml") + "handle = true",
    );
    assert_eq!(desk.codes(), [""; 0]);
}

#[test]
fn each_pending_retag_is_named_and_fails_nothing() {
    let rules = format!("{GUI}site.#2.retag = 'gui back'");
    let ran = desk(&["once GUI", "once GUI OK"], &rules).ok("check --strict");
    ran.says("game::run: GUI OK")
        .says("is retagged as GUI BACK")
        .says("would write 1 retag");
}

#[test]
fn a_correct_game_passes_strictly() {
    for (sites, more) in [
        (&["stop DOOR", "update DOOR"][..], ""),
        (&["once DOOR"], "on.DOOR.play = []"),
        (&["once DOOR"], "on.DOOR.play = 'game:creak'"),
        (&["once DOOR"], "site.#2.retag = 'gui'"),
        (&["once DOOR"], "site.#2.play = 'b.wav'"),
        (
            &["once FOOTSTEP with"],
            "on.'FOOTSTEP GRASS'.play = 'b.wav'",
        ),
        (&["once FOOTSTEP on"], "on.'FOOTSTEP ENEMY'.play = 'b.wav'"),
        (&["held REACTOR"], "on.'REACTOR METAL'.play = 'b.wav'"),
        (
            &["held INVENTORY"],
            "on.INVENTORY.play = []\non.CONSUME.play = 'b.wav'",
        ),
        (
            &["held GUI $heat"],
            "on.GUI.by.param.heat.fade = [[0, 1], [1, 0]]",
        ),
        (
            &["once GUI"],
            "param.heat = {}\non.GUI.by.param.heat.fade = [[0, 1], [1, 0]]",
        ),
        (&["start GUI", "held GUI"], ""),
        (
            &["held CHARACTER FOOTSTEP", "once ENEMY FOOTSTEP with"],
            "on.'FOOTSTEP GRASS'.play = 'b.wav'",
        ),
        (
            &["once GUI with"],
            "on.GRASS.play = 'b.wav'\non.CANCEL.play = []",
        ),
        (
            &[],
            "on.UNDERWATER.lowpass_hz = 600\non.'GUI COMBAT'.play = 'b.wav'",
        ),
        (
            &[],
            "tags.RAIN = 30\non.'GUI RAIN'.delay = 1\nbus.sfx.when.RAIN.volume_db = -3",
        ),
        (&[], "tags.FIRE = 40\non.'GUI FIRE'.play = 'b.wav'"),
        (&[], "on.EXPLOSION.play = 'builtin:explosion'"),
        (&[], "music.default.play = 'b.wav'"),
        (&["start GUI", "stop GUI"], "on.GUI.play_on_stop = 'b.wav'"),
        (&["start GUI on"], ""),
        (
            &["once GUI BACK $heat"],
            "on.OK.by.param.heat.fade = [[0, 1], [1, 1]]",
        ),
        (&["start GUI"], "on.GUI.loop = false"),
        (&["start DOOR"], "on.DOOR.play = []"),
        (
            &["start GUI DOOR on", "update GUI DOOR on $heat"],
            "site.#2.by.param.heat.fade = [[0, 1], [1, 0]]",
        ),
        (
            &["once GUI DOOR IMPACT"],
            "on.DOOR.volume_db = 1\non.IMPACT.volume_db = 2",
        ),
        (
            &["once DOOR IMPACT"],
            "on.DOOR.play = 'a.wav'\non.IMPACT.play = 'b.wav'\non.'DOOR IMPACT'.play = 'a.wav'",
        ),
        (&["once GUI OK"], ""),
    ] {
        let desk = desk(&[&["once GUI OK"], sites].concat(), &format!("{GUI}{more}"));
        assert_eq!(desk.codes(), [""; 0], "{sites:?} {more}");
    }
}

#[test]
fn the_starter_passes_strictly_also_where_its_rules_tie() {
    let desk = desk(
        &["once GUI OK", "once DOOR IMPACT", "once SHIP ENGINE ALARM"],
        "",
    );
    std::fs::remove_file(desk.path("audio/catalog.toml")).unwrap();
    desk.ok("init");
    desk.ok("check --strict")
        .prints("3 of 3 sites have a sound");
}

#[test]
fn the_files_of_packs_and_those_they_displace_are_used() {
    let desk = desk(&["once GUI"], GUI);
    desk.tone("audio/packs/retro/a.wav", 880.0);
    desk.tone("mod/new.wav", 880.0);
    desk.write("mod/rules.toml", "on.GUI.play = 'new.wav'");
    desk.ok("check --strict");
    desk.ok("check --strict --pack mod");
    desk.fails("check --pack nowhere").prints("[missing-file]");
}

#[test]
fn json_has_the_place_of_each_finding() {
    let desk = desk(&["once GUI", "once DOOR"], "\n[on.GUI]\nplay = 'gone.wav'");
    let findings = desk.fails("check --json").json();
    let places = findings.as_array().unwrap().iter();
    let places: Vec<_> = places
        .map(|f| json!([f["severity"], f["code"], f["file"], f["line"]]))
        .collect();
    let expected = [
        json!(["error", "missing-file", "audio/catalog.toml", 3]),
        json!(["warning", "unbound", "src/main.rs", 2]),
    ];
    assert_eq!(places, expected);
    assert_eq!(
        desk.fails("check --json --catalog nowhere").json()[0]["code"],
        "invalid"
    );
}

#[test]
fn events_toml_may_be_saved_anew_or_be_missing_but_not_damaged() {
    let (desk, events) = (desk(&["once GUI", "once DOOR"], GUI), "audio/events.toml");
    let text = desk.read(events);
    desk.write(events, utf16(&text.replace("GUI", "gui")));
    desk.ok("check").prints("1 of 2 sites have a sound");
    desk.write(events, text.replace("line = 2", "line = 'x'"));
    desk.fails("check")
        .prints("events.toml:17")
        .prints("`tagtone dump` writes");
    std::fs::remove_file(desk.path(events)).unwrap();
    desk.ok("check --strict").says("skipped");
}
