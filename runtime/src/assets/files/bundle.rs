//! The index of a bundle: the list of its files, for a browser, which cannot list a folder.
//!
//! ```text
//! tagtone bundle 1
//! 9f3c2a71d0b84e55 1204 catalog.toml
//! ```
//!
//! After the title, each line has a file's hash in hexadecimal, its size and its path.

use std::fmt::Write;

use super::{Index, Listed};
use crate::limits;

/// The index's name, in the bundle's folder.
pub(crate) const INDEX: &str = "tagtone-index.txt";
const TITLE: &str = "tagtone bundle ";
const FORMAT: u32 = 1;

/// No path may have a control character.
#[cfg_attr(not(feature = "tools"), expect(dead_code))]
pub(crate) fn write(files: &[Listed]) -> String {
    let mut text = format!("{TITLE}{FORMAT}\n");
    for file in files {
        let _ = writeln!(text, "{:016x} {} {}", file.version, file.bytes, file.path);
    }
    text
}

/// An error's words follow the index's name.
pub(crate) fn parse(text: &str) -> Result<Vec<Listed>, String> {
    let mut lines = text.lines();
    match (lines.next()).and_then(|title| title.trim().strip_prefix(TITLE)?.parse().ok()) {
        Some(FORMAT) => {}
        Some(format) => {
            return Err(format!(
                "is in format {format}, and this Tagtone reads format {FORMAT}"
            ));
        }
        None => return Err("is not the index of a bundle".into()),
    }
    let mut files = Vec::new();
    for (line, number) in lines.zip(2..).filter(|line| !line.0.trim().is_empty()) {
        if files.len() == limits::CATALOG_ENTRIES {
            return Err(format!("has more than {} files", limits::CATALOG_ENTRIES));
        }
        files.push(entry(line).ok_or_else(|| {
            format!("is damaged: line {number} is not a hash, a size and a path inside the bundle")
        })?);
    }
    Ok(files)
}

fn entry(line: &str) -> Option<Listed> {
    let (version, rest) = line.split_once(' ')?;
    let (bytes, path) = rest.split_once(' ')?;
    let is_inside = |part| !matches!(part, "" | "." | "..");
    let is_plain = path.split(['/', '\\']).all(is_inside) && !Index::leads_out(path);
    (is_plain && path.len() <= limits::PATH_BYTES).then_some(Listed {
        path: path.into(),
        // Sums of sizes must not overflow.
        bytes: bytes.parse::<u32>().ok()?.into(),
        version: u64::from_str_radix(version, 16).ok()?,
    })
}
