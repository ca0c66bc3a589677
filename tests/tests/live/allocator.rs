//! An allocator that counts: for this thread, for the audio thread, and the bytes in use.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
}

static IS_WATCHING_AUDIO: AtomicBool = AtomicBool::new(false);
static AUDIO_CALLS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// The name that cpal gives the audio thread.
pub const AUDIO_THREAD: &str = "cpal_alsa_out";

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count() {
    unsafe extern "C" {
        fn prctl(option: i32, ...) -> i32;
    }
    const PR_GET_NAME: i32 = 16;
    CALLS.set(CALLS.get() + 1);
    if IS_WATCHING_AUDIO.load(Relaxed) {
        let mut name = [0_u8; 16];
        // SAFETY: a thread's name is at most 16 bytes.
        unsafe { prctl(PR_GET_NAME, name.as_mut_ptr()) };
        AUDIO_CALLS.fetch_add(name.starts_with(AUDIO_THREAD.as_bytes()).into(), Relaxed);
    }
}

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count();
        PEAK.fetch_max(
            BYTES.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count();
        BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How often this thread allocates or frees during `body`.
pub fn calls_here(body: impl FnOnce()) -> usize {
    let before = CALLS.get();
    body();
    CALLS.get() - before
}

/// How often the audio thread allocates or frees during `body`.
pub fn calls_on_the_audio_thread(body: impl FnOnce()) -> usize {
    IS_WATCHING_AUDIO.store(true, Relaxed);
    body();
    IS_WATCHING_AUDIO.store(false, Relaxed);
    AUDIO_CALLS.swap(0, Relaxed)
}

/// The most bytes that the process has in use during `body`.
pub fn peak_bytes(body: impl FnOnce()) -> usize {
    PEAK.store(BYTES.load(Relaxed), Relaxed);
    body();
    PEAK.load(Relaxed)
}
