//! `audio_play!`, and what the game can learn and do through its `Sound`.

use tagtone::prelude::*;
use tagtone::{Ending, Fanout, Null, Recorder, Sound, audio_play};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{endings, tones};

/// Four seconds, in which each sample tells its own time.
fn clock(keys: &str) -> Rig {
    let folder = Folder::new(&format!(
        "bus.game = {{}}\n[on.VOICE]\nplay = 'clock.wav'\nbus = 'game'\n{keys}"
    ));
    let samples = Vec::from_iter((0..frames(4.0)).map(|frame| frame as f32 / 48_000.0 / 8.0));
    write_wav(folder.join("clock.wav"), RATE, &[&samples]);
    folder.rig()
}

/// Renders, and holds what the next sample tells, and the handle, to `expected`.
#[track_caller]
fn assert_at(rig: &mut Rig, sound: &Sound, seconds: f64, expected: f64) {
    rig.render(seconds);
    let told = sound.time().unwrap();
    let heard = 8.0 * f64::from(rig.render(1.0 / 48_000.0).left[0]);
    assert!(
        (told - expected).abs() < 1e-3 && (heard - expected).abs() < 1e-3,
        "told {told}, heard {heard}"
    );
}

#[test]
fn it_is_not_done_from_the_call_until_the_sound_has_ended() {
    let mut rig = clock("delay = 0.5\noffset = 1\nlength = 1");
    let line = audio_play!(VOICE; to = &rig);
    assert_eq!(
        (line.is_done(), line.time(), line.duration()),
        (false, None, None)
    );
    rig.render(0.49);
    assert_eq!(
        (line.is_done(), line.time(), line.duration()),
        (false, None, Some(4.0))
    );
    assert_at(&mut rig, &line, 0.26, 1.25);
    rig.render(0.74);
    assert!(!line.clone().is_done());
    rig.render(0.03);
    assert_eq!(
        (line.is_done(), line.time(), line.duration()),
        (true, None, Some(4.0))
    );
}

#[test]
fn it_is_done_when_it_is_unbound_refused_or_broken_or_the_engine_has_gone() {
    let folder = Folder::new(
        "on.GUI = { play = \"500.wav\", cooldown = 1 }\non.ERROR.play = 'broken.wav'\non.OK.play = []",
    );
    folder.write("broken.wav", "no sound");
    let mut rig = folder.rig();
    let first = audio_play!(GUI; to = &rig);
    let others = [
        audio_play!(GUI; to = &rig),
        audio_play!(DOOR; to = &rig),
        audio_play!(start DOOR; to = &rig),
        audio_play!(start ERROR; to = &rig),
        audio_play!(OK; to = &rig),
    ];
    assert!(!others.iter().any(Sound::is_done));
    rig.render(0.02);
    assert!(!first.is_done() && others.iter().all(Sound::is_done));
    let (audio, unheard) = (rig.audio.clone(), audio_play!(GUI; to = &rig));
    drop(rig);
    assert!(first.is_done() && unheard.is_done() && audio_play!(GUI; to = &audio).is_done());
}

