//! Chooses which sounds may have streams, when more are wanted than may be open.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::budget::Claim;
use crate::engine::ids::SoundId;
use crate::limits;
use crate::sys::log;

#[derive(Default)]
pub(crate) struct StreamBudget {
    /// Each with the number of its streams, and whether it is granted.
    claims: BTreeMap<SoundId, ((Claim, usize), bool)>,
    has_changed: bool,
    has_warned: bool,
}

impl StreamBudget {
    /// Returns whether the claim is granted so far.
    pub fn claim(&mut self, id: SoundId, claim: Option<(Claim, usize)>) -> Option<bool> {
        let Some(claim) = claim else {
            self.has_changed |= self.claims.remove(&id).is_some();
            return None;
        };
        let (known, is_granted) = self.claims.entry(id).or_insert_with(|| {
            self.has_changed = true;
            (claim, false)
        });
        self.has_changed |= std::mem::replace(known, claim) != claim;
        Some(*is_granted)
    }

    /// Grants the best claims, as the voice budget does. Returns the sounds for which that is a change.
    pub fn decide(&mut self) -> Vec<SoundId> {
        if !std::mem::take(&mut self.has_changed) {
            return Vec::new();
        }
        let mut ranking: Vec<_> = self.claims.iter_mut().collect();
        ranking.sort_by_key(|(_, ((claim, _), is_granted))| Reverse(claim.rank(*is_granted)));
        let (mut wanted, mut changed) = (0, Vec::new());
        for (&id, ((_, streams), is_granted)) in ranking {
            wanted += *streams;
            if std::mem::replace(is_granted, wanted <= limits::STREAMS) != *is_granted {
                changed.push(id);
            }
        }
        if wanted > limits::STREAMS && !std::mem::replace(&mut self.has_warned, true) {
            log::warn(format_args!(
                "more than {} streams are in earshot, so the least important are not heard; give short files `stream = false`",
                limits::STREAMS
            ));
        }
        changed
    }
}
