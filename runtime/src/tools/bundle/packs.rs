//! Finds the packs that are kept in a catalog's folder, and loads each over the catalog.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::refuse_all;
use crate::assets::files::{File, Index, has_extension, open_pack};
use crate::catalog::{Catalog, Recipe};
use crate::diagnostic::{Diagnostic, Error, code};
use crate::tools::Project;

pub(super) struct Pack {
    /// The path of its folder or zip in the catalog.
    pub root: String,
    /// What it is opened by.
    pub path: PathBuf,
    pub is_zip: bool,
    pub files: Index,
}

/// In the order of their paths. `files` are the catalog's own.
pub(super) fn find(project: &Project, recipe: &Recipe, files: &Index) -> Result<Vec<Pack>, Error> {
    let mut roots = BTreeSet::from_iter(
        files
            .iter()
            .filter_map(|file| root_of(project, file, files)),
    );
    for named in &project.packs {
        let written = Index::tidy(&named.to_string_lossy());
        // A link in the catalog's folder may lead to it.
        let within = project.path_within(&recipe.find_pack(named));
        let mut places = within.into_iter().chain([written]);
        let root = places.find_map(|root| match files.find(&root).files.first() {
            Some(zip) => Some(zip.path.clone()),
            None => files.has_folder(&root).then_some(root),
        });
        roots.insert(root.ok_or_else(|| {
            let (pack, catalog) = (named.display(), project.folder.display());
            Diagnostic::invalid(format!(
                "cannot bundle the pack `{pack}`: it is not in `{catalog}`"
            ))
            .help("a bundle has only the packs that are kept in the catalog's folder")
        })?);
    }
    let open = |root: String| {
        let path = path_of(project, &root);
        let pack = open_pack(&path, files).map_err(|cause| {
            Diagnostic::error(code::BAD_FILE, format!("cannot bundle this pack: {cause}"))
                .in_file(path.display().to_string(), None)
                .help("if it is no pack, move it out of the catalog")
        })?;
        Ok(Pack {
            is_zip: files.file(&root).is_some(),
            root,
            path,
            files: pack,
        })
    };
    roots.into_iter().map(open).collect()
}

/// The pack that a file is, or is in.
fn root_of(project: &Project, file: &File, files: &Index) -> Option<String> {
    let path = &*file.path;
    let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
    if let Some(marked) =
        folders.find(|folder| files.file(&format!("{folder}/pack.toml")).is_some())
    {
        return Some(marked.to_owned());
    }
    let kept = path.strip_prefix("packs/");
    if !has_extension(path, "zip") {
        return Some(format!("packs/{}", kept?.split_once('/')?.0));
    }
    let is_marked = || {
        open_pack(&path_of(project, path), files).is_ok_and(|zip| zip.file("pack.toml").is_some())
    };
    (kept.is_some() || is_marked()).then(|| path.to_owned())
}

/// If the disk codes the accents of `root` in another way, the catalog's files still have it.
fn path_of(project: &Project, root: &str) -> PathBuf {
    let path = project.folder.join(root);
    if path.exists() { path } else { root.into() }
}

/// Shows the catalog with each pack on top, and the problems that the pack adds to those of `alone`.
/// A pack that needs another, such as for a bus, is laid over all those that have loaded.
pub(super) fn load_each(
    recipe: &Recipe,
    alone: &Catalog,
    packs: &[Pack],
    mut look: impl FnMut(&Catalog, Vec<Diagnostic>),
) -> Result<(), Error> {
    let load = |packs: Vec<PathBuf>| {
        Recipe {
            packs,
            ..recipe.clone()
        }
        .load()
    };
    let mut waiting = Vec::from_iter(packs.iter().map(|pack| pack.path.clone()));
    let (mut loaded, mut stack) = (Vec::new(), None);
    loop {
        let (under, below) = (loaded.clone(), stack.as_ref().unwrap_or(alone));
        let known: HashSet<_> = below.problems.iter().map(Diagnostic::one_line).collect();
        let mut refusals = Vec::new();
        for path in std::mem::take(&mut waiting) {
            let above = load(under.iter().chain([&path]).cloned().collect())?;
            let mut added = above.problems.clone();
            added.retain(|problem| !known.contains(&problem.one_line()));
            if above.packs_left_out == below.packs_left_out {
                look(&above, added);
                loaded.push(path);
            } else {
                refusals.extend(added);
                waiting.push(path);
            }
        }
        if waiting.is_empty() || loaded.len() == under.len() {
            return refuse_all(refusals);
        }
        stack = Some(load(loaded.clone())?);
    }
}
