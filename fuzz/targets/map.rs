//! A `.map`, in the dialect that its length picks.

#![no_main]

use tagtone_fuzz::importing::import;

libfuzzer_sys::fuzz_target!(|map: &[u8]| {
    let dialect = ["doom3", "plain"][map.len() % 2];
    import(
        &format!("import map ./keep.map --dialect {dialect}"),
        &[("keep.map", map)],
    );
});
