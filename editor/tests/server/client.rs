//! As little of HTTP as the tests need, with every header in their hands.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

pub struct Client {
    /// With the port.
    pub host: String,
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, error: &str, words: &str) {
        assert!(self.status >= 400, "{self:?}");
        let failure: Value = serde_json::from_str(&self.body).unwrap();
        assert_eq!(failure["error"], error, "{failure}");
        assert!(
            failure["message"].as_str().unwrap().contains(words),
            "{failure}"
        );
    }
}

impl Client {
    pub fn new(address: &str) -> Self {
        let parts: Vec<_> = address.split('/').collect();
        Self {
            host: parts[2].into(),
            token: parts[3].into(),
        }
    }

    /// Sends a request, and reads nothing. `line` is the method and the path.
    pub fn begin(&self, line: &str, headers: &str, body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        let length = body.len();
        let head = format!(
            "{line} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n"
        );
        // A refusal may come before the end of the body.
        let _ = stream.write_all(&[head.as_bytes(), body].concat());
        stream
    }

    pub fn send(&self, line: &str, headers: &str, body: &[u8]) -> Reply {
        let mut bytes = Vec::new();
        let _ = self.begin(line, headers, body).read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head: head.to_lowercase(),
            body: body.into(),
        }
    }

    pub fn own_headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host)
    }

    /// The path is relative to the page.
    pub fn ask(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        self.send(
            &format!("{method} /{}/{path}", self.token),
            &self.own_headers(),
            body,
        )
    }

    #[track_caller]
    pub fn get(&self, route: &str) -> Value {
        self.ask("GET", &format!("api/{route}"), b"").ok()
    }

    pub fn post(&self, route: &str, body: Value) -> Reply {
        self.ask("POST", &format!("api/{route}"), body.to_string().as_bytes())
    }

    pub fn upload(&self, path: &str, content: &[u8]) -> Reply {
        self.ask("POST", &format!("api/upload?path={path}"), content)
    }

    pub fn revision(&self) -> u64 {
        self.get("status")["revision"].as_u64().unwrap()
    }

    /// One change, by a user who has just looked.
    pub fn set(&self, table: &[&str], key: &[&str], value: Value) -> Reply {
        self.post("edit", edit(self.revision(), table, key, value))
    }

    pub fn undo(&self) -> Reply {
        self.post("undo", json!({}))
    }

    pub fn redo(&self) -> Reply {
        self.post("redo", json!({}))
    }
}

pub fn edit(revision: u64, table: &[&str], key: &[&str], value: Value) -> Value {
    json!({
        "label": format!("set {}", key.join(".")),
        "revision": revision,
        "changes": [{"table": table, "key": key, "value": value}],
    })
}
