//! The real path to a sound card, on a virtual one.

use std::path::PathBuf;
use std::process::Command;

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::{succeed, wait_until, warnings};

use crate::allocator::AUDIO_THREAD;
use crate::{is_child, on_device, run_child, sleep, threads};

/// The ALSA configuration that the virtual device set up. It is read anew at each opening.
pub fn alsa_config() -> PathBuf {
    std::env::var_os("ALSA_CONFIG_PATH").unwrap().into()
}

/// The processor time of this process, in seconds.
pub fn processor_time() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let fields = stat
        .rsplit_once(')')
        .unwrap()
        .1
        .split_whitespace()
        .skip(11)
        .take(2);
    fields
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

/// Runs `body` while ALSA's `pcm` leads to a second virtual device, and returns what that played.
pub fn with_second_device(pcm: &str, folder: &Folder, body: impl FnOnce()) -> Stereo {
    let (wav, address, done) = (
        folder.join("second.wav"),
        folder.join("address"),
        folder.join("done"),
    );
    let script = r#"printf %s "$PULSE_SERVER" >"$1.part" && mv "$1.part" "$1" && for _ in $(seq 600); do [ -e "$2" ] && break; sleep 0.1; done"#;
    let mut device = tagtone_tests::on_virtual_device(&wav, "sh".as_ref());
    let mut device = device
        .args(["-c", script, "sh"])
        .args([&address, &done])
        .spawn()
        .unwrap();
    wait_until("the second device is up", || address.exists());
    let server = std::fs::read_to_string(address).unwrap();
    let config = std::fs::read_to_string(alsa_config()).unwrap();
    let hint = "hint.description \"Second card\"";
    std::fs::write(
        alsa_config(),
        format!("{config}\npcm.!{pcm} {{ type pulse server \"{server}\" {hint} }}"),
    )
    .unwrap();
    body();
    folder.write("done", "");
    assert!(device.wait().unwrap().success());
    Stereo::read(wav)
}

#[test]
#[ignore = "slow"]
fn sound_returns_after_the_server_is_killed_with_loops_moved_on_and_no_stale_one_shots() {
    if !is_child() {
        let stderr = run_child(on_device(&Folder::new("").join("first.wav")));
        return assert!(stderr.lines().count() < 5, "{stderr}");
    }
    let folder = Folder::new(
        r#"on.ENGINE.play = 'clock.wav'
        on.HIT = { play = "7000.wav", length = 0.1 }"#,
    );
    // A tone that tells the time: 1,000 Hz and 20 more for each second.
    let clock = (0..frames(100.0)).map(|at| at as f64 / f64::from(RATE));
    let clock: Vec<_> = clock
        .map(|t| (TONE * (std::f64::consts::TAU * (1000.0 * t + 10.0 * t * t)).sin()) as f32)
        .collect();
    write_wav(folder.join("clock.wav"), RATE, &[&clock]);
    let audio = folder.builder().build().unwrap();
    audio_event!(start ENGINE; to = &audio);
    wait_until("it plays", || audio.stats().real_voices == 1);
    let began = std::time::Instant::now();
    sleep(0.3);

    succeed(Command::new("sh").args(["-c", "kill -9 $VIRTUAL_DEVICE_PID"]));
    wait_until("the loss is noticed", || {
        !warnings::containing("no sound device").is_empty()
    });
    let (before, since) = (processor_time(), std::time::Instant::now());
    for _ in 0..20 {
        audio_event!(HIT; to = &audio);
        sleep(0.1);
    }
    let share = (processor_time() - before) / since.elapsed().as_secs_f64();
    assert!(share < 0.5, "a core is {share} busy");
    wait_until("the one-shots have ended unheard", || {
        audio.voices().len() == 1
    });

    let mut ended = 0.0;
    let sound = with_second_device("default", &folder, || {
        wait_until("sound returns", || {
            !warnings::containing("has appeared").is_empty()
        });
        sleep(1.0);
        ended = began.elapsed().as_secs_f64();
        audio.finish();
    });
    let last = sound
        .left
        .iter()
        .rposition(|&sample| sample != 0.0)
        .unwrap();
    let told = (frequency(&sound.left[last - frames(0.06)..last - frames(0.04)]) - 1000.0) / 20.0;
    assert!(
        (told - ended).abs() < 1.0,
        "the loop is at {told} s after {ended} s"
    );
    assert!(
        sound
            .left
            .chunks_exact(frames(0.05))
            .all(|part| amplitude(part, 7000.0) < TONE / 20.0)
    );
    assert_eq!(warnings::containing("no sound device").len(), 1);
}

#[test]
fn a_listed_device_can_be_chosen_while_sound_plays() {
    if !is_child() {
        let recording = Folder::new("");
        run_child(on_device(&recording.join("first.wav")));
        let first = Stereo::read(recording.join("first.wav")).left;
        assert!(
            first
                .chunks_exact(frames(0.05))
                .any(|part| amplitude(part, 500.0) > 0.9 * TONE)
        );
        return assert!(
            first
                .chunks_exact(frames(0.05))
                .all(|part| amplitude(part, 900.0) < TONE / 10.0)
        );
    }
    let folder = Folder::new(
        r#"on.ENGINE.play = "500.wav"
        on.HIT.play = "900.wav""#,
    );
    let sound = with_second_device("second", &folder, || {
        let devices = tagtone::devices();
        let second = devices
            .iter()
            .find(|device| device.name == "Second card")
            .unwrap_or_else(|| panic!("{devices:?}"));
        let audio = folder.builder().device("no such card").build().unwrap();
        audio_event!(start ENGINE; to = &audio);
        sleep(0.5);
        let before = threads::named(AUDIO_THREAD);
        audio.set_device(Some(&second.id));
        wait_until("the device has changed", || {
            ![&before, &vec![]].contains(&&threads::named(AUDIO_THREAD))
        });
        audio_event!(HIT; to = &audio);
        sleep(1.0);
        audio.finish();
    });
    for hertz in [500.0, 900.0] {
        assert!(
            sound
                .left
                .chunks_exact(frames(0.05))
                .any(|part| amplitude(part, hertz) > 0.9 * TONE)
        );
    }
}
