//! A `.sndshd`, for a map whose speakers use its shaders.

#![no_main]

use tagtone_fuzz::importing::import;

const MAP: &[u8] =
    br#"{ "s_shader" "hum" } { "s_shader" "a/drip" "s_maxdistance" "3" "wait" "1" }"#;

libfuzzer_sys::fuzz_target!(|shaders: &[u8]| {
    let dialect = ["doom3", "plain"][shaders.len() % 2];
    import(
        &format!("import map ./keep.map --dialect {dialect} --shaders ./sound"),
        &[("keep.map", MAP), ("sound/a.sndshd", shaders)],
    );
});
