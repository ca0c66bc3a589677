//! The examples `gate_server` and `gate_client`, as two processes on loopback.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use tagtone_tests::project::{Project, tagtone};
use tagtone_tests::rig::TONE;
use tagtone_tests::signal::*;
use tagtone_tests::{root, succeed, wait_until};

use crate::{alone, silent_project};

const GATE: f64 = 500.0;
const ALARM: f64 = 1200.0;
const LOST: f64 = 2000.0;

const CATALOG: &str = r#"
defaults = { distance = [4, 100] }
on.DOOR.play = "builtin:door"
site."gate.open".play = "gate.wav"
on.ALARM.play = "alarm.wav"
on."GUI ERROR".play = "lost.wav"
"#;

/// A running program, and the lines that it prints.
struct Process(Child, Receiver<String>);

impl Process {
    fn start(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        Self(child, lines)
    }

    fn say(&mut self, word: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{word}").unwrap();
    }

    /// Waits for a line that starts so, and returns its rest.
    #[track_caller]
    fn expect(&self, start: &str) -> String {
        loop {
            let line = self.1.recv_timeout(Duration::from_secs(60)).expect(start);
            if let Some(rest) = line.strip_prefix(start) {
                return rest.to_owned();
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn with_source_of(example: &str, project: Project) -> Project {
    let source = root().join("examples").join(example).join("src/main.rs");
    project.write("src/main.rs", std::fs::read(source).unwrap());
    project
}

/// A tenth of a second from the middle of each play of a tone.
fn middles(sound: &Stereo, hertz: f64) -> Vec<Stereo> {
    let tenths = (0..sound.left.len() / frames(0.1)).map(|tenth| {
        let tenth = sound.between(tenth as f64 / 10.0, (tenth + 1) as f64 / 10.0);
        (tenth.amplitude(hertz) > TONE / 2.0, tenth)
    });
    let tenths: Vec<_> = tenths.collect();
    let plays = tenths
        .split(|tenth| !tenth.0)
        .filter(|play| !play.is_empty());
    plays.map(|play| play[play.len() / 2].1.clone()).collect()
}

#[test]
#[ignore = "slow"]
fn a_late_client_hears_the_gate_and_the_alarm_of_a_server_with_no_engine() {
    let _alone = alone();
    let server = with_source_of("gate_server", silent_project("gate-server"));
    let (tree, _) = succeed(&mut server.cargo(&["tree", "--format", "{p} {f}"]));
    assert!(
        !tree.contains("engine") && !tree.contains("symphonia"),
        "{tree}"
    );

    let dependency = tagtone("default-features = false, features = [\"engine\"]");
    let client = Project::new("gate-client", &format!("tagtone = {dependency}"));
    let client = with_source_of("gate_client", client);
    client.write("audio/catalog.toml", CATALOG);
    for (name, hertz) in [("gate", GATE), ("alarm", ALARM), ("lost", LOST)] {
        let path = client.path().join(format!("audio/{name}.wav"));
        let mut samples = sine(hertz, TONE, 0.6, RATE);
        if hertz == GATE {
            // Silence parts one play from the next.
            samples.resize(frames(0.85), 0.0);
        }
        write_wav(path, RATE, &[&samples]);
    }
    let (wav, program) = (client.path().join("out.wav"), client.build());

    let mut server = Process::start(Command::new(server.build()).arg("127.0.0.1:0"));
    let address = server.expect("listening on ");
    server.say("alarm");
    server.expect("the alarm is on");
    let mut client = Process::start(
        Command::new(program)
            .arg(address)
            .current_dir(client.path())
            .env("TAGTONE_OUTPUT", &wav),
    );
    client.expect("started [ALARM]");
    server.say("open");
    client.expect("ended [DOOR, OPEN]");
    server.say("quiet");
    client.expect("ended [ALARM]");
    server.say("open");
    client.expect("ended [DOOR, OPEN]");
    server.say("alarm");
    client.expect("started [ALARM]");
    server.say("open");
    client.expect("ended [DOOR, OPEN]");
    drop(server);
    wait_until("the client exits", || {
        client.0.try_wait().unwrap().is_some()
    });
    assert!(client.0.wait().unwrap().success());

    let sound = Stereo::read(wav);
    let (gates, lost) = (middles(&sound, GATE), middles(&sound, LOST));
    assert_eq!((gates.len(), lost.len()), (3, 1));
    for gate in &gates {
        assert_level(amplitude(&gate.right, GATE), TONE, 1.0);
        assert!(amplitude(&gate.left, GATE) < TONE / 10.0);
    }
    assert_level(amplitude(&gates[0].left, ALARM), TONE, 1.0);
    assert!(gates[1].amplitude(ALARM) < 1e-3, "after `stop`");
    assert_level(amplitude(&gates[2].left, ALARM), TONE, 1.0);
    assert!(lost[0].amplitude(ALARM) < 1e-3, "after the disconnection");
}
