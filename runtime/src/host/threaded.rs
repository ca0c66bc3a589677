//! The threaded host: a thread that steps the engine by the mixer's clock, and sleeps while there is
//! nothing to do.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::clock_reader::ClockReader;
use super::output::{Control, OutputThread};
use super::workers::Workers;
use crate::command::Queue;
use crate::diagnostic::Diagnostic;
use crate::engine::jobs::{Done, Job, Loader};
use crate::engine::{Demand, Engine, Phase, Timing};
use crate::mixer::Gauges;
use crate::sys::contain::contain;
use crate::sys::lock::lock;
use crate::sys::log::{Level, report};
use crate::units::Seconds;

/// Between two ticks while voices are mixed. Firing then needs no system call to wake the engine.
const TICK: Duration = Duration::from_millis(2);
/// After this long, a clip that is still being decoded is streamed to those who wait for it. In a
/// debug build, the first play of any longer sound would otherwise be dropped as late.
const STREAM_MEANWHILE: Duration = Duration::from_millis(20);
/// Between two ticks while the output has stalled, if no command comes.
const STALLED_TICK: Duration = Duration::from_millis(20);
/// The longest sleep beside the game's own callback. Nothing else would tell when that stopped.
const WATCH: Duration = Duration::from_millis(250);

pub(crate) struct Threaded {
    pub engine: Arc<Mutex<Engine>>,
    pub queue: Arc<Queue>,
    pub workers: usize,
    pub control: Arc<Control>,
    /// None if the game's own callback runs the mixer.
    pub output: Option<OutputThread>,
}

impl Threaded {
    pub fn spawn(self) -> Result<JoinHandle<()>, Diagnostic> {
        let queue = self.queue.clone();
        let mut loader = Background(Workers::new(
            self.workers,
            Some(STREAM_MEANWHILE),
            move || queue.nudge(),
        ));
        let thread = thread::Builder::new()
            .name("tagtone-engine".into())
            .spawn(move || {
                // An engine that has lost a tick may have lost a `stop`, so it does not go on.
                let cause = match contain(|| self.run(&mut loader)) {
                    Ok(()) if !self.has_failed() => return,
                    Ok(()) => "its output has failed".into(),
                    Err(panic) => format!("it panicked: {panic}"),
                };
                report(
                    Level::Error,
                    format_args!("the engine has closed and the game runs silent, because {cause}"),
                );
            });
        thread.map_err(|error| Diagnostic::invalid(format!("cannot start a thread: {error}")))
    }

    fn has_failed(&self) -> bool {
        self.control.has_failed.load(Ordering::Acquire)
            || self
                .output
                .as_ref()
                .is_some_and(|output| !output.is_alive())
    }

    fn run(&self, loader: &mut Background) {
        let (_, gauges) = lock(&self.engine).instruments();
        let mut clock = ClockReader::new(Instant::now());
        let longest_sleep = self.output.is_none().then_some(WATCH);
        while !self.has_failed() && !self.control.is_closing() {
            let mut engine = lock(&self.engine);
            if engine.is_suspended() {
                clock.excuse(Instant::now());
            }
            let timing = self.timing(&mut clock, &gauges);
            if engine.tick(timing, loader) {
                self.control.nudge();
            }
            let is_over = match engine.phase() {
                Phase::Running => false,
                // The game's callback may never come again. If it does, the mixer fades out by itself.
                Phase::Closing if self.output.is_none() => true,
                _ => engine.has_finished() || timing.is_stalled,
            };
            if is_over {
                return self
                    .control
                    .set_lingering(engine.phase() == Phase::Finishing);
            }
            let demand = match engine.is_suspended() {
                true if !engine.has_work_left() => Demand::None,
                _ => engine.demand(),
            };
            drop(engine);
            match demand {
                _ if loader.0.has_results() => {}
                Demand::Steady if timing.is_stalled => self.queue.sleep(Some(STALLED_TICK)),
                Demand::Steady => thread::sleep(TICK),
                // The output's clock is not the system's, so it wakes early and looks.
                Demand::At(time) => {
                    let left = (time - timing.now).0.clamp(0.0, 3600.0);
                    let least = if timing.is_stalled {
                        STALLED_TICK
                    } else {
                        TICK
                    };
                    let sleep = Duration::from_secs_f64(0.9 * left).max(least);
                    self.queue
                        .sleep(Some(sleep.min(longest_sleep.unwrap_or(sleep))));
                }
                Demand::None => self.queue.sleep(longest_sleep),
            }
        }
    }

    fn timing(&self, clock: &mut ClockReader, gauges: &Gauges) -> Timing {
        let latency = Seconds(gauges.latency().as_secs_f64());
        let now = self.control.now(gauges);
        Timing {
            delay: now - gauges.heard(now),
            ..clock.read(now, gauges.rate(), latency, Instant::now())
        }
    }
}

/// Never waits for a job.
struct Background(Workers);

impl Loader for Background {
    fn submit(&mut self, job: Job) {
        self.0.submit(job);
    }

    fn catch_up(&mut self) -> bool {
        false
    }

    fn take_results(&mut self) -> Vec<Done> {
        self.0.take_results()
    }
}
