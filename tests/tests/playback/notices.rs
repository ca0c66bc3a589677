//! What the game is told: notices, voices and the shake.

use tagtone::prelude::*;
use tagtone::{Ending, Notice, Pose};
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::*;

#[test]
fn a_subscriber_hears_of_firing_start_and_end() {
    let mut rig = Rig::new(
        r#"on.EXPLOSION = { play = "500.wav", delay = 0.2, subtitle = "Boom", data = { particle = "fire", size = 2 } }"#,
    );
    let blasts = rig.audio.subscribe(&[EXPLOSION]);
    rig.audio.set_emitter(7, Pose::at([1.0, 2.0, 3.0]));
    audio_event!(GUI; to = &rig);
    audio_event!(EXPLOSION, WORLD; on = 7, with = METAL, params(size = 0.5), to = &rig);
    rig.render(0.19);
    let [
        Notice::Fired {
            cause,
            is_bound: true,
            data: Some(data),
            ..
        },
    ] = &blasts.drain().collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    assert_eq!(
        (cause.tags(), cause.position()),
        (&[WORLD, EXPLOSION, METAL][..], Some([1.0, 2.0, 3.0]))
    );
    assert_eq!(
        (cause.on(), cause.param("size")),
        (Some(7.into()), Some(0.5))
    );
    assert_eq!(cause.site().unwrap().file(), file!());
    assert_eq!(
        data.get("particle")
            .unwrap()
            .as_str()
            .zip(data.get("size").unwrap().as_f64()),
        Some(("fire", 2.0))
    );

    rig.render(1.05);
    let later: Vec<_> = blasts.drain().collect();
    let [
        Notice::Started {
            file,
            subtitle,
            is_in_earshot: true,
            ..
        },
        Notice::Ended {
            why: Ending::Finished,
            ..
        },
    ] = &later[..]
    else {
        panic!("{later:?}")
    };
    assert_eq!((&**file, subtitle.as_deref()), ("500.wav", Some("Boom")));
    assert!(
        later
            .iter()
            .all(|notice| notice.cause().serial() == cause.serial())
    );
}

#[test]
fn an_unbound_event_is_told_with_its_data() {
    let mut rig = Rig::new("on.HIT.data.spark = true");
    let all = rig.audio.subscribe(&[]);
    audio_event!(HIT; to = &rig);
    rig.render(0.01);
    let [
        Notice::Fired {
            is_bound: false,
            data: Some(data),
            ..
        },
    ] = &all.drain().collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    assert_eq!(data.get("spark").unwrap().as_bool(), Some(true));
}

#[test]
fn a_sound_shorter_than_a_tick_still_starts_before_it_ends() {
    let folder = Folder::new("on.HIT = { play = 'a.wav', delay = 0.011 }");
    write_wav(folder.join("a.wav"), RATE, &[&[0.5; 3]]);
    let mut rig = folder.rig();
    let all = rig.audio.subscribe(&[]);
    for _ in 0..20 {
        audio_event!(HIT; to = &rig);
        rig.render(0.0311);
        let notices: Vec<_> = all.drain().collect();
        assert!(
            matches!(
                notices[..],
                [
                    Notice::Fired { .. },
                    Notice::Started { .. },
                    Notice::Ended { .. }
                ]
            ),
            "{notices:?}"
        );
    }
}

#[test]
fn a_subscriber_that_never_drains_keeps_a_bounded_number() {
    let mut rig = Rig::new("");
    let all = rig.audio.subscribe(&[]);
    (0..10_000).for_each(|_| audio_event!(HIT; to = &rig));
    rig.render(0.01);
    assert_eq!((all.drain().count(), all.dropped()), (4096, 10_000 - 4096));
}

#[test]
fn voices_says_what_plays_where_and_how_far() {
    let mut rig = Rig::new(
        r#"bus.game = {}
        on.ENGINE = { play = "500.wav", bus = "game" }"#,
    );
    audio_event!(start ENGINE; at = [4.0, 0.0, 0.0], to = &rig);
    rig.render(1.0);
    audio_event!(ENGINE; at = [400.0, 0.0, 0.0], to = &rig);
    rig.render(0.25);
    let [near, far] = &rig.audio.voices()[..] else {
        panic!()
    };
    assert_eq!(
        (
            &*near.file,
            &*near.bus,
            near.gain,
            near.is_virtual,
            near.is_looping
        ),
        ("500.wav", "game", 0.25, false, true)
    );
    assert_eq!(
        (far.gain, far.is_virtual, far.is_looping),
        (0.0, true, false)
    );
    assert!((near.time - 0.25).abs() < 0.006 && (far.time - 0.25).abs() < 0.006);
}

#[test]
fn the_shake_follows_the_loudness_at_the_listener_whatever_the_volume() {
    let folder = Folder::new("on.EXPLOSION = { play = 'a.wav', shake = 3 }");
    write_wav(
        folder.join("a.wav"),
        RATE,
        &[&[sine(500.0, 0.8, 0.5, RATE), sine(500.0, 0.2, 0.5, RATE)].concat()],
    );
    let mut rig = folder.rig();
    rig.audio.bus("master").set_muted(true);
    audio_event!(EXPLOSION; at = [2.0, 0.0, 0.0], to = &rig);
    for (seconds, shake) in [(0.2, 1.5), (0.5, 0.375), (0.4, 0.0)] {
        rig.render(seconds);
        assert!(
            (rig.audio.shake() - shake).abs() < 1e-3,
            "{} for {shake}",
            rig.audio.shake()
        );
    }
}
