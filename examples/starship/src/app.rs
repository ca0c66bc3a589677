//! The whole game's state: loading, in a menu, on the deck, in flight or paused.

use std::sync::Arc;

use tagtone::prelude::*;
use tagtone::{Audio, Layout, Progress, Tag};

use crate::captions::Captions;
use crate::deck::Deck;
use crate::flight::{Flight, Ship};
use crate::input::Input;
use crate::menu::{Item, Menu, Slider};
use crate::tags::PAUSED;

pub struct App {
    pub audio: Audio,
    /// Until every sound is in memory.
    pub loading: Option<Progress>,
    /// The deck comes before the flight. While a menu is open over either, it is paused.
    pub deck: Option<Deck>,
    pub flight: Option<Flight>,
    pub menu: Option<Menu>,
    pub sliders: [Slider; 2],
    pub captions: Captions,
    context: Vec<Tag>,
    is_french: bool,
    pub has_headphones: bool,
    best_score: u32,
    random: fastrand::Rng,
    has_quit: bool,
}

impl App {
    pub fn new(audio: Audio, seed: u64) -> Self {
        Self {
            loading: Some(audio.preload(&[])),
            deck: None,
            flight: None,
            menu: None,
            sliders: Slider::all(&audio),
            captions: Captions::new(&audio),
            context: Vec::new(),
            is_french: false,
            has_headphones: false,
            best_score: 0,
            random: fastrand::Rng::with_seed(seed),
            has_quit: false,
            audio,
        }
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn best_score(&self) -> u32 {
        self.best_score
    }

    pub fn is_paused(&self) -> bool {
        self.is_playing() && self.menu.is_some()
    }

    fn is_playing(&self) -> bool {
        self.deck.is_some() || self.flight.is_some()
    }

    pub fn handle(&mut self, input: Input) {
        let is_playing = self.is_playing();
        match (input, &mut self.menu, &mut self.flight) {
            (Input::Quit, ..) => self.quit(),
            (Input::Pause, None, _) if is_playing => self.pause(),
            (Input::Pause, Some(_), _) if is_playing => {
                audio_event!(GUI, MENU, BACK);
                self.resume();
            }
            (_, Some(menu), _) => match menu.handle(input, &mut self.sliders) {
                Some(Item::Board) => self.board(),
                Some(Item::Resume) => self.resume(),
                Some(Item::Language) => self.change_language(),
                Some(Item::Headphones) => self.change_layout(),
                Some(Item::Quit) => self.quit(),
                Some(Item::Slider(_)) | None => {}
            },
            (_, None, Some(flight)) => flight.handle(input),
            (_, None, None) => self.deck.iter_mut().for_each(|deck| deck.handle(input)),
        }
    }

    /// Gives the captions that are new.
    pub fn update(&mut self, seconds: f32) -> Vec<Arc<str>> {
        if self.loading.take_if(|loading| loading.is_done()).is_some() {
            self.menu = Some(Menu::open("S T A R S H I P", Item::Board));
        }
        if let (Some(deck), None) = (&mut self.deck, &self.menu) {
            deck.update(seconds);
            if deck.is_cleared {
                self.launch();
            }
        }
        if let (Some(flight), None) = (&mut self.flight, &self.menu) {
            flight.update(seconds);
            self.best_score = self.best_score.max(flight.score);
            if flight.is_over() {
                self.land();
                self.menu = Some(Menu::open("SHIP LOST", Item::Board));
            }
        }
        self.update_context();
        self.follow_the_ship();
        self.captions.update(seconds)
    }

    /// The context chooses the music, and muffles it under the pause menu.
    fn update_context(&mut self) {
        let in_combat = self.flight.as_ref().is_some_and(Flight::in_combat);
        let context = [
            in_combat.then_some(COMBAT),
            self.is_paused().then_some(PAUSED),
        ];
        let context: Vec<_> = context.into_iter().flatten().collect();
        if context != self.context {
            self.audio.set_context(&context);
            self.context = context;
        }
    }

    /// The mix dulls as the hull fails, the score grows with the enemies, and the wreck is heard in slow motion.
    fn follow_the_ship(&self) {
        let hull = (self.flight.as_ref()).map_or(Ship::FULL_HULL, |flight| flight.ship.hull);
        self.audio.set_param("hull", hull.into());
        let enemies = (self.flight.as_ref()).map_or(0, |flight| flight.enemies.len());
        self.audio.set_param("enemies", enemies as f32);
        for bus in ["game", "music"] {
            self.audio
                .bus(bus)
                .set_speed(if hull == 0 { 0.5 } else { 1.0 });
        }
    }

    fn change_language(&mut self) {
        self.is_french = !self.is_french;
        self.audio
            .set_locale(if self.is_french { "fr" } else { "en" });
        audio_event!(VOICE; line = "computer.language");
    }

    fn change_layout(&mut self) {
        self.has_headphones = !self.has_headphones;
        self.audio.set_layout(match self.has_headphones {
            true => Layout::Headphones,
            false => Layout::Stereo,
        });
    }

    fn board(&mut self) {
        self.menu = None;
        self.deck = Some(Deck::enter(self.audio.clone()));
    }

    fn launch(&mut self) {
        self.leave_deck();
        self.flight = Some(Flight::launch(self.audio.clone(), self.random.fork()));
    }

    /// The menu's sounds and the music are on other buses, and play on.
    fn pause(&mut self) {
        self.audio.bus("game").set_paused(true);
        self.menu = Some(Menu::open("PAUSED", Item::Resume));
    }

    fn resume(&mut self) {
        self.audio.bus("game").set_paused(false);
        self.menu = None;
    }

    fn leave_deck(&mut self) {
        if let Some(deck) = self.deck.take() {
            deck.leave();
        }
    }

    fn land(&mut self) {
        if let Some(flight) = self.flight.take() {
            flight.end();
            self.audio.bus("game").stop();
        }
    }

    fn quit(&mut self) {
        self.leave_deck();
        self.land();
        self.has_quit = true;
    }
}

#[cfg(test)]
pub mod tests {
    use tagtone::Renderer;

