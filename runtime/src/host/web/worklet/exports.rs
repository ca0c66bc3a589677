//! What `processor.js` calls.
#![allow(unsafe_code, reason = "`no_mangle` counts as unsafe")]

use std::cell::Cell;
use std::ptr;

use log::Level;

use super::{Worklet, post};
use crate::host::web::protocol::News;
use crate::sys::browser::{self, Parcel};
use crate::sys::contain::contain;
use crate::units::Seconds;

thread_local! {
    /// None before the first message, during a call, and after a panic.
    static WORKLET: Cell<Option<Box<Worklet>>> = const { Cell::new(None) };
}

fn with_worklet<T>(call: impl FnOnce(&mut Worklet) -> T) -> Option<T> {
    let mut worklet = WORKLET.take()?;
    let result = contain(|| call(&mut worklet));
    match &result {
        Ok(_) => WORKLET.set(Some(worklet)),
        Err(panic) => {
            // It may be half way through anything.
            std::mem::forget(worklet);
            let message = format!(
                "the engine has closed and the game runs silent, because it panicked: {panic}"
            );
            post::tell(News::Log(Level::Error, message));
            post::tell(News::Closed);
        }
    }
    post::send();
    result.ok()
}

/// Takes the numbers of two parcels. `file` is 0 for none.
#[unsafe(no_mangle)]
extern "C" fn tagtone_receive(orders: u32, file: u32) {
    if !browser::is_worklet() {
        browser::become_worklet();
        post::take_over_the_log();
        WORKLET.set(Some(Box::default()));
    }
    let (orders, file) = (Parcel::new(orders), (file != 0).then(|| Parcel::new(file)));
    with_worklet(|worklet| worklet.receive(orders, file));
}

/// Gives eight channels one after another, or null for silence. They stay until the next call.
#[unsafe(no_mangle)]
extern "C" fn tagtone_render(frames: usize, time: f64) -> *const f32 {
    let planes = with_worklet(|worklet| worklet.render(frames, Seconds(time)).map(<[f32]>::as_ptr));
    planes.flatten().unwrap_or(ptr::null())
}
