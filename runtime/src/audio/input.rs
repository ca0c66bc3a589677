//! The game's end of an input.

use std::fmt;
use std::sync::Arc;

use super::Audio;
use crate::assets::media::{InputRing, Supply, downmix_weights};
use crate::command::{Command, Queue};
use crate::dsp::LOUDEST_SAMPLE;
use crate::fire::event::{EmitterId, IntoEmitter};
use crate::host::output::Control;
use crate::mixer::Gauges;

impl Audio {
    /// Has `game:NAME` play samples as they come, such as a film's: interleaved, at `rate` frames a
    /// second, in 1 to 8 channels. An earlier input of this name ends.
    pub fn input(&self, name: &str, rate: u32, channels: usize) -> Input {
        self.open_input(None, name, rate, channels)
    }

    /// As [`input`](Self::input), for the sounds of this emitter alone, such as one player's voice.
    /// It ends at [`despawn`](Self::despawn).
    pub fn emitter_input<Via>(
        &self,
        emitter: impl IntoEmitter<Via>,
        name: &str,
        rate: u32,
        channels: usize,
    ) -> Input {
        self.open_input(Some(emitter.into_emitter()), name, rate, channels)
    }

    fn open_input(&self, on: Option<EmitterId>, name: &str, rate: u32, channels: usize) -> Input {
        let ring = Supply::checked_rate(rate, channels);
        let ring = ring.map(|rate| Arc::new(InputRing::new(rate, channels > 1)));
        let supply = ring.clone().map(|ring| Supply::Input(on, ring));
        self.send(Command::Supply(name.into(), supply));
        Input {
            weights: ring
                .as_ref()
                .map_or(Vec::new(), |_| downmix_weights(channels)),
            ring: ring.ok(),
            partial: ([0.0; 2], 0),
            queue: self.0.queue.clone(),
            gauges: self.0.gauges.clone(),
            output: self.0.output.clone(),
        }
    }
}

/// Takes the samples of `game:NAME` as they come. It rides out uneven pushes and a clock that drifts,
/// and fades when it runs dry. Once it is dropped, its sounds play what is left, and end.
///
/// ```
/// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
/// let mut film = audio.input("film", 48_000, 2);
/// assert_eq!(film.push(&[0.0; 960]), 960);
/// # Ok::<(), tagtone::Error>(())
/// ```
pub struct Input {
    /// None if its rate or its channels were refused.
    ring: Option<Arc<InputRing>>,
    /// What each channel gives to the left and to the right.
    weights: Vec<[f32; 2]>,
    /// The frame that a push has ended in, and how many of its samples have come.
    partial: ([f32; 2], usize),
    queue: Arc<Queue>,
    gauges: Arc<Gauges>,
    output: Arc<Control>,
}

impl Input {
    /// Adds interleaved samples, and returns how many it took: fewer than all once a quarter of a
    /// second waits to be played. It never waits for room, and does not allocate. A sample that is not
    /// finite counts as 0.
    pub fn push(&mut self, samples: &[f32]) -> usize {
        let Some(ring) = &self.ring else { return 0 };
        let (frame, channel) = &mut self.partial;
        // Only an output with no voice may be asleep.
        let now = match ring.has_reader() {
            true => self.gauges.now(),
            false => self.output.now(&self.gauges),
        };
        let room = ring.room(now) as usize * self.weights.len();
        let taken = samples.len().min(room.saturating_sub(*channel));
        for &sample in &samples[..taken] {
            if sample.is_finite() {
                let (sample, [left, right]) = (
                    sample.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE),
                    self.weights[*channel],
                );
                *frame = [frame[0] + sample * left, frame[1] + sample * right];
            }
            *channel += 1;
            if *channel == self.weights.len() {
                ring.write(std::mem::take(frame));
                *channel = 0;
            }
        }
        if taken < samples.len() {
            ring.note_refusal();
        }
        // On a page, the samples have yet to go to the worklet.
        if cfg!(target_family = "wasm") {
            self.queue.nudge();
        }
        taken
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        if let Some(ring) = &self.ring {
            ring.close();
            self.queue.send(Command::InputClosed);
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}
