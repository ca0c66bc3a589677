//! A sliding door. It muffles what is behind it by as much as it is closed.

use tagtone::prelude::*;
use tagtone::{Audio, Geometry};

use super::plan::Tile;

const SECONDS_TO_SLIDE: f32 = 0.3;

pub struct Door {
    pub at: Tile,
    /// From 0, closed, to 1.
    pub open: f32,
    is_opening: bool,
    mesh: Geometry,
}

impl Door {
    pub fn new(audio: &Audio, name: &str, at: Tile) -> Self {
        Self {
            at,
            open: 0.0,
            is_opening: false,
            mesh: audio.geometry(name),
        }
    }

    pub fn toggle(&mut self) {
        self.is_opening = !self.is_opening;
        match self.is_opening {
            true => audio_event!(DOOR, OPEN; at = self.at.above(1.0)),
            false => audio_event!(DOOR, CLOSE; at = self.at.above(1.0)),
        }
    }

    /// Opens it for someone who walks into it. Gives whether they fit through yet.
    pub fn push(&mut self) -> bool {
        if !self.is_opening {
            self.toggle();
        }
        self.open >= 0.4
    }

    pub fn update(&mut self, seconds: f32) {
        let (gap, reach) = (
            f32::from(self.is_opening) - self.open,
            seconds / SECONDS_TO_SLIDE,
        );
        if gap != 0.0 {
            self.open += gap.clamp(-reach, reach);
            self.mesh.set_open(self.open);
        }
    }
}
