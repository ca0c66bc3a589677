//! `steal = "wait"`, and limits for each emitter.

use tagtone::Ending;
use tagtone_tests::signal::*;

use super::*;
use crate::{endings, started};

fn queue(rules: &str) -> (Rig, Subscription) {
    let rig = folder(&format!("limit = 1\nsteal = 'wait'\n{rules}")).rig();
    let notices = rig.audio.subscribe(&[VOICE]);
    (rig, notices)
}

/// The tones in each of so many half seconds.
fn turns(rig: &mut Rig, count: usize) -> Vec<Vec<u32>> {
    let turn = |_| (heard(rig), rig.render(0.25)).0;
    (0..count).map(turn).collect()
}

#[test]
fn lines_take_turns_by_priority_and_then_in_order_each_whole() {
    let (mut rig, _) = queue("[on.'VOICE ALARM']\npriority = 60");
    ["halt", "go", "halt"]
        .iter()
        .for_each(|line| say(&rig, line));
    audio_event!(VOICE, ALARM; line = "bye", to = &rig);
    let sound = rig.render(2.2);
    let tones = [0.0, 0.5, 1.0, 1.5]
        .map(|from| crate::tones(&sound.between(from + 0.1, from + 0.4), &[300, 400, 500]));
    assert_eq!(tones, [[300], [500], [400], [300]]);
    // All of four tones, and no two at once.
    let one = sound.between(0.0, 0.5);
    assert!((2.2 * rms(&sound.left).powi(2) / (0.5 * rms(&one.left).powi(2)) - 4.0).abs() < 1e-3);
    assert!(peak(&sound.left) <= peak(&one.left) * 1.001 && sound.between(2.05, 2.2).is_silent());
}

#[test]
fn a_line_that_has_waited_for_max_wait_is_refused() {
    let (mut rig, notices) = queue("max_wait = 0.7");
    ["halt", "go"].iter().for_each(|line| say(&rig, line));
    let third = tagtone::audio_play!(VOICE; line = "bye", to = &rig);
    rig.render(0.69);
    assert_eq!((third.is_done(), third.time()), (false, None));
    assert_eq!(endings(&notices), [Ending::Finished]);
    rig.render(0.03);
    assert_eq!(
        (third.is_done(), endings(&notices)),
        (true, vec![Ending::Limit])
    );
    rig.render(1.0);
    assert_eq!(
        (rig.audio.stats().started, rig.audio.stats().refused),
        (2, 1)
    );
}

#[test]
fn the_wait_stands_in_a_pause_and_is_slow_in_slow_motion() {
    let (mut rig, notices) = queue("max_wait = 0.6");
    ["halt", "go"].iter().for_each(|line| say(&rig, line));
    rig.render(0.2);
    rig.audio.bus("master").set_paused(true);
    rig.render(3.0);
    rig.audio.bus("master").set_paused(false);
    rig.audio.bus("master").set_speed(0.25);
    rig.render(1.5);
    assert_eq!(started(&notices), ["vo/en/halt.wav", "vo/en/go.wav"]);
}

#[test]
fn each_emitter_is_counted_apart() {
    let (mut rig, _) = queue("limit_per = 'emitter'");
    for (on, line) in [(1, "halt"), (1, "go"), (2, "bye")] {
        audio_event!(VOICE; on = on, line = line, to = &rig);
    }
    assert_eq!(turns(&mut rig, 3), [vec![300, 500], vec![400], vec![]]);
}

#[test]
fn stop_and_despawn_drop_what_waits() {
    for way in 0..3 {
        let (mut rig, notices) = queue("limit_per = 'emitter'");
        for line in ["halt", "go", "bye"] {
            audio_event!(VOICE; on = 1, line = line, to = &rig);
        }
        rig.render(0.1);
        match way {
            0 => audio_event!(stop VOICE; on = 1, to = &rig),
            1 => rig.audio.despawn(1),
            _ => rig.audio.bus("master").stop(),
        }
        // After `despawn`, the number is another object's.
        audio_event!(VOICE; on = 1, line = "go", to = &rig);
        rig.render(0.1);
        assert_eq!(
            started(&notices),
            ["vo/en/halt.wav", "vo/en/go.wav"],
            "{way}"
        );
        rig.render(2.0);
        assert_eq!(rig.audio.stats().started, 2, "{way}");
    }
}

