//! Who allocates, and how much.

use std::process::Command;

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::packets::forged;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{allocator, isolated};

#[test]
fn firing_allocates_nothing_not_even_a_threads_first_event() {
    isolated(|| {
        let folder = Folder::new(r#"on.GUI = { play = "500.wav", length = 0.01 }"#);
        let audio = tagtone::init(folder.path()).unwrap();
        let fire_everything = || {
            // Enough to fill the queue, if the engine falls behind.
            for round in 0..200 {
                audio_event!(start GUI; on = round, with = [GRASS, STONE], params(a = 1.0, b = 2.0));
                audio_event!(update GUI; on = round, at = [1.0, 2.0, 3.0]);
                audio.together(|| audio_event!(GUI, OK; line = "ok", to = &audio));
                tagtone::scoped(&audio, || audio_event!(stop GUI; on = round));
                audio.set_emitter(round, Pose::at([1.0; 3]));
                audio.set_emitter_tags(round, &[METAL]);
                audio.set_listener(Pose::at([0.0; 3]));
                audio.set_context(&[COMBAT, MENU]);
                audio.despawn(round);
            }
            (0..40_000).for_each(|_| audio_event!(HIT));
        };
        let calls = std::thread::scope(|scope| {
            scope
                .spawn(|| allocator::calls_here(fire_everything))
                .join()
                .unwrap()
        });
        assert_eq!(calls, 0);
        assert_eq!(
            allocator::calls_here(|| drop(std::hint::black_box(vec![1]))),
            2
        );
        audio.finish();
        assert!(audio.stats().fired >= 800);
    });
}

#[test]
fn a_supplied_clip_that_is_too_large_is_refused_uncopied() {
    isolated(|| {
        let mut rig = Rig::new("on.GUI.play = 'game:huge'");
        let samples = vec![0.0; (256 << 20) / size_of::<f32>() + 1];
        let before = allocator::bytes();
        let peak = allocator::peak_bytes(|| {
            rig.audio.set_clip("huge", RATE, 1, samples);
            rig.render(0.01);
        });
        assert!(peak - before < 1 << 20, "{}", peak - before);
        assert_eq!(rig.audio.stats().clip_bytes, 0);
        let told = tagtone_tests::warnings::containing("`huge`");
        assert!(told.len() == 1 && told[0].contains("limit"), "{told:?}");
    });
}

#[test]
#[ignore = "slow"]
fn a_ten_minute_track_adds_under_four_megabytes() {
    isolated(|| {
        let folder = Folder::new("on.MUSIC.play = 'long.flac'");
        let tone = [
            "-v",
            "error",
            "-f",
            "lavfi",
            "-i",
            "sine=500:r=48000:d=600",
            "-ac",
            "2",
            "-compression_level",
            "0",
        ];
        tagtone_tests::succeed(
            Command::new("ffmpeg")
                .args(tone)
                .arg(folder.join("long.flac")),
        );
        let (mut rig, mut second) = (folder.rig(), vec![0.0; 2 * frames(1.0)]);
        let idle = allocator::peak_bytes(|| rig.renderer.render(&mut second));
        audio_event!(MUSIC; to = &rig);
        let playing =
            allocator::peak_bytes(|| (0..600).for_each(|_| rig.renderer.render(&mut second)));
        assert!(rms(&second) > 0.05);
        eprintln!("a ten-minute track adds {} bytes", playing - idle);
        assert!(playing - idle < 4_000_000, "{}", playing - idle);
    });
}

#[test]
fn a_hundred_thousand_one_shots_a_minute_leave_the_important_one_playing_and_memory_flat() {
    isolated(|| {
        let mut rig = Rig::new(
            r#"world.voices = 32
            on.HIT = { play = "3000.wav", volume_db = -40, cooldown = 5 }
            on.ALARM = { play = "500.wav", priority = 90, volume_db = -60 }"#,
        );
        audio_event!(start ALARM; to = &rig);
        let mut emitters = 0_u32..;
        let peaks = [(); 6].map(|()| {
            allocator::peak_bytes(|| {
                for _ in 0..100 {
                    emitters
                        .by_ref()
                        .take(167)
                        .for_each(|emitter| audio_event!(HIT; on = emitter, to = &rig));
                    assert_level(amplitude(&rig.render(0.1).left, 500.0), TONE / 1000.0, 1.0);
                }
            })
        });
        let stats = rig.audio.stats();
        assert_eq!(
            (stats.started, stats.real_voices, stats.dropped),
            (100_201, 32, 0)
        );
        assert!(peaks[5] <= peaks[2] + peaks[2] / 20, "{peaks:?}");
    });
}

#[test]
#[ignore = "slow"]
fn a_flood_of_ever_new_names_leaves_memory_flat_and_known_tags_working() {
    isolated(|| {
        let folder = Folder::new(
            r#"on.ALARM.play = "500.wav"
            on.ONLY_IN_THE_CATALOG.play = "900.wav""#,
        );
        let mut rig = folder.rig();
        let mut numbers = 1_u64..;
        let mut send = |rig: &Rig, kind, relay, tags: &[&str], param: Option<&str>| {
            let packet = forged(kind, relay, numbers.next().unwrap(), tags, param);
            rig.audio.receive(&packet).unwrap();
        };
        let (once, start, change, update, stop) = (0, 1, 2, 4, 5);
        send(&rig, start, 0, &["ALARM"], None);
        let mut names = 1_u32..;
        let peaks = [(); 6].map(|()| {
            allocator::peak_bytes(|| {
                for _ in 0..40 {
                    for count in names.by_ref().take(1_000) {
                        let name = &*format!("NAME_{count}");
                        send(&rig, once, count, &[name], Some(name));
                        send(
                            &rig,
                            [start, update, stop][count as usize % 3],
                            0,
                            &[name],
                            None,
                        );
                        send(&rig, change, 0, &["ALARM"], Some(name));
                    }
                    assert_level(amplitude(&rig.render(0.02).left, 500.0), TONE, 0.5);
                }
            })
        });
        eprintln!("the flood's peaks: {peaks:?}");
        // A name that was kept would take some 70 bytes, and 120,000 come between these two.
        assert!(peaks[5] <= peaks[2] + 1_000_000, "{peaks:?}");

        send(&rig, stop, 0, &["ALARM"], None);
        send(&rig, start, 0, &["ONLY_IN_THE_CATALOG", "NEW_A"], None);
        send(&rig, stop, 0, &["ONLY_IN_THE_CATALOG", "NEW_B"], None);
        send(&rig, stop, 0, &["ONLY_IN_THE_CATALOG"], None);
        assert_level(amplitude(&rig.settled().left, 900.0), TONE, 0.1);
        send(&rig, stop, 0, &["NEW_A", "ONLY_IN_THE_CATALOG"], None);
        assert!(rig.settled().is_silent());

        // No rule names this tag, but the program declares it.
        let notices = rig.audio.subscribe(&[GLASS]);
        send(&rig, once, 0, &["GLASS"], None);
        rig.render(0.01);
        assert_eq!(notices.drain().count(), 1);
    });
}
