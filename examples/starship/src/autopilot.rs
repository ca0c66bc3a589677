//! Plays the game as a player would, by its keys: menu, deck, combat, pause, more combat, quit.

use crate::app::App;
use crate::deck::{Deck, Tile};
use crate::flight::Flight;
use crate::input::Input;
use crate::menu::{Item, Menu};

/// What it does in the pause menu before it goes on: it tries a slider.
const BROWSING: [Input; 4] = [Input::Down, Input::Left, Input::Right, Input::Up];

/// Where it walks on the deck, and whether it uses what is there. It adds two blocks to the
/// reactor, takes one out, starts the siren, and launches.
const TOUR: [(Tile, bool); 8] = [
    (Tile::new(13, 6), false),
    (Tile::new(8, 6), true),
    (Tile::new(7, 6), true),
    (Tile::new(8, 6), true),
    (Tile::new(13, 8), false),
    (Tile::new(17, 8), false),
    (Tile::new(19, 6), true),
    (Tile::new(24, 8), true),
];

/// All times are in seconds.
pub struct Autopilot {
    length: f64,
    elapsed: f64,
    /// It presses no key before this time.
    busy_until: f64,
    /// How many keys it has pressed in this menu.
    pressed: usize,
    /// How many stops of the tour are behind it.
    visited: usize,
    has_paused: bool,
}

impl Autopilot {
    pub fn new(seconds: f32) -> Self {
        Self {
            length: seconds.into(),
            elapsed: 0.0,
            busy_until: 0.0,
            pressed: 0,
            visited: 0,
            has_paused: false,
        }
    }

    /// Presses this frame's keys. In a short run, it takes several steps in a frame.
    pub fn play(&mut self, app: &mut App, seconds: f32) {
        let is_boarding = app.deck.as_ref().is_some_and(Deck::is_loading) && !app.is_paused();
        if app.loading.is_some() || is_boarding {
            return;
        }
        self.busy_until = self.busy_until.max(self.elapsed);
        self.elapsed += f64::from(seconds);
        while let Some(input) = self.next(app) {
            app.handle(input);
        }
    }

    fn next(&mut self, app: &App) -> Option<Input> {
        if self.elapsed <= self.busy_until {
            return None;
        }
        // Between two keys in a menu. The shorter the run, the more it hurries.
        let beat = (self.length / 40.0).clamp(0.001, 0.35);
        let is_leaving = self.elapsed >= self.length - 2.0 * beat;
        if let Some(menu) = &app.menu {
            self.busy_until = self.elapsed + beat;
            return Some(self.browse(menu, is_leaving));
        }
        if is_leaving || (!self.has_paused && self.elapsed >= 0.7 * self.length) {
            (self.has_paused, self.busy_until) = (true, self.elapsed + beat);
            return Some(Input::Pause);
        }
        self.pressed = 0;
        if let Some(deck) = &app.deck {
            self.busy_until += (self.length.powi(2) / 2_000.0).clamp(0.001, 0.2);
            return self.tour(deck);
        }
        (self.visited, self.busy_until) = (0, self.elapsed + 0.05);
        fly(app.flight.as_ref()?)
    }

    fn tour(&mut self, deck: &Deck) -> Option<Input> {
        let &(stop, is_used) = TOUR.get(self.visited)?;
        Some(match (stop.x - deck.player.x, stop.y - deck.player.y) {
            (..=-1, _) => Input::Left,
            (1.., _) => Input::Right,
            (_, ..=-1) => Input::Up,
            (_, 1..) => Input::Down,
            _ => {
                self.visited += 1;
                return is_used
                    .then_some(Input::Confirm)
                    .or_else(|| self.tour(deck));
            }
        })
    }

    fn browse(&mut self, menu: &Menu, is_leaving: bool) -> Input {
        self.pressed += 1;
        match (is_leaving, menu.selected()) {
            (true, Item::Quit) => Input::Confirm,
            (true, _) => Input::Up,
            (false, Item::Board) => Input::Confirm,
            (false, _) => *BROWSING.get(self.pressed - 1).unwrap_or(&Input::Confirm),
        }
    }
}

/// Hunts the nearest enemy that is still ahead.
fn fly(flight: &Flight) -> Option<Input> {
    let ship = &flight.ship;
    let ahead = flight.enemies.iter().filter(|enemy| enemy.at.y < ship.at.y);
    let target = ahead.max_by(|a, b| a.at.y.total_cmp(&b.at.y));
    let aside = target.map(|target| target.at.x - ship.at.x);
    let is_within = |columns: f32| aside.is_some_and(|aside| aside.abs() < columns);

    for (slot, beam) in ship.beams.iter().enumerate() {
        // One beam starts earlier than the other, so that each is heard alone.
        let is_wanted = is_within([12.0, 4.0][slot]);
        if beam.is_on() != is_wanted && !beam.is_overheated() {
            return Some(Input::Beam(slot));
        }
    }
    match aside {
        Some(_) if is_within(6.0) && ship.is_loaded() => Some(Input::Confirm),
        Some(..-1.5) => Some(Input::Left),
        Some(1.5..) => Some(Input::Right),
        Some(_) => (ship.throttle > 0.5).then_some(Input::Down),
        None => (ship.throttle < 1.0).then_some(Input::Up),
    }
}

#[cfg(test)]
mod tests {
    use tagtone::prelude::*;
    use tagtone::{Mode, Recording};

    use super::*;
    use crate::FRAME;
    use crate::tags::WAVE;

    /// Gives the events, and the seconds that it played.
    fn play(seconds: f32) -> (Recording, f32) {
        let ((mut app, mut renderer), mut pilot) =
            (crate::app::tests::loaded(), Autopilot::new(seconds));
        let mut frames = 0_u16;
        let fired = tagtone::record(|| {
            while !app.has_quit() {
                pilot.play(&mut app, FRAME);
                if app.deck.as_ref().is_some_and(Deck::is_loading) {
                    renderer.render(&mut [0.0; 3200]);
                }
                app.update(FRAME);
                frames = frames.checked_add(1).expect("it never quits");
            }
        });
        (fired, f32::from(frames) * FRAME)
    }

    #[test]
    fn four_seconds_hold_menu_deck_combat_and_pause() {
        let (fired, _) = play(4.0);
        for tags in [&[SLIDER][..], &[WAVE], &[BEAM], &[CANNON], &[EXPLOSION]] {
            assert!(fired.contains(tags), "no {tags:?} in {fired:#?}");
        }
        let on_deck = [[DOOR, OPEN], [ITEM, DROP], [ITEM, PICKUP]];
        assert_eq!(on_deck.map(|tags| fired.count(&tags)), [2, 2, 1]);
        // It pauses twice, and chooses Go aboard, Resume and Quit.
        assert_eq!(
            (fired.count(&[MENU, OPEN]), fired.count(&[MENU, OK])),
            (2, 3)
        );
    }

    #[test]
    fn it_quits_on_time_with_no_loop_left_running() {
        for seconds in [0.0, 1.0, 4.0, 20.0, 600.0] {
            let (fired, played) = play(seconds);
            assert!((played - seconds).abs() < 1.0, "{played} s of {seconds}");
            let mut running = Vec::new();
            for event in &fired {
                let key = (event.tags(), event.on(), event.sub());
                match event.mode() {
                    Mode::Start => running.push(key),
                    Mode::Stop => running.retain(|&other| other != key),
                    _ => {}
                }
            }
            assert_eq!(running, []);
        }
    }
}
