//! The thread that steps a live engine, and sleeps while there is nothing to do.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::builder::Assembly;
use super::{Audio, Shared, lock};
use crate::command::Queue;
use crate::diagnostic::{Diagnostic, Error};
use crate::engine::{Demand, Engine};
use crate::host::output::{Destination, Output};
use crate::sys::contain::contain;
use crate::sys::log::{Level, report};
use crate::units::Seconds;

/// Between two ticks while voices are mixed. Firing then needs no system call to wake the engine.
const TICK: Duration = Duration::from_millis(2);

pub(crate) fn start(
    assembly: Assembly,
    destination: Destination,
    device: Option<String>,
) -> Result<Audio, Error> {
    let Assembly {
        engine,
        mixer,
        queue,
    } = assembly;
    let engine = Arc::new(Mutex::new(engine));
    let shared = Shared::new(&engine, queue.clone());
    shared.output.choose(device);
    let output = Output::start(mixer, destination, shared.output.clone())?;
    let thread = thread::Builder::new()
        .name("tagtone-engine".into())
        .spawn(move || {
            // An engine that has lost a tick may have lost a `stop`, so it does not go on.
            let cause = match contain(|| run(&engine, &queue, &output)) {
                Ok(()) if output.is_alive() => return,
                Ok(()) => "its output has failed".into(),
                Err(panic) => format!("it panicked: {panic}"),
            };
            report(
                Level::Error,
                format_args!("the engine has closed and the game runs silent, because {cause}"),
            );
        });
    let thread =
        thread.map_err(|error| Diagnostic::invalid(format!("cannot start a thread: {error}")))?;
    *lock(&shared.thread) = Some(thread);
    Ok(Audio(Arc::new(shared)))
}

fn run(engine: &Mutex<Engine>, queue: &Queue, output: &Output) {
    let start = Instant::now();
    let now = || Seconds(start.elapsed().as_secs_f64());
    while output.is_alive() {
        let mut engine = lock(engine);
        if engine.tick(now()) {
            output.nudge();
        }
        if engine.has_finished() {
            if !engine.is_closing() {
                output.linger();
            }
            return;
        }
        let demand = engine.demand();
        drop(engine);
        match demand {
            Demand::Now => {}
            Demand::Steady => thread::sleep(TICK),
            Demand::At(time) => queue.sleep(Some(
                Duration::from_secs_f64((time - now()).0.clamp(0.0, 3600.0)).max(TICK),
            )),
            Demand::None => queue.sleep(None),
        }
    }
}
