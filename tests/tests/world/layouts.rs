//! Mono and surround.

use std::f64::consts::FRAC_1_SQRT_2 as HALF;

use tagtone::prelude::*;
use tagtone::{Layout, Pose};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{around, cave};

const RULES: &str = r#"on.ENGINE = { play = "100.wav", distance = [5, 100] }
on.ALARM = { play = "300.wav", lfe_db = -6.0206 }
on.AMBIENCE.play = "bed.wav"
on."AMBIENCE WORLD" = { play = "bed.wav", stream = true }"#;

/// Each channel of `bed.wav` has a tone of its own.
const BED: [f64; 6] = [200.0, 400.0, 600.0, 800.0, 1_000.0, 1_200.0];

fn rig(layout: Layout) -> Rig {
    let (folder, bed) = (
        Folder::new(RULES),
        BED.map(|hertz| sine(hertz, TONE, 1.0, RATE)),
    );
    write_wav(
        folder.join("bed.wav"),
        RATE,
        &bed.each_ref().map(Vec::as_slice),
    );
    folder.rig_with(|builder| builder.layout(layout))
}

#[track_caller]
fn assert_gains(rig: &mut Rig, hertz: &[f64], expected: impl Fn(usize) -> Vec<f64>) {
    rig.render_all(0.1);
    let heard = rig.render_all(0.1);
    for (index, &hertz) in hertz.iter().enumerate() {
        let found = Vec::from_iter(heard.iter().map(|channel| amplitude(channel, hertz) / TONE));
        let expected = expected(index);
        let is_right = found.len() == expected.len()
            && found
                .iter()
                .zip(&expected)
                .all(|(a, b)| (a - b).abs() < 2e-3);
        assert!(is_right, "{hertz} Hz: {found:.3?}, not {expected:.3?}");
    }
}

#[test]
fn a_sound_plays_from_its_speaker_or_at_equal_power_from_the_two_nearest() {
    const LFE: f32 = f32::NAN;
    for (layout, speakers) in [
        (Layout::Quad, &[-45.0, 45.0, -135.0, 135.0][..]),
        (Layout::Surround51, &[-30.0, 30.0, 0.0, LFE, -110.0, 110.0]),
        (
            Layout::Surround71,
            &[-30.0, 30.0, 0.0, LFE, -150.0, 150.0, -90.0, 90.0],
        ),
    ] {
        let mut rig = rig(layout);
        audio_event!(start ENGINE; on = 1, to = &rig);
        for degrees in (-180..180).step_by(5).map(|degrees| degrees as f32) {
            rig.audio.set_emitter(1, Pose::at(around(degrees)));
            let nearest = |way: f32| {
                let all = speakers
                    .iter()
                    .map(|speaker| (way * (speaker - degrees)).rem_euclid(360.0).abs());
                all.enumerate()
                    .min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
                    .unwrap()
            };
            let [(left, behind), (right, ahead)] = [-1.0, 1.0].map(nearest);
            let (mut gains, angle) = (
                vec![0.0; speakers.len()],
                f64::from(90.0 * behind / (behind + ahead).max(1e-9)),
            );
            (gains[right], gains[left]) = angle.to_radians().sin_cos();
            assert_gains(&mut rig, &[100.0], |_| gains.clone());
        }
    }
}

#[test]
fn an_unpositioned_sound_has_the_front_pair_and_only_lfe_db_feeds_the_lfe() {
    let mut rig = rig(Layout::Surround51);
    audio_event!(start ENGINE; to = &rig);
    audio_event!(start ALARM; to = &rig);
    assert_gains(&mut rig, &[100.0, 300.0], |tone| {
        vec![1.0, 1.0, 0.0, 0.5 * tone as f64, 0.0, 0.0]
    });
}

#[test]
fn a_surround_file_keeps_its_channels_and_is_mixed_down_with_the_layout() {
    let down = |at: usize| {
        [
            [1.0, 0.0],
            [0.0, 1.0],
            [HALF; 2],
            [0.0; 2],
            [HALF, 0.0],
            [0.0, HALF],
        ][at]
            .to_vec()
    };
    for with in [&[][..], &[WORLD]] {
        let mut rig = rig(Layout::Surround71);
        audio_event!(start AMBIENCE; with = with, to = &rig);
        assert_gains(&mut rig, &BED, |own| {
            Vec::from_iter((0..8).map(|at| f64::from(at == own)))
        });
        assert_eq!(
            (rig.audio.voices().len(), rig.audio.stats().started),
            (1, 1)
        );
        rig.audio.set_layout(Layout::Stereo);
        assert_gains(&mut rig, &BED, |own| [down(own), vec![0.0; 6]].concat());
        audio_event!(stop AMBIENCE; to = &rig);
        rig.render_all(0.5);
        assert!(rig.renderer.is_silent());
    }
    let mut rig = rig(Layout::Stereo);
    audio_event!(start AMBIENCE; to = &rig);
    assert_gains(&mut rig, &BED, down);
}

