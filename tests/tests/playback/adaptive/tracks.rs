//! One playlist's pieces, one after another.

use tagtone::prelude::*;
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::*;

use super::*;

#[test]
fn pickups_and_tails_overlap_at_every_repeat_and_the_beats_do_not_drift() {
    // A file of over ten seconds is streamed.
    for length in [2.6, 10.1] {
        let catalog = "music.default = { play = 'a.wav', bpm = 133, bars = 1, first_beat = 0.3 }";
        let starts = Vec::from_iter((0..9).map(|bar| ("a", f64::from(bar) * 240.0 / 133.0)));
        score(catalog, &[("a", length)]).assert((0.0, 15.0), &starts);
    }
}

#[test]
fn the_intro_plays_once_and_the_first_track_joins_it() {
    let files = [("in", 1.3), ("a", 1.0)];
    score(
        "music.default = { intro = 'in.wav', play = 'a.wav' }",
        &files,
    )
    .assert(
        (0.0, 4.0),
        &[("in", 0.0), ("a", 1.3), ("a", 2.3), ("a", 3.3)],
    );
    let catalog = "music.default = { intro = { play = 'in.wav', bars = 1, first_beat = 0.1 }, play = 'a.wav', bpm = 180, beats_per_bar = 3, first_beat = 0.25 }";
    score(catalog, &files).assert(
        (0.0, 3.0),
        &[("in", 0.0), ("a", 0.85), ("a", 1.6), ("a", 2.35)],
    );
}

#[test]
fn bars_that_outlast_the_file_are_silent_and_a_gap_follows_them() {
    let catalog = "music.default = { play = 'a.wav', bpm = 120, bars = 2, gap = 0.5 }";
    score(catalog, &[("a", 0.4)]).assert((0.0, 10.0), &[("a", 0.0), ("a", 4.5), ("a", 9.0)]);
}

#[test]
fn a_playlist_that_does_not_loop_is_silent_until_another_has_won() {
    let catalog = "music.SUCCESS = { play = ['a.wav', 'b.wav'], pick = 'sequence', loop = false }";
    let mut score = score(catalog, &[("a", 0.5), ("b", 0.5)]);
    score.context(&[SUCCESS]).until(3.0);
    assert!(score.rig.renderer.is_silent() && score.rig.audio.music().is_none());
    score.context(&[]).until(3.5).context(&[SUCCESS]);
    score.assert((0.0, 6.0), &[("a", 0.0), ("b", 3.5)]);
}

#[test]
fn a_track_with_a_loop_region_loops_until_its_playlist_gives_way() {
    let catalog = "music.default = { play = ['a.wav', 'b.wav'], pick = 'sequence', loop_region = [0.5, 0.75] }
        music.COMBAT = { play = 'b.wav', quantize = 'end' }";
    let mut score = score(catalog, &[("a", 1.0), ("b", 1.0)]);
    score
        .until(1.1)
        .context(&[COMBAT])
        .assert((0.0, 0.75), &[("a", 0.0)]);
    score
        .assert((1.0, 1.25), &[("a", 0.5)])
        .assert((1.256, 2.0), &[("b", 1.25)]);
}

#[test]
fn broken_pieces_are_passed_over() {
    let catalog = "music.default = { intro = 'bad.wav', play = 'a.wav', outro = 'bad.wav', bpm = 120 }
        music.COMBAT = { intro = 'bad.wav', play = ['bad.wav', 'b.wav'], pick = 'sequence', quantize = 'bar' }
        music.MENU = { play = 'bad.wav', quantize = 'end' }";
    let mut score = score(catalog, &[("a", 3.0), ("b", 1.0), ("bad", 0.0)]);
    let start = 0.5 - score.until(0.5).rig.audio.music().unwrap().seconds();
    let new = [("b", start + 2.0)];
    score
        .context(&[COMBAT])
        .assert((0.0, 2.0), &[("a", start)])
        .assert((2.02, 2.5), &new);
    score.context(&[MENU]).assert((2.5, 5.0), &new);
    assert!(start < 0.01);
}

