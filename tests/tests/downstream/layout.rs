//! The runtime's source as a contributor finds it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tagtone_tests::root;

/// For each folder, which of its modules each of them imports from.
type Imports = BTreeMap<String, BTreeMap<String, BTreeSet<String>>>;

fn scan(path: &Path, module: &[&str], imports: &mut Imports) {
    if path.is_dir() {
        for entry in path.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            match entry.file_stem().unwrap().to_str().unwrap() {
                "lib" | "tests" | "fixture" => {}
                "mod" => scan(&entry, module, imports),
                name => scan(&entry, &[module, &[name]].concat(), imports),
            }
        }
        return;
    } else if path.extension().is_none_or(|extension| extension != "rs") {
        return;
    }
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.split("\nmod tests {").next().unwrap().lines();
    let code = lines.map(|line| line.split("//").next().unwrap());
    for word in
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)))
    {
        let mut target = match word.split_once("::") {
            Some(("crate" | "super", _)) => module.to_vec(),
            _ => continue,
        };
        for part in word.split("::") {
            match part {
                "crate" => target.clear(),
                "super" => drop(target.pop()),
                _ => target.push(part),
            }
        }
        if let Some(depth) = module
            .iter()
            .zip(&target)
            .position(|(own, other)| own != other)
        {
            let folder = imports.entry(module[..depth].join("/")).or_default();
            folder
                .entry(module[depth].into())
                .or_default()
                .insert(target[depth].into());
        }
    }
}

#[test]
fn in_no_folder_do_imports_run_in_a_circle() {
    let mut imports = Imports::new();
    scan(&root().join("runtime/src"), &[], &mut imports);
    assert!(imports["engine"]["events"].contains("voices"));
    for (folder, mut modules) in imports {
        while let Some((lowest, _)) = modules
            .iter()
            .find(|(_, used)| !used.iter().any(|used| modules.contains_key(used)))
        {
            modules.remove(&lowest.clone());
        }
        assert!(modules.is_empty(), "in `{folder}`: {modules:#?}");
    }
}
