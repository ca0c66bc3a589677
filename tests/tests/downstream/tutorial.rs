//! Follows `docs/tutorial.md`: writes its files, runs its commands, and builds the game after each step.

use std::process::Command;

use tagtone_tests::project::{Project, share_builds, tagtone};
use tagtone_tests::{artifacts, root, succeed};

const PAGE: &str = include_str!("../../../docs/tutorial.md");

/// The lines of a diff that were there before must stand in the source once.
fn patched(source: &str, diff: &str) -> String {
    let side = |left_out: char| -> String {
        let lines = diff.lines().filter(|line| !line.starts_with(left_out));
        let lines = lines.map(|line| line.get(1..).unwrap_or_default());
        lines.flat_map(|line| [line, "\n"]).collect()
    };
    assert_eq!(source.matches(&side('+')).count(), 1, "{diff}");
    source.replace(&side('+'), &side('-'))
}

/// Runs a line that works on the catalog. Those that install or serve are left to the reader.
fn run(game: &Project, line: &str) {
    let works_on_the_catalog = ["tagtone ", "cp -r ", "rm "].map(|word| line.starts_with(word));
    if works_on_the_catalog.contains(&true) {
        let script = format!(r#"tagtone() {{ "$0" "$@"; }}; {line}"#).replace("TAGTONE", r#""$1""#);
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script])
            .arg(artifacts::program("tagtone"))
            .arg(root());
        let output = share_builds(&mut shell)
            .current_dir(game.path())
            .output()
            .unwrap();
        let expected = i32::from(line.contains("# fails"));
        assert_eq!(output.status.code(), Some(expected), "{line}\n{output:?}");
        let found = String::from_utf8_lossy(&output.stdout);
        assert_eq!(found.contains("[unbound]"), expected == 1, "{found}");
    }
}

#[test]
#[ignore = "slow"]
fn each_step_of_the_tutorial_builds_and_its_game_passes_the_check() {
    let _alone = crate::alone();
    let dependencies = format!("macroquad = '0.4'\ntagtone = {}", tagtone(""));
    let game = Project::new("gems", &dependencies);
    for step in PAGE.split("\n## ").skip(1) {
        for block in step.split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("rust", source) => game.write("src/main.rs", source),
                ("diff", diff) => {
                    game.write("src/main.rs", patched(&game.read("src/main.rs"), diff))
                }
                ("toml", text) => game.write(&text.lines().next().unwrap()[2..], text),
                ("sh", lines) => lines.lines().for_each(|line| run(&game, line)),
                (language, _) => panic!("a block of {language}"),
            }
        }
        game.build();
        if game.path().join("audio").exists() {
            run(&game, "tagtone check");
        }
    }
    let index = game.read("site/audio/tagtone-index.txt");
    assert!(index.contains("music/combat_drums.ogg"), "{index}");

    let mut for_the_web = Command::new(root().join("scripts/with-web"));
    for_the_web.args(["cargo", "check", "--target=wasm32-unknown-unknown"]);
    let (_, log) = succeed(for_the_web.current_dir(game.path()));
    assert!(!log.contains("warning"), "{log}");
}
