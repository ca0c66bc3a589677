//! The layers of a playlist.

use tagtone_tests::rig::Folder;
use tagtone_tests::signal::*;

use super::*;

#[test]
fn a_layer_with_as_many_files_picks_the_same_one_and_follows_its_param() {
    let catalog = "[music.default]\nplay = 'a?.wav'\npick = 'random'
        layer.drums = { play = 'd?.wav', by.param.danger.fade = [[0, 0], [1, 1]] }";
    let files = [
        ("a1", 0.5),
        ("a2", 0.5),
        ("a3", 0.5),
        ("d1", 0.5),
        ("d2", 0.5),
        ("d3", 0.5),
    ];
    let mut score = score(catalog, &files);
    let notices = score.rig.audio.subscribe(&[]);
    score.until(0.25).rig.audio.set_param("danger", 1.0);
    score.until(5.9);
    let picks = crate::started(&notices);
    assert!(picks.len() == 12 && picks.iter().any(|pick| *pick != picks[0]));
    score.assert((0.0, 0.25), &[(&picks[0][..2], 0.0)]);
    for (turn, pick) in picks.iter().enumerate().skip(1) {
        let (start, drums) = (0.5 * turn as f64, format!("d{}", &pick[1..2]));
        score.assert(
            (start, start + 0.4),
            &[(&pick[..2], start), (&drums, start)],
        );
    }
}

#[test]
fn stems_stay_in_step_through_silence_pauses_and_changes_of_speed() {
    // The stem is the track upside down, so the two cancel only while they are in step.
    for (rate, stream) in [(48_000, false), (48_000, true), (44_100, true)] {
        let folder = Folder::new(&format!(
            "bus.music = {{}}\n[music.default]\nplay = 'a.wav'\nbpm = 133\nbars = 1
            layer.anti = {{ play = 'b.wav', stream = {stream}, by.param.on.fade = [[0, 0], [1, 1]] }}"
        ));
        let track = sine(2_000.0, 0.25, 2.0, rate);
        write_wav(folder.join("a.wav"), rate, &[&track]);
        write_wav(
            folder.join("b.wav"),
            rate,
            &[&Vec::from_iter(track.iter().map(|sample| -sample))],
        );
        let (mut rig, mut random) = (folder.rig(), fastrand::Rng::with_seed(5));
        let bus = rig.audio.bus("music");
        for round in 0..30 {
            rig.audio.set_param("on", 0.0);
            assert!(rms(&rig.settled().left) > 0.01 || round > 0);
            match round % 4 {
                0 => bus.set_speed(0.5 + 2.0 * random.f32()),
                1 => bus.set_paused(true),
                2 => bus.set_muted(true),
                _ => rig.audio.set_suspended(true),
            }
            rig.render(0.4 * random.f64());
            bus.set_paused(false);
            bus.set_muted(false);
            rig.audio.set_suspended(false);
            rig.audio.set_param("on", 1.0);
            let left = rig.settled().left;
            assert!(
                peak(&left) < 1e-4 && rig.audio.music().is_some(),
                "{} in {round}",
                peak(&left)
            );
        }
    }
}

#[test]
fn a_stem_loops_at_its_tracks_own_points() {
    let catalog =
        "music.default = { play = 'a.flac', loop_region = 'file', layer.drums.play = 'd.wav' }";
    let score = score(catalog, &[("a", 1.0), ("d", 1.0)]);
    let (folder, files) = (score.rig.folder, score.files);
    let points = [
        "-metadata",
        "LOOPSTART=24000",
        "-metadata",
        "LOOPLENGTH=12000",
    ];
    crate::convert(&folder.join("a.wav"), &points, &folder.join("a.flac"));
    let (rig, heard) = (folder.rig(), Vec::new());
    Score { rig, files, heard }.assert((1.0, 1.25), &[("a", 0.5), ("d", 0.5)]);
}
