//! The deck as it is heard, in samples that are rendered offline.

use tagtone::{Renderer, Shape};

use super::*;
use crate::tags::REACTOR;

struct Visit {
    deck: Deck,
    renderer: Renderer,
}

impl Visit {
    /// With only this bus to be heard.
    fn hearing(bus: &str) -> Self {
        let (app, renderer) = crate::app::tests::loaded();
        for other in ["music", "interface", "effects", "ambience", "reactor"] {
            app.audio.bus(other).set_muted(other != bus);
        }
        let deck = Deck::enter(app.audio);
        let mut visit = Self { deck, renderer };
        visit.listen(1.0);
        assert!(!visit.deck.is_loading());
        visit
    }

    fn press(&mut self, input: Input) {
        tagtone::scoped(&self.deck.audio.clone(), || self.deck.handle(input));
    }

    /// Arrives with one step, from the left.
    fn step_onto(&mut self, x: i32, y: i32) {
        self.deck.player = Tile::new(x - 1, y);
        self.press(Input::Right);
    }

    /// The root mean square of the next seconds, in decibels.
    fn listen(&mut self, seconds: f32) -> f32 {
        let mut samples = vec![0.0; (seconds * 48_000.0) as usize * 2];
        for hundredth in samples.chunks_mut(960) {
            self.deck.update(0.01);
            self.renderer.render(hundredth);
        }
        let energy: f32 = samples.iter().map(|sample| sample * sample).sum();
        10.0 * (energy / samples.len() as f32).log10()
    }

    /// The level once all changes have settled.
    fn steady(&mut self) -> f32 {
        self.listen(1.5);
        self.listen(2.0)
    }

    fn assert_walls_are_as_drawn(&self) {
        let shapes = self.deck.audio.debug_geometry();
        for tile in Tile::all() {
            let door = self.deck.doors.iter().find(|door| door.at == tile);
            let drawn = match tile.ground() {
                Ground::Wall => 0.95,
                Ground::Window => 0.6,
                Ground::Doorway => 0.8 * (1.0 - door.unwrap().open),
                _ => 0.0,
            };
            let heard = shapes.iter().map(|shape| blocked_at(tile, shape));
            let heard = heard.fold(0.0, f32::max);
            assert!(
                (heard - drawn).abs() < 1e-4,
                "{tile:?}: {heard}, not {drawn}"
            );
        }
    }
}

/// Every wall runs along an axis, so a triangle's bounds are its outline from above.
fn blocked_at(tile: Tile, shape: &Shape) -> f32 {
    let Shape::Triangle {
        corners, occlusion, ..
    } = shape
    else {
        return 0.0;
    };
    let ear = tile.above(EAR_HEIGHT);
    let spans = |axis: usize| {
        corners.iter().any(|corner| corner[axis] <= ear[axis])
            && corners.iter().any(|corner| corner[axis] >= ear[axis])
    };
    if (0..3).all(spans) { *occlusion } else { 0.0 }
}

#[test]
fn what_is_drawn_is_what_blocks_sound() {
    let mut visit = Visit::hearing("effects");
    visit.assert_walls_are_as_drawn();
    for door in 0..visit.deck.doors.len() {
        visit.deck.doors[door].toggle();
        visit.listen(0.15);
        assert!((visit.deck.doors[door].open - 0.5).abs() < 0.05);
        visit.assert_walls_are_as_drawn();
    }
}

#[test]
fn leaving_takes_all_away_and_the_next_visit_finds_the_doors_closed() {
    let mut visit = Visit::hearing("effects");
    visit.deck.doors.iter_mut().for_each(Door::toggle);
    visit.listen(0.5);
    let audio = visit.deck.audio.clone();
    visit.deck.leave();
    visit.renderer.render(&mut vec![0.0; 2 * 96_000]);
    assert_eq!(audio.debug_geometry(), []);
    assert!(audio.voices().iter().all(|voice| voice.bus == "music"));

    visit.deck = Deck::enter(audio);
    visit.listen(0.5);
    visit.assert_walls_are_as_drawn();
}

#[test]
fn a_closed_door_is_quieter_than_an_open_one() {
    let mut visit = Visit::hearing("reactor");
    visit.step_onto(12, 6);
    let closed = visit.steady();
    visit.press(Input::Confirm);
    let open = visit.steady();
    // A door lets 0.2 through, which is −14 dB, and dulls it too.
    assert!(open > -45.0, "{open}");
    assert!(
        (13.0..18.0).contains(&(open - closed)),
        "{open} and {closed}"
    );
}

#[test]
fn a_step_rings_in_the_hangar_and_not_in_the_corridor() {
    let tail = |x| {
        let mut visit = Visit::hearing("effects");
        visit.step_onto(x, 12);
        [0.5; 4].map(|seconds| visit.listen(seconds))
    };
    let (hangar, corridor) = (tail(22), tail(13));
    // 60 dB in 4 seconds is 15 dB in one.
    assert!(
        (12.0..19.0).contains(&(hangar[1] - hangar[3])),
        "{hangar:?}"
    );
    assert!(hangar[2] > hangar[0] - 35.0, "{hangar:?}");
    assert!(corridor[2] < hangar[2] - 40.0, "{corridor:?}");
}

#[test]
fn the_reactor_grows_with_its_blocks_and_is_silent_without_them() {
    let mut visit = Visit::hearing("reactor");
    let toggle = |visit: &mut Visit, columns: &[i32]| {
        for &x in columns {
            visit.step_onto(x, 6);
            visit.press(Input::Confirm);
        }
        visit.step_onto(9, 6);
        visit.steady()
    };
    // The nearest block stays the same. From 3 blocks to 5, the curve rises by 4 dB.
    let (three, five) = (toggle(&mut visit, &[]), toggle(&mut visit, &[2, 3]));
    assert!((2.0..6.0).contains(&(five - three)), "{three} and {five}");
    assert!(toggle(&mut visit, &[2, 3, 4, 5, 6]) < -90.0);
    let voices = visit.deck.audio.voices();
    assert!(
        !voices
            .iter()
            .any(|voice| voice.cause.tags().contains(&REACTOR))
    );
}

#[test]
fn the_switch_starts_and_stops_the_siren() {
    let mut visit = Visit::hearing("ambience");
    visit.step_onto(19, 6);
    for is_on in [true, false] {
        visit.press(Input::Confirm);
        visit.listen(1.0);
        let voices = visit.deck.audio.voices();
        assert_eq!(
            voices.iter().any(|voice| voice.file == "builtin:alarm"),
            is_on
        );
    }
}

#[test]
fn round_the_corner_the_reactor_comes_through_its_open_door() {
    let mut visit = Visit::hearing("reactor");
    visit.step_onto(13, 1);
    let closed = visit.steady();
    visit.deck.doors[0].toggle();
    let open = visit.steady();
    assert!(open > closed + 6.0, "{open} and {closed}");
    let is_by_door = |shape: &Shape| matches!(shape, Shape::Path { points, .. } if points[1] == [11.0, 1.6, 6.0]);
    assert!(visit.deck.audio.debug_shapes().iter().any(is_by_door));
}
