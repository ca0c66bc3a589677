//! The game's side of a sound that has a handle.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, Weak};

use crate::command::{Command, Queue, Timeline, Whereabouts};
use crate::fire::sound::{Playing, SoundChange};
use crate::host::output::Control;
use crate::mixer::Gauges;
use crate::sys::lock::lock;

/// It does not keep the engine open.
pub(super) struct Player {
    pub number: u64,
    pub whereabouts: Arc<Whereabouts>,
    pub queue: Arc<Queue>,
    pub gauges: Arc<Gauges>,
    pub output: Arc<Control>,
    /// The engine's: a command that is sent as it closes is never seen.
    pub life: Weak<()>,
    pub seen: Mutex<Seen>,
}

#[derive(Default)]
pub(super) struct Seen {
    /// It stands in while the engine writes a newer one.
    timeline: Option<Timeline>,
    /// The latest time that was given, with every loop counted, and after how many jumps.
    given: Option<(f64, u64)>,
}

impl Seen {
    fn refresh(&mut self, whereabouts: &Whereabouts) -> Option<Timeline> {
        if let Ok(timeline) = whereabouts.timeline.try_lock() {
            self.timeline = *timeline;
        }
        self.timeline
    }
}

impl Playing for Player {
    fn is_done(&self) -> bool {
        self.whereabouts.is_done.load(Ordering::Acquire) || self.life.strong_count() == 0
    }

    fn time(&self) -> Option<f64> {
        let mut seen = lock(&self.seen);
        let line = seen.refresh(&self.whereabouts);
        let line = line.filter(|line| line.has_onset && !self.is_done())?;
        let played = line.played_at(self.gauges.heard(self.output.now(&self.gauges)));
        let least = match seen.given {
            Some((given, jumps)) if jumps == line.jumps => given,
            None if played < line.start - 1e-9 => return None,
            _ => line.start,
        };
        let played = played.max(least);
        seen.given = Some((played, line.jumps));
        Some(line.in_file(played))
    }

    fn duration(&self) -> Option<f64> {
        lock(&self.seen).refresh(&self.whereabouts)?.duration
    }

    fn change(&self, change: SoundChange) {
        let held = Some(self.whereabouts.clone());
        (self.queue).send(Command::Sound(self.number, Some(change), held));
    }
}
