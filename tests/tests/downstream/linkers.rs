//! The registry under each of Linux's linkers and each kind of optimisation, in a program and in a
//! dynamic library.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tagtone_tests::project::{Project, program};
use tagtone_tests::{artifacts, succeed};

use crate::linking::Sparse;
use crate::registry::{Everywhere, SOURCE, assert_lists_the_sites_written, places};
use crate::{alone, run, silent_project};

/// Each with what it signs its output with.
const LINKERS: [(&str, Option<&str>); 3] = [
    ("bfd", None),
    ("lld", Some("LLD ")),
    ("mold", Some("mold ")),
];

/// Stands in for rustc's linker, so that code is optimised once for all three.
/// rustc tells what kind of linker it is by its name.
const LINK: &str = r#"#!/bin/sh
set -e
for linker in bfd lld mold; do
    cc "$@" -fuse-ld=$linker -Wl,--gc-sections -o "$0.$linker"
done
exec cc "$@"
"#;

const DEBUG: &[&str] = &[];
const FAT: &[&str] = &["lto='fat'", "strip=true", "codegen-units=1"];

/// Builds a target, for release if there are `settings`, and returns what each linker made of it.
fn link(project: &Project, target: &[&str], settings: &[&str]) -> [PathBuf; 3] {
    let script = project.path().join("gcc");
    project.write("gcc", LINK);
    std::fs::set_permissions(&script, Permissions::from_mode(0o755)).unwrap();
    let mut cargo = project.cargo(&["rustc"]);
    cargo.args((!settings.is_empty()).then_some("--release"));
    for setting in settings {
        cargo.arg(format!("--config=profile.release.{setting}"));
    }
    // Unstripped, the output says which linker made it.
    cargo.args(target).args(["--", "-Cstrip=none"]);
    succeed(cargo.arg(format!("-Clinker={}", script.display())));

    LINKERS.map(|(linker, signature)| {
        // Moved, so that a build that links nothing cannot pass on an older file.
        let output = project.path().join(linker);
        std::fs::rename(script.with_extension(linker), &output).unwrap();
        let bytes = String::from_utf8_lossy(&std::fs::read(&output).unwrap()).into_owned();
        let mut signatures = LINKERS.into_iter().filter_map(|linker| linker.1);
        assert_eq!(signatures.find(|name| bytes.contains(name)), signature);
        succeed(Command::new("strip").arg(&output));
        output
    })
}

fn dump(file: &Path) -> String {
    let mut tagtone = Command::new(artifacts::program("tagtone"));
    succeed(tagtone.args(["dump", "-o", "-"]).arg(file)).0
}

fn assert_same_registry_with(settings: &[&str]) {
    let _alone = alone();
    let everywhere = Everywhere::new();
    let project = &everywhere.project;
    let expected = run(&project.build());
    assert_lists_the_sites_written(&expected);
    for program in link(project, &["--bin", "everywhere"], settings) {
        assert_eq!(run(&program), expected, "{program:?}");
        assert_eq!(dump(&program), expected, "{program:?}");
    }

    // The same lines of the same file, as a library. Exporting a function counts as `unsafe`.
    let entry = "\nuse linked as _;\n#[unsafe(no_mangle)] extern \"C\" fn enter() { main() }";
    let source = SOURCE.replace("#![forbid(unsafe_code)]", "") + entry;
    project.write("src/main.rs", source);
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        manifest.replace("[package]", "[package]\nautobins = false")
            + "[lib]\npath = \"src/main.rs\"\ncrate-type = [\"cdylib\"]\n",
    );
    let host = silent_project("host");
    host.write("src/main.rs", include_str!("programs/host.rs"));
    // Whatever the host exports could take the place of the library's own.
    succeed(&mut host.cargo(&["rustc", "--", "-Clink-arg=-rdynamic"]));
    let host = program("debug", "host");
    for library in link(project, &["--lib"], settings) {
        let (inner, outer) = succeed(Command::new(&host).arg(&library));
        assert_eq!(inner, expected, "{library:?}");
        assert_eq!(outer, "[\"host::main\"] heard 1\n", "{library:?}");
        assert_eq!(dump(&library), expected, "{library:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_debug_build_keeps_every_site_and_id() {
    assert_same_registry_with(DEBUG);
}

#[test]
#[ignore = "slow"]
fn thin_lto_keeps_every_site_and_id() {
    assert_same_registry_with(&["lto='thin'"]);
}

#[test]
#[ignore = "slow"]
fn fat_lto_keeps_every_site_and_id() {
    assert_same_registry_with(FAT);
}

#[test]
#[ignore = "slow"]
fn a_build_for_size_that_aborts_on_panic_keeps_every_site_and_id() {
    assert_same_registry_with(&["opt-level='z'", "panic='abort'"]);
}

#[test]
#[ignore = "slow"]
fn no_linker_minds_an_empty_table_or_collects_one_that_is_never_read() {
    let _alone = alone();
    let sparse = Sparse::new();
    for settings in [DEBUG, FAT] {
        for name in Sparse::PROGRAMS {
            for program in link(&sparse.project, &["--bin", name], settings) {
                Sparse::assert_printed(name, &run(&program));
                let sites = places(&dump(&program)).len();
                assert_eq!(sites, usize::from(name != "no-site"), "{name} {program:?}");
            }
        }
    }
}
