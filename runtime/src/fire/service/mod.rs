//! Services: where events go. A service runs on the thread that fires.

mod fanout;
mod guard;
mod installed;
mod logging;
mod recorder;
mod relay;
mod scoped;

use std::sync::Arc;

pub use fanout::Fanout;
pub(crate) use guard::fire_into;
pub use installed::install;
#[cfg(feature = "playback")]
pub(crate) use installed::is_retiring_while_firing;
pub use logging::Logging;
pub use recorder::{Recorder, Recording, record};
pub use relay::Relay;
pub use scoped::scoped;

use crate::fire::event::Event;

/// Whatever receives events: the audio engine, a recorder in a test, or something of your own.
///
/// ```
/// use std::sync::atomic::{AtomicUsize, Ordering};
/// use tagtone::prelude::*;
///
/// struct Counter(AtomicUsize);
///
/// impl tagtone::Service for Counter {
///     fn fire(&self, _: &tagtone::Event) {
///         self.0.fetch_add(1, Ordering::Relaxed);
///     }
/// }
///
/// let counter = Counter(AtomicUsize::new(0));
/// audio_event!(GUI, OK; to = &counter);
/// assert_eq!(counter.0.into_inner(), 1);
/// ```
pub trait Service: Send + Sync {
    /// Receives one event, on the thread that fired it. The game waits, so be quick.
    ///
    /// A panic here is caught and reported, and never reaches the code that fired. The service
    /// gets later events all the same, and the panic hook runs each time. So a test's service should
    /// keep what it gets, and not assert. With `panic = "abort"` nothing can be caught.
    fn fire(&self, event: &Event);
}

/// Ignores every event. This is the service until another is installed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Null;

impl Service for Null {
    fn fire(&self, _: &Event) {}
}

macro_rules! through_pointers {
    ($($pointer:ty),*) => {$(
        impl<S: Service + ?Sized> Service for $pointer {
            #[inline]
            fn fire(&self, event: &Event) {
                (**self).fire(event);
            }
        }
    )*};
}

through_pointers!(&S, &mut S, Box<S>, Arc<S>);

/// Hands the event to this thread's scoped service, or else to the installed one.
#[inline(always)]
pub(crate) fn fire(event: &Event) {
    // With a copy made only here, a site that nobody listens to never writes its event to memory.
    if scoped::is_set() || installed::is_set() {
        deliver(&event.clone());
    }
}

fn deliver(event: &Event) {
    if !scoped::fire(event) {
        installed::fire(event);
    }
}
