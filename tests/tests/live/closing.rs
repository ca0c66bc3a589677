//! What is left when the last `Audio` has gone: no thread, no open file, no memory.

use tagtone::prelude::*;
use tagtone::{Audio, Null};
use tagtone_tests::rig::Folder;
use tagtone_tests::wait_until;

use crate::{allocator, is_child, isolated, on_device, run_child, threads};

const CATALOG: &str = r#"on.GUI = { play = "500.wav", stream = true }"#;

fn threads_and_files() -> (usize, usize) {
    let files = std::fs::read_dir("/proc/self/fd").unwrap();
    (threads::named("").len(), files.count())
}

/// With every thread that an engine can have, and a stream.
fn open(folder: &Folder) -> Audio {
    let builder = folder.builder().hot_reload(true);
    let audio = builder.capture(folder.join(".capture")).build().unwrap();
    audio_event!(start GUI; to = &audio);
    audio
}

/// Closes in each way that there is, in turn.
fn open_and_close(folder: &Folder, round: usize) {
    let audio = open(folder);
    // The others close while files are being opened.
    if round.is_multiple_of(5) {
        wait_until("it plays", || audio.stats().real_voices == 1);
    }
    match round % 4 {
        0 => drop(audio),
        1 => audio.finish(),
        2 => {
            audio.clear_packs();
            std::thread::spawn(|| drop(audio)).join().unwrap();
        }
        _ => {
            tagtone::install(audio);
            tagtone::install(Null);
        }
    }
}

fn assert_no_leak(rounds: usize) {
    let (folder, before) = (Folder::new(CATALOG), threads_and_files());
    let bytes = [4, rounds].map(|rounds| {
        (0..rounds).for_each(|round| open_and_close(&folder, round));
        // The system's watcher ends a moment after it is told to.
        wait_until("the threads and files are gone", || {
            threads_and_files() == before
        });
        allocator::bytes()
    });
    assert_eq!(folder.warnings(), [""; 0]);
    assert!(bytes[1] < bytes[0] + 8_000, "{bytes:?}");
}

#[test]
#[ignore = "slow"]
fn a_thousand_rounds_of_opening_and_closing_leak_nothing() {
    isolated(|| assert_no_leak(1_000));
}

#[test]
#[ignore = "slow"]
fn opening_and_closing_a_device_leaks_nothing() {
    match is_child() {
        true => assert_no_leak(8),
        false => drop(run_child(on_device(&Folder::new("").join("out.wav")))),
    }
}

#[test]
fn a_monitor_keeps_no_thread_alive() {
    isolated(|| {
        let (folder, before) = (Folder::new(CATALOG), threads_and_files());
        for is_hot in [false, true] {
            let audio = folder.builder().hot_reload(is_hot).build().unwrap();
            let monitor = audio.monitor();
            monitor.watch_catalog();
            wait_until("it watches", || threads::named("tagtone-reload").len() == 1);
            drop(audio);
            wait_until("the threads are gone", || threads_and_files() == before);
        }
    });
}

#[test]
fn an_audio_that_is_dropped_inside_an_event_ends_every_thread() {
    struct Leaving(#[expect(dead_code, reason = "it is only dropped")] Audio);
    impl tagtone::Service for Leaving {
        fn fire(&self, _: &tagtone::Event) {
            tagtone::install(Null);
        }
    }
    isolated(|| {
        let (folder, before) = (Folder::new(CATALOG), threads_and_files());
        tagtone::install(Leaving(open(&folder)));
        audio_event!(CLOSE);
        wait_until("the threads are gone", || threads_and_files() == before);
    });
}
