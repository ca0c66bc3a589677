//! Samples that the game pushes as they come.

use std::f64::consts::TAU;

use tagtone::prelude::*;
use tagtone::{Input, Pose, audio_play};
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::warnings;

use crate::{noise, tones};

const CHAT: &str = "on.VOICE.play = 'game:chat'";

/// A tone that is pushed piece by piece.
struct Talker {
    input: Input,
    /// Cycles in a frame.
    pitch: f64,
    pushed: u64,
}

impl Talker {
    fn new(input: Input, hertz: f64, rate: u32) -> Self {
        Self {
            input,
            pitch: hertz / f64::from(rate),
            pushed: 0,
        }
    }

    fn push(&mut self, frames: u64) -> usize {
        let sample = |at| (TONE * (TAU * self.pitch * at as f64).sin()) as f32;
        let samples = Vec::from_iter((self.pushed..self.pushed + frames).map(sample));
        let taken = self.input.push(&samples);
        self.pushed += taken as u64;
        taken
    }
}

/// Each pushes 10 ms at a time.
fn talk(rig: &mut Rig, talkers: &mut [&mut Talker], seconds: f64) -> Stereo {
    let mut heard = Stereo::default();
    for _ in 0..(seconds * 100.0).round() as usize {
        (talkers.iter_mut()).for_each(|talker| assert_eq!(talker.push(480), 480));
        heard.append(rig.render(0.01));
    }
    heard
}

/// The longest delay in seconds, of a tone in pushes of 1 to 50 ms. Its phase tells which frame is heard.
fn longest_delay(rate: u32, clock: f64, pushes_ahead: bool, seconds: f64) -> f64 {
    const HERTZ: f64 = 2.0;
    let mut rig = Rig::new(CHAT);
    let mut input = rig.audio.input("chat", rate, 2);
    audio_event!(start VOICE; to = &rig);
    let (mut random, per_second) = (fastrand::Rng::with_seed(rate.into()), f64::from(rate));
    let (mut now, mut pushed, mut longest, mut piece) = (0, 0, 0.0_f64, Vec::new());
    let turn = |frame: u64| TAU * HERTZ * frame as f64 / per_second;
    while now < frames(seconds) {
        let step = random.usize(frames(0.001)..=frames(0.05));
        let until = now + step * usize::from(pushes_ahead);
        let due = (until as f64 / f64::from(RATE) * clock * per_second) as u64;
        piece.clear();
        piece.extend((pushed..due).flat_map(|at| {
            <[f64; 2]>::from(turn(at).sin_cos()).map(|sample| (TONE * sample) as f32)
        }));
        assert_eq!(input.push(&piece), piece.len());
        let heard = rig.render(step as f64 / f64::from(RATE));
        if now > frames(0.15) {
            for (left, right) in heard.left.iter().zip(&heard.right) {
                let level = f64::from(left * left + right * right).sqrt();
                assert!((level / TONE - 1.0).abs() < 0.01, "a gap at frame {now}");
            }
            let phase = f64::from(heard.left[0]).atan2(heard.right[0].into());
            longest = longest.max((turn(due) - phase).rem_euclid(TAU) / TAU / HERTZ);
        }
        (now, pushed) = (now + step, due);
    }
    longest
}

#[test]
#[ignore = "slow"]
fn uneven_pushes_from_a_clock_that_is_off_play_ten_minutes_with_no_gap_and_little_delay() {
    for (rate, clock, pushes_ahead, seconds) in [
        (16_000, 1.001, false, 600.0),
        (16_000, 0.999, false, 600.0),
        (48_000, 1.001, true, 90.0),
        (44_100, 0.999, true, 90.0),
    ] {
        let delay = longest_delay(rate, clock, pushes_ahead, seconds);
        eprintln!("at {rate} and {clock}, the longest delay is {delay:.4} s");
        assert!((0.02..=0.1).contains(&delay), "{delay} at {rate}, {clock}");
    }
}

