//! What the game learns of the music.

use tagtone::prelude::*;
use tagtone::{Notice, Subscription};

use super::*;

fn beats(notices: &Subscription) -> Vec<(u32, u32)> {
    let beats = notices.drain().filter_map(|notice| match notice {
        Notice::Beat { bar, beat, .. } => Some((bar, beat)),
        _ => None,
    });
    beats.collect()
}

#[track_caller]
fn assert_at(score: &mut Score, time: f64, expected: Option<(f64, f64, f64)>) {
    let music = score.until(time).rig.audio.music();
    let rounded = |value: f64| (value * 1e6).round() / 1e6;
    let found = music.map(|music| {
        let [beats, bpm] = [music.beats(), music.bpm()].map(|value| rounded(value.unwrap_or(-1.0)));
        (rounded(music.seconds()), beats, bpm)
    });
    assert_eq!(found, expected);
}

#[test]
fn the_position_is_that_of_the_piece_whose_bars_are_playing() {
    let catalog = "music.default = { play = 'a.wav', bpm = 120, first_beat = 0.25, bars = 1 }
        music.COMBAT = { play = 'b.wav', quantize = 'beat' }\nmusic.MENU = { play = [], crossfade = 0 }";
    let mut score = score(catalog, &[("a", 3.0), ("b", 1.0)]);
    assert_at(&mut score, 0.1, Some((0.1, -0.3, 120.0)));
    assert_at(&mut score, 2.249, Some((2.249, 3.998, 120.0)));
    assert_at(&mut score, 2.2505, Some((0.2505, 0.001, 120.0)));
    assert_at(score.context(&[COMBAT]), 2.7, Some((0.7, 0.9, 120.0)));
    assert_at(&mut score, 4.0, Some((0.25, -1.0, -1.0)));
    score.rig.audio.bus("master").set_paused(true);
    assert_at(&mut score, 5.0, Some((0.25, -1.0, -1.0)));
    score.rig.audio.bus("master").set_paused(false);
    assert_at(&mut score, 5.5, Some((0.75, -1.0, -1.0)));
    assert_at(score.context(&[MENU]), 5.6, None);
}

#[test]
fn each_beat_is_told_once_in_its_time_through_loops_changes_and_slow_motion() {
    let catalog = "music.default = { play = 'a.wav', bpm = 133, beats_per_bar = 3 }
        music.COMBAT = { play = 'b.wav', bpm = 60, bars = 0.5, first_beat = 0.1, quantize = 'bar' }";
    let mut score = score(catalog, &[("a", 360.0 / 133.0), ("b", 2.5)]);
    let (notices, others) = (
        score.rig.audio.subscribe(&[MUSIC]),
        score.rig.audio.subscribe(&[GUI]),
    );
    score.until(0.44);
    assert_eq!(beats(&notices), [(1, 1)]);
    score.until(0.46);
    assert_eq!(beats(&notices), [(1, 2)]);
    score.rig.audio.bus("master").set_muted(true);
    score.until(3.0).context(&[COMBAT]).until(4.1);
    let expected = [
        (1, 3),
        (2, 1),
        (2, 2),
        (2, 3),
        (1, 1),
        (1, 2),
        (1, 3),
        (1, 1),
    ];
    assert_eq!(beats(&notices), expected);
    score.rig.audio.bus("master").set_speed(0.5);
    score.until(9.0);
    assert_eq!(beats(&notices), [(1, 2), (1, 1)]);
    assert_eq!(score.rig.audio.music().unwrap().bpm(), Some(30.0));
    assert_eq!(others.drain().count(), 0);
}
