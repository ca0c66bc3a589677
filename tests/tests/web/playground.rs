//! The demo, as `scripts/demo --web` builds and serves it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;
use tagtone_tests::signal::{frames, peak, rms};
use tagtone_tests::{root, wait_until};

use crate::browser::{AUTOPLAY, Browser, take_turn};

struct Demo(Child);

impl Drop for Demo {
    fn drop(&mut self) {
        let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "slow"]
fn the_demo_prints_its_address_and_plays_by_itself() {
    let _turn = take_turn();
    let mut command = Command::new(root().join("scripts/demo"));
    let mut demo = Demo(command.arg("--web").stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(demo.0.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let address = lines
        .find(|line| line.starts_with("http://127.0.0.1:"))
        .unwrap();

    let browser = Browser::open(&format!("{address}?auto"), &[AUTOPLAY], 2);
    let read = |selector: &str, what: &str| {
        browser.run(&format!(
            "return document.querySelector('{selector}')?.{what}"
        ))
    };
    wait_until("a beat is heard", || {
        read("#stage", "dataset.state") == "playing"
    });
    wait_until("a subtitle shows", || {
        read("#subtitle", "textContent").as_str() > Some("")
    });
    wait_until("the music changes", || {
        read("#score", "dataset.piece") == "Tense"
    });
    assert_eq!(
        browser.driver.post("/se/log", json!({"type": "browser"})),
        json!([])
    );

    let heard = &browser.close()[0];
    let heard = &heard[heard.len() - frames(10.0)..heard.len() - frames(1.0)];
    assert!(heard.chunks(frames(0.5)).all(|part| rms(part) > 0.005) && peak(heard) < 1.0);
}
