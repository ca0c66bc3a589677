//! What the section `latency` runs on the virtual device: `latency CATALOG LOOPS CLICKS`. It prints
//! the frames in a buffer, and for each click the milliseconds from its firing until ALSA is handed
//! its first sample. It sees that by standing between the audio thread and `snd_pcm_writei`.
#![expect(unsafe_code, reason = "it takes the place of a C function")]

use std::ffi::{c_long, c_ulong, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tagtone::prelude::*;

type Write = unsafe extern "C" fn(*mut c_void, *const f32, c_ulong) -> c_long;
type ToBytes = unsafe extern "C" fn(*mut c_void, c_long) -> isize;

static ALSA: OnceLock<(Write, ToBytes, Instant)> = OnceLock::new();
/// When a click was first seen, in nanoseconds; 0 until then.
static SEEN: AtomicU64 = AtomicU64::new(0);
static BUFFER_FRAMES: AtomicU64 = AtomicU64::new(0);

/// The linker binds the audio backend's calls to this.
#[unsafe(no_mangle)]
unsafe extern "C" fn snd_pcm_writei(
    pcm: *mut c_void,
    samples: *const f32,
    frames: c_ulong,
) -> c_long {
    let (write, to_bytes, origin) = ALSA.wait();
    let now = origin.elapsed().as_nanos() as u64;
    // SAFETY: the caller passes a device, and so many frames for it.
    let bytes = unsafe {
        std::slice::from_raw_parts(samples.cast::<u8>(), to_bytes(pcm, frames as _) as usize)
    };
    // The device takes floats, and only a click is this loud.
    let mut words = bytes.as_chunks().0.iter();
    if words.any(|&word| f32::from_ne_bytes(word) > 0.4) {
        let _ = SEEN.compare_exchange(0, now, SeqCst, SeqCst);
    }
    BUFFER_FRAMES.fetch_max(frames as _, SeqCst);
    // SAFETY: these are the caller's own arguments.
    unsafe { write(pcm, samples, frames) }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().collect();
    let [_, catalog, loops, clicks] = &words[..] else {
        return Err("run `tagtone-benches latency` instead".into());
    };
    // SAFETY: the program is linked to this library already, and the types are its header's.
    let (write, to_bytes) = unsafe {
        let alsa = libloading::Library::new("libasound.so.2")?;
        (
            *alsa.get::<Write>("snd_pcm_writei")?,
            *alsa.get::<ToBytes>("snd_pcm_frames_to_bytes")?,
        )
    };
    let origin = ALSA.get_or_init(|| (write, to_bytes, Instant::now())).2;

    let audio = tagtone::init(catalog)?;
    let preload = audio.preload(&[]);
    for voice in 0..loops.parse::<usize>()? {
        let tag = tagtone::Tag::named(&format!("V{voice}"));
        audio_event!(start AMBIENCE; on = voice, at = [0.0, 0.0, -5.0], with = tag);
    }
    sleep(Duration::from_millis(500));
    assert!(preload.is_done() && audio.stats().real_voices == loops.parse::<usize>()?);

    let mut times = Vec::new();
    for click in 0..clicks.parse::<u64>()? {
        // Past the last click, and to any moment of the device's cycle.
        sleep(Duration::from_micros(20_000 + click * 6_593 % 10_667));
        SEEN.store(0, SeqCst);
        let fired = origin.elapsed();
        audio_event!(WEAPON, FIRE);
        while SEEN.load(SeqCst) == 0 {
            assert!(
                (origin.elapsed() - fired).as_secs() < 5,
                "a click never reached the device"
            );
            sleep(Duration::from_millis(4));
        }
        times.push(Duration::from_nanos(SEEN.load(SeqCst)) - fired);
    }
    audio.finish();
    println!("{}", BUFFER_FRAMES.load(SeqCst));
    for time in times {
        println!("{}", time.as_secs_f64() * 1e3);
    }
    Ok(())
}
