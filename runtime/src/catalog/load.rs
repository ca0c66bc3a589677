//! Finds a catalog's files and reads them, with the packs over them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tagtone_registry::dump::Weights;

use super::read::{self, Node, Part, Reading};
use super::tables::{FORMAT, LevelKeys, Tables, WorldKeys};
use super::{Catalog, Texts, advice, dialogue, level_key, validate};
use crate::assets::files::{self, Embedded, File, Files, Index};
use crate::diagnostic::{Diagnostic, Error, Text, code};
use crate::limits;

/// The catalog that plays when a game names none, and that `tagtone init` writes.
pub(crate) const STARTER: &str = include_str!("starter.toml");

/// Where a catalog is: a folder's path, or what [`embed!`](crate::embed) gives. In a browser, a path is
/// the address of what `tagtone bundle` has written.
#[derive(Clone, Debug)]
pub struct CatalogSource(pub(crate) Location);

#[derive(Clone, Debug)]
pub(crate) enum Location {
    Folder(PathBuf),
    Embedded(Embedded),
}

impl<P: AsRef<Path>> From<P> for CatalogSource {
    fn from(folder: P) -> Self {
        Self(Location::Folder(folder.as_ref().to_owned()))
    }
}

impl From<Embedded> for CatalogSource {
    fn from(files: Embedded) -> Self {
        Self(Location::Embedded(files))
    }
}

impl CatalogSource {
    pub(crate) fn starter() -> Self {
        const FILES: &[(&str, &[u8])] = &[("catalog.toml", STARTER.as_bytes())];
        Embedded::new("starter", FILES).into()
    }
}

/// All that is needed to load a catalog, and to load it again.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub files: Arc<dyn Files>,
    /// The catalog's absolute path, unless it is embedded.
    pub folder: Option<PathBuf>,
    pub packs: Vec<PathBuf>,
    /// The weights that the program declares.
    pub weights: Weights,
}

/// Where a relative path is looked for, in order.
fn candidates(path: &Path) -> Vec<PathBuf> {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let program = std::env::current_exe()
        .ok()
        .and_then(|program| Some(program.parent()?.to_owned()));
    let others = [manifest, program]
        .into_iter()
        .flatten()
        .filter(|_| path.is_relative());
    std::iter::once(path.to_owned())
        .chain(others.map(|folder| folder.join(path)))
        .collect()
}

impl Recipe {
    pub fn new(source: CatalogSource, weights: Weights) -> Result<Self, Error> {
        let (files, folder): (Arc<dyn Files>, _) = match source.0 {
            Location::Embedded(files) => (Arc::new(files), None),
            #[cfg(target_family = "wasm")]
            Location::Folder(address) => (Arc::new(files::ServedBundle::new(&address)), None),
            #[cfg(not(target_family = "wasm"))]
            Location::Folder(path) => {
                let found = find_folder(&path)?;
                (
                    Arc::new(files::Folder::new(&found)),
                    std::path::absolute(&found).ok(),
                )
            }
        };
        Ok(Self {
            files,
            folder,
            packs: Vec::new(),
            weights,
        })
    }

    /// Where a pack is: it is looked for as a catalog is, and then in the catalog's folder.
    pub fn find_pack(&self, path: &Path) -> PathBuf {
        let mut places = candidates(path)
            .into_iter()
            .chain(self.folder.as_ref().map(|folder| folder.join(path)));
        places
            .find(|place| place.exists())
            .unwrap_or_else(|| path.to_owned())
    }

    /// The size of the catalog's own TOML, without reading it.
    #[cfg(feature = "reload")]
    pub fn toml_bytes(&self) -> u64 {
        let listed = self.files.list().unwrap_or_default();
        listed
            .iter()
            .filter(|file| files::has_extension(&file.path, "toml"))
            .map(|file| file.bytes)
            .sum()
    }

    /// Has all fetched that [`Self::load`] reads. Returns whether each file has arrived or failed.
    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn request(&self) -> bool {
        let is_awaited = |pack: &&PathBuf| !files::request_pack(pack, &*self.files);
        self.files.request_texts() && self.packs.iter().filter(is_awaited).count() == 0
    }

