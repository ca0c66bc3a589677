//! Finds the records that sites and tags leave in a built program, without running it.

use std::collections::HashMap;
use std::path::Path;

use memchr::memmem;
use tagtone_registry::dump::{Dump, Entry};
use tagtone_registry::record::{END, SITE_MAGIC, STAMP_MAGIC, SiteText, Stamp, TAG_MAGIC, TagText};

use super::Program;
use crate::assets::files::read_path;
use crate::diagnostic::{Diagnostic, Error};
use crate::limits;

/// No record is longer, so the search for the end of what only looks like one stops here.
const LONGEST_TEXT: usize = 1 << 16;

impl Program {
    /// The sites and tags of all these executables and dynamic libraries together.
    ///
    /// # Errors
    /// If a file cannot be read, or does not use Tagtone.
    pub fn from_binaries(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Self::gather(paths, |path| {
            Err(no_records(&format!("`{}` holds", path.display())))
        })
    }

    /// As [`from_binaries`](Self::from_binaries), for all that a build made: those that do not use
    /// Tagtone are passed over.
    ///
    /// # Errors
    /// If a file cannot be read, or none uses Tagtone.
    pub fn from_build(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let program = Self::gather(paths, |_| Ok(()))?;
        match program.homes.is_empty() {
            true => Err(no_records("the programs that were built hold").into()),
            false => Ok(program),
        }
    }

    fn gather(
        paths: &[impl AsRef<Path>],
        if_foreign: impl Fn(&Path) -> Result<(), Diagnostic>,
    ) -> Result<Self, Error> {
        let (mut program, mut weights, mut sites) = (Self::default(), Vec::new(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let bytes = read(path)?;
            let mut names = HashMap::new();
            for text in texts(&bytes, TAG_MAGIC).filter_map(TagText::parse) {
                names.insert(text.tag.name_hash(), text.tag);
                weights.push((text.tag, text.weight));
                let homes = program.homes.entry(text.tag).or_default();
                homes.insert(text.module.to_owned());
            }
            if names.is_empty() {
                if_foreign(path)?;
                continue;
            }
            let by_link: HashMap<_, _> = texts(&bytes, SITE_MAGIC)
                .filter_map(SiteText::parse)
                .map(|text| (text.link, text))
                .collect();
            let mut copied = 0;
            let stamps = memmem::find_iter(&bytes, &STAMP_MAGIC);
            for stamp in stamps.filter_map(|at| Stamp::parse(&bytes[at..])) {
                let Some(text) = by_link.get(&stamp.link()) else {
                    continue;
                };
                let tags = stamp.tag_hashes().map(|hash| names.get(&hash).copied());
                let tags: Vec<_> = tags.collect::<Option<_>>().ok_or_else(|| {
                    let (path, item) = (path.display(), text.item);
                    Diagnostic::invalid(format!("`{path}` does not declare a tag of `{item}`"))
                        .help("name the finished program, not one of its libraries or objects")
                })?;
                // Many stamps can share one text, and each gets a copy.
                let texts = [text.item, text.file, text.arguments, text.params];
                copied += texts
                    .into_iter()
                    .chain(text.name)
                    .map(str::len)
                    .sum::<usize>() as u64;
                if copied > limits::EDITED_BYTES {
                    let (path, most) = (path.display(), limits::EDITED_BYTES >> 20);
                    let message = format!("the sites of `{path}` take more than {most} MiB");
                    return Err(Diagnostic::invalid(message).into());
                }
                sites.push((stamp.id(), Entry::new(text, &tags)));
                let position = (text.file.to_owned(), text.line, text.column);
                program.written.insert(position, tags);
            }
        }
        program.dump = Dump::new(weights.into_iter().collect(), sites);
        Ok(program)
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let refuse = |cause: String| {
        Diagnostic::invalid(format!("cannot read `{}`: {cause}", path.display()))
            .help("name a built program, or none to build the Cargo project")
    };
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Err(refuse("it is not a file".into())),
        _ => read_path(path, limits::PROGRAM_BYTES).map_err(|error| refuse(error.to_string())),
    }
}

fn no_records(subject: &str) -> Diagnostic {
    Diagnostic::invalid(format!("{subject} no Tagtone records"))
        .help("a program has them if it uses this version of `tagtone`, and is not compressed")
}

/// Each stretch of text from `magic` to the next end mark.
fn texts<'a>(bytes: &'a [u8], magic: &'static str) -> impl Iterator<Item = &'a str> {
    memmem::find_iter(bytes, magic).filter_map(|at| {
        let rest = &bytes[at..bytes.len().min(at + LONGEST_TEXT)];
        // Another record's start comes first where the magic is only the reader's own constant.
        let end = 1 + memchr::memchr2(END as u8, rest[0], &rest[1..])?;
        std::str::from_utf8(&rest[..=end]).ok()
    })
}
