//! A session of WebDriver, with a `chromedriver` and a Chromium of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// `chromedriver` would keep a hidden tab as busy as one in sight, which no player's browser does.
const KEPT_OFF: [&str; 2] = [
    "disable-background-timer-throttling",
    "disable-backgrounding-occluded-windows",
];

/// Dropping it ends both programs.
pub struct Driver {
    process: Child,
    port: u16,
    session: String,
    profile: TempDir,
}

fn chromium() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    ["chromium", "chromium-browser", "google-chrome"]
        .iter()
        .flat_map(|name| std::env::split_paths(&path).map(move |folder| folder.join(name)))
        .find(|program| program.is_file())
        .expect("Chromium is not on the PATH; `scripts/test --full` installs it")
}

fn is_root() -> bool {
    let id = Command::new("id").arg("-u").output();
    id.is_ok_and(|id| id.stdout == b"0\n")
}

/// `chromedriver` and its port, unless it has ended.
fn listening(command: &mut Command) -> Option<(Child, u16)> {
    let mut process = command
        .spawn()
        .expect("chromedriver is not on the PATH; `scripts/test --full` installs it");
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let port = lines.find_map(|line| {
        let line = line.ok()?;
        let (_, port) = line.split_once("successfully on port ")?;
        port.trim_end_matches('.').parse().ok()
    });
    std::thread::spawn(move || lines.map_while(Result::ok).count());
    if port.is_none() {
        process.wait().unwrap();
    }
    Some((process, port?))
}

impl Driver {
    /// A headless browser.
    pub fn start() -> Self {
        Self::with(Command::new("chromedriver"), &[])
    }

    /// `command` runs `chromedriver`, and Chromium gets these flags too.
    pub fn with(mut command: Command, more: &[&str]) -> Self {
        command.arg("--port=0").stdout(Stdio::piped());
        // It takes a free IPv6 port, and ends if the same IPv4 port is in use.
        let (process, port) = (0..5)
            .find_map(|_| listening(&mut command))
            .expect("chromedriver did not start");
        let mut driver = Self {
            process,
            port,
            session: String::new(),
            profile: TempDir::new().unwrap(),
        };

        let profile = format!("--user-data-dir={}", driver.profile.path().display());
        let mut flags = [&FLAGS[..], more, &[&profile, "--window-size=1280,1000"]].concat();
        if is_root() {
            // Chromium refuses to run as root with its sandbox.
            flags.push("--no-sandbox");
        }
        let wishes = json!({
            "goog:chromeOptions": {"binary": chromium(), "args": flags, "excludeSwitches": KEPT_OFF},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        });
        let session = driver.post("", json!({"capabilities": {"alwaysMatch": wishes}}));
        driver.session = format!("/{}", session["sessionId"].as_str().unwrap());
        driver
    }

    /// One command of the session.
    #[track_caller]
    pub fn post(&self, command: &str, body: Value) -> Value {
        let mut answer = self.request("POST", command, &body.to_string()).unwrap();
        let value = answer["value"].take();
        assert!(value["error"].is_null(), "{command} {body}: {value}");
        value
    }

    /// One that has no body.
    #[track_caller]
    pub fn ask(&self, method: &str, command: &str) -> Value {
        self.request(method, command, "").unwrap()["value"].take()
    }

    fn request(&self, method: &str, command: &str, body: &str) -> std::io::Result<Value> {
        let Self { port, session, .. } = self;
        let mut stream = TcpStream::connect(("127.0.0.1", *port))?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        let head = format!(
            "{method} /session{session}{command} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all((head + body).as_bytes())?;

        let mut reader = BufReader::new(stream);
        let mut length = 0;
        for line in reader.by_ref().lines() {
            let line = line?.to_ascii_lowercase();
            match line.strip_prefix("content-length:") {
                Some(number) => length = number.trim().parse().unwrap_or(0),
                None if line.is_empty() => break,
                None => {}
            }
        }
        Ok(serde_json::from_reader(reader.take(length))?)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.request("DELETE", "", "");
        // Asked to end, so that a script around it can clean up.
        let asked = Command::new("kill")
            .arg(self.process.id().to_string())
            .status();
        if !asked.is_ok_and(|status| status.success()) {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