#[test]
fn it_passes_through_any_service_and_is_done_at_once_if_that_plays_nothing() {
    fn is_shared(_: &(impl Clone + Send + Sync + 'static)) {}
    let (mut rig, recorder) = (clock(""), Recorder::new());
    let silent = [
        audio_play!(VOICE; to = &Null),
        audio_play!(VOICE; to = &recorder),
    ];
    assert!(silent.iter().all(Sound::is_done) && recorder.take().contains(&[VOICE]));
    let both = Fanout::new().and(recorder.clone()).and(rig.audio.clone());
    let line = tagtone::scoped(&both, || audio_play!(VOICE));
    is_shared(&line);
    assert_at(&mut rig, &line, 0.5, 0.5);
    line.stop();
    // An event that was kept plays as any other.
    tagtone::Service::fire(&rig, &recorder.take()[0]);
    assert!(!rig.settled().is_silent() && line.is_done());
}

#[test]
fn dropping_it_leaves_the_sound_alone_but_for_what_it_was_told() {
    let mut rig = clock("");
    audio_play!(VOICE; to = &rig).seek(2.0);
    assert!((rig.render(1.0).left[frames(0.5)] - 2.5 / 8.0).abs() < 1e-4);
}

#[test]
fn seeking_moves_a_clip_and_a_stream_before_they_begin_or_after() {
    for stream in [false, true] {
        let mut rig = clock(&format!("stream = {stream}"));
        let line = audio_play!(VOICE; to = &rig);
        line.seek(2.0);
        assert_at(&mut rig, &line, 0.25, 2.25);
        for (to, expected) in [(0.5, 0.75), (f64::NAN, 1.0), (-3.0, 0.25), (3.0, 3.25)] {
            line.seek(to);
            assert_at(&mut rig, &line, 0.25, expected);
        }
        let notices = rig.audio.subscribe(&[]);
        let unbegun = audio_play!(VOICE; to = &rig);
        line.seek(1e300);
        unbegun.seek(4.5);
        rig.render(0.03);
        assert!(line.is_done() && unbegun.is_done() && rig.render(0.1).is_silent());
        assert_eq!(endings(&notices), [Ending::Finished; 2]);
        assert_eq!(rig.folder.warnings(), [""; 0]);
    }
}

#[test]
fn a_loop_wraps_as_it_plays_and_at_a_seek_past_its_end() {
    for stream in [false, true] {
        let mut rig = clock(&format!("stream = {stream}\nloop_region = [1, 3]"));
        let hum = audio_play!(start VOICE; to = &rig);
        assert_at(&mut rig, &hum, 3.5, 1.5);
        hum.seek(8.25);
        assert_at(&mut rig, &hum, 0.25, 2.5);
        assert_at(&mut rig, &hum, 1.0, 1.5);
    }
}

#[test]
fn seeking_pausing_and_stopping_do_not_click() {
    let mut rig = Rig::new(r#"on.VOICE.play = "100.wav""#);
    let line = audio_play!(VOICE; to = &rig);
    let mut sound = rig.render(0.1025);
    let steps: [fn(&Sound); 5] = [
        |line| line.seek(0.5075),
        |line| line.set_paused(true),
        |line| line.seek(0.2025),
        |line| line.set_paused(false),
        |line| line.stop(),
    ];
    for step in steps {
        step(&line);
        sound.append(rig.render(0.05));
    }
    let steps = sound.left.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    assert!(steps.fold(0.0, f32::max) < 0.006 && line.is_done());
}

#[test]
fn pausing_freezes_that_sound_alone_and_finish_ends_it() {
    let mut rig = clock("[on.GUI]\nplay = \"500.wav\"\nbus = 'game'");
    let (line, other) = (
        audio_play!(VOICE; to = &rig),
        audio_play!(start GUI; to = &rig),
    );
    rig.render(0.5);
    line.set_paused(true);
    rig.render(0.1);
    assert!(
        rig.render(0.1).left.iter().sum::<f32>().abs() < 1e-2
            && tones(&rig.settled(), &[500]) == [500]
    );
    assert_eq!(line.time(), Some(0.5));
    other.stop();
    line.set_paused(false);
    assert_at(&mut rig, &line, 0.25, 0.75);
    line.set_paused(true);
    rig.audio.finish();
    rig.render(0.1);
    assert!(line.is_done() && rig.renderer.is_silent());
}

#[test]
fn its_time_follows_the_pitch_the_buss_speed_and_a_mute() {
    let mut rig = clock("pitch_semitones = 12");
    rig.audio.bus("game").set_speed(0.25);
    let line = audio_play!(VOICE; to = &rig);
    assert_at(&mut rig, &line, 1.0, 0.5);
    rig.audio.bus("game").set_muted(true);
    rig.render(1.0);
    assert!((line.time().unwrap() - 1.0).abs() < 1e-3);
}

#[test]
fn it_steers_one_of_two_one_shots_with_the_same_key() {
    let mut rig = Rig::new(
        r#"on.VOICE = { play = "500.wav", by.param.fear.pitch_semitones = [[0, 0], [1, 12]] }"#,
    );
    let [first, second] = [(); 2].map(|()| audio_play!(VOICE; to = &rig));
    second.set_param("fear", 1.0);
    second.set_param("fear", f32::NAN);
    assert_eq!(tones(&rig.settled(), &[500, 1_000]), [500, 1_000]);
    first.stop();
    assert_eq!(tones(&rig.settled(), &[500, 1_000]), [1_000]);
    assert!(first.is_done() && !second.is_done());
}

#[test]
fn it_follows_a_started_sound_through_a_crossfade_and_stops_it_as_stop_does() {
    let mut rig = Rig::new(
        r#"
        on.ENGINE.play = "500.wav"
        on."ENGINE METAL" = { play = "700.wav", play_on_stop = "900.wav" }
        "#,
    );
    let hum = audio_play!(start ENGINE; to = &rig);
    rig.render(0.5);
    let again = audio_play!(start ENGINE; with = METAL, to = &rig);
    assert_level(amplitude(&rig.settled().left, 700.0), TONE, 0.01);
    assert!(hum.time() == again.time() && (hum.time().unwrap() - 0.2).abs() < 1e-3);
    hum.stop();
    assert_eq!(tones(&rig.settled(), &[500, 700, 900]), [900]);
    assert!(hum.is_done() && again.is_done());
}

#[test]
fn a_seek_back_brings_back_a_layer_that_had_ended() {
    let mut rig = Rig::new(
        r#"on.VOICE.layer = { a = { play = "500.wav", length = 0.3 }, b.play = "700.wav" }"#,
    );
    let line = audio_play!(VOICE; to = &rig);
    rig.render(0.4);
    assert_eq!(tones(&rig.settled(), &[500, 700]), [700]);
    line.seek(0.0);
    assert_eq!(tones(&rig.settled(), &[500, 700]), [500, 700]);
}

#[test]
fn a_loop_that_was_done_for_want_of_a_sound_never_begins_later() {
    let (mut rig, pack) = (Rig::new(""), Folder::new(r#"on.ENGINE.play = "500.wav""#));
    let hum = audio_play!(start ENGINE; to = &rig);
    rig.render(0.01);
    rig.audio.set_packs([pack.path()]);
    assert!(hum.is_done() && rig.settled().is_silent());
}

#[test]
fn despawn_ends_a_one_shot_that_is_paused_alone() {
    let mut rig = clock("limit = 1\nsteal = 'none'");
    audio_play!(VOICE; on = 1, to = &rig).set_paused(true);
    rig.render(0.1);
    rig.audio.despawn(1);
    let next = audio_play!(VOICE; to = &rig);
    assert_at(&mut rig, &next, 0.5, 0.5);
}
