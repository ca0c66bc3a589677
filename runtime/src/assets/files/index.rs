//! The files of a catalog with its packs laid over it, found by path or glob as people write them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use smallvec::SmallVec;
use tagtone_registry::hash;
use unicode_normalization::UnicodeNormalization;

use super::bounded::read_bounded;
#[cfg(not(target_family = "wasm"))]
use super::folder::Lone;
use super::glob::Glob;
#[cfg(target_family = "wasm")]
use super::served::ServedFile as Lone;
use super::{Files, Listed, PART, Reader, Unpacked, decode_text, is_sound};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::sys::parallel;

/// Tells files apart, and a file from what it was before it changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(pub u64);

pub(crate) struct File {
    pub id: FileId,
    /// Within the catalog, in composed Unicode form.
    pub path: String,
    /// When it was listed.
    pub bytes: u64,
    /// As its tree spells it, if that may differ.
    stored: Option<String>,
    tree: Arc<dyn Files>,
}

impl File {
    /// One that is in no catalog. This does not look at the disk.
    pub fn lone(id: FileId, path: &Path) -> Self {
        Self {
            id,
            path: path.display().to_string(),
            bytes: 0,
            stored: None,
            tree: Arc::new(Lone::new(path)),
        }
    }

    fn stored(&self) -> &str {
        self.stored.as_ref().unwrap_or(&self.path)
    }

    pub fn open(&self) -> io::Result<Box<dyn Reader>> {
        self.tree.open(self.stored())
    }

    /// Differs once the file has been saved or removed.
    pub fn version(&self) -> Option<u64> {
        self.tree.version(self.stored())
    }

    /// While the file is open, what it took to open it. To keep that makes the next opening quick.
    pub fn unpacked(&self) -> Option<Unpacked> {
        self.tree.unpacked(self.stored())
    }

    /// See [`Files::request`].
    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn request(&self) -> bool {
        self.tree.request(self.stored())
    }

    /// See [`Files::unpack`].
    #[cfg(target_family = "wasm")]
    pub async fn unpack(&self) -> io::Result<Option<Unpacked>> {
        match self.tree.unpack(self.stored()) {
            Some(unpacking) => unpacking.await.map(Some),
            None => Ok(None),
        }
    }

    /// How messages name the file.
    pub fn shown(&self) -> String {
        self.tree.show(self.stored())
    }

    /// All of the file, unless that is more than `most` bytes.
    pub fn read(&self, most: u64) -> io::Result<Vec<u8>> {
        read_bounded(|| self.open(), self.bytes, most)
    }

    pub fn read_text(&self) -> Result<String, Diagnostic> {
        let bytes = self.read(limits::TOML_BYTES).map_err(|error| {
            Diagnostic::invalid(format!("cannot read this file: {error}"))
                .in_file(self.shown(), None)
        })?;
        decode_text(&self.shown(), bytes)
    }
}

/// What a path or glob stands for.
#[derive(Default)]
pub(crate) struct Found {
    /// In the byte order of their paths.
    pub files: Vec<Arc<File>>,
    /// One of them whose path differs in case from what was written.
    pub miscased: Option<Arc<File>>,
}

/// The files whose paths differ in case alone.
type Same = SmallVec<[Arc<File>; 1]>;

#[derive(Clone)]
pub(crate) struct Index {
    /// By lower-case path.
    files: BTreeMap<String, Same>,
    /// The tree at the bottom.
    base: Arc<dyn Files>,
}

/// With composed accents. Most paths have none, and looking for them is slow.
fn composed(path: &str) -> Cow<'_, str> {
    match path.is_ascii() {
        true => path.into(),
        false => Cow::Owned(path.nfc().collect()),
    }
}

/// A name as it is compared: in lower case, and with composed accents.
pub(crate) fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}

/// What stands before the first wildcard or placeholder.
fn literal(pattern: &str) -> &str {
    pattern.split(['*', '?', '{']).next().unwrap_or_default()
}

/// `ui/*` means the sounds there, not the notes and project files beside them.
fn names_its_kind(pattern: &str) -> bool {
    (pattern.rsplit_once('.')).is_some_and(|(_, end)| !end.contains(['*', '?', '/', '{']))
}

impl Index {
    pub fn new(tree: &Arc<dyn Files>, listed: Vec<Listed>) -> Self {
        Self::with_prefix(tree, listed, &tree.show(""), "")
    }

