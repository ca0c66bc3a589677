//! Real-time priority for the audio thread on Linux. On Windows cpal raises it, and on macOS the
//! system does. Each function is a few system calls on the calling thread, and never waits.
#![allow(unsafe_code)]

use libc::{SCHED_OTHER, SCHED_RESET_ON_FORK, SCHED_RR, c_int, rlimit};

/// Above all ordinary threads, and below the sound servers and the kernel's interrupts.
const PRIORITY: c_int = 10;
const RAISED: c_int = SCHED_RR | SCHED_RESET_ON_FORK;

/// Does nothing where it is not allowed, or where the player has chosen another policy.
pub(super) fn raise() {
    let limit = |resource| {
        let mut limit = rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointer is to a live `rlimit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur
    };
    // Under that limit, the kernel would kill the game if the mixer fell behind for long.
    if policy() & !SCHED_RESET_ON_FORK != SCHED_OTHER
        || limit(libc::RLIMIT_RTTIME) != libc::RLIM_INFINITY
    {
        return;
    }
    let priority = match c_int::try_from(limit(libc::RLIMIT_RTPRIO)) {
        Ok(allowed @ 1..PRIORITY) => allowed,
        // A privileged process may pass a limit of 0.
        _ => PRIORITY,
    };
    set(RAISED, priority);
}

/// Undoes [`raise`].
pub(super) fn lower() {
    if policy() == RAISED {
        // Only a privileged process may clear the flag.
        set(SCHED_OTHER | SCHED_RESET_ON_FORK, 0);
    }
}

fn policy() -> c_int {
    // SAFETY: it takes no pointer. On Linux, 0 is the calling thread.
    unsafe { libc::sched_getscheduler(0) }
}

fn set(policy: c_int, priority: c_int) {
    // SAFETY: `sched_param` is plain numbers, whose set differs between C libraries.
    let mut param: libc::sched_param = unsafe { std::mem::zeroed() };
    param.sched_priority = priority;
    // SAFETY: the pointer is to a live `sched_param`.
    unsafe { libc::sched_setscheduler(0, policy, &param) };
}
