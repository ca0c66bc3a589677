//! Effects on buses, and sends between them.

mod convolution;
mod dynamics;
mod filters;
mod mistakes;
mod own;
mod sends;
mod smooth;
mod time;

use std::f64::consts::TAU;

use tagtone::Builder;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::*;

const RATES: [u32; 3] = [44_100, 48_000, 96_000];

/// One of each type, none at its defaults.
const EACH: [&str; 14] = [
    "type = 'lowpass'\nhz = 900",
    "type = 'highpass'\nhz = 200\nq = 3",
    "type = 'bandpass'\nhz = 400",
    "type = 'notch'\nhz = 300",
    "type = 'peak'\nhz = 200\ngain_db = 6",
    "type = 'low_shelf'\nhz = 300\ngain_db = -9",
    "type = 'high_shelf'\nhz = 100\ngain_db = 4",
    "type = 'compressor'\nthreshold_db = -30",
    "type = 'limiter'\nceiling_db = -24",
    "type = 'delay'\ntime = 0.013\nfeedback = 0.5",
    "type = 'reverb'\ndecay = 0.3",
    "type = 'convolution'\nresponse = 'room.wav'",
    "type = 'distortion'\ndrive_db = 6",
    "type = 'chorus'\nrate_hz = 2",
];

/// A catalog whose ALARM plays `in.wav` through the effect `it`. `keys` go on from that effect's table.
fn folder(keys: &str) -> Folder {
    let folder = Folder::new(&rules(keys));
    let room = crate::noise(6_000, 9)
        .into_iter()
        .zip(0..)
        .map(|(x, at)| 0.1 * x * 0.999_f32.powi(at));
    write_wav(folder.join("room.wav"), RATE, &[&Vec::from_iter(room)]);
    folder
}

fn rules(keys: &str) -> String {
    format!(
        "on.ALARM = {{ play = 'in.wav', bus = 'fx' }}\nbus.fx.effects = ['it']\n[effect.it]\n{keys}"
    )
}

/// What comes of these channels, rendered in pieces of so many frames.
fn render(
    folder: &Folder,
    builder: Builder,
    input: &[&[f32]],
    (rate, piece): (u32, usize),
    frames: usize,
) -> Stereo {
    write_wav(folder.join("in.wav"), rate, input);
    let (audio, mut renderer) = builder.offline(rate).unwrap();
    audio_event!(ALARM; to = &audio);
    let mut samples = vec![f32::NAN; 2 * frames];
    samples
        .chunks_mut(2 * piece)
        .for_each(|piece| renderer.render(piece));
    Stereo::from_interleaved(&samples)
}

/// The left channel, as long as the input.
fn through(keys: &str, input: &[f32], rate: u32) -> Vec<f32> {
    let folder = folder(keys);
    render(
        &folder,
        folder.builder(),
        &[input],
        (rate, 1_000),
        input.len(),
    )
    .left
}

/// The magnitude of the Fourier transform at one frequency.
fn spectrum(samples: &[f32], hertz: f64, rate: u32) -> f64 {
    let step = TAU * hertz / f64::from(rate);
    let sum = |wave: fn(f64) -> f64| {
        (0..)
            .zip(samples)
            .map(|(at, &x)| f64::from(x) * wave(step * f64::from(at)))
            .sum::<f64>()
    };
    sum(f64::cos).hypot(sum(f64::sin))
}

/// The largest difference.
fn distance(found: &[f32], expected: impl IntoIterator<Item = f32>) -> f64 {
    peak(&Vec::from_iter(
        found.iter().zip(expected).map(|(a, b)| a - b),
    ))
}

/// Lays these rules over the catalog, as a save would change it.
fn save(rig: &Rig, rules: &str) {
    rig.folder.write("catalog.toml", rules);
    rig.audio.clear_packs();
}

