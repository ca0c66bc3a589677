//! The game: it takes the visitor's actions, and tells Tagtone what happened.

use tagtone::prelude::*;
use tagtone::{Audio, Layout, Notice, Pose, Subscription};

use crate::caretaker::Caretaker;
use crate::plan::{self, BOX, DOOR_LEAF, DOOR_PIECE, EAR_HEIGHT};
use crate::tags::{CLAP, MUSIC_BOX};
use crate::{Hearing, Language, Point, Score, Steering, Subtitle, Walker};

const START: Point = Point::new(11.0, 8.0);
/// The seconds that the door takes to swing.
const SWING: f32 = 0.6;

/// What a visitor can do, or the tour in their place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Strolls to a place, by way of the doorways.
    WalkTo(Point),
    /// The same, as fast as a finger moves.
    DragTo(Point),
    /// Gives up the place that it was going to.
    Halt,
    /// By so many radians, clockwise.
    Turn(f32),
    /// To hear the room.
    Clap,
    /// Has the caretaker say the next line.
    Talk,
    /// Opens it, or shuts it.
    Door(bool),
    /// Puts them on, or goes back to speakers.
    Headphones(bool),
    /// From 0 to 1. From a half, the music is tense.
    Danger(f32),
    /// From 0 to 1.
    Volume(f32),
    /// Of the voice and its subtitles.
    Language(Language),
}

/// What the controls show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Or on its way there.
    pub is_door_open: bool,
    /// Or else speakers.
    pub has_headphones: bool,
    /// From 0 to 1.
    pub danger: f32,
    /// From 0 to 1.
    pub volume: f32,
    /// Of the voice and its subtitles.
    pub language: Language,
}

/// The house, with all who are in it.
pub struct Scene {
    audio: Audio,
    notices: Subscription,
    settings: Settings,
    walker: Walker,
    door: f32,
    caretaker: Caretaker,
    score: Score,
    hearing: Hearing,
}

impl Scene {
    /// Loads the level into an engine that has [the catalog](crate::catalog).
    pub fn new(audio: Audio) -> Self {
        let notices = audio.subscribe(&[]);
        audio.preload(&[]);
        audio.preload(&[VOICE]);
        plan::build_walls(&audio);
        audio.load_level("house");
        let scene = Self {
            audio,
            notices,
            settings: Settings {
                is_door_open: false,
                has_headphones: false,
                danger: 0.0,
                volume: 1.0,
                language: Language::English,
            },
            walker: Walker::new(START),
            door: 0.0,
            caretaker: Caretaker::default(),
            score: Score::default(),
            hearing: Hearing::default(),
        };
        scene.place_listener();
        scene
    }

    /// Does it.
    pub fn act(&mut self, action: Action) {
        let (audio, settings) = (&self.audio, &mut self.settings);
        match action {
            Action::WalkTo(place) => self.walker.walk_to(place),
            Action::DragTo(place) => self.walker.run_to(place),
            Action::Halt => self.walker.stop(),
            Action::Turn(radians) => self.walker.turn(radians),
            Action::Clap => audio_event!(CLAP; at = self.walker.at().at_height(1.2), to = audio),
            Action::Talk => self.caretaker.chat(audio),
            Action::Door(is_open) => {
                if is_open && !settings.is_door_open {
                    audio_event!(DOOR, OPEN; at = door_handle(), to = audio);
                }
                settings.is_door_open = is_open;
            }
            Action::Headphones(is_on) => {
                settings.has_headphones = is_on;
                audio.set_layout(if is_on {
                    Layout::Headphones
                } else {
                    Layout::Stereo
                });
            }
            Action::Danger(danger) => {
                settings.danger = danger;
                self.score.set_danger(audio, danger);
            }
            Action::Volume(volume) => {
                settings.volume = volume;
                audio.bus("master").set_slider(volume);
            }
            Action::Language(language) => {
                settings.language = language;
                audio.set_locale(language.locale());
            }
        }
    }

    /// Lets time pass, and returns what the engine has told meanwhile.
    pub fn advance(&mut self, seconds: f32, steering: Steering) -> Vec<Notice> {
        self.swing_door(seconds);
        if self.walker.advance(seconds, steering, self.door < 0.5) {
            let (feet, floor) = (self.walker.at().at_height(0.1), self.walker.room().floor);
            audio_event!(FOOTSTEP; at = feet, with = floor, to = &self.audio);
        }
        self.place_listener();
        self.caretaker.watch(&self.audio, self.walker.at());
        self.hearing = Hearing::now(&self.audio);

        let notices: Vec<_> = self.notices.drain().collect();
        notices.iter().for_each(|notice| self.take_notice(notice));
        notices
    }

    /// What the controls show.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The visitor.
    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    /// How far the door has swung, from 0 when shut to 1.
    pub fn door(&self) -> f32 {
        self.door
    }

    /// What the caretaker is saying.
    pub fn subtitle(&self) -> Option<&Subtitle> {
        self.caretaker.subtitle.as_ref()
    }

    /// The music.
    pub fn score(&self) -> &Score {
        &self.score
    }

    /// The sounds.
    pub fn hearing(&self) -> &Hearing {
        &self.hearing
    }

    fn place_listener(&self) {
        let pose = Pose::at(self.walker.at().at_height(EAR_HEIGHT));
        self.audio
            .set_listener(pose.facing(self.walker.facing().at_height(0.0)));
    }

    fn swing_door(&mut self, seconds: f32) {
        let swing = if self.settings.is_door_open {
            seconds
        } else {
            -seconds
        } / SWING;
        let door = (self.door + swing).clamp(0.0, 1.0);
        if door != self.door {
            self.door = door;
            self.audio.geometry(DOOR_PIECE).set_open(door);
            if door == 0.0 {
                audio_event!(DOOR, CLOSE; at = door_handle(), to = &self.audio);
            }
        }
    }

    fn take_notice(&mut self, notice: &Notice) {
        self.caretaker.take_notice(notice, self.settings.language);
        let was_silent = self.score.beat().is_none();
        self.score.take_notice(notice);
        self.caretaker.listen(&self.audio, &self.score);
        // Its rule waits for a bar, and there is none to wait for until the music plays.
        if was_silent && self.score.beat().is_some() {
            audio_event!(start MUSIC_BOX; at = BOX.at.at_height(1.0), on = 1, to = &self.audio);
        }
    }
}

fn door_handle() -> [f32; 3] {
    DOOR_LEAF.from.at_height(1.0)
}
