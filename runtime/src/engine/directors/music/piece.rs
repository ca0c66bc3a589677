//! One piece of music that plays, or waits for its turn.

use super::grid::{Grid, NEAR};
use super::orders::{News, Orders, View};
use super::program::{Item, Role, Spot};
use crate::assets::media::Region;
use crate::catalog::tables::values::Quantize;
use crate::command::Timeline;
use crate::dsp::{Fade, Fader};
use crate::engine::ids::{Kind, SoundId};
use crate::engine::report::Passage;
use crate::engine::request::{Launch, Request, Track, TrackStart};
use crate::units::Seconds;

/// Of a pickup that has begun and is not wanted after all.
const WITHDRAWAL: Seconds = Seconds(0.05);

pub(super) struct Piece {
    pub id: SoundId,
    pub item: Item,
    /// None once its sound has ended.
    pub track: Option<Track>,
    /// None until its files are loaded. It goes on after their end, through a gap or silent bars.
    pub line: Option<Timeline>,
    /// The seconds of its file that sound before its entry, which is what falls on a point.
    lead_in: f64,
    /// The position on which the next piece's entry falls.
    pub leaves_at: Option<f64>,
    /// Whether it gives way to another playlist there.
    pub is_left: bool,
    /// The position from which its beats have yet to be told.
    told_until: f64,
    /// Where it was last paused.
    paused_at: f64,
}

/// A piece that has been asked for, and has yet to get its sound.
pub(super) struct Launched(Item, f64);

impl Launched {
    /// With `cross`, it fades in from its entry.
    pub fn new(item: Item, cross: Option<Fade>) -> Self {
        let lead_in = match item.spot {
            Some(_) if cross.is_some() => 0.0,
            // So the cut into the file has faded in by the time of its entry.
            Some(spot) => spot.time.min(Region::EDGE.0),
            None => item.section.meter.first_beat,
        };
        Self(item, lead_in)
    }

    /// On the clock.
    pub fn lead_in(&self, view: &View) -> Seconds {
        Seconds(self.1 / f64::from((view.route)(self.0.section.bus()).pace))
    }

    /// Asks for its sound, with these of the `launch`'s keys: `wait`, `fade_in`, `keeps_time` and `lead`.
    pub fn request(&self, launch: Launch, cross: Option<Fade>, orders: &mut Orders) {
        let Self(item, lead_in) = self;
        let source = item.section.settings.source.as_ref();
        let unplayed = source.and_then(|source| orders.unplayed.remove(&source.id));
        let start = TrackStart {
            file: item.spot.and_then(|spot| spot.file).or(unplayed),
            from: item.spot.map(|spot| Seconds(spot.time - lead_in)),
            rise: (item.spot).map(|_| cross.unwrap_or(Fade::linear(Seconds(*lead_in)))),
        };
        let launch = Launch {
            kind: Kind::Music,
            fade_in: launch.fade_in.or(Some(Fader::FULL)),
            may_loop: item.role == Role::Track && item.playlist.is_one_loop,
            track: Some(start),
            ..launch
        };
        (orders.requests).push(Request::PlayTrack(item.section.settings.clone(), launch));
    }

    pub fn with_sound(self, id: SoundId) -> Piece {
        Piece {
            id,
            item: self.0,
            track: None,
            line: None,
            lead_in: self.1,
            leaves_at: None,
            is_left: false,
            told_until: f64::MIN,
            paused_at: f64::MIN,
        }
    }
}

impl Piece {
    /// Brings it up to now, `elapsed` after the last look. Returns false if it has ended before its time.
    pub fn observe(&mut self, view: &View, elapsed: Seconds) -> bool {
        let (before, now) = (self.line, view.timing.now);
        self.track = (view.track)(self.id);
        let line = match self.track {
            Some(track) => track.line,
            None => before.map(|line| {
                let route = (view.route)(self.item.section.bus());
                Timeline {
                    as_of: now,
                    played: line.played + line.speed * elapsed.0 * f64::from(!line.is_paused),
                    speed: route.pace.into(),
                    is_paused: route.is_paused,
                    ..line
                }
            }),
        };
        self.line = line.map(|line| line.after(before));
        if let Some(line) = line.filter(|line| line.is_paused) {
            self.paused_at = line.played;
        }
        let has_played = |line: Timeline| line.loop_from.is_none() && line.played > line.end - 0.1;
        self.track.is_some() || self.is_left || line.is_some_and(has_played)
    }

    pub fn grid(&self) -> Option<Grid> {
        let meter = self.item.section.meter;
        self.line.map(|line| Grid { meter, line })
    }

    pub fn has_points(&self, quantize: Quantize) -> bool {
        quantize == Quantize::End || self.item.section.meter.tempo.is_some()
    }

