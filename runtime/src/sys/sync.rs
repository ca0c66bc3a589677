//! What the code without locks is built from. `tests/models` compiles that code over a module of this
//! name and shape, made of `loom`'s types, which try every order of the threads.

pub(crate) use std::sync::{Mutex, atomic};
#[cfg(feature = "playback")]
pub(crate) use std::{
    sync::{MutexGuard, OnceLock},
    thread,
};

/// Each access is a closure, so that a model can tell whether two overlap.
#[derive(Default)]
pub(crate) struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

impl<T> UnsafeCell<T> {
    #[cfg(feature = "playback")]
    pub fn new(value: T) -> Self {
        Self(value.into())
    }

    #[inline(always)]
    pub fn with<R>(&self, read: impl FnOnce(*const T) -> R) -> R {
        read(self.0.get())
    }

    #[inline(always)]
    pub fn with_mut<R>(&self, write: impl FnOnce(*mut T) -> R) -> R {
        write(self.0.get())
    }
}

/// Plain statics. A model makes them anew for each order that it tries.
macro_rules! statics {
    ($($item:item)*) => { $($item)* };
}

pub(crate) use statics;
