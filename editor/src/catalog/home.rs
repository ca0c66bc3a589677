//! Which of the catalog's files a change belongs in.

use std::cmp::Reverse;

use tagtone::Tag;
use tagtone::tools::Document;

use crate::subject::rule_tags;

/// Where a catalog with no file of rules gets its first.
pub const FIRST_FILE: &str = "catalog.toml";

pub type Files = [(String, Document)];

/// The file that has the most of a path, if any has its table: the first `depth` parts.
pub fn holding(files: &Files, path: &[&str], depth: usize) -> Option<usize> {
    (depth..=path.len()).rev().find_map(|length| {
        let has = |(_, file): &(_, Document)| file.keys(&path[..length]).is_some();
        files.iter().position(has)
    })
}

/// The file for a new table of this section. A rule or an override goes beside the rules that
/// share the most of its tags, and anything else beside its kind.
pub fn likeliest(files: &Files, section: &str, tags: &[Tag]) -> Option<usize> {
    let likeness = |(name, file): &(String, Document)| {
        let rules = file.keys(&["on"]).unwrap_or_default();
        let shared = rules.iter().map(|rule| {
            let own = rule_tags(rule).unwrap_or_default();
            own.iter().filter(|tag| tags.contains(tag)).count()
        });
        let shared: Vec<_> = shared.collect();
        let kin = file.keys(&[section]).map_or(0, |tables| tables.len());
        let most = shared.iter().copied().max().unwrap_or(0);
        (most, shared.iter().sum::<usize>(), kin, name == FIRST_FILE)
    };
    (0..files.len()).min_by_key(|&index| Reverse(likeness(&files[index])))
}
