//! A static web server on loopback, with no special headers. Some names of files make it misbehave.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

pub struct Server {
    pub address: String,
    log: Arc<Log>,
}

#[derive(Default)]
struct Log {
    requests: Mutex<Vec<String>>,
    huge_mebibytes: AtomicUsize,
}

impl Server {
    /// Serves each path from the first folder that has it, until the tests end.
    pub fn start(folders: Vec<PathBuf>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: format!("http://{}/", listener.local_addr().unwrap()),
            log: Arc::default(),
        };
        let log = server.log.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (folders, log) = (folders.clone(), log.clone());
                thread::spawn(move || answer(stream, &folders, &log));
            }
        });
        server
    }

    /// How often a path that ends so was asked for.
    pub fn count(&self, end: &str) -> usize {
        let requests = self.log.requests.lock().unwrap();
        requests.iter().filter(|path| path.ends_with(end)).count()
    }

    /// How much of the 5 GiB of `huge` the browser has taken.
    pub fn huge_mebibytes(&self) -> usize {
        self.log.huge_mebibytes.load(Ordering::Relaxed)
    }
}

fn decoded(path: &str) -> String {
    let mut parts = path.split('%');
    let mut bytes = Vec::from(parts.next().unwrap());
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

fn answer(mut stream: TcpStream, folders: &[PathBuf], log: &Log) -> io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let Some(path) = head.first().and_then(|line| line.split([' ', '?']).nth(1)) else {
        return Ok(());
    };
    let path = decoded(if path == "/" {
        "index.html"
    } else {
        &path[1..]
    });
    log.requests.lock().unwrap().push(path.clone());

    let file = folders
        .iter()
        .find_map(|folder| std::fs::read(folder.join(&path)).ok());
    let name = Path::new(&path)
        .file_stem()
        .unwrap_or_default()
        .to_str()
        .unwrap();
    let kind = match path.rsplit('.').next() {
        _ if name == "page" => "text/html",
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    let (status, body) = match (name, file) {
        ("missing", _) | (_, None) => (404, Vec::new()),
        ("refused", _) => (503, Vec::new()),
        (_, Some(file)) => (200, file),
    };
    if name == "slow" {
        thread::sleep(Duration::from_secs(6));
    }
    let length = if name == "huge" { 5 << 30 } else { body.len() };
    write!(
        stream,
        "HTTP/1.1 {status} -\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
    )?;
    if name == "huge" {
        let mebibyte = vec![0; 1 << 20];
        return (0..length >> 20).try_for_each(|_| {
            log.huge_mebibytes.fetch_add(1, Ordering::Relaxed);
            stream.write_all(&mebibyte)
        });
    }
    stream.write_all(
        &body[..if name == "cut" {
            length / 2
        } else {
            body.len()
        }],
    )
}
