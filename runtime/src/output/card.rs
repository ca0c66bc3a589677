//! Keeps the mixer on a sound card: through its loss and return, a change of the default, and
//! underruns. Runs on the output's thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_queue::ArrayQueue;
use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::paced::Pacer;
use super::source::MixerSource;
use super::{Control, devices};
use crate::lock::lock;
use crate::mixer::{Gauges, Mixer};
use crate::report::{self, report};
use crate::units::Rate;

/// The buffer that is asked for first, and the most that it grows to.
const BUFFER: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(80)];
/// The first and the longest wait between two tries of a missing device.
const RETRY: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(2)];
const CHECK: Duration = Duration::from_millis(500);
/// Errors that go on for this long, with no samples taken, mean that the device is lost. A few
/// mean nothing: PulseAudio's plugin gives some as a stream starts.
const FAILING: Duration = Duration::from_millis(150);
/// A device that takes no samples for this long is lost, whatever it says.
const STALL: Duration = Duration::from_secs(3);
/// Time for the last frames to leave a sound server's own buffer, which cpal discards on closing
/// and rodio does not measure: enough for a usual one, and for a deep one if the game will wait.
const DRAIN: [Duration; 2] = [Duration::from_millis(80), Duration::from_millis(400)];

enum Outcome {
    Closing,
    /// With the time at which it last took samples.
    Lost(Instant),
    /// It needs a larger buffer.
    Starved,
    /// Another device is the right one now.
    Replaced,
}

/// `opened` is dropped after the first try.
pub(super) fn run(mut mixer: Box<Mixer>, control: &Control, opened: mpsc::Sender<()>) {
    let (mut opened, mut buffer, mut retry) = (Some(opened), BUFFER[0], RETRY[0]);
    let (mut pacer, mut is_silent) = (Pacer::new(None), false);
    while !control.is_closing() {
        devices::silence_alsa();
        let gauges = mixer.gauges().clone();
        let card = match pacer.run_during(&mut mixer, || Card::open(control, buffer, &gauges)) {
            Ok(card) => card,
            Err(cause) => {
                if !std::mem::replace(&mut is_silent, true) {
                    report::warn(format_args!(
                        "no sound device, so the game runs silent until one appears ({cause})"
                    ));
                }
                opened = None;
                pacer.run(&mut mixer, control, Some(Instant::now() + retry));
                retry = (2 * retry).min(RETRY[1]);
                continue;
            }
        };
        if std::mem::take(&mut is_silent) {
            report(log::Level::Info, "a sound device has appeared");
        }
        pacer.catch_up(&mut mixer);
        if mixer.rate() != card.rate {
            mixer.set_rate(card.rate);
        }
        let (home, since) = (Arc::new(ArrayQueue::new(1)), Instant::now());
        card.sink.mixer().add(MixerSource::new(
            mixer,
            card.sink.config().channel_count(),
            home.clone(),
        ));
        drop(opened.take());

        control.has_card.store(true, Ordering::Release);
        let outcome = card.watch(control, buffer < BUFFER[1]);
        control.has_card.store(false, Ordering::Release);
        if matches!(outcome, Outcome::Closing) {
            let lingers = control.lingers.load(Ordering::Acquire);
            thread::sleep(DRAIN[usize::from(lingers)] + 2 * buffer);
        }
        drop(card);
        let Some(returned) = take_back(&home) else {
            return report::warn("the sound device did not close, or its thread panicked");
        };
        (mixer, pacer) = (returned, Pacer::new(None));
        match outcome {
            Outcome::Closing | Outcome::Replaced => {}
            Outcome::Starved => {
                buffer *= 2;
                if buffer == BUFFER[1] {
                    report::warn(
                        "the sound keeps dropping out; lower `world.voices` or, for a debug build, put `opt-level = 2` under `[profile.dev.package.\"*\"]` in Cargo.toml",
                    );
                }
            }
            Outcome::Lost(last_heard) => {
                // A device that fails as soon as it opens is not tried in a spin.
                retry = if since.elapsed() > RETRY[1] {
                    RETRY[0]
                } else {
                    (2 * retry).min(RETRY[1])
                };
                pacer = Pacer::since(last_heard, None);
                mixer.receive();
                pacer.run(&mut mixer, control, Some(Instant::now() + retry));
            }
        }
    }
}

/// Some backends drop their callback a moment after their stream.
fn take_back(home: &ArrayQueue<Box<Mixer>>) -> Option<Box<Mixer>> {
    (0..500).find_map(|_| {
        home.pop().or_else(|| {
            thread::sleep(Duration::from_millis(10));
            None
        })
    })
}

struct Card {
    sink: MixerDeviceSink,
    rate: Rate,
    /// The ID of the device that was wanted when this one was opened, which it need not be.
    wanted: Option<String>,
    /// Whether that one would not open, so that this is the default.
    is_stand_in: bool,
    trouble: Arc<Trouble>,
    gauges: Arc<Gauges>,
}

