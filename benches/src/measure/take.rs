//! One peer playing one scene, and the check of what comes out.

use std::collections::BTreeMap;

use cpu_time::ThreadTime;

use crate::Result;
use crate::peers::{Mixer, Peer};
use crate::scenes::{BUFFER_FRAMES, Position, RADIUS, RATE, Scene, Voice};
use crate::timing::Rounds;
use crate::tone::{self, Windowed};

const BUFFERS_IN_A_SECOND: usize = (RATE as usize).div_ceil(BUFFER_FRAMES);

pub struct Take<'a> {
    peer: &'a dyn Peer,
    scene: &'a Scene,
    mixer: Box<dyn Mixer>,
    buffers_done: usize,
}

impl<'a> Take<'a> {
    /// Plays past the loading and the onset.
    pub fn start(peer: &'a dyn Peer, scene: &'a Scene) -> Result<Self> {
        Self::of(peer, scene, peer.mixer(scene)?)
    }

    /// With a mixer of the peer's that is set up in another way.
    pub fn of(peer: &'a dyn Peer, scene: &'a Scene, mixer: Box<dyn Mixer>) -> Result<Self> {
        let mut take = Self {
            peer,
            scene,
            mixer,
            buffers_done: 0,
        };
        let path = take.advance(8);
        take.play(&path, &mut [[0.0; 2]; BUFFER_FRAMES * 8]);
        Ok(take)
    }

    /// Adds a round of so many buffers, in voice-frames.
    pub fn time(&mut self, buffers: usize, rounds: &mut Rounds) {
        let path = self.advance(buffers);
        let voice_frames = buffers * BUFFER_FRAMES * self.scene.voices.len();
        if let Some(time) = self.mixer.time_elsewhere(&path) {
            return rounds.add(time / voice_frames as f64);
        }
        // Not zero, so that its pages are mapped before the clock starts.
        let mut frames = vec![[1.0; 2]; buffers * BUFFER_FRAMES];
        rounds.time(voice_frames, || {
            self.play(&path, std::hint::black_box(&mut frames));
        });
    }

    /// The same by this thread's own clock, which stands still while another has the core.
    pub fn time_the_thread(&mut self, buffers: usize, rounds: &mut Rounds) {
        let path = self.advance(buffers);
        let mut frames = vec![[1.0; 2]; buffers * BUFFER_FRAMES];
        let since = ThreadTime::now();
        self.play(&path, std::hint::black_box(&mut frames));
        let voice_frames = frames.len() * self.scene.voices.len();
        rounds.add(since.elapsed().as_secs_f64() * 1e9 / voice_frames as f64);
    }

    /// Fails unless every voice is in the next of the mix at its own frequency, level and pan.
    pub fn check(&mut self) -> Result {
        // Coarse steps bring tones closer together, and it takes longer to tell them apart.
        let is_coarse = self.scene.voices.iter().any(|voice| {
            let meant = self.scene.clips[voice.clip].hertz as f32 * voice.pitch;
            (self.hertz(voice) - f64::from(meant)).abs() > 0.3
        });
        self.check_for(if is_coarse { 2 } else { 1 }).map(drop)
    }

    /// Fails unless every voice is in the mix, with about its power, and later in one ear than in the other.
    pub fn check_binaural(&mut self) -> Result {
        let path = self.advance(BUFFERS_IN_A_SECOND);
        let mut frames = vec![[0.0; 2]; path.len() * BUFFER_FRAMES];
        // At rest, since a head's delays bend a moving tone.
        (0..2).for_each(|_| self.play(&vec![path[0].clone(); path.len()], &mut frames));
        let (windowed, peer) = (Windowed::new(&frames), self.peer.name());
        for voice in &self.scene.voices {
            let [left, right] = windowed.amplitudes(self.hertz(voice));
            let plain = self.scene.clips[voice.clip].amplitude * f64::from(voice.gain / RADIUS);
            if !(0.05..4.0).contains(&(left.hypot(right) / plain)) {
                return Err(
                    format!("{peer} has lost the voice of {:.0} Hz", self.hertz(voice)).into(),
                );
            }
        }
        // A pan gives each tone the same phase on both sides, and then no side leads anywhere.
        let sum = Vec::from_iter(frames.iter().map(|[left, right]| [left + right; 2]));
        let (sum, mut tones) = (
            Windowed::new(&sum),
            self.scene.voices.iter().map(|voice| self.hertz(voice)),
        );
        let is_delayed =
            |hertz| sum.amplitudes(hertz)[0] < 0.8 * windowed.amplitudes(hertz).iter().sum::<f64>();
        match self.scene.voices.len() == 1 || tones.any(is_delayed) {
            true => Ok(()),
            false => Err(format!("{peer} plays no HRTF").into()),
        }
    }

