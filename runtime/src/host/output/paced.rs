//! Runs the mixer by the clock, into a file or into nothing, so that sounds end and loops move on
//! as they would on a sound card.

use std::thread;
use std::time::{Duration, Instant};

use super::{Control, WavFile};
use crate::dsp::{BLOCK, MAX_CHANNELS};
use crate::host::callback::timed;
use crate::mixer::Mixer;
use crate::sys::log;
use crate::units::{Frames, Seconds};

const PERIOD: Duration = Duration::from_millis(5);

pub(super) struct Pacer {
    file: Option<WavFile>,
    since: Instant,
    mixed: Frames,
}

impl Pacer {
    pub fn new(file: Option<WavFile>) -> Self {
        Self::since(Instant::now(), file)
    }

    /// For a mixer that was last run at `since`.
    pub fn since(since: Instant, file: Option<WavFile>) -> Self {
        Self {
            file,
            since,
            mixed: 0,
        }
    }

    /// Returns when the output closes, or at `until`.
    pub fn run(&mut self, mixer: &mut Mixer, control: &Control, until: Option<Instant>) {
        loop {
            self.catch_up(mixer);
            let left = until.map(|until| until.saturating_duration_since(Instant::now()));
            if control.is_closing() || left == Some(Duration::ZERO) {
                return;
            }
            if self.file.is_none() && mixer.is_idle() {
                let sleep = || left.map_or_else(thread::park, thread::park_timeout);
                match mixer.is_standing() {
                    true => sleep(),
                    false => control.coast(mixer, sleep),
                }
                *self = Self::new(None);
            } else {
                thread::park_timeout(PERIOD);
            }
        }
    }

    /// Keeps time while `slow` blocks, or the sounds fired meanwhile would all begin at its end.
    #[cfg(feature = "card")]
    pub fn run_during<T>(&mut self, mixer: &mut Mixer, slow: impl FnOnce() -> T) -> T {
        let (running, has_ended) = std::sync::mpsc::channel::<()>();
        thread::scope(|scope| {
            let pace = move || {
                while has_ended.recv_timeout(PERIOD)
                    == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
                {
                    self.catch_up(mixer);
                }
            };
            // Without the thread, the time is still made up afterwards.
            let _ = thread::Builder::new()
                .name("tagtone-pacer".into())
                .spawn_scoped(scope, pace);
            let _running = running;
            slow()
        })
    }

    /// Takes the messages, and mixes the time that has passed.
    pub fn catch_up(&mut self, mixer: &mut Mixer) {
        let due = Seconds(self.since.elapsed().as_secs_f64()).frames(mixer.rate());
        mixer.receive();
        self.mix(mixer, due.saturating_sub(self.mixed));
        mixer.gauges().note_delay(PERIOD);
    }

    fn mix(&mut self, mixer: &mut Mixer, mut frames: Frames) {
        self.mixed += frames;
        let (mut buffer, mut written) = ([0.0; MAX_CHANNELS * BLOCK], Ok(()));
        while frames > 0 {
            let count = frames.min(BLOCK as Frames);
            let buffer = &mut buffer[..count as usize * mixer.channels()];
            timed(mixer, |mixer| mixer.fill(buffer));
            frames -= count;
            written =
                written.and_then(|()| self.file.as_mut().map_or(Ok(()), |file| file.write(buffer)));
        }
        if let Err(error) = written.and_then(|()| self.file.as_mut().map_or(Ok(()), WavFile::flush))
        {
            log::warn(format_args!("the recording ends here: {}", error.message()));
            self.file = None;
        }
    }

    /// Lets out what is mixed but not yet output.
    pub fn close(mut self, mixer: &mut Mixer) {
        self.mix(mixer, 2 * BLOCK as Frames);
    }
}
