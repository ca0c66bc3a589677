//! The findings about sound files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use super::music::ends_before;
use crate::assets::files::{File, FileId, is_sound};
use crate::assets::media::{self, Asset, Format, LoopRegion, Origin};
use crate::catalog::{Catalog, Recipe};
use crate::diagnostic::{Diagnostic, Error, code};
use crate::sys::lock::lock;
use crate::sys::parallel;
use crate::sys::slices;
use crate::tools::Project;

type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// The format of each file, or what is wrong with it. All cores work on it.
pub(in crate::tools) fn decode_all(
    files: &[Arc<File>],
    progress: Progress,
) -> Vec<Result<Format, Diagnostic>> {
    let done = AtomicUsize::new(0);
    parallel::map(files.iter(), |file| {
        let format = media::verify(file);
        progress(
            done.fetch_add(1, Ordering::Relaxed) as u64 + 1,
            files.len() as u64,
        );
        format
    })
}

/// As [`decode_all`], on this thread, and without the files that were sound at the last call.
fn decode_new(files: &[Arc<File>]) -> Vec<Result<Format, Diagnostic>> {
    static SOUND: LazyLock<Mutex<HashMap<FileId, Format>>> = LazyLock::new(Mutex::default);
    let mut sound = lock(&SOUND);
    let before = std::mem::take(&mut *sound);
    let formats = files.iter().map(|file| {
        let known = before.get(&file.id).copied();
        let format = known.map_or_else(|| media::verify(file), Ok)?;
        sound.insert(file.id, format);
        Ok(format)
    });
    formats.collect()
}

/// The files that do not decode, that end before their rule starts them, or whose loop points fail it.
pub(super) fn broken(project: &Project, catalog: &Catalog) -> Vec<Diagnostic> {
    let files = catalog.assets().filter_map(|asset| match asset.origin {
        Origin::File(file) => Some((file.path.clone(), file)),
        _ => None,
    });
    let (paths, files): (Vec<_>, Vec<_>) = files.collect::<BTreeMap<_, _>>().into_iter().unzip();
    let formats = match project.is_surveyed {
        true => decode_new(&files),
        false => decode_all(&files, &*project.progress),
    };
    let formats: BTreeMap<_, _> = paths.into_iter().zip(formats).collect();

    let mut findings: Vec<_> = formats
        .values()
        .filter_map(|format| format.clone().err())
        .collect();
    let format = |asset: &Asset| formats.get(&asset.name())?.as_ref().ok().copied();
    findings.extend(super::music::findings(catalog, &format));
    let responses = BTreeMap::from_iter(catalog.responses.iter().map(|file| (&file.path, file)));
    let decoded = responses
        .values()
        .filter(|file| formats[&file.path].is_ok());
    findings.extend(decoded.filter_map(|file| slices::finish(media::read_response(file)).err()));
    for rule in catalog
        .rules
        .iter()
        .chain(catalog.overrides.values().map(|site| &site.rule))
        .chain(catalog.speakers.values())
    {
        for layer in rule.source.iter().flat_map(|source| &source.layers) {
            let keys = &rule.keys.source.file;
            let loop_from = match layer.trim.loop_region {
                Some(LoopRegion::Between(from, _)) => Some(from),
                Some(LoopRegion::File) | None => None,
            };
            let starts = [
                ("offset", Some(layer.trim.offset), keys.offset.place()),
                ("loop_region", loop_from, keys.loop_region.place()),
            ];
            let has_start = layer.trim.offset.0 > 0.0 || layer.trim.loop_region.is_some();
            let assets =
                has_start.then(|| layer.assets(|recordings| recordings.files.iter().collect()));
            for asset in assets.iter().flatten() {
                let name = asset.name();
                let Some(&Ok(format)) = formats.get(&name) else {
                    continue;
                };
                let place = keys.loop_region.place().or(rule.place.as_ref());
                let problem = layer.trim.loop_problem(asset, format).zip(place);
                findings.extend(problem.map(|(problem, place)| problem.at(place)));
                findings.extend(starts.iter().filter_map(|&(key, start, place)| {
                    let error =
                        ends_before(&name, format.rate.time_of(format.frames), key, start?)?;
                    Some(error.at(place.or(rule.place.as_ref())?))
                }));
            }
        }
    }
    findings
}

pub(super) fn unused(
    project: &Project,
    catalog: &Catalog,
    mut recipe: Recipe,
) -> Result<Vec<Diagnostic>, Error> {
    let mut played: HashSet<_> = catalog.assets().map(|asset| asset.name()).collect();
    let with_packs = recipe.clone();
    recipe.packs.clear();
    // What a pack's rule displaces is still played without the pack.
    if !project.packs.is_empty() {
        played.extend(recipe.load()?.assets().map(|asset| asset.name()));
    }
    let unused = catalog.files.iter().filter(|file| {
        is_sound(&file.path)
            && !played.contains(&file.path)
            && !with_packs.is_in_pack(&catalog.files, &file.path)
    });
    let findings = unused.map(|file| {
        Diagnostic::warning(code::UNUSED_FILE, format!("no rule plays `{}`", file.path))
            .in_file(file.shown(), None)
            .help("name it in a `play`, or move it out of the catalog")
    });
    Ok(findings.collect())
}
