//! A library that leaves the linker little but its records.

use audio::prelude::*;

tags! { REACTOR = 70; }

#[expect(dead_code)]
fn never_called() {
    audio_event!(remote start REACTOR, SHIP; on = 1, params(heat = 0.5));
    audio_event!(GUI, OK; name = "menü.ok");
    audio_event!(GUI, BACK; name = "menü.ok", at = [0.0; 3]);
}

#[unsafe(no_mangle)]
extern "C" fn is_remote() -> bool {
    audio_site!(DOOR, OPEN).is_remote()
}

/// Only as a program.
#[allow(dead_code)]
fn main() {
    print!("{}", audio::registry().to_toml());
}
