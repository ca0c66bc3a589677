//! Walks the nodes of a glTF scene, and says where each mesh stands.

use gltf::json::Node;
use gltf::scene::Transform;

use super::document::{Document, item};

/// Column by column.
type Matrix = [[f64; 4]; 4];

const IDENTITY: Matrix = [
    [1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
    [0.0, 0.0, 0.0, 1.0],
];

/// One use of a mesh.
pub(super) struct Instance<'a> {
    pub mesh: usize,
    /// The node's.
    pub name: Option<&'a str>,
    to_world: Matrix,
}

impl Instance<'_> {
    pub fn place(&self, [x, y, z]: [f64; 3]) -> [f32; 3] {
        let [x, y, z, _] = apply(&self.to_world, [x, y, z, 1.0]);
        [x as f32, y as f32, z as f32]
    }
}

/// The meshes of the default scene, or else the first. A file without scenes gives all it has.
pub(super) fn instances(document: &Document) -> Result<Vec<Instance<'_>>, String> {
    if document.nodes.is_empty() && document.scenes.is_empty() {
        let in_place = |mesh| Instance {
            mesh,
            name: None,
            to_world: IDENTITY,
        };
        return Ok((0..document.meshes.len()).map(in_place).collect());
    }
    let mut waiting: Vec<_> = roots(document)?
        .into_iter()
        .rev()
        .map(|root| (root, IDENTITY))
        .collect();
    // Nodes must form trees. Holding the file to that bounds the walk by their number.
    let mut is_reached = vec![false; document.nodes.len()];
    let mut instances = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&document.nodes, index, "node")?;
        if std::mem::replace(&mut is_reached[index], true) {
            return Err(format!("node {index} is in a cycle, or has two parents"));
        }
        let to_world = local(node).map(|column| apply(&parent, column));
        instances.extend(node.mesh.map(|mesh| Instance {
            mesh: mesh.value(),
            name: node.name.as_deref(),
            to_world,
        }));
        waiting.extend(children(node).rev().map(|child| (child, to_world)));
    }
    Ok(instances)
}

fn roots(document: &Document) -> Result<Vec<usize>, String> {
    if !document.scenes.is_empty() {
        return Ok(
            item(&document.scenes, document.scene.unwrap_or(0), "scene")?
                .nodes
                .clone(),
        );
    }
    let below: foldhash::HashSet<_> = document.nodes.iter().flat_map(children).collect();
    Ok((0..document.nodes.len())
        .filter(|node| !below.contains(node))
        .collect())
}

fn children(node: &Node) -> impl DoubleEndedIterator<Item = usize> {
    node.children.iter().flatten().map(|child| child.value())
}

fn local(node: &Node) -> Matrix {
    let columns = match node.matrix {
        Some(flat) => {
            std::array::from_fn(|column| std::array::from_fn(|row| flat[column * 4 + row]))
        }
        None => Transform::Decomposed {
            translation: node.translation.unwrap_or_default(),
            rotation: node.rotation.unwrap_or_default().0,
            scale: node.scale.unwrap_or([1.0; 3]),
        }
        .matrix(),
    };
    columns.map(|column: [f32; 4]| column.map(f64::from))
}

fn apply(matrix: &Matrix, vector: [f64; 4]) -> [f64; 4] {
    std::array::from_fn(|row| {
        (0..4)
            .map(|column| matrix[column][row] * vector[column])
            .sum()
    })
}
