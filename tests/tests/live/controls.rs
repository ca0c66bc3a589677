//! Handles, params and suspension, on a device.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use tagtone::prelude::*;
use tagtone::{Audio, audio_play};
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::{succeed, wait_until};

use crate::{is_child, isolated, on_device, run_child, sleep};

/// What the device has played of `scene`. None in the process that plays it.
fn recorded(scene: impl FnOnce()) -> Option<Stereo> {
    if is_child() {
        scene();
        return None;
    }
    let recording = Folder::new("");
    run_child(on_device(&recording.join("out.wav")));
    Some(Stereo::read(recording.join("out.wav")))
}

/// Whether the virtual device's server has a stream that plays.
fn is_device_open() -> bool {
    let (streams, _) = succeed(Command::new("pactl").args(["list", "short", "sink-inputs"]));
    !streams.trim().is_empty()
}

fn resume(audio: &Audio) {
    audio.set_suspended(false);
    wait_until("the device is open", is_device_open);
}

#[test]
#[ignore = "slow"]
fn a_suspended_game_has_no_device_and_its_settings_hold_from_the_first_sample() {
    let heard = recorded(|| {
        let folder = Folder::new(
            "on.VOICE = { play = \"500.wav\", loop = false }\non.GUI.play = \"900.wav\"",
        );
        let audio = folder.builder().suspended(true).build().unwrap();
        let (line, loading) = (audio_play!(start VOICE; to = &audio), audio.preload(&[]));
        wait_until("the files are loaded", || loading.is_done());
        assert!(!is_device_open() && line.time().is_none());
        audio.bus("master").set_slider(0.5);
        resume(&audio);
        wait_until("it is under way", || line.time() > Some(0.2));
        audio.set_suspended(true);
        wait_until("the device is released", || !is_device_open());
        let frozen = line.time();
        // Longer than a stall.
        sleep(2.2);
        assert!(frozen.is_some() && line.time() == frozen);
        audio.together(|| {
            audio.set_suspended(false);
            audio_event!(GUI; to = &audio);
        });
        wait_until("it has ended", || line.is_done());
        assert_eq!((audio.stats().late, audio.stats().started), (0, 2));
        audio.finish();
    });
    if let Some(heard) = heard {
        let start = onset(&heard.left).unwrap();
        assert_level(
            peak(&heard.left[start..start + frames(0.15)]),
            TONE / 4.0,
            0.05,
        );
        // All of the line's second is there, but for its fades.
        let windows = heard.left.chunks_exact(frames(0.01));
        let count = windows
            .filter(|window| amplitude(window, 500.0) > TONE / 8.0)
            .count();
        assert!((96..=101).contains(&count), "{count}");
    }
}

#[test]
#[ignore = "slow"]
fn a_sounds_time_moves_between_buffers_never_back_and_behind_the_mixer() {
    recorded(|| {
        let folder = Folder::new("on.VOICE.play = 'long.wav'");
        folder.tone("long.wav", 500.0, 8.0);
        let audio = folder.builder().build().unwrap();
        let line = audio_play!(VOICE; to = &audio);
        wait_until("it is heard", || line.time() > Some(1.0));
        let (mut times, mut lags, since) = (Vec::new(), Vec::new(), Instant::now());
        while times.last() < Some(&3.0) {
            let time = line.time().unwrap();
            times.push(time);
            lags.push((audio.voices()[0].time - time) / audio.stats().latency.as_secs_f64());
            sleep(0.001);
        }
        let moves = times.windows(2).filter(|pair| pair[1] > pair[0]).count();
        assert!(times.is_sorted() && moves > times.len() * 3 / 4);
        assert!(since.elapsed().as_secs_f64() > 0.9 * (3.0 - times[0]));
        lags.sort_by(f64::total_cmp);
        assert!(
            (0.5..1.2).contains(&lags[lags.len() / 2]),
            "{}",
            lags[lags.len() / 2]
        );
    });
}

/// The most that the virtual device's sink renders ahead, which its monitor gives out at once.
fn sink_latency() -> f64 {
    let (sinks, _) = succeed(
        Command::new("pactl")
            .args(["list", "sinks"])
            .env("LC_ALL", "C"),
    );
    let rest = sinks.split_once("configured ").unwrap().1;
    rest.split_once(' ').unwrap().0.parse::<f64>().unwrap() / 1e6
}

