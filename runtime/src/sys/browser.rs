//! What a browser lends. The game's module runs twice there: on the page, with wasm-bindgen's glue, and
//! in an `AudioWorklet`, where its only imports are those of `host/web/worklet/processor.js`.
#![cfg_attr(
    not(feature = "card"),
    allow(dead_code, reason = "there is no worklet")
)]

use std::cell::Cell;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn page_now() -> f64;
    #[wasm_bindgen(js_namespace = console, js_name = warn)]
    pub(crate) fn console_warn(message: &str);

    // Only the worklet has these. They take numbers alone, and so need no glue.
    fn tagtone_now() -> f64;
    /// Calls `tagtone_call`, and returns whether that came back.
    fn tagtone_try(body: *mut ()) -> bool;
    fn tagtone_length(parcel: u32) -> usize;
    fn tagtone_read(parcel: u32, from: usize, to: *mut u8, length: usize);
    fn tagtone_forget(parcel: u32);
    fn tagtone_post(from: *const u8, length: usize);
}

thread_local! {
    static IS_WORKLET: Cell<bool> = const { Cell::new(false) };
    static PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

pub(crate) fn is_worklet() -> bool {
    IS_WORKLET.get()
}

/// The first thing that the worklet does.
pub(crate) fn become_worklet() {
    IS_WORKLET.set(true);
    std::panic::set_hook(Box::new(|panic| {
        PANIC.set(panic.payload_as_str().map(str::to_owned));
    }));
}

/// In the worklet these are whole, and may jump with the date.
pub(crate) fn milliseconds() -> f64 {
    match is_worklet() {
        true => tagtone_now(),
        false => page_now(),
    }
}

/// In the worklet: runs `body`, or gives the message of its panic. A panic in wasm is a trap, which
/// only JavaScript can catch. Nothing is dropped on the way, so what `body` held leaks or stays locked.
pub(crate) fn catch_trap(body: &mut dyn FnMut()) -> Result<(), String> {
    const OTHERWISE: &str = "it ran out of memory or stack, or called JavaScript in the worklet";
    // Returning from this frame puts the stack pointer back.
    #[inline(never)]
    fn returns(mut body: &mut dyn FnMut()) -> bool {
        tagtone_try((&raw mut body).cast())
    }
    match returns(body) {
        true => Ok(()),
        false => Err(PANIC.take().unwrap_or_else(|| OTHERWISE.into())),
    }
}

#[cfg(feature = "card")]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C" fn tagtone_call(body: *mut &mut dyn FnMut()) {
    // SAFETY: `tagtone_try` hands on what `catch_trap` gave it, during that call.
    unsafe { (*body)() }
}

/// Bytes that the page has sent to the worklet. They stay outside the module's memory, which never
/// shrinks, and to which a long file would take too long to copy.
#[derive(Default)]
pub(crate) struct Parcel {
    number: u32,
    length: usize,
}

impl Parcel {
    pub fn new(number: u32) -> Self {
        let length = tagtone_length(number);
        Self { number, length }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Returns how many bytes there were.
    pub fn read(&self, from: usize, into: &mut [u8]) -> usize {
        let count = into.len().min(self.length.saturating_sub(from));
        if count > 0 {
            tagtone_read(self.number, from, into.as_mut_ptr(), count);
        }
        count
    }

    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.length];
        self.read(0, &mut bytes);
        bytes
    }
}

impl Drop for Parcel {
    fn drop(&mut self) {
        tagtone_forget(self.number);
    }
}

/// From the worklet to the page.
pub(crate) fn post(message: &[u8]) {
    tagtone_post(message.as_ptr(), message.len());
}

/// The name of everything that the game's module exports. Only on the page.
pub(crate) fn exported_names() -> impl Iterator<Item = String> {
    use js_sys::{Reflect, WebAssembly::Module};
    let exports = Module::exports(&wasm_bindgen::module().into());
    let name = |export| Reflect::get(&export, &"name".into()).ok()?.as_string();
    exports.into_iter().filter_map(name)
}
