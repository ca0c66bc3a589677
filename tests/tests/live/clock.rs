//! What is exact offline is exact on a device.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use tagtone::Audio;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::wait_until;

use crate::{is_child, on_device, run_child, sleep};

/// What the device has played of `scene`. None in the process that plays it.
pub fn heard(folder: impl FnOnce() -> Folder, scene: impl FnOnce(&Audio)) -> Option<Stereo> {
    if is_child() {
        let folder = folder();
        let audio = folder.builder().build().unwrap();
        let loading = audio.preload(&[]);
        wait_until("the device plays", || {
            loading.is_done() && !audio.stats().latency.is_zero()
        });

        scene(&audio);
        audio.finish();
        return None;
    }
    let recording = Folder::new("");
    run_child(on_device(&recording.join("out.wav")));
    Some(Stereo::read(recording.join("out.wav")))
}

#[test]
#[ignore = "slow"]
fn a_sine_cut_into_three_tracks_plays_without_a_seam() {
    three_tracks(RATE);
}

#[test]
#[ignore = "slow"]
fn three_tracks_at_another_rate_than_the_devices_have_no_seam_either() {
    three_tracks(44_100);
}

fn three_tracks(rate: u32) {
    let whole = sine(440.0, TONE, 12.0, rate);
    // The second is long enough to be streamed.
    let cuts = [
        0,
        rate as usize + 17,
        11 * rate as usize + 3_003,
        whole.len(),
    ];
    let folder = || {
        let folder = Folder::new("music.COMBAT = { play = 'part?.wav', pick = 'sequence' }");
        for (index, cut) in cuts.windows(2).enumerate() {
            write_wav(
                folder.join(&format!("part{index}.wav")),
                rate,
                &[&whole[cut[0]..cut[1]]],
            );
        }
        folder
    };
    let Some(sound) = heard(folder, |audio| {
        audio.set_context(&[COMBAT]);
        wait_until("the playlist has come round", || audio.stats().started >= 5);
    }) else {
        return;
    };
    // The sine's sudden start rings in the resampler. Unresampled, its first sample is zero.
    let (start, ringing) = match rate {
        RATE => (onset(&sound.left).unwrap() - 1, 0),
        _ => (onset(&sound.left).unwrap(), 16),
    };
    let pairs = sound.left[start..][..frames(12.5)]
        .iter()
        .zip(sine(440.0, TONE, 12.5, RATE));
    let errors = Vec::from_iter(pairs.skip(ringing).map(|(a, b)| a - b));
    assert!(peak(&errors) < 1e-4, "{}", peak(&errors));
}

/// Left and right begin with a step each, of which one is `delay = 0.25` late.
fn steps(rules: &str) -> Folder {
    let folder = Folder::new(rules);
    write_wav(folder.join("left.wav"), RATE, &[&[0.25; 480], &[0.0; 480]]);
    write_wav(folder.join("right.wav"), RATE, &[&[0.0; 480], &[0.25; 480]]);
    folder
}

#[test]
fn a_quarter_of_a_second_is_12_000_frames_between_layers_and_within_together() {
    let rules = "defaults.loop = false
 on.HIT.layer = { a.play = 'left.wav', b = { play = 'right.wav', delay = 0.25 } }
        on.GUI.play = 'left.wav'
        on.DOOR = { play = 'right.wav', delay = 0.25 }";
    let Some(sound) = heard(
        || steps(rules),
        |audio| {
            for round in 0..6 {
                match round % 2 {
                    0 => audio_event!(start HIT; to = audio),
                    _ => audio.together(|| {
                        audio_event!(start GUI; to = audio);
                        audio_event!(start DOOR; to = audio);
                    }),
                }
                wait_until("they have ended", || {
                    let stats = audio.stats();
                    stats.started == (3 * round + 3) / 2
                        && stats.real_voices + stats.virtual_voices == 0
                });
                sleep(0.0137);
            }
        },
    ) else {
        return;
    };
    let onsets = |side: &[f32]| {
        Vec::from_iter((1..side.len()).filter(|&at| side[at - 1] < 0.1 && side[at] >= 0.1))
    };
    let (left, right) = (onsets(&sound.left), onsets(&sound.right));
    let delays = Vec::from_iter(right.iter().zip(&left).map(|(right, left)| right - left));
    assert_eq!(delays, [12_000; 6]);
}

static IS_STALLED: AtomicBool = AtomicBool::new(false);

/// Stands in for the C library's, so that a file called `slow.wav` can stall as a disk would.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C" fn read(file: c_int, buffer: *mut c_void, length: usize) -> isize {
    unsafe extern "C" {
        fn readv(file: c_int, parts: *const [usize; 2], count: c_int) -> isize;
    }
    let is_slow = || {
        std::fs::read_link(format!("/proc/self/fd/{file}"))
            .is_ok_and(|path| path.ends_with("slow.wav"))
    };
    while IS_STALLED.load(SeqCst) && is_slow() {
        sleep(0.002);
    }
    // SAFETY: one part is a pointer and a length, for which the caller answers.
    unsafe { readv(file, &[buffer.expose_provenance(), length], 1) }
}

#[test]
#[ignore = "slow"]
fn two_streamed_layers_are_in_step_after_one_has_stalled() {
    let folder = || {
        let folder = Folder::new(
            "on.MUSIC = { stream = true, layer.a.play = 'fast.wav', layer.b.play = 'slow.wav' }",
        );
        let mut random = fastrand::Rng::with_seed(1);
        let noise = Vec::from_iter((0..frames(20.0)).map(|_| 0.1 + 0.2 * random.f32()));
        let silence = vec![0.0; noise.len()];
        write_wav(folder.join("fast.wav"), RATE, &[&noise, &silence]);
        write_wav(folder.join("slow.wav"), RATE, &[&silence, &noise]);
        folder
    };
    let Some(sound) = heard(folder, |audio| {
        audio_event!(start MUSIC; to = audio);
        wait_until("it plays", || audio.stats().real_voices == 1);
        sleep(0.3);
        IS_STALLED.store(true, SeqCst);
        wait_until("one has run dry", || audio.stats().stream_underruns > 0);
        sleep(0.5);
        IS_STALLED.store(false, SeqCst);
        sleep(1.5);
    }) else {
        return;
    };
    let sides = || sound.left.iter().zip(&sound.right);
    let alone = sides().filter(|&(&left, &right)| left > 0.05 && right == 0.0);
    assert!(alone.count() > frames(0.2));
    let end = sound
        .left
        .iter()
        .rposition(|&sample| sample > 0.05)
        .unwrap();
    let last = end - frames(0.3)..end;
    assert!(sound.left[last.clone()] == sound.right[last]);
}
