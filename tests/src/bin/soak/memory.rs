//! Measures the process's memory, and says whether it is flat.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let bytes = BYTES.fetch_add(layout.size(), Relaxed) + layout.size();
        PEAK.fetch_max(bytes, Relaxed);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Taken at the end of a round, when all is silent. Sizes are in MiB.
#[derive(Clone, Copy)]
pub struct Reading {
    /// Without the clips, which have a budget of their own.
    heap: f64,
    /// The most since the last reading: some leaks end when all is stopped.
    peak: f64,
    /// With what the system's libraries hold.
    resident: f64,
    threads: f64,
    files: f64,
}

pub const HEADINGS: &str = "heap MiB  peak MiB  resident MiB  threads  files";

impl Reading {
    pub fn take(clip_bytes: usize) -> Self {
        let mib = |bytes: usize| bytes as f64 / f64::from(1 << 20);
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let field = |name| -> f64 {
            let value = status.lines().find_map(|line| line.strip_prefix(name));
            value
                .unwrap()
                .trim_end_matches("kB")
                .trim()
                .parse()
                .unwrap()
        };
        let bytes = BYTES.load(Relaxed);
        Self {
            heap: mib(bytes.saturating_sub(clip_bytes)),
            peak: mib(PEAK.swap(bytes, Relaxed)),
            resident: field("VmRSS:") / 1024.0,
            threads: field("Threads:"),
            files: std::fs::read_dir("/proc/self/fd").unwrap().count() as f64,
        }
    }
}

impl std::fmt::Display for Reading {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{:8.2}  {:8.1}  {:12.1}  {:7}  {:5}",
            self.heap, self.peak, self.resident, self.threads, self.files
        )
    }
}

/// Tables grow to what the game needs in the first half. The least of the last rounds is held to
/// the most of that half, so a reading that meets a reload in progress does not count.
pub fn assert_flat(readings: &[Reading]) {
    let (early, late) = (
        &readings[..readings.len() / 2],
        &readings[readings.len() - 2..],
    );
    let check = |name, of: fn(&Reading) -> f64, allowance: f64| {
        let before = early.iter().map(of).fold(0.0, f64::max);
        let after = late.iter().map(of).fold(f64::MAX, f64::min);
        assert!(
            after <= before + allowance,
            "{name} has grown from {before:.2} to {after:.2}"
        );
    };
    check("the heap", |reading| reading.heap, 6.0);
    check("the heap's peak", |reading| reading.peak, 16.0);
    check("resident memory", |reading| reading.resident, 48.0);
    // A device that is open has a few, and one that is gone has none.
    check("the number of threads", |reading| reading.threads, 4.0);
    check("the number of files", |reading| reading.files, 16.0);

    // A table that doubles makes one step, and a leak adds to every round.
    if let Some(late) = readings.last_chunk::<7>().filter(|_| early.len() > 4) {
        let steps = late.windows(2).map(|pair| pair[1].heap - pair[0].heap);
        let rises = steps.filter(|&step| step > 1.0 / 16.0).count();
        assert!(rises <= 3, "the heap grows from round to round");
    }
}
