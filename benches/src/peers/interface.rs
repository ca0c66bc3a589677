//! What the measurements ask of a library.

use crate::Result;
use crate::scenes::{BUFFER_FRAMES, Position, RATE, Scene};
use crate::tone::{Clip, Windowed};

pub trait Peer {
    fn name(&self) -> &str;

    /// The gains on the left and the right that the library means a sound at this place to have.
    fn gains(&self, position: Position) -> [f32; 2];

    /// The clip's frames to each of the output's, if the library rounds that.
    fn rounded_step(&self, _rate: u32, _pitch: f32) -> Option<f64> {
        None
    }

    /// Whether each ear has a delay of its own, so that a circling voice's pitch wavers.
    fn bends_moving_tones(&self) -> bool {
        false
    }

    /// Whether it is set up to give each voice a low-pass filter and a send to a reverb.
    fn has_room(&self) -> bool {
        false
    }

    /// The gain on a tone of the filter that it gives a voice for this cutoff.
    fn lowpass_gain(&self, cutoff: f32, hertz: f64) -> f64 {
        butterworth(cutoff, hertz)
    }

    /// Starts all voices of the scene on the same frame, offline.
    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>>;

    /// The same through an HRTF, if it has one.
    fn binaural(&self, _scene: &Scene) -> Result<Option<Box<dyn Mixer>>> {
        Ok(None)
    }

    /// Gets ready to play `one_shot`, while the voices of `background` loop.
    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>>;
}

/// The gain on a tone of a digital two-pole Butterworth low-pass.
pub fn butterworth(cutoff: f32, hertz: f64) -> f64 {
    (1.0 + warped_ratio(hertz, cutoff.into()).powi(4))
        .sqrt()
        .recip()
}

/// Of two frequencies, as the bilinear transform sees it.
pub(super) fn warped_ratio(hertz: f64, reference: f64) -> f64 {
    let warp = |hertz: f64| (std::f64::consts::PI * hertz / f64::from(RATE)).tan();
    warp(hertz) / warp(reference)
}

pub trait Mixer {
    /// Takes a position for each voice.
    fn move_all(&mut self, positions: &[Position]);

    /// Ends the voices, and leaves the reverb. Only for a peer that [has one](Peer::has_room).
    fn silence(&mut self) {}

    /// Overwrites the frames with the next of the mix.
    fn render(&mut self, frames: &mut [[f32; 2]]);

    /// For a mixer in another process: plays a buffer at each of the positions, and gives the
    /// nanoseconds that took there.
    fn time_elsewhere(&mut self, _path: &[Vec<Position>]) -> Option<f64> {
        None
    }
}

pub trait Starter {
    /// Starts the one-shot so many times, in the cheapest way that the library has.
    fn start(&mut self, count: usize);

    /// Lets those play to their end, and fails unless all of them did.
    fn settle(&mut self, count: usize) -> Result;
}

/// Settles a peer whose mix is pulled between rounds, on the same thread, which spares it all
/// contention. `gain` is that of one one-shot on the left.
pub(super) fn hear_out(mixer: &mut dyn Mixer, one_shot: &Clip, gain: f32, count: usize) -> Result {
    let mut frames = vec![[0.0; 2]; one_shot.samples.len()];
    mixer.render(&mut frames);
    let [heard, _] = Windowed::new(&frames).amplitudes(one_shot.hertz.into());
    // A sound is dropped a buffer or two after its end.
    (0..2).for_each(|_| mixer.render(&mut [[0.0; 2]; BUFFER_FRAMES]));
    match (heard / one_shot.amplitude / f64::from(gain)).round() as usize {
        played if played == count => Ok(()),
        played => Err(format!("{played} of {count} one-shots were played").into()),
    }
}
