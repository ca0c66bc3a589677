//! Convolution, on a bus and in a zone.

use tagtone::Pose;

use super::*;

const KEYS: &str = "type = 'convolution'\nresponse = 'hall.wav'";

#[test]
fn it_is_the_direct_sum_with_no_delay() {
    let input = [crate::noise(5_000, 1), crate::noise(5_000, 2)];
    for (length, rate, is_stereo) in [
        (1, 48_000, false),
        (256, 44_100, true),
        (257, 48_000, true),
        (4_096, 96_000, false),
        (4_097, 48_000, true),
        (40_000, 44_100, true),
    ] {
        let scaled = |seed| {
            Vec::from_iter(
                crate::noise(length, seed)
                    .iter()
                    .map(|x| x / (length as f32).sqrt()),
            )
        };
        let (response, folder) = ([scaled(3), scaled(3 + u64::from(is_stereo))], folder(KEYS));
        write_wav(
            folder.join("hall.wav"),
            rate,
            &[&response[0][..], &response[1]][..1 + usize::from(is_stereo)],
        );
        let heard = render(
            &folder,
            folder.builder(),
            &[&input[0], &input[1]],
            (rate, 333),
            6_000 + length,
        );
        for ((heard, input), response) in
            [heard.left, heard.right].iter().zip(&input).zip(&response)
        {
            let sum = |at: usize| {
                let taps = at.saturating_sub(input.len() - 1)..length.min(at + 1);
                taps.map(|tap| f64::from(response[tap]) * f64::from(input[at - tap]))
                    .sum::<f64>() as f32
            };
            let some = Vec::from_iter(heard.iter().copied().step_by(97));
            let error = db(distance(&some, (0..).step_by(97).map(sum)) / peak(heard));
            assert!(error < -110.0, "{error} dB with {length} frames");
        }
    }
}

#[test]
fn a_response_of_another_rate_keeps_its_gain_and_its_time() {
    for (own, rate) in [
        (44_100, 48_000),
        (96_000, 48_000),
        (48_000, 96_000),
        (48_000, 44_100),
    ] {
        let (folder, mut response) = (folder(KEYS), vec![0.0; own as usize / 5]);
        (response[0], response[own as usize / 10]) = (0.5, 0.25);
        write_wav(folder.join("hall.wav"), own, &[&response]);
        let heard = render(
            &folder,
            folder.builder(),
            &[&[0.5]],
            (rate, 512),
            rate as usize / 4,
        )
        .left;
        let (direct, late) = heard.split_at(rate as usize / 20);
        for hertz in [100.0, 1_000.0, 15_000.0] {
            assert!(db(spectrum(late, hertz, rate) / 0.125).abs() < 0.01);
            assert!(
                db(spectrum(direct, hertz, rate) / 0.25).abs()
                    < if hertz < 2e3 { 0.05 } else { 1.0 },
                "{own} at {rate}"
            );
        }
        assert_eq!(f64::from(heard[rate as usize / 10]), peak(late));
    }
}

#[test]
fn a_response_that_is_missing_broken_or_too_long_warns_and_its_wet_part_is_silent() {
    for cause in ["is missing", "hall.wav", "longer than the 20 s"] {
        let folder = folder(&format!("{KEYS}\nmix = 0.75"));
        match cause {
            "is missing" => {}
            "hall.wav" => folder.write("hall.wav", "RIFF?"),
            _ => write_wav(folder.join("hall.wav"), 1_000, &[&[0.1; 20_001]]),
        }
        assert_eq!(
            render(&folder, folder.builder(), &[&[0.5, 0.5]], (RATE, 512), 3).left,
            [0.125, 0.125, 0.0]
        );
        let warnings = folder.warnings();
        assert!(
            warnings.len() == 1 && warnings[0].contains(cause),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_zone_has_a_response_in_place_of_a_decay() {
    let folder = folder("type = 'compressor'\nratio = 1\nmakeup_db = -60");
    folder.write(
        "levels/cave.toml",
        "zone.all = { box = [[-9, -9, -9], [99, 9, 9]], response = 'hall.wav', wet_db = -6.0206, blend = 0 }
        zone.dry = { box = [[50, -9, -9], [60, 9, 9]], decay = 0, blend = 10 }",
    );
    write_wav(folder.join("in.wav"), RATE, &[&[0.5]]);
    write_wav(
        folder.join("hall.wav"),
        RATE,
        &[&[0.0, 0.0, 1.0], &[0.0, 1.0, 0.0]],
    );
    let mut rig = folder.rig();
    rig.audio.load_level("cave");
    // The send skips the bus's effects.
    for (x, share) in [
        (0.0, 1.0),
        (45.0, 0.5),
        (55.0, 0.0),
        (200.0, 0.0),
        (0.0, 1.0),
    ] {
        rig.audio.set_listener(Pose::at([x, 0.0, 0.0]));
        rig.render(0.2);
        audio_event!(ALARM; at = [x, 0.0, -1.0], to = &rig);
        let (heard, expected) = (rig.render(0.1), 0.25 * share * 0.5_f32.sqrt());
        assert!(
            distance(
                &[heard.left[2], heard.right[1], heard.left[1]],
                [expected, expected, 0.0]
            ) < 1e-4,
            "{x}"
        );
    }
    assert_eq!(rig.folder.warnings(), [""; 0]);
}
