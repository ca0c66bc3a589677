//! What the game has supplied for the rules that play `game:NAME`.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::assets::media::Supply;
use crate::diagnostic::did_you_mean;
use crate::sys::log;

#[derive(Default)]
pub(super) struct Supplies {
    by_name: HashMap<Arc<str>, Supply>,
    /// The names that were refused or missed. Each is told once.
    told: HashSet<Arc<str>>,
}

impl Supplies {
    /// Returns whether it was taken. If not, the name keeps what it had.
    pub fn set(&mut self, name: Arc<str>, supply: Result<Supply, String>) -> bool {
        match supply {
            Ok(supply) => drop(self.by_name.insert(name, supply)),
            Err(cause) => {
                if self.told.insert(name.clone()) {
                    log::warn(format_args!("the game's clip `{name}` is ignored: {cause}"));
                }
                return false;
            }
        }
        true
    }

    pub fn get(&self, name: &str) -> Option<&Supply> {
        self.by_name.get(name)
    }

    /// A sound needs it.
    pub fn miss(&mut self, name: &Arc<str>) {
        if self.told.insert(name.clone()) {
            let mut known = Vec::from_iter(self.by_name.keys().map(|known| &**known));
            known.sort_unstable();
            let mend = did_you_mean(name, known).unwrap_or("it is silent until then".into());
            log::warn(format_args!(
                "the game has not supplied `game:{name}`: {mend}"
            ));
        }
    }
}
