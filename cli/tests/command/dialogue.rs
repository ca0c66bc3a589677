//! What the command tells a translator.

use serde_json::{Value, json};
use tagtone::prelude::*;
use tagtone_tests::signal::Stereo;

use crate::desk::Desk;

const RULES: &str = "world.lines = 'vo/*.csv'
on.VOICE = { play = ['vo/{locale}/{line}.wav', 'vo/{locale}/{line}_*.wav'], limit = 1, steal = 'wait' }
on.ALARM.play = 'vo/siren.{locale}.wav'";

fn furnish(desk: &Desk) {
    desk.write("audio/catalog.toml", RULES);
    desk.write(
        "audio/vo/lines.csv",
        "line,en,fr\nhalt,Halt!,\"Halte\n\x1b[2J!\"\ngo,Go.,\ngo_1,Go!,Va !\n",
    );
    for (name, hertz) in [
        ("en/halt", 300.0),
        ("en/go_1", 400.0),
        ("siren.en", 500.0),
        ("fr/halt", 600.0),
    ] {
        desk.tone(&format!("audio/vo/{name}.wav"), hertz);
    }
}

fn desk() -> Desk {
    let desk = Desk::with_catalog(RULES);
    furnish(&desk);
    desk
}

/// `SEVERITY LINE MESSAGE` of each `missing-line`.
fn missing(desk: &Desk, options: &str) -> Vec<String> {
    let all = desk.run(&format!("check --json{options}")).json();
    let all = all
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["code"] == "missing-line");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    all.map(|found| {
        format!(
            "{} {} {}",
            text(&found["severity"]),
            found["line"],
            text(&found["message"])
        )
    })
    .collect()
}

#[test]
fn check_tells_what_is_not_recorded_and_what_a_locale_lacks() {
    let desk = desk();
    desk.ok("check --strict --locale en");
    assert_eq!(
        missing(&desk, " --locale fr-CA --locale FR_ca"),
        [
            "warning 4 the line `go` has no recording in `fr-ca`",
            "warning 4 the line `go` has no text in `fr-ca`",
            "warning 5 the line `go_1` has no recording in `fr-ca`",
            "warning null no file matches `vo/siren.{locale}.wav` in `fr-ca`",
        ]
    );
    desk.tone("audio/vo/en/grunt.wav", 700.0);
    assert!(
        missing(&desk, " --locale fr")
            .contains(&"warning null the line `grunt` has no recording in `fr`".into())
    );
    desk.write("audio/vo/more.csv", "line,en\nbye,Bye.");
    assert_eq!(
        missing(&desk, ""),
        ["warning 2 the line `bye` has no recording in `en`"]
    );
    desk.fails("check --strict").prints("`vo/en/bye.wav`");
    desk.write("audio/vo/fr/go_1.wav", "broken");
    assert!(desk.codes().contains(&"bad-file".into()));
}

#[test]
fn a_literal_line_is_dumped_and_checked() {
    let source = r#"use tagtone::prelude::*;
fn main() {
    let line = std::env::args().collect::<String>();
    audio_event!(VOICE; line = "halt", name = "a");
    let _ = tagtone::audio_play!(VOICE; line = "no \u{1f}such handle", name = "b");
    audio_event!(VOICE; line = line, name = "c");
}"#;
    let desk = Desk::with_game("speaking", source);
    furnish(&desk);
    desk.ok("dump");
    let dump = desk.read("audio/events.toml");
    assert!(
        dump.contains("says = \"halt\"") && dump.matches("says = ").count() == 2,
        "{dump}"
    );
    assert_eq!(
        missing(&desk, ""),
        ["error 5 the line `no \\u{1f}such handle` has neither a recording nor a text"]
    );
    desk.replace("src/main.rs", "\"halt\"", "\"go\"");
    desk.fails("dump --check").prints("changed");
}

