//! Picks the next piece in time, and tries again after files that failed.

use super::Music;
use super::orders::View;
use super::piece::Launched;
use super::program::Role;
use crate::assets::media::Asset;
use crate::dsp::{Fade, Fader};
use crate::engine::ids::Kind;
use crate::engine::request::Launch;
use crate::engine::rng::Rng;
use crate::units::Seconds;

/// How long before its first frame the next piece is picked: time to load it and to open its stream.
const LEAD: Seconds = Seconds(1.5);

impl Music {
    /// None if there is none, or if it is not known yet where it would begin.
    pub(super) fn until_next_pick(&self) -> Option<Seconds> {
        let next = self.program.peek().filter(|_| !self.chain.is_full())?;
        let Some(last) = self.chain.pieces.back() else {
            return Some(Seconds::ZERO);
        };
        let change = self.change.as_ref();
        let is_known = match next.keeps_time() {
            true => last.is_ready() && self.chain.pieces[0].has_begun(),
            false => last.has_begun(),
        };
        if !is_known
            || change.is_some_and(|change| change.is_armed)
            || last.track.is_some_and(|track| track.may_slip)
        {
            return None;
        }
        // A change with a long pickup needs to know the pieces that its point may lie in.
        let searching = change
            .filter(|change| change.point.is_none())
            .and_then(|change| change.program.peek());
        let pickups = [Some(next), searching].into_iter().flatten();
        let pickup = pickups
            .map(|item| item.section.meter.first_beat)
            .fold(0.0, f64::max);
        let end = last.leaves_at.or(last.grid()?.end())?;
        Some(last.until(end - pickup)? - LEAD)
    }

    pub(super) fn launch_next(&mut self, view: &View, rng: &mut Rng) {
        let Some(item) = self.program.peek() else {
            return;
        };
        self.program.pop();
        let (keeps_time, gap) = (item.keeps_time(), item.playlist.gap);
        let is_track = item.role == Role::Track && !self.program.has_failed_lately();
        let launched = Launched::new(item, None);
        let wait = self.chain.pieces.back_mut().and_then(|last| {
            let has_gap = is_track && last.item.role == Role::Track && !last.is_left;
            let gap = if has_gap {
                gap.at(rng.draw().delay)
            } else {
                0.0
            };
            last.leaves_at = last.leaves_at.or(last.grid()?.end().map(|end| end + gap));
            Some(last.until(last.leaves_at?)? - launched.lead_in(view))
        });
        let keeps_time = keeps_time && wait.is_some();
        let wait = wait
            .filter(|&wait| keeps_time || wait > Seconds::ZERO)
            .unwrap_or_default();
        // It begins as far into the crossfade as the outgoing tracks have made room by then. So with
        // nothing to cross from, its first bar is not faded away.
        let outgoing = self
            .outgoing
            .iter()
            .filter_map(|piece| (view.track)(piece.id));
        let room = outgoing.fold(1.0, |room, track| {
            room - track
                .fader
                .after(Seconds(wait.0.max(0.0) * track.pace))
                .crossfade_position()
        });
        let launch = Launch {
            wait,
            keeps_time,
            fade_in: Some(Fader::fading_in(Fade::crossfade(self.crossfade), room)),
            ..Launch::of(Kind::Music)
        };
        launched.request(launch, None, &mut self.orders);
        self.launched = Some((launched, false));
    }

    /// After a reload, which may have mended the files.
    pub fn retry(&mut self) {
        self.program.forget_failures();
    }

    pub fn has_given_up(&self) -> bool {
        self.program.has_given_up()
    }

    pub fn retry_if(&mut self, is_back: impl FnMut(&Asset) -> bool) {
        let playlist = self
            .program
            .playlist
            .as_ref()
            .filter(|_| self.has_given_up());
        if playlist.is_some_and(|playlist| playlist.tracks.files().iter().any(is_back)) {
            self.retry();
        }
    }
}