#[test]
fn a_sounds_time_is_that_of_the_sample_which_the_device_is_playing() {
    recorded(|| {
        // Each sample says its own time, as a share of 40 seconds.
        let folder = Folder::new("on.VOICE.play = 'ramp.wav'");
        let ramp = Vec::from_iter((0..frames(30.0)).map(|at| at as f32 / frames(40.0) as f32));
        write_wav(folder.join("ramp.wav"), RATE, &[&ramp]);
        let mut recorder = Command::new("parec")
            .args(["-d", "virtual.monitor", "--raw", "--format=float32ne"])
            .args(["--rate=48000", "--channels=2", "--latency-msec=2"])
            .env_remove("PULSE_LATENCY_MSEC")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let audio = folder.builder().build().unwrap();
        let line = audio_play!(VOICE; to = &audio);
        let mut pipe = recorder.stdout.take().unwrap();
        let mut error_until = |until: f64| {
            let mut errors = Vec::new();
            while line.time() < Some(until) {
                let mut frames = [[0; 4]; 2 * 48];
                pipe.read_exact(frames.as_flattened_mut()).unwrap();
                let recorded = 40.0 * f64::from(f32::from_ne_bytes(frames[95]));
                errors.push(recorded - line.time().unwrap_or_default());
            }
            errors.sort_by(f64::total_cmp);
            errors[errors.len() / 2]
        };
        error_until(1.0);
        // On a busy machine, the delay that the server reports takes some seconds to come right.
        let (unreported, mut errors) = (sink_latency(), Vec::new());
        let agrees = (2..25).any(|second| {
            errors.push(error_until(second.into()));
            errors[errors.len() - 1].abs() <= 0.005 + unreported
        });
        recorder.kill().unwrap();
        recorder.wait().unwrap();
        let found = format!("the recording is ahead by {errors:.4?}; the sink holds {unreported}");
        println!("{found}");
        assert!(agrees, "{found}");
    });
}

#[test]
#[ignore = "slow"]
fn an_input_and_a_generator_play_without_a_gap() {
    struct Hum(std::vec::IntoIter<f32>);
    impl tagtone::Generator for Hum {
        fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
            let pairs = channels[0].iter_mut().zip(&mut self.0);
            pairs.map(|(out, sample)| *out = sample).count()
        }
    }
    let heard = recorded(|| {
        let folder = Folder::new(
            "on.VOICE = { play = 'game:film', pan = -1 }\non.ENGINE = { play = 'game:hum', pan = 1 }",
        );
        let hum = |setup: &tagtone::Setup| Hum(sine(700.0, TONE, 2.0, setup.rate()).into_iter());
        let audio = folder.builder().generator("hum", hum).build().unwrap();
        let (mut film, samples) = (
            audio.input("film", 44_100, 1),
            sine(500.0, TONE, 2.0, 44_100),
        );
        let sounds = [
            audio_play!(VOICE; to = &audio),
            audio_play!(ENGINE; to = &audio),
        ];
        let mut rest = &samples[..];
        wait_until("all is pushed", || {
            rest = &rest[film.push(rest)..];
            rest.is_empty()
        });
        drop(film);
        wait_until("both end", || sounds.iter().all(tagtone::Sound::is_done));
        audio.finish();
    });
    for (side, hertz) in heard
        .into_iter()
        .flat_map(|heard| [(heard.left, 500.0), (heard.right, 700.0)])
    {
        let whole = &side[onset(&side).unwrap() + frames(0.5)..][..frames(1.4)];
        assert_level(amplitude(whole, hertz), TONE, 0.05);
        assert!(roughness(whole) < 0.003, "{}", roughness(whole));
    }
}

#[test]
fn a_smooth_param_reaches_a_sound_that_it_had_silenced_with_no_further_call() {
    isolated(|| {
        let folder = Folder::new(
            "param.on.smooth = 0.2\non.ENGINE = { play = \"500.wav\", by.param.on.fade = [[0.5, 0], [1, 1]] }",
        );
        let audio = folder.builder().build().unwrap();
        let hum = audio_play!(start ENGINE; to = &audio);
        wait_until("it keeps time", || hum.time() > Some(0.1));
        audio.set_param("on", 1.0);
        wait_until("it is at full level", || audio.voices()[0].gain == 1.0);
        audio.set_suspended(true);
        audio.finish();
        assert!(hum.is_done());
    });
}
