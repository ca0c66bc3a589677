//! Chooses which of the audible sounds are mixed: by priority, then by loudness.

use std::cmp::Reverse;

use crate::units::Gain;

/// A sound must be this much louder than one that is mixed to take its place, so that two alike do
/// not take turns.
const INCUMBENCY: f32 = 1.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Claim {
    pub priority: u32,
    pub loudness: Gain,
}

/// By the index of the sound.
#[derive(Default)]
pub(super) struct Budget {
    claims: Vec<(Option<Claim>, bool)>,
    claimed: usize,
    granted: usize,
    has_changed: bool,
    ranking: Vec<(Reverse<u64>, usize)>,
}

impl Budget {
    pub fn claim(&mut self, index: usize, claim: Option<Claim>) {
        if index >= self.claims.len() {
            self.claims.resize(index + 1, (None, false));
        }
        let (old, is_granted) = &mut self.claims[index];
        self.has_changed |= *old != claim;
        self.claimed = self.claimed + usize::from(claim.is_some()) - usize::from(old.is_some());
        *old = claim;
        if claim.is_none() && std::mem::take(is_granted) {
            self.granted -= 1;
        }
    }

    pub fn is_granted(&self, index: usize) -> bool {
        self.claims
            .get(index)
            .is_some_and(|&(_, is_granted)| is_granted)
    }

    /// Grants the best `voices` claims, and calls `on_change` for each that gains or loses its voice.
    pub fn decide(&mut self, voices: usize, mut on_change: impl FnMut(usize)) {
        let is_full_house = self.granted == self.claimed.min(voices);
        let is_contested = std::mem::take(&mut self.has_changed) && self.claimed > voices;
        if is_full_house && !is_contested {
            return;
        }
        self.ranking.clear();
        self.ranking
            .extend(
                self.claims
                    .iter()
                    .enumerate()
                    .filter_map(|(index, &(claim, is_granted))| {
                        let Claim { priority, loudness } = claim?;
                        let loudness = loudness.0 * if is_granted { INCUMBENCY } else { 1.0 };
                        Some((
                            Reverse(u64::from(priority) << 32 | u64::from(loudness.to_bits())),
                            index,
                        ))
                    }),
            );
        if self.ranking.len() > voices {
            self.ranking.select_nth_unstable(voices);
        }
        for (rank, &(_, index)) in self.ranking.iter().enumerate() {
            if std::mem::replace(&mut self.claims[index].1, rank < voices) != (rank < voices) {
                on_change(index);
            }
        }
        self.granted = self.claimed.min(voices);
    }
}
