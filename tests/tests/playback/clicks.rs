//! Nothing that the game does puts a step in a steady sine.

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

/// A hundredth of the tone's amplitude. The tone's own second difference is 15 times less, and a
/// cut at any of the tested phases is 10 times more.
const STEP: f64 = TONE / 100.0;

const CATALOG: &str = r#"
    world.voices = 2
    
    bus.other.lowpass_hz = 150
    bus.game.when.MENU = { lowpass_hz = 80, volume_db = -20 }
    on.ENGINE = { play = "200.wav", bus = "game", limit = 1, by.param.x.pitch_semitones = [[0, 0], [1, 7]] }
    on.ALARM = { play = "200.wav", priority = 100, volume_db = -60 }
    on.UNDERWATER.lowpass_hz = 100
    on."ENGINE METAL".bus = "other"
    on.GLASS.volume_db = -40
    on."ENGINE SAND".play = "250.wav"
"#;

/// Does `change` and `undo` in turn, at many phases of the tone and of the mixer's blocks.
#[track_caller]
fn assert_smooth(change: impl Fn(&Rig), undo: impl Fn(&Rig)) {
    for keys in ["", "on.ENGINE.stream = true"] {
        let catalog = if keys.is_empty() {
            CATALOG.into()
        } else {
            CATALOG.replace("limit = 1", "limit = 1, stream = true")
        };
        let mut rig = Rig::new(&catalog);
        rig.audio.set_emitter(1, Pose::at([1.0, 0.0, 0.0]));
        audio_event!(start ENGINE; on = 1, to = &rig);
        let (mut sound, mut untouched) = (rig.render(0.0513), true);
        for _ in 0..8 {
            change(&rig);
            let changed = rig.render(0.0513);
            untouched &= (amplitude(&changed.right, 200.0) / TONE - 1.0).abs() < 1e-3;
            sound.append(changed);
            undo(&rig);
            sound.append(rig.render(0.0407));
        }
        assert!(
            !untouched && peak(&sound.right) > 0.9 * TONE,
            "the change changed nothing"
        );
        let step = roughness(&sound.left).max(roughness(&sound.right));
        // A new sine begins with a corner, which is the file's own.
        let corner = TONE * std::f64::consts::TAU * 250.0 / f64::from(RATE);
        assert!(
            step < STEP
                + if rig.audio.stats().started > 1 {
                    corner
                } else {
                    0.0
                },
            "a step of {step} with {keys}"
        );
    }
}

fn start(rig: &Rig) {
    audio_event!(start ENGINE; on = 1, to = rig);
}

#[test]
fn at_stop() {
    assert_smooth(|rig| audio_event!(stop ENGINE; on = 1, to = rig), start);
}

#[test]
fn at_a_steal() {
    assert_smooth(
        |rig| audio_event!(ENGINE; at = [90.0, 0.0, 0.0], to = rig),
        start,
    );
}

#[test]
fn at_pause() {
    assert_smooth(
        |rig| rig.audio.bus("game").set_paused(true),
        |rig| rig.audio.bus("game").set_paused(false),
    );
}

#[test]
fn at_mute() {
    assert_smooth(
        |rig| rig.audio.bus("master").set_muted(true),
        |rig| rig.audio.bus("master").set_muted(false),
    );
}

#[test]
fn at_a_jump_of_a_slider() {
    assert_smooth(
        |rig| rig.audio.bus("game").set_volume_db(-40.0),
        |rig| rig.audio.bus("game").set_volume_db(0.0),
    );
}

#[test]
fn at_a_teleport_to_the_other_side_or_out_of_earshot() {
    for x in [-1.0, 5000.0] {
        assert_smooth(
            |rig| rig.audio.set_emitter(1, Pose::at([x, 0.0, 0.0])),
            |rig| rig.audio.set_emitter(1, Pose::at([1.0, 0.0, 0.0])),
        );
    }
}

#[test]
fn at_losing_a_voice_and_getting_it_back() {
    assert_smooth(
        |rig| (0..2).for_each(|slot| audio_event!(start ALARM; sub = slot, to = rig)),
        |rig| (0..2).for_each(|slot| audio_event!(stop ALARM; sub = slot, to = rig)),
    );
}

#[test]
fn at_a_jump_of_pitch() {
    let pitch =
        |x: f32| move |rig: &Rig| audio_event!(update ENGINE; on = 1, params(x = x), to = rig);
    assert_smooth(pitch(1.0), pitch(0.0));
}

