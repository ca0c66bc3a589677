//! The table of licences in `docs/platforms.md`, against what Cargo links into a game.

use std::collections::BTreeSet;
use std::process::Command;

use tagtone_tests::{root, succeed};

const PAGE: &str = include_str!("../../../docs/platforms.md");

const TARGETS: [&str; 7] = [
    "aarch64-apple-darwin",
    "aarch64-unknown-linux-gnu",
    "wasm32-unknown-unknown",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-gnu",
    "x86_64-pc-windows-msvc",
    "x86_64-unknown-linux-gnu",
];

/// The licences in bold in a row of the table.
fn stated(row: &str) -> Vec<&'static str> {
    let (_, section) = PAGE.split_once("\n## Licences").unwrap();
    let start = format!("| {row} |");
    let line = section.lines().find(|line| line.starts_with(&start));
    line.expect(row).split("**").skip(1).step_by(2).collect()
}

/// Each crate that is linked, with its licence as an SPDX expression.
fn linked(selection: &str) -> BTreeSet<(String, String)> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--locked", "--edges=normal,no-proc-macro"]);
    cargo.args(["--prefix=none", "--format={l}|{p}", "--color=never"]);
    cargo.args(TARGETS.map(|target| format!("--target={target}")));
    let (tree, _) = succeed(cargo.args(selection.split(' ')).current_dir(root()));
    let lines = tree.lines().filter_map(|line| line.split_once('|'));
    lines
        .map(|(licence, package)| (package.split(' ').next().unwrap().into(), licence.into()))
        .collect()
}

/// Whether these licences are enough for an expression. Cargo's old `/` means `OR`.
fn satisfies(licences: &[&str], expression: &str) -> bool {
    const MET: &str = "<met>";
    if let Some((before, after)) = expression.split_once(')') {
        let (before, inner) = before.rsplit_once('(').unwrap();
        let inner = if satisfies(licences, inner) { MET } else { "" };
        return satisfies(licences, &format!("{before}{inner}{after}"));
    }
    let is_met = |term: &str| term.trim() == MET || licences.contains(&term.trim());
    let expression = expression.replace('/', " OR ");
    let mut choices = expression.split(" OR ");
    choices.any(|choice| choice.split(" AND ").all(is_met))
}

#[test]
fn an_expression_needs_one_side_of_an_or_and_both_of_an_and() {
    for (expression, is_enough) in [
        ("GPL-3.0 OR MIT", true),
        ("Unlicense/MIT", true),
        ("(MIT OR GPL-3.0) AND Zlib", true),
        ("(MIT OR Zlib) AND GPL-3.0", false),
        ("Zlib AND (GPL-3.0 OR ISC)", false),
        ("MIT-0", false),
        ("", false),
    ] {
        let found = satisfies(&["MIT", "Zlib"], expression);
        assert_eq!(found, is_enough, "{expression}");
    }
}

#[test]
fn the_manual_states_each_licence_that_a_game_takes_on_and_no_other() {
    let bare = "--package=tagtone --no-default-features";
    let with = |feature| format!("{bare} --features={feature}");
    let rows = [
        ("no features", bare.into()),
        ("`engine`", with("engine")),
        ("`device`", with("device")),
        ("`opus`", with("opus")),
        ("`sofa`", with("sofa")),
        ("`gltf`", with("gltf")),
        ("`tools`", with("tools")),
        ("`tagtone-bevy`", "--package=tagtone-bevy".into()),
        ("`tagtone-editor`", "--package=tagtone-editor".into()),
    ];
    for (index, (row, selection)) in rows.iter().enumerate() {
        // Each row adds to the first two.
        let earlier = rows[..index.min(2)].iter().flat_map(|row| stated(row.0));
        let licences: Vec<_> = earlier.chain(stated(row)).collect();
        let linked = linked(selection);
        let unmet = |licences: &[&str]| {
            let linked = linked.iter();
            Vec::from_iter(linked.filter(|package| !satisfies(licences, &package.1)))
        };
        let missing = unmet(&licences);
        assert!(missing.is_empty(), "the row of {row} lacks {missing:?}");
        for licence in stated(row) {
            let mut others = licences.clone();
            others.retain(|other| *other != licence);
            assert!(!unmet(&others).is_empty(), "{row} needs no {licence}");
        }
    }
}
