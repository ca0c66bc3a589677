//! Delays, fades, trims and loop regions, for clips and streams alike.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::*;

use crate::noise;

/// One second of noise under these keys, once as a clip and once as a stream.
fn rigs(keys: &str) -> (Vec<f32>, [Rig; 2]) {
    let file = noise(frames(1.0), 3);
    let rigs = [false, true].map(|stream| {
        let folder = Folder::new(&format!(
            "[on.GUI]\nplay = 'a.wav'\nstream = {stream}\n{keys}"
        ));
        write_wav(folder.join("a.wav"), RATE, &[&file]);
        folder.rig()
    });
    (file, rigs)
}

#[test]
fn a_delay_is_exact_to_the_frame() {
    for delay in [0.001, 0.0123, 0.25, 1.7] {
        let (file, rigs) = rigs(&format!("delay = {delay}"));
        for mut rig in rigs {
            rig.render(0.0101);
            audio_event!(GUI; to = &rig);
            let sound = rig.render(delay + 1.0).left;
            assert_eq!(onset(&sound), Some(frames(delay)));
            assert!(sound[frames(delay)..] == file);
        }
    }
}

#[test]
fn a_sound_that_is_stopped_during_its_delay_never_plays() {
    for wait in [0.05, 0.08] {
        for mut rig in rigs("delay = 0.1\nfade_out = 1").1 {
            audio_event!(start GUI; to = &rig);
            rig.render(wait);
            audio_event!(stop GUI; to = &rig);
            assert!(rig.render(0.3).is_silent() && rig.renderer.is_silent());
        }
    }
}

#[test]
fn offset_and_length_play_that_part_with_soft_edges() {
    let (file, rigs) = rigs("offset = 0.5\nlength = 0.25");
    for mut rig in rigs {
        audio_event!(GUI; to = &rig);
        let (sound, part) = (rig.render(0.5).left, &file[frames(0.5)..frames(0.75)]);
        let inner = frames(0.006)..frames(0.248);
        assert!(sound[inner.clone()] == part[inner]);
        assert!(sound[0] == 0.0 && sound[part.len() - 1].abs() < 0.01);
        assert_eq!(peak(&sound[part.len()..]), 0.0);
    }
}

#[test]
fn a_loop_region_repeats_after_the_intro_without_a_seam() {
    let (file, rigs) = rigs("loop_region = [0.6, 0.7003]");
    let (from, to) = (frames(0.6), frames(0.7003));
    let looped: Vec<_> = file[..from]
        .iter()
        .chain(file[from..to].iter().cycle())
        .copied()
        .take(frames(4.0))
        .collect();
    for mut rig in rigs {
        audio_event!(GUI; to = &rig);
        assert!(rig.render(1.0).left == file, "a one-shot ignores the loop");
        audio_event!(start GUI; to = &rig);
        assert!(rig.render(4.0).left == looped);
    }
}

#[test]
fn a_loop_of_a_few_frames_and_an_offset_past_the_end_do_no_harm() {
    let (file, tiny) = rigs("loop_region = [0, 0.0001]\npitch_semitones = 0");
    for mut rig in tiny {
        audio_event!(start GUI; to = &rig);
        assert!(
            rig.render(0.02)
                .left
                .chunks(5)
                .all(|round| round == &file[..5])
        );
    }
    for mut rig in rigs("offset = 3\nloop_region = [4, 5]").1 {
        audio_event!(start GUI; to = &rig);
        assert!(rig.render(0.1).is_silent() && rig.renderer.is_silent());
    }
}

#[test]
fn fades_are_straight_lines_of_their_length() {
    let folder = Folder::new("on.GUI = { play = 'flat.wav', fade_in = 0.4, fade_out = 0.2 }");
    write_wav(folder.join("flat.wav"), RATE, &[&[0.5; 1000]]);
    let mut rig = folder.rig();
    audio_event!(start GUI; to = &rig);
    let rise = rig.render(0.5).left;
    for (time, level) in [(0.0, 0.0), (0.1, 0.125), (0.3, 0.375), (0.45, 0.5)] {
        assert!((rise[frames(time)] - level).abs() < 1e-4, "{time}");
    }
    audio_event!(stop GUI; to = &rig);
    let fall = rig.render(0.3).left;
    // A stop takes effect within 7 ms.
    assert!((0.25..0.27).contains(&fall[frames(0.1)]) && peak(&fall[frames(0.213)..]) == 0.0);
}
