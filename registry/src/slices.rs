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

    /// Makes a `static` an element of one of the slices, whose type it must have.
    ///
    /// This is what linkme's attribute expands to, less a check of that type, and compiles in a
    /// fraction of the time. The form is not one that linkme promises, so its version is pinned.
    #[macro_export]
    macro_rules! register {
        ($slice:ident, $item:item) => {
            $crate::slices::$slice! {
                #![linkme_macro = $crate::slices::$slice]
                $item
            }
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

    /// Leaves a `static` as it is.
    #[macro_export]
    macro_rules! register {
        ($slice:ident, $($item:tt)*) => {
            #[allow(unused)]
            $($item)*
        };
    }
}

pub use linked::*;
