//! Changes to geometry and blocks.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::units::vector;

/// What is left out keeps its value.
#[derive(Clone, Debug, Default)]
pub(crate) struct GeometryChange {
    pub material: Option<String>,
    pub vertices: Option<Arc<[[f32; 3]]>>,
    pub triangles: Option<Arc<[[u32; 3]]>>,
    /// Column-major.
    pub transform: Option<[f32; 16]>,
    pub open: Option<f32>,
    pub remove: bool,
}

impl GeometryChange {
    /// Vertices are left to the mesh, which can say which triangle they spoil.
    pub(super) fn sanitise(&mut self) -> u64 {
        let transform = self
            .transform
            .take_if(|matrix| !matrix.iter().all(|x| x.abs() <= vector::LARGEST));
        u64::from(transform.is_some())
            + u64::from(self.open.take_if(|open| !open.is_finite()).is_some())
    }
}

/// Positions relative to the ship. Removals come first.
#[derive(Clone, Debug, Default)]
pub(crate) struct BlocksChange {
    pub add: SmallVec<[[f32; 3]; 1]>,
    pub remove: SmallVec<[[f32; 3]; 1]>,
}

impl BlocksChange {
    pub(super) fn sanitise(&mut self) -> u64 {
        let before = self.add.len() + self.remove.len();
        for blocks in [&mut self.add, &mut self.remove] {
            blocks.retain(|block| {
                let mut checked = Some(*block);
                vector::sanitise(&mut checked);
                checked.inspect(|checked| *block = *checked).is_some()
            });
        }
        (before - self.add.len() - self.remove.len()) as u64
    }
}
