//! Some of the cells of a chunk, which is eight cells along each side, as bits.

use super::Coordinates;

pub(super) const SIDE: i32 = 8;
/// The bits with an X of 0.
const COLUMN: u64 = 0x0101_0101_0101_0101;

/// A word for each Z, with a byte for each Y.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mask([u64; SIDE as usize]);

impl Mask {
    /// The chunk of a cell, and the cell within it.
    pub fn of(cell: Coordinates) -> (Coordinates, Self) {
        let (mut mask, [x, y, z]) = (Self::default(), cell.map(|x| x.rem_euclid(SIDE)));
        mask.0[z as usize] = 1 << (SIDE * y + x);
        (cell.map(|x| x.div_euclid(SIDE)), mask)
    }

    fn with(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|z| combine(self.0[z], other.0[z])))
    }

    pub fn and(self, other: Self) -> Self {
        self.with(other, |a, b| a & b)
    }

    pub fn or(self, other: Self) -> Self {
        self.with(other, |a, b| a | b)
    }

    pub fn without(self, other: Self) -> Self {
        self.with(other, |a, b| a & !b)
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// The cells that touch these or are among them, in the chunk that is −1, 0 or 1 chunks away
    /// along each axis.
    pub fn reach(self, [x, y, z]: Coordinates) -> Self {
        let words = self.0.map(|word| {
            let word = match x {
                -1 => (word & COLUMN) << 7,
                1 => word >> 7 & COLUMN,
                _ => word | word << 1 & !COLUMN | (word & !COLUMN) >> 1,
            };
            match y {
                -1 => word << 56,
                1 => word >> 56,
                _ => word | word << 8 | word >> 8,
            }
        });
        Self(std::array::from_fn(|at| match (z, at) {
            (-1, 7) => words[0],
            (1, 0) => words[7],
            (0, _) => words[at.max(1) - 1] | words[at] | words[at.min(6) + 1],
            _ => 0,
        }))
    }

    /// Its groups of cells that touch.
    pub fn groups(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let (mut before, mut group) = (Self::default(), Self::of(self.cells([0; 3]).next()?).1);
            while before != group {
                (before, group) = (group, group.reach([0; 3]).and(self));
            }
            self = self.without(group);
            Some(group)
        })
    }

    /// Given that they lie in this chunk.
    pub fn cells(self, chunk: Coordinates) -> impl Iterator<Item = Coordinates> {
        let [x, y, z] = chunk.map(|x| x * SIDE);
        (z..).zip(self.0).flat_map(move |(z, mut word)| {
            std::iter::from_fn(move || {
                let bit = word.trailing_zeros() as i32;
                word &= word.checked_sub(1)?;
                Some([x + bit % SIDE, y + bit / SIDE, z])
            })
        })
    }
}
