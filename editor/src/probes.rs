//! The buses that pages are analysing. The server's thread feeds them between two requests.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tagtone::Monitor;
use tagtone::tools::editor::{Analyser, Analysis, Channel};

/// A designer may play the game for a while, and come back for the loudness of all that.
const KEPT: Duration = Duration::from_secs(600);
/// Each costs the game's process some time.
const MOST: usize = 3;

/// By bus, each with when it was last asked for.
#[derive(Default)]
pub struct Probes(HashMap<String, (Analyser, Instant)>);

impl Probes {
    pub fn listen(&mut self, monitor: &Monitor) {
        self.0.retain(|_, (_, asked)| asked.elapsed() < KEPT);
        (self.0.values_mut()).for_each(|(analyser, _)| analyser.listen(monitor));
    }

    /// Its loudness is measured from the next call on.
    pub fn forget(&mut self, bus: &str) {
        self.0.remove(bus);
    }

    pub fn analyse(&mut self, monitor: &Monitor, channel: &Channel) -> Option<Analysis> {
        let bus = &channel.name;
        let known = self.0.remove(bus).map(|(analyser, _)| analyser);
        let known = known.filter(|analyser| analyser.is_on(monitor, bus));
        let mut analyser = known.or_else(|| Analyser::new(monitor, bus))?;
        analyser.listen(monitor);
        let analysis = analyser.analyse(channel);
        let oldest = self.0.values().map(|&(_, asked)| asked).min();
        if self.0.len() >= MOST {
            self.0.retain(|_, (_, asked)| Some(*asked) != oldest);
        }
        self.0.insert(bus.clone(), (analyser, Instant::now()));
        Some(analysis)
    }
}
