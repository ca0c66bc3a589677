//! The HRTF, against the measurements that it is made from.

use std::f64::consts::TAU;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;
use tagtone::prelude::*;
use tagtone::{Builder, Layout, Pose};
use tagtone_tests::kemar;
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::*;

use crate::{around, cave};

/// What each ear gets of a click of 1 from each place, at 5 metres.
fn responses(
    places: &[[f32; 3]],
    rate: u32,
    choose: impl FnOnce(Builder) -> Builder,
) -> Vec<Stereo> {
    let folder = Folder::new("on.HIT = { play = 'click.wav', distance = [5, 100] }");
    write_wav(folder.join("click.wav"), rate, &[&[0.25]]);
    let (audio, mut renderer) = choose(folder.builder().layout(Layout::Headphones))
        .offline(rate)
        .unwrap();
    let response = |&at| {
        let mut samples = vec![0.0; 2 * (rate as usize / 40)];
        audio_event!(HIT; at = at, to = &audio);
        renderer.render(&mut samples);
        Stereo::from_interleaved(&Vec::from_iter(samples.iter().map(|sample| 4.0 * sample)))
    };
    places.iter().map(response).collect()
}

/// The microseconds between the ears below 1.5 kHz, and each ear's decibels in the third-octaves up to 15 kHz.
fn cues(ears: [&[f32]; 2], rate: u32) -> (f64, [[f64; 10]; 2]) {
    const HERTZ: usize = 25;
    let transform = RealFftPlanner::new().plan_fft_forward(rate as usize / HERTZ);
    let [left, right] = ears.map(|ear| {
        let (mut time, mut bins) = (transform.make_input_vec(), transform.make_output_vec());
        time.iter_mut()
            .zip(ear)
            .for_each(|(time, &sample)| *time = f64::from(sample));
        transform.process(&mut time, &mut bins).unwrap();
        bins
    });
    let likeness = |micros: f64| -> f64 {
        let turn = |bin| Complex64::cis(TAU * (bin * HERTZ) as f64 * micros / 1e6);
        (1..1_500 / HERTZ)
            .map(|bin| (left[bin] * right[bin].conj() * turn(bin)).re)
            .sum()
    };
    let lags = (-250..250)
        .map(|step| 4.0 * f64::from(step))
        .map(|lag| (lag, likeness(lag)));
    let bands = |bins: &Vec<Complex64>| {
        std::array::from_fn(|band| {
            let [low, high] = [band, band + 1]
                .map(|edge| (1_500.0 * (edge as f64 / 3.0).exp2()) as usize / HERTZ);
            10.0 * (bins[low..high].iter().map(Complex64::norm_sqr).sum::<f64>()
                / (high - low) as f64)
                .log10()
        })
    };
    (
        lags.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0,
        [&left, &right].map(bands),
    )
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs libmysofa's KEMAR file")]
fn with_kemar_it_is_true_to_the_measured_head() {
    let bytes = kemar();
    let sofa = sofar::reader::OpenOptions::new()
        .sample_rate(44_100.0)
        .open_data(bytes)
        .unwrap();
    let chosen = (0..200).map(|index| index * sofa.num_measurements() as usize / 200);
    let places = Vec::from_iter(chosen.clone().map(|index| {
        let [ahead, left, up] = sofa.hrtf().source_position.values.as_chunks().0[index];
        [-left, up, -ahead].map(|part| 5.0 * part / ahead.hypot(left).hypot(up))
    }));
    let measured = Vec::from_iter(chosen.map(|index| {
        let both = sofa
            .hrtf()
            .data_ir
            .values
            .chunks(2 * sofa.filter_len())
            .nth(index)
            .unwrap();
        cues(both.split_at(sofa.filter_len()).into(), 44_100)
    }));
    for rate in [44_100, 48_000, 96_000] {
        let heard = responses(&places, rate, |builder| builder);
        let heard = Vec::from_iter(
            heard
                .iter()
                .map(|ears| cues([&ears.left, &ears.right], rate)),
        );
        let pairs = || heard.iter().zip(&measured);
        let errors = |band: usize| {
            pairs().map(move |(a, b)| [0, 1].map(|ear| a.1[ear][band] - b.1[ear][band]))
        };
        let time = mean(pairs().map(|(a, b)| (a.0 - b.0).abs()));
        let level = mean(
            (0..10)
                .flat_map(errors)
                .map(|[left, right]| (left - right).abs()),
        );
        let spectrum = mean((0..10).flat_map(|band| {
            let common = mean(errors(band).flatten());
            errors(band)
                .flatten()
                .map(move |error| (error - common).abs())
        }));
        println!(
            "at {rate}: {time:.1} µs, {level:.2} dB between the ears, {spectrum:.2} dB in the spectrum"
        );
        assert!(time <= 25.0 && level <= 2.5 && spectrum <= 2.0);
    }
}

#[test]
fn over_all_directions_it_has_the_power_of_stereo_in_every_band_and_is_under_three_milliseconds_late()
 {
    let places = Vec::from_iter((0..200).map(|index| {
        let up = (index as f32 + 0.5) / 100.0 - 1.0;
        let [x, _, z] = around(index as f32 * 137.508).map(|part| part * (1.0 - up * up).sqrt());
        [x, 5.0 * up, z]
    }));
    for rate in [32_000, 48_000, 192_000] {
        let heard = responses(&places, rate, |builder| builder);
        let bands = Vec::from_iter(
            heard
                .iter()
                .map(|ears| cues([&ears.left, &ears.right], rate).1),
        );
        for band in 0..9 {
            let power = mean(
                bands
                    .iter()
                    .map(|ears| ears.iter().map(|ear| 10_f64.powf(ear[band] / 10.0)).sum()),
            );
            assert_level(power.sqrt(), 1.0, 1.0);
        }
        let late = 3 * rate as usize / 1_000;
        assert!(heard.iter().all(|ears| peak(&ears.left[late..]) == 0.0));
    }
}

#[test]
fn behind_ahead_and_above_differ_and_an_unpositioned_sound_is_untouched() {
    let heard = responses(
        &[around(0.0), around(180.0), [0.0, 5.0, 0.0]],
        RATE,
        |builder| builder,
    );
    let bands = Vec::from_iter(
        heard
            .iter()
            .map(|ears| cues([&ears.left, &ears.right], RATE).1[0]),
    );
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        assert!(
            bands[a]
                .iter()
                .zip(bands[b])
                .any(|(a, b)| (a - b).abs() > 4.0)
        );
    }
    let [stereo, headphones] = [Layout::Stereo, Layout::Headphones].map(|layout| {
        let mut rig = Folder::new("on.GUI = { play = \"500.wav\", pan = 0.3 }")
            .rig_with(|builder| builder.layout(layout));
        audio_event!(GUI; to = &rig);
        rig.render(0.2)
    });
    assert!(stereo == headphones && !stereo.is_silent());
}

