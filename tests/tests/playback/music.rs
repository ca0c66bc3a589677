//! Playlists.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{noise, started, tones};

#[test]
fn tracks_follow_each_other_to_the_frame() {
    for (gap, seconds) in [(0.0, 0.3), (0.25, 2.0), (0.0, 10.5)] {
        let folder = Folder::new(&format!(
            "music.default = {{ play = 'track*.wav', pick = 'sequence', gap = {gap} }}"
        ));
        let tracks = [1, 2].map(|seed| noise(frames(seconds) + 7, seed));
        write_wav(folder.join("track1.wav"), RATE, &[&tracks[0]]);
        write_wav(folder.join("track2.wav"), RATE, &[&tracks[1]]);
        let expected = [&tracks[0][..], &tracks[1], &tracks[0]].join(&vec![0.0; frames(gap)][..]);
        let sound = folder.rig().render(3.0 * seconds + 2.0 * gap).left;
        assert_eq!(
            sound.iter().zip(&expected).position(|(a, b)| a != b),
            None,
            "{gap} {seconds}"
        );
    }
}

#[test]
fn the_strongest_playlist_within_the_context_plays() {
    let mut rig = Rig::new(
        r#"music.default = { play = "300.wav", crossfade = 0 }
        music.COMBAT = { play = "500.wav", crossfade = 0 }
        music."COMBAT UNDERWATER" = { play = "700.wav", crossfade = 0 }
        music.ALARM = { play = "900.wav", crossfade = 0 }
        music.MENU = { play = [], crossfade = 0 }"#,
    );
    for (context, heard) in [
        (&[][..], &[300][..]),
        (&[COMBAT, SNOW], &[500]),
        (&[COMBAT, ALARM], &[900]),
        (&[UNDERWATER, ALARM, COMBAT], &[700]),
        (&[MENU], &[]),
        (&[UNDERWATER], &[300]),
    ] {
        rig.audio.set_context(context);
        assert_eq!(
            tones(&rig.settled(), &[300, 500, 700, 900]),
            heard,
            "{context:?}"
        );
    }
}

#[test]
fn playlists_cross_at_equal_power_both_ways() {
    let mut rig = Rig::new(
        r#"music.default.play = "3000.wav"
        music.COMBAT = { play = "5000.wav", crossfade = 2 }"#,
    );
    rig.render(0.5);
    for (context, outgoing, incoming) in [(&[COMBAT][..], 3000.0, 5000.0), (&[], 5000.0, 3000.0)] {
        rig.audio.set_context(context);
        let fade = rig.render(2.2);
        for time in [0.25, 1.0, 1.5_f64] {
            let (part, angle) = (
                fade.between(time - 0.01, time + 0.01).left,
                time * std::f64::consts::FRAC_PI_4,
            );
            assert_level(amplitude(&part, incoming), TONE * angle.sin(), 0.2);
            assert_level(amplitude(&part, outgoing), TONE * angle.cos(), 0.2);
        }
        assert_eq!(
            tones(&fade.between(2.05, 2.2), &[3000, 5000]),
            [incoming as u32]
        );
    }
}

#[test]
fn music_plays_on_the_music_bus_pauses_with_it_and_outranks_effects() {
    let mut rig = Rig::new(
        r#"world.voices = 1
        bus.music.volume_db = -6
        music.default = { play = ["300.wav", "500.wav"], pick = 'sequence', volume_db = -14 }
        on.ALARM = { play = "900.wav", priority = 100 }"#,
    );
    let notices = rig.audio.subscribe(&[MUSIC]);
    audio_event!(ALARM; to = &rig);
    let sound = rig.settled();
    assert_eq!(tones(&sound, &[300, 900]), [300]);
    assert_level(amplitude(&sound.left, 300.0), TONE * 0.1, 0.02);
    rig.audio.bus("music").set_paused(true);
    rig.render(5.0);
    rig.audio.bus("music").set_paused(false);
    assert_eq!(tones(&rig.render(0.75), &[300, 500]), [300]);
    assert_eq!(tones(&rig.settled(), &[300, 500]), [500]);
    assert_eq!(started(&notices), ["300.wav", "500.wav"]);
}

#[test]
fn a_broken_track_is_skipped_and_a_broken_playlist_given_up() {
    let folder = Folder::new(
        r#"music.default = { play = ['bad.wav', "300.wav"], pick = 'sequence' }
        music.COMBAT = { play = 'bad.wav', crossfade = 0 }"#,
    );
    folder.write("bad.wav", "broken");
    let mut rig = folder.rig();
    assert_level(rms(&rig.render(5.0).left), TONE / 2_f64.sqrt(), 0.1);
    rig.audio.set_context(&[COMBAT]);
    rig.render(0.2);
    let failed = rig.audio.stats().failed;
    rig.render(1.0);
    assert!(rig.audio.stats().failed == failed && rig.folder.warnings().len() == 1);
}

#[test]
fn finishing_stops_the_music() {
    let mut rig = Rig::new(r#"music.default.play = ["300.wav", "500.wav"]"#);
    rig.render(0.5);
    rig.audio.finish();
    rig.render(0.05);
    assert!(rig.renderer.is_silent());
}

#[test]
fn tracks_at_another_rate_than_the_outputs_join_without_a_seam() {
    // A track of over ten seconds is streamed.
    for (rate, seconds) in [(44_100, 1.0), (44_100, 11.0), (22_050, 1.0), (96_000, 11.0)] {
        let folder = Folder::new("music.COMBAT = { play = 'part?.wav', pick = 'sequence' }");
        let whole = sine(440.0, TONE, seconds, rate);
        let cuts = [0, 4_035, 9_098, 15_011, whole.len()];
        for (index, cut) in cuts.windows(2).enumerate() {
            write_wav(
                folder.join(&format!("part{index}.wav")),
                rate,
                &[&whole[cut[0]..cut[1]]],
            );
        }
        let mut rig = folder.rig();
        rig.audio.set_context(&[COMBAT]);
        let played = rig.render(seconds + 1.0).left;
        let exact = sine(440.0, TONE, seconds + 1.0, RATE);
        let errors = Vec::from_iter(played.iter().zip(exact).skip(100).map(|(a, b)| a - b));
        assert!(peak(&errors) < 1e-4, "{} at {rate} Hz", peak(&errors));
    }
}
