//! What debug views and monitors read. On the thread that asks, between two ticks.

use super::{BusState, Engine, Shape, Voice};

/// An engine or, on a page, the copy of one that is in the worklet.
pub(crate) trait Views: Send {
    /// Oldest first. With `most`, only so many, and the mixed come first.
    fn voices(&mut self, most: Option<usize>) -> Vec<Voice>;

    fn bus_states(&mut self) -> Vec<BusState>;

    fn shapes(&mut self) -> Vec<Shape>;

    /// The list is made by the caller, once the engine is free again.
    fn triangles(&mut self) -> Box<dyn FnOnce() -> Vec<Shape>>;

    fn geometry_version(&mut self) -> u64;

    /// A copy has none.
    fn engine(&mut self) -> Option<&mut Engine>;
}

impl Views for Engine {
    fn voices(&mut self, most: Option<usize>) -> Vec<Voice> {
        (self.voices).list(most, &self.world, &self.catalogs.current, self.timing.now)
    }

    fn bus_states(&mut self) -> Vec<BusState> {
        self.routing.states(&self.catalogs.current)
    }

    fn shapes(&mut self) -> Vec<Shape> {
        let world = self.world.shapes(&self.catalogs.current);
        [world, self.voices.shapes(&self.world)].concat()
    }

    fn triangles(&mut self) -> Box<dyn FnOnce() -> Vec<Shape>> {
        Box::new(self.world.triangles())
    }

    fn geometry_version(&mut self) -> u64 {
        self.world.scene_version()
    }

    fn engine(&mut self) -> Option<&mut Engine> {
        Some(self)
    }
}
