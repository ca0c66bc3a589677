//! What the command tells of effects, sends and loudness.

use std::process::Command;

use serde_json::json;
use tagtone_tests::signal::write_wav;
use tagtone_tests::succeed;

use crate::desk::Desk;

/// The number that stands last before a unit.
fn before(unit: &str, text: &str) -> f64 {
    let (text, _) = text.rsplit_once(unit).unwrap();
    text.split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn render_prints_the_loudness_and_the_true_peak_that_ffmpeg_measures() {
    let desk = Desk::with_catalog(
        "on.WEAPON.play = 'builtin:laser'\non.ENGINE = { play = 'builtin:engine', pan = 0.6, volume_db = -6 }
        effect.hall = { type = 'reverb', mix = 0.4 }\nbus.master.effects = ['hall']",
    );
    desk.write(
        "run.jsonl",
        r#"{"t": 0, "do": "start", "tags": "ENGINE"}
           {"t": 1, "do": "fire", "tags": "WEAPON"}
           {"t": 3, "do": "stop", "tags": "ENGINE"}
           {"t": 7, "do": "fire", "tags": "WEAPON"}"#,
    );
    for rate in [44_100, 48_000, 96_000] {
        let ours = desk
            .ok(&format!("render run.jsonl -o run.wav --rate {rate}"))
            .err;
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .arg("-i")
            .arg(desk.path("run.wav"))
            .args("-af ebur128=peak=true -f null -".split(' '));
        let theirs = succeed(&mut ffmpeg).1;
        let loudness = before("LUFS\n    Threshold", &theirs);
        assert!(
            (before("LUFS", &ours) - loudness).abs() < 0.11,
            "{ours} for {loudness}"
        );
        assert!(
            (before("dBTP", &ours) - before("dBFS", &theirs)).abs() < 0.21,
            "{ours} for {theirs}"
        );
    }
    desk.write("run.jsonl", r#"{"t": 1, "do": "end"}"#);
    desk.ok("render run.jsonl -o run.wav")
        .says("loudness -inf LUFS, true peak -inf dBTP");
}

#[test]
fn check_reads_each_response_and_tells_of_an_effect_that_no_bus_has() {
    let desk = Desk::with_catalog(
        "on.DOOR = { play = 'builtin:door', send.hall = -6, by.distance.send.hall = [[0, -9]] }
        effect.stone = { type = 'convolution', response = 'hall.wav' }\neffect.own.type = 'game:own'
        bus.hall.effects = ['stone', 'own']",
    );
    assert_eq!(desk.codes(), ["missing-file"]);
    write_wav(desk.path("audio/hall.wav"), 1_000, &[&[0.1; 20_001]]);
    desk.fails("check").prints("longer than the 20 s");
    write_wav(desk.path("audio/hall.wav"), 1_000, &[&[0.1; 20_000]]);
    desk.ok("check --strict");
    let keys = &desk.ok("explain DOOR --json").json()["keys"];
    assert_eq!(
        [
            &keys["send.hall"]["value"],
            &keys["by.distance.send.hall"]["value"]
        ],
        [&json!(-6), &json!([[0, -9]])]
    );
    desk.replace("audio/catalog.toml", ", 'own'", "");
    desk.fails("check --strict")
        .prints("no bus has the effect `own`");
}

#[test]
fn a_designers_slips_are_named() {
    for (slip, mend) in [
        ("effect.a.beats = 3/4", "= 0.75`"),
        ("effect.a.ratio = 4:1", "= 4`"),
        ("effect.a.mix = 50%", "= 0.5`"),
        ("effect.a.hz = '1.8k'", "`1800`"),
        ("bus.b.effects = ['a, c']", "its own quotes"),
        ("on.GUI.send.a = -9", "that is an effect"),
        ("on.GUI.effects = ['a']", "effects go on a bus"),
        (
            "effect.a.by.distance.mix = [[0, 0], [1, 1]]",
            "only a param of the game",
        ),
        ("[portal.a]", "belongs in a level"),
    ] {
        Desk::with_catalog(&format!("effect.a.type = 'reverb'\n{slip}"))
            .fails("check")
            .prints(mend);
    }
}
