//! The game's ways to make a generator, each for a `game:NAME`.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::assets::media::Format;
use crate::effect::Setup;
use crate::mixer::{Generator, Resting};
use crate::sys::contain::contain;
use crate::sys::lock::lock;
use crate::sys::log;

type Make = dyn FnMut(&Setup) -> Box<dyn Generator> + Send;

pub(crate) struct Factory {
    pub name: Arc<str>,
    make: Mutex<Box<Make>>,
    has_warned: AtomicBool,
}

impl Factory {
    pub fn new<G: Generator>(
        name: &str,
        mut make: impl FnMut(&Setup) -> G + Send + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            make: Mutex::new(Box::new(move |setup| Box::new(make(setup)))),
            has_warned: AtomicBool::new(false),
        }
    }

    /// None, with a warning, if that goes wrong.
    pub fn make(&self, setup: &Setup) -> Option<(Resting, Format)> {
        // Outside, since a trap in wasm would leave it locked.
        let mut make = lock(&self.make);
        let made = contain(|| {
            let generator = make(setup);
            (generator.channels(), Resting::new(generator))
        });
        match made {
            Ok((channels @ (1 | 2), generator)) => {
                return Some((generator, Format::endless(setup.rate, channels == 2)));
            }
            Ok((channels, _)) => self.warn(format_args!("has {channels} channels, not 1 or 2")),
            Err(panic) => self.warn(format_args!("panicked as it was made: {panic}")),
        }
        None
    }

    pub fn warn(&self, cause: impl fmt::Display) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            log::warn(format_args!(
                "the game's generator `{}` is taken out, because it {cause}",
                self.name
            ));
        }
    }
}

impl fmt::Debug for Factory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
