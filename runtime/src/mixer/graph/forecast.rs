//! What the output is likely to be, for the frames that the voices have mixed and the graph has not
//! yet run on. It changes no node's state, and nothing but the limiter's timing depends on it.

use std::ops::Range;

use super::node::{Channels, Node, Send, channels};
use super::{NodeId, Schedule};
use crate::dsp::{Slope, tame};

/// The output's forecast, or no channels if it cannot pass `level`. Most of the time it cannot, and
/// to find that out is cheap.
pub(super) fn over(level: f32, schedule: &mut Schedule, frames: Range<usize>) -> Channels<'_> {
    let has_input = |node: &Node| node.has_input != [false; 2];
    let mut bound = 0.0;
    schedule.visit(
        |node| has_input(node) || node.bound > 0.0,
        |node, rest| {
            let tails: f32 = node
                .stages
                .iter()
                .map(|stage| stage.tail_peak(frames.len()))
                .sum();
            let input = std::mem::take(&mut node.bound) + node.input_peak(&frames);
            let inserts = node.chain.inserts.iter();
            let own = inserts
                .fold(input, |peak, insert| peak * insert.boost())
                .min(1e9)
                + tails;
            for send in &node.sends {
                rest.get(send.to)
                    .into_iter()
                    .for_each(|to| to.bound += own * gain(send));
            }
            // The node that is visited is not among the rest.
            if rest.get(NodeId::OUTPUT).is_none() {
                bound += own;
            }
        },
    );
    if bound <= level {
        return Channels::new();
    }
    schedule.visit(
        |node| has_input(node) || node.has_forecast,
        |node, rest| {
            begin(node, &frames);
            node.has_forecast = false;
            for part in node.filled(&frames) {
                for (input, sum) in node.input.iter().zip(&mut node.forecast) {
                    steady(1.0).add(&input.0[part.clone()], 0, &mut sum.0[part.clone()]);
                }
            }
            let mut output = channels(&mut node.forecast, &frames);
            for insert in &node.chain.inserts {
                insert.preview(&mut output, &mut node.chain.dry);
            }
            if node.sends.len() > 1 {
                output.iter_mut().for_each(|channel| _ = tame(channel));
            }
            (node.stages.iter()).for_each(|stage| stage.preview(&mut output));
            for send in &node.sends {
                let Some(to) = rest.get(send.to) else {
                    continue;
                };
                begin(to, &frames);
                for (output, sum) in output.iter().zip(&mut to.forecast) {
                    steady(gain(send)).add(output, 0, &mut sum.0[frames.clone()]);
                }
            }
        },
    );
    let output = schedule.get(NodeId::OUTPUT);
    let mut output =
        output.map_or_else(Channels::new, |node| channels(&mut node.forecast, &frames));
    output.iter_mut().for_each(|channel| _ = tame(channel));
    output
}

fn begin(node: &mut Node, frames: &Range<usize>) {
    if !std::mem::replace(&mut node.has_forecast, true) {
        node.forecast
            .iter_mut()
            .for_each(|buffer| buffer.0[frames.clone()].fill(0.0));
    }
}

/// The higher end of its ramp.
fn gain(send: &Send) -> f32 {
    send.gain.value()[0].max(send.gain.target()[0])
}

fn steady(gain: f32) -> Slope {
    Slope {
        start: gain,
        step: 0.0,
    }
}