    use super::*;

    /// The game at its first menu, with its own catalog.
    pub fn loaded() -> (App, Renderer) {
        let catalog = concat!(env!("CARGO_MANIFEST_DIR"), "/audio");
        let builder = Audio::builder().catalog(catalog).hot_reload(false);
        let (audio, mut renderer) = builder.offline(48_000).unwrap();
        let mut app = App::new(audio, 1);
        for _ in 0..100 {
            renderer.render(&mut [0.0; 1024]);
            app.update(0.0);
        }
        assert!(app.menu.is_some(), "the preload never ended");
        (app, renderer)
    }

    #[test]
    fn the_menu_changes_the_computers_language() {
        let (mut app, mut renderer) = loaded();
        for input in [Input::Up, Input::Up, Input::Up, Input::Confirm] {
            tagtone::scoped(&app.audio.clone(), || app.handle(input));
        }
        renderer.render(&mut [0.0; 2048]);
        assert_eq!(app.update(0.0), ["Ordinateur : je parle français.".into()]);
        assert!(
            (app.audio.voices().iter()).any(|voice| voice.file == "vo/fr/computer.language.ogg")
        );
    }

    #[test]
    fn a_wreck_slows_the_music_and_nothing_of_the_flight_is_heard_in_the_menu_after_it() {
        let (mut app, mut renderer) = loaded();
        let audio = app.audio.clone();
        let mut run = |app: &mut App, seconds: usize| {
            for _ in 0..10 * seconds {
                tagtone::scoped(&audio, || app.update(0.1));
                renderer.render(&mut [0.0; 9_600]);
            }
            audio.voices()
        };
        let music = |voices: &[tagtone::Voice]| {
            voices
                .iter()
                .find(|voice| voice.bus == "music")
                .unwrap()
                .time
        };
        app.menu = None;
        tagtone::scoped(&audio, || app.launch());
        app.flight.as_mut().unwrap().ship.hull = 0;

        let before = music(&audio.voices());
        assert!((music(&run(&mut app, 1)) - before - 0.5).abs() < 0.03);
        let voices = run(&mut app, 3);
        assert!(app.menu.is_some() && voices.iter().all(|voice| voice.bus == "music"));
    }

    #[test]
    fn the_pause_menu_freezes_the_game_and_leaves_the_interface_and_the_music() {
        let (mut app, mut renderer) = loaded();
        app.menu = None;
        tagtone::scoped(&app.audio.clone(), || app.launch());
        for input in [Input::Beam(0), Input::Pause] {
            tagtone::scoped(&app.audio.clone(), || app.handle(input));
            renderer.render(&mut [0.0; 2048]);
        }
        let voices = app.audio.voices();
        let is_paused = |tag| {
            let voice = voices
                .iter()
                .find(|voice| voice.cause.tags().contains(&tag));
            voice.map(|voice| voice.is_paused)
        };
        assert_eq!([ENGINE, BEAM].map(is_paused), [Some(true); 2]);
        assert_eq!([OPEN, MUSIC].map(is_paused), [Some(false); 2]);
    }
}
