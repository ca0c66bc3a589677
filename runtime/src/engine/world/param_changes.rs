//! Takes the params that the game sets, and tells which have changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use super::space::Space;
use crate::catalog::Catalog;
use crate::command::ParamChange;
use crate::diagnostic::did_you_mean;
use crate::fire::event::EmitterId;
use crate::limits;
use crate::sys::log;
use crate::units::Seconds;

/// The game's params that have changed, and the emitters with one that has.
#[derive(Default)]
pub(crate) struct Changed {
    pub names: BTreeSet<Arc<str>>,
    pub emitters: BTreeSet<EmitterId>,
}

/// How a param that the catalog smooths gets to a new value.
pub(crate) enum ParamEntry {
    Smooth,
    /// Smoothly, unless it had no value there before.
    FirstAtOnce,
    AtOnce,
}

#[derive(Default)]
pub(super) struct ParamChanges {
    /// Set since [`Self::take`].
    set: Changed,
    /// Still on their way at `as_of`.
    moving: Changed,
    as_of: Seconds,
    /// The names that have been looked for in the catalog.
    checked: HashSet<Arc<str>>,
    has_warned_of_room: bool,
}

impl ParamChanges {
    pub fn set(
        &mut self,
        ParamChange { on, name, value }: ParamChange,
        entry: ParamEntry,
        space: &mut Space,
        (catalog, now): (&Catalog, Seconds),
    ) {
        let Some(value) = value else { return };
        let (first, smooth) = match (entry, catalog.tables.param_smooth(&name)) {
            (ParamEntry::Smooth, smooth) => (space.game_param(&name, catalog, now), smooth),
            (ParamEntry::FirstAtOnce, smooth) => (value, smooth),
            (ParamEntry::AtOnce, _) => (value, Seconds::ZERO),
        };
        let (params, most) = match on {
            Some(emitter) => (&mut space.emitter_mut(emitter).params, limits::PARAMS),
            None => (&mut space.game_params, limits::GAME_PARAMS),
        };
        if !params.has_room(&name, most) {
            if !std::mem::replace(&mut self.has_warned_of_room, true) {
                let owner = on.map_or("the game", |_| "an emitter");
                log::warn(format_args!(
                    "the param `{name}` is ignored, since {owner} has {most} already"
                ));
            }
        } else if params.set(&name, [first, value], now, smooth) {
            match on {
                Some(emitter) => self.set.emitters.insert(emitter),
                None => self.set.names.insert(name),
            };
        }
    }

    /// Warns, once, of a name that the catalog does not use.
    pub fn check_name(&mut self, name: &Arc<str>, catalog: &Catalog) {
        let is_new = self.checked.len() < limits::GAME_PARAMS && self.checked.insert(name.clone());
        if is_new && catalog.param_names().all(|known| known != &**name) {
            let mend = did_you_mean(name, catalog.param_names());
            let mend = mend.unwrap_or_else(|| format!("add `[param.{name}]`"));
            log::warn(format_args!(
                "the game sets the param `{name}`, which the catalog does not use: {mend}"
            ));
        }
    }

    /// What has another value now than at the last call.
    pub fn take(&mut self, space: &Space, now: Seconds) -> Changed {
        let mut changed = std::mem::take(&mut self.set);
        if std::mem::replace(&mut self.as_of, now) != now {
            changed.names.append(&mut self.moving.names);
            changed.emitters.append(&mut self.moving.emitters);
        }
        if !changed.names.is_empty() {
            self.moving.names = space.game_params.moving(now).cloned().collect();
        }
        let is_moving = |&&emitter: &&EmitterId| space.body(Some(emitter)).params.is_moving(now);
        (self.moving.emitters).extend(changed.emitters.iter().filter(is_moving));
        changed
    }

    pub fn is_busy(&self) -> bool {
        !self.moving.names.is_empty() || !self.moving.emitters.is_empty()
    }
}
