//! Files from the web, in a browser's worklet. A job asks for its files, the page fetches them, and the
//! job begins once each has arrived or failed. So opening one never waits.
#![cfg_attr(
    not(feature = "card"),
    allow(dead_code, reason = "only the worklet has files fetched")
)]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::Duration;

use super::Reader;
use crate::limits;
use crate::sys::browser::{self, Parcel};
use crate::sys::time::Instant;

/// How long a failure stands before the file is fetched again: at first, and at most. It doubles.
const BACK_OFF: [Duration; 2] = [Duration::from_secs(4), Duration::from_secs(128)];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Address {
    /// As the game gave it. That of a bundle ends in `/`.
    pub root: String,
    /// Within the bundle, as its index has it.
    pub path: String,
    pub version: Option<u64>,
}

impl Address {
    /// Of a file that is in no bundle.
    pub fn lone(address: &str) -> Self {
        Self {
            root: address.into(),
            path: String::new(),
            version: None,
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.root, self.path)
    }
}

pub(crate) struct Failure {
    pub cause: String,
    pub is_missing: bool,
}

enum State {
    Asked,
    Here(Arc<Parcel>),
    Failed(Failure),
}

struct Entry {
    state: State,
    /// When it was last opened or, if it has failed, first. Until then, it is kept for whoever asked.
    opened_at: Option<Instant>,
    back_off: Duration,
}

#[derive(Default)]
struct Store {
    entries: BTreeMap<Address, Entry>,
    requests: Vec<Address>,
    arrivals: u64,
}

thread_local! {
    static STORE: RefCell<Store> = RefCell::default();
}

/// Has the file fetched, unless that is done. Returns whether it has arrived or failed.
pub(crate) fn request(address: &Address) -> bool {
    STORE.with_borrow_mut(|store| {
        let back_off = match store.entries.get(address) {
            None => BACK_OFF[0],
            Some(&Entry {
                state: State::Failed(_),
                opened_at: Some(at),
                back_off,
            }) if at.elapsed() > back_off => BACK_OFF[1].min(2 * back_off),
            Some(entry) => return !matches!(entry.state, State::Asked),
        };
        let (state, opened_at) = (State::Asked, None);
        (store.entries).insert(
            address.clone(),
            Entry {
                state,
                opened_at,
                back_off,
            },
        );
        store.requests.push(address.clone());
        false
    })
}

pub(crate) fn open(address: &Address) -> io::Result<Box<dyn Reader>> {
    STORE.with_borrow_mut(|store| match store.entries.get_mut(address) {
        Some(Entry {
            state: State::Here(parcel),
            opened_at,
            ..
        }) => {
            *opened_at = Some(Instant::now());
            let (parcel, position) = (parcel.clone(), 0);
            Ok(Box::new(Open { parcel, position }) as _)
        }
        Some(Entry {
            state: State::Failed(failure),
            opened_at,
            ..
        }) => {
            opened_at.get_or_insert_with(Instant::now);
            let kind = match failure.is_missing {
                true => io::ErrorKind::NotFound,
                false => io::ErrorKind::Other,
            };
            Err(io::Error::new(kind, &*failure.cause))
        }
        _ if browser::is_worklet() => Err(io::Error::other("it has not been fetched")),
        _ => Err(io::Error::other(
            "in a browser, only `init` and `Builder::build` fetch files; use `embed!`",
        )),
    })
}

/// Unless it is on its way.
pub(crate) fn forget(address: &Address) {
    let is_kept =
        |own: &Address, entry: &mut Entry| own != address || matches!(entry.state, State::Asked);
    STORE.with_borrow_mut(|store| store.entries.retain(is_kept));
}

pub(crate) fn take_requests() -> Vec<Address> {
    STORE.with_borrow_mut(|store| std::mem::take(&mut store.requests))
}

pub(crate) fn deliver(address: Address, file: Result<Parcel, Failure>) {
    STORE.with_borrow_mut(|store| {
        store.make_room();
        store.arrivals += 1;
        if let Some(entry) = store.entries.get_mut(&address) {
            entry.state = file.map(Arc::new).map_or_else(State::Failed, State::Here);
        }
    });
}

/// Grows whenever a file has arrived or failed.
pub(crate) fn arrivals() -> u64 {
    STORE.with_borrow(|store| store.arrivals)
}

impl Store {
    /// Forgets the files that were opened longest ago, but none that is open.
    fn make_room(&mut self) {
        let idle = self
            .entries
            .iter()
            .filter_map(|(address, entry)| match &entry.state {
                State::Here(parcel) if Arc::strong_count(parcel) == 1 => {
                    Some((entry.opened_at?, address, parcel.len()))
                }
                _ => None,
            });
        let mut idle = Vec::from_iter(idle);
        let mut bytes: u64 = idle.iter().map(|file| file.2 as u64).sum();
        if bytes <= limits::FETCHED_BYTES {
            return;
        }
        idle.sort_unstable();
        let unwanted = idle.into_iter().map_while(|(_, address, length)| {
            let is_over = bytes > limits::FETCHED_BYTES / 4 * 3;
            bytes -= length as u64;
            is_over.then(|| address.clone())
        });
        for address in Vec::from_iter(unwanted) {
            self.entries.remove(&address);
        }
    }
}

struct Open {
    parcel: Arc<Parcel>,
    position: u64,
}

impl Read for Open {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.parcel).read(self.position.try_into().unwrap_or(usize::MAX), buffer);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Open {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(by) => (self.parcel.len() as u64).checked_add_signed(by),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
