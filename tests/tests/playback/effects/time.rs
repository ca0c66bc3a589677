//! The delay, the chorus and the reverb.

use super::*;

/// Each sample that is not zero, with its frame.
fn clicks(samples: &[f32]) -> Vec<(usize, f32)> {
    samples
        .iter()
        .copied()
        .enumerate()
        .filter(|click| click.1 != 0.0)
        .collect()
}

#[test]
fn a_delay_repeats_on_its_frame_after_its_sound_has_ended() {
    for (rate, time) in RATES
        .into_iter()
        .flat_map(|rate| [0.001, 0.25].map(|time| (rate, time)))
    {
        let (folder, step) = (
            folder(&format!("type = 'delay'\ntime = {time}\nfeedback = 0.5")),
            (time * f64::from(rate)).round() as usize,
        );
        let heard = render(
            &folder,
            folder.builder(),
            &[&[0.5]],
            (rate, 512),
            3 * step + 1,
        );
        assert_eq!(
            clicks(&heard.left),
            [(step, 0.5), (2 * step, 0.25), (3 * step, 0.125)]
        );
    }
}

#[test]
fn a_delay_in_beats_follows_the_music_and_keeps_its_last_tempo() {
    let folder =
        folder("type = 'delay'\nbeats = 0.75\n[music.COMBAT]\nplay = 'rest.wav'\nbpm = 150");
    write_wav(folder.join("in.wav"), RATE, &[&[0.5]]);
    write_wav(folder.join("rest.wav"), RATE, &[&[0.0; 48_000]]);
    let mut rig = folder.rig();
    for (context, speed, bpm) in [
        (&[][..], 1.0, 120.0),
        (&[COMBAT], 0.5, 75.0),
        (&[COMBAT], 1.0, 150.0),
        (&[], 1.0, 150.0),
    ] {
        rig.audio.set_context(context);
        rig.audio.bus("master").set_speed(speed);
        rig.audio.bus("fx").set_speed(speed.recip());
        rig.render(1.5);
        audio_event!(ALARM; to = &rig);
        assert_eq!(clicks(&rig.render(1.0).left), [(frames(45.0 / bpm), 0.5)]);
    }
}

#[test]
fn a_chorus_is_a_copy_whose_delay_sways_by_its_depth() {
    for rate in RATES {
        let folder = folder("type = 'chorus'\nrate_hz = 2\ndepth = 0.004");
        let heard = render(
            &folder,
            folder.builder(),
            &[&sine(500.0, 0.5, 0.7, rate)],
            (rate, 512),
            rate as usize * 6 / 10,
        );
        for (side, wave) in [
            (&heard.left, f64::sin as fn(f64) -> f64),
            (&heard.right, f64::cos),
        ] {
            let skipped = rate as usize / 40;
            let expected = (skipped..)
                .map(|frame| frame as f64 / f64::from(rate))
                .map(|t| {
                    (0.5 * (TAU * 500.0 * (t - 0.014 - 0.004 * wave(TAU * 2.0 * t))).sin()) as f32
                });
            assert!(distance(&side[skipped..], expected) < 1e-4);
        }
    }
}

#[test]
fn a_reverb_falls_by_sixty_decibels_in_its_decay_and_has_the_power_of_its_input() {
    for rate in RATES {
        let (folder, tenth) = (
            folder("type = 'reverb'\ndecay = 1\ndamping = 0"),
            rate as usize / 10,
        );
        let tones =
            Vec::from_iter((0..60).map(|at| sine(101.0 + 31.7 * f64::from(at), 0.005, 2.0, rate)));
        let input = Vec::from_iter(
            (0..20 * tenth).map(|at| tones.iter().map(|tone| tone[at]).sum::<f32>()),
        );
        let heard = render(
            &folder,
            folder.builder(),
            &[&input],
            (rate, 512),
            30 * tenth,
        )
        .left;
        let level = |from: usize, to: usize| db(rms(&heard[from * tenth..to * tenth]));
        assert!(
            (level(10, 20) - db(rms(&input))).abs() < 2.0,
            "{}",
            level(10, 20) - db(rms(&input))
        );
        assert!((level(21, 23) - level(26, 28) - 30.0).abs() < 2.0);
    }
}
