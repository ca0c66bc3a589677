//! What the linker and Cargo make of the registry.

use tagtone_tests::project::{Project, tagtone};
use tagtone_tests::{root, succeed};

use crate::alone;
use crate::registry::{library, place_in_library, places};

const PRINT_DUMP: &str = "fn main() { print!(\"{}\", tagtone::registry().to_toml()) }";

/// Programs that have no site of their own, or never ask for the table.
pub struct Sparse {
    pub project: Project,
    _library: Project,
}

impl Sparse {
    pub const PROGRAMS: [&str; 3] = ["no-site", "borrowed-site", "no-table"];

    pub fn new() -> Self {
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
        Self {
            project,
            _library: library,
        }
    }

    #[track_caller]
    pub fn assert_printed(program: &str, printed: &str) {
        match program {
            "no-site" => {
                assert_eq!(places(printed), []);
                assert!(printed.contains("\nGUI = 100\n"), "{printed}");
            }
            "borrowed-site" => assert_eq!(places(printed), [place_in_library("lender")]),
            _ => assert_eq!(printed, "1"),
        }
    }
}

#[test]
fn a_program_links_with_no_site_and_with_sites_only_in_a_dependency() {
    let _alone = alone();
    let sparse = Sparse::new();
    for program in Sparse::PROGRAMS {
        let (printed, _) = succeed(&mut sparse.project.cargo(&["run", "--bin", program]));
        Sparse::assert_printed(program, &printed);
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
