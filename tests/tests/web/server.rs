//! A static web server on loopback, with no special headers. Some names of files make it misbehave.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

pub struct Server {
    pub address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Serves each path from the first folder that has it, until the tests end.
    pub fn start(folders: Vec<PathBuf>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: format!("http://{}/", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = server.requests.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (folders, requests) = (folders.clone(), requests.clone());
                thread::spawn(move || answer(stream, &folders, &requests));
            }
        });
        server
    }

    /// How often a path that ends so was asked for.
    pub fn count(&self, end: &str) -> usize {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter(|path| path.ends_with(end)).count()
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

fn answer(
    mut stream: TcpStream,
    folders: &[PathBuf],
    requests: &Mutex<Vec<String>>,
) -> io::Result<()> {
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
    requests.lock().unwrap().push(path.clone());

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
    stream.write_all(
        &body[..if name == "cut" {
            length / 2
        } else {
            body.len()
        }],
    )
}
