//! Sound that the game works out on the audio thread.

use std::f64::consts::TAU;
use std::sync::{Arc, Mutex};

use tagtone::prelude::*;
use tagtone::{Ending, Generator, audio_play};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::warnings;

use crate::{endings, noise, tones};

type Told = Arc<Mutex<Vec<(String, f32)>>>;

/// A tone at its param `hz`.
#[derive(Default)]
struct Motor {
    rate: f64,
    hertz: f64,
    phase: f64,
    told: Told,
}

impl Generator for Motor {
    fn set(&mut self, param: &str, value: f32) {
        self.told.lock().unwrap().push((param.into(), value));
        if param == "hz" {
            self.hertz = value.into();
        }
    }

    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        for sample in channels[0].iter_mut() {
            *sample = (TONE * (TAU * self.phase).sin()) as f32;
            self.phase += self.hertz / self.rate;
        }
        channels[0].len()
    }
}

fn with_motor(catalog: &str) -> (Rig, Told) {
    let told = Told::default();
    let shared = told.clone();
    let make = move |setup: &tagtone::Setup| Motor {
        rate: setup.rate().into(),
        told: shared.clone(),
        ..Motor::default()
    };
    let rig = Folder::new(catalog).rig_with(|builder| builder.generator("motor", make));
    (rig, told)
}

/// Plays these channels, and then does what `then` does.
struct Tape {
    planes: Vec<Vec<f32>>,
    then: fn(&mut [f32]) -> usize,
}

impl Generator for Tape {
    fn channels(&self) -> usize {
        self.planes.len()
    }

    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        let count = channels[0].len().min(self.planes[0].len());
        for (channel, plane) in channels.iter_mut().zip(&mut self.planes) {
            channel[..count].copy_from_slice(plane.drain(..count).as_slice());
        }
        match count < channels[0].len() {
            true => count + (self.then)(&mut channels[0][count..]),
            false => count,
        }
    }
}

fn with_tape(
    folder: Folder,
    name: &str,
    planes: &[Vec<f32>],
    then: fn(&mut [f32]) -> usize,
) -> Rig {
    let planes = planes.to_vec();
    let make = move |_: &_| Tape {
        planes: planes.clone(),
        then,
    };
    folder.rig_with(|builder| builder.generator(name, make))
}

#[test]
fn a_generator_sounds_as_a_stream_of_its_samples_does_and_ends_when_it_gives_fewer() {
    let planes = [noise(9_000, 1), noise(9_000, 2)];
    for keys in [
        "delay = 0.01",
        "pitch_semitones = 7, lowpass_hz = 900, spread = 90",
        "pitch_semitones = 48",
        "pitch_semitones = -5, length = 0.1, fade_out = 0.03",
    ] {
        for channels in 1..=2 {
            let heard = |play: &str| {
                let rule = format!("on.GUI = {{ play = '{play}', stream = true, {keys} }}");
                let (folder, planes) = (Folder::new(&rule), &planes[..channels]);
                let slices = Vec::from_iter(planes.iter().map(Vec::as_slice));
                write_wav(folder.join("a.wav"), RATE, &slices);
                let mut rig = with_tape(folder, "tape", planes, |_| 0);
                let notices = rig.audio.subscribe(&[]);
                audio_event!(GUI; at = [2.0, 0.0, -1.0], to = &rig);
                let heard = rig.render(0.4);
                assert_eq!(endings(&notices), [Ending::Finished]);
                heard
            };
            let made = heard("game:tape");
            assert!(!made.is_silent() && made == heard("a.wav"), "{keys}");
        }
    }
}

#[test]
fn it_gets_each_param_before_its_first_frame_and_then_only_changes() {
    let (mut rig, told) = with_motor("param.hz.default = 300\non.ENGINE.play = 'game:motor'");
    let take = || {
        let mut told = std::mem::take(&mut *told.lock().unwrap());
        told.sort_by(|a, b| a.0.cmp(&b.0));
        Vec::from_iter(
            told.into_iter()
                .map(|(name, value)| format!("{name}={value}")),
        )
    };
    rig.audio.set_param("wetness", 1.0);
    rig.audio.set_emitter_param(7, "gear", 2.0);
    audio_event!(start ENGINE; on = 7, params(load = 0.5), to = &rig);
    assert!(signal_to_noise(&rig.render(0.05).left, 300.0) > 100.0);
    assert_eq!(take(), ["gear=2", "hz=300", "load=0.5", "wetness=1"]);

    rig.audio.set_param("hz", 400.0);
    assert_eq!(tones(&rig.settled(), &[300, 400]), [400]);
    rig.audio.set_emitter_param(7, "hz", 500.0);
    assert_eq!(tones(&rig.settled(), &[400, 500]), [500]);
    audio_event!(update ENGINE; on = 7, params(hz = 600.0, load = 0.5), to = &rig);
    rig.audio.set_param("hz", 100.0);
    assert_eq!(tones(&rig.settled(), &[100, 500, 600]), [600]);
    assert_eq!(take(), ["hz=400", "hz=500", "hz=600"]);
    assert_eq!(warnings::containing("`wetness`"), [""; 0]);
}

