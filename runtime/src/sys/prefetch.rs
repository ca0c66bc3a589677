//! Asks for memory that will be wanted soon. A block of a busy mix reads more than the nearer caches
//! hold, so each voice and each sound is far away when its turn comes.

#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let (first, mut offset) = (std::ptr::from_ref(value).cast::<i8>(), 0);
    // A debug build would spend longer here than it saves.
    while offset < size_of_val(value) && !cfg!(debug_assertions) {
        let _line = first.wrapping_add(offset);
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        #[allow(unsafe_code, unused_unsafe, reason = "Rust 1.91 asks for it")]
        // SAFETY: a prefetch has no effect but on speed.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
        offset += 64;
    }
}
