//! The table of the running program's sites and tags, built at first use.

use std::fmt;

use once_cell::sync::{Lazy, OnceCell};

use crate::dump::{Dump, Entry, Weights};
use crate::hash::Map;
use crate::record::TagText;
use crate::slices::{TAGTONE_SITES, TAGTONE_TAGS};
use crate::{Site, SiteId, Tag};

/// Every site and tag that was compiled into the program, fired or not.
pub struct Registry {
    /// One site for each ID, in the order of the source. Few programs ask for it.
    sites: OnceCell<Vec<&'static Site>>,
    by_id: Map<SiteId, &'static Site>,
    weights: Weights,
    /// Each set of tags that a site has, by its hash, heaviest first.
    tag_sets: Map<u64, Box<[Tag]>>,
}

/// The table of every site in the program.
///
/// A dependency that the program never names is not linked, and so has no sites here;
/// `use dependency as _;` mends that.
pub fn registry() -> &'static Registry {
    static REGISTRY: Lazy<Registry> = Lazy::new(Registry::collect);
    &REGISTRY
}

fn source_order(site: &Site) -> impl Ord + use<> {
    let text = site.text();
    let place = (text.file, text.line, text.column);
    (place, text.item, text.mode, site.tag_hash())
}

impl Registry {
    fn collect() -> Self {
        let declarations = TAGTONE_TAGS.iter().filter_map(|text| TagText::parse(text));
        let weights: Weights = declarations.map(|text| (text.tag, text.weight)).collect();

        let mut by_id = Map::with_capacity_and_hasher(TAGTONE_SITES.len(), Default::default());
        let mut tag_sets = Map::default();
        for site in TAGTONE_SITES.iter() {
            let by_weight = || weights.heaviest_first(site.written_tags()).into();
            tag_sets.entry(site.tag_hash()).or_insert_with(by_weight);
            let first = by_id.entry(site.id()).or_insert(site);
            // The linker's order must not decide which of the sites with one ID stands for them.
            if !std::ptr::eq(*first, site) && source_order(site) < source_order(first) {
                *first = site;
            }
        }
        Self {
            sites: OnceCell::new(),
            by_id,
            weights,
            tag_sets,
        }
    }

    /// Every site, by file and line. Of sites that share an ID, only the first is listed.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = &'static Site> + Clone + '_ {
        let sites = self.sites.get_or_init(|| {
            let mut sites: Vec<_> = self.by_id.values().copied().collect();
            sites.sort_by_cached_key(|site| (source_order(site), site.id()));
            sites
        });
        sites.iter().copied()
    }

    /// The site with this ID.
    pub fn get(&self, id: SiteId) -> Option<&'static Site> {
        self.by_id.get(&id).copied()
    }

    /// The sites that have at least these tags.
    pub fn with_tags(&self, tags: &[Tag]) -> impl Iterator<Item = &'static Site> + use<'_> {
        let tags = tags.to_vec();
        self.sites()
            .filter(move |site| tags.iter().all(|tag| site.written_tags().contains(tag)))
    }

    /// The heaviest weight that a `tags!` gives this tag, if any declares it.
    pub fn weight(&self, tag: Tag) -> Option<u32> {
        self.weights.get(tag)
    }

    /// The table in the format of `events.toml`.
    #[inline]
    pub fn to_toml(&self) -> String {
        self.dump().to_toml()
    }

    #[doc(hidden)]
    #[inline]
    pub fn dump(&self) -> Dump {
        let entry = |site: &Site| (site.id(), Entry::new(&site.text(), site.written_tags()));
        Dump::new(self.weights.clone(), TAGTONE_SITES.iter().map(entry))
    }

    #[doc(hidden)]
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    pub(crate) fn by_weight(&self, site: &Site) -> Option<&[Tag]> {
        self.tag_sets.get(&site.tag_hash()).map(|tags| &**tags)
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.sites()).finish()
    }
}
