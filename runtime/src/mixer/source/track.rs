//! A piece of music's source, with fades that lie on its own frames. So they keep their place in the
//! music through any change of speed.

use super::Source;
use crate::assets::media::Format;
use crate::dsp::Fade;
use crate::units::Frames;

/// A fade that begins when so many of the file's frames have played, all loops counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Edge {
    pub at: f64,
    /// Its length is in the file's time. With none, the file ends there.
    pub fade: Fade,
}

impl Edge {
    /// The count of played frames at which it is over.
    pub fn end(&self, format: Format) -> f64 {
        self.at + self.fade.length.0 * format.rate.per_second()
    }

    /// How far it has come at a frame, from 0 to 1.
    fn share(&self, played: i64, format: Format) -> f64 {
        match self.end(format) - self.at {
            0.0 => f64::from(played as f64 >= self.at.round()),
            frames => ((played as f64 - self.at) / frames).clamp(0.0, 1.0),
        }
    }
}

pub(crate) struct TrackSource {
    inner: Box<dyn Source>,
    /// What makes a frame's number its count of played frames.
    shift: i64,
    rise: Option<Edge>,
    fall: Option<Edge>,
}

impl TrackSource {
    /// `played` frames come before the first of `inner`.
    pub fn new(inner: Box<dyn Source>, played: Frames, [rise, fall]: [Option<Edge>; 2]) -> Self {
        Self {
            shift: played as i64 - inner.first() as i64,
            inner,
            rise,
            fall,
        }
    }
}

impl Source for TrackSource {
    fn format(&self) -> Format {
        self.inner.format()
    }

    fn first(&self) -> Frames {
        self.inner.first()
    }

    fn end(&self) -> Option<Frames> {
        let fall = self.fall.map(|fall| fall.end(self.format()).ceil());
        let fall = fall.map(|end| (end - self.shift as f64) as Frames);
        fall.into_iter().chain(self.inner.end()).min()
    }

    fn pending(&self) -> Option<Frames> {
        self.inner.pending()
    }

    fn read<'a>(&'a mut self, channel: usize, from: i64, scratch: &'a mut [f32]) -> &'a [f32] {
        let (format, first) = (self.format(), from + self.shift);
        let last = (first + scratch.len() as i64) as f64;
        let rise = self.rise.filter(|rise| (first as f64) < rise.end(format));
        let fall = self.fall.filter(|fall| last >= fall.at);
        if rise.is_none() && fall.is_none() {
            return self.inner.read(channel, from, scratch);
        }
        for (piece, from) in scratch.chunks_mut(64).zip((from..).step_by(64)) {
            let mut spare = [0.0; 64];
            let samples = self.inner.read(channel, from, &mut spare[..piece.len()]);
            for ((out, sample), played) in piece.iter_mut().zip(samples).zip(from + self.shift..) {
                let up = rise.map_or(1.0, |edge| edge.fade.level(edge.share(played, format)));
                let down = fall.map_or(1.0, |edge| {
                    edge.fade.level(1.0 - edge.share(played, format))
                });
                *out = sample * up * down;
            }
        }
        scratch
    }

    fn advance(&mut self, frame: Frames) -> Frames {
        let passed = self.inner.advance(frame);
        self.shift += passed as i64;
        passed
    }

    fn set(&mut self, param: &str, value: f32) {
        self.inner.set(param, value);
    }

    fn drift(&self) -> f64 {
        self.inner.drift()
    }

    fn cut(&mut self, fall: Option<Edge>) {
        self.fall = fall;
    }

    fn played(&self, frame: i64) -> Option<i64> {
        Some(frame + self.shift)
    }
}
