//! Rules with `quantize`.

use tagtone::prelude::*;
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::*;

use super::*;

const FILES: [(&str, f64); 3] = [("a", 4.0), ("b", 4.0), ("s", 0.2)];

#[test]
fn a_stinger_waits_for_its_point_and_its_delay_counts_from_there() {
    for (keys, start) in [
        ("", 1.0),
        ("delay = 0.7", 1.7),
        ("quantize = 'bar', stream = true", 2.0),
        ("quantize = 0.25", 0.625),
        ("quantize = 'end'", 4.0),
        ("quantize = false", 0.62),
    ] {
        let catalog = format!(
            "music.default = {{ play = 'a.wav', bpm = 120 }}\non.PLAYER.quantize = 'beat'
            [on.\"PLAYER SUCCESS\"]\nplay = 's.wav'\n{}",
            keys.replace(", ", "\n")
        );
        let mut score = score(&catalog, &FILES);
        audio_event!(PLAYER, SUCCESS; to = &*score.until(0.62));
        score.assert((0.0, 5.0), &[("a", 0.0), ("a", 4.0), ("s", start)]);
    }
}

#[test]
fn it_does_not_wait_for_music_that_is_missing_paused_or_has_no_bpm() {
    let catalog =
        "bus.music = {}\nmusic.COMBAT = { play = 'a.wav', bpm = 120 }\nmusic.MENU.play = 'b.wav'
        on.SUCCESS = { play = 's.wav', quantize = 'bar' }";
    for context in [&[][..], &[MENU], &[COMBAT]] {
        let mut score = score(catalog, &FILES);
        let music = score.rig.audio.bus("music");
        music.set_muted(true);
        score.context(context).until(0.2);
        music.set_paused(context == [COMBAT]);
        audio_event!(SUCCESS; to = &*score.until(0.3));
        score.assert((0.0, 2.5), &[("s", 0.3)]);
    }
    let mut score = score(catalog, &FILES);
    audio_event!(SUCCESS; to = &*score.context(&[COMBAT]).until(0.3));
    score.until(0.4).rig.audio.finish();
    score.assert((0.42, 1.0), &[("s", 0.4)]);
}

#[test]
fn it_follows_a_change_of_music_and_of_speed() {
    let catalog = "bus.music.volume_db = -200\nmusic.default = { play = 'a.wav', bpm = 120 }
        music.COMBAT = { play = 'b.wav', bpm = 100, quantize = 'beat' }
        on.SUCCESS = { play = 's.wav', quantize = 'bar' }";
    let mut score = score(catalog, &FILES);
    audio_event!(SUCCESS; to = &*score.until(0.1));
    audio_event!(SUCCESS; to = &*score.until(0.6).context(&[COMBAT]).until(1.1));
    score.until(1.4).rig.audio.bus("music").set_speed(0.5);
    score.assert((0.0, 6.0), &[("s", 1.0), ("s", 5.4)]);
}

#[test]
fn after_an_hour_at_133_bpm_a_stinger_is_within_one_sample_of_the_beat() {
    const OUTPUT: u32 = 8_000;
    let folder = Folder::new(
        "music.default = { play = 'a.wav', bpm = 133, bars = 4 }\non.SUCCESS = { play = 's.wav', quantize = 'beat', pan = 1 }",
    );
    let beat = 60.0 / 133.0;
    let beats = (0..16).map(|count| f64::from(count) * beat);
    write_wav(
        folder.join("a.wav"),
        OUTPUT,
        &[&click_track(7.5, OUTPUT, beats, 0.25)],
    );
    write_wav(folder.join("s.wav"), OUTPUT, &[&[0.5, 0.0]]);
    let (audio, mut renderer) = folder.builder().offline(OUTPUT).unwrap();
    let mut second = vec![0.0; 2 * OUTPUT as usize];
    (0..3_601).for_each(|_| renderer.render(&mut second));
    audio_event!(SUCCESS; to = &audio);
    renderer.render(&mut second);
    let heard = Stereo::from_interleaved(&second);
    let exact = ((3_601.0 / beat).ceil() * beat - 3_601.0) * f64::from(OUTPUT);
    let (music, stinger) = (clicks(&heard.left, 0.2)[0], clicks(&heard.right, 0.4)[0]);
    assert!((stinger as f64 - exact).abs() <= 0.5 && music.abs_diff(stinger) <= 1);
}
