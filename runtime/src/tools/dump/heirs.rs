//! Which new site each old one has plainly become.

use std::collections::{BTreeMap, BTreeSet, HashMap};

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
    SamePath,
    /// Its module was renamed.
    SameTypeAndName,
    /// It was moved, or renamed.
    SameNameOrParent,
    /// No other with such a site came or went.
    OnlyOne,
}

/// Two families fit if they share one of these: a mode, the ID of tags, and parts of a path.
type Mark<'a> = (Mode, u64, [&'a str; 2]);

impl Sign {
    fn marks<'a>(self, likeness: &Likeness<'a>) -> Vec<Mark<'a>> {
        let (parent, name) = likeness
            .item
            .rsplit_once("::")
            .unwrap_or(("", likeness.item));
        let parts = match self {
            Self::SamePath => vec![[parent, name]],
            Self::SameTypeAndName => vec![[parent.rsplit("::").next().unwrap_or_default(), name]],
            Self::SameNameOrParent => vec![["", name], [parent, ""]],
            Self::OnlyOne => vec![["", ""]],
        };
        let mark = |parts| (likeness.mode, likeness.tags.id(), parts);
        parts.into_iter().map(mark).collect()
    }
}

impl Succession {
    pub fn of(old: &Program, new: &Program, overrides: &BTreeMap<SiteId, Override>) -> Self {
        let mut succession = Self::default();
        let (mut gone, mut fresh) = (families(old, new), families(new, old));
        let unlisted = overrides.iter().filter(|(id, _)| old.get(**id).is_none());
        let mut lost = remembered(unlisted);
        // With no old list, an override that has lost its site shows that its twins have shifted.
        let is_lost = |twin: &Member| new.get(twin.id).is_none();
        lost.retain(|likeness, twins| {
            // But a sole site that is now pinned is still that site.
            if let ([was], Some([now])) = (&twins[..], fresh.get(likeness).map(Vec::as_slice))
                && now.is_pinned()
                && !gone.contains_key(likeness)
                && !overrides.contains_key(&now.id)
                && likeness.ordinal(was.id) == Some(0)
            {
                succession.heirs.insert(was.id, now.id);
                fresh.remove(likeness);
                return false;
            }
            if fresh.contains_key(likeness)
                && !gone.contains_key(likeness)
                && twins.iter().any(is_lost)
            {
                succession.doubtful.extend(twins.iter().map(|twin| twin.id));
            }
            // After a gap, nothing says how many twins there were.
            let run = twins
                .iter()
                .enumerate()
                .take_while(|(index, twin)| likeness.ordinal(twin.id) == Some(*index));
            twins.truncate(run.count());
            !fresh.contains_key(likeness) && !twins.is_empty()
        });
        gone.retain(|likeness, twins| {
            let now = fresh.remove(likeness);
            now.inspect(|now| succession.link(twins, now)).is_none()
        });

        let signs = [Sign::SameTypeAndName, Sign::SameNameOrParent, Sign::OnlyOne];
        for sign in signs {
            succession.match_up(&mut gone, &mut fresh, sign, |old, _| sign.marks(old));
        }
        // The programmer has written a `retag` into the source by hand.
        succession.match_up(&mut gone, &mut fresh, Sign::SamePath, |old, twins| {
            let retags = twins
                .iter()
                .filter_map(|twin| overrides.get(&twin.id)?.retag.clone());
            retags
                .flat_map(|tags| {
                    Sign::SamePath.marks(&Likeness {
                        tags,
                        ..old.clone()
                    })
                })
                .collect()
        });
        // These may have lost their sites long ago, so a new site needs more than the same tags.
        for sign in [Sign::SameTypeAndName, Sign::SameNameOrParent] {
            succession.match_up(&mut lost, &mut fresh, sign, |old, _| sign.marks(old));
        }
        let Self { heirs, doubtful } = &mut succession;
        heirs.retain(|from, _| !doubtful.contains(from));
        succession
    }

    /// Whether any override could have to move.
    pub fn is_change(&self) -> bool {
        !self.doubtful.is_empty() || self.heirs.iter().any(|(from, to)| from != to)
    }

    fn link(&mut self, old: &[Member], new: &[Member]) {
        for (from, to) in pair(old, new) {
            // Sites that shared a name have parted.
            if self.heirs.insert(from, to).is_some_and(|other| other != to) {
                self.doubtful.insert(from);
            }
        }
        let unpaired = old.iter().filter(|twin| !self.heirs.contains_key(&twin.id));
        self.doubtful.extend(unpaired.map(|twin| twin.id));
    }

    /// Links, and takes out, the families that fit each other and no third. `sign` gives the marks
    /// of the new ones.
    fn match_up<'a>(
        &mut self,
        gone: &mut Families<'a>,
        fresh: &mut Families<'a>,
        sign: Sign,
        old_marks: impl Fn(&Likeness<'a>, &[Member]) -> Vec<Mark<'a>>,
    ) {
        let mut bearers = HashMap::<_, [Vec<_>; 2]>::new();
        let old = gone
            .iter()
            .map(|(old, twins)| (0, old, old_marks(old, twins)));
        for (side, likeness, marks) in old.chain(fresh.keys().map(|new| (1, new, sign.marks(new))))
        {
            marks
                .into_iter()
                .for_each(|mark| bearers.entry(mark).or_default()[side].push(likeness));
        }
        let only = |side: usize, marks: Vec<Mark<'a>>| {
            let mut all = marks.iter().flat_map(|mark| &bearers[mark][side]);
            all.next()
                .filter(|&first| all.all(|other| other == first))
                .copied()
        };
        let pairs = gone.iter().filter_map(|(old, twins)| {
            let new = only(1, old_marks(old, twins))?;
            only(0, sign.marks(new))?;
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
            let likeness = Likeness {
                tags: tags.clone(),
                mode,
                item,
            };
            Some((likeness.ordinal(id)?, likeness, id))
        })
    });
    let mut families = Families::new();
    for (_, likeness, id) in known.collect::<BTreeSet<_>>() {
        families
            .entry(likeness)
            .or_default()
            .push(Member { id, entry: None });
    }
    families
}
