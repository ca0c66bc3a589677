//! Tags, call sites and the table that the linker builds from them.
//!
//! This crate is a part of Tagtone. Only what `tagtone`
//! re-exports is promised; the rest serves its sibling crates, which pin this version.

#[doc(hidden)]
pub mod dump;
#[doc(hidden)]
pub mod hash;
mod id;
#[doc(hidden)]
pub mod record;
mod site;
#[doc(hidden)]
pub mod slices;
mod table;
mod tag;

pub use id::{ParseSiteIdError, SiteId};
pub use site::{Mode, Site};
pub use table::{Registry, registry};
pub use tag::{ParseTagError, Tag, TagName};

/// The most tags that a site may have, and the most that an event may add with `with`.
pub const MAX_TAGS: usize = 8;

/// The weight of a tag that nothing declares.
pub const UNKNOWN_WEIGHT: u32 = 50;