#[test]
fn each_type_mixes_as_the_formula_says_and_is_the_same_in_any_pieces() {
    let noise = |seed| Vec::from_iter(crate::noise(12_000, seed).iter().map(|x| 0.3 * x));
    let input = [noise(1), noise(2)];
    for keys in EACH {
        let at = |mix: f32, piece| {
            let folder = folder(&format!("{keys}\nmix = {mix}"));
            render(
                &folder,
                folder.builder(),
                &[&input[0], &input[1]],
                (RATE, piece),
                20_000,
            )
        };
        let (wet, mixed) = (at(1.0, 4_096), at(0.25, 4_096));
        assert!(at(0.0, 512).right[..12_000] == input[1], "{keys}");
        let expected = input[1]
            .iter()
            .zip(&wet.right)
            .map(|(dry, wet)| 0.75 * dry + 0.25 * wet);
        assert!(
            distance(&mixed.right, expected) < 1e-6
                && distance(&wet.right, input[1].clone()) > 0.002,
            "{keys}"
        );
        for piece in [1, 77] {
            let other = at(0.25, piece);
            assert!(
                other.left == mixed.left && other.right == mixed.right,
                "{keys}"
            );
        }
    }
}

#[test]
fn each_type_rings_out_and_then_sleeps_whatever_its_keys() {
    for (keys, seconds) in EACH.map(|keys| (keys, 1.6)).into_iter().chain([
        ("type = 'lowpass'\nhz = 10\nq = 100", 10.2),
        ("type = 'reverb'\ndecay = 60\ndamping = 0", 10.2),
        ("type = 'delay'\ntime = 0.05\nfeedback = 0.999", 10.2),
    ]) {
        let folder = folder(keys);
        write_wav(
            folder.join("in.wav"),
            RATE,
            &[&sine(
                if seconds > 2.0 { 10.0 } else { 300.0 },
                0.5,
                0.1,
                RATE,
            )],
        );
        let mut rig = folder.rig();
        audio_event!(ALARM; to = &rig);
        rig.audio.finish();
        let mut heard = rig.render(0.11).left;
        while !rig.renderer.is_silent() {
            heard.extend(rig.render(0.005).left);
            assert!(heard.len() < frames(seconds), "{keys}");
        }
        assert!(heard.len() > frames(seconds - 1.6), "{keys}");
        assert!(
            peak(&heard[heard.len() - 20..]) < 2e-5 && rig.render(0.1).is_silent(),
            "{keys}"
        );
    }
}

#[test]
fn effects_run_in_their_order_and_before_the_volume() {
    let effects = "type = 'distortion'\ndrive_db = 40\n[effect.cut]\ntype = 'compressor'\nratio = 1\nmakeup_db = -60";
    let level = |order: &str| {
        let folder = folder("");
        folder.write(
            "catalog.toml",
            rules(effects).replace(
                "bus.fx.effects = ['it']",
                &format!("bus.fx = {{ effects = {order}, volume_db = -6 }}"),
            ),
        );
        db(peak(
            &render(
                &folder,
                folder.builder(),
                &[&sine(50.0, 0.5, 0.2, RATE)],
                (RATE, 512),
                9_000,
            )
            .left,
        ))
    };
    assert!((level("['it', 'cut']") + 66.0).abs() < 0.1);
    assert!((level("['cut', 'it']") - db(0.05_f64.tanh()) + 6.0).abs() < 0.1);
}

#[test]
fn no_stack_of_gains_passes_full_scale_or_is_not_a_number() {
    let mut text = String::from(
        "on.ALARM = { play = \"300.wav\", bus = 'b0', volume_db = 60 }
        effect.up = { type = 'peak', hz = 300, gain_db = 60, q = 100 }\n",
    );
    for bus in 0..16 {
        text += &format!(
            "bus.b{bus} = {{ effects = [{}], volume_db = 60, lowpass_hz = 9000, send.b{} = 60 }}\n",
            "'up',".repeat(16 * (bus % 2)),
            bus + 1
        );
    }
    let mut rig = Rig::new(&(text + "bus.b16 = {}"));
    audio_event!(ALARM; to = &rig);
    assert!(peak(&rig.render(0.3).left) > 0.5);
}

#[test]
fn the_outputs_limiter_leaves_alone_what_an_effect_has_turned_down() {
    for (keys, level) in [
        ("type = 'limiter'\nceiling_db = -12", -12.0),
        ("type = 'compressor'\nratio = 1\nmakeup_db = -24", -12.0),
    ] {
        let heard = through(keys, &sine(300.0, 4.0, 0.3, RATE), RATE);
        assert!((db(peak(&heard[9_600..])) - level).abs() < 0.1, "{keys}");
    }
}
