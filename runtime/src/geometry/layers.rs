//! Makes each scene from the last, at a cost that goes by what has changed.
//!
//! A scene is a few layers, each with a tree of its own, and each more than twice the size of the
//! next. A piece that changes is retired from its layer, and comes anew in the smallest. So a door
//! that keeps moving stays there, and the large trees are seldom built again.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::bvh::{Bounds, Bvh};
use super::{Piece, Scene};

/// The number of the first scene that a piece is no longer in. Workers may still hold earlier ones.
type Retirement = Arc<AtomicU64>;

pub(super) struct Layer {
    pieces: Vec<(Piece, Retirement)>,
    /// Built by the first worker that needs it.
    bvh: OnceLock<Bvh>,
}

impl Layer {
    pub fn bvh(&self) -> &Bvh {
        let bounds = |(piece, _): &(Piece, _)| {
            let corners = piece.mesh.bounds().corners();
            Bounds::around(corners.map(|corner| piece.transform.place(corner)))
        };
        self.bvh
            .get_or_init(|| Bvh::new(&self.pieces.iter().map(bounds).collect::<Vec<_>>()))
    }

    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn unprepared(&self) -> usize {
        let sizes = self
            .pieces
            .iter()
            .map(|(piece, _)| 1 + piece.mesh.unprepared());
        self.bvh.get().map_or_else(|| sizes.sum(), |_| 0)
    }

    /// None if it is not in the scene with this number.
    pub fn piece(&self, index: usize, scene: u64) -> Option<&Piece> {
        let (piece, retirement) = &self.pieces[index];
        (scene < retirement.load(Relaxed)).then_some(piece)
    }

    pub fn pieces(&self, scene: u64) -> impl Iterator<Item = &Piece> {
        (0..self.pieces.len()).filter_map(move |index| self.piece(index, scene))
    }
}

/// Pieces that were added together, and are removed together.
pub(crate) struct Added {
    retirement: Retirement,
    first_scene: u64,
    count: usize,
    triangles: usize,
}

struct Tally {
    layer: Arc<Layer>,
    /// The last scene whose new pieces it took.
    newest: u64,
    /// How many of its pieces are not retired.
    live: usize,
    /// Of the pieces that are not retired, and of those that are.
    triangles: [usize; 2],
}

impl Tally {
    fn new(pieces: Vec<(Piece, Retirement)>, newest: u64) -> Self {
        Self {
            newest,
            live: pieces.len(),
            triangles: [triangles(&pieces), 0],
            layer: Arc::new(Layer {
                pieces,
                bvh: OnceLock::new(),
            }),
        }
    }
}

fn triangles(pieces: &[(Piece, Retirement)]) -> usize {
    pieces
        .iter()
        .map(|(piece, _)| piece.mesh.triangles.len())
        .sum()
}

#[derive(Default)]
pub(crate) struct SceneBuilder {
    /// The oldest first.
    layers: Vec<Tally>,
    new: Vec<(Piece, Retirement)>,
    next_scene: u64,
}

impl SceneBuilder {
    pub fn add(&mut self, pieces: impl Iterator<Item = Piece>) -> Added {
        let (retirement, before) = (Arc::new(AtomicU64::new(u64::MAX)), self.new.len());
        self.new
            .extend(pieces.map(|piece| (piece, retirement.clone())));
        Added {
            retirement,
            first_scene: self.next_scene,
            count: self.new.len() - before,
            triangles: triangles(&self.new[before..]),
        }
    }

    pub fn remove(&mut self, added: Added) {
        added.retirement.store(self.next_scene, Relaxed);
        let mut layers = self.layers.iter_mut();
        if let Some(tally) = layers.find(|tally| tally.newest >= added.first_scene) {
            tally.live -= added.count;
            let [live, retired] = tally.triangles;
            tally.triangles = [live - added.triangles, retired + added.triangles];
        }
    }

