//! The manual's table of limits says what the source does.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tagtone_tests::root;

/// A number, as the table or the source writes it: `2,176 MiB`, `16 * MIB as usize`, `1 << 20`.
fn value(text: &str) -> Option<f64> {
    if let Some((number, bits)) = text.split_once(" << ") {
        return Some(value(number)? * value(bits)?.exp2());
    }
    let factor = |word: &str| match word {
        "MiB" | "MIB" => Some(20_f64.exp2()),
        "GiB" => Some(30_f64.exp2()),
        _ => word.parse().ok(),
    };
    let text = text.replace([',', '_'], "").replace(" * ", " ");
    text.split(' ').map_while(factor).reduce(|a, b| a * b)
}

/// The name and the value of each constant that is a number, in a file or below a folder.
fn constants(path: &Path) -> Vec<(String, f64)> {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries
            .flat_map(|entry| constants(&entry.unwrap().path()))
            .collect();
    }
    let constant = |line: &str| {
        let (name, rest) = line.split_once("const ")?.1.split_once(": ")?;
        let number = value(rest.split_once(" = ")?.1.strip_suffix(';')?)?;
        Some((name.to_owned(), number))
    };
    let source = fs::read_to_string(path).unwrap_or_default();
    source.lines().filter_map(constant).collect()
}

#[test]
fn the_table_has_every_limit_with_its_value() {
    let all = ["registry", "macros", "runtime", "cli", "editor"]
        .map(|package| constants(&root().join(package).join("src")))
        .concat();
    let manual = fs::read_to_string(root().join("docs/limits.md")).unwrap();
    let mut listed = BTreeSet::from(["MIB"]);
    for row in manual.lines().filter(|row| row.ends_with("` |")) {
        let cells: Vec<_> = row.trim_end_matches(" |").split(" | ").collect();
        let [_, most, _, name] = cells[..] else {
            continue;
        };
        let name = name.trim_matches('`');
        // The importers keep copies of some of the runtime's.
        let copies: Vec<_> = all.iter().filter(|constant| constant.0 == name).collect();
        let agree = copies.iter().all(|copy| Some(copy.1) == value(most));
        assert!(agree && !copies.is_empty(), "{row}\n{copies:?}");
        listed.insert(name);
    }
    for file in ["runtime/src/limits.rs", "cli/src/import/limits.rs"] {
        let source = fs::read_to_string(root().join(file)).unwrap();
        let limits = constants(&root().join(file));
        assert_eq!(limits.len(), source.matches("const ").count(), "{file}");
        for (name, _) in limits {
            assert!(listed.contains(&*name), "{name} has no row");
        }
    }
}
