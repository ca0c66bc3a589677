//! A voice's sends to other buses, as they glide.

use super::start::SendGains;
use crate::dsp::Ramp;
use crate::limits;
use crate::mixer::graph::NodeId;

#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub to: NodeId,
    gain: Ramp<1>,
    /// At the start and at the end of the frames that are being mixed.
    pub span: [f32; 2],
}

/// They lie apart from their voice, so that one with none is no larger for them.
#[derive(Clone)]
pub(super) struct Sends {
    count: usize,
    /// All may fade out while as many others fade in.
    lanes: [Lane; 2 * limits::SENDS],
}

impl Sends {
    pub fn none() -> Self {
        let lane = Lane {
            to: NodeId::OUTPUT,
            gain: Ramp::at([0.0]),
            span: [0.0; 2],
        };
        Self {
            count: 0,
            lanes: [lane; _],
        }
    }

    /// With no frames to glide over, it jumps.
    pub fn set(&mut self, gains: &SendGains, frames: Option<usize>) {
        self.count *= usize::from(frames.is_some());
        let wanted = || gains.iter().filter(|wanted| wanted.1 > 0.0);
        for &(to, _) in wanted() {
            if self.count < self.lanes.len() && self.lanes().iter().all(|lane| lane.to != to) {
                (self.lanes[self.count].to, self.lanes[self.count].gain) = (to, Ramp::at([0.0]));
                self.count += 1;
            }
        }
        for lane in &mut self.lanes[..self.count] {
            let gain = [wanted()
                .find(|wanted| wanted.0 == lane.to)
                .map_or(0.0, |wanted| wanted.1)];
            match frames {
                Some(frames) => lane.gain.set_target(gain, frames),
                None => lane.gain = Ramp::at(gain),
            }
        }
    }

    pub fn count(&self) -> u8 {
        self.count as u8
    }

    #[inline]
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes[..self.count]
    }

    #[inline]
    pub fn advance(&mut self, frames: usize) -> &[Lane] {
        for at in (0..self.count).rev() {
            let lane = &mut self.lanes[at];
            lane.span = lane.gain.advance(frames).map(|[gain]| gain);
            if lane.span == [0.0; 2] {
                self.count -= 1;
                self.lanes[at] = self.lanes[self.count];
            }
        }
        self.lanes()
    }
}