    /// None if it would have no piece.
    pub fn build(&mut self, units_per_metre: f32) -> Option<Scene> {
        let number = self.next_scene;
        self.next_scene += 1;
        let is_live = |(_, retirement): &(_, Retirement)| number < retirement.load(Relaxed);
        let mut pieces = std::mem::take(&mut self.new);
        pieces.retain(is_live);
        self.layers.retain(|tally| tally.live > 0);
        // A layer that is mostly retired would slow every ray down.
        let is_worn = |tally: &Tally| 2 * tally.live < tally.layer.pieces.len();
        while let Some(last) = self.layers.last()
            && (last.live <= 2 * pieces.len() || self.layers.iter().any(is_worn))
        {
            let older = last.layer.pieces.iter().filter(|piece| is_live(piece));
            pieces = older.cloned().chain(pieces).collect();
            self.layers.pop();
        }
        // A retired piece keeps its mesh in memory.
        for tally in &mut self.layers {
            if tally.triangles[1] > tally.triangles[0] {
                let live = tally.layer.pieces.iter().filter(|piece| is_live(piece));
                *tally = Tally::new(live.cloned().collect(), tally.newest);
            }
        }
        if !pieces.is_empty() {
            self.layers.push(Tally::new(pieces, number));
        }
        let layers: Vec<_> = (self.layers.iter().map(|tally| tally.layer.clone())).collect();
        (!layers.is_empty()).then_some(Scene {
            layers,
            number,
            units_per_metre,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Mesh, Shares, Transform};
    use crate::units::vector::Vector;

    /// Across the X axis. It halves what passes.
    fn wall(x: f32) -> impl Iterator<Item = Piece> {
        let corners = [[x, -1.0, -1.0], [x, 3.0, -1.0], [x, -1.0, 3.0]].map(Vector);
        std::iter::once(Piece {
            mesh: Arc::new(Mesh::of(vec![corners])),
            transform: Transform::IDENTITY,
            blocks: Shares {
                direct: 0.5,
                reverb: 0.0,
            },
        })
    }

    #[test]
    fn each_scene_keeps_the_pieces_of_its_time() {
        let (mut random, mut builder) = (fastrand::Rng::with_seed(1), SceneBuilder::default());
        let (mut walls, mut scenes) = (Vec::<(f32, Added)>::new(), Vec::new());
        for round in 0..600 {
            for _ in 0..random.usize(..4) {
                if random.usize(..600) < round && !walls.is_empty() {
                    builder.remove(walls.swap_remove(random.usize(..walls.len())).1);
                } else {
                    let x = random.u32(..400) as f32 + 0.5;
                    walls.push((x, builder.add(wall(x))));
                }
            }
            let places: Vec<_> = walls.iter().map(|(x, _)| *x).collect();
            scenes.extend(builder.build(1.0).map(|scene| (scene, places)));
            assert!(builder.layers.len() <= 9);
        }
        assert!(scenes.len() > 500);
        for (scene, places) in scenes {
            assert_eq!(scene.pieces().count(), places.len());
            let [from, to] = [0.0, 20.0].map(|far| (scene.number % 380) as f32 + far);
            let crossed = places.iter().filter(|x| (from..to).contains(x)).count();
            let passing = scene.passing(Vector([from, 0.0, 0.0]), Vector([to, 0.0, 0.0]));
            assert_eq!(passing.direct, 0.5_f32.powi(crossed as i32));
        }
    }

    #[test]
    fn a_large_mesh_is_freed_when_it_is_removed_from_among_small_ones() {
        let (mut builder, small) = (SceneBuilder::default(), wall(0.0).next().unwrap());
        let mesh = Arc::new(Mesh::of(vec![
            [Vector::UP, Vector::RIGHT, Vector::FORWARD];
            500
        ]));
        let held = Arc::downgrade(&mesh);
        (0..100).for_each(|x| drop(builder.add(wall(x as f32))));
        let terrain = builder.add(std::iter::once(Piece { mesh, ..small }));
        builder.build(1.0);
        builder.remove(terrain);
        assert_eq!(builder.build(1.0).unwrap().pieces().count(), 100);
        assert_eq!(held.strong_count(), 0);
    }

    #[test]
    fn a_door_that_keeps_moving_leaves_the_large_tree_alone() {
        let mut builder = SceneBuilder::default();
        (0..1_000).for_each(|x| drop(builder.add(wall(x as f32))));
        let mut door = builder.add(wall(0.5));
        let first = builder.build(1.0).unwrap();
        for step in 0..5_000 {
            builder.remove(door);
            door = builder.add(wall(step as f32));
            let scene = builder.build(1.0).unwrap();
            assert!(Arc::ptr_eq(&scene.layers[0], &first.layers[0]));
            assert_eq!((scene.layers.len(), scene.layers[1].pieces.len()), (2, 1));
        }
    }
}
