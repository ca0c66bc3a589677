//! The engine's threads, and the game's.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use tagtone::prelude::*;
use tagtone::{Event, Service};
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::{wait_until, warnings};

use crate::{is_child, isolated, run_child, sleep, with_output};

/// The folders in `/proc` of the threads whose names start so.
pub fn named(prefix: &str) -> Vec<PathBuf> {
    let tasks = std::fs::read_dir("/proc/self/task")
        .unwrap()
        .map(|task| task.unwrap().path());
    tasks
        .filter(|task| {
            std::fs::read_to_string(task.join("comm")).is_ok_and(|name| name.starts_with(prefix))
        })
        .collect()
}

fn statuses() -> impl Iterator<Item = String> {
    let tasks = named("tagtone").into_iter();
    tasks.map(|task| std::fs::read_to_string(task.join("status")).unwrap())
}

/// How often Tagtone's threads have been woken, as the kernel counts.
fn wakes() -> u64 {
    let count = |status: String| {
        status.lines().find_map(|line| {
            line.strip_prefix("voluntary_ctxt_switches:")?
                .trim()
                .parse::<u64>()
                .ok()
        })
    };
    statuses().map(|status| count(status).unwrap()).sum()
}

#[test]
#[ignore = "slow"]
fn with_nothing_playing_no_thread_wakes() {
    isolated(|| {
        let folder = Folder::new(r#"on.GUI = { play = "500.wav", length = 0.05 }"#);
        let audio = folder.builder().hot_reload(true).build().unwrap();
        for played in 1..=2 {
            audio_event!(GUI; to = &audio);
            audio_event!(start DOOR; to = &audio);
            wait_until("the sound has played", || {
                audio.stats().started == played && audio.voices().is_empty()
            });
            wait_until("the threads have gone to sleep", || {
                let before = wakes();
                sleep(0.05);
                // One that waits for a core has not been woken either.
                statuses().all(|status| status.contains("State:\tS")) && wakes() == before
            });
            let before = (wakes(), audio.stats().ticks);
            sleep(0.7);
            assert_eq!((wakes(), audio.stats().ticks), before);
        }
        assert_eq!(named("tagtone-engine").len(), 1);
    });
}

/// Counts into a total when it is dropped, and knows if it is used after that.
struct Tally {
    is_alive: Box<AtomicBool>,
    count: AtomicU64,
    total: Arc<AtomicU64>,
}

impl Service for Tally {
    fn fire(&self, _: &Event) {
        self.count.fetch_add(1, SeqCst);
        assert!(self.is_alive.load(SeqCst));
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        assert!(self.is_alive.swap(false, SeqCst));
        self.total.fetch_add(self.count.load(SeqCst), SeqCst);
    }
}

#[test]
fn eight_threads_lose_nothing_uncounted_while_the_service_is_swapped() {
    isolated(|| {
        let folder = Folder::new(r#"on.GUI = { play = "500.wav", length = 0.01, limit = 8 }"#);
        let (audio, total) = (
            tagtone::init(folder.path()).unwrap(),
            Arc::new(AtomicU64::new(0)),
        );
        let (is_over, fired) = (AtomicBool::new(false), AtomicU64::new(0));
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    while !is_over.load(SeqCst) {
                        (0..100).for_each(|_| audio_event!(GUI));
                        fired.fetch_add(100, SeqCst);
                    }
                });
            }
            let mut swaps = 0;
            while swaps < 20_000 || total.load(SeqCst) < 100_000 || audio.stats().fired < 50_000 {
                tagtone::install(Tally {
                    is_alive: Box::new(true.into()),
                    count: 0.into(),
                    total: total.clone(),
                });
                tagtone::install(audio.clone());
                swaps += 1;
            }
            is_over.store(true, SeqCst);
        });
        tagtone::install(tagtone::Null);
        audio.finish();
        // A service's own assertions end up there.
        assert_eq!(warnings::containing("panicked"), [""; 0]);
        assert_eq!(
            Arc::strong_count(&total),
            1,
            "every replaced service was dropped"
        );
        assert_eq!(
            total.load(SeqCst) + audio.stats().fired + audio.stats().dropped,
            fired.load(SeqCst)
        );
    });
}

#[test]
fn events_fired_together_start_on_one_sample() {
    if !is_child() {
        let recording = Folder::new("");
        run_child(with_output(recording.join("out.wav")));
        let sound = Stereo::read(recording.join("out.wav"));
        let start = onset(&sound.left).unwrap() - 1;
        assert!(
            sound.left == sound.right
                && sound.left[start..start + frames(1.0)] == sine(500.0, TONE, 1.0, RATE)
        );
        return;
    }
    let folder =
        Folder::new("on.GUI.play = 'left.wav'\non.OK = { play = 'right.wav', stream = true }");
    let (tone, silence) = (sine(500.0, TONE, 1.0, RATE), vec![0.0; frames(1.0)]);
    write_wav(folder.join("left.wav"), RATE, &[&tone, &silence]);
    write_wav(folder.join("right.wav"), RATE, &[&silence, &tone]);
    let audio = folder.builder().build().unwrap();
    audio.together(|| {
        audio_event!(GUI; to = &audio);
        sleep(0.3);
        audio_event!(OK; to = &audio);
    });
    audio.finish();
}
