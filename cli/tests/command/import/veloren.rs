//! Veloren's `sfx.ron` as rules.

use serde_json::json;
use tagtone::tools::{Project, Question};

use super::maps::toml;
use crate::desk::{Desk, utf16};

pub const EVENTS: &str = r##"{
    Attack(ComboMelee2(Action), Sword): (
        files: ["voxygen.audio.sfx.a.b", "voxygen.audio.sfx.c-1", "voxygen.audio.sfx.a.b"],
        threshold: 0.7, /* a /* nested */ comment */
        subtitle: None,
    ),
    // Run(Sand): (files: []),
    Attack: (files: [r#"voxygen.audio.sfx.c"#], threshold: 2, subtitle: Some("a \"hit\"\u{21}")),
    Inventory(Consumed(Simple("common.items.food.blue_cheese"))): (files: [], subtitle: "yum"),
    NPCHurt("DoubleBass"): SfxTriggerItem(files: [], volume: (1, 2))
}"##;

#[test]
fn each_form_of_the_file_gives_the_same_rules() {
    let expected = json!({
        "ATTACK COMBO_MELEE2 ACTION SWORD": {
            "play": ["sfx/a/b.ogg", "sfx/c-1.ogg", "sfx/a/b.ogg"], "pick": "random",
            "subtitle": false, "data": {"threshold": 0.7}
        },
        "ATTACK": {"play": "sfx/c.ogg", "pick": "random", "subtitle": "a \"hit\"!", "data": {"threshold": 2.0}},
        "INVENTORY CONSUMED SIMPLE BLUE_CHEESE": {"play": [], "pick": "random", "subtitle": "yum"},
        "NPC_HURT DOUBLE_BASS": {"play": [], "pick": "random"}
    });
    let desk = Desk::with_catalog("");
    let enabled = format!("#![enable(implicit_some)]\n{EVENTS}");
    for form in [
        EVENTS.into(),
        format!("(\n{EVENTS}\n)").into_bytes(),
        utf16(&enabled),
        (EVENTS.replace('\n', "\r") + "\n").into_bytes(),
    ] {
        desk.write("sfx.ron", form);
        desk.ok("import veloren sfx.ron --force")
            .prints("4 rules with 4 file references")
            .says("the field `volume`");
        let written = toml(&desk, "audio/veloren.toml");
        assert_eq!(written["on"], expected);
        assert_eq!(written["tags"].as_object().unwrap().len(), 10);
    }
}

#[test]
fn two_keys_with_one_set_of_tags_are_an_error_that_names_both() {
    let desk = Desk::with_catalog("");
    desk.write(
        "sfx.ron",
        "{\nRun(Grass): (files: []),\nGrass(Run, Run): (files: []),\n}",
    );
    desk.fails("import veloren sfx.ron")
        .says("sfx.ron:2")
        .says("sfx.ron:3")
        .says("same tags");
    assert!(!desk.path("audio/veloren.toml").exists());
}

#[test]
fn what_the_catalog_and_the_code_declare_stays_in_force() {
    let desk =
        Desk::with_catalog("[tags]\nrun = 3\n[on.\"grass + run\"]\nplay = \"builtin:click\"\n");
    desk.write(
        "sfx.ron",
        "{Run(Grass): (files: [\"a\"]), Music(Run): (files: [])}",
    );
    desk.ok("import veloren sfx.ron")
        .says("has a rule for RUN GRASS already");
    assert!(
        desk.read("audio/veloren.toml")
            .contains("# play = \"a.ogg\"")
    );
    assert_eq!(
        toml(&desk, "audio/veloren.toml")["tags"],
        json!({"GRASS": 10, "MUSIC": 100})
    );
    desk.ok("explain RUN GRASS").prints("builtin:click");
}

#[test]
#[ignore = "needs TAGTONE_TEST_DATA"]
fn with_outside_data_each_event_of_the_real_catalog_resolves_to_its_own_files() {
    let data = tagtone_tests::outside_data("veloren");
    let ron = std::fs::read_to_string(data.join("sfx.ron")).unwrap();
    // The file is regular enough to be read line by line, without a parser.
    let mut events: Vec<(String, Vec<String>, Option<&str>)> = Vec::new();
    for line in ron
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("//"))
    {
        let quoted = line.split('"').nth(1);
        if let Some(key) = line.strip_suffix(": (") {
            let mut tags = String::new();
            for word in key.split(['(', ')', ',', '"', ' ']) {
                for (at, letter) in word.rsplit('.').next().unwrap().char_indices() {
                    tags.extend((at > 0 && letter.is_uppercase()).then_some('_'));
                    tags.push(letter);
                }
                tags.push(' ');
            }
            events.push((tags, Vec::new(), None));
        } else if let Some(asset) = quoted.and_then(|text| text.strip_prefix("voxygen.audio.")) {
            events
                .last_mut()
                .unwrap()
                .1
                .push(asset.replace('.', "/") + ".ogg");
        } else if line.starts_with("subtitle") {
            events.last_mut().unwrap().2 = quoted;
        }
    }
    let files = || events.iter().flat_map(|event| &event.1);
    assert_eq!((events.len(), files().count()), (256, 703));

    let desk = Desk::with_catalog("");
    desk.write("sfx.ron", &ron);
    desk.ok("import veloren sfx.ron")
        .prints("256 rules with 703 file references")
        .says("532 sound files");
    assert_eq!(
        toml(&desk, "audio/veloren.toml")["on"]
            .as_object()
            .unwrap()
            .len(),
        256
    );
    files().for_each(|file| desk.write(&format!("audio/{file}"), ""));
    let project = Project::new(desk.path("audio"));
    for (tags, files, subtitle) in &events {
        let explained = project
            .explain(&Question::new(tags.trim()))
            .unwrap()
            .to_json();
        let explained: serde_json::Value = serde_json::from_str(&explained).unwrap();
        assert_eq!(explained["files"], json!(files), "{tags}");
        assert_eq!(
            explained["keys"]["subtitle"]["value"].as_str(),
            *subtitle,
            "{tags}"
        );
    }
}
