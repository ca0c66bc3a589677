//! The filters, against the formulas of the Audio EQ Cookbook.

use tagtone::Tag;

use super::*;

/// The biquad's b and a.
fn cookbook(kind: &str, w: f64, q: f64, gain_db: f64) -> [[f64; 3]; 2] {
    let (cos, alpha, a) = (w.cos(), w.sin() / (2.0 * q), 10_f64.powf(gain_db / 40.0));
    let (plain, slope) = (
        [1.0 + alpha, -2.0 * cos, 1.0 - alpha],
        2.0 * a.sqrt() * alpha,
    );
    let shelf = |s: f64| {
        let (p, m) = (a + 1.0, s * (a - 1.0) * cos);
        [
            [
                a * (p - m + slope),
                s * 2.0 * a * (a - 1.0 - s * p * cos),
                a * (p - m - slope),
            ],
            [
                p + m + slope,
                -s * 2.0 * (a - 1.0 + s * p * cos),
                p + m - slope,
            ],
        ]
    };
    match kind {
        "lowpass" => [[0.5, 1.0, 0.5].map(|x| x * (1.0 - cos)), plain],
        "highpass" => [[0.5, -1.0, 0.5].map(|x| x * (1.0 + cos)), plain],
        "bandpass" => [[alpha, 0.0, -alpha], plain],
        "notch" => [[1.0, -2.0 * cos, 1.0], plain],
        "peak" => [a, 1.0 / a].map(|a| [1.0 + alpha * a, -2.0 * cos, 1.0 - alpha * a]),
        "low_shelf" => shelf(1.0),
        _ => shelf(-1.0),
    }
}

#[test]
fn each_has_the_cookbooks_response_at_each_rate() {
    for kind in [
        "lowpass",
        "highpass",
        "bandpass",
        "notch",
        "peak",
        "low_shelf",
        "high_shelf",
    ] {
        for (rate, (hertz, q, gain)) in RATES.into_iter().flat_map(|rate| {
            [
                (40.0, 0.707, 9.0),
                (1_000.0, 8.0, -15.0),
                (16_000.0, 0.3, 4.0),
            ]
            .map(|keys| (rate, keys))
        }) {
            let gain_key = if kind.contains("shelf") || kind == "peak" {
                format!("gain_db = {gain}")
            } else {
                String::new()
            };
            // Quiet, but not so that it falls asleep.
            let mut click = vec![0.0; rate as usize / 4];
            click[0] = 0.25;
            click[1..].fill(1e-30);
            let heard = through(
                &format!("type = '{kind}'\nhz = {hertz}\nq = {q}\n{gain_key}"),
                &click,
                rate,
            );
            let biquad = cookbook(kind, TAU * hertz / f64::from(rate), q, gain);
            for probe in [
                20.0, 45.0, 300.0, 950.0, 1_100.0, 5_000.0, 15_000.0, 20_000.0,
            ] {
                let w = TAU * probe / f64::from(rate);
                let [over, under] =
                    biquad.map(|[a, b, c]| (b + (a + c) * w.cos()).hypot((a - c) * w.sin()));
                let (found, expected) = (db(4.0 * spectrum(&heard, probe, rate)), db(over / under));
                assert!(
                    (found - expected).abs() < 0.01 || expected < -80.0,
                    "{kind} at {hertz}, {rate}: {found} for {expected} at {probe}"
                );
            }
        }
    }
}

#[test]
fn a_curve_sets_a_number_and_the_strongest_when_wins() {
    let folder = folder(
        "type = 'peak'\nhz = 300\nby.param.boost.gain_db = [[0, 0], [1, 6]]
        when.COMBAT = { gain_db = -6, fade = 1 }\nwhen.'COMBAT MENU'.gain_db = -12\nwhen.ALARM.gain_db = -18\nwhen.HIT.mix = 0",
    );
    folder.tone("in.wav", 300.0, 1.0);
    let mut rig = folder.rig();
    audio_event!(start ALARM; to = &rig);
    let mut gain = |context: &[Tag], seconds| {
        rig.audio.set_param("boost", 0.5);
        rig.audio.set_context(context);
        rig.render(seconds);
        db(amplitude(&rig.render(0.02).left, 300.0) / 0.25).round()
    };
    assert_eq!(
        [gain(&[], 0.2), gain(&[COMBAT], 0.47), gain(&[COMBAT], 1.0)],
        [3.0, -1.0, -6.0]
    );
    assert_eq!(
        [
            gain(&[COMBAT, ALARM], 0.2),
            gain(&[COMBAT, ALARM, MENU], 0.2)
        ],
        [-18.0, -12.0]
    );
    assert_eq!([gain(&[COMBAT, HIT], 0.2), gain(&[], 1.2)], [0.0, 3.0]);
}
