//! How cleanly a sound plays at another rate or pitch.

use std::f64::consts::PI;

use tagtone::prelude::*;
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::*;

#[test]
fn resampling_is_clean_at_any_rate_and_pitch() {
    for (rate, semitones) in [
        (44_100, 0),
        (44_100, -4),
        (44_100, 4),
        (48_000, 7),
        (32_000, 0),
        (48_000, 12),
        (96_000, 0),
        (192_000, 3),
    ] {
        for hertz in [1_000.0, 5_000.0, 10_000.0] {
            let folder = Folder::new(&format!(
                "on.GUI = {{ play = 'a.wav', pitch_semitones = {semitones} }}"
            ));
            write_wav(folder.join("a.wav"), rate, &[&sine(hertz, 0.5, 0.1, rate)]);
            let mut rig = folder.rig();
            audio_event!(start GUI; to = &rig);
            let (sound, heard) = (
                rig.settled().left,
                hertz * (f64::from(semitones) / 12.0).exp2(),
            );
            let clarity = signal_to_noise(&sound, heard);
            assert!(
                clarity > if rate < 44_100 { 65.0 } else { 70.0 },
                "{clarity} dB for {hertz} Hz at {rate}, {semitones} up"
            );
            assert_level(amplitude(&sound, heard), 0.5, 0.6);
        }
    }
}

#[test]
fn a_tone_that_is_pitched_past_hearing_does_not_fold_back() {
    for rate in [44_100, 48_000] {
        let folder = Folder::new("on.GUI = { play = 'a.wav', pitch_semitones = 12 }");
        write_wav(
            folder.join("a.wav"),
            rate,
            &[&sine(15_000.0, 0.5, 0.1, rate)],
        );
        let mut rig = folder.rig();
        audio_event!(start GUI; to = &rig);
        let alias = db(peak(&rig.settled().left) / 0.5);
        assert!(alias < -80.0, "{alias} dB from {rate}");
    }
}

/// Half a second of a looping tone, with several seams, from a file of 44.1 kHz.
fn pitched(hertz: f64, semitones: f64, is_streamed: bool) -> Vec<f32> {
    let folder = Folder::new(&format!(
        "on.GUI = {{ play = 'a.wav', pitch_semitones = {semitones}, stream = {is_streamed} }}"
    ));
    write_wav(
        folder.join("a.wav"),
        44_100,
        &[&sine(hertz, 0.5, 0.1, 44_100)],
    );
    let mut rig = folder.rig();
    audio_event!(start GUI; to = &rig);
    rig.render(0.05);
    rig.render(0.5).left
}

#[test]
fn clips_and_streams_keep_seventy_decibels_from_an_octave_down_to_an_octave_up() {
    for semitones in (-8..=8).map(|step| 1.5 * f64::from(step)) {
        for (hertz, is_streamed) in [1e3, 5e3, 1e4]
            .into_iter()
            .flat_map(|hertz| [(hertz, false), (hertz, true)])
        {
            let sound = pitched(hertz, semitones, is_streamed);
            let heard = hertz * f64::from((semitones as f32 / 12.0).exp2());
            let clarity = signal_to_noise(&sound, heard);
            assert!(
                clarity > 70.0,
                "{clarity} dB for {hertz} Hz, {semitones} up, {is_streamed}"
            );
            assert_level(amplitude(&sound, heard), 0.5, 0.6);
        }
    }
}

#[test]
fn what_would_fold_back_below_twenty_kilohertz_is_eighty_decibels_down() {
    for (hertz, semitones) in [
        (21e3, 5.0),
        (19e3, 7.0),
        (17e3, 9.0),
        (14e3, 12.0),
        (1e4, 18.0),
        (7e3, 24.0),
        (4e3, 36.0),
    ] {
        for is_streamed in [false, true] {
            let alias = db(rms(&pitched(hertz, semitones, is_streamed)) / 0.5_f64.powf(1.5));
            assert!(
                alias < -80.0,
                "{alias} dB for {hertz} Hz, {semitones} up, {is_streamed}"
            );
        }
    }
}

