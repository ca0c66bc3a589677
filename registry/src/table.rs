//! The table of the running program's sites and tags, built at first use.

use std::collections::HashMap;
use std::fmt;

use once_cell::sync::Lazy;

use crate::dump::{Dump, Entry, Weights};
use crate::record::TagText;
use crate::slices::{TAGTONE_SITES, TAGTONE_TAGS};
use crate::{Site, SiteId, Tag};

/// Every site and tag that was compiled into the program, fired or not.
pub struct Registry {
    /// One site for each ID, in the order of the source.
    sites: Vec<&'static Site>,
    by_id: HashMap<SiteId, &'static Site>,
    weights: Weights,
    /// Each set of tags that a site has, by its hash, heaviest first.
    tag_sets: HashMap<u64, Box<[Tag]>>,
}

/// The table of every site in the program.
///
/// A dependency that the program never names is not linked, and so has no sites here;
/// `use dependency as _;` mends that.
pub fn registry() -> &'static Registry {
    static REGISTRY: Lazy<Registry> = Lazy::new(Registry::collect);
    &REGISTRY
}

impl Registry {
    fn collect() -> Self {
        let declarations = TAGTONE_TAGS.iter().filter_map(|text| TagText::parse(text));
        let weights: Weights = declarations.map(|text| (text.tag, text.weight)).collect();

        let mut sites: Vec<&Site> = TAGTONE_SITES.iter().collect();
        // The linker's order must not decide which of the sites with one ID stands for them.
        sites.sort_by_cached_key(|site| {
            let text = site.text();
            (
                text.file,
                text.line,
                text.column,
                text.item,
                text.mode,
                site.tag_hash(),
            )
        });

        let mut by_id = HashMap::with_capacity(sites.len());
        let mut tag_sets = HashMap::new();
        sites.retain(|&site| {
            let by_weight = || weights.heaviest_first(site.written_tags()).into();
            tag_sets.entry(site.tag_hash()).or_insert_with(by_weight);
            std::ptr::eq(*by_id.entry(site.id()).or_insert(site), site)
        });
        Self {
            sites,
            by_id,
            weights,
            tag_sets,
        }
    }

    /// Every site, by file and line. Of sites that share an ID, only the first is listed.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = &'static Site> + Clone + '_ {
        self.sites.iter().copied()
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
    pub fn to_toml(&self) -> String {
        self.dump().to_toml()
    }

    #[doc(hidden)]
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
