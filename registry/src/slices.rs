//! The slices that the linker fills, and the one macro that adds to them.

#[cfg(not(target_family = "wasm"))]
mod linked {
    #![allow(unsafe_code, reason = "linkme declares the sections' bounds")]

    /// Every site of the program, in no order.
    #[linkme::distributed_slice]
    pub static TAGTONE_SITES: [crate::Site];

    /// The text of every tag declaration, in no order.
    #[linkme::distributed_slice]
    pub static TAGTONE_TAGS: [&'static str];

    // For `register!`, since a game does not depend on linkme itself.
    pub use linkme;

    /// Declares a `static` of a slice's own type, as an element of that slice.
    #[macro_export]
    macro_rules! register {
        (site $name:ident = $value:expr) => {
            #[$crate::slices::linkme::distributed_slice($crate::slices::TAGTONE_SITES)]
            #[linkme(crate = $crate::slices::linkme)]
            static $name: $crate::Site = $value;
            #[cfg(all(windows, target_env = "gnu"))]
            $crate::register!(root $name: $crate::Site);
        };
        (tag $name:ident as $export:literal = $value:expr) => {
            #[$crate::slices::linkme::distributed_slice($crate::slices::TAGTONE_TAGS)]
            #[linkme(crate = $crate::slices::linkme)]
            static $name: &::core::primitive::str = $value;
            #[cfg(all(windows, target_env = "gnu"))]
            $crate::register!(root $name: &::core::primitive::str);
        };
        // MinGW's linker drops an element that nothing refers to, even if it is `#[used]`. It keeps
        // every section named `.vectors`, which means nothing to Windows, and all that those refer to.
        (root $name:ident: $type:ty) => {
            const _: () = {
                #[used]
                #[unsafe(link_section = ".vectors")]
                static __TAGTONE_ROOT: &$type = &$name;
            };
        };
    }
}

/// linkme has no support for wasm: sites fire there, and the table stays empty.
#[cfg(target_family = "wasm")]
mod linked {
    /// No site.
    pub static TAGTONE_SITES: [crate::Site; 0] = [];

    /// No tag.
    pub static TAGTONE_TAGS: [&str; 0] = [];

    /// Declares a site's `static`, and an export for a tag. Unlike a section or a constructor, an
    /// export is linked even if nothing else in its module is.
    #[macro_export]
    macro_rules! register {
        (site $name:ident = $value:expr) => {
            static $name: $crate::Site = $value;
        };
        (tag $name:ident as $export:literal = $value:expr) => {
            #[unsafe(export_name = $export)]
            extern "C" fn __tagtone_tag() {}
        };
    }
}

pub use linked::*;
