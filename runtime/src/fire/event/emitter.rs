//! The identity of a game object that makes sound.

use std::fmt;

/// A game object that makes sound. Any integer converts to one, so games use the IDs they have.
///
/// ```
/// # use tagtone::EmitterId;
/// assert_eq!(EmitterId::from(7_u8), EmitterId::new(7));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EmitterId(u64);

impl EmitterId {
    /// The emitter with this number.
    pub const fn new(id: u64) -> Self {
        Self(id)
    }

    /// The emitter's number. A negative one reads as its two's complement.
    pub const fn as_u64(self) -> u64 {
        self.0
    }
}

/// What `on` takes: all that converts into an [`EmitterId`], and types that a third crate adds.
///
/// For a type of your own, implement `From`. Rust forbids that for an engine's type, so implement
/// this trait with any type of your own as `Via`. Callers never name it.
///
/// ```
/// use std::net::Ipv4Addr;
/// use tagtone::prelude::*;
/// use tagtone::{EmitterId, IntoEmitter};
///
/// struct Mine;
///
/// impl IntoEmitter<Mine> for Ipv4Addr {
///     fn into_emitter(self) -> EmitterId {
///         self.to_bits().into()
///     }
/// }
///
/// let fired = tagtone::record(|| audio_event!(VOICE; on = Ipv4Addr::new(0, 0, 0, 7)));
/// assert_eq!(fired[0].on(), Some(EmitterId::new(7)));
/// ```
#[diagnostic::on_unimplemented(
    message = "`on` takes an integer, or what converts into an `EmitterId`, not `{Self}`",
    label = "not an emitter"
)]
pub trait IntoEmitter<Via = ()> {
    /// The emitter that this stands for.
    fn into_emitter(self) -> EmitterId;
}

#[diagnostic::do_not_recommend]
impl<T: Into<EmitterId>> IntoEmitter for T {
    #[inline]
    fn into_emitter(self) -> EmitterId {
        self.into()
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for EmitterId {
            #[inline]
            fn from(id: $integer) -> Self {
                Self(id as u64)
            }
        }
    )*};
}

from_integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

/// A number that does not fit 64 bits, such as a UUID, is hashed.
impl From<u128> for EmitterId {
    fn from(id: u128) -> Self {
        Self(id as u64 ^ tagtone_registry::hash::mix((id >> 64) as u64))
    }
}

impl From<i128> for EmitterId {
    fn from(id: i128) -> Self {
        i64::try_from(id).map_or_else(|_| Self::from(id as u128), Self::from)
    }
}

impl fmt::Display for EmitterId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
