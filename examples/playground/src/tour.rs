//! The playground playing by itself.

use crate::Action::{self, Clap, Danger, Door, Headphones, Talk, WalkTo};
use crate::Language::{English, French, German};
use crate::Point;

/// Each action with its second. It ends as the scene begins, so it can go round.
const ROUND: &[(f32, Action)] = &[
    (0.0, Danger(0.0)),
    (1.0, Talk),
    (3.5, WalkTo(Point::new(12.2, 5.6))),
    (5.5, Door(true)),
    (8.0, WalkTo(Point::new(17.0, 4.4))),
    (10.5, Clap),
    (11.5, Headphones(true)),
    (12.0, WalkTo(Point::new(16.8, 10.8))),
    (16.5, Door(false)),
    (17.0, Clap),
    (20.0, WalkTo(Point::new(10.4, 8.6))),
    (21.0, Danger(0.3)),
    (22.0, Danger(0.6)),
    (27.0, Danger(0.8)),
    (29.0, Danger(1.0)),
    (31.0, Action::Language(French)),
    (31.5, Talk),
    (35.0, Danger(0.0)),
    (35.0, WalkTo(Point::new(3.6, 7.6))),
    (39.0, Clap),
    (42.0, WalkTo(Point::new(11.0, 8.0))),
    (44.0, Action::Language(German)),
    (44.5, Talk),
    (48.0, Action::Language(English)),
    (48.0, Headphones(false)),
];

/// How far the tour has come.
#[derive(Debug, Default)]
pub struct Tour {
    seconds: f32,
    done: usize,
}

impl Tour {
    /// The seconds of one round.
    pub const LENGTH: f32 = 50.0;

    /// Lets time pass, and returns the actions that fell due.
    pub fn advance(&mut self, seconds: f32) -> impl Iterator<Item = Action> + use<> {
        if self.seconds >= Self::LENGTH {
            *self = Self::default();
        }
        self.seconds += seconds;
        let due = ROUND.partition_point(|&(at, _)| at <= self.seconds);
        ROUND[std::mem::replace(&mut self.done, due)..due]
            .iter()
            .map(|&(_, action)| action)
    }
}
