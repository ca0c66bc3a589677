//! `tagtone explain` shows the cascade.

use serde_json::json;

use crate::desk::Desk;

const RULES: &str = r#"[defaults]
volume_db = 0.1
priority = 10
[on.GUI]
play = "builtin:click"
pick = "random"
volume_db = [-6, -4]
lowpass_hz = 900
[on."button gui"]
play = "builtin:hover"
volume_db = 0.2
by.speed.fade = [[0, 1]]
[on."UNDERWATER COMBAT"]
play = "builtin:splash"
priority = 90
[site."menu.ok"]
retag = "GUI REACTOR"
lowpass_hz = false
"#;

#[test]
fn each_key_has_its_value_and_its_rule() {
    let desk = Desk::with_catalog(RULES);
    let found = desk.ok("explain ok gui,button --json").json();
    let from = |value, from, line| json!({"value": value, "from": from, "file": "audio/catalog.toml", "line": line});
    let mut play = from(json!("builtin:hover"), "GUI BUTTON", 10);
    play["beats"] = json!([from(json!("builtin:click"), "GUI", 5)]);
    let mut volume = from(json!([-5.7, -3.7]), "GUI BUTTON", 11);
    volume["parts"] = json!([
        from(json!(0.2), "GUI BUTTON", 11),
        from(json!([-6, -4]), "GUI", 7),
        from(json!(0.1), "defaults", 2),
    ]);
    let keys = json!({
        "play": play,
        "volume_db": volume,
        "by.speed.fade": from(json!([[0, 1]]), "GUI BUTTON", 12),
        "lowpass_hz": from(json!(900), "GUI", 8),
        "priority": from(json!(10), "defaults", 3),
    });
    assert_eq!((&found["bound"], &found["keys"]), (&json!(true), &keys));

    desk.ok("explain GUI BUTTON")
        .prints("GUI BUTTON plays builtin:hover")
        .prints("x pick = \"random\"  # loses to [on.\"GUI BUTTON\"]");
}

#[test]
fn the_context_gives_keys_but_no_sound() {
    let desk = Desk::with_catalog(RULES);
    let found = desk
        .ok("explain DOOR --context underwater,combat --json")
        .json();
    assert_eq!(
        (&found["bound"], &found["keys"]["play"]),
        (&json!(false), &json!(null))
    );
    assert_eq!(found["keys"]["priority"]["value"], 90);
    desk.ok("explain DOOR --with underwater,combat")
        .prints("plays builtin:splash");
    desk.ok("explain GIU").prints("did you mean `GUI`?");
}

#[test]
fn a_site_is_found_by_its_id_or_name_and_the_games_weights_count() {
    let desk = Desk::with_catalog(&format!("{RULES}[on.REACTOR]\nplay = 'builtin:hum'"));
    desk.fails("explain menu.ok").says("no events.toml");
    let id = tagtone::SiteId::named("menu.ok").to_string();
    for (weight, file) in [(70, "builtin:hum"), (170, "builtin:click")] {
        let site = "tags = ['DOOR']\nmode = 'once'\nitem = 'a::b'\nfile = 'a.rs'\nline = 1\nname = 'menu.ok'";
        desk.write(
            "audio/events.toml",
            format!("tags.REACTOR = {weight}\n[site.{id}]\n{site}"),
        );
        for name in ["menu.ok", &id] {
            let keys = &desk.ok(&format!("explain {name} --json")).json()["keys"];
            assert_eq!(
                (&keys["play"]["value"], &keys["lowpass_hz"]["value"]),
                (&json!(file), &json!(false))
            );
        }
    }
    desk.fails("explain menu.oj")
        .says("did you mean `menu.ok`?");
    desk.fails("explain abcdefabcdefabcd").says("has no site");
}
