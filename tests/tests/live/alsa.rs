//! ALSA as players configure it, well or badly.

use std::time::Instant;

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::{wait_until, warnings};

use crate::device::{alsa_config, processor_time, with_second_device};
use crate::{is_child, on_device, run_child, sleep, with_output};

/// Runs `body` in a process for which this is all of ALSA's configuration.
fn configured(config: &str, body: impl FnOnce()) {
    if is_child() {
        return body();
    }
    let (home, mut command) = (Folder::new(""), with_output(""));
    home.write(".asoundrc", config);
    command.env("HOME", home.path());
    command.env("ALSA_CONFIG_PATH", home.join(".asoundrc"));
    assert_eq!(run_child(command), "");
}

#[test]
fn a_typo_in_the_configuration_is_one_warning_and_sound_returns_when_it_is_mended() {
    configured("pcm.!default {\n  type pulse }}\n", || {
        let folder = Folder::new(r#"on.ENGINE.play = "500.wav""#);
        let audio = folder.builder().build().unwrap();
        audio_event!(start ENGINE; to = &audio);
        wait_until("it plays unheard", || audio.stats().real_voices == 1);
        assert_eq!(tagtone::devices(), []);
        let told = warnings::containing("no sound device");
        assert!(told.len() == 1 && told[0].contains(".asoundrc"), "{told:?}");
        assert!(audio.stats().latency.is_zero());

        std::fs::write(alsa_config(), "").unwrap();
        let sound = with_second_device("default", &folder, || {
            wait_until("sound returns", || !audio.stats().latency.is_zero());
            sleep(1.0);
            audio.finish();
        });
        let mut parts = sound.left.chunks_exact(frames(0.05));
        assert!(parts.any(|part| amplitude(part, 500.0) > 0.9 * TONE));
    });
}

#[test]
#[ignore = "slow"]
fn a_default_that_takes_samples_without_end_is_held_to_the_clock() {
    configured("pcm.!default { type plug slave.pcm { type null } }", || {
        let folder = Folder::new("on.HIT.play = 'long.wav'");
        folder.tone("long.wav", 500.0, 3.0);
        let audio = folder.builder().build().unwrap();
        let (before, since) = (processor_time(), Instant::now());
        let loaded = audio.preload(&[]);
        wait_until("it is loaded", || loaded.is_done());
        audio_event!(HIT; to = &audio);
        audio.finish();
        // The first second of samples may go at once.
        let passed = since.elapsed().as_secs_f64();
        assert!(passed > 2.0, "3 s of sound took {passed} s");
        let share = (processor_time() - before) / passed;
        assert!(share < 0.5, "a core is {share} busy");
    });
}

#[test]
fn with_no_card_no_device_is_listed() {
    let config = "pcm.upmix { type null hint.description 'Plugin for channel upmix (4,6,8)' }";
    configured(config, || assert_eq!(tagtone::devices(), []));
}

#[test]
#[ignore = "slow"]
fn plugins_are_not_listed_but_a_saved_id_of_one_still_plays() {
    if !is_child() {
        return drop(run_child(on_device(&Folder::new("").join("first.wav"))));
    }
    let folder = Folder::new(r#"on.HIT.play = "900.wav""#);
    let sound = with_second_device("pulse", &folder, || {
        let devices = tagtone::devices();
        let listed = devices.iter().map(|d| (&*d.id, &*d.name, d.is_default));
        assert_eq!(
            listed.collect::<Vec<_>>(),
            [("alsa:default", "System default", true)]
        );
        let audio = folder.builder().device("alsa:pulse").build().unwrap();
        let loaded = audio.preload(&[]);
        wait_until("it is loaded", || loaded.is_done());
        audio_event!(HIT; to = &audio);
        audio.finish();
    });
    let mut parts = sound.left.chunks_exact(frames(0.05));
    assert!(parts.any(|part| amplitude(part, 900.0) > 0.9 * TONE));
}
