//! The page's copy of the debug views. Each look gives the latest copy, and asks for a newer one.

use std::sync::Arc;

use crate::command::Queue;
use crate::engine::{BusState, Engine, Shape, Views, Voice};
use crate::host::web::protocol::View;

pub(super) struct Mirror {
    queue: Arc<Queue>,
    pub wanted: Vec<View>,
    pub voices: Vec<Voice>,
    pub shapes: Vec<Shape>,
    pub buses: Vec<BusState>,
    /// With its version.
    pub geometry: (u64, Vec<Shape>),
}

impl Mirror {
    pub fn new(queue: Arc<Queue>) -> Self {
        Self {
            queue,
            wanted: Vec::new(),
            voices: Vec::new(),
            shapes: Vec::new(),
            buses: Vec::new(),
            geometry: (0, Vec::new()),
        }
    }

    fn want(&mut self, view: View) {
        if !self.wanted.contains(&view) {
            self.wanted.push(view);
            self.queue.nudge();
        }
    }
}

impl Views for Mirror {
    fn voices(&mut self, most: Option<usize>) -> Vec<Voice> {
        self.want(View::Voices);
        let mut voices = self.voices.clone();
        if let Some(most) = most {
            voices.sort_by_key(|voice| voice.is_virtual);
            voices.truncate(most);
        }
        voices
    }

    fn bus_states(&mut self) -> Vec<BusState> {
        self.want(View::Buses);
        self.buses.clone()
    }

    fn shapes(&mut self) -> Vec<Shape> {
        self.want(View::Shapes);
        self.shapes.clone()
    }

    fn triangles(&mut self) -> Box<dyn FnOnce() -> Vec<Shape>> {
        self.want(View::Geometry(self.geometry.0));
        let triangles = self.geometry.1.clone();
        Box::new(|| triangles)
    }

    fn geometry_version(&mut self) -> u64 {
        self.want(View::Geometry(self.geometry.0));
        self.geometry.0
    }

    fn engine(&mut self) -> Option<&mut Engine> {
        None
    }
}
