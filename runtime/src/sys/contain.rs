//! Keeps a panic from spreading: that of a decoder, of the game's own code, or of ours. Any thread.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A panic that was caught. It is shown as its message.
pub(crate) struct Panic(Option<Box<dyn Any + Send>>);

/// The caller sees to it that nothing relies on what `body` left half done.
#[inline]
pub(crate) fn contain<T>(body: impl FnOnce() -> T) -> Result<T, Panic> {
    #[cfg(all(feature = "playback", target_family = "wasm"))]
    if super::browser::is_worklet() {
        let (mut body, mut result) = (Some(body), None);
        let caught = super::browser::catch_trap(&mut || result = body.take().map(|body| body()));
        return result.ok_or_else(|| Panic(caught.err().map(|message| Box::new(message) as _)));
    }
    catch_unwind(AssertUnwindSafe(body)).map_err(|payload| Panic(Some(payload)))
}

/// For what a contained panic was at work on. In wasm nothing has unwound, so that may be in a state in
/// which it cannot even be dropped, and it is leaked.
#[cfg(feature = "playback")]
pub(crate) fn abandon(value: &mut impl Default) {
    if cfg!(target_family = "wasm") {
        std::mem::forget(std::mem::take(value));
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.0.as_deref().and_then(|payload| {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            formatted.or_else(|| payload.downcast_ref().copied())
        });
        f.write_str(message.unwrap_or("no message"))
    }
}

impl Drop for Panic {
    /// A payload may be of any type, and panic again as it is dropped.
    fn drop(&mut self) {
        let _ = contain(|| drop(self.0.take())).map_err(std::mem::forget);
    }
}
