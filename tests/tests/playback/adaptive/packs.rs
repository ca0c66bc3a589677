//! A pack over a score.

use super::*;

const FILES: [(&str, f64); 5] = [
    ("a", 1.0),
    ("b", 1.5),
    ("d", 1.0),
    ("in", 0.7),
    ("own", 0.6),
];

fn with_pack(keys: &str, pack: &str) -> Score {
    let mut score = score(
        &format!("[music.COMBAT]\nplay = 'a.wav'\nbpm = 240\n{keys}"),
        &FILES,
    );
    score
        .rig
        .folder
        .write("pack/rules.toml", format!("[music.COMBAT]\n{pack}"));
    score.rig.audio.set_packs([score.rig.folder.join("pack")]);
    score.until(0.1).context(&[tagtone::tags::COMBAT]);
    score
}

#[test]
fn its_play_replaces_all_that_suits_the_games_files_alone() {
    for keys in [
        "layer.drums.play = 'd.wav'",
        "first_beat = 0.2\nbars = 0.5",
        "loop_region = [0.2, 0.6]",
    ] {
        with_pack(keys, "play = 'b.wav'").assert((0.1, 3.0), &[("b", 0.1), ("b", 1.6)]);
        with_pack(keys, "play = []").assert((0.1, 1.0), &[]);
    }
    let intro = "intro = { play = 'in.wav', bars = 0.25 }";
    with_pack(intro, "intro = 'own.wav'").assert((0.1, 1.5), &[("own", 0.1), ("a", 0.7)]);
    with_pack(intro, "intro = []").assert((0.1, 1.0), &[("a", 0.1)]);
}

#[test]
fn its_other_keys_join_the_games() {
    let parts = [("a", 0.1), ("d", 0.1), ("a", 0.6), ("d", 0.6)];
    with_pack("layer.drums.play = 'd.wav'", "bars = 0.5").assert((0.1, 1.0), &parts);
}
