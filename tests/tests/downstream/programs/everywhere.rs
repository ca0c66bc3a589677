//! A site in each kind of place. The comment beside it is its item.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unused_results)]
#![deny(clippy::pedantic, clippy::nursery)]

use audio::prelude::*;

tags! {
    /// Documented.
    REACTOR = 70;
    HUM = 20;
}

static DRONE: &audio::Site = audio_site!(REACTOR, HUM); // site: DRONE

fn generic<T: Into<u64>>(id: T) {
    audio_event!(HIT; on = id.into()); // site: generic
}

struct Stack<T>(T);

impl<T> Stack<T> {
    const CREAK: &'static audio::Site = audio_site!(WOOD); // site: Stack::CREAK

    fn top(&self) -> &T {
        audio_event!(HIT); // site: Stack::top
        &self.0
    }
}

trait Door {
    fn open(&self) {
        audio_event!(DOOR, OPEN); // site: Door::open
    }

    #[fires(DOOR, CLOSE; crate = audio)] // site: Door::close
    fn close(&self) {}
}

impl Door for u8 {}

impl<T> Door for Stack<T> {
    fn open(&self) {
        audio_event!(DOOR, OPEN); // site: <Stack as Door>::open
    }
}

#[fires(start SHIP; on = ship, with = tags, params(thrust = 1.0), crate = audio)] // site: launch
#[fires(ALARM, crate = audio)] // site: launch
fn launch(ship: u32, tags: &[audio::Tag]) -> u32 {
    const STAGES: u32 = 2;
    ship + STAGES
}

#[fires(GUI, crate = audio)] // site: one_line
fn one_line() -> u32 { 7 }

#[fires(LAND, crate = audio)] // site: land
async fn land() {
    audio_event!(stop SHIP; sub = std::future::ready(1).await); // site: land
}

#[expect(dead_code)]
fn never_called<T>(_: T) {
    audio_event!(DEATH); // site: never_called
}

mod inner {
    pub mod deeper {
        use audio::prelude::*;

        #[inline]
        pub fn nested() {
            fn local() {
                audio_event!(JUMP); // site: inner::deeper::nested::local
            }
            local();
        }
    }
}

#[cfg(test)]
fn left_out() {
    audio_event!(ERROR);
}

fn main() {
    let (list, service) = (vec![GRASS], audio::Null);
    let closure = |sub| audio_event!(FOOTSTEP; with = list, sub = sub, to = &service); // site: main
    closure(1);
    audio_event!(HIT; at = [0.0, 1.0, 2.0], with = &[WOOD], params(a = 1.0 + 2.0)); // site: main
    let (first, number) = (&list[0], 1);
    audio_event!(BLOCK; with = *first, sub = number, on = number); // site: main
    if false {
        audio_event!(HURT); // site: main
    }
    drop(async { audio_event!(HURT) }); // site: main
    drop(land());
    generic(1_u8);
    generic(2_u16);
    Stack(1_u8).top().open();
    Stack("a").open();
    Stack("a").close();
    let _ = (DRONE, Stack::<u8>::CREAK, Stack::<u16>::CREAK, launch(1, &list), one_line());
    inner::deeper::nested();
    print!("{}", audio::registry().to_toml());
}
