//! Where a visitor can go.

use playground::plan::{GARDEN, HALL, ROOMS, STUDY};
use playground::{Action, Point, Steering};
use tagtone::Shape;

use crate::visit::Visit;

/// With no sound, which would take most of the time.
fn pass(visit: &mut Visit, seconds: f32) -> Point {
    for _ in 0..(seconds * 10.0) as usize {
        visit.scene.advance(0.1, visit.steering);
    }
    visit.scene.walker().at()
}

#[test]
fn every_corner_is_reached_from_every_other() {
    let corners = ROOMS.iter().flat_map(|room| {
        let (xs, zs) = (
            [room.low.x + 0.5, room.high.x - 0.5],
            [room.low.z + 0.5, room.high.z - 0.5],
        );
        xs.into_iter()
            .flat_map(move |x| zs.map(|z| Point::new(x, z)))
    });
    let mut visit = Visit::new();
    visit.scene.act(Action::Door(true));
    for from in corners.clone() {
        for place in corners.clone().flat_map(|to| [from, to]) {
            visit.scene.act(Action::DragTo(place));
            let at = pass(&mut visit, 3.0);
            assert!(
                (at - place).length() < 0.02,
                "{at:?}, between {from:?} and {place:?}"
            );
        }
    }
}

#[test]
fn the_visitor_waits_at_the_shut_door() {
    let mut visit = Visit::new();
    visit.scene.act(Action::DragTo(Point::new(18.0, 4.0)));
    pass(&mut visit, 3.0);
    assert_eq!(visit.scene.walker().room(), &HALL);
    visit.scene.act(Action::Door(true));
    pass(&mut visit, 2.0);
    assert_eq!(visit.scene.walker().room(), &STUDY);
}

#[test]
fn walls_and_the_hedge_stop_the_keys() {
    let mut visit = Visit::new();
    for (walk, end) in [
        ([1.0, 0.0], [HALL.high.x - 0.5, 8.0]),
        ([-1.0, 0.0], [GARDEN.low.x + 0.5, 8.0]),
        ([0.0, -1.0], [GARDEN.low.x + 0.5, GARDEN.low.z + 0.5]),
    ] {
        visit.steering = Steering {
            walk: Point::new(walk[0], walk[1]),
            turn: 0.0,
        };
        let at = pass(&mut visit, 8.0);
        assert!((at - Point::new(end[0], end[1])).length() < 0.01, "{at:?}");
    }
}

#[test]
fn the_plan_has_the_levels_zones_and_portals() {
    let mut visit = Visit::new();
    visit.listen(0.1);
    let shapes = visit.audio.debug_shapes();
    for room in ROOMS {
        assert!(
            shapes
                .iter()
                .any(|shape| matches!(shape, Shape::Zone { name, low, high, .. }
            if name == room.name && room.low == (*low).into() && room.high == (*high).into()))
        );
    }
    for doorway in ROOMS.iter().filter_map(|room| room.doorway) {
        assert!(
            shapes
                .iter()
                .any(|shape| matches!(shape, Shape::Portal { name, at, .. }
            if name == doorway.name && doorway.at == (*at).into()))
        );
    }
}