#[test]
fn pieces_of_any_shortness_neither_hang_nor_pile_up() {
    for keys in [
        "bpm = 1000, bars = 0.01",
        "first_beat = 500",
        "first_beat = 2, bpm = 1000, bars = 0.01",
    ] {
        let mut score = score(
            &format!("music.default = {{ play = 'a.wav', {keys} }}"),
            &[("a", 3.0)],
        );
        score.until(4.0);
        assert!(score.rig.audio.voices().len() <= 30, "{keys}");
    }
}

/// Clicks on each beat of 133 bpm, in one bar with a pickup and a tail.
fn metronome(rate: u32, level: f32) -> Vec<f32> {
    let beats = (0..4).map(|beat| 0.1 + f64::from(beat) * 60.0 / 133.0);
    click_track(2.2, rate, beats, level)
}

#[test]
fn joins_fall_on_their_samples_at_any_rate_of_file_and_output() {
    for (file, output) in [
        (44_100, 48_000),
        (48_000, 44_100),
        (22_050, 96_000),
        (96_000, 48_000),
    ] {
        let folder = Folder::new(
            "music.default = { play = 'a.wav', bpm = 133, bars = 1, first_beat = 0.1 }
            music.COMBAT = { play = 'b.wav', bpm = 133, bars = 1, first_beat = 0.1, quantize = 'bar' }",
        );
        write_wav(folder.join("a.wav"), file, &[&metronome(file, 0.4)]);
        write_wav(folder.join("b.wav"), file, &[&metronome(file, -0.4)]);
        let (audio, mut renderer) = folder.builder().offline(output).unwrap();
        let mut samples = vec![0.0; 2 * 20 * output as usize];
        let (first, second) = samples.split_at_mut(2 * 10 * output as usize);
        renderer.render(first);
        audio.set_context(&[COMBAT]);
        renderer.render(second);
        let left = Stereo::from_interleaved(&samples).left;
        let new = clicks(&Vec::from_iter(left.iter().map(|sample| -sample)), 0.11);
        let old = clicks(&left, 0.11);
        assert_eq!((old.len(), new.len()), (24, 21), "{file} at {output}");
        for (bar, &at) in [old, new].concat().iter().step_by(4).enumerate() {
            let exact = (0.1 + bar as f64 * 240.0 / 133.0) * f64::from(output);
            assert!(
                (at as f64 - exact).abs() <= 0.51,
                "{at} for {exact}, {file} at {output}"
            );
        }
    }
}

#[test]
fn joins_stay_seamless_through_changes_of_speed_and_pauses() {
    for (rate, seconds) in [(48_000, 0.7), (44_100, 11.0)] {
        let folder = Folder::new(
            "bus.music = {}\nmusic.default = { play = ['a.wav', 'b.wav'], pick = 'sequence' }",
        );
        let whole = sine(440.0, 0.25, seconds + 1.0 - seconds % 1.0, rate);
        let (first, second) = whole.split_at((0.3113 * f64::from(rate)) as usize);
        write_wav(folder.join("a.wav"), rate, &[first]);
        write_wav(folder.join("b.wav"), rate, &[second]);
        let (mut rig, mut random) = (folder.rig(), fastrand::Rng::with_seed(3));
        let mut heard = rig.render(0.1);
        for _ in 0..40 {
            // Not in the last moments of a track, where the ramp itself would reach over the join.
            let time = rig.audio.music().unwrap().seconds();
            let length = if rig.audio.voices()[0].file == "a.wav" {
                first
            } else {
                second
            }
            .len();
            if length as f64 / f64::from(rate) - time > 0.08 {
                rig.audio.bus("music").set_speed(0.5 + 1.5 * random.f32());
            }
            heard.append(rig.render(0.05 + 0.6 * random.f64()));
        }
        // A tone of 880 Hz has 0.0033, and a slip of one frame 0.014.
        assert!(
            roughness(&heard.left[1..]) < 0.0036,
            "{}",
            roughness(&heard.left[1..])
        );
    }
}
