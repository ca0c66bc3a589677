//! Which of a catalog's files ship.
//!
//! A game may stack packs in any order, and each may name the files of any other. So every path that
//! the catalog or a pack writes is looked for in all of them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::packs::{self, Pack};
use super::refuse_all;
use crate::assets::files::bundle::INDEX;
use crate::assets::files::{File, FileId, Index, Listed, Template, is_sound, open_pack};
use crate::assets::model;
use crate::catalog::{self, Catalog, Recipe, Recordings};
use crate::diagnostic::{Diagnostic, Error, Place, code, escaped};
use crate::limits;
use crate::tools::Project;
use crate::tools::check::meshes;
use crate::tools::project::EVENTS;

pub(super) struct Contents {
    /// In the order of their paths.
    pub files: Vec<Arc<File>>,
    pub left_out: usize,
    pub warnings: Vec<Diagnostic>,
}

impl Contents {
    pub fn find(project: &Project, mut recipe: Recipe) -> Result<Self, Error> {
        recipe.packs.clear();
        let alone = recipe.load()?;
        let all = &alone.files;
        if all.documents(&[EVENTS]).next().is_none() {
            let error =
                Diagnostic::invalid("there is no catalog to bundle: this folder has no TOML file");
            let error = error.in_file(all.shown(), None);
            return Err(error
                .help("name the catalog's folder with `--catalog`")
                .into());
        }
        let packs = packs::find(project, &recipe, all)?;
        let mut needs = Needs::default();
        needs.add(&alone, alone.problems.clone());
        packs::load_each(&recipe, &alone, &packs, |catalog, problems| {
            needs.add(catalog, problems)
        })?;
        needs.refuse_unfit_paths(&recipe)?;

        let mut paths = needs.paths_in(all)?;
        for pack in &packs {
            let used = needs.paths_in(&pack.files)?;
            if used.is_empty() {
                let message =
                    "this pack is left out: it has no rules, and no file that the game uses";
                let warning = Diagnostic::warning(code::UNUSED_FILE, message)
                    .in_file(pack.path.display().to_string(), None)
                    .help("if it holds several packs, give each a `pack.toml`");
                needs.warnings.push(warning);
            } else if pack.is_zip {
                paths.insert(pack.root.clone());
            } else {
                paths.extend(used.iter().map(|path| format!("{}/{path}", pack.root)));
            }
        }
        let mut files = Vec::from_iter(
            all.iter()
                .filter(|file| paths.contains(&file.path))
                .cloned(),
        );
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let shipped = index_of(&recipe, files.iter().map(|file| &*file.path));
        let zips = packs
            .iter()
            .filter(|pack| pack.is_zip && paths.contains(&pack.root));
        refuse_all(zips.filter_map(|zip| moved_top(zip, &shipped)).collect())?;
        Ok(Self {
            left_out: all.iter().count() - files.len(),
            files,
            warnings: needs.warnings,
        })
    }
}

/// What the catalog and its packs name.
#[derive(Default)]
struct Needs {
    /// Each path or glob, and the first place that has it.
    written: BTreeMap<String, Place>,
    /// The geometry that has been read.
    meshes: HashSet<FileId>,
    /// The paths of its buffers.
    buffers: HashSet<String>,
    warnings: Vec<Diagnostic>,
}

impl Needs {
    fn add(&mut self, catalog: &Catalog, mut problems: Vec<Diagnostic>) {
        let levels = catalog.tables.levels.0.iter();
        let geometry = levels.filter_map(|(_, _, level)| {
            let given = level.geometry.given()?;
            Some((given.value.as_ref()?.in_levels(), &given.written.place))
        });
        let others = catalog::paths(&catalog.tables).map(|(path, place)| (path.to_owned(), place));
        for (path, place) in others.chain(geometry) {
            self.written.entry(path).or_insert_with(|| place.clone());
        }
        for mesh in meshes(catalog) {
            let buffers = model::buffers(&mesh, &catalog.files);
            self.buffers
                .extend(buffers.iter().map(|file| file.path.clone()));
            if self.meshes.insert(mesh.id) {
                problems.extend(model::read(&mesh, &catalog.files).err());
            }
        }
        self.warnings
            .extend(problems.into_iter().map(Diagnostic::into_warning));
    }

    /// Those that would find something else in the bundle.
    fn refuse_unfit_paths(&self, recipe: &Recipe) -> Result<(), Error> {
        let index = index_of(recipe, [INDEX].into_iter());
        let refusals = self.written.iter().filter_map(|(path, place)| {
            let (cause, mend) = if Index::leads_out(path) {
                (
                    "leads out of the catalog's folder",
                    "put the file, or a link to it, in that folder",
                )
            } else if !index.find(path).files.is_empty() {
                (
                    "would match the bundle's index",
                    "keep such files in a folder of their own",
                )
            } else {
                return None;
            };
            let message = format!("cannot bundle `{}`: it {cause}", escaped(path));
            Some(Diagnostic::invalid(message).at(place).help(mend))
        });
        refuse_all(refusals.collect())
    }

    /// The paths of those files of the catalog, or of one pack, that a game may read.
    fn paths_in(&self, files: &Index) -> Result<HashSet<String>, Diagnostic> {
        let mut used = files.find("levels/*.toml").files;
        used.extend(files.documents(&[EVENTS]).cloned());
        used.extend(self.buffers.iter().flat_map(|path| files.find(path).files));
        let mut paths = HashSet::from_iter(used.iter().map(|file| file.path.clone()));
        let mut steps = limits::TEMPLATE_STEPS;
        for (path, place) in &self.written {
            let too_slow = |_| {
                Diagnostic::invalid(format!("matching `{path}` to the files takes too long"))
                    .at(place)
            };
            let found = match Template::is_one(path) {
                true => {
                    Recordings::find(path, files, &mut steps)
                        .map_err(too_slow)?
                        .files
                }
                false => files.find(path).files,
            };
            let found = found.iter().filter(|file| !is_lock(&file.path));
            paths.extend(found.map(|file| file.path.clone()));
        }
        Ok(paths)
    }
}

/// What Excel keeps beside a table that is open.
fn is_lock(path: &str) -> bool {
    !is_sound(path) && path.rsplit('/').take(1).any(|name| name.starts_with("~$"))
}

/// The catalog as if it had only these paths.
fn index_of<'a>(recipe: &Recipe, paths: impl Iterator<Item = &'a str>) -> Index {
    let listed = paths.map(|path| Listed {
        path: path.into(),
        bytes: 0,
        version: 0,
    });
    Index::new(&recipe.files, listed.collect())
}

/// Whether a zip's top folder is stripped depends on the catalog's folders, and the bundle has fewer.
fn moved_top(zip: &Pack, shipped: &Index) -> Option<Diagnostic> {
    let again = open_pack(&zip.path, shipped).ok()?;
    let paths =
        [&zip.files, &again].map(|files| Vec::from_iter(files.iter().map(|file| &file.path)));
    (paths[0] != paths[1]).then(|| {
        let message =
            "cannot bundle this pack: in the bundle, another of its folders would be its top";
        Diagnostic::error(code::BAD_FILE, message)
            .in_file(zip.path.display().to_string(), None)
            .help("put a `pack.toml` at its top")
    })
}
