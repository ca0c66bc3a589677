//! How cleanly a tone of a 44.1 kHz clip comes out, on the path whose speed is measured.

use super::take::Take;
use crate::peers::Peer;
use crate::scenes::{Scene, Voice};
use crate::targets::Bound;
use crate::tone::{self, Clip};
use crate::{Result, Run};

const CLIP_RATE: u32 = 44_100;
const KILOHERTZ: [u32; 3] = [1, 5, 10];

pub fn resampling(run: &mut Run) -> Result {
    println!("\n## Decibels of signal to noise at 1 / 5 / 10 kHz, and down to an alias\n");
    println!(
        "| {:28} | at pitch 1      | at the worst    | alias |",
        "of"
    );
    println!("|{:-<30}|----------------:|----------------:|------:|", "");
    for (index, peer) in run.peers.iter().enumerate() {
        let (mut plain, mut worst) = (Vec::new(), Vec::new());
        for kilohertz in KILOHERTZ {
            let clip = Clip::new(1_000 * kilohertz, 0.5, CLIP_RATE);
            plain.push(purity(&**peer, &clip, 1.0)?);
            let mut sweep =
                (0..=48).map(|quarter_tones| (quarter_tones as f32 / 24.0 - 1.0).exp2());
            worst.push(sweep.try_fold(plain[plain.len() - 1], |worst, pitch| {
                // To a whole frequency, as the check wants it.
                let pitch = (pitch * 1e3).round() / 1e3;
                purity(&**peer, &clip, pitch).map(|found| found.min(worst))
            })?);
        }
        let alias = purity(&**peer, &low_and_high(), 2.0)?;
        let [plain, at_worst] = [&plain, &worst].map(|figures| {
            let figures: Vec<_> = figures.iter().map(|db| format!("{db:3.0}")).collect();
            figures.join(" / ")
        });
        println!(
            "| {:28} | {plain} | {at_worst} | {alias:5.0} |",
            peer.name()
        );
        if index == 0 {
            for (kilohertz, worst) in KILOHERTZ.iter().zip(worst) {
                let what = format!("dB of signal to noise at {kilohertz} kHz, at the worst pitch");
                run.targets.figure(&what, worst, Bound::AtLeast(70.0));
            }
            let what = "dB down to the alias of 15 kHz, an octave up";
            run.targets.figure(what, alias, Bound::AtLeast(80.0));
        }
    }
    Ok(())
}

/// 1 and 15 kHz at one level. An octave up, only the first should be left: all else is the alias.
fn low_and_high() -> Clip {
    let [mut low, high] = [1_000, 15_000].map(|hertz| Clip::new(hertz, 0.4, CLIP_RATE));
    let both = low.samples.iter().zip(&*high.samples);
    low.samples = both.map(|(low, high)| low + high).collect();
    low
}

fn purity(peer: &dyn Peer, clip: &Clip, pitch: f32) -> Result<f64> {
    let scene = Scene {
        name: "lone tone",
        clips: vec![clip.clone()],
        voices: vec![Voice {
            clip: 0,
            gain: 1.0,
            pitch,
            lowpass: None,
        }],
        turns_per_second: 0.0,
        // OpenAL Soft's bsinc12 takes out most of a tone near 20 kHz.
        tolerance: if clip.hertz as f32 * pitch < 12e3 {
            0.2
        } else {
            0.95
        },
        has_reverb: false,
        lead: 0.0,
    };
    let mut take = Take::start(peer, &scene)?;
    // So long a stretch holds the loop's seam at any pitch.
    let frames = take.check_for(2)?;
    Ok(tone::signal_to_noise(&frames, take.hertz(&scene.voices[0])))
}
