//! How a built-in effect declares itself.

use std::sync::Arc;

use super::{Setup, Unit};
use crate::dsp::Response;

pub(crate) struct Kind {
    /// Its `type`.
    pub name: &'static str,
    /// But for [`MIX`].
    pub numbers: &'static [Number],
    /// Its keys that are no numbers.
    pub others: &'static [&'static str],
    /// The keys of which a table must give one.
    pub needs: &'static [&'static str],
    pub make: fn(&Setup, &Supplies) -> Box<dyn Unit>,
}

#[cfg(feature = "tools")]
impl Kind {
    /// Whether all that it does is told by its response to each frequency.
    pub fn is_filter(&self) -> bool {
        self.needs == ["hz"]
    }
}

/// A key. Those of one name are alike in all kinds.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub name: &'static str,
    pub doc: &'static str,
    pub range: [f64; 2],
    pub unit: &'static str,
    pub default: f32,
    /// Whether a fade goes through it by octaves.
    pub is_pitch: bool,
}

impl Number {
    pub(super) const fn new(
        name: &'static str,
        range: [f64; 2],
        default: f32,
        doc: &'static str,
    ) -> Self {
        Self {
            name,
            doc,
            range,
            unit: "",
            default,
            is_pitch: false,
        }
    }

    pub(super) const fn in_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }
}

pub(crate) const MIX: Number = Number::new(
    "mix",
    [0.0, 1.0],
    1.0,
    "The blend of dry (0) and wet (1) sound.",
);

/// What cannot change while an effect lives.
#[derive(Clone, Default)]
pub(crate) struct Supplies {
    /// The longest delay that it may be set to, in seconds.
    pub longest: f32,
    pub has_sidechain: bool,
    /// None while it loads, or if it is broken.
    pub response: Option<Arc<Response>>,
}