/// What the device's error callback has seen.
#[derive(Default)]
struct Trouble {
    is_gone: AtomicBool,
    has_failed: AtomicBool,
}

/// The device that the game chose if it is there, and else the default.
fn wanted(control: &Control) -> Option<cpal::Device> {
    let choice = lock(&control.choice).clone();
    choice
        .and_then(|choice| devices::find(&choice))
        .or_else(devices::default)
}

impl Card {
    fn open(control: &Control, buffer: Duration, gauges: &Arc<Gauges>) -> Result<Self, String> {
        let device = wanted(control).ok_or("the system has none")?;
        let (wanted, trouble) = (devices::id_of(&device), Arc::<Trouble>::default());
        let (seen, counts, owner) = (trouble.clone(), gauges.clone(), thread::current());
        // On the audio thread, and without pause once a sound server has died: only flags here.
        let on_error = move |error: cpal::Error| match error.kind() {
            ErrorKind::Xrun => drop(counts.underruns.fetch_add(1, Ordering::Relaxed)),
            ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
            kind => {
                let flag = match kind {
                    ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated => &seen.is_gone,
                    _ => &seen.has_failed,
                };
                if !flag.swap(true, Ordering::AcqRel) {
                    owner.unpark();
                }
            }
        };
        let sink = open_sink(device, buffer, on_error.clone());
        let is_stand_in = sink.is_err();
        let sink = sink.or_else(|cause| {
            let default = devices::default().filter(|default| devices::id_of(default) != wanted);
            open_sink(default.ok_or(cause)?, buffer, on_error)
        })?;
        Ok(Self {
            rate: Rate::new(sink.config().sample_rate().get())
                .ok_or("its sample rate is out of range")?,
            sink,
            wanted,
            is_stand_in,
            trouble,
            gauges: gauges.clone(),
        })
    }

    fn watch(&self, control: &Control, may_grow: bool) -> Outcome {
        let count = |gauge: &std::sync::atomic::AtomicU64| gauge.load(Ordering::Relaxed);
        let mut progress = (count(&self.gauges.blocks), Instant::now());
        let mut calm = (count(&self.gauges.underruns), Instant::now());
        loop {
            thread::park_timeout(CHECK);
            if count(&self.gauges.blocks) != progress.0 {
                progress = (count(&self.gauges.blocks), Instant::now());
            }
            let mut is_failing = self.trouble.has_failed.load(Ordering::Acquire);
            if is_failing {
                thread::sleep(FAILING);
                self.trouble.has_failed.store(false, Ordering::Release);
                thread::sleep(FAILING / 10);
                is_failing = self.trouble.has_failed.load(Ordering::Acquire)
                    && count(&self.gauges.blocks) == progress.0;
            }
            if is_failing
                || self.trouble.is_gone.load(Ordering::Acquire)
                || progress.1.elapsed() > STALL
            {
                return Outcome::Lost(progress.1);
            }
            if control.is_closing() {
                return Outcome::Closing;
            }
            devices::silence_alsa();
            let is_right = |device: cpal::Device| {
                devices::id_of(&device) != self.wanted
                    || self.is_stand_in && open_sink(device, BUFFER[0], drop).is_ok()
            };
            if wanted(control).is_some_and(is_right) {
                return Outcome::Replaced;
            }
            // Opening anew leaves a gap, so that waits for silence unless gaps are frequent anyway.
            let is_idle = self.gauges.playing.load(Ordering::Relaxed) == 0;
            if may_grow && count(&self.gauges.underruns) - calm.0 >= if is_idle { 2 } else { 4 } {
                return Outcome::Starved;
            }
            if calm.1.elapsed() > Duration::from_secs(30) {
                calm = (count(&self.gauges.underruns), Instant::now());
            }
        }
    }
}

/// Tries the buffer that is wanted, then the device's own, then any format that the device has.
fn open_sink(
    device: cpal::Device,
    buffer: Duration,
    on_error: impl FnMut(cpal::Error) + Clone + Send + 'static,
) -> Result<MixerDeviceSink, String> {
    use rodio::cpal::traits::DeviceTrait;

    let config = device
        .default_output_config()
        .map_err(|error| error.to_string())?;
    let builder = |size| {
        let builder = DeviceSinkBuilder::default()
            .with_device(device.clone())
            .with_supported_config(&config);
        builder
            .with_buffer_size(size)
            .with_error_callback(on_error.clone())
    };
    let frames =
        ((f64::from(config.sample_rate()) * buffer.as_secs_f64()) as u32).next_multiple_of(64);
    let sink = builder(BufferSize::Fixed(frames.max(64))).open_stream();
    let mut sink = sink
        .or_else(|_| builder(BufferSize::Default).open_sink_or_fallback())
        .map_err(|error| error.to_string())?;
    sink.log_on_drop(false);
    Ok(sink)
}
