//! Who has a place under a rule's `limit`, and who is next.

use std::cmp::Reverse;

use super::budget::INCUMBENCY;
use super::sound::{Limit, Sound};
use super::sounds::Sounds;
use crate::catalog::RuleId;
use crate::catalog::tables::values::Steal;
use crate::engine::ids::SoundId;

/// The sounds that would have to go for one more to fit, the first to go first.
pub(super) fn rivals(sounds: &Sounds, (most, rule): Limit, steal: Steal) -> Vec<SoundId> {
    let members = sounds.by_limit.get(rule);
    let excess = (members.len() + 1).saturating_sub(most).min(members.len());
    if excess == 0 {
        return Vec::new();
    }
    let rank = |&id: &SoundId| {
        let sound = sounds.get(id).filter(|_| steal == Steal::Quietest);
        (sound.map(|sound| sound.loudness.0.to_bits()), id)
    };
    let mut rivals = members.to_vec();
    rivals.select_nth_unstable_by_key(excess - 1, rank);
    rivals.truncate(excess);
    rivals.sort_unstable_by_key(rank);
    rivals
}

/// The waiting sound with the best claim, if it wins, and the sounds that make room for it.
pub(super) fn next_to_enter(sounds: &Sounds, rule: RuleId) -> Option<(SoundId, Vec<SoundId>)> {
    let waiting = sounds.over_limit.get(rule).iter();
    let waiting = waiting.filter_map(|&id| Some((id, sounds.get(id)?)));
    let (id, best) = waiting.max_by_key(|&(id, sound)| match sound.settings.steal {
        Steal::Oldest => (id.serial, Reverse(id)),
        Steal::Quietest => (sound.loudness.0.to_bits().into(), Reverse(id)),
        Steal::None => (0, Reverse(id)),
        Steal::Wait => (sound.priority.into(), Reverse(id)),
    })?;
    let limit = best.limit().filter(|&(most, _)| most > 0)?;
    let rivals = rivals(sounds, limit, best.settings.steal);
    let is_beaten = |rival: &Sound| {
        best.settings.steal == Steal::Quietest && rival.loudness.0 * INCUMBENCY < best.loudness.0
    };
    let wins = rivals
        .iter()
        .all(|&id| sounds.get(id).is_some_and(is_beaten));
    wins.then_some((id, rivals))
}

pub(super) fn set_waiting(sounds: &mut Sounds, id: SoundId, is_over_limit: bool) {
    if let Some(sound) = sounds.get_mut(id) {
        sound.is_over_limit = is_over_limit;
        sounds.regroup(id);
    }
}

/// Has a loop that comes back from a fade wait, if its limit has no place for it.
pub(super) fn wait_if_full(sounds: &mut Sounds, id: SoundId) {
    let limit = sounds.get(id).and_then(Sound::limit);
    if limit.is_some_and(|(most, rule)| sounds.by_limit.get(rule).len() > most) {
        set_waiting(sounds, id, true);
    }
}