#[test]
fn at_a_change_of_filter_volume_bus_or_snapshot() {
    for tag in [UNDERWATER, GLASS, METAL, MENU] {
        assert_smooth(
            |rig| rig.audio.set_context(&[tag]),
            |rig| rig.audio.set_context(&[]),
        );
    }
}

#[test]
fn at_a_change_of_with() {
    assert_smooth(
        |rig| audio_event!(start ENGINE; on = 1, with = SAND, to = rig),
        start,
    );
}

#[test]
fn at_a_new_catalog_with_other_buses() {
    let pack = Folder::new("bus.top.volume_db = -12\nbus.game.parent = 'top'");
    assert_smooth(
        |rig| rig.audio.set_packs([pack.path()]),
        |rig| rig.audio.clear_packs(),
    );
}

#[test]
fn the_sides_never_swap_over_a_hundred_pauses() {
    let folder = Folder::new("on.MUSIC.play = 'a.wav'");
    write_wav(
        folder.join("a.wav"),
        RATE,
        &[&sine(440.0, TONE, 1.0, RATE), &sine(880.0, TONE, 1.0, RATE)],
    );
    let mut rig = folder.rig();
    audio_event!(start MUSIC; to = &rig);
    let mut all = rig.render(0.01);
    for _ in 0..100 {
        rig.audio.bus("master").set_paused(true);
        all.append(rig.render(0.0171));
        rig.audio.bus("master").set_paused(false);
        let sound = rig.render(0.0453);
        let steady = sound.between(0.02, 0.045);
        assert!(
            (frequency(&steady.left) - 440.0).abs() < 0.1
                && (frequency(&steady.right) - 880.0).abs() < 0.1
        );
        all.append(sound);
    }
    let own = TONE * (std::f64::consts::TAU * 880.0 / f64::from(RATE)).powi(2);
    assert!(roughness(&all.left).max(roughness(&all.right)) < own + STEP);
}

#[test]
fn a_positioned_loop_whose_pitch_sweeps_is_clean_throughout() {
    let mut rig = Rig::new(
        r#"on.ENGINE = { play = "200.wav", by.param.x.pitch_semitones = [[0, -12], [1, 19]] }"#,
    );
    audio_event!(start ENGINE; at = [0.5, 0.0, -0.5], to = &rig);
    rig.render(0.01);
    let mut sound = Stereo::default();
    for frame in 0..240 {
        audio_event!(update ENGINE; params(x = frame as f32 / 240.0), to = &rig);
        sound.append(rig.render(1.0 / 60.0));
    }
    // Twice differentiated again, the tone itself all but vanishes and anything else stands out.
    let curvature: Vec<_> = sound
        .right
        .windows(3)
        .map(|three| three[0] - 2.0 * three[1] + three[2])
        .collect();
    assert!(
        roughness(&curvature) < TONE / 2000.0,
        "{}",
        roughness(&curvature)
    );
    assert!((frequency(&sound.between(3.95, 4.0).right) / 590.0 - 1.0).abs() < 0.02);
}

#[test]
fn a_loop_has_no_seam_in_any_format_at_any_pitch() {
    // A lossy encoder is off at a file's ends, by less than the tone moves from one sample to the next.
    let lossy = (40.0, TONE * std::f64::consts::TAU * 200.0 / 44_100.0);
    for (extension, (floor, most)) in [
        ("wav", (70.0, STEP / 5.0)),
        ("flac", (70.0, STEP / 5.0)),
        ("ogg", lossy),
        ("mp3", lossy),
    ] {
        for (stream, semitones) in [(false, 0), (true, 0), (false, 3), (true, -7)] {
            let folder = Folder::new(&format!(
                "on.ENGINE = {{ play = 'loop.{extension}', stream = {stream}, pitch_semitones = {semitones} }}"
            ));
            write_wav(
                folder.join("source.wav"),
                44_100,
                &[&sine(200.0, TONE, 0.5, 44_100)],
            );
            crate::convert(
                &folder.join("source.wav"),
                &["-q:a", if extension == "mp3" { "0" } else { "8" }],
                &folder.join(&format!("loop.{extension}")),
            );
            let mut rig = folder.rig();
            audio_event!(start ENGINE; to = &rig);
            let sound = rig.render(2.1).between(0.1, 2.1).left;
            // A gap or a lost frame would shift the phase for good.
            let clarity = signal_to_noise(&sound, 200.0 * (f64::from(semitones) / 12.0).exp2());
            let step = roughness(&sound);
            assert!(
                clarity > floor && step < most,
                "{extension} {stream} {semitones}: {clarity} dB, a step of {step}"
            );
        }
    }
}