    pub fn load(&self) -> Result<Catalog, Error> {
        let listed = self.files.list().map_err(|cause| {
            Diagnostic::invalid(format!("cannot read the catalog: {cause}"))
                .in_file(self.files.show(""), None)
        })?;
        let mut files = Index::new(&self.files, listed);
        let mut reading = Reading::default();
        let mut tables = read_tables(&files, &["events.toml"], &mut reading);
        if reading.errors.is_empty() {
            validate::references(&tables, &mut reading);
            validate::globs(&tables, &[&files], limits::CATALOG_GLOB_TRIES, &mut reading);
        }
        let mut texts = Texts::default();
        if reading.errors.is_empty() {
            texts = dialogue::read_texts(&files, &tables.world, &[], &mut reading);
        }
        if !reading.errors.is_empty() {
            return Err(Error::new(reading.errors));
        }

        let (mut problems, mut packs_left_out) = (reading.warnings, 0);
        let mut advice = advice::misplaced_rules(&files, |path| self.is_in_pack(&files, path));
        let (mut ruleless, mut worlds) = (Vec::new(), vec![tables.world.clone()]);
        for path in &self.packs {
            match read_pack(&self.find_pack(path), &files, &tables, &worlds) {
                Ok(pack) => {
                    let added = (!pack.has_rules).then(|| advice::additions(&pack.files, &files));
                    ruleless.extend(added.flatten().map(|added| (path, added)));
                    files.overlay(&pack.files);
                    texts.overlay(pack.texts);
                    tables = pack.merged;
                    worlds.push(tables.world.clone());
                    problems.extend(pack.warnings);
                    advice.extend(pack.advice);
                }
                Err(errors) => {
                    packs_left_out += 1;
                    let left_out = format!("the pack `{}` is left out", path.display());
                    problems.extend(errors.into_iter().take(5).map(|error| {
                        let code = if error.code() == code::MISSING_FILE {
                            code::MISSING_FILE
                        } else {
                            code::BAD_FILE
                        };
                        error.causing(code, &left_out)
                    }));
                }
            }
        }
        problems.extend(validate::idle_keys(&tables));
        let mut catalog = Catalog::link(tables, files, texts, self.weights.clone(), problems);
        catalog
            .problems
            .extend(dialogue::without_default_column(&catalog));
        advice.extend(advice::self_ducking(&catalog.buses));
        advice.extend(
            ruleless
                .iter()
                .filter_map(|(path, added)| advice::idle_pack(&catalog, path, added)),
        );
        Ok(Catalog {
            advice,
            packs_left_out,
            ..catalog
        })
    }

    /// Whether a file in the catalog's folder belongs to a pack that is kept there.
    pub fn is_in_pack(&self, files: &Index, path: &str) -> bool {
        let is_within = |pack: &PathBuf| match &self.folder {
            Some(folder) => {
                let real = folder.join(path).canonicalize().ok();
                let pack = self.find_pack(pack).canonicalize().ok();
                real.zip(pack)
                    .is_some_and(|(file, pack)| file.starts_with(pack))
            }
            None => Path::new(path).starts_with(Index::tidy(&pack.to_string_lossy())),
        };
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        folders
            .any(|folder| folder == "packs/" || files.file(&format!("{folder}pack.toml")).is_some())
            || self.packs.iter().any(is_within)
    }
}

#[cfg(not(target_family = "wasm"))]
fn find_folder(path: &Path) -> Result<PathBuf, Diagnostic> {
    let places = candidates(path);
    // A sibling of the same name, such as a crate or a module called `audio`, is no catalog.
    let has_rules = |place: &&PathBuf| {
        let mut names = place
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        names.any(|name| {
            name != "Cargo.toml" && files::has_extension(&name.to_string_lossy(), "toml")
        })
    };
    if let Some(found) = places
        .iter()
        .find(has_rules)
        .or(places.iter().find(|place| place.is_dir()))
    {
        return Ok(found.clone());
    }
    let error = Diagnostic::invalid(format!(
        "the catalog folder `{}` was not found",
        path.display()
    ));
    if places.iter().any(|place| place.is_file()) {
        return Err(error.help("that is a file: name the folder that holds the TOML files"));
    }
    let shown = places
        .iter()
        .map(|place| std::path::absolute(place).unwrap_or_else(|_| place.clone()));
    let mut shown: Vec<_> = shown.map(|place| place.display().to_string()).collect();
    shown.dedup();
    Err(error
        .help(format!("looked for {}", shown.join(", then ")))
        .help("`tagtone init` writes a catalog to start from"))
}