#[test]
fn a_new_line_does_not_jump_the_queue_as_a_place_comes_free() {
    let (mut rig, _) = queue("");
    audio_event!(VOICE; sub = 1, line = "halt", to = &rig);
    say(&rig, "go");
    rig.render(0.1);
    audio_event!(stop VOICE; sub = 1, to = &rig);
    say(&rig, "bye");
    assert_eq!(turns(&mut rig, 2), [[400], [500]]);
}

#[test]
fn a_delay_and_a_point_of_the_music_count_from_the_end_of_the_wait() {
    for (keys, second) in [("delay = 0.2", 0.9), ("quantize = 'beat'", 2.0)] {
        let folder = folder(&format!(
            "limit = 1\nsteal = 'wait'\n{keys}\n[music.default]\nplay = 'rest.wav'\nbpm = 60"
        ));
        write_wav(folder.join("rest.wav"), RATE, &[&vec![0.0; frames(8.0)]]);
        let mut rig = folder.rig();
        let mut sound = rig.render(if second > 1.0 { 0.1 } else { 0.0 });
        ["halt", "go"].iter().for_each(|line| say(&rig, line));
        sound.append(rig.render(3.0));
        let start = onset(&sound.left[frames(second - 0.1)..]).unwrap() - frames(0.1);
        assert!(
            start <= if second > 1.0 { 1 } else { frames(0.015) },
            "{keys}: {start}"
        );
    }
}

#[test]
fn a_loop_waits_as_long_as_it_takes_and_lines_fired_together_take_turns() {
    let (mut rig, _) = queue("max_wait = 0.1");
    rig.audio.together(|| {
        audio_event!(start VOICE; on = 1, line = "halt", to = &rig);
        audio_event!(start VOICE; on = 2, line = "go", to = &rig);
    });
    assert_eq!(turns(&mut rig, 2), [[300], [300]]);
    audio_event!(stop VOICE; on = 1, to = &rig);
    assert_eq!(turns(&mut rig, 2), [[400], [400]]);
}

#[test]
fn what_waits_plays_at_once_when_its_limit_goes() {
    let (mut rig, _) = queue("[on.'VOICE UNDERWATER']\nlimit = false");
    ["halt", "go"].iter().for_each(|line| say(&rig, line));
    rig.render(0.1);
    rig.audio.set_context(&[UNDERWATER]);
    assert_eq!(heard(&mut rig), [300, 400]);
}

#[test]
fn a_stinger_that_waits_its_turn_is_played_after_finish_too() {
    let (mut rig, _) = queue("quantize = 'beat'");
    ["halt", "go"].iter().for_each(|line| say(&rig, line));
    rig.audio.finish();
    assert_eq!(turns(&mut rig, 3), [vec![300], vec![400], vec![]]);
    assert!(rig.renderer.is_silent());
}

#[test]
fn a_start_that_changes_its_line_while_it_waits_does_not_jump_the_queue() {
    let (mut rig, _) = queue("loop = false");
    for (on, line) in [(1, "halt"), (2, "go"), (3, "halt")] {
        audio_event!(start VOICE; on = on, line = line, to = &rig);
    }
    rig.render(0.1);
    audio_event!(stop VOICE; on = 1, to = &rig);
    audio_event!(start VOICE; on = 3, line = "bye", to = &rig);
    assert_eq!(turns(&mut rig, 2), [[400], [500]]);
}

#[test]
fn a_start_that_changes_its_line_while_it_waits_is_not_faded_in() {
    let (mut rig, _) = queue("loop = false");
    for (on, line) in [(1, "halt"), (2, "go"), (2, "halt")] {
        audio_event!(start VOICE; on = on, line = line, to = &rig);
    }
    let sound = rig.render(1.2);
    let one = sound.between(0.0, 0.5);
    assert!((1.2 * rms(&sound.left).powi(2) / (0.5 * rms(&one.left).powi(2)) - 2.0).abs() < 1e-3);
}