#[test]
fn a_steady_input_comes_out_bit_for_bit_however_its_frames_are_split() {
    let mut rig = Rig::new(CHAT);
    let mut input = rig.audio.input("chat", RATE, 2);
    audio_event!(start VOICE; to = &rig);
    let (samples, mut heard) = (noise(2 * frames(5.0), 1), Stereo::default());
    for piece in samples.chunks(960) {
        let (first, second) = piece.split_at(333);
        assert_eq!(input.push(first) + input.push(second), 960);
        heard.append(rig.render(0.01));
    }
    let (sent, delay) = (
        Stereo::from_interleaved(&samples),
        onset(&heard.left).unwrap() - 1,
    );
    assert!((frames(0.03)..frames(0.06)).contains(&delay), "{delay}");
    let span = frames(0.01)..frames(4.9);
    assert!(heard.left[delay..][span.clone()] == sent.left[span.clone()]);
    assert!(heard.right[delay..][span.clone()] == sent.right[span]);
}

#[test]
fn an_input_that_runs_dry_fades_and_after_a_burst_it_catches_up() {
    let mut rig = Rig::new(CHAT);
    let mut talker = Talker::new(rig.audio.input("chat", RATE, 1), 310.0, RATE);
    let sound = audio_play!(VOICE; to = &rig);
    let mut heard = talk(&mut rig, &mut [&mut talker], 0.5);
    heard.append(rig.render(0.2));
    assert!(heard.between(0.6, 0.7).is_silent() && !sound.is_done());
    talker.push(frames(0.18) as u64);
    heard.append(talk(&mut rig, &mut [&mut talker], 1.5));
    assert_level(amplitude(&heard.between(2.1, 2.2).left, 310.0), TONE, 0.01);
    // What is left to play is its delay.
    drop(talker);
    heard.append(rig.render(0.1));
    assert!(rig.render(0.1).is_silent() && sound.is_done());
    assert!(roughness(&heard.left) < 0.003, "{}", roughness(&heard.left));
}

#[test]
fn a_film_that_pushes_all_that_is_taken_keeps_its_pitch_and_its_pace_even_while_muted() {
    let mut rig = Rig::new(CHAT);
    let mut film = Talker::new(rig.audio.input("chat", RATE, 1), 1000.0, RATE);
    assert_eq!(film.push(RATE.into()), frames(0.25));
    let sound = audio_play!(VOICE; to = &rig);
    let mut play = |rig: &mut Rig, seconds: f64| {
        let (before, mut heard) = (film.pushed, Stereo::default());
        for _ in 0..(seconds * 50.0) as usize {
            film.push(frames(0.3) as u64);
            heard.append(rig.render(0.02));
        }
        let pace = (film.pushed - before) as f64 / frames(seconds) as f64;
        assert!((pace - 1.0).abs() < 0.03, "{pace}");
        heard.between(0.2, seconds)
    };
    assert!(signal_to_noise(&play(&mut rig, 5.0).left, 1000.0) > 100.0);
    rig.audio.bus("master").set_muted(true);
    assert!(play(&mut rig, 3.0).is_silent());
    rig.audio.bus("master").set_muted(false);
    assert!(signal_to_noise(&play(&mut rig, 3.0).left, 1000.0) > 100.0);
    assert!(sound.duration().is_none() && sound.time() > Some(10.9));
}

