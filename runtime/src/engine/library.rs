//! The sounds that are loaded, within a memory budget, and the streams that are open.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::jobs::Job;
use super::sound::SoundId;
use crate::catalog::Catalog;
use crate::command::Progress;
use crate::diagnostic::Diagnostic;
use crate::files::FileId;
use crate::media::{Asset, AssetId, Feeder, Loaded, Media};
use crate::report;

pub(super) enum Fetched {
    Ready(Media),
    Pending,
    Failed,
}

enum Entry {
    Loading {
        waiting: Vec<SoundId>,
        meanwhile: Option<Media>,
    },
    Ready {
        media: Media,
        last_used: u64,
    },
    Failed,
}

struct Preload {
    progress: Progress,
    total: usize,
    /// The next one last.
    to_request: Vec<Asset>,
    requested: Vec<AssetId>,
}

pub(super) struct Library {
    entries: HashMap<AssetId, Entry>,
    bytes: usize,
    budget: usize,
    uses: u64,
    /// Whether anything may have become evictable.
    should_evict: bool,
    is_live: bool,
    preloads: Vec<Preload>,
    /// How many of their files may be with the workers. More would hold up sounds that are needed now.
    preloads_at_once: usize,
    /// The feeders that are not with a worker.
    #[expect(clippy::vec_box, reason = "they travel to the workers and back")]
    feeders: Vec<Box<Feeder>>,
    warned: HashSet<FileId>,
    /// What the game itself has preloaded, which no change of level unloads.
    asked_for: HashSet<AssetId>,
}

fn bytes(media: &Media) -> usize {
    match media {
        Media::Clip(clip) => clip.bytes(),
        Media::Streamed(..) => 0,
    }
}

impl Library {
    pub fn new(budget: usize, is_live: bool, workers: usize) -> Self {
        Self {
            entries: HashMap::default(),
            bytes: 0,
            budget,
            uses: 0,
            should_evict: false,
            is_live,
            preloads: Vec::new(),
            preloads_at_once: workers.saturating_sub(3).max(1),
            feeders: Vec::new(),
            warned: HashSet::default(),
            asked_for: HashSet::default(),
        }
    }

    /// The memory that decoded clips take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// If the asset is pending, `waiter` is among those that [`Self::loaded`] returns.
    pub fn fetch(
        &mut self,
        asset: &Asset,
        waiter: Option<SoundId>,
        jobs: &mut Vec<Job>,
    ) -> Fetched {
        let entry = self.entries.entry(asset.id()).or_insert_with(|| {
            jobs.push(Job::Load {
                asset: asset.clone(),
                is_live: self.is_live,
            });
            Entry::Loading {
                waiting: Vec::new(),
                meanwhile: None,
            }
        });
        match entry {
            Entry::Ready { media, last_used } => {
                self.uses += 1;
                *last_used = self.uses;
                Fetched::Ready(media.clone())
            }
            Entry::Loading {
                meanwhile: Some(stream),
                ..
            } => Fetched::Ready(stream.clone()),
            Entry::Loading { waiting, .. } => {
                waiting.extend(waiter);
                Fetched::Pending
            }
            Entry::Failed => Fetched::Failed,
        }
    }

    /// Returns the sounds that waited.
    pub fn loaded(&mut self, id: AssetId, loaded: Loaded) -> Vec<SoundId> {
        self.warn_once(id.0, loaded.problem);
        self.bytes += loaded.media.as_ref().map_or(0, bytes);
        (self.uses, self.should_evict) = (self.uses + 1, true);
        let entry = loaded.media.map_or(Entry::Failed, |media| Entry::Ready {
            media,
            last_used: self.uses,
        });
        match self.entries.insert(id, entry) {
            Some(Entry::Loading { waiting, .. }) => waiting,
            _ => Vec::new(),
        }
    }

