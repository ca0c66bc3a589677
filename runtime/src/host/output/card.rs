//! Keeps the mixer on a sound card: through its loss and return, a change of the default, and
//! underruns. Runs on the output's thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use cpal::ErrorKind;
use cpal::traits::HostTrait;
use crossbeam_queue::ArrayQueue;

use super::buffer::Buffer;
use super::paced::Pacer;
use super::source::MixerSource;
use super::stream::Stream;
use super::{Control, devices};
use crate::mixer::{Gauges, Mixer};
use crate::spatial::Speakers;
use crate::sys::lock::lock;
use crate::sys::log::{self, Level, report};

/// The first and the longest wait between two tries of a missing device.
const RETRY: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(2)];
const CHECK: Duration = Duration::from_millis(500);
/// Errors that go on for this long, with no samples taken, mean that the device is lost. A few
/// mean nothing: PulseAudio's plugin gives some as a stream starts.
const FAILING: Duration = Duration::from_millis(150);
/// A device that takes no samples for this long is lost, whatever it says.
const STALL: Duration = Duration::from_secs(3);
/// Time for the last frames to leave a sound server's own buffer, which cpal discards on closing
/// and not every server tells of: enough for a usual one, and for a deep one if the game will wait.
const DRAIN: [Duration; 2] = [Duration::from_millis(80), Duration::from_millis(400)];

enum Outcome {
    Closing,
    /// With the time at which it last took samples.
    Lost(Instant),
    /// It needs a buffer of another size.
    Resized,
    /// Another device is the right one now, or other channels are.
    Replaced,
    Suspended,
}