#[test]
fn a_sound_that_circles_the_head_or_passes_through_it_never_clicks() {
    let paths: [fn(f32) -> [f32; 3]; 3] = [
        |seconds| around(720.0 * seconds),
        |seconds| [20.0 * seconds - 10.0, 0.0, 0.0],
        |seconds| around(90.0 + 180.0 * (7.0 * seconds).floor()),
    ];
    // The last jumps from ear to ear. A fade of 5 ms has a corner of 0.001 at this level.
    for (path, most) in paths.into_iter().zip([5e-4, 5e-4, 1e-3]) {
        let mut rig = Rig::new(
            "on.ENGINE = { play = \"100.wav\", distance = [0, 1000], falloff = 'linear' }",
        );
        rig.audio.set_layout(Layout::Headphones);
        audio_event!(start ENGINE; on = 1, to = &rig);
        let mut heard = Stereo::default();
        for frame in 0..60 {
            rig.audio
                .set_emitter(1, Pose::at(path(frame as f32 / 60.0)));
            heard.append(rig.render(1.0 / 60.0));
        }
        let heard = heard.between(0.05, 1.0);
        assert!(
            roughness(&heard.left) < most && heard.left.chunks(480).all(|part| peak(part) > 0.1)
        );
    }
}

#[test]
fn each_bus_has_its_effects_and_sends_after_the_head_however_many_there_are() {
    let level = |buses: usize, layout| {
        let rule = |bus| {
            format!(
                "bus.b{bus}.effects = ['cut']\non.'ENGINE V{bus}' = {{ play = \"100.wav\", bus = 'b{bus}', send.far = 0, volume_db = -20 }}\n"
            )
        };
        let rules = String::from_iter((0..buses).map(rule))
            + "bus.far = {}\neffect.cut = { type = 'peak', hz = 100, gain_db = -6 }";
        let mut rig = cave(&rules, "").rig_with(|builder| builder.layout(layout));
        (0..buses).for_each(|bus| audio_event!(ENGINE; at = around(0.0), with = tagtone::Tag::named(&format!("V{bus}")), to = &rig));
        amplitude(&rig.settled().left, 100.0) / buses as f64
    };
    assert_level(level(1, Layout::Headphones), level(1, Layout::Stereo), 0.3);
    assert_level(
        level(50, Layout::Headphones),
        level(1, Layout::Headphones),
        0.001,
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs libmysofa's KEMAR file")]
fn with_kemar_a_sofa_file_plays_and_a_broken_or_huge_one_warns_and_leaves_the_built_in_head() {
    let bytes = kemar();
    let (folder, places) = (Folder::new(""), [around(70.0)]);
    let built_in = responses(&places, RATE, |builder| builder).remove(0);
    folder.write("own.sofa", &bytes);
    let own = responses(&places, RATE, |builder| {
        builder.hrtf(folder.join("own.sofa"))
    })
    .remove(0);
    assert!(
        own != built_in
            && own
                .right
                .iter()
                .zip(&built_in.right)
                .all(|(a, b)| (a - b).abs() < 1e-3)
    );

    folder.write("text.sofa", "no head");
    folder.write("cut.sofa", &bytes[..bytes.len() / 2]);
    std::fs::File::create(folder.join("huge.sofa"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    for (count, name) in (1..).zip(["text.sofa", "cut.sofa", "huge.sofa", "missing.sofa"]) {
        assert!(responses(&places, RATE, |builder| builder.hrtf(folder.join(name)))[0] == built_in);
        assert_eq!(folder.warnings().len(), count, "{name}");
    }
}
