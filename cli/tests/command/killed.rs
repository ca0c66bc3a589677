//! A command that is killed leaves no temporary file.

use std::fs::File;

use crate::desk::Desk;

fn names(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = desk.path(folder).read_dir().unwrap();
    let mut names = Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
#[cfg(target_os = "linux")]
fn a_render_that_is_killed_leaves_only_what_was_there() {
    let desk = Desk::with_catalog("");
    desk.write("run.jsonl", r#"{"t": 10000, "do": "end"}"#);
    desk.write("out/a.wav", "the last take");
    let words = "render run.jsonl -o out/a.wav --log out/a.log --map out/a.svg";
    let mut render = crate::desk::command(desk.0.path(), words).spawn().unwrap();
    let (open, out) = (format!("/proc/{}/fd", render.id()), desk.path("out"));
    let out = out.canonicalize().unwrap();
    tagtone_tests::wait_until("sound is being written", || {
        let files = std::fs::read_dir(&open).unwrap().flatten();
        files.map(|file| file.path()).any(|file| {
            file.read_link().is_ok_and(|path| path.starts_with(&out))
                && file.metadata().is_ok_and(|file| file.len() > 10_000)
        })
    });
    render.kill().unwrap();
    render.wait().unwrap();
    assert_eq!(names(&desk, "out"), ["a.wav"]);
    assert_eq!(desk.read("out/a.wav"), "the last take");
}

#[test]
fn a_write_removes_the_drafts_of_dead_commands_and_nothing_else() {
    for (words, written) in [
        ("render run.jsonl -o out/a.wav", "a.wav"),
        ("pack mod -o out/a.zip", "a.zip"),
        ("import veloren sfx.ron --catalog out", "veloren.toml"),
    ] {
        let desk = Desk::with_catalog("");
        desk.write("run.jsonl", r#"{"t": 0.1, "do": "end"}"#);
        desk.write("sfx.ron", "{ A: (files: []) }");
        desk.tone("mod/a.wav", 440.0);
        let [dead, alive, own] = [".tagtone-1-0.tmp", ".tagtone-2-0.tmp", ".tagtone-my-a.tmp"];
        for name in [dead, alive, own] {
            desk.write(&format!("out/{name}"), "half");
        }
        let yesterday = std::time::SystemTime::now() - std::time::Duration::from_secs(86_400);
        for name in [dead, own] {
            File::open(desk.path("out").join(name))
                .unwrap()
                .set_modified(yesterday)
                .unwrap();
        }
        desk.ok(words);
        assert_eq!(names(&desk, "out"), [alive, own, written]);
    }
}
