//! What goes between the page and the worklet as its address. Both run one module, so its constants and
//! its functions are at the same places in each.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::Arc;

use tagtone_registry::Site;

use super::wire::Wire;
use crate::assets::files::Embedded;

impl Wire for &'static Site {
    fn put(&self, out: &mut Vec<u8>) {
        ptr::from_ref(*self).expose_provenance().put(out);
    }

    fn take(from: &mut &[u8]) -> Self {
        // SAFETY: only the macros make sites, each as a `static` that never changes.
        unsafe { &*ptr::with_exposed_provenance(usize::take(from)) }
    }
}

impl Wire for Embedded {
    fn put(&self, out: &mut Vec<u8>) {
        self.name.to_owned().put(out);
        (self.files.as_ptr().expose_provenance(), self.files.len()).put(out);
    }

    fn take(from: &mut &[u8]) -> Self {
        let (name, (address, length)) = (String::take(from).leak(), Wire::take(from));
        // SAFETY: `embed!` and the starter catalog make their lists as constants.
        let files =
            unsafe { &*ptr::slice_from_raw_parts(ptr::with_exposed_provenance(address), length) };
        Self::new(name, files)
    }
}

/// Makes the worklet's own copy of a factory of the game's.
#[derive(Debug)]
pub(crate) struct Twin<T> {
    pub name: Arc<str>,
    make: fn(&str) -> T,
}

/// Wraps a closure of the game's as a factory.
pub(crate) trait Wraps<F> {
    fn wrap(name: &str, closure: F) -> Self;
}

impl<T> Twin<T> {
    /// None if the closure captures anything, since that lies in the page's memory.
    pub fn of<F>(name: &str, _: &F) -> Option<Self>
    where
        T: Wraps<F>,
    {
        let is_bare = size_of::<F>() == 0 && !std::mem::needs_drop::<F>();
        is_bare.then(|| Self {
            name: name.into(),
            // SAFETY: the type has a value, no bytes, and nothing to drop.
            make: |name| T::wrap(name, unsafe { ptr::dangling::<F>().read() }),
        })
    }

    pub(super) fn make(&self) -> Arc<T> {
        Arc::new((self.make)(&self.name))
    }
}

impl<T> Clone for Twin<T> {
    fn clone(&self) -> Self {
        Self {
            name: self.name.clone(),
            make: self.make,
        }
    }
}

impl<T> Wire for Twin<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.name.put(out);
        (self.make as usize).put(out);
    }

    fn take(from: &mut &[u8]) -> Self {
        Self {
            name: Wire::take(from),
            // SAFETY: this is the index of a function of this type, in the module's table.
            make: unsafe { std::mem::transmute::<usize, fn(&str) -> T>(usize::take(from)) },
        }
    }
}
