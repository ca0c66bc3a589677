//! What the page learns of the catalog, here with no game.

use serde_json::{Value, json};
use tagtone::tools::Project;
use tagtone_editor::Editor;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::{RATE, sine, write_wav};

use crate::client::Client;

/// The sites are numbered from 1.
pub fn project(rules: &str, sites: &[&str]) -> (Editor, Client, Folder) {
    crate::isolate();
    let folder = Folder::new(rules);
    let table = |(number, site): (u64, &&str)| {
        let (tags, more) = site.split_once(';').unwrap_or((site, "mode = 'once'"));
        let tags: Vec<_> = tags.split(' ').collect();
        format!(
            "[site.{number:016x}]\ntags = {tags:?}\nitem = 'game::play'\nfile = 'src/main.rs'\nline = {number}\n{more}\n"
        )
    };
    folder.write(
        "events.toml",
        (1..).zip(sites).map(table).collect::<String>(),
    );
    let editor = tagtone_editor::serve_project(Project::new(folder.path())).unwrap();
    let page = Client::new(editor.address());
    (editor, page, folder)
}

fn id(number: u64) -> String {
    format!("{number:016x}")
}

#[test]
fn sites_come_with_their_coverage_and_checks_findings() {
    let rules = "[on.GUI]\nplay = \"500.wav\"\n[on.DOOR]\nplay = \"gone.ogg\"\n";
    let (_editor, page, folder) = project(rules, &["OK GUI", "JUMP", "BEAM;mode = 'stop'"]);
    assert_eq!(page.get("status")["game"], false);
    let sites = page.get("sites");
    assert_eq!(sites["weights"]["GUI"], 100);
    assert_eq!(
        [&sites["sites"][0]["tags"], &sites["sites"][0]["source"]],
        [&json!(["GUI", "OK"]), &json!(["on", "GUI"])]
    );
    assert_eq!(
        [0, 1, 2].map(|at| &sites["sites"][at]["covered"]),
        [true, false, true]
    );

    let has = |code: &str| {
        let findings = page.get("check")["findings"].take();
        findings
            .as_array()
            .unwrap()
            .iter()
            .find(|finding| finding["code"] == code)
            .cloned()
    };
    let missing = has("missing-file").unwrap();
    assert_eq!(
        [&missing["file"], &missing["line"]],
        [&json!("catalog.toml"), &json!(4)]
    );
    assert!(has("unbound").is_some() && has("bad-file").is_none());
    folder.write("500.wav", "no longer a sound");
    page.set(&["on", "JUMP"], &["play"], json!([])).ok();
    assert!(has("unbound").is_none() && has("bad-file").is_some());
}

#[test]
fn the_cascade_has_every_value_and_why_it_loses() {
    let rules = r#"defaults.volume_db = -1
        [on.GUI]
        play = "500.wav"
        volume_db = -2
        [on."OK GUI"]
        layer."a.b" = { play = "700.wav", by.param."x.y".fade = [[0, 1]] }
    "#;
    let (_editor, page, _folder) = project(rules, &["GUI OK"]);
    let cascade = page.post("explain", json!({"site": id(1)})).ok();
    assert_eq!(
        [&cascade["sounds"], &cascade["source"]],
        [&json!(["700.wav"]), &json!(["on", "GUI OK"])]
    );
    assert_eq!(cascade["totals"], json!({"volume_db": -3}));
    assert_eq!(
        cascade["rules"][0]["settings"][1]["key"],
        json!(["layer", "a.b", "by", "param", "x.y", "fade"])
    );
    let mut weaker = json!({
        "table": ["on", "GUI"], "header": "[on.GUI]", "file": "catalog.toml", "line": 2,
        "settings": [
            {"key": ["play"], "value": "500.wav", "loses": "loses to [on.\"GUI OK\"]"},
            {"key": ["volume_db"], "value": -2, "loses": null},
        ],
    });
    let settings = weaker["settings"].as_array().unwrap().iter();
    let settings: Value =
        (settings.map(|own| json!({"key": own["key"], "value": own["value"]}))).collect();
    weaker["written"] =
        json!({"table": ["on", "GUI"], "file": "catalog.toml", "line": 2, "settings": settings});
    assert_eq!(cascade["rules"][1], weaker);
    assert_eq!(cascade["rules"][2]["table"], json!(["defaults"]));
    assert!(
        page.get("schema")["properties"]["on"]["additionalProperties"]["properties"]["play"]
            .is_object()
    );
}

#[test]
fn reach_counts_just_the_sites_that_an_assignment_then_changes() {
    let rules = format!(
        "on.\"GUI BUTTON\".play = []\non.OK.play = []\nsite.{}.play = []\n",
        id(5)
    );
    let sites = [
        "GUI BUTTON OK",
        "GUI OK",
        "GUI BACK",
        "GUI BUTTON BACK",
        "GUI MENU OK",
        "DOOR",
    ];
    let (_editor, page, _folder) = project(&rules, &sites);
    let reach = |tags| {
        page.post(
            "reach",
            json!({"subject": {"site": id(1)}, "table": ["on", tags]}),
        )
        .ok()
    };
    assert_eq!(
        reach("GUI"),
        json!({"sites": 1, "unbound": 1, "examples": [id(3)], "losesTo": "[on.\"GUI BUTTON\"]", "rivals": []})
    );
    assert_eq!(reach("GUI OK")["losesTo"], Value::Null);

    for tags in [
        "GUI",
        "OK",
        "BUTTON",
        "BACK",
        "GUI OK",
        "GUI BUTTON",
        "BUTTON OK",
        "GUI BUTTON OK",
    ] {
        let foreseen = reach(tags)["examples"].take();
        page.set(&["on", tags], &["play"], json!("builtin:click"))
            .ok();
        let plays = |id: &String| {
            page.post("explain", json!({"site": id})).ok()["sounds"][0] == "builtin:click"
        };
        assert_eq!(
            foreseen,
            (1..=6).map(id).filter(plays).collect::<Value>(),
            "{tags}"
        );
        page.undo().ok();
    }
}

#[test]
fn reach_gives_the_events_with_tags_to_the_sites_that_take_some() {
    let sites = ["FOOTSTEP;mode = 'once'\narguments = ['with']", "FOOTSTEP"];
    let (_editor, page, _folder) = project("", &sites);
    let proposal =
        json!({"subject": {"site": id(1), "with": ["GRASS"]}, "table": ["on", "FOOTSTEP GRASS"]});
    assert_eq!(
        page.post("reach", proposal).ok()["examples"],
        json!([id(1)])
    );
}

#[test]
fn a_waveform_has_the_peaks_of_both_channels_where_they_are() {
    let (_editor, page, folder) = project("", &[]);
    let (tone, rest) = (sine(500.0, TONE, 1.0, RATE), vec![0.0; 48_000]);
    let right = [&rest[..], &tone, &rest].concat();
    write_wav(folder.join("late.wav"), RATE, &[&rest.repeat(3), &right]);
    tagtone_tests::wait_until("it is listed", || {
        page.ask("GET", "api/waveform?sound=late.wav", b"").status == 200
    });
    let expected = json!({"seconds": 3.0, "rate": 48_000, "channels": 2, "peaks": [0.0, 0.25, 0.0], "loop": null});
    assert_eq!(page.get("waveform?sound=late.wav&points=3"), expected);
    // The built-in click is made to peak at -10 dB.
    assert_eq!(
        page.get("waveform?sound=builtin:click&points=1")["peaks"],
        json!([0.3162])
    );
}
