//! From one playlist to another.

use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use super::*;

const CALM: &str = "music.default = { play = 'a.wav', bpm = 120, bars = 2 }\n";
const FILES: [(&str, f64); 6] = [
    ("a", 4.5),
    ("b", 3.0),
    ("c", 3.0),
    ("in", 1.0),
    ("out", 1.5),
    ("via", 0.8),
];
/// After a fade of 5 ms.
const CUT: f64 = 0.0051;

fn with(rest: &str) -> Score {
    score(&format!("{CALM}{rest}"), &FILES)
}

#[test]
fn the_new_music_comes_in_at_full_level_on_the_next_point_and_the_old_fades_from_there() {
    for (quantize, point) in [("'beat'", 1.0), ("'bar'", 2.0), ("0.5", 0.75), ("3", 1.5)] {
        let mut score = with(&format!(
            "music.COMBAT = {{ play = 'b.wav', quantize = {quantize} }}"
        ));
        score
            .until(0.6)
            .context(&[COMBAT])
            .assert((0.0, point), &[("a", 0.0)]);
        score.assert((point + CUT, point + 2.0), &[("b", point)]);
        let (old, new) = (file("a", 4.5), file("b", 3.0));
        for at in [0, 60, 120, 239] {
            let level = (score.heard[frames(point) + at] - new[at]) / old[frames(point) + at];
            assert!((level - (at as f32 / 240.0 * std::f32::consts::FRAC_PI_2).cos()).abs() < 1e-3);
        }
    }
}

#[test]
fn at_the_end_of_its_bars_the_old_track_rings_out() {
    for quantize in ["'end'", "'bar'", "16"] {
        let mut score = with(&format!(
            "music.COMBAT = {{ play = 'b.wav', quantize = {quantize}, crossfade = 0.1 }}"
        ));
        score
            .until(3.0)
            .context(&[COMBAT])
            .assert((0.0, 6.5), &[("a", 0.0), ("b", 4.0)]);
    }
    let mut score = score(
        "music.default.play = 'a.wav'\nmusic.COMBAT = { play = 'b.wav', quantize = 'end' }",
        &FILES,
    );
    score
        .until(5.0)
        .context(&[COMBAT])
        .assert((0.0, 10.0), &[("a", 0.0), ("a", 4.5), ("b", 9.0)]);
}

#[test]
fn the_crossfade_is_the_new_playlists_own() {
    let mut rig = Rig::new(
        r#"music.default = { play = "3000.wav", bpm = 120, crossfade = 3 }
        music.COMBAT = { play = "5000.wav", quantize = "beat", crossfade = 0.8 }"#,
    );
    rig.render(0.25);
    rig.audio.set_context(&[COMBAT]);
    let heard = rig.render(1.25);
    let halfway = heard.between(0.64, 0.66).left;
    assert_level(amplitude(&halfway, 3000.0), TONE * 0.5_f64.sqrt(), 0.05);
    assert_level(amplitude(&halfway, 5000.0), TONE, 0.01);
    assert_eq!(
        crate::tones(&heard.between(1.05, 1.25), &[3000, 5000]),
        [5000]
    );
}

#[test]
fn with_no_music_or_no_bpm_it_does_not_wait() {
    let catalog =
        "music.MENU.play = 'a.wav'\nmusic.COMBAT = { play = 'b.wav', quantize = 'bar', bpm = 100 }";
    score(catalog, &FILES)
        .until(0.3)
        .context(&[COMBAT])
        .assert((0.0, 1.0), &[("b", 0.3)]);
    let mut score = score(catalog, &FILES);
    score
        .context(&[MENU])
        .until(0.3)
        .context(&[COMBAT])
        .assert((0.32, 1.0), &[("b", 0.3)]);
}

#[test]
fn a_pickup_sounds_ahead_of_the_point_or_takes_a_later_one() {
    let catalog = "music.COMBAT = { play = 'b.wav', quantize = 'bar', first_beat = 0.7 }";
    for (asked, point) in [(1.2, 2.0), (1.4, 4.0), (3.5, 6.0)] {
        let mut score = with(catalog);
        let old = [("a", 0.0), ("a", 4.0)];
        score.until(asked).context(&[COMBAT]);
        let kept = &old[..1 + usize::from(point > 4.0)];
        score.assert((0.0, point), &[kept, &[("b", point - 0.7)]].concat());
        score.assert((point + 0.5, point + 1.0), &[("b", point - 0.7)]);
    }
}

#[test]
fn the_latest_context_wins_and_going_back_cancels() {
    let catalog = "music.COMBAT = { play = ['b.wav', 'in.wav'], pick = 'sequence', quantize = 'bar', first_beat = 0.7 }
        music.ALARM = { play = 'c.wav', quantize = 'bar' }";
    let mut score = with(catalog);
    score
        .until(0.5)
        .context(&[COMBAT])
        .until(1.5)
        .context(&[ALARM]);
    score
        .assert((0.0, 1.5), &[("a", 0.0), ("b", 1.3)])
        .assert((1.57, 2.0), &[("a", 0.0)]);
    score.assert((2.0 + CUT, 3.0), &[("c", 2.0)]);

    let mut score = with(catalog);
    score.until(0.5).context(&[COMBAT]).until(1.0).context(&[]);
    score
        .until(3.0)
        .context(&[ALARM])
        .until(3.95)
        .context(&[])
        .until(4.5)
        .context(&[COMBAT]);
    score.assert((0.0, 6.0), &[("a", 0.0), ("a", 4.0), ("b", 5.3)]);
}

