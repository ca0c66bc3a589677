//! Chooses which of the audible sounds are mixed: by priority, then by loudness.

use std::cmp::Reverse;

use crate::units::Gain;

/// A sound must be this much louder than one that is mixed to take its place, so that two alike do
/// not take turns.
pub(crate) const INCUMBENCY: f32 = 1.2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Claim {
    pub priority: u32,
    pub loudness: Gain,
}

impl Claim {
    /// The higher wins.
    pub fn rank(self, is_granted: bool) -> u64 {
        let loudness = self.loudness.0 * if is_granted { INCUMBENCY } else { 1.0 };
        u64::from(self.priority) << 32 | u64::from(loudness.to_bits())
    }
}

/// No granted claim ranks below the one bound, and no waiting claim above the other. While the two
/// do not cross, nothing needs to be ranked, however many wait.
#[derive(Default)]
struct Border {
    lowest_granted: u64,
    highest_waiting: u64,
}

impl Border {
    fn include(&mut self, claim: Option<Claim>, is_granted: bool) {
        match claim.map(|claim| claim.rank(is_granted)) {
            Some(rank) if is_granted => self.lowest_granted = self.lowest_granted.min(rank),
            Some(rank) => self.highest_waiting = self.highest_waiting.max(rank),
            None => {}
        }
    }
}

/// By the index of the sound.
#[derive(Default)]
pub(crate) struct Budget {
    claims: Vec<(Option<Claim>, bool)>,
    claimed: usize,
    granted: usize,
    border: Border,
    ranking: Vec<(Reverse<u64>, usize)>,
}

impl Budget {
    #[inline]
    pub fn claim(&mut self, index: usize, claim: Option<Claim>) {
        if index >= self.claims.len() {
            self.claims.resize(index + 1, (None, false));
        }
        let (old, is_granted) = &mut self.claims[index];
        self.border.include(claim, *is_granted);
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
        let is_contested =
            self.claimed > voices && self.border.highest_waiting > self.border.lowest_granted;
        if is_full_house && !is_contested {
            return;
        }
        self.ranking.clear();
        let ranked = |(index, &(claim, is_granted)): (usize, &(Option<Claim>, bool))| {
            Some((Reverse(claim?.rank(is_granted)), index))
        };
        self.ranking
            .extend(self.claims.iter().enumerate().filter_map(ranked));
        if self.ranking.len() > voices {
            self.ranking.select_nth_unstable(voices);
        }
        self.border = Border {
            lowest_granted: u64::MAX,
            highest_waiting: 0,
        };
        for (place, &(_, index)) in self.ranking.iter().enumerate() {
            let (claim, is_granted) = &mut self.claims[index];
            if std::mem::replace(is_granted, place < voices) != *is_granted {
                on_change(index);
            }
            self.border.include(*claim, *is_granted);
        }
        self.granted = self.claimed.min(voices);
    }
}
