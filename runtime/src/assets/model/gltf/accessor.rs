//! Reads numbers from buffers. The `gltf` crate's own readers panic on sizes that do not agree.

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;

use super::buffers::{Buffers, size};
use super::document::{Document, item};

/// Elements of `N` numbers each, read on demand.
pub(super) struct Accessor<'a, const N: usize> {
    pub count: usize,
    /// Without them, all elements are zero.
    dense: Option<Elements<'a, N>>,
    /// Rising indices, and the elements that stand there instead.
    sparse: Option<(Elements<'a, 1>, Elements<'a, N>)>,
    /// What whole numbers are divided by, if they stand for fractions.
    full_scale: Option<f64>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub fn new(document: &Document, buffers: &'a Buffers, index: usize) -> Result<Self, String> {
        let accessor = item(&document.accessors, index, "accessor")?;
        let within = |cause| format!("accessor {index}: {cause}");
        let kind = match (&accessor.type_, &accessor.component_type) {
            (Checked::Valid(Type::Vec3), Checked::Valid(kind)) if N == 3 => kind.0,
            (Checked::Valid(Type::Scalar), Checked::Valid(kind)) if N == 1 && is_index(kind.0) => {
                kind.0
            }
            _ => return Err(within("it has the wrong `type` or `componentType`".into())),
        };
        let count = size(accessor.count.0);
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense = accessor
            .buffer_view
            .map(|view| Elements::new(buffers, view.value(), offset, kind, count));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let (at, values, count) = (&sparse.indices, &sparse.values, size(sparse.count.0));
            let Checked::Valid(index_kind) = at.component_type else {
                return Err("its sparse indices have the wrong `componentType`".into());
            };
            Ok((
                Elements::new(
                    buffers,
                    at.buffer_view.value(),
                    at.byte_offset.0,
                    index_kind.0,
                    count,
                )?,
                Elements::new(
                    buffers,
                    values.buffer_view.value(),
                    values.byte_offset.0,
                    kind,
                    count,
                )?,
            ))
        });
        if dense.is_none() && sparse.is_none() {
            return Err(within(
                "it has no data; export the geometry without compression".into(),
            ));
        }
        let full_scale = match kind {
            ComponentType::I8 => Some(i8::MAX.into()),
            ComponentType::U8 => Some(u8::MAX.into()),
            ComponentType::I16 => Some(i16::MAX.into()),
            ComponentType::U16 => Some(u16::MAX.into()),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        Ok(Self {
            count,
            dense: dense.transpose().map_err(within)?,
            sparse: sparse.transpose().map_err(within)?,
            full_scale: full_scale.filter(|_| accessor.normalized && N == 3),
        })
    }

    /// `index` is below `count`.
    pub fn get(&self, index: usize) -> [f64; N] {
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|(indices, values)| Some(values.get(indices.position(index)?)));
        let element = replaced
            .or_else(|| Some(self.dense.as_ref()?.get(index)))
            .unwrap_or([0.0; N]);
        match self.full_scale {
            Some(full) => element.map(|number| (number / full).max(-1.0)),
            None => element,
        }
    }
}

fn is_index(kind: ComponentType) -> bool {
    matches!(
        kind,
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32
    )
}

/// Bytes that are known to hold `count` elements.
struct Elements<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    kind: ComponentType,
    count: usize,
}

impl<'a, const N: usize> Elements<'a, N> {
    fn new(
        buffers: &'a Buffers,
        view: usize,
        offset: u64,
        kind: ComponentType,
        count: usize,
    ) -> Result<Self, String> {
        let (bytes, stride) = buffers.view(view)?;
        let width = N * kind.size();
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(width);
        if stride < width {
            return Err(format!(
                "the stride of buffer view {view} is less than an element"
            ));
        }
        let needed = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(width));
        let bytes = bytes
            .get(size(offset)..)
            .and_then(|rest| rest.get(..needed));
        let bytes = bytes.ok_or_else(|| format!("it runs past the end of buffer view {view}"))?;
        Ok(Self {
            bytes,
            stride,
            kind,
            count,
        })
    }

    fn get(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|component| {
            let b = &self.bytes[index * self.stride + component * self.kind.size()..];
            match self.kind {
                ComponentType::I8 => b[0].cast_signed().into(),
                ComponentType::U8 => b[0].into(),
                ComponentType::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
                ComponentType::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
                ComponentType::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
                ComponentType::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            }
        })
    }
}

impl Elements<'_, 1> {
    /// Where `wanted` stands among rising indices.
    fn position(&self, wanted: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match (self.get(middle)[0] as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
