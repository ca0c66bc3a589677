//! How much loading fits between two blocks in the worklet, and when a job may begin: the worklet can
//! neither wait for a file, nor hold up the sound.

use std::sync::Arc;
use std::time::Duration;

use super::hush::Hush;
use crate::assets::files::{File, FileId, fetched, has_extension};
use crate::assets::media::Origin;
use crate::assets::model;
use crate::catalog::Catalog;
use crate::engine::jobs::Job;
use crate::host::polled::{Admission, Budget};
use crate::sys::contain::contain;
use crate::sys::time::Instant;

/// Of a block's 5.3 ms, while there is sound and while there is none. The clock counts whole
/// milliseconds, so half of one is lost on average.
const TIME: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(4)];
/// A browser may coarsen its clock to 100 ms.
const MOST_SLICES: usize = 96;
/// Each of these takes about 5 ms in one piece: a geometry file to read, and triangles to sort into a tree.
const LONG_MODEL_BYTES: u64 = 128 << 10;
const LONG_TRIANGLES: usize = 8_000;

pub(super) struct BlockBudget {
    hush: Hush,
    since: Instant,
    slices: usize,
    arrivals: u64,
    waits_for_silence: bool,
    /// Those of each glTF file that has been read for them.
    buffers: foldhash::HashMap<FileId, Vec<Arc<File>>>,
}

impl BlockBudget {
    pub fn new(hush: Hush) -> Self {
        Self {
            hush,
            since: Instant::now(),
            slices: 0,
            arrivals: 0,
            waits_for_silence: false,
            buffers: Default::default(),
        }
    }

    fn is_hushed(&mut self) -> bool {
        let is_hushed = self.hush.ask();
        self.waits_for_silence |= !is_hushed;
        is_hushed
    }

    /// The size of a geometry file with its buffers, once all have arrived.
    fn request_model(&mut self, file: &Arc<File>, catalog: &Catalog) -> Option<u64> {
        if !file.request() {
            return None;
        } else if has_extension(&file.path, "obj") {
            return Some(file.bytes);
        } else if !self.buffers.contains_key(&file.id) {
            if file.bytes > LONG_MODEL_BYTES && !self.is_hushed() {
                return None;
            }
            let buffers = contain(|| model::buffers(file, &catalog.files));
            self.buffers.insert(file.id, buffers.unwrap_or_default());
        }
        let buffers = &self.buffers[&file.id];
        if buffers.iter().filter(|buffer| !buffer.request()).count() > 0 {
            return None;
        }
        let buffers = self.buffers.remove(&file.id)?;
        Some(file.bytes + buffers.iter().map(|buffer| buffer.bytes).sum::<u64>())
    }

    /// Has the job's files fetched. Once each has arrived or failed, tells whether one of its slices may
    /// outlast the device's buffer.
    fn request(&mut self, job: &Job) -> Option<bool> {
        match job {
            Job::Load(asset, _) => match &asset.origin {
                Origin::File(file) => file.request().then_some(false),
                origin => Some(matches!(origin, Origin::Builtin(_))),
            },
            Job::Open { file, .. } | Job::Response(file, _) => file.request().then_some(false),
            Job::Catalog(recipe) => recipe.request().then_some(true),
            Job::Model { file, catalog, .. } => {
                Some(self.request_model(file, catalog)? > LONG_MODEL_BYTES)
            }
            Job::Prepare(scene) | Job::Rays(scene, ..) | Job::Echoes(scene, _) => {
                Some(scene.unprepared() > LONG_TRIANGLES)
            }
            Job::Knots(..) | Job::Refill(..) => Some(false),
        }
    }
}

impl Budget for BlockBudget {
    fn renew(&mut self) -> bool {
        (self.since, self.slices) = (Instant::now(), 0);
        let arrivals = std::mem::replace(&mut self.arrivals, fetched::arrivals());
        let is_granted = std::mem::take(&mut self.waits_for_silence) && self.is_hushed();
        is_granted || arrivals != self.arrivals
    }

    fn spend_slice(&mut self) -> bool {
        self.slices += 1;
        // One at least, so that streams go on however slow the device is.
        self.slices == 1
            || self.slices <= MOST_SLICES
                && self.since.elapsed() < TIME[usize::from(self.hush.is_silent())]
    }

    fn admit(&mut self, job: &Job) -> Admission {
        match self.request(job) {
            Some(false) => Admission::InSlices,
            Some(true) if self.is_hushed() => Admission::Whole,
            _ => Admission::Later,
        }
    }
}
