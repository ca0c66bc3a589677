//! Tags that are known only at run time.

use tagtone_registry::Tag;

/// What `with` takes: a [`Tag`], an `Option<Tag>`, an array, slice or `Vec` of tags, or a type of your own.
///
/// ```
/// use tagtone::prelude::*;
/// use tagtone::{AsTags, Tag};
///
/// enum Ground { Meadow, Beach }
///
/// impl AsTags for Ground {
///     fn as_tags(&self) -> &[Tag] {
///         match self {
///             Self::Meadow => &[GRASS],
///             Self::Beach => &[SAND, WATER],
///         }
///     }
/// }
///
/// let fired = tagtone::record(|| audio_event!(FOOTSTEP; with = Ground::Beach));
/// assert!(fired.contains(&[FOOTSTEP, SAND, WATER]));
/// ```
#[diagnostic::on_unimplemented(
    message = "`with` takes a `Tag`, or an array or slice of them, not `{Self}`",
    label = "not tags",
    note = "`Tag::named(\"grass\")` makes a tag from a string",
    note = "a type of your own can implement `tagtone::AsTags`"
)]
pub trait AsTags {
    /// The tags that this stands for.
    fn as_tags(&self) -> &[Tag];
}

macro_rules! as_tags {
    ($([$($generics:tt)*] $type:ty => |$this:ident| $tags:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> AsTags for $type {
            #[inline]
            fn as_tags(&self) -> &[Tag] {
                let $this = self;
                $tags
            }
        }
    )*};
}

as_tags! {
    [] Tag => |tag| std::slice::from_ref(tag);
    // Not generic, so that a bare `None` needs no type.
    [] Option<Tag> => |tag| tag.as_slice();
    [] [Tag] => |tags| tags;
    [const N: usize] [Tag; N] => |tags| tags;
    [] Vec<Tag> => |tags| tags;
    [T: AsTags + ?Sized] &T => |tags| T::as_tags(tags);
    [T: AsTags + ?Sized] &mut T => |tags| T::as_tags(tags);
    [T: AsTags + ?Sized] Box<T> => |tags| T::as_tags(tags);
    [T: AsTags + ?Sized] std::sync::Arc<T> => |tags| T::as_tags(tags);
}