#[test]
fn the_outro_and_the_intro_lie_between_and_a_from_replaces_both() {
    let catalog = "music.default = { play = 'a.wav', bpm = 120, outro = { play = 'out.wav', bars = 0.5, first_beat = 0.1 } }
        music.COMBAT = { play = 'b.wav', intro = 'in.wav', quantize = 'bar' }
        music.ALARM = { play = 'c.wav', intro = 'in.wav', quantize = 'bar', bpm = 60, from.default = { play = 'via.wav', bars = 0.125, quantize = 'beat' } }";
    let mut score = score(catalog, &FILES);
    score
        .until(0.6)
        .context(&[COMBAT])
        .assert((0.0, 2.0), &[("a", 0.0), ("out", 1.9)]);
    score.assert((2.0 + CUT, 6.0), &[("out", 1.9), ("in", 3.0), ("b", 4.0)]);

    let mut score = super::score(catalog, &FILES);
    score
        .until(0.6)
        .context(&[ALARM])
        .assert((1.0 + CUT, 4.0), &[("via", 1.0), ("c", 1.5)]);
}

#[test]
fn a_change_during_an_intro_or_an_outro_waits_for_its_end() {
    let catalog = "music.COMBAT = { play = 'b.wav', intro = 'in.wav', outro = 'out.wav' }
        music.ALARM.play = 'c.wav'\nmusic.MENU.play = 'a.wav'";
    let mut score = score(catalog, &FILES);
    score
        .context(&[COMBAT])
        .until(0.2)
        .context(&[ALARM])
        .until(1.5)
        .context(&[MENU]);
    score.assert((0.0, 4.0), &[("in", 0.0), ("out", 1.0), ("a", 2.5)]);

    let mut score = super::score(catalog, &FILES);
    score
        .context(&[COMBAT])
        .until(0.2)
        .context(&[])
        .until(1.5)
        .context(&[COMBAT]);
    score.assert(
        (0.0, 5.0),
        &[("in", 0.0), ("out", 1.0), ("in", 2.5), ("b", 3.5)],
    );
}

#[test]
fn silence_takes_over_on_a_point_and_an_outro_plays_into_no_playlist() {
    let mut score = with("music.MENU = { play = [], quantize = 'bar' }");
    score
        .until(0.6)
        .context(&[MENU])
        .assert((0.0, 2.0), &[("a", 0.0)])
        .assert((2.0 + CUT, 5.0), &[]);
    score.context(&[]).assert((5.0, 6.0), &[("a", 5.0)]);

    let mut score = super::score(
        "music.COMBAT = { play = 'b.wav', outro = 'out.wav', crossfade = 0 }",
        &FILES,
    );
    score
        .context(&[COMBAT])
        .until(0.6)
        .context(&[])
        .assert((0.62, 4.0), &[("out", 0.6)]);
    assert!(score.rig.renderer.is_silent());
}

#[test]
fn a_change_waits_through_a_pause_but_not_for_music_that_is_paused_alone() {
    let catalog = "bus.music = {}\nmusic.COMBAT = { play = 'b.wav', quantize = 'bar' }
        music.MENU = { play = 'c.wav', quantize = 'bar', bus = 'master' }";
    let mut score = with(catalog);
    score.until(0.6).context(&[COMBAT]).until(1.9);
    score.rig.audio.bus("music").set_paused(true);
    score.until(3.0).rig.audio.bus("music").set_paused(false);
    score
        .assert((3.03, 3.1), &[("a", 1.1)])
        .assert((3.1 + CUT, 4.0), &[("b", 3.1)]);

    let mut score = with(catalog);
    score.until(0.5).rig.audio.bus("music").set_paused(true);
    score
        .until(0.6)
        .context(&[MENU])
        .assert((0.6, 1.0), &[("c", 0.6)]);
}

#[test]
fn a_disk_that_is_too_slow_takes_a_later_point_and_is_never_late() {
    let catalog = "music.default = { play = 'a.wav', bpm = 240 }
        music.COMBAT = { play = 'b.wav', quantize = 'beat' }
        on.SUCCESS = { play = 'c.wav', quantize = 'beat' }";
    for (name, notice) in [("b", 0.014), ("c", 0.005)] {
        let folder = tagtone_tests::rig::Folder::new(catalog);
        write_wav(folder.join("a.wav"), RATE, &[&vec![0.0; frames(0.25)]]);
        write_wav(
            folder.join(&format!("{name}.wav")),
            RATE,
            &[&file(name, 9.0)],
        );
        // With one packet for each block, that is not enough.
        let (audio, mut renderer) = folder.builder().polled(RATE, 1).unwrap();
        let mut samples = vec![0.0; 2 * frames(6.0)];
        renderer.render(&mut samples[..2 * frames(0.1)]);
        let start = 0.1 - audio.music().unwrap().seconds();
        let asked = frames(start + 1.0 - notice);
        renderer.render(&mut samples[2 * frames(0.1)..2 * asked]);
        match name {
            "b" => audio.set_context(&[COMBAT]),
            _ => audio_event!(SUCCESS; to = &audio),
        }
        renderer.render(&mut samples[2 * asked..]);
        let left = Stereo::from_interleaved(&samples).left;
        let at = onset(&left).unwrap();
        assert!(
            at > frames(start + 1.0) && (at - frames(start)).is_multiple_of(frames(0.25)),
            "{at}"
        );
        assert!(left[at..][..1_000] == file(name, 9.0)[..1_000]);
    }
}
