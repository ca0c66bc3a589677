//! The sounds that are loaded, within a memory budget, and the streams that are open.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::supplies::{LiveSupply, Supplies};
use crate::catalog::Catalog;
use crate::engine::ids::SoundId;
use crate::engine::jobs::{Job, Loader, Pace, Ticket};

use crate::assets::files::FileId;
use crate::assets::media::{Asset, AssetId, Clip, Loaded, Media, Origin, StreamWriter, Supply};
use crate::diagnostic::Diagnostic;
use crate::dsp::{Level, StoredKnots};
use crate::fire::event::EmitterId;
use crate::sys::log;
use crate::units::{Rate, Seconds};

/// How long after a file has failed, or has changed under its stream, it is tried again.
pub(crate) const RETRY: Seconds = Seconds(0.5);
/// A streamed file of at most this length is loaded as a clip once several voices play it.
const SHORT: Seconds = Seconds(60.0);
/// How many voices stream a short file before it is loaded, and how many may until it is.
const STREAMS_OF_ONE_FILE: [usize; 2] = [3, 6];

/// Held by each voice that plays a file, so that they can be counted.
pub(crate) type Lease = Arc<()>;

pub(crate) enum Fetched {
    Ready((Media, Lease)),
    Pending,
    Failed,
}

enum Entry {
    Loading {
        waiting: Vec<SoundId>,
        meanwhile: Option<(Media, Lease)>,
        /// Whether the game has supplied something else since.
        is_stale: bool,
    },
    Ready {
        media: Media,
        last_used: u64,
        lease: Lease,
    },
    /// At this time.
    Failed(Seconds),
}

pub(crate) fn holders(lease: &Lease) -> usize {
    Arc::strong_count(lease) - 1
}

pub(crate) struct ClipCache {
    entries: HashMap<AssetId, Entry>,
    bytes: usize,
    budget: usize,
    uses: u64,
    /// Whether anything may have become evictable.
    should_evict: bool,
    now: Seconds,
    /// The writers that are not with a worker.
    writers: Vec<(Ticket, Box<StreamWriter>)>,
    warned: HashSet<FileId>,
    pub supplies: Supplies,
}

fn bytes(media: &Media) -> usize {
    match media {
        Media::Clip(clip) => clip.bytes(),
        Media::Streamed(..) | Media::Live(_) => 0,
    }
}

impl ClipCache {
    pub fn new(budget: usize, supplies: Supplies) -> Self {
        Self {
            entries: HashMap::default(),
            bytes: 0,
            budget,
            uses: 0,
            should_evict: false,
            now: Seconds::ZERO,
            writers: Vec::new(),
            warned: HashSet::default(),
            supplies,
        }
    }

