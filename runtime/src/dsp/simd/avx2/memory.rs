//! Unaligned loads and stores of whole registers. The intrinsics for these check their pointers
//! through several calls in a debug build, which would be half of its mixing.

#[repr(C, packed)]
struct Unaligned<V>(V);

/// # Safety
/// `from` has the bytes of a `V`.
#[inline(always)]
pub(super) unsafe fn load<V: Copy, T>(from: *const T) -> V {
    // SAFETY: the caller vouches for it, and any address is aligned for `Unaligned`.
    unsafe { (*(from as *const Unaligned<V>)).0 }
}

/// # Safety
/// `to` has room for a `V`.
#[inline(always)]
pub(super) unsafe fn store<V: Copy, T>(to: *mut T, value: V) {
    // SAFETY: as above.
    unsafe { (*(to as *mut Unaligned<V>)).0 = value }
}
