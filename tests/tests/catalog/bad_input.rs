//! Each mistake is told with its file, line, excerpt and mend.

use tagtone::prelude::*;
use tagtone::{Audio, Severity};
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::RATE;

use crate::listening::{assert_one_warning, assert_tone, button, refusal};

/// Each case is a text whose last line is wrong, and words of the cause and of the mend.
#[track_caller]
fn assert_told(header: &str, cases: &[(&str, &str, &str)]) {
    let mut faults = Vec::new();
    for (text, cause, mend) in cases {
        let text = format!("# A catalog\n{header}\n{text}\n");
        let folder = Folder::new(&text);
        let problem = refusal(&folder);
        let shown = problem.to_string();
        let is_right = problem.file() == folder.join("catalog.toml").to_str()
            && problem.line() == Some(text.lines().count())
            && (problem.code(), problem.severity()) == ("invalid", Severity::Error)
            && shown.contains(text.lines().last().unwrap())
            && problem.message().contains(cause)
            && problem.mends().iter().any(|given| given.contains(mend));
        faults.extend((!is_right).then(|| format!("expected {cause:?} and {mend:?} in\n{shown}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_syntax_error_names_the_slip() {
    assert_told(
        "[on.GUI]",
        &[
            ("volume_db = -6,5", "decimal comma", "decimal comma"),
            (
                "layer.a = { play = \"a.wav\", delay = 0,5 }",
                "decimal comma",
                "decimal comma",
            ),
            ("volume_db = -6dB", "unit", "`volume_db = -6`"),
            ("volume_db = −6", "dash", "plain hyphen"),
            ("lowpass_hz = 2 kHz", "unit", "`lowpass_hz = 2000`"),
            ("delay = .5", "number", "`delay = 0.5`"),
            ("delay = 250ms", "seconds", "`delay = 0.25`"),
            ("play = “a.wav”", "curly quotes", "curly quotes"),
            ("play = a.wav", "without quotes", "`play = \"a.wav\"`"),
            ("play = \"a.wav", "no end", "closing"),
            (
                "play = \"a.wav\", \"b.wav\"",
                "without brackets",
                "`[\"a.wav\", \"b.wav\"]`",
            ),
            ("play: \"a.wav\"", "colon", "`play = \"a.wav\"`"),
            ("play =", "without a value", "needs a value"),
            ("subtitle = \"a\\z\"", "backslash", "backslash"),
            ("loop = True", "`true`", "`loop = true`"),
            ("fade in = 1", "space", "`fade_in`"),
            ("```toml", "Markdown", "delete"),
            ("// a note", "comment", "`#`"),
            ("delay =\u{a0}1", "invisible", "U+00A0"),
            ("[on.GUI BUTTON]", "need quotes", "`[on.\"GUI BUTTON\"]`"),
            ("[on.GUI+BUTTON]", "need quotes", "`[on.\"GUI+BUTTON\"]`"),
            (
                "[bus.music.when.COMBAT MENU]",
                "need quotes",
                "`[bus.music.when.\"COMBAT MENU\"]`",
            ),
            ("[bus.música]", "needs quotes", "`[bus.\"música\"]`"),
        ],
    );
}

#[test]
fn an_unknown_key_suggests_the_one_that_was_meant() {
    assert_told(
        "[on.GUI]",
        &[
            ("volume = 0.5", "unknown key `volume`", "`volume_db`"),
            ("pitch = 2", "`pitch`", "`pitch_semitones`"),
            ("Play = \"a.wav\"", "`Play`", "`play`"),
            ("PLAY = \"a.wav\"", "`PLAY`", "`play`"),
            ("file = \"a.wav\"", "`file`", "`play`"),
            ("colour = 1", "`colour`", "the keys here are `play`"),
            ("by.distanse.fade = [[0, 1]]", "`distanse`", "`distance`"),
            (
                "[on.GUI.by.height]",
                "`height`",
                "the keys here are `distance`",
            ),
            (
                "layer.a = { play = \"a.wav\", layer.b = {} }",
                "`layer`",
                "do not nest",
            ),
            ("[on.GUI.BUTTON]", "`BUTTON`", "`[on.\"GUI BUTTON\"]`"),
            ("[on.world.sound]", "`sound`", "`[on.\"world sound\"]`"),
            (
                "[site.menu.confirm]",
                "`confirm`",
                "`[site.\"menu.confirm\"]`",
            ),
            ("[DOOR]", "`DOOR`", "`[on.\"DOOR\"]`"),
            ("[default]", "`default`", "`defaults`"),
        ],
    );
    assert_told("", &[("play = \"a.wav\"", "`play`", "below its header")]);
}

#[test]
fn a_wrong_value_says_what_the_key_takes() {
    assert_told(
        "[on.GUI]",
        &[
            (
                "volume_db = \"-6dB\"",
                "`volume_db` cannot be this text",
                "`-6`",
            ),
            ("volume_db = 100", "out of range", "from -200 to 60"),
            ("volume_db = nan", "out of range", "from -200 to 60"),
            ("delay = inf", "out of range", "from 0 to 86400"),
            ("volume_db = [0, -6]", "lower number first", "swap"),
            (
                "distance = [-1, 5]",
                "out of range",
                "in place of -1, write a number from 0",
            ),
            (
                "distance = [1,5, 20]",
                "cannot be this list",
                "decimal comma",
            ),
            ("distance = 20", "cannot be this number", "`[low, high]`"),
            ("priority = 101", "out of range", "from 0 to 100"),
            ("limit = 2.5", "cannot be this number", "whole number"),
            ("loop = \"true\"", "cannot be this text", "without quotes"),
            ("pick = \"shufle\"", "cannot be this text", "`shuffle`"),
            ("cone = [90, 45, -6]", "wider", "swap"),
            (
                "by.speed.fade = [[5, 1], [0, 0]]",
                "rising x",
                "lowest first",
            ),
            ("by.speed.fade = [[0, 2]]", "out of range", "from 0 to 1"),
            ("play = \"a{1,2}.wav\"", "reserved", "list the files"),
            ("play = \"\"", "empty path", "`[]`"),
            ("play = false", "cannot be `false`", "`[]`"),
            ("offset = 1", "needs `play` beside it", "does not cascade"),
            ("length = 1", "needs `play` beside it", "does not cascade"),
            (
                "loop_region = [0, 1]",
                "needs `play` beside it",
                "does not cascade",
            ),
            (
                "layer.a.volume_db = -3",
                "has no `play`",
                "give each its `play`",
            ),
            ("[[on.DOOR]]", "must be a table", "single brackets"),
            ("[on.9MM]", "not a tag", "GUI BUTTON"),
            ("[on.default]", "reserved", "`[defaults]`"),
            ("[site.a]\nretag = []", "at least one tag", "delete `retag`"),
            ("[music.COMBAT]", "has no `play`", "`play = []`"),
            ("[world]\nvoices = 0", "out of range", "from 1 to"),
        ],
    );
}

#[test]
fn a_bus_must_be_declared_and_lead_to_the_master() {
    assert_told(
        "[bus.music]",
        &[
            (
                "[on.GUI]\nbus = \"musik\"",
                "`musik` is not declared",
                "`music`",
            ),
            (
                "[on.GUI]\nlayer.a = { play = [], bus = \"ui\" }",
                "`ui`",
                "`[bus.ui]`",
            ),
            ("[defaults]\nbus = \"ui\"", "`ui`", "`[bus.ui]`"),
            ("[site.a]\nbus = \"ui\"", "`ui`", "`[bus.ui]`"),
            (
                "[music.default]\nplay = []\nbus = \"ui\"",
                "`ui`",
                "`[bus.ui]`",
            ),
            ("parent = \"ui\"", "`ui`", "`[bus.ui]`"),
            ("duck.ui.volume_db = -6", "`ui`", "`[bus.ui]`"),
            ("parent = \"music\"", "cycle: music -> music", "master"),
            (
                "parent = \"a\"\n[bus.a]\nparent = \"music\"",
                "cycle: a -> music -> a",
                "master",
            ),
            (
                "[bus.master]\nparent = \"music\"",
                "cycle: master -> music -> master",
                "master",
            ),
        ],
    );
}

#[test]
fn a_newer_format_is_refused_before_its_keys_are() {
    let problem = refusal(&Folder::new("format = 2\n[on.GUI]\nsparkle = 1"));
    assert!(problem.message().contains("format 2"), "{problem}");
    assert_eq!(problem.line(), Some(1));
}

#[test]
fn what_is_defined_twice_names_both_places() {
    let id = format!("[site.{}]", tagtone::SiteId::named("a.b"));
    for (first, again) in [
        ("[on.GUI]", "[on.GUI]"),
        ("[on.GUI]", "[on.\"GUI\"]"),
        ("[on.\"GUI BUTTON\"]", "[on.\"button+gui\"]"),
        ("on.GUI.delay = 1", "[on.GUI]"),
        ("[bus.ui]", "[bus.ui]"),
        ("[site.\"a.b\"]", "[site.\"a.b\"]"),
        ("[site.\"a.b\"]", &id),
        ("tags.RAIN = 1", "tags.rain = 2"),
        ("defaults.delay = 1", "defaults.delay = 2"),
    ] {
        let folder = Folder::new(&format!("\n{first}\n\n{again}\n"));
        let problem = refusal(&folder);
        let names = |place| problem.message().contains(place);
        assert!(
            names("catalog.toml:2") && names("catalog.toml:4"),
            "{problem}"
        );

        folder.write("catalog.toml", format!("\n{first}\n"));
        folder.write("more.toml", format!("\n\n{again}\n"));
        let problem = refusal(&folder);
        let names = |place| problem.message().contains(place);
        assert!(names("catalog.toml:2") && names("more.toml:3"), "{problem}");
    }
}

#[test]
fn all_the_mistakes_of_all_files_are_told_at_once() {
    let folder = Folder::new("[on.GUI]\nvolume = 1\npriority = 200");
    folder.write("more.toml", "[on.DOOR");
    let error = folder.builder().offline(RATE).unwrap_err();
    let lines: Vec<_> = error
        .diagnostics()
        .iter()
        .map(|problem| problem.line())
        .collect();
    assert_eq!(lines, [Some(2), Some(3), Some(1)], "{error}");
}

#[test]
fn a_missing_file_is_one_warning_and_all_else_plays() {
    let mut rig = Rig::new(
        r#"on.DOOR.play = "400.waw"
        on.GUI.play = ["400.wav", "400.waw"]"#,
    );
    for _ in 0..3 {
        audio_event!(DOOR; to = &rig);
        assert_tone(&button(&mut rig), 400.0, 0.0);
    }
    assert_one_warning(
        &rig.folder,
        &[
            "catalog.toml:1",
            "`400.waw` is missing",
            "did you mean `400.wav`",
        ],
    );
    assert_eq!(rig.audio.stats().failed, 3);
}

#[test]
fn a_broken_file_is_one_warning_and_all_else_plays() {
    let folder = Folder::new("on.GUI.play = \"400.wav\"\non.DOOR.play = \"door.ogg\"");
    folder.write("door.ogg", "not a sound");
    let mut rig = folder.rig();
    for _ in 0..3 {
        audio_event!(DOOR; to = &rig);
        assert_tone(&button(&mut rig), 400.0, 0.0);
    }
    assert_one_warning(&rig.folder, &["door.ogg"]);
}

#[test]
fn a_catalog_that_is_not_there_says_where_it_was_looked_for() {
    let error = Audio::builder()
        .catalog("no-such-catalog")
        .offline(RATE)
        .unwrap_err();
    let beside_program = std::env::current_exe()
        .unwrap()
        .with_file_name("no-such-catalog");
    assert!(
        error.to_string().contains(beside_program.to_str().unwrap()),
        "{error}"
    );

    let folder = Folder::new("");
    let error = Audio::builder()
        .catalog(folder.join("catalog.toml"))
        .offline(RATE)
        .unwrap_err();
    assert!(error.to_string().contains("name the folder"), "{error}");
}

#[test]
fn a_catalog_that_is_empty_or_has_no_toml_file_warns() {
    assert_one_warning(&Rig::new("").folder, &["no rules"]);
    let folder = Folder::new("");
    std::fs::rename(folder.join("catalog.toml"), folder.join("catalog.toml.txt")).unwrap();
    assert_one_warning(&folder.rig().folder, &["no rules", "`.toml`"]);
}

#[cfg(unix)]
#[test]
fn a_toml_file_that_is_a_broken_link_is_not_passed_over() {
    let folder = Folder::new("");
    std::os::unix::fs::symlink("gone.toml", folder.join("shared.toml")).unwrap();
    assert_eq!(refusal(&folder).file(), folder.join("shared.toml").to_str());
}
