//! How the command behaves in a shell.

use std::process::Command;

use tagtone_tests::succeed;

use crate::desk::{Desk, command, run};

#[test]
fn a_wrong_call_exits_with_two() {
    let desk = Desk::with_catalog("");
    for words in [
        "",
        "chek",
        "render run.jsonl",
        "render a -o b --rate 5",
        "explain",
        "play GUI --at 1,2",
        "dump game --release",
    ] {
        assert_eq!(desk.run(words).exits(2).out, "");
    }
}

#[test]
fn every_help_has_an_example_and_every_option_is_in_the_manual() {
    let desk = Desk::with_catalog("");
    let manual = std::fs::read_to_string(tagtone_tests::root().join("docs/command.md")).unwrap();
    for verb in
        "init dump check explain play render edit apply pack bundle schema completions".split(' ')
    {
        let help = desk.ok(&format!("{verb} --help")).prints("Example").out;
        let options = help
            .split_whitespace()
            .filter(|word| word.starts_with("--"));
        for word in options.chain([&*format!("tagtone {verb}")]) {
            assert!(manual.contains(word), "{word}");
        }
    }
}

#[test]
fn bash_completes_verbs_and_options() {
    let desk = Desk::with_catalog("");
    desk.write("completions", desk.ok("completions bash").out);
    let script = "source ./completions; COMP_WORDS=(tagtone check --str); COMP_CWORD=2; \
                  _tagtone tagtone --str check; echo $COMPREPLY";
    let mut bash = Command::new("bash");
    assert_eq!(
        succeed(bash.args(["-c", script]).current_dir(desk.0.path())).0,
        "--strict\n"
    );
}

#[test]
fn a_pipe_gets_no_colour_and_may_be_closed() {
    let desk = Desk::with_catalog("on.GUI.play = 'gone.wav'");
    for (words, status) in [
        ("check", 1),
        ("explain GUI", 0),
        ("schema", 0),
        ("completions zsh", 0),
        ("--help", 0),
    ] {
        let ran = desk.run(words);
        assert!(!(ran.out + &ran.err).contains('\x1b'));
        let (_, closed) = std::io::pipe().unwrap();
        run(command(desk.0.path(), words)
            .stdout(closed.try_clone().unwrap())
            .stderr(closed))
        .exits(status);
    }
}
