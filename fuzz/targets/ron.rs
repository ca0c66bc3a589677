//! Veloren's `sfx.ron`.

#![no_main]

use tagtone_fuzz::importing::import;

libfuzzer_sys::fuzz_target!(|ron: &[u8]| {
    import("import veloren ./sfx.ron", &[("sfx.ron", ron)]);
});