    /// `tree` is the folder at `prefix`, seen from the one that is shown as `root`.
    fn with_prefix(
        tree: &Arc<dyn Files>,
        mut listed: Vec<Listed>,
        root: &str,
        prefix: &str,
    ) -> Self {
        let root = hash::text(root);
        let entry = |listed: &mut Listed| {
            let written = std::mem::take(&mut listed.path);
            let (path, stored) = match prefix.is_empty() && written.is_ascii() {
                true => (written, None),
                false => (prefix.to_owned() + &composed(&written), Some(written)),
            };
            // Two names may differ in the coding of their accents alone.
            let name = stored.as_ref().map_or_else(
                || hash::text(&path),
                |stored| hash::text(&[prefix, stored].concat()),
            );
            let (key, file) = (
                path.to_lowercase(),
                File {
                    id: FileId(hash::chain(hash::chain(root, name), listed.version)),
                    path,
                    bytes: listed.bytes,
                    stored,
                    tree: tree.clone(),
                },
            );
            (key, SmallVec::from_buf([Arc::new(file)]))
        };
        let order = |a: &(String, Same), b: &(String, Same)| {
            a.0.cmp(&b.0)
                .then_with(|| a.1[0].stored().cmp(b.1[0].stored()))
        };
        // A listing goes folder by folder. Once each is sorted, and they are, little is left to merge.
        let (count, mut length) = (listed.len(), 0);
        let parts = listed.chunk_by_mut(|a, b| {
            length += 1;
            let goes_on = length < PART
                || a.path
                    .rfind('/')
                    .is_some_and(|end| b.path.starts_with(&a.path[..=end]));
            length *= usize::from(goes_on);
            goes_on
        });
        let mut parts = parallel::map(Vec::from_iter(parts).into_iter(), |part| {
            let mut part = Vec::from_iter(part.iter_mut().map(entry));
            part.sort_unstable_by(order);
            part
        });
        parts.sort_by(|a, b| order(&a[0], &b[0]));
        let mut keyed = Vec::with_capacity(count);
        parts.into_iter().for_each(|part| keyed.extend(part));
        keyed.sort_by(order);
        keyed.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            if is_same {
                first.1.append(&mut later.1);
            }
            is_same
        });
        Self {
            files: BTreeMap::from_iter(keyed),
            base: tree.clone(),
        }
    }

    /// Puts a pack's files in place of those at the same paths.
    pub fn overlay(&mut self, pack: &Index) {
        for (key, files) in &pack.files {
            let below = self.files.entry(key.clone()).or_default();
            for file in files {
                let same = below.iter().position(|old| old.path == file.path);
                match same.or((!below.is_empty()).then_some(0)) {
                    None => below.push(file.clone()),
                    // The original's spelling stays, because the rules use it.
                    Some(at) => {
                        below[at] = Arc::new(File {
                            id: file.id,
                            path: below[at].path.clone(),
                            bytes: file.bytes,
                            stored: Some(file.stored().to_owned()),
                            tree: file.tree.clone(),
                        })
                    }
                }
            }
        }
    }

    /// How messages name the tree at the bottom.
    pub fn shown(&self) -> String {
        self.base.show("")
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<File>> {
        self.files.values().flatten()
    }

    /// The `*.toml` directly in the tree, but for those named, in lower case.
    pub fn documents<'a>(&'a self, but: &'a [&str]) -> impl Iterator<Item = &'a Arc<File>> {
        let top = self
            .files
            .iter()
            .filter(|(key, _)| key.ends_with(".toml") && !key.contains('/'));
        let kept = top.filter(|(key, _)| !but.contains(&key.as_str()));
        kept.flat_map(|(_, files)| files)
    }

    /// The file at a path, in any case.
    pub fn file(&self, path: &str) -> Option<&Arc<File>> {
        self.files.get(&folded(path))?.first()
    }

    pub fn has_folder(&self, name: &str) -> bool {
        let prefix = folded(name) + "/";
        self.below(&prefix).next().is_some()
    }

    /// The files whose folded paths start so, each with that path.
    fn keyed(&self, prefix: String) -> impl Iterator<Item = (&str, &Arc<File>)> {
        let from = self.files.range(prefix.clone()..);
        from.take_while(move |(key, _)| key.starts_with(&prefix))
            .flat_map(|(key, files)| files.iter().map(move |file| (&**key, file)))
    }

    fn below(&self, prefix: &str) -> impl Iterator<Item = &Arc<File>> + use<'_> {
        self.keyed(prefix.to_owned()).map(|(_, file)| file)
    }

    /// What the paths that match a folded pattern start with. Thousands of rules may each name one
    /// file under `{locale}/`, so that is one prefix for each folder, and not all their files. Each
    /// file beside those folders has been looked at too, and gives None.
    fn prefixes(&self, pattern: &str) -> Vec<Option<String>> {
        let before = literal(pattern);
        let Some(after) = pattern[before.len()..].strip_prefix("{locale}/") else {
            return vec![Some(before.to_owned())];
        };
        let (mut prefixes, mut from) = (Vec::new(), before.to_owned());
        while let Some((key, _)) = self.files.range(from..).next()
            && let Some(rest) = key.strip_prefix(before)
        {
            let folder = rest.split_once('/').map(|parts| parts.0);
            prefixes.push(folder.map(|folder| format!("{before}{folder}/{}", literal(after))));
            // `0` follows `/`.
            from = folder.map_or_else(|| format!("{key}\0"), |folder| format!("{before}{folder}0"));
        }
        prefixes
    }

    /// How many files the pattern has to be tried on.
    pub fn tries(&self, pattern: &str) -> usize {
        if literal(pattern) == pattern {
            return 1;
        }
        let prefixes = self.prefixes(&pattern.to_lowercase()).into_iter();
        prefixes
            .map(|prefix| prefix.map_or(1, |prefix| self.keyed(prefix).count().max(1)))
            .sum()
    }

    /// `pattern` is a path or glob as [`Self::tidy`] gives it.
    pub fn find(&self, pattern: &str) -> Found {
        let index = self.around(pattern);
        index
            .map(|index| index.find_inside(pattern))
            .unwrap_or_default()
    }

    /// Shows the files that a [`Template`](super::Template) may match, each with its folded path.
    pub fn try_each<E>(
        &self,
        pattern: &str,
        mut look: impl FnMut(&str, &Arc<File>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(index) = self.around(pattern) else {
            return Ok(());
        };
        let names_its_kind = names_its_kind(pattern);
        let prefixes = index.prefixes(&pattern.to_lowercase()).into_iter();
        (prefixes.flatten().flat_map(|prefix| index.keyed(prefix)))
            .filter(|(key, _)| names_its_kind || is_sound(key))
            .try_for_each(|(key, file)| look(key, file))
    }

    /// This index or, for a pattern that leads out, one of the folder there.
    fn around(&self, pattern: &str) -> Option<Cow<'_, Self>> {
        if !Self::leads_out(pattern) {
            return Some(Cow::Borrowed(self));
        }
        let (folder, rest) = pattern.split_at(literal(pattern).rfind('/').map_or(0, |at| at + 1));
        let depth = if rest.contains("**") || rest.contains("{line}") {
            usize::MAX
        } else {
            rest.split('/').count()
        };
        let tree = self.base.outside(folder, depth)?;
        Some(Cow::Owned(Self::with_prefix(
            &tree,
            tree.list().ok()?,
            &self.shown(),
            folder,
        )))
    }

    fn find_inside(&self, pattern: &str) -> Found {
        let folded = pattern.to_lowercase();
        let Some(wild) = folded.find(['*', '?']) else {
            let files = self.files.get(&folded).map_or(&[][..], SmallVec::as_slice);
            let exact = files.iter().find(|file| file.path == pattern);
            return Found {
                files: exact.or(files.first()).cloned().into_iter().collect(),
                miscased: files.first().filter(|_| exact.is_none()).cloned(),
            };
        };
        let (Some(exact), Some(any_case)) = (Glob::new(pattern), Glob::new(&folded)) else {
            return Found::default();
        };
        let names_its_kind = names_its_kind(pattern);
        let end = folded.rsplit(['*', '?', '/']).next().unwrap_or_default();
        let candidates = (self.keyed(folded[..wild].to_owned()))
            .filter(|(key, _)| key.ends_with(end) && (names_its_kind || is_sound(key)));
        let mut files: Vec<_> = candidates
            .filter(|(key, _)| any_case.matches(key))
            .map(|(_, file)| file.clone())
            .collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let miscased = files
            .iter()
            .find(|file| !exact.matches(&file.path))
            .cloned();
        Found { files, miscased }
    }

    /// A written path with `/` alone between its parts, no idle `.` or `..`, and composed accents.
    pub fn tidy(written: &str) -> String {
        let slashed = written.trim().replace('\\', "/");
        let written = composed(&slashed);
        let mut parts = Vec::new();
        for part in written.split('/').filter(|part| !matches!(*part, "" | ".")) {
            match (part, parts.last()) {
                ("..", Some(&last)) if last != ".." => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        let root = if written.starts_with('/') { "/" } else { "" };
        [root, &parts.join("/")].concat()
    }

    /// Whether a tidy path is absolute or climbs out of its folder.
    pub fn leads_out(path: &str) -> bool {
        path.starts_with('/')
            || path.split('/').next() == Some("..")
            || path.get(1..3) == Some(":/")
    }
}
