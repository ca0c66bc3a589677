//! A bundle, or one file, on a web server.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::OnceLock;

use super::bounded::read_bounded;
use super::bundle::{self, INDEX};
use super::fetched::{self, Address};
use super::{Files, Listed, Reader, decode_lossily};
use crate::limits;

pub(crate) struct ServedBundle {
    root: String,
    /// The size and the version of each file. The index is read once.
    listed: OnceLock<HashMap<String, (u64, u64)>>,
}

impl ServedBundle {
    pub fn new(address: &Path) -> Self {
        let address = address.to_string_lossy();
        Self {
            root: match address.is_empty() || address.ends_with('/') {
                true => address.into(),
                false => format!("{address}/"),
            },
            listed: OnceLock::new(),
        }
    }

    fn address(&self, path: &str) -> Address {
        let listed = self.listed.get().and_then(|listed| listed.get(path));
        Address {
            root: self.root.clone(),
            path: path.into(),
            version: listed.map(|file| file.1),
        }
    }

    fn listed(&self) -> Result<&HashMap<String, (u64, u64)>, String> {
        if let Some(listed) = self.listed.get() {
            return Ok(listed);
        }
        let (address, mend) = (self.address(INDEX), "`tagtone bundle` writes it");
        let bytes = read_bounded(|| fetched::open(&address), 0, limits::INDEX_BYTES);
        let bytes = bytes.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => format!("`{address}` is missing: {error}; {mend}"),
            _ => format!("`{address}` cannot be read: {error}"),
        })?;
        let files = bundle::parse(&decode_lossily(bytes).0);
        let files = files.map_err(|cause| format!("`{address}` {cause}; {mend}"))?;
        let entry = |file: Listed| (file.path, (file.bytes, file.version));
        Ok((self.listed).get_or_init(|| files.into_iter().map(entry).collect()))
    }
}

impl Files for ServedBundle {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let listed = self
            .listed()?
            .iter()
            .map(|(path, &(bytes, version))| Listed {
                path: path.clone(),
                bytes,
                version,
            });
        Ok(listed.collect())
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        fetched::open(&self.address(path))
    }

    fn show(&self, path: &str) -> String {
        self.address(path).to_string()
    }

    #[cfg(feature = "card")]
    fn request(&self, path: &str) -> bool {
        fetched::request(&self.address(path))
    }

    #[cfg(feature = "card")]
    fn request_texts(&self) -> bool {
        if self.listed.get().is_none() && !self.request(INDEX) {
            return false;
        }
        let paths = self.listed().into_iter().flat_map(HashMap::keys);
        let texts =
            paths.filter(|path| super::has_extension(path, "toml") || super::is_table(path));
        texts.filter(|path| !self.request(path)).count() == 0
    }
}

/// One file, whatever path it is asked for.
pub(super) struct ServedFile(Address);

impl ServedFile {
    pub fn new(address: &Path) -> Self {
        Self(Address::lone(&address.to_string_lossy()))
    }
}

impl Files for ServedFile {
    fn list(&self) -> Result<Vec<Listed>, String> {
        Ok(Vec::new())
    }

    fn open(&self, _: &str) -> io::Result<Box<dyn Reader>> {
        fetched::open(&self.0)
    }

    fn show(&self, _: &str) -> String {
        self.0.to_string()
    }

    #[cfg(feature = "card")]
    fn request(&self, _: &str) -> bool {
        fetched::request(&self.0)
    }
}
