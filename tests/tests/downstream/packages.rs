//! What `cargo package` makes of the published packages. `scripts/package` goes on to install them.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tagtone_tests::{root, succeed};

fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).current_dir(root());
    cargo
}

static PUBLISHED: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let (metadata, _) = succeed(&mut cargo(&["metadata", "--no-deps", "--format-version=1"]));
    let metadata: Value = metadata.parse().unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let published = packages.filter(|package| package["publish"].is_null());
    published.cloned().collect()
});

fn text<'a>(package: &'a Value, key: &str) -> &'a str {
    let text = package[key].as_str();
    text.unwrap_or_else(|| panic!("{} has no {key}", package["name"]))
}

/// The files at or under a path, as an archive names them.
fn files(folder: &Path, path: String) -> Vec<String> {
    let Ok(entries) = folder.join(&path).read_dir() else {
        return Vec::from_iter(folder.join(&path).exists().then_some(path));
    };
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .flat_map(|name| files(folder, format!("{path}/{name}")))
        .collect()
}

#[test]
fn each_package_has_full_metadata_and_the_manual_has_its_minimum_rust() {
    assert_eq!(PUBLISHED.len(), 6);
    for package in &*PUBLISHED {
        let name = text(package, "name");
        assert!(!text(package, "description").is_empty());
        assert_eq!(text(package, "license"), "MIT OR Apache-2.0");
        assert_eq!(text(package, "readme"), "README.md");
        for key in ["keywords", "categories"] {
            let count = package[key].as_array().unwrap().len();
            assert!((1..=5).contains(&count), "{name}: {key}");
        }
        let has_features = !package["features"].as_object().unwrap().is_empty();
        let documents_all = package["metadata"]["docs"]["rs"]["all-features"] == true;
        assert_eq!(documents_all, has_features, "{name}");

        let start = format!("| {} |", text(package, "rust_version"));
        let mut lines = include_str!("../../../docs/platforms.md").lines();
        let is_stated =
            lines.any(|line| line.starts_with(&start) && line.contains(&format!("`{name}`")));
        assert!(is_stated, "{name}");
    }
}

#[test]
fn each_archive_has_its_sources_and_licences_and_all_that_they_include_and_no_more() {
    for package in &*PUBLISHED {
        let name = text(package, "name");
        let folder = Path::new(text(package, "manifest_path")).parent().unwrap();
        let mut list = cargo(&["package", "--list", "--allow-dirty", "--offline"]);
        let (list, _) = succeed(list.args(["--package", name]));
        let list = list.replace('\\', "/");
        let found = list.lines().filter(|file| *file != ".cargo_vcs_info.json");
        let found: BTreeSet<_> = found.map(str::to_owned).collect();

        let always = "Cargo.lock Cargo.toml Cargo.toml.orig LICENSE-APACHE LICENSE-MIT README.md";
        let own = ["MANUAL.md", "build.rs", "page", "src"].map(|path| files(folder, path.into()));
        let always = always.split(' ').map(str::to_owned);
        assert_eq!(found, always.chain(own.concat()).collect(), "{name}");

        for file in found.iter().filter(|file| file.ends_with(".rs")) {
            let source = std::fs::read_to_string(folder.join(file)).unwrap();
            let calls = ["include_str!(\"", "include_bytes!(\""];
            for rest in calls.iter().flat_map(|call| source.split(call).skip(1)) {
                let mut path: Vec<_> = file.split('/').collect();
                path.pop();
                for part in rest.split('"').next().unwrap().split('/') {
                    match part {
                        ".." => assert!(path.pop().is_some(), "{name}: {file} reaches outside"),
                        _ => path.push(part),
                    }
                }
                assert!(found.contains(&path.join("/")), "{name}: {file}: {path:?}");
            }
        }
    }
}

#[test]
#[ignore = "slow"]
#[cfg(target_os = "linux")]
fn a_game_that_depends_on_the_archives_plays() {
    use tagtone_tests::project::{Project, target};

    use crate::{alone, playing};

    let _alone = alone();
    let names = ["tagtone", "tagtone-macros", "tagtone-registry"];
    let mut package = cargo(&["package", "--no-verify", "--allow-dirty", "--offline"]);
    package.args(names.map(|name| format!("--package={name}")));
    succeed(package.arg("--target-dir").arg(target()));

    let (unpacked, version) = (tempfile::tempdir().unwrap(), env!("CARGO_PKG_VERSION"));
    let mut manifest = format!("tagtone = \"{version}\"\n[patch.crates-io]\n");
    for name in names {
        let folder = format!("{name}-{version}");
        let archive = target().join(format!("package/{folder}.crate"));
        succeed(
            Command::new("tar")
                .arg("-xf")
                .arg(archive)
                .current_dir(&unpacked),
        );
        manifest += &format!("{name}.path = {:?}\n", unpacked.path().join(folder));
    }
    let project = Project::new("jukebox-from-archives", &manifest);
    project.write("src/main.rs", playing::SOURCE);
    playing::assert_plays_into_a_wav(&project.build());
}