    /// Ends the take. Fails unless its reverb, if it has one, rings on.
    pub fn check_reverb(&mut self) -> Result {
        if !self.scene.has_reverb {
            return Ok(());
        }
        self.mixer.silence();
        let mut frames = vec![[0.0; 2]; RATE as usize / 4];
        self.mixer.render(&mut frames);
        let tail = frames[frames.len() / 2..].as_flattened();
        match tail.iter().any(|sample| sample.abs() > 1e-7) {
            true => Ok(()),
            false => Err(format!("{} has no reverb", self.peer.name()).into()),
        }
    }

    /// Checks so many seconds, and gives them.
    pub fn check_for(&mut self, seconds: usize) -> Result<Vec<[f32; 2]>> {
        let mut path = self.advance(seconds * BUFFERS_IN_A_SECOND);
        let mut frames = vec![[0.0; 2]; path.len() * BUFFER_FRAMES];
        if self.scene.is_moving() && self.peer.bends_moving_tones() {
            // The voices come to rest, and are then checked there.
            path = vec![path[0].clone(); path.len()];
            self.mixer.move_all(&path[0]);
            for _ in 0..2 {
                let buffers = frames.chunks_mut(BUFFER_FRAMES);
                buffers.for_each(|buffer| self.mixer.render(buffer));
            }
        } else {
            self.play(&path, &mut frames);
        }

        let windowed = Windowed::new(&frames);
        for (hertz, expected) in self.expected_tones(&path) {
            let hertz = f64::from_bits(hertz);
            let found = windowed.amplitudes(hertz);
            let error = (found[0] - expected[0]).hypot(found[1] - expected[1]);
            let is_right = error <= self.scene.tolerance * expected[0].hypot(expected[1]);
            if !is_right {
                let (peer, scene) = (self.peer.name(), self.scene.name);
                let what = format!("{hertz:.0} Hz has the amplitudes {found:?}, not {expected:?}");
                return Err(format!("{peer} is wrong in the scene `{scene}`: {what}").into());
            }
        }
        Ok(frames)
    }

    /// The frequency at which a voice comes out.
    pub fn hertz(&self, voice: &Voice) -> f64 {
        let clip = &self.scene.clips[voice.clip];
        match self.peer.rounded_step(clip.rate, voice.pitch) {
            Some(step) => step * f64::from(RATE) * f64::from(clip.hertz) / f64::from(clip.rate),
            None => (clip.hertz as f32 * voice.pitch).round().into(),
        }
    }

    /// The amplitudes on the left and the right, by the frequency's bits, as the window averages them.
    fn expected_tones(&self, path: &[Vec<Position>]) -> BTreeMap<u64, [f64; 2]> {
        let (mut tones, buffers) = (BTreeMap::new(), path.len() as f64);
        for (index, voice) in self.scene.voices.iter().enumerate() {
            let clip = &self.scene.clips[voice.clip];
            let sides: &mut [f64; 2] = tones.entry(self.hertz(voice).to_bits()).or_default();
            let passed = |cutoff| self.peer.lowpass_gain(cutoff, self.hertz(voice));
            let amplitude = clip.amplitude * voice.lowpass.map_or(1.0, passed);
            for (buffer, positions) in path.iter().enumerate() {
                let weight = tone::window((buffer as f64 + 0.5) / buffers) / buffers;
                for (side, gain) in sides.iter_mut().zip(self.peer.gains(positions[index])) {
                    *side += weight * amplitude * f64::from(voice.gain * gain);
                }
            }
        }
        tones
    }

    /// The positions for each of the next buffers.
    fn advance(&mut self, buffers: usize) -> Vec<Vec<Position>> {
        let numbers = self.buffers_done..self.buffers_done + buffers;
        self.buffers_done = numbers.end;
        numbers.map(|buffer| self.scene.positions(buffer)).collect()
    }

    fn play(&mut self, path: &[Vec<Position>], frames: &mut [[f32; 2]]) {
        for (positions, buffer) in path.iter().zip(frames.chunks_mut(BUFFER_FRAMES)) {
            if self.scene.is_moving() {
                self.mixer.move_all(positions);
            }
            self.mixer.render(buffer);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{peers, scenes};

    #[test]
    fn the_check_notices_one_silent_voice() {
        for peer in peers::load(&["oddio", "openal"]).unwrap() {
            for make in scenes::ALL {
                let (whole, mut lacking) = (make(1_024), make(1_024));
                if whole.has_reverb && !peer.has_room() {
                    continue;
                }
                Take::start(&*peer, &whole).unwrap().check().unwrap();
                lacking.voices[11].gain = 1e-4;
                let mut take = Take::start(&*peer, &lacking).unwrap();
                take.scene = &whole;
                let hertz = take.hertz(&whole.voices[11]);
                let error = take.check().unwrap_err().to_string();
                assert!(error.contains(&format!(" {hertz:.0} Hz")), "{error}");
            }
        }
    }
}
