//! Checks a sound pack, and zips it.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::check::{broken_meshes, decode_all, meshes};
use super::edit::{Staged, is_same_file};
use super::project::counted;
use super::{Outcome, Project};
use crate::assets::files::{File, has_extension, is_geometry, is_sound, is_table, open_pack};
use crate::catalog::{CatalogSource, Recipe, read};
use crate::diagnostic::{Diagnostic, Error, Severity, Text, code};
use crate::limits;

impl Project {
    /// Checks the pack in `folder` as a game would load it over this catalog, and zips it. The same
    /// files always give the same zip. If the catalog's folder is missing, the starter stands in.
    ///
    /// # Errors
    /// If a game would leave the pack out, or one of its sounds or meshes is missing or broken.
    pub fn pack(&self, folder: &Path, zip: &Path) -> Result<Outcome, Error> {
        let refuse = |cause: &str| {
            Diagnostic::error(
                code::BAD_FILE,
                format!("cannot pack `{}`: {cause}", folder.display()),
            )
        };
        if !folder.is_dir() {
            return Err(refuse("it is not a folder").into());
        }
        let name = zip.to_string_lossy();
        if is_sound(&name) || is_geometry(&name) || is_table(&name) || has_extension(&name, "toml")
        {
            return Err(refuse(&format!("`{name}` is no name for a zip")).into());
        }
        let has_catalog = self.folder.exists();
        let mut recipe = match has_catalog {
            true => self.recipe(self.events()?.as_ref())?,
            false => Recipe::new(CatalogSource::starter(), Default::default())?,
        };
        let below = recipe.load()?;
        let pack = open_pack(folder, &below.files).map_err(|cause| refuse(&cause.to_string()))?;
        let mut files: Vec<_> = pack.iter().cloned().collect();
        files.retain(|file| !is_same_file(&folder.join(&file.path), zip));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        if !files.iter().any(|file| {
            is_sound(&file.path)
                || is_geometry(&file.path)
                || is_table(&file.path)
                || has_extension(&file.path, "toml")
        }) {
            return Err(refuse("it holds no sound, no geometry, no table and no TOML").into());
        }

        recipe.packs.push(folder.to_owned());
        let above = recipe.load()?;
        let known: HashSet<_> = below.problems.iter().map(Diagnostic::message).collect();
        let mut problems = above.problems.clone();
        problems.retain(|problem| !known.contains(problem.message()));
        // A pack may also break the catalog's own glTF file, by replacing its buffer.
        let known: HashSet<_> = broken_meshes(&below)
            .iter()
            .map(ToString::to_string)
            .collect();
        let broken = broken_meshes(&above).into_iter();
        problems.extend(broken.filter(|problem| !known.contains(&problem.to_string())));
        let credits = files
            .iter()
            .filter(|file| file.path.eq_ignore_ascii_case("pack.toml"));
        problems.extend(credits.filter_map(|file| check_syntax(file).err()));
        let sounds: Vec<_> = files
            .iter()
            .filter(|file| is_sound(&file.path))
            .cloned()
            .collect();
        problems.extend(
            decode_all(&sounds, &*self.progress)
                .into_iter()
                .filter_map(Result::err),
        );
        if problems
            .iter()
            .any(|problem| problem.severity() == Severity::Error)
        {
            if !has_catalog {
                let message = "there is no catalog, so the pack was checked over the starter";
                let warning = Diagnostic::warning(code::INVALID, message);
                problems.push(warning.help("name the game's with `--catalog`"));
            }
            return Err(Error::new(problems));
        }
        // Of a pack that changes nothing, each file is told below.
        let is_new = |advice: &&Diagnostic| {
            advice.code() != code::UNUSED_FILE
                && below
                    .advice
                    .iter()
                    .all(|old| old.message() != advice.message() || old.file() != advice.file())
        };
        problems.extend(above.advice.iter().filter(is_new).cloned());
        let played: HashSet<_> = above.assets().map(|asset| asset.id().0).collect();
        let idle = sounds
            .iter()
            .filter(|file| has_catalog && !played.contains(&file.id));
        problems.extend(idle.map(|file| {
            Diagnostic::warning(code::UNUSED_FILE, format!("no rule plays `{}`", file.path))
                .in_file(file.shown(), None)
                .help("to replace a sound of the catalog, give it that sound's path")
        }));
        let used: HashSet<_> = meshes(&above).iter().map(|file| file.id).collect();
        let idle = files.iter().filter(|file| {
            let is_mesh = is_geometry(&file.path) && !has_extension(&file.path, "bin");
            has_catalog && is_mesh && !used.contains(&file.id)
        });
        problems.extend(idle.map(|file| {
            Diagnostic::warning(code::UNUSED_FILE, format!("no level uses `{}`", file.path))
                .in_file(file.shown(), None)
                .help("to replace a level's geometry, give it that file's path")
        }));

        let staged = Staged::new(zip)?;
        let write = |method| {
            self.write_zip(&files, staged.path(), method)
                .map_err(|error| staged.refusal(error))
        };
        // A pipe cannot be read back.
        let try_as_a_game = || match staged.path().is_file() {
            true => open_pack(staged.path(), &below.files).map(drop),
            false => Ok(()),
        };
        write(CompressionMethod::DEFLATE)?;
        // Much near silence shrinks so far that a game takes it for a zip bomb.
        if try_as_a_game().is_err() {
            write(CompressionMethod::STORE)?;
            try_as_a_game().map_err(|cause| refuse(&format!("in a zip, {cause}")))?;
        }
        staged.commit()?;
        Ok(Outcome {
            done: vec![format!("wrote {name}: {}", counted(files.len(), "file"))],
            warnings: problems,
            notes: Vec::new(),
        })
    }

    fn write_zip(
        &self,
        files: &[Arc<File>],
        path: &Path,
        method: CompressionMethod,
    ) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(std::fs::File::create(path)?));
        for (index, file) in files.iter().enumerate() {
            let method = match file.bytes {
                ..=limits::PACK_RATIO_FROM => method,
                _ => CompressionMethod::STORE,
            };
            let options = SimpleFileOptions::default()
                .compression_method(method)
                .last_modified_time(DateTime::default())
                .unix_permissions(0o644);
            zip.start_file(&file.path, options)?;
            io::copy(&mut file.open()?, &mut zip)?;
            (self.progress)(index as u64 + 1, files.len() as u64);
        }
        zip.finish()?.flush()
    }
}

fn check_syntax(file: &File) -> Result<(), Diagnostic> {
    read::parse(&Text::new(file.shown(), file.read_text()?)).map(drop)
}
