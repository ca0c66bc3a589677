//! The index of a bundle: the list of its files, for a browser, which cannot list a folder.
//!
//! ```text
//! tagtone bundle 1
//! 9f3c2a71d0b84e55 1204 catalog.toml
//! ```
//!
//! After the title, each line has a file's hash in hexadecimal, its size and its path.

use super::{Index, Listed};
use crate::limits;

/// The index's name, in the bundle's folder.
pub(crate) const INDEX: &str = "tagtone-index.txt";
const TITLE: &str = "tagtone bundle ";
const FORMAT: u32 = 1;

/// No path may have a control character, or end in a space.
#[cfg(feature = "tools")]
pub(crate) fn write(files: &[Listed]) -> String {
    use std::fmt::Write;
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
        files.push(entry(line.trim_end()).ok_or_else(|| {
            format!("is damaged: line {number} is not a hash, a size and a path inside the bundle")
        })?);
    }
    Ok(files)
}

fn entry(line: &str) -> Option<Listed> {
    let (version, rest) = line.split_once(' ')?;
    let (bytes, path) = rest.split_once(' ')?;
    let is_inside = |part| !matches!(part, "" | "." | "..");
    let is_plain = path.split(['/', '\\']).all(is_inside)
        && !Index::leads_out(path)
        && !path.contains(char::is_control);
    (is_plain && path.len() <= limits::PATH_BYTES).then_some(Listed {
        path: path.into(),
        // Sums of sizes must not overflow.
        bytes: bytes.parse::<u32>().ok()?.into(),
        version: u64::from_str_radix(version, 16).ok()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "tagtone bundle 1\n\
                        00000000000000ff 0 a.toml\n\
                        ffffffffffffffff 4294967295 é/ b  c.wav\n";

    fn entries(text: &str) -> Vec<(u64, u64, String)> {
        let files = parse(text).unwrap().into_iter();
        Vec::from_iter(files.map(|file| (file.version, file.bytes, file.path)))
    }

    #[test]
    fn an_index_reads_with_any_line_ends_and_is_written_as_it_was() {
        let expected = [
            (255, 0, "a.toml".into()),
            (u64::MAX, (1 << 32) - 1, "é/ b  c.wav".into()),
        ];
        for end in ["\n", "\r\n", " \n \n"] {
            assert_eq!(entries(&TEXT.replace('\n', end)), expected);
        }
        assert_eq!(entries(TEXT.trim_end()), expected);
        assert_eq!(write(&parse(TEXT).unwrap()), TEXT);
    }

    #[test]
    fn another_file_or_format_is_told_from_a_damaged_index() {
        for (text, cause) in [
            ("", "is not the index of a bundle"),
            ("<!DOCTYPE html>", "is not the index of a bundle"),
            ("tagtone bundle 2\nanything", "is in format 2"),
        ] {
            assert!(parse(text).err().unwrap().contains(cause), "{text}");
        }
    }

    #[test]
    fn a_damaged_line_or_a_path_that_leads_out_is_refused_with_its_number() {
        let long = "a".repeat(limits::PATH_BYTES + 1);
        let paths = [
            "",
            "/a",
            "../a",
            "a/../../b",
            "a\\..\\b",
            "\\a",
            "c:/a",
            "a//b",
            "./a",
            "a\0b",
            &long,
        ];
        let lines = [
            "0",
            "0 1",
            "g 1 a",
            "0 -1 a",
            "0 4294967296 a",
            "10000000000000000 1 a",
        ];
        let paths = paths.map(|path| format!("0 1 {path}"));
        for line in lines.map(String::from).iter().chain(&paths) {
            let cause = parse(&format!("{TEXT}\n{line}\n")).err().unwrap();
            assert!(cause.contains("line 5 "), "{line}: {cause}");
        }
    }

    #[test]
    fn an_index_lists_as_many_files_as_a_catalog_may_have() {
        let full = format!("tagtone bundle 1\n{}", "0 1 a\n".repeat(500_000));
        assert_eq!(parse(&full).unwrap().len(), 500_000);
        let cause = parse(&(full + "0 1 a")).err().unwrap();
        assert_eq!(cause, "has more than 500000 files");
    }
}
