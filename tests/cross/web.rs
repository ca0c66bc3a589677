//! Uses all that needs no feature, and prints the same on wasm as elsewhere but for the last line.

use audio::prelude::*;
use audio::watch::{Every, OnChange, While};
use audio::{Cue, Fanout, Logging, Null, Recorder, Relay};

#[cfg(target_family = "wasm")]
fn say(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn print(text: *const u8, length: usize);
    }
    unsafe { print(line.as_ptr(), line.len()) }
}

#[cfg(not(target_family = "wasm"))]
fn say(line: &str) {
    println!("{line}");
}

tags! { REACTOR = 70; }

#[fires(DOOR, OPEN; on = door, crate = audio)]
fn open(door: u32) {}

fn main() {
    std::panic::set_hook(Box::new(|panic| say(&panic.to_string())));
    audio_event!(GUI, BACK);

    let (recorder, relay) = (Recorder::new(), Relay::new());
    audio::install(Fanout::new().and(recorder.clone()).and(relay.clone()).and(Logging::new(Null)));
    open(7);
    audio_event!(remote start REACTOR; on = 1, at = [1.0, 2.0, 3.0], params(heat = 0.5));
    audio_event!(remote HIT; with = WOOD, name = "knock");
    Cue::new(audio_site!(ALARM)).on(2).fire();

    let mut changes = OnChange::new(audio_site!(HURT));
    let mut gliding = While::new(audio_site!(ENGINE));
    let mut steps = Every::new(1.0, audio_site!(FOOTSTEP));
    for frame in 0..2 {
        changes.watch(3, &frame);
        gliding.watch(3, frame == 0);
        steps.watch(3, [frame as f32, 0.0, 0.0]);
        (changes.sweep(), gliding.sweep(), steps.sweep());
    }

    assert!(audio::record(|| audio_event!(MENU)).contains(&[MENU]));
    assert_eq!(relay.running().len(), 1);
    relay.despawn(1);
    assert_eq!(relay.drain().len(), 3);

    let fired = recorder.take();
    assert_eq!(fired.len(), 8);
    for event in &fired {
        let site = event.site();
        say(&format!("{} {} {}", site.id(), site.item(), site.line()));
        say(&format!("  {:?} {:?} {:?}", event.mode(), event.on(), event.at()));
        assert!(event.has(site.tags()) && !format!("{event} {event:?}").is_empty());
    }
    let registry = audio::registry();
    let (sites, weight) = (registry.sites().len(), registry.weight(REACTOR));
    assert!(registry.to_toml().starts_with("format = 1"));
    say(&format!("{sites} sites, REACTOR weighs {weight:?}"));
}
