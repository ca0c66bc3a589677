//! The registry of a program that renames the dependency, forbids `unsafe`, denies warnings, and
//! has dependencies with sites of their own.

use tagtone_tests::project::{Project, tagtone};
use tagtone_tests::succeed;

use crate::{alone, run, silent_project};

pub const SOURCE: &str = include_str!("programs/everywhere.rs");

/// A site's item, file and line.
type Place = (String, String, i64);

/// A library of edition 2021 with one tag, and one site that nothing calls.
pub fn library(name: &str) -> Project {
    let project = silent_project(name);
    set_edition(&project, "2021");
    let tag = name.to_uppercase();
    let source = format!(
        "#![forbid(unsafe_code)]
        tagtone::tags! {{ pub {tag} = 33; }}
        pub mod deep {{ pub fn unused<T>(_: T) {{ tagtone::audio_event!(crate::{tag}) }} }}"
    );
    project.write("src/lib.rs", source);
    project
}

pub fn place_in_library(name: &str) -> Place {
    (format!("{name}::deep::unused"), "src/lib.rs".into(), 3)
}

fn set_edition(project: &Project, edition: &str) {
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        manifest.replace("\"2024\"", &format!("{edition:?}")),
    );
}

/// The sites of a dump, sorted.
pub fn places(dump: &str) -> Vec<Place> {
    let dump: toml::Table = dump.parse().unwrap();
    let sites = dump
        .get("site")
        .into_iter()
        .flat_map(|sites| sites.as_table().unwrap().values());
    let place = |site: &toml::Value| {
        let text = |key: &str| site[key].as_str().unwrap().to_owned();
        (
            text("item"),
            text("file"),
            site["line"].as_integer().unwrap(),
        )
    };
    let mut places: Vec<_> = sites.map(place).collect();
    places.sort();
    places
}

/// The program, and the libraries that it depends on. It names only `linked`.
pub struct Everywhere {
    pub project: Project,
    _libraries: [Project; 2],
}

impl Everywhere {
    pub fn new() -> Self {
        let libraries = ["linked", "unnamed"].map(library);
        let manifest = format!(
            "audio = {}\nlinked.path = {:?}\nunnamed.path = {:?}",
            tagtone("default-features = false"),
            libraries[0].path(),
            libraries[1].path(),
        );
        let project = Project::new("everywhere", &manifest);
        project.write("src/main.rs", format!("{SOURCE}\nuse linked as _;\n"));
        Self {
            project,
            _libraries: libraries,
        }
    }
}

#[track_caller]
pub fn assert_lists_the_sites_written(dump: &str) {
    let marked = SOURCE.lines().zip(1..).filter_map(|(text, line)| {
        let (_, item) = text.split_once("// site: ")?;
        Some((format!("everywhere::{item}"), "src/main.rs".into(), line))
    });
    let mut expected: Vec<_> = marked.chain([place_in_library("linked")]).collect();
    expected.sort();
    assert_eq!(places(dump), expected);
    assert!(
        dump.contains("\nREACTOR = 70\n") && dump.contains("\nLINKED = 33\n"),
        "{dump}"
    );
}

#[test]
fn the_registry_lists_exactly_the_sites_written_in_either_edition() {
    let _alone = alone();
    let everywhere = Everywhere::new();
    let dump = run(&everywhere.project.build());
    assert_lists_the_sites_written(&dump);
    set_edition(&everywhere.project, "2021");
    assert_eq!(run(&everywhere.project.build()), dump);
}

#[test]
fn pedantic_clippy_finds_nothing_in_the_expansions_but_a_mistyped_tag() {
    let _alone = alone();
    let everywhere = Everywhere::new();
    let mut clippy = everywhere.project.cargo(&["clippy", "--quiet"]);
    assert_eq!(succeed(&mut clippy).1, "");

    everywhere
        .project
        .write("src/main.rs", SOURCE.replace("(FOOTSTEP;", "(FOOTSTPE;"));
    let message = String::from_utf8(clippy.output().unwrap().stderr).unwrap();
    for part in ["cannot find value `FOOTSTPE`", "similar name", "FOOTSTEP"] {
        assert!(message.contains(part), "{message}");
    }
}
