//! The mixer as an endless run of samples, in the device's own channels. Runs on the audio thread.

use std::num::NonZero;
use std::sync::Arc;

use crossbeam_queue::ArrayQueue;

use crate::dsp::MAX_CHANNELS;
use crate::host::callback::Callback;
use crate::mixer::Mixer;
use crate::spatial::Speakers;

/// Frames between two looks for new messages.
const CHUNK: usize = 64;
/// Frames over which a mix that is already sounding comes in.
const FADE_IN: f32 = 512.0;

pub(super) struct MixerSource {
    /// Some until it is dropped.
    callback: Option<Callback>,
    /// Where the mixer goes then, to outlive the device, unless it has panicked.
    home: Arc<ArrayQueue<Box<Mixer>>>,
    channels: NonZero<u16>,
    /// The mix's channels, and which of them each of the device's plays.
    mixed: usize,
    order: [Option<usize>; MAX_CHANNELS],
    chunk: [f32; MAX_CHANNELS * CHUNK],
    frame: usize,
    channel: u16,
    level: f32,
}

impl MixerSource {
    pub fn new(
        mixer: Box<Mixer>,
        (channels, is_alsa): (NonZero<u16>, bool),
        home: Arc<ArrayQueue<Box<Mixer>>>,
    ) -> Self {
        Self {
            mixed: mixer.channels(),
            order: order(
                Speakers::within(mixer.channels()),
                Speakers::within(channels.get().into()),
                is_alsa,
            ),
            level: if mixer.is_idle() { 1.0 } else { 0.0 },
            callback: Some(Callback::new(mixer)),
            home,
            channels,
            chunk: [0.0; _],
            frame: CHUNK,
            channel: 0,
        }
    }

    /// For a mix that has not begun.
    pub fn skip_fade(&mut self) {
        self.level = 1.0;
    }

    fn refill(&mut self) {
        self.frame = 0;
        let chunk = &mut self.chunk[..CHUNK * self.mixed];
        if let Some(callback) = &mut self.callback {
            callback.fill(chunk);
        }
        for frame in chunk.chunks_mut(self.mixed) {
            if self.level >= 1.0 {
                break;
            }
            frame.iter_mut().for_each(|sample| *sample *= self.level);
            self.level += 1.0 / FADE_IN;
        }
    }
}

fn order(mix: Speakers, device: Speakers, is_alsa: bool) -> [Option<usize>; MAX_CHANNELS] {
    let mut places = device.places().to_vec();
    // ALSA has the back pair before the centre and the LFE.
    if is_alsa && let Some(middle) = places.get_mut(2..6) {
        middle.rotate_left(2);
    }
    std::array::from_fn(|channel| {
        mix.places()
            .iter()
            .position(|place| Some(place) == places.get(channel))
    })
}

impl Iterator for MixerSource {
    type Item = f32;

    /// A mono device gets the mix of both sides.
    fn next(&mut self) -> Option<Self::Item> {
        if self.frame == CHUNK {
            self.refill();
        }
        let frame = &self.chunk[self.frame * self.mixed..];
        let sample = match self.order.get(usize::from(self.channel)) {
            _ if self.channels.get() == 1 => 0.5 * (frame[0] + frame[1]),
            Some(&Some(channel)) => frame[channel],
            _ => 0.0,
        };
        self.channel += 1;
        if self.channel == self.channels.get() {
            (self.frame, self.channel) = (self.frame + 1, 0);
        }
        Some(sample)
    }
}

impl Drop for MixerSource {
    fn drop(&mut self) {
        let mixer = self.callback.take().and_then(Callback::into_mixer);
        let _ = mixer.map(|mixer| self.home.push(mixer));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::media::{Clip, Depth};
    use crate::mixer::tests::{Desk, setup};
    use crate::mixer::{Message, Slot};
    use crate::spatial::Speakers::Stereo;
    use crate::units::Rate;

    /// What a device gets of half a second of 0.5 left and 0.25 right.
    fn played(rate: u32, channels: u16) -> Vec<f32> {
        let mut desk = Desk::new(setup(48_000, Stereo), Vec::new());
        desk.mixer.set_output(Rate::new(rate).unwrap(), Stereo);
        let (home, channels) = (
            Arc::new(ArrayQueue::new(1)),
            NonZero::new(channels).unwrap(),
        );
        desk.play(
            Clip::new(
                Rate::STANDARD,
                [vec![0.5; 24_000], vec![0.25; 24_000]],
                Depth::Float,
            ),
            0,
            0,
        );
        let output = MixerSource::new(desk.mixer, (channels, true), home.clone());
        desk.link.send([&mut desk.outbox, &mut Default::default()]);
        let samples = output
            .take(rate as usize * usize::from(channels.get()))
            .collect();
        assert!(home.pop().is_some(), "the mixer outlives the device");
        samples
    }

    #[test]
    fn a_panic_of_the_mixer_is_silence_and_does_not_reach_the_system() {
        let (mixer, mut link) = Mixer::new(setup(48_000, Stereo));
        let home = Arc::new(ArrayQueue::new(1));
        let source = MixerSource::new(mixer, (NonZero::<u16>::MIN, true), home.clone());
        // It has no such slot.
        link.send([
            &mut [Message::Remove(Slot(7))].into(),
            &mut Default::default(),
        ]);
        assert_eq!(source.take(1_000).collect::<Vec<_>>(), [0.0; 1_000]);
        assert!(home.is_empty());
    }

    #[test]
    fn mono_gets_the_mix_and_surround_the_front_pair_at_any_rate() {
        for rate in [8_000, 44_100, 48_000, 192_000] {
            for frame in [&[0.375][..], &[0.5, 0.25], &[0.5, 0.25, 0.0, 0.0, 0.0, 0.0]] {
                let samples = played(rate, frame.len() as u16);
                let frames: Vec<_> = samples.chunks(frame.len()).collect();
                let middle = frames[rate as usize / 4];
                assert!(
                    middle.iter().zip(frame).all(|(a, b)| (a - b).abs() < 1e-5),
                    "{middle:?} at {rate}"
                );
                let length = frames
                    .iter()
                    .filter(|found| found[0] > frame[0] / 2.0)
                    .count();
                // Within one frame of the file, or of the device if that is longer.
                assert!(
                    length.abs_diff(rate as usize / 2) <= (rate as usize).div_ceil(48_000),
                    "{length} at {rate}"
                );
            }
        }
    }
}
