//! A zip from a stranger. Nothing is ever unpacked to disk, and no size in it is believed.

use std::collections::HashMap;

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use zip::{CompressionMethod, ZipArchive};

use super::shared_reader::SharedReader;
use super::{Files, Listed, Reader, Unpacked, is_hidden};
use crate::limits;
use crate::sys::lock::lock;
use crate::sys::slices;

pub(super) struct Zip {
    shown: PathBuf,
    archive: ZipArchive<SharedReader>,
    entries: HashMap<String, Entry>,
}

struct Entry {
    index: usize,
    bytes: u64,
    checksum: u32,
    /// While the entry is open: all the streams of one file share its bytes.
    unpacked: Mutex<Weak<Vec<u8>>>,
}

const TOO_DENSE: &str = "unpacks to far more than any sound would: a zip bomb";

fn is_too_dense(bytes: u64, packed: u64) -> bool {
    bytes > limits::PACK_RATIO_FROM && bytes / packed.max(1) > limits::PACK_RATIO
}

/// Deflate spends at most nine bits on a byte, and a little on each block. A smaller lie is found
/// by [`Zip::verify_sizes`].
fn is_understated(bytes: u64, packed: u64) -> bool {
    packed > bytes.saturating_add(bytes / 4 + 64)
}

impl Zip {
    /// Messages call it `path`.
    pub fn open(mut file: Box<dyn Reader>, path: &Path) -> Result<Self, String> {
        let unreadable =
            |error: &dyn std::fmt::Display| format!("it is not a readable zip: {error}");
        let packed = file
            .seek(SeekFrom::End(0))
            .map_err(|error| unreadable(&error))?;
        if packed > limits::ZIP_BYTES {
            return Err(format!("it is larger than {} MiB", limits::ZIP_BYTES >> 20));
        }
        let declared = declared_entries(&mut file, packed).map_err(|error| unreadable(&error))?;
        if declared > limits::PACK_ENTRIES as u64 {
            return Err(format!("it has more than {} files", limits::PACK_ENTRIES));
        }
        let mut archive =
            ZipArchive::new(SharedReader::new(file)).map_err(|error| unreadable(&error))?;
        if archive.len() > limits::PACK_ENTRIES {
            return Err(format!("it has more than {} files", limits::PACK_ENTRIES));
        }

        let mut entries = HashMap::new();
        for index in 0..archive.len() {
            let entry = archive
                .by_index_raw(index)
                .map_err(|error| unreadable(&error))?;
            // macOS writes UTF-8 names without the flag that says so.
            let name = match std::str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry
                    .name()
                    .map_err(|error| unreadable(&error))?
                    .into_owned(),
            }
            .replace('\\', "/");
            if name.len() > limits::PATH_BYTES {
                let most = limits::PATH_BYTES;
                return Err(format!(
                    "the path `{name:.60}..` is longer than {most} bytes"
                ));
            }
            let parts: Vec<_> = name
                .split('/')
                .filter(|part| !matches!(*part, "" | "."))
                .collect();
            let bytes = entry.size();
            let problem = if name.starts_with('/') || name.as_bytes().get(1) == Some(&b':') {
                "is an absolute path"
            } else if parts.contains(&"..") {
                "leads out of the pack"
            } else if entry.is_symlink() {
                "is a link"
            } else if name.ends_with('/') || parts.iter().any(|part| is_hidden(part)) {
                continue;
            } else if entry.encrypted() {
                "is encrypted"
            } else if ![CompressionMethod::STORE, CompressionMethod::DEFLATE]
                .contains(&entry.compression())
            {
                "is compressed with a method other than Deflate"
            } else if is_too_dense(bytes, entry.compressed_size()) {
                TOO_DENSE
            } else if is_understated(bytes, entry.compressed_size()) {
                "unpacks to more than it declares: a zip bomb"
            } else {
                let checksum = entry.crc32();
                entries.insert(
                    parts.join("/"),
                    Entry {
                        index,
                        bytes,
                        checksum,
                        unpacked: Mutex::default(),
                    },
                );
                continue;
            };
            return Err(format!("`{name}` {problem}"));
        }
        // Against the file's length, because entries can share their packed bytes.
        let sizes = entries.values().map(|entry| entry.bytes);
        let total = sizes.fold(0, u64::saturating_add);
        if total > limits::PACK_FILE_BYTES && is_too_dense(total, packed) {
            return Err(format!("it {TOO_DENSE}"));
        }
        Ok(Self {
            shown: path.to_owned(),
            archive,
            entries,
        })
    }

    async fn read(&self, entry: &Entry) -> io::Result<Arc<Vec<u8>>> {
        const SLICE: u64 = 1 << 16;
        let (mut archive, mut content) = (self.archive.clone(), Vec::new());
        content.try_reserve_exact(entry.bytes as usize + 1)?;
        // The reader fails at the first byte past the declared size.
        let mut rest = archive.by_index(entry.index)?.take(entry.bytes + 1);
        while io::copy(&mut rest.by_ref().take(SLICE), &mut content)? == SLICE {
            slices::pause().await;
        }
        match content.len() as u64 == entry.bytes {
            true => Ok(Arc::new(content)),
            false => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Keeps only what is in this folder.
    pub fn strip(&mut self, top: &str) {
        let prefix = format!("{top}/");
        let strip =
            |(path, entry): (String, _)| Some((path.strip_prefix(&prefix)?.to_owned(), entry));
        self.entries = self.entries.drain().filter_map(strip).collect();
        self.shown.push(top);
    }
}

/// The count in the zip's closing records, before the whole directory is read into memory. Without
/// them, the `zip` crate would search all of the file.
fn declared_entries(file: &mut impl Reader, length: u64) -> io::Result<u64> {
    file.seek(SeekFrom::Start(length.saturating_sub(66_000)))?;
    let mut tail = Vec::new();
    file.take(66_000).read_to_end(&mut tail)?;
    let last = |bytes: &[u8], magic: &[u8]| bytes.windows(4).rposition(|window| window == magic);
    let count = |at: usize, size: usize| {
        let field = tail.get(at..at + size).unwrap_or_default().iter();
        field.rfold(0, |count, &byte| count << 8 | u64::from(byte))
    };
    let end = last(&tail, b"PK\x05\x06")
        .ok_or_else(|| io::Error::other("it is cut off, or is another kind of file"))?;
    // Without its locator, the magic of Zip64 is only some bytes of the last file.
    let is_zip64 = tail[end.saturating_sub(20)..].starts_with(b"PK\x06\x07");
    let end64 = last(&tail[..end], b"PK\x06\x06").filter(|_| is_zip64);
    Ok(end64.map_or(count(end + 10, 2), |end64| count(end64 + 32, 8)))
}

impl Files for Zip {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let listed = self.entries.iter().map(|(path, entry)| Listed {
            path: path.clone(),
            bytes: entry.bytes,
            version: entry.bytes << 32 | u64::from(entry.checksum),
        });
        Ok(listed.collect())
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        let entry = self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut unpacked = lock(&entry.unpacked);
        if let Some(content) = unpacked.upgrade() {
            return Ok(Box::new(Cursor::new(Unpacked(content))));
        }
        let content = slices::finish(self.read(entry))?;
        *unpacked = Arc::downgrade(&content);
        Ok(Box::new(Cursor::new(Unpacked(content))))
    }

    fn unpacked(&self, path: &str) -> Option<Unpacked> {
        lock(&self.entries.get(path)?.unpacked)
            .upgrade()
            .map(Unpacked)
    }

    #[cfg(target_family = "wasm")]
    fn unpack<'a>(&'a self, path: &'a str) -> Option<super::Unpacking<'a>> {
        let entry = self.entries.get(path)?;
        Some(Box::pin(async move {
            if let Some(content) = self.unpacked(path) {
                return Ok(content);
            }
            let content = self.read(entry).await?;
            *lock(&entry.unpacked) = Arc::downgrade(&content);
            Ok(Unpacked(content))
        }))
    }

    fn show(&self, path: &str) -> String {
        self.shown.join(path).display().to_string()
    }
}
