//! While suspended, the clock stands.

use tagtone::prelude::*;
use tagtone::{Ending, audio_play};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{endings, tones};

const GAME: &str = r#"
    bus.music = {}
    music.default.play = "300.wav"
    on.GUI = { play = "900.wav", cooldown = 0.5 }
    on.ENGINE.play = "500.wav"
"#;

#[test]
fn settings_that_are_applied_while_suspended_hold_from_the_first_sample() {
    let mut rig = Folder::new(GAME).rig_with(|builder| builder.suspended(true));
    let loading = rig.audio.preload(&[]);
    assert!(rig.render(0.3).is_silent() && loading.is_done());
    rig.audio.bus("music").set_slider(0.5);
    rig.audio.set_suspended(false);
    let errors = rig
        .render(0.1)
        .left
        .into_iter()
        .zip(sine(300.0, TONE / 4.0, 0.1, RATE));
    assert!(
        errors
            .map(|(found, expected)| (found - expected).abs())
            .fold(0.0, f32::max)
            < 1e-6
    );
}

#[test]
fn sounds_and_cooldowns_go_on_where_they_were_and_new_one_shots_are_dropped() {
    let mut rig = Rig::new(GAME);
    let notices = rig.audio.subscribe(&[]);
    let line = audio_play!(GUI; to = &rig);
    rig.render(0.2);
    rig.audio.set_suspended(true);
    audio_event!(ENGINE; to = &rig);
    audio_event!(start ENGINE; to = &rig);
    assert!(rig.render(3.0).between(0.011, 3.0).is_silent());
    assert!((line.time().unwrap() - 0.2).abs() < 1e-6);
    rig.audio.set_suspended(false);
    audio_event!(GUI; to = &rig);
    assert_eq!(tones(&rig.settled(), &[300, 500, 900]), [300, 500, 900]);
    assert_eq!(endings(&notices), [Ending::Paused, Ending::Cooldown]);
    assert!((line.time().unwrap() - 0.4).abs() < 1e-6);
}

#[test]
fn it_fades_out_and_in_with_a_reverbs_tail_whatever_the_buffers() {
    let heard = |buffer: usize| {
        let folder = Folder::new(r#"on.ENGINE.play = "100.wav""#);
        folder.write(
            "levels/hall.toml",
            "zone.all = { box = [[-9, -9, -9], [9, 9, 9]], decay = 3, wet_db = -6 }",
        );
        let mut rig = folder.rig();
        rig.audio.load_level("hall");
        audio_event!(start ENGINE; at = [0.0, 0.0, -1.0], to = &rig);
        let mut samples = vec![0.0; 2 * 5 * 9_720];
        for (part, samples) in samples.chunks_mut(2 * 9_720).enumerate() {
            rig.audio.set_suspended(part % 2 == 1);
            samples
                .chunks_mut(buffer)
                .for_each(|samples| rig.renderer.render(samples));
        }
        Stereo::from_interleaved(&samples)
    };
    let sound = heard(2 * 9_720);
    assert!(sound.between(0.22, 0.4).is_silent() && peak(&sound.between(0.45, 0.6).left) > 0.05);
    let steps = sound
        .left
        .windows(2)
        .map(|pair| f64::from(pair[1] - pair[0]).abs());
    assert!(steps.fold(0.0, f64::max) < 0.03 * peak(&sound.left));
    assert!(heard(74) == sound);
}

#[test]
fn finish_ends_all_while_suspended() {
    let mut rig = Rig::new(GAME);
    audio_event!(GUI; to = &rig);
    rig.render(0.1);
    rig.audio.set_suspended(true);
    rig.render(0.1);
    rig.audio.finish();
    assert!(rig.render(0.01).is_silent() && rig.renderer.is_silent());
}

#[test]
fn a_smooth_param_and_a_snapshot_that_are_set_while_suspended_hold_from_the_first_sample() {
    let more = "param.low.smooth = 5
        bus.music.by.param.low.volume_db = [[0, 0], [1, -6]]
        bus.music.when.COMBAT = { volume_db = -14, fade = 5 }";
    let folder = Folder::new(&GAME.replace("bus.music = {}", more));
    let mut rig = folder.rig_with(|builder| builder.suspended(true));
    rig.audio.set_param("low", 1.0);
    rig.audio.set_context(&[COMBAT]);
    rig.audio.set_suspended(false);
    assert_level(peak(&rig.render(0.1).left), TONE / 10.0, 0.01);
}