#[test]
fn explain_and_play_take_a_line_and_a_locale() {
    let desk = desk();
    let json = desk
        .ok("explain VOICE --line halt --locale fr --json")
        .json();
    assert_eq!(
        (&json["files"], &json["subtitle"]),
        (&json!(["vo/fr/halt.wav"]), &json!("Halte\n\x1b[2J!"))
    );
    desk.ok("explain VOICE --line halt --locale fr")
        .prints(r#"its subtitle is "Halte\n\u{1b}[2J!""#);
    desk.ok("explain VOICE").prints("`--line`");
    desk.ok("explain ALARM --locale fr")
        .prints("plays vo/siren.en.wav");

    let play = |words| {
        crate::desk::run(
            crate::desk::command(&desk.path(""), words).env("TAGTONE_OUTPUT", "out.wav"),
        )
    };
    play("play VOICE --line go --locale fr")
        .exits(0)
        .prints("played vo/en/go_1.wav: \"Va !\"");
    play("play VOICE --line hlat")
        .exits(1)
        .says("`hlat` has neither");
}

#[test]
fn a_capture_keeps_lines_and_locales_and_may_be_rendered_in_another() {
    let desk = desk();
    let (audio, mut renderer) = desk.record("run.jsonl");
    let mut heard = vec![0.0; 2 * 48_000 * 3];
    let (first, second) = heard.split_at_mut(2 * 72_000);
    audio.set_locale("en");
    audio_event!(VOICE; line = "halt", to = &audio);
    renderer.render(first);
    audio.set_locale("fr");
    audio.set_subtitle_locale(None);
    audio_event!(VOICE; line = "halt", to = &audio);
    audio_event!(VOICE; line = "x".repeat(101), to = &audio);
    renderer.render(second);
    drop((audio, renderer));
    assert!(
        desk.read("run.jsonl")
            .contains(r#""do":"locale","subtitles":false"#)
    );

    desk.ok("render run.jsonl -o run.wav");
    let rendered = Stereo::read(desk.path("run.wav"));
    assert!(rendered.left == Stereo::from_interleaved(&heard).left);
    assert!(
        rendered.between(0.0, 0.1).amplitude(300.0) > 0.1
            && rendered.between(1.5, 1.6).amplitude(600.0) > 0.1
    );
    desk.ok("render run.jsonl -o run.wav --locale fr");
    assert!(
        Stereo::read(desk.path("run.wav"))
            .between(0.0, 0.1)
            .amplitude(600.0)
            > 0.1
    );
    desk.fails("render run.jsonl -o run.wav --log audio/vo/lines.csv")
        .says("part of the catalog");
}

#[test]
fn a_translation_is_packed() {
    let desk = desk();
    desk.write("german/vo/de.csv", "line,de\nhalt,Halt!\n");
    desk.ok("pack german -o german.zip");
    desk.tone("german/vo/de/halt.wav", 900.0);
    desk.ok("pack german -o german.zip");
    let json = desk
        .ok("explain VOICE --line halt --locale de --pack german.zip --json")
        .json();
    assert_eq!(json["files"], json!(["vo/de/halt.wav"]));
}

#[test]
fn a_translators_slips_are_named() {
    let desk = desk();
    desk.tone("audio/vo/fr/hlat.wav", 900.0);
    desk.fails("check --strict")
        .prints("the line `hlat` has no row, and no recording in `en`")
        .prints("did you mean `halt`?");
    desk.write(
        "audio/vo/lines.csv",
        "line,en,German (de)\nhalt,Halt!,Halt!\n",
    );
    desk.ok("check --locale de")
        .prints("the tables have `en`, `german (de)`");
    desk.ok("explain VOICE --line halt --locale dr")
        .prints("nothing is in `dr`, so this is `en`");
    desk.write("german/de.csv", "line,de\nhalt,Halt!\n");
    desk.ok("pack german -o german.zip")
        .says("no line is read from this table");
}

#[test]
fn a_subtitle_is_printed_in_its_own_script() {
    let (desk, text) = (desk(), "रुको\u{a0}หยุดที่นี่");
    desk.write(
        "audio/vo/lines.csv",
        format!("line,en\nhalt,{text}\u{202e}\n"),
    );
    desk.ok("explain VOICE --line halt")
        .prints(&format!("\"{text}\\u{{202e}}\""));
}