#[test]
fn a_stereo_sound_at_a_point_is_its_mean_and_parts_without_a_click() {
    let [left, right] = [300.0, 500.0].map(|hertz| sine(hertz, 0.25, 1.0, RATE));
    let mean = Vec::from_iter(
        left.iter()
            .zip(&right)
            .map(|(left, right)| 0.5 * (left + right)),
    );
    let speeds = [(0, false), (-2, false), (7, false), (1, true)];
    for ((semitones, is_streamed), lowpass) in speeds
        .into_iter()
        .flat_map(|speed| [(speed, "900"), (speed, "false")])
    {
        let catalog = format!(
            "on.GUI = {{ play = 'a.wav', pitch_semitones = {semitones}, stream = {is_streamed}, lowpass_hz = {lowpass} }}
            on.'GUI SNOW'.spread = 360"
        );
        let [(mut rig, mut all), (_, mono)] =
            [&[&left[..], &right][..], &[&mean]].map(|channels| {
                let folder = Folder::new(&catalog);
                write_wav(folder.join("a.wav"), RATE, channels);
                let mut rig = folder.rig();
                audio_event!(start GUI; at = [0.5, 0.0, -0.5], to = &rig);
                let sound = rig.render(0.2);
                (rig, sound)
            });
        let errors = Vec::from_iter(all.right.iter().zip(&mono.right).map(|(a, b)| a - b));
        assert!(
            peak(&errors) < 5e-5 && peak(&mono.right) > 0.1,
            "{catalog}: {}",
            peak(&errors)
        );

        for context in [&[SNOW][..], &[]] {
            rig.audio.set_context(context);
            all.append(rig.render(0.2));
        }
        let (apart, speed) = (all.between(0.3, 0.4), (f64::from(semitones) / 12.0).exp2());
        assert!(amplitude(&apart.left, 300.0 * speed) > 0.1, "{catalog}");
        assert!(amplitude(&apart.left, 500.0 * speed) < 0.001, "{catalog}");
        let steady = roughness(&apart.left) + roughness(&apart.right);
        let changing = all.between(0.05, 0.6);
        assert!(
            roughness(&changing.left).max(roughness(&changing.right)) < steady,
            "{catalog}"
        );
    }
}

/// The peak of what lies below about 5 kHz.
fn low_peak(samples: &[f32]) -> f64 {
    let taps = (-48..=48).map(|at| {
        let at = f64::from(at) + 1e-9;
        (0.2 * PI * at).sin() / (PI * at) * (-(at / 14.0).powi(2)).exp()
    });
    let taps = Vec::from_iter(taps);
    let filtered = samples.windows(taps.len()).map(|window| {
        let terms = window.iter().zip(&taps);
        terms
            .map(|(&sample, tap)| f64::from(sample) * tap)
            .sum::<f64>()
            .abs()
    });
    filtered.fold(0.0, f64::max)
}

#[test]
fn a_bright_tone_glides_through_every_filter_without_a_tick() {
    for (hertz, stream) in [(12_000.0, false), (15_000.0, false), (15_000.0, true)] {
        let rule = format!(
            "on.ENGINE = {{ play = 'a.wav', stream = {stream}, by.param.x.pitch_semitones = [[0, 0], [48, 48]] }}"
        );
        let folder = Folder::new(&rule);
        write_wav(
            folder.join("a.wav"),
            44_100,
            &[&sine(hertz, 0.5, 1.0, 44_100)],
        );
        let mut rig = folder.rig();

        audio_event!(start ENGINE; to = &rig);
        rig.render(0.1);
        let mut sound = rig.render(0.01);
        for step in (0..120).chain((0..120).rev()) {
            audio_event!(update ENGINE; params(x = step as f32 / 4.0), to = &rig);
            sound.append(rig.render(0.01));
        }
        let down = -db(low_peak(&sound.left) / 0.5);

        assert!(down > 58.0, "{down} dB for {hertz} Hz");
    }
}

#[test]
fn a_file_of_a_low_rate_has_no_images_within_hearing() {
    for (rate, hertz) in [
        (22_050, 9_000.0),
        (22_050, 9_500.0),
        (11_025, 4_500.0),
        (32_000, 13_500.0),
    ] {
        for stream in [false, true] {
            let folder = Folder::new(&format!(
                "on.ENGINE = {{ play = 'a.wav', stream = {stream} }}"
            ));
            write_wav(folder.join("a.wav"), rate, &[&sine(hertz, 0.5, 1.0, rate)]);
            let mut rig = folder.rig();
            audio_event!(start ENGINE; to = &rig);
            let sound = rig.render(1.5).between(0.5, 1.5).left;
            assert_level(amplitude(&sound, hertz), 0.5, 0.3);
            let down = -db(amplitude(&sound, f64::from(rate) - hertz) / 0.5);

            assert!(down > 80.0, "{down} dB for {hertz} Hz at {rate}");
        }
    }
}
