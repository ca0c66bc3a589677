//! What the audio callback does to the heap. The audio thread is cpal's, which allocates there by
//! itself when a stream opens, fails or closes. So each call is judged by its stack.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rodio::Source;
use tagtone::prelude::*;
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::*;
use tagtone_tests::wait_until;

use crate::allocator::calls_on_the_audio_thread;
use crate::{is_child, on_device, run_child, sleep};

/// Whether the stack leads from cpal's loop into the callback that fills a buffer, or into ours for
/// errors. That one has to drop the error that cpal has made for it.
fn is_in_a_callback(stack: &str) -> bool {
    let callbacks = ["output_callback", "rodio", "tagtone::", "runtime/src/"];
    stack
        .split_once("output_stream_worker")
        .is_some_and(|(inner, _)| {
            callbacks.iter().any(|name| inner.contains(name))
                && !inner.contains("drop_in_place<cpal::error::Error>")
        })
}

#[test]
fn the_audio_callback_neither_allocates_nor_frees() {
    if !is_child() {
        let recording = Folder::new("");
        run_child(on_device(&recording.join("out.wav")));
        return assert!(peak(&Stereo::read(recording.join("out.wav")).right) > 0.5);
    }
    let folder = Folder::new(
        r#"bus.game.lowpass_hz = 3000
        on.HIT = { play = "500.wav", length = 0.03, pitch_semitones = [-5, 5], lowpass_hz = 900, bus = "game" }
        on.BEAM = { play = "700.wav", stream = true, play_on_stop = "builtin:click" }"#,
    );
    let pack = Folder::new("bus.top = {}\nbus.game.parent = 'top'");
    let mut calls = calls_on_the_audio_thread(|| {
        // With no budget, the mixer often holds the last reference to a clip.
        let audio = folder.builder().memory_budget(0).build().unwrap();
        // On a busy machine, some are dropped as late.
        let rounds = (0..1_000).take_while(|&round| round < 20 || audio.stats().started <= 500);
        for round in rounds {
            (0..round % 20 * 6).for_each(|_| audio_event!(HIT; at = [1.0, 0.0, 0.0], to = &audio));
            audio_event!(start BEAM; to = &audio);
            sleep(0.03);
            audio.bus("game").set_paused(round % 5 == 3);
            audio.set_packs((round % 2 == 0).then_some(pack.path()));
            audio_event!(stop BEAM; to = &audio);
            sleep(0.03);
        }
        audio.bus("game").set_paused(false);
        wait_until("all has ended", || audio.voices().is_empty());
        assert!(audio.stats().started > 500);
    });
    let is_in_the_loop = |stack: &String| stack.contains("output_stream_worker");
    assert!(calls.iter().any(is_in_the_loop), "cpal's loop was not seen");
    calls.retain(|stack| is_in_a_callback(stack));
    assert!(calls.is_empty(), "{} calls, as\n{}", calls.len(), calls[0]);
}

#[test]
fn a_source_that_allocates_once_is_caught_at_it() {
    if !is_child() {
        return drop(run_child(on_device(&Folder::new("").join("out.wav"))));
    }
    static HAS_ALLOCATED: AtomicBool = AtomicBool::new(false);
    let calls = calls_on_the_audio_thread(|| {
        let sink = rodio::DeviceSinkBuilder::open_default_sink().unwrap();
        let source = rodio::source::SineWave::new(500.0);
        sink.mixer()
            .add(source.periodic_access(Default::default(), |_| {
                if !HAS_ALLOCATED.load(SeqCst) {
                    drop(std::hint::black_box(vec![1]));
                    HAS_ALLOCATED.store(true, SeqCst);
                }
            }));
        wait_until("it has allocated", || HAS_ALLOCATED.load(SeqCst));
    });
    let caught = calls.iter().filter(|stack| is_in_a_callback(stack));
    assert_eq!(caught.count(), 2, "{}", calls.join("\n"));
}
