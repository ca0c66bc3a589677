//! Where a piece's beats, bars and end lie. A position is a time in its file, with every loop counted.

use crate::catalog::Meter;
use crate::catalog::tables::values::Quantize;
use crate::command::Timeline;

/// A file is cut to whole frames, so a beat that is this near to its end or to its loop's is meant to lie there.
pub(super) const NEAR: f64 = 0.001;
/// More than the rounding of any position.
const EPSILON: f64 = 1e-7;

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub meter: Meter,
    pub line: Timeline,
}

/// A bar and a beat, both from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BarBeat(pub u32, pub f64);

impl Grid {
    /// Where what follows begins. None for a loop.
    pub fn end(&self) -> Option<f64> {
        // Time must pass in every piece, even if its file ends before its first beat.
        let least = self.meter.first_beat + f64::from(self.meter.first_beat > 0.0) * 0.05;
        let end = self.meter.end.unwrap_or(self.line.end.max(least));
        self.line.loop_from.is_none().then_some(end)
    }

    /// The time in the file. The end of a loop is its start.
    pub fn time(&self, position: f64) -> f64 {
        match self.line.loop_from {
            Some(_) => (self.line.in_file(position + EPSILON) - EPSILON).max(0.0),
            None => position,
        }
    }

    /// The seconds between two such points. None if only the end is one.
    pub fn step(&self, quantize: Quantize) -> Option<f64> {
        match quantize {
            Quantize::Beats(beats) => Some(beats * self.meter.tempo?.beat()),
            Quantize::Bar => Some(self.meter.tempo?.bar()),
            Quantize::End => None,
        }
    }

    /// The first point at or after `position`. The end is always one.
    pub fn next(&self, position: f64, step: Option<f64>) -> Option<f64> {
        let first = self.meter.first_beat;
        let on_grid = |time: f64| {
            step.map(|step| first + ((time - EPSILON - first) / step).ceil().max(0.0) * step)
        };
        let Some(from) = self.line.loop_from else {
            let end = self.end().filter(|&end| position <= end)?;
            return Some(
                on_grid(position)
                    .filter(|&at| at < end - NEAR)
                    .unwrap_or(end),
            );
        };
        let (time, end) = (self.time(position), self.line.end);
        let is_inside = |&at: &f64| at < end - NEAR;
        let after_the_jump =
            || Some(on_grid(from - NEAR).filter(is_inside)?.max(from) + end - from);
        let at = on_grid(time).filter(is_inside).or_else(after_the_jump);
        Some(at.unwrap_or(end) + position - time)
    }

    /// Whether its loop jumps back here.
    pub fn is_jump(&self, position: f64) -> bool {
        let is_at = |from: f64| (self.time(position) - from).abs() < 10.0 * EPSILON;
        position > self.line.end - NEAR && self.line.loop_from.is_some_and(is_at)
    }

    /// To the nearest `1 / parts` of a beat.
    pub fn bar_and_beat(&self, position: f64, parts: f64) -> Option<BarBeat> {
        let tempo = self.meter.tempo?;
        let beats = (self.time(position) - self.meter.first_beat) / tempo.beat();
        let (count, per_bar) = (
            (beats * parts).round().max(0.0),
            f64::from(tempo.beats_per_bar) * parts,
        );
        Some(BarBeat(
            (count / per_bar) as u32 + 1,
            (count % per_bar + parts) / parts,
        ))
    }

    /// The time in the file at which the bar of this position begins; with no tempo, its own time. None
    /// in the pickup.
    pub fn start_of_bar(&self, position: f64) -> Option<f64> {
        let since =
            Some(self.time(position) - self.meter.first_beat).filter(|&since| since > -NEAR)?;
        let whole = |bar: f64| ((since + NEAR) / bar).floor() * bar;
        Some(self.meter.first_beat + self.meter.tempo.map_or(since, |tempo| whole(tempo.bar())))
    }
}
