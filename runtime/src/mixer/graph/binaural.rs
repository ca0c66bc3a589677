//! Takes the voices that are heard through a head, and gives each node what the two ears get of its own.
//! That is done before the node runs, so its effects have two channels, and need not be linear.

use super::NodeId;
use crate::dsp::simd::{FIR_TAPS, Simd};
use crate::dsp::{BLOCK, Buffer};
use crate::spatial::{FIELD, Head};
use crate::units::Rate;

/// The silence on each side of a field's block, into which the filters reach.
pub(in crate::mixer) const MARGIN: usize = FIR_TAPS;
/// The blocks that the longest filter makes of one.
pub(super) const RINGING: usize = 3;
/// With sound in more nodes than this, a field is decoded early, and used again.
const FIELDS: usize = 32;

pub(in crate::mixer) type Field = [Buffer<{ BLOCK + 2 * MARGIN + 16 }>; FIELD];
type Ears = [[f32; RINGING * BLOCK]; 2];

pub(crate) struct Binaural {
    /// For each ear and each channel, the parts of its filter, each backwards.
    filters: [[Vec<[f32; FIR_TAPS]>; FIELD]; 2],
    fields: Box<[Field]>,
    /// The node of each field that is in use, and its block of the window.
    owners: Vec<(NodeId, usize)>,
    ears: Ears,
}

impl Binaural {
    pub fn new(head: &Head, rate: Rate) -> Box<Self> {
        let backwards = |part: &[f32]| {
            std::array::from_fn(|at| part.get(FIR_TAPS - 1 - at).copied().unwrap_or(0.0))
        };
        let parts = |taps: Vec<f32>| taps.chunks(FIR_TAPS).map(backwards).collect();
        Box::new(Self {
            filters: head.filters(rate).map(|filters| filters.map(parts)),
            fields: vec![Field::default(); FIELDS].into(),
            owners: Vec::with_capacity(FIELDS),
            ears: [[0.0; _]; _],
        })
    }

    /// `give` is as for [`Self::decode`].
    #[inline]
    pub(super) fn field(
        &mut self,
        owner: (NodeId, usize),
        give: impl FnMut((NodeId, usize), [&[f32]; 2]),
    ) -> &mut Field {
        let known = self.owners.iter().position(|&known| known == owner);
        if known.is_none() {
            self.decode(FIELDS - 1, give);
            self.owners.push(owner);
        }
        &mut self.fields[known.unwrap_or(self.owners.len() - 1)]
    }

    /// Empties all fields but so many. `give` gets what the ears hear of each, from the start of its block.
    pub(super) fn decode(
        &mut self,
        kept: usize,
        mut give: impl FnMut((NodeId, usize), [&[f32]; 2]),
    ) {
        let (simd, length) = (Simd::detect(), BLOCK + self.filters[0][0].len() * FIR_TAPS);
        while self.owners.len() > kept
            && let Some(owner) = self.owners.pop()
        {
            let field = &mut self.fields[self.owners.len()];
            for (ear, filters) in self.ears.iter_mut().zip(&self.filters) {
                ear.fill(0.0);
                for (channel, parts) in field.iter().zip(filters) {
                    for (taps, from) in parts.iter().zip((0..).step_by(FIR_TAPS)) {
                        simd.convolve(
                            taps,
                            &channel.0[1..],
                            &mut ear[from..][..BLOCK + FIR_TAPS],
                            true,
                        );
                    }
                }
            }
            field.iter_mut().for_each(|channel| channel.0.fill(0.0));
            give(owner, self.ears.each_ref().map(|ear| &ear[..length]));
        }
    }
}
