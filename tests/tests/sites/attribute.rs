//! `#[fires]` on each kind of function.

use std::pin::pin;
use std::task::Poll;

use tagtone::Recorder;
use tagtone::prelude::*;

use crate::{fired, later, poll, sites_of};

#[test]
fn a_function_fires_on_entry_and_keeps_its_result() {
    #[fires(start DOOR, OPEN; on = door, params(speed = speed))]
    fn open(door: u32, speed: f32) -> u32 {
        #![allow(clippy::needless_return)]
        audio_event!(LOCKED);
        return door + 1;
    }
    let events = fired(|| assert_eq!(open(4, 2.0), 5));
    assert_eq!(
        events,
        ["start DOOR, OPEN; on = 4, params(speed = 2)", "LOCKED"]
    );
}

#[test]
fn an_async_function_fires_at_its_first_poll_alone() {
    #[fires(GUI, CLOSE; sub = number)]
    async fn close(number: u32) -> u32 {
        later(number).await
    }
    assert!(fired(|| drop(close(1))).is_empty());
    let mut future = pin!(close(2));
    assert_eq!(fired(|| poll(future.as_mut())), ["GUI, CLOSE; sub = 2"]);
    assert!(fired(|| assert_eq!(poll(future.as_mut()), Poll::Ready(2))).is_empty());
}

struct Gate(u32);
struct Hatch;

impl Gate {
    #[fires(DOOR; on = self.0)]
    pub(crate) fn open(&self) {}
}

impl Hatch {
    #[fires(DOOR)]
    fn open(&self) {}
}

trait Shut {
    #[fires(DOOR)]
    fn shut(&self) {}
}

impl Shut for Gate {}

impl Shut for Hatch {
    #[fires(DOOR)]
    fn shut(&self) {}
}

#[test]
fn methods_and_trait_defaults_are_sites_of_their_own() {
    let sites = sites_of(|| (Gate(1).open(), Hatch.open(), Gate(1).shut(), Hatch.shut()));
    let items: Vec<_> = sites.iter().map(|site| site.item()).collect();
    let expected = [
        "Gate::open",
        "Hatch::open",
        "Shut::shut",
        "<Hatch as Shut>::shut",
    ];
    assert_eq!(
        items,
        expected.map(|item| format!("sites::attribute::{item}"))
    );
    crate::identity::assert_distinct(&sites);
}

#[test]
fn a_function_made_by_a_macro_fires() {
    macro_rules! handler {
        ($(#[$attribute:meta])* $visibility:vis $name:ident($argument:ident) -> $result:ty, $tag:path, $body:block) => {
            #[fires(GUI, $tag; sub = $argument)]
            $(#[$attribute])*
            $visibility fn $name($argument: u32) -> $result $body
        };
    }
    handler!(#[inline] pub(crate) confirm(number) -> u32, OK, { number + 1 });
    handler!(accept(number) -> u32, OK, { number + 2 });
    let events = tagtone::record(|| assert_eq!((confirm(1), accept(2)), (2, 4)));
    let shown: Vec<_> = events.iter().map(ToString::to_string).collect();
    assert_eq!(shown, ["GUI, OK; sub = 1", "GUI, OK; sub = 2"]);
    assert_ne!(events[0].site().id(), events[1].site().id());
}

#[test]
fn several_attributes_fire_from_the_top_down() {
    #[fires(OPEN)]
    #[cfg_attr(test, tagtone::fires(CLOSE))]
    #[fires(LOCKED)]
    fn slam() {
        audio_event!(HIT);
    }
    assert_eq!(fired(slam), ["OPEN", "CLOSE", "LOCKED", "HIT"]);
}

#[test]
fn the_bodys_items_do_not_shadow_the_arguments() {
    const SLOT: u32 = 1;
    #[fires(GUI; sub = SLOT)]
    fn slot() -> u32 {
        const SLOT: u32 = 2;
        SLOT
    }
    assert_eq!(fired(|| assert_eq!(slot(), 2)), ["GUI; sub = 1"]);
}

#[test]
fn the_attribute_takes_a_crate_a_name_and_a_service() {
    use tagtone as audio;
    #[fires(GUI; crate = audio, name = "attribute.pinned", to = service)]
    fn pinned<S: tagtone::Service + ?Sized>(service: &S) {}
    #[fires(OK, crate = audio)]
    fn short() {}

    let recorder = Recorder::new();
    assert_eq!(fired(|| (pinned(&recorder), short())), ["OK"]);
    assert_eq!(recorder.take()[0].site().name(), Some("attribute.pinned"));
}
