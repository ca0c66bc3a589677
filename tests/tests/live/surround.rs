//! Layouts on a virtual device of four, six and eight channels.

use tagtone::Layout;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;

use crate::{is_child, on_device, run_child, sleep};

/// In the order of a WAV file. The LFE has no place.
const DEGREES: [&[f32]; 3] = [
    &[-45.0, 45.0, -135.0, 135.0],
    &[-30.0, 30.0, 0.0, f32::NAN, -110.0, 110.0],
    &[-30.0, 30.0, 0.0, f32::NAN, -150.0, 150.0, -90.0, 90.0],
];

fn hertz(channel: usize) -> f64 {
    500.0 + 200.0 * channel as f64
}

/// Plays each speaker's tone from its place, for a second in stereo, in surround, and on headphones.
fn play(channels: usize) {
    let degrees = DEGREES[channels / 2 - 2];
    let rule = |at: usize| {
        let lfe = if degrees[at].is_nan() { "0" } else { "false" };
        format!(
            "on.'ENGINE V{at}' = {{ play = \"{}.wav\", volume_db = -6.0206, lfe_db = {lfe} }}\n",
            hertz(at)
        )
    };
    let folder = Folder::new(&String::from_iter((0..channels).map(rule)));
    let audio = folder.builder().build().unwrap();
    for (at, degrees) in degrees.iter().enumerate() {
        let (sin, cos) = if degrees.is_nan() {
            0.0
        } else {
            degrees.to_radians()
        }
        .sin_cos();
        audio_event!(start ENGINE; at = [sin, 0.0, -cos], on = at, with = tagtone::Tag::named(&format!("V{at}")), to = &audio);
    }
    let surround = [Layout::Quad, Layout::Surround51, Layout::Surround71][channels / 2 - 2];
    for layout in [Layout::Stereo, surround, Layout::Headphones] {
        audio.set_layout(layout);
        sleep(1.5);
    }
    assert_eq!(
        (audio.stats().started, audio.stats().real_voices),
        (channels as u64, channels)
    );
    assert_eq!(folder.warnings(), [""; 0]);
}

#[test]
#[ignore = "slow"]
fn each_sound_comes_from_its_speaker_and_goes_on_through_changes_of_layout() {
    if is_child() {
        return play(
            std::env::var("VIRTUAL_DEVICE_CHANNELS")
                .unwrap()
                .parse()
                .unwrap(),
        );
    }
    for degrees in DEGREES {
        let folder = Folder::new("");
        let mut device = on_device(&folder.join("heard.wav"));
        device.env("VIRTUAL_DEVICE_CHANNELS", degrees.len().to_string());
        run_child(device);
        let heard = read_wav(folder.join("heard.wav"));
        let gain = |part: usize, channel: usize, tone| {
            amplitude(&heard[channel][part * 4_800..][..4_800], hertz(tone)) / (TONE / 2.0)
        };
        let all = || 0..degrees.len();
        let is_apart = |&part: &usize| {
            all().all(|channel| {
                all().all(|tone| {
                    // The LFE's tone stands ahead.
                    let is_there = channel == tone || degrees[tone].is_nan() && channel == 2;
                    (gain(part, channel, tone) - f64::from(is_there)).abs() < 0.02
                })
            })
        };
        let parts = 0..heard[0].len() / 4_800;
        let apart = Vec::from_iter(parts.clone().filter(is_apart));
        assert!(apart.len() >= 5, "{degrees:?}: {apart:?}");
        let is_in_front =
            |&part: &usize| all().all(|tone| gain(part, 0, tone) + gain(part, 1, tone) > 0.05);
        let front = Vec::from_iter(parts.filter(is_in_front));
        assert!(
            front[0] < apart[0] && front.last() > apart.last(),
            "{front:?}"
        );
    }
}
