//! Loads a library and calls its `enter`. Then tells, on stderr, of its own sites and events.

use std::ffi::{CString, c_char, c_int, c_void};

use tagtone::prelude::*;

const RTLD_NOW: c_int = 2;
const RTLD_GLOBAL: c_int = 0x100;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn()>;
}

fn main() {
    let recorder = tagtone::Recorder::new();
    tagtone::install(recorder.clone());
    audio_event!(MENU);

    let path = CString::new(std::env::args().nth(1).unwrap()).unwrap();
    let library = unsafe { dlopen(path.as_ptr(), RTLD_NOW | RTLD_GLOBAL) };
    assert!(!library.is_null());
    unsafe { dlsym(library, c"enter".as_ptr()) }.unwrap()();

    let items: Vec<_> = tagtone::registry().sites().map(|site| site.item()).collect();
    eprintln!("{items:?} heard {}", recorder.take().len());
}
