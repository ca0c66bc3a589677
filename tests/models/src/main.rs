//! Compiles the runtime's own queue and service slots over `loom`, and tries the orders of their
//! threads. An argument runs only the models whose names contain it.
//!
//! The modules have the names that the runtime's files import. All else in them stands in for the
//! runtime's.

/// `loom` runs all its threads on one of the system's.
macro_rules! thread_local {
    ($(#[$doc:meta])* static $name:ident: Cell<$type:ty> = const { $value:expr };) => {
        static $name: $crate::sync::Local<$type> = $crate::sync::Local({
    loom::thread_local!(static KEY: Cell<$type> = $value);
            &KEY
        });
    };
}

mod command;
mod service;
mod sync;
mod sys {
    pub(crate) use crate::{lock, sync};
}
mod fire {
    pub(crate) use crate::event;
}

mod event {
    pub type Event = ();
}

mod lock {
    use crate::sync::{Mutex, MutexGuard};

    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }
}

use std::sync::atomic::{AtomicU64, Ordering};

/// With how often, in one order, a thread that could go on is made to wait. `LOOM_MAX_PREEMPTIONS`
/// overrides that.
type Model = (&'static str, usize, fn());

fn main() {
    static ORDERS: AtomicU64 = AtomicU64::new(0);
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let models = command::MODELS.iter().chain(service::MODELS);
    for &(name, preemptions, model) in models.filter(|model| model.0.contains(&wanted)) {
        eprint!("{name}: ");
        let mut builder = loom::model::Builder::new();
        builder.preemption_bound.get_or_insert(preemptions);
        builder.check(move || {
            ORDERS.fetch_add(1, Ordering::Relaxed);
            model();
        });
        eprintln!("holds in {} orders", ORDERS.swap(0, Ordering::Relaxed));
    }
}
