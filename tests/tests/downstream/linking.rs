//! What the linker and Cargo make of the registry.

use tagtone_tests::project::{Project, tagtone, target};
use tagtone_tests::{is_full_run, root, succeed};

use crate::registry::{
    Everywhere, assert_lists_the_sites_written, library, place_in_library, places,
};
use crate::{alone, run};

const PRINT_DUMP: &str = "fn main() { print!(\"{}\", tagtone::registry().to_toml()) }";

/// Builds, with `build`, programs that have no site of their own, and checks their registries.
fn assert_registries_without_own_sites(build: impl Fn(&Project, &str) -> String) {
    let library = library("lender");
    let dependency = tagtone("default-features = false");
    let manifest = format!("tagtone = {dependency}\nlender.path = {:?}", library.path());
    let project = Project::new("siteless", &manifest);
    project.write("src/bin/no-site.rs", PRINT_DUMP);
    project.write(
        "src/bin/borrowed-site.rs",
        format!("use lender as _;\n{PRINT_DUMP}"),
    );
    project.write(
        "src/bin/no-table.rs",
        "use tagtone::prelude::*; fn main() { print!(\"{:?}\", tagtone::record(|| audio_event!(GUI)).len()) }",
    );

    let dump = build(&project, "no-site");
    assert_eq!(places(&dump), []);
    assert!(dump.contains("\nGUI = 100\n"), "{dump}");
    assert_eq!(
        places(&build(&project, "borrowed-site")),
        [place_in_library("lender")]
    );
    assert_eq!(build(&project, "no-table"), "1");
}

#[test]
fn a_program_links_with_no_site_and_with_sites_only_in_a_dependency() {
    let _alone = alone();
    assert_registries_without_own_sites(|project, name| {
        succeed(&mut project.cargo(&["run", "--bin", name])).0
    });
}

#[test]
#[cfg(target_os = "linux")]
fn no_linker_collects_sites_as_garbage() {
    if !is_full_run() {
        return;
    }
    let _alone = alone();
    let everywhere = Everywhere::new();
    for (linker, signature) in [
        ("bfd", None),
        ("lld", Some("LLD ")),
        ("mold", Some("mold ")),
    ] {
        for (profile, folder) in [("dev", "debug"), ("release", "release")] {
            let build = |project: &Project, name: &str| {
                let mut cargo =
                    project.cargo(&["rustc", "--profile", profile, "--bin", name, "--"]);
                cargo.args([
                    &format!("-Clink-arg=-fuse-ld={linker}"),
                    "-Clink-arg=-Wl,--gc-sections",
                ]);
                // Unstripped, the program says which linker made it.
                succeed(cargo.arg("-Cstrip=none"));
                let program = target().join(folder).join(name);
                let bytes = String::from_utf8_lossy(&std::fs::read(&program).unwrap()).into_owned();
                assert_eq!(
                    ["LLD ", "mold "]
                        .into_iter()
                        .find(|name| bytes.contains(name)),
                    signature
                );
                run(&program)
            };
            assert_lists_the_sites_written(&build(&everywhere.project, "everywhere"));
            assert_registries_without_own_sites(build);
        }
    }
}

#[test]
fn cargo_refuses_two_copies_of_the_registry() {
    let _alone = alone();
    let manifest = format!(
        "tagtone = {}\nnewer = {{ package = \"tagtone-registry\", path = \"newer/registry\" }}\n\
         [workspace]\nexclude = [\"newer\"]",
        tagtone("default-features = false")
    );
    let project = Project::new("two-registries", &manifest);
    project.write("src/main.rs", PRINT_DUMP);

    let read = |file: &str| std::fs::read_to_string(root().join(file)).unwrap();
    let mut workspace: toml::Table = read("Cargo.toml").parse().unwrap();
    workspace["workspace"]["package"]["version"] = "99.0.0".into();
    project.write("newer/Cargo.toml", workspace.to_string());
    for file in [
        "registry/Cargo.toml",
        "registry/build.rs",
        "registry/src/lib.rs",
    ] {
        project.write(&format!("newer/{file}"), read(file));
    }

    let output = project.cargo(&["build"]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && !message.contains("Compiling"),
        "{message}"
    );
    assert!(
        message.contains("links to the native library `tagtone-registry`"),
        "{message}"
    );
}
