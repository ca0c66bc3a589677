//! The values of params, each on its way to the last that was set.

use std::sync::Arc;

use crate::units::Seconds;

/// A straight ramp.
#[derive(Clone, Copy, Debug)]
struct Glide {
    from: f32,
    to: f32,
    until: Seconds,
    length: Seconds,
}

impl Glide {
    fn at(&self, now: Seconds) -> f32 {
        match now < self.until {
            true => {
                let (left, to) = ((self.until - now).0 / self.length.0, f64::from(self.to));
                (to + (f64::from(self.from) - to) * left.min(1.0)) as f32
            }
            false => self.to,
        }
    }
}

/// Those of the game, of an emitter or of a sound, in the order of their names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Params(Vec<(Arc<str>, Glide)>);

impl Params {
    fn find(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|param| (*param.0).cmp(name))
    }

    #[inline]
    pub fn get(&self, name: &str, now: Seconds) -> Option<f32> {
        Some(self.0[self.find(name).ok()?].1.at(now))
    }

    /// Whether it has this one, or fewer than `most`.
    pub fn has_room(&self, name: &str, most: usize) -> bool {
        self.0.len() < most || self.find(name).is_ok()
    }

    /// Goes to `to` within `length`: from its present value, or else from `first`. Returns whether
    /// that is a change.
    pub fn set(
        &mut self,
        name: &str,
        [first, to]: [f32; 2],
        now: Seconds,
        length: Seconds,
    ) -> bool {
        let (until, found) = (now + length, self.find(name));
        let glide = |from| Glide {
            from,
            to,
            until,
            length,
        };
        match found.map(|index| &mut self.0[index].1) {
            Ok(old) if old.to == to => return false,
            Ok(old) => *old = glide(old.at(now)),
            Err(index) => self.0.insert(index, (name.into(), glide(first))),
        }
        true
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|param| &*param.0)
    }

    /// Those that have moved since this time.
    pub fn moving(&self, since: Seconds) -> impl Iterator<Item = &Arc<str>> {
        let moving = self.0.iter().filter(move |param| since < param.1.until);
        moving.map(|param| &param.0)
    }

    pub fn is_moving(&self, since: Seconds) -> bool {
        self.moving(since).next().is_some()
    }
}
