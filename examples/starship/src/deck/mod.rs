//! The deck, where the player walks to the ship. Its walls, reverbs and speakers are a level.

mod door;
mod plan;
mod reactor;
#[cfg(test)]
mod tests;

use door::Door;
pub use plan::{Ground, Tile};
use reactor::Reactor;
use tagtone::prelude::*;
use tagtone::{Audio, Pose, Progress};

use crate::input::Input;
use crate::tags::GRATING;

const EAR_HEIGHT: f32 = 1.6;

pub struct Deck {
    pub player: Tile,
    pub doors: [Door; 3],
    pub is_siren_on: bool,
    /// The player is in the ship, and wants to launch.
    pub is_cleared: bool,
    /// It starts when the level has loaded, so that it is never heard without the walls.
    reactor: Option<Reactor>,
    loading: Option<Progress>,
    audio: Audio,
}

impl Deck {
    pub fn enter(audio: Audio) -> Self {
        audio.set_listener(Pose::at(plan::START.above(EAR_HEIGHT)));
        Self {
            loading: Some(audio.load_level("deck")),
            player: plan::START,
            doors: plan::DOORS.map(|(name, at)| Door::new(&audio, name, at)),
            is_siren_on: false,
            is_cleared: false,
            reactor: None,
            audio,
        }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Those of the reactor.
    pub fn blocks(&self) -> &[Tile] {
        self.reactor.as_ref().map_or(&[], |reactor| &reactor.blocks)
    }

    pub fn handle(&mut self, input: Input) {
        match input {
            _ if self.is_loading() => {}
            Input::Left => self.step(-1, 0),
            Input::Right => self.step(1, 0),
            Input::Up => self.step(0, -1),
            Input::Down => self.step(0, 1),
            Input::Confirm => self.use_what_is_here(),
            Input::Beam(_) | Input::Pause | Input::Quit => {}
        }
    }

    pub fn update(&mut self, seconds: f32) {
        if self.loading.take_if(|loading| loading.is_done()).is_some() {
            self.reactor = Some(Reactor::start(&self.audio));
        }
        self.doors.iter_mut().for_each(|door| door.update(seconds));
    }

    /// Stops every sound of the deck, and takes its walls away.
    pub fn leave(self) {
        if let Some(reactor) = self.reactor {
            reactor.shut_down(&self.audio);
        }
        self.audio.unload_level();
    }

    fn step(&mut self, right: i32, down: i32) {
        let to = Tile::new(self.player.x + right, self.player.y + down);
        let door = self.doors.iter_mut().find(|door| door.at == to);
        let surface = match to.ground() {
            Ground::Wall | Ground::Window => return,
            Ground::Doorway if !door.is_some_and(Door::push) => return,
            Ground::Socket => GRATING,
            _ => METAL,
        };
        self.player = to;
        self.audio.set_listener(Pose::at(to.above(EAR_HEIGHT)));
        audio_event!(PLAYER, FOOTSTEP; at = to.above(0.1), with = surface);
    }

    fn use_what_is_here(&mut self) {
        let here = self.player;
        match (here.ground(), &mut self.reactor) {
            (Ground::Socket, Some(reactor)) => reactor.toggle(&self.audio, here),
            (Ground::Switch, _) => {
                self.is_siren_on = !self.is_siren_on;
                self.audio.trigger("siren");
            }
            (Ground::Ship, _) => self.is_cleared = true,
            _ => {
                let beside = self.doors.iter_mut().filter(|door| door.at.is_beside(here));
                beside.for_each(Door::toggle);
            }
        }
    }
}
