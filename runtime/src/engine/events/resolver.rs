//! Matches events against the catalog, each kind once.

use std::sync::Arc;

use foldhash::HashMap;
use tagtone_registry::{SiteId, Tag};

use crate::catalog::cascade::Query;
use crate::catalog::{Catalog, Settings};
use crate::engine::world::Space;
use crate::fire::firing::Firing;

/// Past this many kinds of event, all are forgotten: tags made at run time have no other bound.
const REMEMBERED: usize = 65_536;

#[derive(Default)]
pub(crate) struct Resolver {
    /// By the site, and the hashes of the written, the `with`, the emitter's and the context's tags.
    known: HashMap<(Option<SiteId>, [u64; 4]), Arc<Settings>>,
    /// How often the cascade has been worked out.
    pub resolutions: u64,
}

impl Resolver {
    /// With the tags of the event's emitter, and the context.
    pub fn resolve_event(
        &mut self,
        catalog: &Catalog,
        firing: &Firing,
        space: &Space,
    ) -> Arc<Settings> {
        self.resolve(
            catalog,
            firing,
            [&space.body(firing.on).tags, &space.context],
        )
    }

    pub fn resolve(
        &mut self,
        catalog: &Catalog,
        firing: &Firing,
        surrounding: [&[Tag]; 2],
    ) -> Arc<Settings> {
        if self.known.len() >= REMEMBERED {
            self.forget();
        }
        let hashes =
            [&*firing.tags, &*firing.with, surrounding[0], surrounding[1]].map(Tag::set_hash);
        // IDs from the network are without number, and only those that the catalog names matter.
        let id = firing.id.filter(|id| {
            firing.site.is_some()
                || catalog.overrides.contains_key(id)
                || catalog.speakers.contains_key(id)
        });
        let settings = self.known.entry((id, hashes)).or_insert_with(|| {
            self.resolutions += 1;
            let query = Query {
                site: firing.id,
                written: &firing.tags,
                with: &firing.with,
                surrounding,
            };
            let mut settings = Settings::new(&catalog.cascade(query), catalog.units_per_metre());
            settings.surrounding = surrounding.into_iter().flatten().copied().collect();
            Arc::new(settings)
        });
        settings.clone()
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }
}
