//! A capture on a disk that stalls, for which a named pipe stands in.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Command;
use std::thread;

use tagtone::prelude::*;
use tagtone::{Audio, Builder, Pose};
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::RATE;
use tagtone_tests::{succeed, wait_until, warnings};

use crate::{allocator, isolated, sleep};

const MOVES: u32 = 200_000;

/// What `build` makes, and the other end of its capture.
fn on_a_pipe<T>(folder: &Folder, build: impl FnOnce(Builder) -> T) -> (T, File) {
    let pipe = folder.join("pipe");
    succeed(Command::new("mkfifo").arg(&pipe));
    thread::scope(|scope| {
        let reader = scope.spawn(|| File::open(&pipe).unwrap());
        (
            build(folder.builder().capture(&pipe)),
            reader.join().unwrap(),
        )
    })
}

/// Moves the listener to x = 0, 1, 2 and so on, and has the engine `take` each thousand.
fn walk(audio: &Audio, mut take: impl FnMut()) {
    for x in 0..MOVES {
        audio.set_listener(Pose::at([x as f32, 0.0, 0.0]));
        if x % 1_000 == 999 {
            take();
        }
    }
}

/// How many moves the capture has. None may be missing before the last.
fn moves(pipe: File) -> u32 {
    let lines = BufReader::new(pipe).lines().map(Result::unwrap);
    let places = lines.filter_map(|line| {
        serde_json::from_str::<serde_json::Value>(&line).unwrap()["at"][0].as_f64()
    });
    places.fold(0, |count, x| {
        assert_eq!(x, f64::from(count));
        count + 1
    })
}

#[test]
fn a_live_capture_ends_with_a_warning_before_it_fills_the_memory() {
    isolated(|| {
        let folder = Folder::new("on.GUI.play = []");
        let (audio, pipe) = on_a_pipe(&folder, |builder| builder.build().unwrap());
        let before = allocator::bytes();
        let peak = allocator::peak_bytes(|| {
            walk(&audio, || {
                let fired = audio.stats().fired;
                audio_event!(GUI; to = &audio);
                wait_until("the engine has caught up", || audio.stats().fired > fired);
            });
        });
        assert!(peak - before < 64 << 20, "{} bytes", peak - before);
        assert_eq!(warnings::containing("ends here").len(), 1);
        // Closing does not wait for that disk.
        drop(audio);
        assert!((60_000..MOVES).contains(&moves(pipe)));
    });
}

#[test]
fn an_offline_capture_waits_for_the_disk_and_is_whole() {
    isolated(|| {
        let folder = Folder::new("on.GUI.play = []");
        let ((audio, mut renderer), pipe) =
            on_a_pipe(&folder, |builder| builder.offline(RATE).unwrap());
        let reader = thread::spawn(|| {
            sleep(2.0);
            moves(pipe)
        });
        let before = allocator::bytes();
        let peak = allocator::peak_bytes(|| walk(&audio, || renderer.render(&mut [0.0; 2])));
        assert!(peak - before < 64 << 20, "{} bytes", peak - before);
        drop((audio, renderer));
        assert_eq!(reader.join().unwrap(), MOVES);
    });
}