    /// The memory that decoded clips take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn budget(&self) -> usize {
        self.budget
    }

    pub(super) fn set_time(&mut self, now: Seconds) {
        self.now = now;
    }

    /// If the asset is pending, `waiter` is among those that [`Self::loaded`] returns.
    pub fn fetch(
        &mut self,
        asset: &Asset,
        waiter: Option<SoundId>,
        pace: Option<Pace>,
        loader: &mut dyn Loader,
    ) -> Fetched {
        let fetched = self.fetch_as_asked(asset, waiter, pace, loader);
        let Fetched::Ready((Media::Streamed(_, format), lease)) = &fetched else {
            return fetched;
        };
        let (as_clip, others) = (asset.as_clip(), holders(lease) - 1);
        let is_short = format.rate.time_of(format.frames) <= SHORT;
        let is_own_clip_loading =
            matches!(self.entries.get(&asset.id()), Some(Entry::Loading { .. }));
        let is_shared = others >= STREAMS_OF_ONE_FILE[0]
            || others > 0 && self.entries.contains_key(&as_clip.id());
        if !is_short || !is_shared || is_own_clip_loading {
            return fetched;
        }
        let may_stream = others < STREAMS_OF_ONE_FILE[1];
        match self.fetch_as_asked(&as_clip, waiter.filter(|_| !may_stream), pace, loader) {
            clip @ Fetched::Ready((Media::Clip(_), _)) => clip,
            Fetched::Pending if !may_stream => Fetched::Pending,
            _ => fetched,
        }
    }

    /// The input or the generator that a sound on this emitter plays for the asset, if any.
    pub fn live(&self, asset: &Asset, on: Option<EmitterId>) -> Option<LiveSupply> {
        match &asset.origin {
            Origin::Game(name) => self.supplies.live(name, on, self.now),
            _ => None,
        }
    }

    /// Whether a file that had failed is ready. Asking has it tried again. A generator is not.
    pub fn plays(&mut self, asset: &Asset, on: Option<EmitterId>, loader: &mut dyn Loader) -> bool {
        matches!(self.live(asset, on), Some(LiveSupply::Input(_)))
            || matches!(self.fetch(asset, None, None, loader), Fetched::Ready(_))
    }

    fn fetch_as_asked(
        &mut self,
        asset: &Asset,
        waiter: Option<SoundId>,
        pace: Option<Pace>,
        loader: &mut dyn Loader,
    ) -> Fetched {
        let supply = match &asset.origin {
            Origin::Game(name) => match self.supplies.get(name) {
                Some(supply) => Some(supply.clone()),
                None => {
                    waiter.inspect(|_| self.supplies.miss(name));
                    return Fetched::Failed;
                }
            },
            _ => None,
        };
        if let Some(Supply::Clip(clip)) = &supply
            && !self.entries.contains_key(&asset.id())
        {
            let media = Some(Media::Clip(clip.clone()));
            self.loaded(
                asset.id(),
                Loaded {
                    media,
                    problem: None,
                },
            );
        }
        let entry = self
            .entries
            .entry(asset.id())
            .or_insert(Entry::Failed(Seconds(f64::MIN)));
        // Half of the time, since a failure is noted a little after its try.
        if matches!(entry, Entry::Failed(at) if at.0 + RETRY.0 / 2.0 <= self.now.0) {
            let origin = match supply {
                Some(Supply::File(file)) => Origin::File(file),
                _ => asset.origin.clone(),
            };
            loader.submit(Job::Load(Asset { origin, ..*asset }, pace));
            *entry = Entry::Loading {
                waiting: Vec::new(),
                meanwhile: None,
                is_stale: false,
            };
        }
        match entry {
            Entry::Ready {
                media,
                last_used,
                lease,
            } => {
                self.uses += 1;
                *last_used = self.uses;
                Fetched::Ready((media.clone(), lease.clone()))
            }
            Entry::Loading {
                meanwhile: Some((stream, lease)),
                ..
            } if holders(lease) < STREAMS_OF_ONE_FILE[1] => {
                Fetched::Ready((stream.clone(), lease.clone()))
            }
            Entry::Loading { waiting, .. } => {
                waiting.extend(waiter);
                Fetched::Pending
            }
            Entry::Failed(_) => Fetched::Failed,
        }
    }

    /// Has the file loaded, and returns what it takes of the budget once it is.
    pub(super) fn preload(
        &mut self,
        asset: &Asset,
        output: Rate,
        loader: &mut dyn Loader,
    ) -> Option<usize> {
        if let Some(Entry::Failed(_)) = self.entries.get(&asset.id()) {
            return Some(0);
        }
        match self.fetch_as_asked(asset, None, Some(Pace::guess(output)), loader) {
            Fetched::Ready((media @ Media::Clip(_), _)) => Some(bytes(&media)),
            _ if matches!(self.entries.get(&asset.id()), Some(Entry::Loading { .. })) => None,
            _ => Some(0),
        }
    }

    /// Loads the built-in ones among them, here and now.
    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn synthesise(&mut self, assets: impl Iterator<Item = Asset>, output: Rate) {
        for asset in assets.filter(|asset| matches!(asset.origin, Origin::Builtin(_))) {
            if !self.entries.contains_key(&asset.id())
                && let crate::engine::jobs::Done::Loaded(id, loaded) =
                    Job::Load(asset, Some(Pace::guess(output))).start().finish()
            {
                self.loaded(id, loaded);
            }
        }
    }

    /// Sounds that play what the name had go on with that.
    pub(super) fn supply(&mut self, name: Arc<str>, supply: Result<Supply, String>) {
        let ids = Asset::new(Origin::Game(name.clone()), None).all_ids();
        if !self.supplies.set(name, supply) {
            return;
        }
        self.warned.remove(&ids[0].0);
        self.unload(ids.iter().copied());
        for id in ids {
            match self.entries.get_mut(&id) {
                Some(Entry::Loading {
                    meanwhile,
                    is_stale,
                    ..
                }) => (*meanwhile, *is_stale) = (None, true),
                _ => drop(self.entries.remove(&id)),
            }
        }
    }

    /// A preload leaves a file that has failed alone. This has the next one try it again.
    pub(super) fn forget_failures(&mut self) {
        (self.entries).retain(|_, entry| !matches!(entry, Entry::Failed(_)));
    }

    /// What was known of a streamed file no longer holds.
    pub fn forget_stream(&mut self, id: AssetId) {
        match self.entries.get_mut(&id) {
            Some(Entry::Ready {
                media: Media::Streamed(..),
                ..
            }) => drop(self.entries.remove(&id)),
            Some(Entry::Loading { meanwhile, .. }) => *meanwhile = None,
            _ => {}
        }
    }

    /// Returns the sounds that waited.
    pub fn loaded(&mut self, id: AssetId, loaded: Loaded) -> Vec<SoundId> {
        if let Some(Entry::Loading {
            waiting,
            is_stale: true,
            ..
        }) = self.entries.get_mut(&id)
        {
            let waiting = std::mem::take(waiting);
            self.entries.remove(&id);
            return waiting;
        }
        self.warn_once(id.0, loaded.problem);
        self.bytes += loaded.media.as_ref().map_or(0, bytes);
        (self.uses, self.should_evict) = (self.uses + 1, true);
        let entry = loaded
            .media
            .map_or(Entry::Failed(self.now), |media| Entry::Ready {
                media,
                lease: Lease::default(),
                last_used: self.uses,
            });
        match self.entries.insert(id, entry) {
            Some(Entry::Loading { waiting, .. }) => waiting,
            _ => Vec::new(),
        }
    }

    /// The clip may have been unloaded since they were ordered. Voices that have it keep it, and
    /// later ones get the smaller.
    pub fn keep_knots(
        &mut self,
        asset: &Asset,
        (clip, mut smaller): (Arc<Clip>, Option<Box<Clip>>),
        level: Level,
        knots: StoredKnots,
    ) {
        let grown = clip.keep_knots(level, knots.clone());
        // A clip of the game's may stand under several.
        for id in asset.all_ids() {
            if let Some(Entry::Ready {
                media: Media::Clip(own),
                ..
            }) = self.entries.get_mut(&id)
                && Arc::ptr_eq(own, &clip)
            {
                if let Some(smaller) = smaller.take() {
                    smaller.keep_knots(level, knots.clone());
                    *own = smaller.into();
                }
                self.bytes = self.bytes + grown + own.bytes() - clip.bytes();
                self.should_evict = true;
            }
        }
    }

    /// Returns the sounds that need wait no longer.
    pub fn stream_meanwhile(&mut self, id: AssetId, stream: Media) -> Vec<SoundId> {
        let Some(Entry::Loading {
            waiting,
            meanwhile,
            is_stale: false,
        }) = self.entries.get_mut(&id)
        else {
            return Vec::new();
        };
        *meanwhile = Some((stream, Lease::default()));
        std::mem::take(waiting)
    }

    pub fn warn_once(&mut self, file: FileId, problem: Option<Diagnostic>) {
        if let Some(problem) = problem.filter(|_| self.warned.insert(file)) {
            log::warn(problem.into_warning());
        }
    }

    pub fn keep_filling(&mut self, ticket: Ticket, mut writer: Box<StreamWriter>) {
        self.warn_once(writer.file().id, writer.problem.take());
        self.writers.push((ticket, writer));
    }

    /// Forgets these clips. A sound that plays one keeps it.
    pub(super) fn unload(&mut self, unwanted: impl Iterator<Item = AssetId>) {
        for id in unwanted {
            let id = &id;
            if let Some(Entry::Ready { media, .. }) = self.entries.get(id) {
                self.bytes -= bytes(media);
                self.entries.remove(id);
            }
        }
    }

    /// A sound has let go of its clip.
    pub fn release(&mut self) {
        self.should_evict = true;
    }

    /// Forgets what the new catalog no longer has, and gives what failed another try.
    pub(super) fn follow(&mut self, catalog: &Catalog) {
        let current: HashSet<_> = catalog
            .assets()
            .flat_map(|asset| [asset.id(), asset.as_clip().id()])
            .collect();
        self.entries.retain(|id, entry| match entry {
            Entry::Loading { .. } => true,
            Entry::Ready { .. } if current.contains(&id.whole()) => true,
            Entry::Ready { media, .. } => {
                self.bytes -= bytes(media);
                false
            }
            Entry::Failed(_) => false,
        });
    }

    pub(super) fn tend(&mut self, loader: &mut dyn Loader) {
        self.writers.retain(|(_, writer)| !writer.is_done());
        let due = self.writers.extract_if(.., |(_, writer)| writer.has_room());
        due.for_each(|(ticket, writer)| loader.submit(Job::Refill(ticket, writer)));
        if std::mem::take(&mut self.should_evict) && self.bytes > self.budget {
            self.evict();
        }
    }

    /// Drops the clips that were used least recently, but none that a sound has.
    fn evict(&mut self) {
        let idle = self.entries.iter().filter_map(|(&id, entry)| match entry {
            Entry::Ready {
                media: Media::Clip(clip),
                last_used,
                ..
            } if Arc::strong_count(clip) == 1 => Some((*last_used, id, clip.bytes())),
            _ => None,
        });
        let mut idle: Vec<_> = idle.collect();
        idle.sort_unstable_by_key(|&(last_used, ..)| last_used);
        for (_, id, bytes) in idle {
            if self.bytes <= self.budget {
                break;
            }
            self.entries.remove(&id);
            self.bytes -= bytes;
        }
    }
}
