//! A service that hands each event to several others.

use std::fmt;
use std::sync::Arc;

use super::{Service, fire_into};
use crate::fire::event::Event;

/// Hands each event to several services, in the order in which they were added. A host who also
/// plays installs one with its `Audio` and its [`Relay`](crate::Relay). One that panics keeps the
/// event from no other.
///
/// ```
/// use tagtone::prelude::*;
/// use tagtone::{Fanout, Recorder, Relay};
///
/// let (relay, recorder) = (Relay::new(), Recorder::new());
/// tagtone::install(Fanout::new().and(relay.clone()).and(recorder.clone()));
/// audio_event!(remote DOOR, OPEN);
/// assert_eq!((relay.drain().len(), recorder.take().len()), (1, 1));
/// ```
#[derive(Clone, Default)]
pub struct Fanout(Vec<Arc<dyn Service>>);

impl Fanout {
    /// A service that hands events to none.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a service.
    #[must_use]
    pub fn and(mut self, service: impl Service + 'static) -> Self {
        self.0.push(Arc::new(service));
        self
    }
}

impl Service for Fanout {
    fn fire(&self, event: &Event) {
        for service in &self.0 {
            fire_into(&**service, event);
        }
    }
}

impl fmt::Debug for Fanout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fanout")
            .field("services", &self.0.len())
            .finish()
    }
}