#[test]
fn a_layout_that_the_output_lacks_is_mixed_down() {
    for (output, layout, degrees, expected) in [
        (Layout::Stereo, Layout::Surround51, 110.0, &[0.0, HALF][..]),
        (Layout::Stereo, Layout::Surround71, 0.0, &[HALF, HALF]),
        (Layout::Stereo, Layout::Mono, 90.0, &[HALF, HALF]),
        (Layout::Mono, Layout::Mono, 90.0, &[HALF]),
        (Layout::Device, Layout::Device, 90.0, &[0.0, 1.0]),
        (Layout::Quad, Layout::Device, 135.0, &[0.0, 0.0, 0.0, 1.0]),
        (
            Layout::Surround51,
            Layout::Quad,
            -135.0,
            &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
        ),
    ] {
        let mut rig = rig(output);
        rig.audio.set_layout(layout);
        audio_event!(start ENGINE; at = around(degrees), to = &rig);
        assert_gains(&mut rig, &[100.0], |_| expected.to_vec());
    }
}

#[test]
fn a_change_of_layout_keeps_a_sound_going_with_no_click() {
    let all = "stereo mono headphones quad 5.1 7.1 device"
        .split(' ')
        .map(|name| name.parse().unwrap());
    let mut rig = rig(Layout::Surround71);
    audio_event!(start ENGINE; at = around(100.0), to = &rig);
    let mut heard = rig.render_all(0.1);
    for layout in all
        .clone()
        .flat_map(|from| all.clone().flat_map(move |to| [from, to]))
    {
        rig.audio.set_layout(layout);
        let next = rig.render_all(0.037);
        assert!(next.iter().any(|channel| peak(channel) > 0.1), "{layout}");
        heard
            .iter_mut()
            .zip(next)
            .for_each(|(all, next)| all.extend(next));
    }
    heard
        .iter()
        .for_each(|channel| assert!(roughness(channel) < 0.001, "{}", roughness(channel)));
}

#[test]
fn the_reverb_surrounds_the_listener_with_the_power_that_it_has_in_stereo() {
    let tail = |output, layout| {
        let level = "zone.all = { box = [[-9, -9, -9], [9, 9, 9]], decay = 2 }";
        let mut rig =
            cave("on.HIT.play = 'click.wav'", level).rig_with(|builder| builder.layout(output));
        rig.audio.set_layout(layout);
        rig.audio.load_level("cave");
        audio_event!(HIT; at = [1.0, 0.0, 0.0], to = &rig);
        rig.render_all(0.15);
        Vec::from_iter(rig.render_all(1.0).iter().map(|channel| rms(channel)))
    };
    let stereo = tail(Layout::Stereo, Layout::Stereo)[0] / HALF;
    for (layout, speakers) in [
        (Layout::Quad, 4.0_f64),
        (Layout::Surround51, 5.0),
        (Layout::Surround71, 7.0),
    ] {
        let mut levels = tail(layout, layout);
        assert!(layout == Layout::Quad || levels.remove(3) == 0.0);
        levels
            .iter()
            .for_each(|&level| assert_level(level, stereo / speakers.sqrt(), 1.5));
    }
    assert_eq!(tail(Layout::Surround51, Layout::Stereo)[2..], [0.0; 4]);
}

#[test]
fn buffers_of_any_length_give_the_same_samples() {
    for layout in [Layout::Mono, Layout::Headphones, Layout::Surround51] {
        let [whole, pieces] = [9_000, 7].map(|piece| {
            let (mut rig, mut samples) = (rig(layout), vec![f32::NAN; 9_000]);
            audio_event!(start ENGINE; at = around(100.0), to = &rig);
            samples
                .chunks_mut(piece)
                .for_each(|piece| rig.renderer.render(piece));
            samples
        });
        assert!(whole == pieces && peak(&whole) > 0.1, "{layout}");
    }
}

#[test]
fn a_wav_that_names_no_speakers_has_those_of_a_flac() {
    for places in [
        &[0, 1, 4, 5][..],
        &[0, 1, 2, 4, 5],
        &[0, 1, 2, 3, 4, 5],
        &[0, 1, 2, 3, 4, 5, 6, 7],
    ] {
        let hertz = Vec::from_iter((0..places.len()).map(|channel| 200.0 * (channel + 1) as f64));
        let tones = Vec::from_iter(hertz.iter().map(|&hertz| sine(hertz, TONE, 1.0, RATE)));
        let folder = Folder::new(RULES);
        write_wav(
            folder.join("bed.wav"),
            RATE,
            &Vec::from_iter(tones.iter().map(Vec::as_slice)),
        );
        let named = std::fs::read(folder.join("bed.wav")).unwrap();
        let plain = [
            &named[..16],
            &[16, 0, 0, 0, 3, 0],
            &named[22..36],
            &named[60..],
        ]
        .concat();
        folder.write("bed.wav", plain);
        let mut rig = folder.rig_with(|builder| builder.layout(Layout::Surround71));
        audio_event!(start AMBIENCE; to = &rig);
        assert_gains(&mut rig, &hertz, |own| {
            Vec::from_iter((0..8).map(|at| f64::from(at == places[own])))
        });
    }
}