    pub fn has_begun(&self) -> bool {
        self.line.is_some() && self.track.is_none_or(|track| track.has_begun)
    }

    /// By its bus, since its sound follows that only later in the tick.
    pub fn is_paused(&self, view: &View) -> bool {
        (view.route)(self.item.section.bus()).is_paused
    }

    /// Whether it is in the mixer, or needs nothing to get there.
    pub fn is_ready(&self) -> bool {
        self.line.is_some() && self.track.is_none_or(|track| track.is_scheduled)
    }

    /// Whether it has begun, and is not in the gap after it.
    pub fn is_playing(&self) -> bool {
        let is_over = |grid: Grid| grid.end().is_some_and(|end| grid.line.played >= end);
        self.has_begun() && !self.grid().is_some_and(is_over)
    }

    /// On the clock.
    pub fn until(&self, position: f64) -> Option<Seconds> {
        self.line
            .map(|line| Seconds((position - line.played) / line.speed))
    }

    /// The position that falls on its point.
    pub fn entry(&self) -> Option<f64> {
        let start = self.line?.start;
        // It begins on a whole frame, and a loop may have wrapped its spot.
        let exact = self.item.spot.map(|spot| spot.time);
        Some(
            (exact.filter(|exact| (exact - start - self.lead_in).abs() < NEAR))
                .unwrap_or(start + self.lead_in),
        )
    }

    /// On the clock, from its first frame to its entry.
    pub fn lead_in(&self, view: &View) -> Seconds {
        match self.line.zip(self.entry()) {
            Some((line, entry)) => Seconds((entry - line.start) / line.speed),
            None => Seconds(self.lead_in / f64::from((view.route)(self.item.section.bus()).pace)),
        }
    }

    /// Has its entry fall so long from now.
    pub fn aim(&self, until: Seconds, keeps_time: bool, view: &View, orders: &mut Orders) {
        if !self.has_begun() {
            let until = until - self.lead_in(view);
            (orders.requests).push(Request::Aim(self.id, until, keeps_time));
        }
    }

    /// From a crossfade. The beats that it has passed meanwhile are not told.
    pub fn come_back(&mut self) {
        self.leaves_at = None;
        self.told_until = self.line.map_or(f64::MIN, |line| line.played);
    }

    /// It is not to be played after all.
    pub fn withdraw(&self, orders: &mut Orders) {
        (orders.requests).push(Request::StopTrack(self.id, Fade::crossfade(WITHDRAWAL)));
        let source = self.item.section.settings.source.as_ref();
        if let Some((source, track)) = source.zip(self.track).filter(|_| self.item.spot.is_none()) {
            orders.unplayed.insert(source.id, track.file);
        }
    }

    /// Where its playlist would go on, if it were left at this position. None for its next track.
    pub fn spot(&self, position: f64, is_sync: bool) -> Option<Spot> {
        let grid = self.grid().filter(|_| self.item.role == Role::Track)?;
        grid.end()
            .is_none_or(|end| position < end - NEAR)
            .then_some(())?;
        Some(Spot {
            file: self.track.map(|track| track.file),
            time: match is_sync {
                true => grid.time(position),
                false => grid.start_of_bar(position)?,
            },
        })
    }

    /// Tells the beats that it has come to.
    pub fn tell_beats(&mut self, now: Seconds, orders: &mut Orders) {
        while let Some((position, grid)) = self.next_beat().zip(self.grid())
            && position <= grid.line.played + 1e-9
        {
            self.told_until = position + NEAR;
            let place = grid.bar_and_beat(position, 1.0).zip(self.until(position));
            (orders.news)
                .extend(place.map(|(place, until)| News::Beat(now + until, self.id, place)));
        }
    }

    pub fn next_beat(&self) -> Option<f64> {
        let grid = self.grid().filter(|_| self.has_begun())?;
        let position = grid.next(
            self.told_until.max(self.entry()? - 1e-4),
            Some(grid.meter.tempo?.beat()),
        )?;
        let mut ends = grid.end().into_iter().chain(self.leaves_at);
        ends.all(|end| position < end - NEAR).then_some(position)
    }

    /// As the game may ask for it. The first piece counts from its pickup.
    pub fn passage(&self, is_first: bool) -> Option<Passage> {
        let grid = self.grid().filter(|_| self.is_ready())?;
        let ends = grid.end().into_iter().chain(self.leaves_at);
        Some(Passage {
            line: grid.line,
            meter: grid.meter,
            from: if is_first {
                grid.line.start
            } else {
                self.entry()?
            },
            until: ends.fold(f64::MAX, f64::min),
            least: self.paused_at,
        })
    }
}
