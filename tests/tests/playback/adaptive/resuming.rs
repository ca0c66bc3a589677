//! Where a playlist begins when it comes back.

use std::f32::consts::FRAC_PI_2;

use tagtone::prelude::*;
use tagtone_tests::signal::*;

use super::*;

const FILES: [(&str, f64); 4] = [("a", 8.0), ("b", 12.0), ("c", 8.0), ("in", 2.0)];

#[test]
fn it_goes_on_from_the_start_of_the_bar_where_it_was_left_without_its_intro() {
    let catalog = "music.default = { intro = 'in.wav', play = ['c.wav', 'a.wav'], pick = 'sequence', bpm = 120, resume = true, quantize = 'bar' }
        music.COMBAT = { play = 'b.wav', bpm = 120, quantize = 'beat' }";
    let mut score = score(catalog, &FILES);
    score
        .until(14.7)
        .context(&[COMBAT])
        .until(16.0)
        .context(&[]);
    score
        .assert((15.01, 16.997), &[("b", 15.0)])
        .assert((17.006, 22.0), &[("a", 13.0), ("c", 21.0)]);
    // It is whole on the point, beside the first of the old music's fade.
    let (heard, old) = (score.heard[frames(17.0)], file("b", 12.0)[frames(2.0)]);
    assert!((heard - old - file("a", 8.0)[frames(4.0)]).abs() < 1e-6);
}

#[test]
fn with_no_bpm_it_goes_on_at_the_very_time_and_by_default_it_starts_anew() {
    for (resume, start) in [(true, 1.7), (false, 3.0)] {
        let catalog = format!(
            "music.default = {{ play = 'b.wav', resume = {resume}, crossfade = 0.1 }}\nmusic.COMBAT.play = 'a.wav'"
        );
        let mut score = score(&catalog, &FILES);
        score.until(1.3).context(&[COMBAT]).until(3.0).context(&[]);
        score.assert((3.15, 4.0), &[("b", start + f64::from(resume) * 0.002)]);
    }
}

#[test]
fn sync_crosses_at_equal_power_to_the_same_time_of_another_arrangement() {
    for (quantize, point) in [("'beat'", Some(3.5)), ("false", None)] {
        let catalog = format!(
            "music.default = {{ play = 'a.wav', bpm = 120 }}
            music.COMBAT = {{ play = 'b.wav', intro = 'in.wav', resume = 'sync', crossfade = 1, quantize = {quantize} }}"
        );
        let mut score = score(&catalog, &FILES);
        score.until(3.2).context(&[COMBAT]);
        score
            .assert((0.0, point.unwrap_or(3.2)), &[("a", 0.0)])
            .assert((4.5, 6.0), &[("b", 0.0)]);
        let (old, new) = (file("a", 8.0), file("b", 12.0));
        let error = |at: usize, point: f64| {
            let angle = (at - frames(point)) as f32 / frames(1.0) as f32 * FRAC_PI_2;
            (score.heard[at] - old[at] * angle.cos() - new[at] * angle.sin()).abs()
        };
        let most = if point.is_some() { 1e-6 } else { 0.006 };
        assert!((frames(3.5)..frames(4.2)).all(|at| error(at, point.unwrap_or(3.21)) < most));
    }
}

#[test]
fn a_from_overrides_how_it_takes_over_after_that_playlist_alone() {
    let catalog = "music.default = { play = 'a.wav', bpm = 120 }\nmusic.MENU = { play = 'c.wav', bpm = 120 }
        music.COMBAT = { play = 'b.wav', quantize = 'bar', from.MENU = { quantize = 'beat', resume = 'sync' } }";
    let mut score = score(catalog, &FILES);
    score
        .until(0.6)
        .context(&[COMBAT])
        .assert((2.006, 3.0), &[("b", 2.0)]);
    let mut score = super::score(catalog, &FILES);
    score
        .context(&[MENU])
        .until(0.6)
        .context(&[COMBAT])
        .assert((1.006, 3.0), &[("b", 0.0)]);
}
