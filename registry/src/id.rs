//! The stable identity of a call site.

use std::fmt;
use std::str::FromStr;

use crate::{Mode, hash};

/// A call site's stable identity: 64 bits, shown as 16 hex digits.
///
/// ```
/// # use tagtone_registry::SiteId;
/// let id: SiteId = "3fa1c2d4e5f60718".parse()?;
/// assert_eq!(id.to_string(), "3fa1c2d4e5f60718");
/// # Ok::<(), tagtone_registry::ParseSiteIdError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SiteId(u64);

impl SiteId {
    /// The ID of every site that is pinned with `name = "..."` to this name.
    pub const fn named(name: &str) -> Self {
        Self(hash::text(name))
    }

    /// The ID of a site with no name. `module` and `tags` are hashes.
    #[doc(hidden)]
    pub const fn placed(module: u64, item: &str, mode: Mode, ordinal: &str, tags: u64) -> Self {
        let place = hash::joined(&[item, "\n", mode.as_str(), "\n", ordinal]);
        Self(hash::chain(hash::chain(module, place), tags))
    }

    /// The ID with these bits.
    pub const fn from_u64(bits: u64) -> Self {
        Self(bits)
    }

    /// The bits of this ID.
    pub const fn as_u64(self) -> u64 {
        self.0
    }
}

impl fmt::Display for SiteId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for SiteId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SiteId({self})")
    }
}

impl FromStr for SiteId {
    type Err = ParseSiteIdError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // `from_str_radix` alone would take a sign, and fewer digits.
        let is_id = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        match u64::from_str_radix(text, 16) {
            Ok(bits) if is_id => Ok(Self(bits)),
            _ => Err(ParseSiteIdError(text.to_owned())),
        }
    }
}

/// A text is not a [`SiteId`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseSiteIdError(String);

impl fmt::Display for ParseSiteIdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not a site ID, which is 16 hex digits", self.0)
    }
}

impl std::error::Error for ParseSiteIdError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sixteen_hex_digits_are_an_id() {
        assert_eq!("00000000000000FF".parse(), Ok(SiteId(255)));
        assert_eq!(SiteId(255).to_string(), "00000000000000ff");
        for text in ["ff", "+00000000000000f", "00000000000000fg", ""] {
            assert!(text.parse::<SiteId>().is_err(), "{text}");
        }
    }
}
