//! Reads an input's ring for one voice. It keeps a little in hand against uneven pushes, and follows the
//! game's clock by a slight change of speed.

use std::sync::Arc;

use super::jitter::{Advice, Jitter};
use super::live::Producer;
use crate::assets::media::InputRing;
use crate::dsp::Fade;
use crate::units::Frames;

enum State {
    /// For enough frames to begin with. So long since the first of them came.
    Waiting(Frames),
    /// So far into its fade-in.
    Playing(Frames),
    /// Crossing over to the frames that lie so many further on, and so far into that.
    Skipping(Frames, Frames),
    /// It has run dry, and so many frames are left.
    Leaving(Frames),
}

pub(crate) struct InputReader {
    ring: Arc<InputRing>,
    position: Frames,
    state: State,
    jitter: Jitter,
    /// The length of each fade.
    fade: Frames,
}

impl InputReader {
    pub fn new(ring: Arc<InputRing>, position: Frames) -> Self {
        ring.add_reader();
        Self {
            position,
            state: State::Waiting(0),
            jitter: Jitter::new(ring.format.rate),
            fade: Fade::SHORTEST.frames(ring.format.rate),
            ring,
        }
    }

    /// Before so many frames are read, with `backlog` waiting.
    fn steer(&mut self, frames: Frames, backlog: Frames, is_closed: bool) {
        match self.state {
            State::Waiting(waited) if is_closed || self.jitter.may_begin(backlog, waited) => {
                self.jitter.forget(self.ring.refusals());
                self.state = State::Playing(0);
            }
            State::Waiting(waited) if backlog > 0 => self.state = State::Waiting(waited + frames),
            State::Playing(level) if level == self.fade && !is_closed => {
                let advice = self.jitter.observe(frames, backlog, self.ring.refusals());
                let excess = match advice {
                    // It plays slower than another voice of this input, which lets the game push on.
                    _ if backlog > self.ring.longest_lag() => backlog - self.jitter.target(),
                    Advice::Skip(excess) => excess,
                    Advice::GoOn => return,
                };
                if excess + 2 * self.fade + frames < backlog {
                    self.jitter.forget(self.ring.refusals());
                    self.state = State::Skipping(excess, 0);
                }
            }
            _ => {}
        }
    }

    fn next_frame(&mut self, written: Frames) -> [f32; 2] {
        let backlog = written - self.position;
        if let State::Playing(level) = self.state
            && backlog <= level
        {
            self.state = State::Leaving(backlog);
        }
        let (ring, position, fade) = (&self.ring, self.position, self.fade);
        let read = |ahead: Frames, level: Frames| {
            (ring.read(position + ahead)).map(|sample| sample * (level as f32 / fade as f32))
        };
        let (frame, next, step) = match self.state {
            State::Waiting(_) => return [0.0; 2],
            State::Leaving(0) => ([0.0; 2], State::Waiting(0), 0),
            State::Leaving(left) => (read(0, left), State::Leaving(left - 1), 1),
            State::Playing(level) => (read(0, level), State::Playing(fade.min(level + 1)), 1),
            State::Skipping(ahead, done) if done == fade => {
                (read(ahead, fade), State::Playing(fade), ahead + 1)
            }
            State::Skipping(ahead, done) => {
                let (old, new) = (read(0, fade - done), read(ahead, done));
                let sum = [old[0] + new[0], old[1] + new[1]];
                (sum, State::Skipping(ahead, done + 1), 1)
            }
        };
        (self.state, self.position) = (next, position + step);
        frame
    }
}

impl Producer for InputReader {
    fn produce(&mut self, channels: &mut [&mut [f32]]) -> usize {
        // In this order, a closed ring has nothing after `written`.
        let (is_closed, written) = (self.ring.is_closed(), self.ring.written());
        let frames = channels[0].len();
        if is_closed && self.position == written {
            return 0;
        }
        self.steer(frames as Frames, written - self.position, is_closed);
        for at in 0..frames {
            let frame = self.next_frame(written);
            (channels.iter_mut().zip(frame)).for_each(|(channel, sample)| channel[at] = sample);
        }
        self.ring.note_played(self.position);
        frames
    }

    fn drift(&self) -> f64 {
        self.jitter.drift()
    }
}

impl Drop for InputReader {
    fn drop(&mut self) {
        self.ring.remove_reader();
    }
}
