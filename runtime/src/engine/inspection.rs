//! Asks the parts what the editor shows. On the editor's thread, between two ticks.

use std::sync::Arc;

use super::Engine;
use super::report::insight::{Channel, Score, Sightline};
use crate::catalog::BusId;
use crate::effect::Setup;
use crate::geometry::{Crossing, Scene};
use crate::mixer::Meter;
use crate::units::vector::Vector;

impl Engine {
    pub fn channels(&self) -> Vec<Channel> {
        self.routing.channels(&self.catalogs.current)
    }

    /// That of a bus's own node, with what the node was made for.
    pub fn meter(&self, bus: &str) -> Option<(Arc<Meter>, Setup)> {
        let mut names = self.catalogs.current.buses.iter().map(|bus| &*bus.name);
        let index = names.position(|name| BusId::named(name) == BusId::named(bus))?;
        Some((self.routing.meter(index), self.routing.setup()))
    }

    pub fn score(&self) -> Score {
        let (catalog, space) = (&self.catalogs.current, self.world.space());
        let value = |name: &str| {
            (
                name.into(),
                space.game_param(name, catalog, self.timing.now),
            )
        };
        Score {
            playing: self.directors.music.playhead(),
            waiting: self.directors.music.transition(),
            context: space.context.iter().map(|tag| tag.name()).collect(),
            params: catalog.param_names().map(value).collect(),
        }
    }

    pub fn level(&self) -> Option<String> {
        self.world.level_key(&self.catalogs.current)
    }

    /// The scene and the first listener's place, to cast a ray while the engine goes on.
    pub fn sight(&self) -> Option<(Arc<Scene>, Vector)> {
        Some((
            self.world.scene()?.clone(),
            self.world.space().listener.ear(),
        ))
    }

    pub fn sightline(&self, from: Vector, crossings: &[Crossing]) -> Sightline {
        Sightline {
            walls: self.world.walls(crossings),
            way: self.world.way(0, from),
        }
    }
}
