//! `runtime/src/sys/sync.rs`, made of `loom`'s types.

use std::cell::Cell;

pub use loom::cell::UnsafeCell;
pub use loom::sync::{Mutex, MutexGuard};

macro_rules! statics {
    ($(static $name:ident: $type:ty = $value:expr;)*) => {
        loom::lazy_static! { $(static ref $name: $type = $value;)* }
    };
}

pub(crate) use statics;

pub struct Local<T: 'static>(pub &'static loom::thread::LocalKey<Cell<T>>);

impl<T: Copy> Local<T> {
    pub fn get(&self) -> T {
        self.0.with(Cell::get)
    }

    pub fn set(&self, value: T) {
        self.replace(value);
    }

    pub fn replace(&self, value: T) -> T {
        self.0.with(|cell| cell.replace(value))
    }
}

/// A reader sees the value only if the write happened before.
pub struct OnceLock<T> {
    is_set: atomic::AtomicBool,
    value: std::sync::OnceLock<T>,
}

impl<T> OnceLock<T> {
    pub fn new() -> Self {
        Self {
            is_set: atomic::AtomicBool::new(false),
            value: std::sync::OnceLock::new(),
        }
    }

    pub fn get(&self) -> Option<&T> {
        let is_set = self.is_set.load(atomic::Ordering::Acquire);
        self.value.get().filter(|_| is_set)
    }

    pub fn get_or_init(&self, make: impl FnOnce() -> T) {
        if self.value.set(make()).is_ok() {
            self.is_set.store(true, atomic::Ordering::Release);
        }
    }
}

pub mod atomic {
    pub use loom::sync::atomic::{AtomicPtr, AtomicU32, Ordering, fence};

    /// `loom` needs two helps. It lets a `SeqCst` load return the first value after a `SeqCst` store,
    /// unless that value was stored so too. And it does not order a store against another thread's
    /// swap, and then reads either as the last; a store is therefore a swap here.
    macro_rules! atomic {
        ($name:ident, $type:ty) => {
            pub struct $name(loom::sync::atomic::$name);

            impl $name {
                pub fn new(value: $type) -> Self {
                    let atomic = loom::sync::atomic::$name::new(value);
                    atomic.store(value, Ordering::SeqCst);
                    Self(atomic)
                }

                #[allow(dead_code, reason = "not every type is stored to")]
                pub fn store(&self, value: $type, order: Ordering) {
                    self.0.swap(value, order);
                }
            }

            impl Default for $name {
                fn default() -> Self {
                    Self::new(Default::default())
                }
            }

            impl std::ops::Deref for $name {
                type Target = loom::sync::atomic::$name;

                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }
        };
    }

    atomic!(AtomicBool, bool);
    atomic!(AtomicU64, u64);
    atomic!(AtomicUsize, usize);
}

/// `loom`'s own `unpark` also wakes a thread that waits for a mutex, and is lost on one that yields.
pub mod thread {
    use std::sync::Arc;
    use std::time::Duration;

    use loom::sync::{Condvar, Mutex};
    pub use loom::thread::yield_now;

    #[derive(Clone, Default)]
    pub struct Thread(Arc<(Mutex<bool>, Condvar)>);

    loom::thread_local!(static CURRENT: Thread = Thread::default());

    impl Thread {
        pub fn unpark(&self) {
            *self.0.0.lock().unwrap() = true;
            self.0.1.notify_one();
        }
    }

    pub fn current() -> Thread {
        CURRENT.with(Thread::clone)
    }

    pub fn park() {
        let Thread(thread) = current();
        let mut is_unparked = thread.0.lock().unwrap();
        while !std::mem::take(&mut *is_unparked) {
            is_unparked = thread.1.wait(is_unparked).unwrap();
        }
    }

    /// No time passes, so a lost wake-up is a deadlock.
    pub fn park_timeout(_: Duration) {
        park();
    }

    pub fn sleep(_: Duration) {
        yield_now();
    }
}
