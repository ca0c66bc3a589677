//! An open device, and its callback on the audio thread.

use std::num::NonZero;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{
    BufferSize, FromSample, SampleFormat, SizedSample, SupportedBufferSize, SupportedStreamConfig,
};
use crossbeam_queue::ArrayQueue;

use super::source::MixerSource;
use crate::mixer::Gauges;
use crate::spatial::Speakers;
use crate::units::Rate;

/// Over so much sound, a device shows whether it keeps time.
const TRIAL: Duration = Duration::from_secs(1);

/// Plays silence until it is given a source. Dropping it closes the device.
pub(super) struct Stream {
    _stream: cpal::Stream,
    pub rate: Rate,
    pub channels: NonZero<u16>,
    inbox: Arc<ArrayQueue<MixerSource>>,
}

impl Stream {
    /// Tries the speakers and the buffer that are wanted, then the device's own, then any format that the device has.
    pub fn open(
        device: &cpal::Device,
        (buffer, speakers): (Duration, Option<Speakers>),
        gauges: &Arc<Gauges>,
        on_error: impl FnMut(cpal::Error) + Clone + Send + 'static,
    ) -> Result<Self, String> {
        let usual = device
            .default_output_config()
            .map_err(|error| error.to_string())?;
        let open = |config: &_, size| Self::open_as(device, config, size, gauges, on_error.clone());
        let open_sized = |config: &_| {
            open(config, BufferSize::Fixed(period(config, buffer)))
                .or_else(|_| open(config, BufferSize::Default))
        };
        // ALSA's usual is stereo, whatever the device has. Other systems would take more, and drop them.
        let more = speakers
            .map(|speakers| speakers.channels() as u16)
            .filter(|&wanted| cfg!(target_os = "linux") && wanted > usual.channels().max(2));
        let more = more.map(|channels| {
            SupportedStreamConfig::new(
                channels,
                usual.sample_rate(),
                *usual.buffer_size(),
                usual.sample_format(),
            )
        });
        more.and_then(|config| open_sized(&config).ok())
            .map_or_else(|| open_sized(&usual), Ok)
            .or_else(|cause| {
                all_configs(device)
                    .find_map(|config| open(&config, BufferSize::Default).ok())
                    .ok_or(cause)
            })
    }

    fn open_as(
        device: &cpal::Device,
        config: &SupportedStreamConfig,
        buffer_size: BufferSize,
        gauges: &Arc<Gauges>,
        on_error: impl FnMut(cpal::Error) + Send + 'static,
    ) -> Result<Self, String> {
        let rate = Rate::new(config.sample_rate()).ok_or("its sample rate is out of range")?;
        let channels = NonZero::new(config.channels()).ok_or("it has no channels")?;
        let inbox = Arc::new(ArrayQueue::new(1));
        let mut callback = DeviceCallback {
            inbox: inbox.clone(),
            source: None,
            gauges: gauges.clone(),
            samples_a_second: f64::from(rate.get()) * f64::from(channels.get()),
            since: Instant::now(),
            taken: Duration::ZERO,
            has_no_clock: false,
        };
        let sized = cpal::StreamConfig {
            buffer_size,
            ..config.config()
        };
        let format = config.sample_format();
        let fill = filler(format).ok_or_else(|| format!("its samples are {format}"))?;
        let stream = device.build_output_stream_raw(
            sized,
            format,
            move |data, info| fill(&mut callback, data, info),
            on_error,
            None,
        );
        let stream = stream.and_then(|stream| stream.play().map(|()| stream));
        Ok(Self {
            _stream: stream.map_err(|error| error.to_string())?,
            rate,
            channels,
            inbox,
        })
    }

    pub fn play(&self, source: MixerSource) {
        let _ = self.inbox.push(source);
    }
}

type Fill = fn(&mut DeviceCallback, &mut cpal::Data, &cpal::OutputCallbackInfo);

/// Chosen at run time: a typed stream for each format would compile cpal's backend twelve times.
fn filler(format: SampleFormat) -> Option<Fill> {
    macro_rules! among {
        ($($format:ident: $sample:ty),*) => {
            match format {
                $(SampleFormat::$format => Some(|callback, data, info| {
                    callback.fill::<$sample>(data.as_slice_mut().unwrap_or_default(), info)
                }),)*
                _ => None,
            }
        };
    }
    among!(
        F32: f32, F64: f64, I8: i8, I16: i16, I24: cpal::I24, I32: i32, I64: i64,
        U8: u8, U16: u16, U24: cpal::U24, U32: u32, U64: u64
    )
}

/// The best format first, each at its highest rate, at 44.1 kHz, and at its lowest.
fn all_configs(device: &cpal::Device) -> impl Iterator<Item = SupportedStreamConfig> {
    let mut ranges = Vec::from_iter(device.supported_output_configs().into_iter().flatten());
    ranges.sort_by(|a, b| b.cmp_default_heuristics(a));
    ranges.into_iter().flat_map(|range| {
        let mut rates = vec![range.max_sample_rate(), 44_100, range.min_sample_rate()];
        rates.dedup();
        (rates.into_iter()).filter_map(move |rate| range.try_with_sample_rate(rate))
    })
}

/// The frames of one callback. The device holds two periods: one plays while the other is filled.
fn period(config: &SupportedStreamConfig, buffer: Duration) -> u32 {
    let frames = f64::from(config.sample_rate()) * buffer.as_secs_f64() / 2.0;
    let frames = (frames as u32).max(1).next_multiple_of(64);
    match *config.buffer_size() {
        SupportedBufferSize::Range { min, max } => frames.min(max).max(min).max(1),
        SupportedBufferSize::Unknown => frames,
    }
}

struct DeviceCallback {
    inbox: Arc<ArrayQueue<MixerSource>>,
    source: Option<MixerSource>,
    gauges: Arc<Gauges>,
    samples_a_second: f64,
    since: Instant,
    /// How much sound the device has taken since then.
    taken: Duration,
    has_no_clock: bool,
}

impl DeviceCallback {
    fn fill<T: SizedSample + FromSample<f32>>(
        &mut self,
        samples: &mut [T],
        info: &cpal::OutputCallbackInfo,
    ) {
        let length = Duration::from_secs_f64(samples.len() as f64 / self.samples_a_second);
        let times = info.timestamp();
        // A sound that just misses this callback is heard after all of it.
        let delay = times.playback.duration_since(times.callback);
        let latency = delay + length;
        self.gauges.set_latency(latency);
        self.keep_time(length, latency);

        if self.source.is_none() {
            self.source = self.inbox.pop();
        }
        match &mut self.source {
            Some(source) => {
                self.gauges.note_delay(delay);
                for (sample, mixed) in samples.iter_mut().zip(source) {
                    *sample = T::from_sample(mixed);
                }
            }
            None => samples.fill(T::EQUILIBRIUM),
        }
    }

    /// ALSA's `null`, and whatever leads to it, takes samples as fast as they come. Such a device
    /// is held to the system's clock. Only one with a clock of its own gets real-time priority.
    fn keep_time(&mut self, length: Duration, latency: Duration) {
        if self.has_no_clock {
            thread::sleep(self.taken.saturating_sub(self.since.elapsed()));
        } else if self.taken >= TRIAL {
            self.has_no_clock = self.since.elapsed() + latency < self.taken * 3 / 4;
            (self.since, self.taken) = (Instant::now(), Duration::ZERO);
            #[cfg(target_os = "linux")]
            match self.has_no_clock {
                true => super::priority::lower(),
                false => super::priority::raise(),
            }
        }
        self.taken += length;
    }
}
