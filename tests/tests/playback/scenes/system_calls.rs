//! Stands in for the C library's threads, files and clock, to see whether a thread uses them.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{c_char, c_int, c_void};

thread_local! {
    /// Never dropped, so that it can be asked while a thread ends.
    static CALLS: std::mem::ManuallyDrop<RefCell<Option<Vec<&'static str>>>> = const { std::mem::ManuallyDrop::new(RefCell::new(None)) };
}

/// The calls that this thread makes during `body`.
pub fn during(body: impl FnOnce()) -> Vec<&'static str> {
    CALLS.with(|calls| calls.replace(Some(Vec::new())));
    body();
    CALLS.with(|calls| calls.take()).unwrap()
}

unsafe extern "C" {
    fn dlsym(library: isize, name: *const c_char) -> *mut c_void;
}

macro_rules! watch {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            const RTLD_NEXT: isize = -1;
            type Real = unsafe extern "C" fn($($type),*) -> $result;
            CALLS.with(|calls| calls.borrow_mut().iter_mut().for_each(|calls| calls.push(stringify!($name))));
            // SAFETY: the C library's function of this name takes these arguments.
            unsafe {
                let real = dlsym(RTLD_NEXT, concat!(stringify!($name), "\0").as_ptr().cast());
                std::mem::transmute::<*mut c_void, Real>(real)($($argument),*)
            }
        }
    )*};
}

watch! {
    pthread_create(thread: usize, attributes: usize, run: usize, argument: usize) -> c_int;
    open64(path: usize, flags: c_int, mode: c_int) -> c_int;
    opendir(path: usize) -> usize;
    clock_gettime(clock: c_int, time: usize) -> c_int;
}
