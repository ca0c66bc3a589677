//! Firing into a relay neither allocates nor frees.
#![cfg(target_os = "linux")]

#[allow(dead_code, reason = "the live tests use the rest")]
#[path = "../live/allocator.rs"]
mod allocator;

use allocator::calls_here;
use tagtone::Relay;
use tagtone::prelude::*;

#[test]
fn no_kind_of_event_allocates_from_the_first_to_the_limit() {
    let relay = Relay::new();
    for ticks in [1, 13_000, 1] {
        let calls = calls_here(|| {
            for on in 0..ticks {
                audio_event!(remote DOOR; at = [1.0; 3], with = [WOOD, METAL], line = "creak", to = &relay);
                audio_event!(remote start ALARM; on = on, params(heat = 0.0), to = &relay);
                audio_event!(remote update ALARM; on = on, params(speed = 1.0), to = &relay);
                audio_event!(remote stop ALARM; on = on, to = &relay);
                audio_event!(stop BEAM; to = &relay);
            }
        });
        assert_eq!((calls, relay.drain().len()), (0, 4 * ticks));
    }
    assert_eq!((relay.dropped(), relay.running().len()), (0, 0));
}
