//! Work that all cores share.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;

use super::lock::lock;

/// Keeps the items' order. One item needs no thread, and a thread that cannot start is done without.
pub(crate) fn map<T, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let count = items.len();
    if count < 2 {
        return items.map(work).collect();
    }
    let items = Mutex::new(items.enumerate());
    let work = || {
        let items = std::iter::from_fn(|| lock(&items).next());
        BTreeMap::from_iter(items.map(|(index, item)| (index, work(item))))
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let (others, mut results) = (
            Vec::from_iter((1..cores.min(count)).filter_map(spawn)),
            work(),
        );
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results.into_values().collect()
    })
}
