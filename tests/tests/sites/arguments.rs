//! The modes and arguments of `audio_event!`.

use std::cell::RefCell;
use std::pin::pin;
use std::sync::Arc;

use tagtone::prelude::*;
use tagtone::{Audio, EmitterId, Logging, Mode, Null, Recorder, Service, Tag, record, scoped};

use crate::{fired, later, poll, sites_of};

#[test]
fn every_mode_is_told_with_and_without_remote() {
    let sites = sites_of(|| {
        audio_event!(DOOR);
        audio_event!(start DOOR);
        audio_event!(update DOOR);
        audio_event!(stop DOOR);
        audio_event!(remote DOOR);
        audio_event!(remote start DOOR);
        audio_event!(remote update DOOR);
        audio_event!(remote stop DOOR);
    });
    let modes = [Mode::Once, Mode::Start, Mode::Update, Mode::Stop];
    let expected = [false, true].map(|remote| modes.map(|mode| (mode, remote)));
    let found: Vec<_> = sites
        .iter()
        .map(|site| (site.mode(), site.is_remote()))
        .collect();
    assert_eq!(found, expected.concat());
}

#[test]
fn every_argument_reaches_the_service() {
    let events = record(|| {
        audio_event!(start BEAM, WEAPON; at = [1.0, 2.0, 3.0], on = 7, sub = 2, with = METAL,
            params(heat = 0.5, r#type = -1.0), name = "arguments.all");
    });
    let [event] = &*events else {
        panic!("{events:?}")
    };
    assert_eq!(event.tags(), [WEAPON, BEAM]);
    assert_eq!(event.at(), Some([1.0, 2.0, 3.0]));
    assert_eq!((event.on(), event.sub()), (Some(EmitterId::new(7)), 2));
    assert_eq!(event.with(), [METAL]);
    assert_eq!(
        Vec::from_iter(event.params()),
        [("heat", 0.5), ("type", -1.0)]
    );
    assert_eq!(
        (event.param("heat"), event.param("cold")),
        (Some(0.5), None)
    );
    assert_eq!(event.site().name(), Some("arguments.all"));
}

#[test]
fn an_event_with_no_arguments_has_none() {
    let event = &record(|| audio_event!(GUI))[0];
    assert_eq!((event.at(), event.on(), event.sub()), (None, None, 0));
    assert_eq!((event.with().len(), event.params().count()), (0, 0));
}

#[test]
fn eight_tags_and_eight_params_fit() {
    let event = &record(|| {
        audio_event!(GUI, MENU, BUTTON, OPEN, OK, GRASS, WOOD, SAND;
            params(a = 1.0, b = 2.0, c = 3.0, d = 4.0, e = 5.0, f = 6.0, g = 7.0, h = 8.0));
    })[0];
    assert_eq!(
        event.tags(),
        [GUI, MENU, BUTTON, OPEN, OK, GRASS, SAND, WOOD]
    );
    assert_eq!((event.params().count(), event.param("h")), (8, Some(8.0)));
}

#[test]
fn an_event_is_an_expression_and_takes_trailing_marks() {
    let events = fired(|| {
        let () = audio_event!(GUI,);
        [1].iter().for_each(|_| audio_event![GUI;]);
        audio_event! { tagtone::tags::GUI, ::tagtone::tags::OK,; params(a = 1.0,), }
    });
    assert_eq!(events, ["GUI", "GUI", "GUI, OK; params(a = 1)"]);
}

#[test]
fn at_and_on_take_the_games_own_types() {
    struct Vec3(f32);
    struct Entity(u64);
    impl From<Vec3> for [f32; 3] {
        fn from(vector: Vec3) -> Self {
            [vector.0; 3]
        }
    }
    impl From<Entity> for EmitterId {
        fn from(entity: Entity) -> Self {
            Self::new(entity.0)
        }
    }
    let events = fired(|| {
        audio_event!(HIT; at = Vec3(2.0), on = Entity(7));
        audio_event!(HIT; at = (2.0, 2.0, 2.0), on = EmitterId::new(7));
    });
    assert_eq!(events, ["HIT; at = [2.0, 2.0, 2.0], on = 7"; 2]);
}

#[test]
fn a_number_is_one_emitter_whatever_its_type() {
    macro_rules! emitters {
        ($($id:expr),*) => { [$(record(|| audio_event!(HIT; on = $id))[0].on().unwrap().as_u64()),*] };
    }
    assert_eq!(
        emitters!(7_u8, 7_u16, 7_u32, 7_u64, 7_u128, 7_usize),
        [7; 6]
    );
    assert_eq!(
        emitters!(-1_i8, -1_i16, -1_i32, -1_i64, -1_i128, -1_isize),
        [u64::MAX; 6]
    );
    let [low, high] = emitters!(7_u128 | 1 << 64, 7_u128 | 2 << 64);
    assert!(low != high && low != 7 && high != 7);
}

#[test]
fn with_borrows_a_tag_or_any_list_of_them() {
    let mut list = vec![WOOD];
    let events = fired(|| {
        audio_event!(HIT; with = Tag::named("wood"));
        audio_event!(HIT; with = [WOOD]);
        audio_event!(HIT; with = &[WOOD]);
        audio_event!(HIT; with = Some(WOOD));
        audio_event!(HIT; with = list);
        audio_event!(HIT; with = list[..1]);
        audio_event!(HIT; with = &list[..]);
        audio_event!(HIT; with = &mut list);
        audio_event!(HIT; with = Box::<[Tag]>::from([WOOD]));
        audio_event!(HIT; with = Arc::<[Tag]>::from([WOOD]));
    });
    assert_eq!(events, ["HIT; with = [WOOD]"; 10]);
    let events = fired(|| (audio_event!(HIT; with = []), audio_event!(HIT; with = None)));
    assert_eq!(events, ["HIT"; 2]);
}

#[test]
fn with_tags_past_eight_are_dropped_and_counted() {
    let tags: Vec<_> = (0..11)
        .map(|index| Tag::named(&format!("t{index}")))
        .collect();
    let event = &record(|| audio_event!(HIT; with = tags))[0];
    assert_eq!((event.with(), event.dropped_tags()), (&tags[..8], 3));

    let (audio, mut renderer) = Audio::builder().offline(48_000).unwrap();
    audio_event!(HIT; with = tags, to = &audio);
    audio_event!(HIT; with = tags[..8], to = &audio);
    renderer.render(&mut [0.0; 2048]);
    assert_eq!(audio.stats().dropped_tags, 3);
}

#[test]
fn arguments_are_evaluated_once_and_in_order_under_any_service() {
    fn noted<T>(order: &RefCell<String>, letter: char, value: T) -> T {
        order.borrow_mut().push(letter);
        value
    }
    let fire = || {
        let order = RefCell::default();
        audio_event!(HIT; with = noted(&order, 'a', WOOD),
            params(z = noted(&order, 'b', 1.0), a = noted(&order, 'c', 2.0)),
            sub = noted(&order, 'd', 1), on = noted(&order, 'e', 1), at = noted(&order, 'f', [0.0; 3]));
        audio_event!(HIT; at = noted(&order, 'g', [0.0; 3]), to = noted(&order, 'h', &Null),
            sub = noted(&order, 'i', 1));
        order.into_inner()
    };
    let (audio, _renderer) = Audio::builder().offline(48_000).unwrap();
    tagtone_tests::warnings::collect();
    let services: [&dyn Service; 4] = [&Null, &Recorder::new(), &Logging::new(Null), &audio];
    for service in services {
        assert_eq!(scoped(service, fire), "abcdefghi");
    }
    let _alone = crate::installed::alone();
    assert_eq!(fire(), "abcdefghi");
}

#[test]
fn an_argument_may_fire_return_and_use_any_name() {
    fn hit(value: Option<u32>) -> Option<()> {
        audio_event!(HIT; sub = value?, params(value = { audio_event!(BLOCK); value? as f32 }));
        Some(())
    }
    assert_eq!(fired(|| hit(None)), [""; 0]);
    assert_eq!(
        fired(|| hit(Some(2))),
        ["BLOCK", "HIT; sub = 2, params(value = 2)"]
    );
}

#[test]
fn a_future_that_awaits_in_an_argument_is_send() {
    let recorder = Recorder::new();
    let mut future = pin!(async {
        audio_event!(HIT; to = &recorder, with = [WOOD], on = later(3).await);
        audio_event!(HIT; with = later(WOOD).await, sub = later(4).await);
    });
    let polls: Vec<_> = (0..4)
        .map(|_| fired(|| poll(future.as_mut())).concat())
        .collect();
    assert_eq!(polls, ["", "", "", "HIT; sub = 4, with = [WOOD]"]);
    assert_eq!(recorder.take()[0].to_string(), "HIT; on = 3, with = [WOOD]");
}
