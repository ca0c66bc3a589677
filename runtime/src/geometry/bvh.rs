//! A bounding volume hierarchy over boxes: of a mesh's triangles, and of a scene's pieces. The ray
//! tracing crates would bring a maths library of their own into every game, for these few lines.

use super::Ray;
use crate::units::vector::Vector;

const LEAF: usize = 2;
/// The places along an axis at which a split is tried.
const BINS: usize = 12;
/// Below this depth, items are simply halved, so that no layout can make the tree a long chain.
const BEST_DEPTH: usize = 40;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds([[f32; 3]; 2]);

impl Bounds {
    const EMPTY: Self = Self([[f32::MAX; 3], [f32::MIN; 3]]);

    /// A little larger than needed, so that a flat box is not missed by rounding.
    pub fn around(points: impl IntoIterator<Item = Vector>) -> Self {
        let margin = |x: f32, way: f32| x + way * (x.abs() * 1e-5 + 1e-9);
        let boxes = points
            .into_iter()
            .map(|Vector(point)| Self([-1.0, 1.0].map(|way| point.map(|x| margin(x, way)))));
        boxes.fold(Self::EMPTY, Self::join)
    }

    fn join(self, other: Self) -> Self {
        let ([low, high], [other_low, other_high]) = (self.0, other.0);
        Self([
            [0, 1, 2].map(|axis| low[axis].min(other_low[axis])),
            [0, 1, 2].map(|axis| high[axis].max(other_high[axis])),
        ])
    }

    pub fn corners(self) -> [Vector; 8] {
        std::array::from_fn(|corner| Vector([0, 1, 2].map(|axis| self.0[corner >> axis & 1][axis])))
    }

    fn centre(&self) -> Vector {
        (Vector(self.0[0]) + Vector(self.0[1])) * 0.5
    }

    /// Half the surface, which is as the chance that a ray crosses the box.
    fn area(&self) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(self.0[1][axis] - self.0[0][axis]).max(0.0));
        x * y + y * z + z * x
    }

    /// `inverse` is finite, so nothing here is NaN and plain comparisons will do.
    fn is_crossed(&self, ray: &Ray, inverse: [f32; 3]) -> bool {
        let (mut near, mut far) = (ray.near, ray.far);
        for (axis, inverse) in inverse.into_iter().enumerate() {
            let a = (self.0[0][axis] - ray.origin.0[axis]) * inverse;
            let b = (self.0[1][axis] - ray.origin.0[axis]) * inverse;
            let (enters, leaves) = (if a < b { a } else { b }, if a < b { b } else { a });
            near = if enters > near { enters } else { near };
            far = if leaves < far { leaves } else { far };
        }
        near <= far * 1.000_01
    }
}

struct Node {
    bounds: Bounds,
    /// The node after all of this one's descendants.
    skip: u32,
    /// A range of `items`; empty unless this is a leaf.
    items: [u32; 2],
}

/// Nodes in depth-first order, so that a walk needs no stack.
pub(super) struct Bvh {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

impl Bvh {
    pub fn new(boxes: &[Bounds]) -> Self {
        let mut items: Vec<_> = (0..boxes.len() as u32).collect();
        let mut nodes = Vec::new();
        split(boxes, &mut items, [0, 0], &mut nodes);
        Self { nodes, items }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0].bounds
    }

    /// Calls `visit` with each item whose box the ray may cross, and with the ray's far end. It
    /// returns the far end to go on with, or none to stop.
    pub fn visit(&self, mut ray: Ray, mut visit: impl FnMut(usize, f32) -> Option<f32>) {
        let (inverse, mut at) = (ray.span.0.map(|x| x.recip().clamp(-1e30, 1e30)), 0);
        while let Some(node) = self.nodes.get(at) {
            if !node.bounds.is_crossed(&ray, inverse) {
                at = node.skip as usize;
                continue;
            }
            for &item in &self.items[node.items[0] as usize..node.items[1] as usize] {
                let Some(far) = visit(item as usize, ray.far) else {
                    return;
                };
                ray.far = far;
            }
            at += 1;
        }
    }
}

/// `first` is the index of the first of `items` among all.
fn split(boxes: &[Bounds], items: &mut [u32], [first, depth]: [usize; 2], nodes: &mut Vec<Node>) {
    let (at, count) = (nodes.len(), items.len());
    nodes.push(Node {
        bounds: items
            .iter()
            .map(|&item| boxes[item as usize])
            .fold(Bounds::EMPTY, Bounds::join),
        skip: 0,
        items: if count <= LEAF {
            [first, first + count].map(|index| index as u32)
        } else {
            [0, 0]
        },
    });
    if count > LEAF {
        let best = (depth < BEST_DEPTH)
            .then(|| part_cheapest(boxes, items))
            .flatten();
        let (lower, upper) = items.split_at_mut(best.unwrap_or(count / 2));
        split(boxes, lower, [first, depth + 1], nodes);
        split(boxes, upper, [first + lower.len(), depth + 1], nodes);
    }
    nodes[at].skip = nodes.len() as u32;
}

/// Parts the items where the two sides' areas, each times its count, add up to the least. Returns
/// the size of the first side; none if the centres are all in one place.
fn part_cheapest(boxes: &[Bounds], items: &mut [u32]) -> Option<usize> {
    let [low, high] = Bounds::around(items.iter().map(|&item| boxes[item as usize].centre())).0;
    let bin = |item: u32, axis: usize| {
        let share = (boxes[item as usize].centre().0[axis] - low[axis]) / (high[axis] - low[axis]);
        ((share * BINS as f32) as usize).min(BINS - 1)
    };
    let join = |a: (Bounds, usize), b: &(Bounds, usize)| (a.0.join(b.0), a.1 + b.1);
    let cuts = (0..3).flat_map(|axis| {
        let mut bins = [(Bounds::EMPTY, 0); BINS];
        for &item in items.iter() {
            let bin = &mut bins[bin(item, axis)];
            *bin = join(*bin, &(boxes[item as usize], 1));
        }
        (1..BINS)
            .filter(move |&cut| bins[cut].1 > 0)
            .filter_map(move |cut| {
                let [lower, upper] = [&bins[..cut], &bins[cut..]]
                    .map(|side| side.iter().fold((Bounds::EMPTY, 0), join));
                (lower.1 > 0).then(|| {
                    (
                        lower.0.area() * lower.1 as f64 + upper.0.area() * upper.1 as f64,
                        axis,
                        cut,
                    )
                })
            })
    });
    let (_, axis, cut) = cuts.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut lower = 0;
    for at in 0..items.len() {
        if bin(items[at], axis) < cut {
            items.swap(lower, at);
            lower += 1;
        }
    }
    Some(lower)
}
