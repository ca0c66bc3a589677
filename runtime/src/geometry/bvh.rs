//! A bounding volume hierarchy over boxes: of a mesh's triangles, and of a scene's pieces. The ray
//! tracing crates would bring a maths library of their own into every game, for these few lines.

use super::Ray;
use crate::vector::Vector;

const LEAF: usize = 4;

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

    fn is_crossed(&self, ray: &Ray, inverse: [f32; 3]) -> bool {
        let (mut near, mut far) = (ray.near, ray.far);
        for (axis, inverse) in inverse.into_iter().enumerate() {
            let [a, b] = self
                .0
                .map(|side| (side[axis] - ray.origin.0[axis]) * inverse);
            (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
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
        split(boxes, &mut items, 0, &mut nodes);
        Self { nodes, items }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0].bounds
    }

    /// Calls `visit` with each item whose box the ray may cross, and with the ray's far end. It
    /// returns the far end to go on with, or none to stop.
    pub fn visit(&self, mut ray: Ray, mut visit: impl FnMut(usize, f32) -> Option<f32>) {
        let (inverse, mut at) = (ray.span.0.map(f32::recip), 0);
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

/// Halves the items along the axis on which their centres spread most.
fn split(boxes: &[Bounds], items: &mut [u32], first: u32, nodes: &mut Vec<Node>) {
    let (at, count) = (nodes.len(), items.len());
    let own = || items.iter().map(|&item| boxes[item as usize]);
    nodes.push(Node {
        bounds: own().fold(Bounds::EMPTY, Bounds::join),
        skip: 0,
        items: if count <= LEAF {
            [first, first + count as u32]
        } else {
            [0, 0]
        },
    });
    if count > LEAF {
        let [low, high] = Bounds::around(own().map(|bounds| bounds.centre())).0;
        let axis = (0..3)
            .max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b])))
            .unwrap_or(0);
        let centre = |item: &u32| boxes[*item as usize].centre().0[axis];
        items.select_nth_unstable_by(count / 2, |a, b| centre(a).total_cmp(&centre(b)));
        let (lower, upper) = items.split_at_mut(count / 2);
        split(boxes, lower, first, nodes);
        split(boxes, upper, first + (count / 2) as u32, nodes);
    }
    nodes[at].skip = nodes.len() as u32;
}
