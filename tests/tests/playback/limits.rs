//! Limits, cooldowns, priorities and virtual voices.

use tagtone::prelude::*;
use tagtone::{Ending, Pose};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{endings, noise, started, tones};

const FOUR: [u32; 4] = [300, 500, 700, 900];
const PLAY_FOUR: &str = r#"play = ["300.wav", "500.wav", "700.wav", "900.wav"]
    pick = 'sequence'"#;

#[test]
fn at_a_limit_the_named_sound_gives_way() {
    for (steal, distances, left, why) in [
        ("oldest", [1.0, 9.0, 2.0], [500, 700], Ending::Stolen),
        ("quietest", [1.0, 9.0, 2.0], [300, 700], Ending::Stolen),
        ("quietest", [1.0, 2.0, 9.0], [300, 500], Ending::Limit),
        ("none", [1.0, 9.0, 2.0], [300, 500], Ending::Limit),
    ] {
        let mut rig = Rig::new(&format!(
            "[on.HIT]\n{PLAY_FOUR}\nlimit = 2\nsteal = '{steal}'"
        ));
        let notices = rig.audio.subscribe(&[]);
        for distance in distances {
            audio_event!(HIT; at = [distance, 0.0, 0.0], to = &rig);
            rig.render(0.02);
        }
        assert_eq!(tones(&rig.settled(), &FOUR), left, "{steal}");
        assert_eq!(endings(&notices), [why]);
    }
}

#[test]
fn a_limit_counts_all_that_take_it_from_one_rule_and_layers_as_one() {
    let mut rig = Rig::new(
        r#"on.WEAPON = { limit = 2, steal = 'none' }
        on."WEAPON BEAM".layer = { a.play = "300.wav", b.play = "500.wav" }
        on."WEAPON CANNON".play = "700.wav"
        on."WEAPON MELEE" = { play = "900.wav", limit = false }"#,
    );
    audio_event!(WEAPON, BEAM; to = &rig);
    for _ in 0..3 {
        audio_event!(WEAPON, MELEE; to = &rig);
        audio_event!(WEAPON, CANNON; to = &rig);
    }
    rig.audio.bus("master").set_volume_db(-20.0);
    let sound = rig.settled().left;
    for (hertz, count) in [(300.0, 1.0), (500.0, 1.0), (700.0, 1.0), (900.0, 3.0)] {
        assert_level(amplitude(&sound, hertz), 0.1 * TONE * count, 0.02);
    }
}

#[test]
fn a_cooldown_is_for_one_source_on_one_emitter() {
    let mut rig = Rig::new(&format!("[on.HURT]\n{PLAY_FOUR}\ncooldown = 0.1"));
    let notices = rig.audio.subscribe(&[]);
    let mut plays = |after: f64, emitter: u32| {
        rig.render(after);
        audio_event!(HURT; on = emitter, to = &rig);
        rig.render(0.0);
        started(&notices).concat()
    };
    let heard = [
        plays(0.0, 1),
        plays(0.05, 1),
        plays(0.0, 2),
        plays(0.049, 1),
        plays(0.001, 1),
    ];
    assert_eq!(heard, ["300.wav", "", "500.wav", "", "700.wav"]);
}

#[test]
fn the_budget_goes_by_priority_and_then_by_loudness() {
    let mut rig = Rig::new(&format!(
        "world.voices = 2\non.ALARM.priority = 90\n[on.ENGINE]\n{PLAY_FOUR}"
    ));
    for (emitter, distance) in [(0, 3.0), (1, 2.0), (2, 8.0)] {
        rig.audio
            .set_emitter(emitter, Pose::at([distance, 0.0, 0.0]));
        audio_event!(start ENGINE; on = emitter, to = &rig);
    }
    assert_eq!(tones(&rig.settled(), &FOUR), [300, 500]);
    audio_event!(start ENGINE, ALARM; at = [20.0, 0.0, 0.0], to = &rig);
    assert_eq!(tones(&rig.settled(), &FOUR), [500, 900]);
    rig.audio.set_emitter(2, Pose::at([1.0, 0.0, 0.0]));
    assert_eq!(tones(&rig.settled(), &FOUR), [700, 900]);
    audio_event!(stop ENGINE, ALARM; to = &rig);
    assert_eq!(tones(&rig.settled(), &FOUR), [500, 700]);
    let stats = rig.audio.stats();
    assert_eq!((stats.real_voices, stats.virtual_voices), (2, 1));
}

#[test]
fn a_voice_comes_back_from_out_of_earshot_at_its_place_in_time() {
    for (stream, semitones) in [(false, 0), (true, 0), (false, 5), (true, -5)] {
        let [mut absent, mut present] = [(); 2].map(|()| {
            let folder = Folder::new(&format!(
                "on.ENGINE = {{ play = 'a.wav', stream = {stream}, pitch_semitones = {semitones} }}"
            ));
            write_wav(folder.join("a.wav"), RATE, &[&noise(frames(0.7), 1)]);
            let rig = folder.rig();
            audio_event!(start ENGINE; at = [1.0, 0.0, 0.0], to = &rig);
            rig
        });
        absent.render(0.1);
        absent.audio.set_listener(Pose::at([500.0, 0.0, 0.0]));
        absent.render(2.03);
        assert_eq!(absent.audio.stats().real_voices, 0);
        absent.audio.set_listener(Pose::at([0.0; 3]));
        present.render(2.13);
        let (absent, present) = (absent.settled().right, present.settled().right);
        let difference: Vec<_> = absent.iter().zip(&present).map(|(a, b)| a - b).collect();
        assert!(
            peak(&present) > 0.3 && peak(&difference) < 1e-3,
            "{stream} {semitones}: {}",
            peak(&difference)
        );
    }
}

