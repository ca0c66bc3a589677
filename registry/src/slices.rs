//! The slices that the linker fills, and the one macro that adds to them.

#[cfg(not(target_family = "wasm"))]
mod linked {
    #![allow(unsafe_code, reason = "linkme declares the sections' bounds")]

    pub use linkme;

    /// Every site of the program, in no order.
    #[linkme::distributed_slice]
    pub static TAGTONE_SITES: [crate::Site];

    /// The text of every tag declaration, in no order.
    #[linkme::distributed_slice]
    pub static TAGTONE_TAGS: [&'static str];

    /// Makes a `static` an element of one of the slices.
    #[macro_export]
    macro_rules! register {
        ($slice:ident, $($item:tt)*) => {
            #[$crate::slices::linkme::distributed_slice($crate::slices::$slice)]
            #[linkme(crate = $crate::slices::linkme)]
            $($item)*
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
