//! Music on the beat, on a device.

use std::process::Command;

use tagtone::Audio;
use tagtone::prelude::*;
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::*;
use tagtone_tests::{succeed, wait_until, warnings};

use crate::clock::heard;
use crate::device::with_second_device;
use crate::{is_child, on_device, run_child};

/// Noise that never is zero, so that each sample shows where it came from.
fn noise(seconds: f64, seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    Vec::from_iter((0..frames(seconds)).map(|_| 0.1 + 0.2 * random.f32()))
}

/// Writes a file that is silent on the other side.
fn write_side(folder: &Folder, name: &str, side: usize, samples: &[f32]) {
    let silence = vec![0.0; samples.len()];
    let mut sides = [&silence[..]; 2];
    sides[side] = samples;
    write_wav(folder.join(name), RATE, &sides);
}

fn seconds(audio: &Audio) -> f64 {
    audio.music().map_or(0.0, |music| music.seconds())
}

#[test]
fn a_change_between_clips_falls_on_the_sample_of_its_bar() {
    change_on_the_bar(false);
}

#[test]
#[ignore = "slow"]
fn a_change_between_streams_falls_on_the_sample_of_its_bar() {
    change_on_the_bar(true);
}

fn change_on_the_bar(stream: bool) {
    // At 133 bpm, a bar of two beats is no whole number of frames.
    let bar = 2.0 * 60.0 / 133.0 * f64::from(RATE);
    let (old, new) = (noise(20.0, 1), noise(20.0, 2));
    let folder = || {
        let folder = Folder::new(&format!(
            "music.MENU = {{ layer.a = {{ play = 'old.wav', stream = {stream} }}, bpm = 133, beats_per_bar = 2 }}
            music.COMBAT = {{ layer.a = {{ play = 'new.wav', stream = {stream} }}, bpm = 60, quantize = 'bar' }}"
        ));
        write_side(&folder, "old.wav", 0, &old);
        write_side(&folder, "new.wav", 1, &new);
        folder
    };
    let Some(sound) = heard(folder, |audio| {
        audio.set_context(&[MENU]);
        wait_until("the old music plays", || seconds(audio) > 0.3);
        audio.set_context(&[COMBAT]);
        wait_until("the new music plays", || {
            (audio.music()).is_some_and(|music| music.bpm() == Some(60.0) && music.seconds() > 0.6)
        });
    }) else {
        return;
    };
    let (start, join) = (onset(&sound.left).unwrap(), onset(&sound.right).unwrap());
    // Which bar it takes is up to the machine.
    let bars = ((join - start) as f64 / bar).round().max(1.0);
    assert_eq!(join - start, (bars * bar).round() as usize);
    assert!(sound.left[start..join] == old[..join - start]);
    assert!(sound.right[join..][..frames(0.5)] == new[..frames(0.5)]);
    assert_eq!(peak(&sound.left[join + frames(0.0051)..]), 0.0);
}

#[test]
#[ignore = "slow"]
fn stems_are_in_step_after_the_device_was_lost() {
    if !is_child() {
        return drop(run_child(on_device(&Folder::new("").join("first.wav"))));
    }
    let folder = Folder::new(
        "[music.default]\nplay = 'left.wav'\nbpm = 120\nbars = 1
        layer.drums = { play = 'right.wav', stream = true, by.param.on.fade = [[0, 0], [1, 1]] }",
    );
    let track = noise(2.0, 3);
    write_side(&folder, "left.wav", 0, &track);
    write_side(&folder, "right.wav", 1, &track);
    let audio = folder.builder().build().unwrap();
    let beats = audio.subscribe(&[MUSIC]);
    let pass_beats = |count: usize| {
        let is_beat = |notice: &tagtone::Notice| matches!(notice, tagtone::Notice::Beat { .. });
        beats.drain().for_each(drop);
        let mut passed = 0;
        wait_until("the beats have passed", || {
            passed += beats.drain().filter(is_beat).count();
            passed >= count
        });
    };
    audio.set_param("on", 1.0);
    pass_beats(2);

    succeed(Command::new("sh").args(["-c", "kill -9 $VIRTUAL_DEVICE_PID"]));
    wait_until("the loss is noticed", || {
        !warnings::containing("no sound device").is_empty()
    });
    audio.set_param("on", 0.0);
    pass_beats(2);
    audio.set_param("on", 1.0);
    let sound = with_second_device("default", &folder, || {
        wait_until("sound returns", || {
            !warnings::containing("has appeared").is_empty()
        });
        pass_beats(8);
        audio.finish();
    });
    // Longer than the track, so a join lies in it.
    let end = sound.left.iter().rposition(|&sample| sample > 0.05);
    let last = end.unwrap() - frames(2.3)..end.unwrap() - frames(0.2);
    assert!(sound.left[last.clone()] == sound.right[last.clone()]);
    let heard = &sound.left[last];
    let repeats = track.repeat(3);
    assert!(repeats.windows(heard.len()).any(|part| part == heard));
}