#[test]
fn a_far_loop_is_heard_on_the_step_that_comes_into_its_range() {
    let mut rig = Rig::new(r#"on.ENGINE = { play = "500.wav", distance = [10, 10] }"#);
    audio_event!(start ENGINE; at = [60.05, 0.0, 0.0], to = &rig);
    let first_heard = (0..600).find(|&step| {
        rig.audio
            .set_listener(Pose::at([step as f32 / 10.0, 0.0, 0.0]));
        rig.render(0.01);
        rig.audio.stats().real_voices == 1
    });
    assert_eq!(first_heard, Some(501));
}

#[test]
fn a_walk_hands_the_one_voice_to_the_nearer_loop() {
    let catalog = r#"world.voices = 1
        on.ENGINE.play = "300.wav"
        on.ALARM.play = "700.wav""#;
    let mut rig = Rig::new(catalog);
    audio_event!(start ENGINE; at = [0.0; 3], to = &rig);
    audio_event!(start ALARM; at = [44.0, 0.0, 0.0], to = &rig);
    // The newcomer must be 1.2 times as loud, which it is from 24.
    for (steps, heard) in [(20..238, 300), (238..250, 700)] {
        for step in steps {
            rig.audio
                .set_listener(Pose::at([step as f32 / 10.0, 0.0, 0.0]));
            rig.render(0.01);
        }
        assert_eq!(tones(&rig.settled(), &[300, 700]), [heard]);
    }
}

#[test]
fn a_loop_that_gains_a_voice_is_on_the_side_that_the_listener_has_turned_to_it() {
    let mut rig =
        Rig::new("world.voices = 1\non.ENGINE.play = \"300.wav\"\non.ALARM.play = \"700.wav\"");
    audio_event!(start ENGINE; to = &rig);
    audio_event!(start ALARM; at = [5.0, 0.0, 0.0], to = &rig);
    for facing in [[1.0, 0.0, -1.0], [0.0, 0.0, -1.0], [0.0, 0.0, 1.0]] {
        rig.audio.set_listener(Pose::default().facing(facing));
        rig.render(0.02);
    }
    audio_event!(stop ENGINE; to = &rig);
    let sound = rig.settled();
    assert_level(amplitude(&sound.left, 700.0), TONE / 5.0, 0.02);
    assert!(peak(&sound.right) < 1e-6);
}

#[test]
fn a_virtual_one_shot_ends_on_time() {
    let mut rig = Rig::new(r#"on.HIT = { play = "500.wav", pitch_semitones = 12 }"#);
    let notices = rig.audio.subscribe(&[]);
    audio_event!(HIT; at = [500.0, 0.0, 0.0], to = &rig);
    rig.render(0.49);
    assert_eq!(endings(&notices), []);
    rig.render(0.02);
    assert_eq!(endings(&notices), [Ending::Finished]);
}

#[test]
fn more_voices_than_one_plan_holds_all_start_on_one_frame() {
    let folder = Folder::new("world.voices = 6000\non.HIT.play = 'a.wav'");
    write_wav(folder.join("a.wav"), RATE, &[&[1.0 / 8192.0; 10]]);
    let mut rig = folder.rig();
    for _ in 0..2 {
        (0..6000).for_each(|_| audio_event!(HIT; to = &rig));
        let sound = rig.render(0.05).left;
        assert!(sound[..10] == [6000.0 / 8192.0; 10] && peak(&sound[10..]) == 0.0);
    }
    assert!(rig.renderer.is_silent());
}

#[test]
fn a_full_queue_drops_one_shots_but_never_a_start_or_a_stop() {
    let mut rig = Rig::new(&format!("[on.BEAM]\n{PLAY_FOUR}"));
    (0..20_000).for_each(|_| audio_event!(HIT; to = &rig));
    (0..3).for_each(|slot| audio_event!(start BEAM; sub = slot, to = &rig));
    audio_event!(stop BEAM; sub = 1, to = &rig);
    assert_eq!(tones(&rig.settled(), &FOUR), [300, 700]);
    let stats = rig.audio.stats();
    assert!(stats.dropped > 0 && stats.fired + stats.dropped == 20_004);
}

#[test]
fn loops_do_not_use_up_the_room_for_one_shots() {
    let mut rig = Rig::new("on.ENGINE.play = \"300.wav\"\non.GUI.play = \"500.wav\"");
    for sub in 0..33_000 {
        audio_event!(start ENGINE; at = [1e4, 0.0, 0.0], sub = sub, to = &rig);
    }
    rig.render(0.01);
    audio_event!(GUI; to = &rig);
    assert_level(amplitude(&rig.settled().left, 500.0), TONE, 0.01);
    assert_eq!(rig.audio.stats().virtual_voices, 33_000);
}