    /// Returns the sounds that need wait no longer.
    pub fn stream_meanwhile(&mut self, id: AssetId, stream: Media) -> Vec<SoundId> {
        let Some(Entry::Loading { waiting, meanwhile }) = self.entries.get_mut(&id) else {
            return Vec::new();
        };
        *meanwhile = Some(stream);
        std::mem::take(waiting)
    }

    pub fn warn_once(&mut self, file: FileId, problem: Option<Diagnostic>) {
        if let Some(problem) = problem.filter(|_| self.warned.insert(file)) {
            report::warn(problem.into_warning());
        }
    }

    pub fn keep_feeding(&mut self, mut feeder: Box<Feeder>) {
        self.warn_once(feeder.file().id, feeder.problem.take());
        self.feeders.push(feeder);
    }

    pub fn preload_for_good(&mut self, assets: Vec<Asset>, progress: Progress) {
        self.asked_for.extend(assets.iter().map(Asset::id));
        self.preload(assets, progress);
    }

    pub fn preload(&mut self, mut assets: Vec<Asset>, progress: Progress) {
        let mut seen = HashSet::default();
        assets.retain(|asset| seen.insert(asset.id()));
        assets.reverse();
        self.preloads.push(Preload {
            progress,
            total: assets.len(),
            to_request: assets,
            requested: Vec::new(),
        });
    }

    /// Forgets the clips of `assets` that are not among `but`. A sound that plays one keeps it.
    pub fn unload(&mut self, assets: &[Asset], but: &[Asset]) {
        let kept: HashSet<_> = but.iter().map(Asset::id).collect();
        let unwanted: HashSet<_> = assets
            .iter()
            .map(Asset::id)
            .filter(|id| !kept.contains(id) && !self.asked_for.contains(id))
            .collect();
        self.preloads.iter_mut().for_each(|preload| {
            preload
                .to_request
                .retain(|asset| !unwanted.contains(&asset.id()))
        });
        for id in &unwanted {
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
    pub fn follow(&mut self, catalog: &Catalog) {
        let current: HashSet<_> = catalog.assets().map(Asset::id).collect();
        self.entries.retain(|id, entry| match entry {
            Entry::Loading { .. } => true,
            Entry::Ready { .. } if current.contains(id) => true,
            Entry::Ready { media, .. } => {
                self.bytes -= bytes(media);
                false
            }
            Entry::Failed => false,
        });
    }

    /// Last in a tick, when those who waited for a clip have taken it.
    pub fn tend(&mut self, jobs: &mut Vec<Job>) {
        self.feeders.retain(|feeder| !feeder.is_done());
        jobs.extend(
            self.feeders
                .extract_if(.., |feeder| feeder.is_hungry())
                .map(Job::Feed),
        );
        let mut preloads = std::mem::take(&mut self.preloads);
        let mut room = self.preloads_at_once;
        preloads.retain_mut(|preload| self.advance(preload, &mut room, jobs));
        self.preloads = preloads;
        if std::mem::take(&mut self.should_evict) && self.bytes > self.budget {
            self.evict();
        }
    }

    /// Returns whether there is more to do.
    fn advance(&mut self, preload: &mut Preload, room: &mut usize, jobs: &mut Vec<Job>) -> bool {
        let is_loading = |library: &Self, id: &AssetId| {
            matches!(library.entries.get(id), Some(Entry::Loading { .. }))
        };
        preload.requested.retain(|id| is_loading(self, id));
        while preload.requested.len() < *room {
            let Some(asset) = preload.to_request.pop() else {
                break;
            };
            self.fetch(&asset, None, jobs);
            preload
                .requested
                .extend(Some(asset.id()).filter(|id| is_loading(self, id)));
        }
        *room = room.saturating_sub(preload.requested.len());
        let left = preload.to_request.len() + preload.requested.len();
        preload.progress.set(preload.total - left, preload.total);
        left > 0
    }

    /// Drops the clips that were used least recently, but none that a sound has.
    fn evict(&mut self) {
        let idle = self.entries.iter().filter_map(|(&id, entry)| match entry {
            Entry::Ready {
                media: Media::Clip(clip),
                last_used,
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
