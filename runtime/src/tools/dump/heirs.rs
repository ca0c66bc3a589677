//! Which new site each old one has plainly become.

use std::collections::{BTreeMap, BTreeSet};

use tagtone_registry::{Mode, SiteId};

use super::family::{Families, Likeness, Member, families, pair};
use crate::tools::Program;
use crate::tools::edit::Override;
use crate::tools::program::parse_was;

#[derive(Default)]
pub(super) struct Succession {
    pub heirs: BTreeMap<SiteId, SiteId>,
    /// Old sites that cannot be told from a twin that came or went.
    pub doubtful: BTreeSet<SiteId>,
}

/// The signs that an item is an earlier one, the surest first.
#[derive(Clone, Copy)]
enum Sign {
    /// Its site was pinned, or lost its name.
    SamePath,
    /// Its module was renamed.
    SameTypeAndName,
    /// It was moved, or renamed.
    SameNameOrParent,
    /// No other with such a site came or went.
    OnlyOne,
}

impl Sign {
    fn holds(self, old: &str, new: &str) -> bool {
        let same_end = |parts| {
            old.rsplit("::")
                .take(parts)
                .eq(new.rsplit("::").take(parts))
        };
        match self {
            Self::SamePath => old == new,
            Self::SameTypeAndName => same_end(2),
            Self::SameNameOrParent => {
                same_end(1) || old.rsplit("::").skip(1).eq(new.rsplit("::").skip(1))
            }
            Self::OnlyOne => true,
        }
    }
}

impl Succession {
    pub fn of(old: &Program, new: &Program, overrides: &BTreeMap<SiteId, Override>) -> Self {
        let mut succession = Self::default();
        let (mut gone, mut fresh) = (families(old), families(new));
        gone.retain(|likeness, twins| {
            let now = fresh.remove(likeness);
            now.inspect(|now| succession.link(twins, now)).is_none()
        });
        // A pinned site keeps its ID wherever it goes.
        gone.retain(|likeness, twins| likeness.name.is_none() || new.get(twins[0].id).is_none());
        fresh.retain(|likeness, twins| likeness.name.is_none() || old.get(twins[0].id).is_none());

        let is_alike =
            |old: &Likeness, new: &Likeness| old.mode == new.mode && old.tags == new.tags;
        let signs = [
            Sign::SamePath,
            Sign::SameTypeAndName,
            Sign::SameNameOrParent,
            Sign::OnlyOne,
        ];
        for sign in signs {
            succession.match_up(&mut gone, &mut fresh, |old, _, new| {
                is_alike(old, new) && sign.holds(old.item, new.item)
            });
        }
        // The programmer has written a `retag` into the source by hand.
        succession.match_up(&mut gone, &mut fresh, |old, twins, new| {
            let retag = |twin: &Member| overrides.get(&twin.id)?.retag.as_ref();
            (old.item, old.mode) == (new.item, new.mode)
                && twins.iter().any(|twin| retag(twin) == Some(&new.tags))
        });

        // These may have lost their sites long ago, so a new site needs more than the same tags.
        let is_lost = |id| old.get(id).is_none() && new.get(id).is_none();
        let mut lost = remembered(overrides.iter().filter(|(id, _)| is_lost(**id)));
        for sign in &signs[..3] {
            succession.match_up(&mut lost, &mut fresh, |old, _, new| {
                is_alike(old, new) && sign.holds(old.item, new.item)
            });
        }
        succession
    }

    fn link(&mut self, old: &[Member], new: &[Member]) {
        self.heirs.extend(pair(old, new));
        let unpaired = old.iter().filter(|twin| !self.heirs.contains_key(&twin.id));
        self.doubtful.extend(unpaired.map(|twin| twin.id));
    }

    /// Links, and takes out, the families that fit each other and no third.
    fn match_up<'a>(
        &mut self,
        gone: &mut Families<'a>,
        fresh: &mut Families<'a>,
        fits: impl Fn(&Likeness, &[Member], &Likeness) -> bool,
    ) {
        fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
            items.next().filter(|_| items.next().is_none())
        }
        let pairs = gone.iter().filter_map(|(old, twins)| {
            let new = only(fresh.keys().filter(|new| fits(old, twins, new)))?;
            only(gone.iter().filter(|(old, twins)| fits(old, twins, new)))?;
            Some((old.clone(), new.clone()))
        });
        for (old, new) in pairs.collect::<Vec<_>>() {
            if let Some((old, new)) = gone.remove(&old).zip(fresh.remove(&new)) {
                self.link(&old, &new);
            }
        }
    }
}

/// The sites that these overrides were for, as far as each `was` agrees with its ID.
fn remembered<'a>(overrides: impl Iterator<Item = (&'a SiteId, &'a Override)>) -> Families<'a> {
    const MODES: [Mode; 5] = [
        Mode::Once,
        Mode::Start,
        Mode::Update,
        Mode::Stop,
        Mode::Held,
    ];
    let known = overrides.filter_map(|(&id, site)| {
        let (item, tags) = parse_was(site.was.as_ref()?)?;
        MODES.into_iter().find_map(|mode| {
            let (tags, name) = (tags.clone(), None);
            let likeness = Likeness {
                tags,
                mode,
                item,
                name,
            };
            Some((likeness.ordinal(id)?, likeness, id))
        })
    });
    let mut families = Families::new();
    for (ordinal, likeness, id) in known.collect::<BTreeSet<_>>() {
        let twins = families.entry(likeness).or_default();
        // After a gap, nothing says how many twins there were.
        if ordinal == twins.len() {
            twins.push(Member { id, entry: None });
        }
    }
    families.retain(|_, twins| !twins.is_empty());
    families
}
