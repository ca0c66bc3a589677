//! The compressor, the limiter and the distortion.

use super::*;

fn level(decibels: f64) -> f64 {
    10_f64.powf(decibels / 20.0)
}

#[test]
fn a_compressor_has_its_curve() {
    for (rate, input) in RATES
        .into_iter()
        .flat_map(|rate| [-30.0, -18.0, -12.0, -1.0].map(|input| (rate, input)))
    {
        let tone = sine(1_003.0, level(input), 0.4, rate);
        for (keys, expected) in [
            ("", input.min(-18.0 + (input + 18.0) / 4.0)),
            (
                "threshold_db = -40\nratio = 2\nmakeup_db = 6",
                -34.0 + (input + 40.0) / 2.0,
            ),
        ] {
            let heard = through(&format!("type = 'compressor'\n{keys}"), &tone, rate);
            let found = db(peak(&heard[heard.len() / 2..]));
            assert!(
                (found - expected).abs() < 0.1,
                "{found} for {expected} at {rate}"
            );
        }
    }
}

#[test]
fn a_compressor_has_its_times_and_one_gain_for_all_channels() {
    for rate in RATES {
        let at = |seconds: f64| (seconds * f64::from(rate)) as usize;
        let step =
            Vec::from_iter((0..at(1.0)).map(|frame| if frame < at(0.5) { 0.5 } else { 0.01 }));
        let folder = folder(
            "type = 'compressor'\nthreshold_db = -26.02\nratio = 2\nattack = 0.02\nrelease = 0.2",
        );
        let heard = render(
            &folder,
            folder.builder(),
            &[&step, &vec![0.001; at(1.0)]],
            (rate, 512),
            at(1.0),
        );
        let (done, reduction) = (1.0 - (-1_f64).exp(), |seconds| {
            -db(f64::from(heard.right[at(seconds)]) / 0.001)
        });
        for (seconds, expected) in [
            (0.02, 10.0 * done),
            (0.49, 10.0),
            (0.7, 10.0 * (1.0 - done)),
        ] {
            assert!(
                (reduction(seconds) - expected).abs() < 0.03,
                "{} at {seconds}, {rate}",
                reduction(seconds)
            );
        }
    }
}

#[test]
fn a_sidechain_turns_its_bus_down_by_another_after_that_ones_volume() {
    // The bus that is listened to comes before its listener by name, and after it.
    for name in ["a", "z"] {
        let mut rig = Rig::new(&format!(
            "on.MUSIC = {{ play = \"300.wav\", bus = 'm' }}\non.VOICE = {{ play = \"2000.wav\", bus = '{name}' }}
            bus.m.effects = ['duck']\nbus.{name} = {{}}
            effect.duck = {{ type = 'compressor', threshold_db = -32.04, ratio = 2, sidechain = '{name}' }}"
        ));
        let music = |rig: &mut Rig| {
            (
                rig.render(0.9),
                db(amplitude(&rig.render(0.1).left, 300.0) / 0.25),
            )
                .1
        };
        audio_event!(start MUSIC; to = &rig);
        assert!(music(&mut rig).abs() < 0.01);
        audio_event!(start VOICE; to = &rig);
        assert!((music(&mut rig) + 10.0).abs() < 0.1);
        rig.audio.bus(name).set_volume_db(-10.0);
        assert!((music(&mut rig) + 5.0).abs() < 0.1);
        audio_event!(stop VOICE; to = &rig);
        assert!(music(&mut rig).abs() < 0.01);
    }
}

#[test]
fn a_limiter_lets_nothing_pass_its_ceiling_and_keeps_a_tone_clean() {
    for rate in RATES {
        let tone = [sine(100.0, 0.9, 0.5, rate), sine(100.0, 0.1, 0.7, rate)].concat();
        let heard = through("type = 'limiter'\nceiling_db = -12", &tone, rate);
        let part =
            |from: usize, to: usize| &heard[from * rate as usize / 100..to * rate as usize / 100];
        assert!((db(peak(&heard)) + 12.0).abs() < 1e-3);
        assert!(
            db(spectrum(part(10, 50), 300.0, rate) / spectrum(part(10, 50), 100.0, rate)) < -80.0
        );
        // Held for 25 ms, and then 63% of the way back in each tenth of a second.
        let left = |from| (1.0 - peak(part(from, from + 1)) / 0.1) / (1.0 - level(-12.0) / 0.9);
        assert!(
            (left(62) - (-1.05_f64).exp()).abs() < 0.03 && left(119) < 0.01,
            "{}",
            left(62)
        );
    }
}

#[test]
fn a_distortion_has_the_overtones_of_tanh_and_no_aliases() {
    for (rate, hertz) in RATES
        .into_iter()
        .flat_map(|rate| [330.0, 2_770.0, 7_010.0, 13_930.0].map(|hertz| (rate, hertz)))
    {
        // A quarter is let out, or the output's limiter would change it.
        let folder = folder("type = 'distortion'\n[bus.master]\nvolume_db = -12.0412");
        let tenth = rate as usize / 10;
        let heard = &render(
            &folder,
            folder.builder(),
            &[&sine(hertz, 1.0, 0.3, rate)],
            (rate, 512),
            2 * tenth,
        )
        .left[tenth..];
        let period = Vec::from_iter(
            (0..1_000)
                .map(|at| (level(12.0) * (TAU * f64::from(at) / 1e3).sin()).tanh() as f32 / 4.0),
        );
        let mut rest = rms(heard).powi(2);
        for overtone in (1..)
            .step_by(2)
            .map(f64::from)
            .take_while(|overtone| 2.0 * overtone * hertz < rate.into())
        {
            let (found, expected) = (
                2.0 * spectrum(heard, overtone * hertz, rate) / tenth as f64,
                spectrum(&period, overtone, 1_000) / 500.0,
            );
            assert!(
                db(found / expected).abs() < 0.1 || overtone * hertz > 16_000.0 || expected < 1e-3,
                "{overtone} of {hertz} at {rate}: {found} for {expected}"
            );
            rest -= found.powi(2) / 2.0;
        }
        let aliases = db(rest.abs().sqrt() / rms(heard));
        assert!(aliases < -60.0, "{aliases} dB for {hertz} at {rate}");
    }
}