fn read_tables(files: &Index, but: &[&str], reading: &mut Reading) -> Tables {
    let mut tables = Tables::default();
    let levels = files.find("levels/*.toml").files;
    // One file that is too large is refused by its name.
    let sizes = files.documents(but).chain(&levels).map(|file| file.bytes);
    let bytes: u64 = sizes.filter(|&bytes| bytes <= limits::TOML_BYTES).sum();
    if bytes > limits::CATALOG_TOML_BYTES {
        let most = limits::CATALOG_TOML_BYTES >> 20;
        let message = format!("the catalog's TOML files together are larger than {most} MiB");
        reading.refuse(Diagnostic::invalid(message).in_file(files.shown(), None));
        return tables;
    }
    for file in files.documents(but) {
        read_file(file, &mut tables, reading);
    }
    for file in levels {
        let mut level = LevelKeys::default();
        if let Some(text) = read_file(&file, &mut level, reading) {
            let name = &file.path["levels/".len()..file.path.len() - ".toml".len()];
            tables
                .levels
                .0
                .insert(level_key(name), text.place(0..0), level);
        }
    }
    if reading.errors.is_empty() {
        validate::sources(&tables, reading);
    }
    tables
}

fn read_file(file: &File, table: &mut impl Part, reading: &mut Reading) -> Option<Arc<Text>> {
    if reading.has_had_enough() {
        return None;
    }
    let read = file.read_text().and_then(|content| {
        let text = Text::new(file.shown(), read::mend_backslashes(content));
        let value = read::parse(&text)?;
        let root = Node::root(&value, &text);
        check_format(&root)?;
        table.read(&root, reading);
        Ok(text.clone())
    });
    read.map_err(|error| reading.refuse(error)).ok()
}

/// A newer file is refused as a whole, before its keys are found unknown one by one.
fn check_format(root: &Node) -> Result<(), Diagnostic> {
    let entries = root.entries().unwrap_or_default();
    let format = entries.iter().find(|entry| entry.key == "format");
    match format.and_then(|node| Some((node.data().as_i64()?, node))) {
        Some((format, node)) if format > i64::from(FORMAT) => {
            let message =
                format!("this file is in format {format}, and this Tagtone reads format {FORMAT}");
            Err(Diagnostic::invalid(message)
                .at(&node.place())
                .help("it needs a newer version of Tagtone"))
        }
        _ => Ok(()),
    }
}

struct Pack {
    files: Index,
    /// Its tables over those below it.
    merged: Tables,
    texts: Texts,
    /// Texts count too.
    has_rules: bool,
    warnings: Vec<Diagnostic>,
    advice: Vec<Diagnostic>,
}

fn read_pack(
    path: &Path,
    files: &Index,
    below: &Tables,
    worlds: &[WorldKeys],
) -> Result<Pack, Vec<Diagnostic>> {
    let pack = files::open_pack(path, files).map_err(|cause| {
        let error = match cause.kind() != std::io::ErrorKind::NotFound {
            true => Diagnostic::error(code::BAD_FILE, cause.to_string()),
            false => Diagnostic::error(code::MISSING_FILE, "it was not found").help(
                "a relative path is looked for as a catalog is, and then in the catalog's folder",
            ),
        };
        vec![error.in_file(path.display().to_string(), None)]
    })?;
    let mut reading = Reading {
        lenient: true,
        ..Reading::default()
    };
    let mut tables = read_tables(&pack, &["events.toml", "pack.toml"], &mut reading);
    validate::confinement(&tables, &mut reading);
    validate::globs(
        &tables,
        &[&pack, files],
        limits::PACK_GLOB_TRIES,
        &mut reading,
    );
    let mut texts = Texts::default();
    if reading.errors.is_empty() {
        texts = dialogue::read_texts(&pack, &tables.world, worlds, &mut reading);
    }
    let has_rules = !tables.given().is_empty() || !tables.levels.0.is_empty() || !texts.is_empty();
    let mut advice = advice::misplaced_rules(&pack, |_| false);
    advice.extend(advice::unread_tables(&pack, &texts));
    // What the game can afford to mix is not for a stranger to say.
    let most = below.voice_budget();
    if let Some(place) = tables
        .world
        .voices
        .place()
        .filter(|_| tables.voice_budget() > most)
    {
        let message =
            format!("a pack cannot raise `voices` above the game's {most}, so this is ignored");
        advice.push(Diagnostic::warning(code::INVALID, message).at(place));
        tables.world.voices = Default::default();
    }
    // The keys of one type of effect mean nothing to another.
    let mut kept = below.clone();
    kept.effect.retain(|name, keys| {
        let own = tables.effect.get(name).and_then(|own| own.r#type.get());
        own.is_none() || own == keys.r#type.get()
    });
    tables.fill_from(&kept);
    if reading.errors.is_empty() {
        validate::added_effects(&tables, below, &mut reading);
        validate::references(&tables, &mut reading);
    }
    match reading.errors.is_empty() {
        true => Ok(Pack {
            files: pack,
            merged: tables,
            texts,
            has_rules,
            warnings: reading.warnings,
            advice,
        }),
        false => Err(reading.errors),
    }
}
