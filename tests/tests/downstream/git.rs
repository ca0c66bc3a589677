//! A game that takes Tagtone from a git URL.

use std::path::Path;
use std::process::Command;

use tagtone_tests::project::{Project, target};
use tagtone_tests::{root, succeed, write};
use tempfile::TempDir;

use crate::{alone, playing};

/// Git, without the user's settings and with a fixed clock, so that equal files give one commit.
fn git(repository: &Path, files: &Path, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        git.env(format!("GIT_{role}_NAME"), "Tagtone's tests")
            .env(format!("GIT_{role}_EMAIL"), "")
            .env(format!("GIT_{role}_DATE"), "2000-01-01T00:00:00Z");
    }
    git.env("GIT_DIR", repository.join(".git"))
        .env("GIT_WORK_TREE", files);
    succeed(git.current_dir(files).args(arguments));
}

/// The URL of a repository of the working tree's files, committed or not, which Cargo has fetched.
fn publish() -> String {
    let repository = target().join("repository");
    if repository.exists() {
        std::fs::remove_dir_all(&repository).unwrap();
    }
    std::fs::create_dir_all(&repository).unwrap();
    git(&repository, &repository, &["init"]);
    git(&repository, root(), &["add", "."]);

    // Offline, Cargo does not fetch even a local URL, and online it would ask the registry about
    // Tagtone's dependencies. So it fetches the repository for a package in it that has none.
    let extra = TempDir::new().unwrap();
    write(
        extra.path().join("bait/Cargo.toml"),
        "[package]\nname = \"bait\"\nedition = \"2024\"\n[workspace]\n",
    );
    write(extra.path().join("bait/src/lib.rs"), "");
    git(&repository, extra.path(), &["add", "bait"]);
    git(
        &repository,
        extra.path(),
        &["commit", "--message", "Snapshot"],
    );

    let url = format!("file://{}", repository.display());
    let fetcher = Project::new("fetcher", &format!("bait = {{ git = {url:?} }}"));
    fetcher.write("src/lib.rs", "");
    std::fs::remove_file(fetcher.path().join("Cargo.lock")).unwrap();
    succeed(fetcher.cargo(&["fetch"]).env("CARGO_NET_OFFLINE", "false"));
    url
}

#[test]
#[ignore = "slow"]
fn a_game_that_depends_on_a_git_url_plays() {
    let _alone = alone();
    let project = Project::new(
        "jukebox-from-git",
        &format!("tagtone = {{ git = {:?} }}", publish()),
    );
    project.write("src/main.rs", playing::SOURCE);
    let program = project.build();
    assert_eq!(
        project
            .read("Cargo.lock")
            .matches("source = \"git+file://")
            .count(),
        3
    );
    playing::assert_plays_on_a_device(&program);
    playing::assert_plays_into_a_wav(&program);
}
