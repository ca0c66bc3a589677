//! The sounds of rules with `quantize`, while they wait for their points.

use super::chain::{Chain, point_in};
use super::change::Change;
use super::orders::{Orders, View};
use super::piece::Piece;
use crate::catalog::tables::values::Quantize;
use crate::engine::ids::SoundId;
use crate::engine::request::{Request, Track};
use crate::units::Seconds;

/// How far off a sound is kept while its point is not known.
const HOLD: Seconds = Seconds(2.0);

/// What the music has for a sound to wait for.
enum Wait {
    None,
    Unknown,
    For(Seconds),
}

#[derive(Default)]
pub(super) struct Stingers(Vec<(SoundId, Quantize, bool)>);

impl Stingers {
    pub fn add(&mut self, id: SoundId, quantize: Quantize) {
        self.0.push((id, quantize, false));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each looks for its point anew, until that is too near to change. So it follows a change of music,
    /// and takes the next point if its file is not ready.
    pub fn aim(
        &mut self,
        chain: &Chain,
        change: Option<&Change>,
        view: &View,
        orders: &mut Orders,
    ) {
        self.0.retain_mut(|(id, quantize, is_aimed)| {
            let Some(track) = (view.track)(*id) else {
                return false;
            };
            let is_near = track.wait.0 <= view.timing.reaction.0 + 1e-6;
            let was_aimed = std::mem::replace(is_aimed, true);
            if was_aimed && is_near && track.is_ready {
                return false;
            }
            let (until, goes_on_waiting) = match wait_for(*quantize, &track, chain, change, view) {
                Wait::None if !was_aimed => return false,
                Wait::None => (Seconds::ZERO, false),
                Wait::Unknown => (HOLD, true),
                Wait::For(until) => (until, true),
            };
            orders
                .requests
                .push(Request::Aim(*id, until, goes_on_waiting));
            goes_on_waiting
        });
    }

    /// The music has gone for good, so they play now.
    pub fn release(&mut self) -> impl Iterator<Item = Request> {
        (self.0.drain(..)).map(|(id, ..)| Request::Aim(id, Seconds::ZERO, false))
    }
}

/// Music that is paused has no points for a sound that is not.
fn wait_for(
    quantize: Quantize,
    sound: &Track,
    chain: &Chain,
    change: Option<&Change>,
    view: &View,
) -> Wait {
    let is_stuck = |piece: &Piece| !(view.route)(sound.bus).is_paused && piece.is_paused(view);
    if chain
        .playing()
        .is_none_or(|piece| is_stuck(piece) || !piece.has_points(quantize))
    {
        return Wait::None;
    }
    let (quantize, notice) = (Some(quantize), view.timing.reaction + Seconds(1e-6));
    let own = chain
        .next_point(quantize, notice)
        .and_then(|point| chain.until(point));
    let change =
        change.and_then(|change| Some((chain.until(change.point?)?, change.piece.as_ref())));
    match change.filter(|&(until, _)| own.is_none_or(|own| until < own)) {
        Some((until, piece)) => {
            let point =
                piece.and_then(|piece| piece.until(point_in(piece, quantize, notice)?.position));
            Wait::For(point.unwrap_or(until))
        }
        None => own.map_or(Wait::Unknown, Wait::For),
    }
}