#[test]
fn each_voice_has_its_own_which_is_kept_through_pauses_of_any_length_and_finish_stops_it() {
    let (mut rig, _) = with_motor("on.ENGINE.play = 'game:motor'");
    let first = audio_play!(ENGINE; params(hz = 300.0), to = &rig);
    audio_event!(start ENGINE; params(hz = 500.0), to = &rig);
    let mut heard = rig.render(0.05);
    for pause in [0.0, 0.001, 0.004, 0.008, 0.3] {
        first.set_paused(true);
        heard.append(rig.render(pause));
        first.set_paused(false);
        first.seek(9.0);
        heard.append(rig.render(0.05));
        let now = rig.render(0.1);
        assert_eq!(tones(&now, &[300, 500]), [300, 500]);
        heard.append(now);
    }
    assert!(roughness(&heard.left[1..]) < 0.004 && first.duration().is_none());
    rig.audio.finish();
    rig.render(0.1);
    assert!(rig.renderer.is_silent() && first.is_done());
}

#[test]
fn unmixed_a_started_one_rests_and_a_one_shot_ends() {
    let (mut rig, _) = with_motor("on.ENGINE.play = 'game:motor'");
    let shot = audio_play!(ENGINE; params(hz = 300.0), to = &rig);
    let hum = audio_play!(start ENGINE; params(hz = 400.0), to = &rig);
    let far = audio_play!(ENGINE; at = [1e6, 0.0, 0.0], to = &rig);
    rig.render(0.1);
    assert!(far.is_done() && !shot.is_done());
    rig.audio.bus("master").set_muted(true);
    rig.render(0.1);
    hum.set_param("hz", 500.0);
    rig.audio.bus("master").set_muted(false);
    assert_eq!(tones(&rig.settled(), &[300, 400, 500]), [500]);
    assert!(shot.is_done());
}

#[test]
fn one_that_panics_or_gives_nan_is_taken_out_with_one_warning_and_no_click() {
    type Fault = fn(&mut [f32]) -> usize;
    let faults: [(_, Fault); 3] = [
        ("panicky", |_| panic!("out of fuel")),
        ("undefined", |rest| {
            rest.fill(f32::NAN);
            usize::MAX / 2
        }),
        ("infinite", |rest| {
            rest.fill(f32::INFINITY);
            rest.len()
        }),
    ];
    for (name, fault) in faults {
        let folder = Folder::new(&format!(
            "on.ENGINE.play = 'game:{name}'\non.GUI.play = \"900.wav\""
        ));
        let mut rig = with_tape(folder, name, &[sine(100.0, TONE, 0.1025, RATE)], fault);
        let notices = rig.audio.subscribe(&[ENGINE]);
        audio_event!(start ENGINE; to = &rig);
        audio_event!(ENGINE; to = &rig);
        let heard = rig.render(1.5);
        assert!(peak(&heard.left) > 0.49 && heard.between(0.12, 1.5).is_silent());
        assert!(roughness(&heard.left) < 0.01, "{}", roughness(&heard.left));
        assert_eq!(endings(&notices), [Ending::Failed; 2]);
        assert_eq!(warnings::containing(&format!("`{name}`")).len(), 1);
        audio_event!(GUI; to = &rig);
        assert_eq!(tones(&rig.settled(), &[900]), [900]);
    }
}

#[test]
fn one_that_cannot_be_made_fails_with_one_warning() {
    let folder = Folder::new("on.ENGINE.play = 'game:unmade'\nmusic.default.play = 'game:triple'");
    let mut rig = folder.rig_with(|builder| {
        let triple = |_: &_| Tape {
            planes: vec![vec![0.5; 100]; 3],
            then: |_| 0,
        };
        (builder.generator("triple", triple))
            .generator("unmade", |_| -> Motor { panic!("no parts") })
    });
    audio_event!(start ENGINE; to = &rig);
    assert!(rig.render(2.0).is_silent() && rig.renderer.is_silent());
    let told = [
        warnings::containing("`unmade`"),
        warnings::containing("`triple`"),
    ]
    .concat();
    assert!(told.len() == 2 && told[0].contains("no parts") && told[1].contains("3 channels"));
}