#[test]
fn each_emitter_has_its_own_input_in_its_own_place_until_it_is_despawned() {
    let mut rig = Rig::new(CHAT);
    let [mut ann, mut bob] = [(1, 400.0, -5.0), (2, 700.0, 5.0)].map(|(player, hertz, x)| {
        let pose = Pose::at([x, 0.0, 0.0]).velocity([20.0, 0.0, 0.0]);
        rig.audio.set_emitter(player, pose);
        audio_event!(VOICE; on = player, to = &rig);
        Talker::new(
            rig.audio.emitter_input(player, "chat", RATE, 1),
            hertz,
            RATE,
        )
    });
    let heard = talk(&mut rig, &mut [&mut ann, &mut bob], 0.5).between(0.1, 0.5);
    assert!((frequency(&heard.left) - 400.0).abs() < 0.1);
    assert!((frequency(&heard.right) - 700.0).abs() < 0.1);
    rig.audio.despawn(1);
    let heard = talk(&mut rig, &mut [&mut bob], 0.3).between(0.1, 0.3);
    assert_eq!(tones(&heard, &[400, 700]), [700]);
    assert_eq!((ann.push(10), rig.audio.voices().len()), (0, 1));
}

#[test]
fn a_started_sound_waits_for_its_input_and_goes_on_with_the_next() {
    let mut rig = Rig::new("on.VOICE.play = 'game:intercom'");
    audio_event!(start VOICE; on = 7, to = &rig);
    assert!(rig.render(0.1).is_silent());
    let mut older = None;
    for (hertz, is_dropped) in [(400, true), (700, false), (900, true)] {
        let input = rig.audio.emitter_input(7, "intercom", RATE, 1);
        let mut talker = Talker::new(input, hertz.into(), RATE);
        let heard = talk(&mut rig, &mut [&mut talker], 0.4).between(0.2, 0.4);
        assert_eq!(tones(&heard, &[400, 700, 900]), [hertz]);
        older = (!is_dropped).then_some(talker);
        rig.render(0.7);
    }
    assert!(older.is_none() && rig.audio.voices().is_empty());
    assert_eq!(warnings::containing("intercom").len(), 1);
}

#[test]
fn what_was_pushed_long_before_is_not_played_and_an_unheard_sound_ends_with_its_input() {
    let mut rig = Rig::new(CHAT);
    let mut talker = Talker::new(rig.audio.input("chat", RATE, 1), 400.0, RATE);
    talk(&mut rig, &mut [&mut talker], 1.0);
    rig.render(1.0);
    let near = audio_play!(VOICE; to = &rig);
    let far = audio_play!(start VOICE; at = [1e6, 0.0, 0.0], to = &rig);
    assert!(rig.render(0.2).is_silent());
    near.stop();
    rig.render(0.1);
    talker.push(1_000);
    drop(talker);
    rig.render(0.8);
    assert!(far.is_done() && rig.renderer.is_silent());
}

#[test]
fn surround_is_mixed_down_bad_samples_are_silence_and_finish_stops_it() {
    let mut rig = Rig::new(CHAT);
    let mut input = rig.audio.input("chat", RATE, 6);
    audio_event!(VOICE; to = &rig);
    let frame = |centre| [f32::NAN, f32::INFINITY, centre, 1.0, 0.0, 0.0];
    let samples = Vec::from_iter(sine(500.0, TONE, 0.25, RATE).into_iter().flat_map(frame));
    assert_eq!(input.push(&samples), samples.len());
    let heard = rig.settled();
    assert_level(amplitude(&heard.right, 500.0), TONE / 2_f64.sqrt(), 0.01);
    assert!(heard.left == heard.right && signal_to_noise(&heard.left, 500.0) > 100.0);
    rig.audio.finish();
    rig.render(0.1);
    assert!(rig.renderer.is_silent());
}

#[test]
fn an_input_with_no_rate_or_no_channels_takes_nothing_and_warns_once() {
    let mut rig = Rig::new(CHAT);
    for (name, rate, channels) in [
        ("rateless", 0, 1),
        ("hollow", RATE, 0),
        ("vast", RATE, usize::MAX),
    ] {
        for _ in 0..2 {
            assert_eq!(rig.audio.input(name, rate, channels).push(&[0.5; 64]), 0);
        }
        rig.render(0.01);
        assert_eq!(warnings::containing(&format!("`{name}`")).len(), 1);
    }
}
