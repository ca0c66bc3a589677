//! An allocator that counts: for this thread, for the audio callbacks, and the bytes in use.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static IS_TRACING: Cell<bool> = const { Cell::new(false) };
}

static IS_WATCHING_AUDIO: AtomicBool = AtomicBool::new(false);
static AUDIO_CALLS: Mutex<Vec<Backtrace>> = Mutex::new(Vec::new());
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
    if IS_WATCHING_AUDIO.load(Relaxed) && !IS_TRACING.replace(true) {
        let mut name = [0_u8; 16];
        // SAFETY: a thread's name is at most 16 bytes.
        unsafe { prctl(PR_GET_NAME, name.as_mut_ptr()) };
        if name.starts_with(AUDIO_THREAD.as_bytes()) {
            let trace = Backtrace::force_capture();
            AUDIO_CALLS.lock().unwrap().push(trace);
        }
        IS_TRACING.set(false);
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

/// The stack of each allocation and free that the audio thread makes during `body`.
pub fn calls_on_the_audio_thread(body: impl FnOnce()) -> Vec<String> {
    IS_WATCHING_AUDIO.store(true, Relaxed);
    body();
    IS_WATCHING_AUDIO.store(false, Relaxed);
    let traces = std::mem::take(&mut *AUDIO_CALLS.lock().unwrap());
    traces.iter().map(Backtrace::to_string).collect()
}

/// The bytes that the process has in use.
pub fn bytes() -> usize {
    BYTES.load(Relaxed)
}

/// The most bytes that the process has in use during `body`.
pub fn peak_bytes(body: impl FnOnce()) -> usize {
    PEAK.store(BYTES.load(Relaxed), Relaxed);
    body();
    PEAK.load(Relaxed)
}
