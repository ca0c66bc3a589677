//! The game's own services and loggers panic, in a process that has no other.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tagtone::prelude::*;
use tagtone::{Event, Fanout, Logging, Service};
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::{wait_until, warnings};

use crate::{is_child, isolated, run_child, with_output};

struct Faulty(AtomicUsize);

impl Service for Faulty {
    fn fire(&self, _: &Event) {
        self.0.fetch_add(1, SeqCst);
        std::panic::resume_unwind(Box::new("at fault"));
    }
}

impl log::Log for Faulty {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, _: &log::Record) {
        self.0.fetch_add(1, SeqCst);
        panic!("at fault");
    }

    fn flush(&self) {}
}

static FAULTY: Faulty = Faulty(AtomicUsize::new(0));

#[test]
fn a_service_that_always_panics_is_reported_at_sixteen_sites_and_the_sound_beside_it_plays() {
    macro_rules! fire_each {
        ($($tag:ident)*) => { $(audio_event!($tag);)* };
    }
    isolated(|| {
        let mut rig = Folder::new(r#"on.ENGINE.play = "500.wav""#).rig();
        tagtone::install(Fanout::new().and(&FAULTY).and(rig.audio.clone()));
        for _ in 0..50 {
            fire_each!(GRASS STONE WOOD METAL WATER SAND SNOW GLASS OK CANCEL);
            fire_each!(BACK HOVER PRESS ERROR SUCCESS FIRE RELOAD HIT BLOCK JUMP);
        }
        audio_event!(start ENGINE);
        assert_level(amplitude(&rig.settled().left, 500.0), TONE, 0.1);
        assert_eq!(
            (FAULTY.0.load(SeqCst), rig.audio.stats().fired),
            (1001, 1001)
        );
        let reports = warnings::containing("at fault");
        assert_eq!(reports.len(), 16);
        assert!(reports[15].ends_with("this is not said again for any site"));
    });
}

#[test]
fn a_logger_that_panics_stops_neither_the_game_nor_the_engine_and_its_messages_go_to_stderr() {
    if !is_child() {
        let recording = Folder::new("");
        let stderr = run_child(with_output(recording.join("out.wav")));
        for message in [
            "`gone.wav`",
            "tagtone: GUI [",
            "bus `nowhere`",
            "level `none`",
        ] {
            assert!(stderr.contains(message), "{message}: {stderr}");
        }
        return assert_level(
            peak(&Stereo::read(recording.join("out.wav")).left),
            TONE,
            0.1,
        );
    }
    log::set_logger(&FAULTY).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    let folder = Folder::new("on.GUI.play = 'gone.wav'\non.ENGINE.play = \"500.wav\"");
    let audio = folder.builder().build().unwrap();
    tagtone::install(Logging::new(audio.clone()));
    audio_event!(GUI);
    audio.bus("nowhere").set_muted(true);
    audio.load_level("none");
    audio_event!(start ENGINE);
    wait_until("the loop plays", || audio.stats().real_voices == 1);
    crate::sleep(0.2);
    audio.finish();
    assert_eq!((audio.stats().fired, FAULTY.0.load(SeqCst)), (2, 5));
}
