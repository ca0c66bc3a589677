//! The filters of many voices, which are run side by side.

use std::f64::consts::PI;

use tagtone::Tag;
use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

#[test]
fn each_of_many_voices_gets_its_own_filter_whenever_it_starts() {
    let voices = Vec::from_iter(
        (0..19_u32).map(|index| (1_000 + 200 * index, 500 + 370 * (index * 7 % 19))),
    );
    let rules = voices.iter().map(|(hertz, cutoff)| {
        format!(
            "on.T{hertz} = {{ play = \"{hertz}.wav\", lowpass_hz = {cutoff}, volume_db = -20 }}\n"
        )
    });
    let mut rig = Rig::new(&rules.collect::<String>());
    for (hertz, _) in &voices {
        audio_event!(start GUI; on = *hertz, with = Tag::named(&format!("T{hertz}")), to = &rig);
        rig.render(0.0021);
    }
    let sound = rig.settled().left;
    for (hertz, cutoff) in voices {
        let warped = |hertz: u32| (PI * f64::from(hertz) / f64::from(RATE)).tan();
        let gain = (1.0 + (warped(hertz) / warped(cutoff)).powi(4))
            .sqrt()
            .recip();
        assert_level(amplitude(&sound, hertz.into()), 0.1 * TONE * gain, 0.02);
    }
}

#[test]
fn a_filtered_voice_is_the_same_on_whichever_frame_it_starts() {
    let play = |wait: usize| {
        let mut rig = Rig::new(r#"on.GUI = { play = "700.wav", lowpass_hz = 900 }"#);
        rig.render(wait as f64 / f64::from(RATE));
        audio_event!(GUI; to = &rig);
        rig.render(0.05).left
    };
    let first = play(0);
    assert!(peak(&first) > 0.5 * TONE);
    for wait in [1, 63, 191, 193, 255, 257, 450] {
        assert!(play(wait) == first, "after {wait} frames");
    }
}