/// `opened` is dropped after the first try.
pub(super) fn run(
    mut mixer: Box<Mixer>,
    buffer: Option<Duration>,
    control: &Control,
    opened: mpsc::Sender<()>,
) {
    let (mut opened, mut buffer, mut retry) = (Some(opened), Buffer::new(buffer), RETRY[0]);
    let (mut pacer, mut is_silent, mut has_advised) = (Pacer::new(None), false, false);
    while !control.is_closing() {
        let gauges = mixer.gauges().clone();
        let open = || Card::open(control, buffer.size(), &gauges);
        let was_standing = mixer.is_standing();
        let card = if was_standing {
            opened = None;
            if !wait_for_resumption(&mut mixer, control) {
                return;
            }
            // The clock stands until the device plays, so that no first note is lost.
            let card = open();
            pacer = Pacer::new(None);
            card
        } else {
            pacer.run_during(&mut mixer, open)
        };
        let card = match card {
            Ok(card) => card,
            Err(cause) => {
                if !std::mem::replace(&mut is_silent, true) {
                    log::warn(format_args!(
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
            report(Level::Info, "a sound device has appeared");
        }
        pacer.catch_up(&mut mixer);
        let own = Speakers::within(card.stream.channels.get().into());
        mixer.set_output(
            card.stream.rate,
            card.speakers.map_or(own, |wanted| wanted.min(own)),
        );
        let (home, since) = (Arc::new(ArrayQueue::new(1)), Instant::now());
        let mut source =
            MixerSource::new(mixer, (card.stream.channels, card.is_alsa), home.clone());
        if was_standing {
            source.skip_fade();
        }
        card.stream.play(source);
        drop(opened.take());

        control.has_card.store(true, Ordering::Release);
        let outcome = card.watch(control, &mut buffer);
        control.has_card.store(false, Ordering::Release);
        if matches!(outcome, Outcome::Closing) {
            let latency = gauges.latency();
            thread::sleep(match control.lingers.load(Ordering::Acquire) {
                true => (DRAIN[1] + buffer.size()).max(DRAIN[0] + latency.min(STALL)),
                false => DRAIN[0] + buffer.size(),
            });
        }
        drop(card);
        gauges.set_latency(Duration::ZERO);
        let Some(returned) = take_back(&home) else {
            return log::warn("the sound device did not close, or its thread panicked");
        };
        (mixer, pacer) = (returned, Pacer::new(None));
        match outcome {
            Outcome::Closing | Outcome::Replaced | Outcome::Suspended => {}
            Outcome::Resized => {
                if buffer.has_grown_fully() && !std::mem::replace(&mut has_advised, true) {
                    log::warn(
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
                pacer.run(&mut mixer, control, Some(Instant::now() + retry));
            }
        }
    }
}

/// False if the output closes first.
fn wait_for_resumption(mixer: &mut Mixer, control: &Control) -> bool {
    while !control.is_closing() {
        mixer.receive();
        if !mixer.is_standing() {
            return true;
        }
        thread::park_timeout(RETRY[1]);
    }
    false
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
    stream: Stream,
    /// The ID of the device that was wanted when this one was opened, which it need not be.
    wanted: Option<String>,
    is_alsa: bool,
    /// Those that were wanted then.
    speakers: Option<Speakers>,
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
fn wanted(host: &cpal::Host, control: &Control) -> Option<cpal::Device> {
    let choice = lock(&control.choice).clone();
    choice
        .and_then(|choice| devices::find(host, &choice))
        .or_else(|| host.default_output_device())
}

impl Card {
    fn open(control: &Control, buffer: Duration, gauges: &Arc<Gauges>) -> Result<Self, String> {
        let host = devices::host()?;
        let device = wanted(&host, control).ok_or("the system has none")?;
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
                    // At real-time priority, that spin would keep the owner from its core.
                    #[cfg(target_os = "linux")]
                    super::priority::lower();
                    owner.unpark();
                }
            }
        };
        let speakers = *lock(&control.speakers);
        let stream = Stream::open(&device, (buffer, speakers), gauges, on_error.clone());
        let is_stand_in = stream.is_err();
        let stream = stream.or_else(|cause| {
            let default = host.default_output_device();
            let default = default.filter(|default| devices::id_of(default) != wanted);
            Stream::open(&default.ok_or(cause)?, (buffer, speakers), gauges, on_error)
        })?;
        Ok(Self {
            stream,
            wanted,
            speakers,
            is_alsa: host.id().name().eq_ignore_ascii_case("alsa"),
            is_stand_in,
            trouble,
            gauges: gauges.clone(),
        })
    }

    fn watch(&self, control: &Control, buffer: &mut Buffer) -> Outcome {
        let count = |gauge: &std::sync::atomic::AtomicU64| gauge.load(Ordering::Relaxed);
        let mut progress = (self.gauges.now(), Instant::now());
        let mut checked = (count(&self.gauges.underruns), Instant::now());
        let mut was_idle = false;
        loop {
            thread::park_timeout(CHECK);
            let is_standing = || self.gauges.is_standing.load(Ordering::Relaxed);
            if is_standing() {
                // The device may still hold the fade.
                thread::sleep(DRAIN[0] + buffer.size().max(self.gauges.latency().min(STALL)));
                if is_standing() {
                    return Outcome::Suspended;
                }
            }
            if self.gauges.now() != progress.0 {
                progress = (self.gauges.now(), Instant::now());
            }
            let mut is_failing = self.trouble.has_failed.load(Ordering::Acquire);
            if is_failing {
                thread::sleep(FAILING);
                self.trouble.has_failed.store(false, Ordering::Release);
                thread::sleep(FAILING / 10);
                is_failing = self.trouble.has_failed.load(Ordering::Acquire)
                    && self.gauges.now() == progress.0;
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
            let is_right = |device: cpal::Device| {
                devices::id_of(&device) != self.wanted
                    || self.is_stand_in
                        && Stream::open(
                            &device,
                            (buffer.size(), self.speakers),
                            &Arc::default(),
                            drop,
                        )
                        .is_ok()
            };
            let has_new_layout = *lock(&control.speakers) != self.speakers;
            if has_new_layout
                || devices::host().is_ok_and(|host| wanted(&host, control).is_some_and(is_right))
            {
                return Outcome::Replaced;
            }
            let is_idle = !self.gauges.is_sounding.load(Ordering::Relaxed);
            // At the first idle check, the device may still hold the end of a sound.
            let is_silent = std::mem::replace(&mut was_idle, is_idle) && is_idle;
            let now = (count(&self.gauges.underruns), Instant::now());
            let before = std::mem::replace(&mut checked, now);
            if buffer.adapt(now.1 - before.1, now.0 - before.0, is_silent) {
                return Outcome::Resized;
            }
        }
    }
}
