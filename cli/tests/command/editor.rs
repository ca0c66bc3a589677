//! `tagtone edit`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::desk::{Desk, command};

/// Ended when it is dropped.
pub struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// With the first line of its stdout.
pub fn start(desk: &Desk, command: &mut Command) -> (Running, String) {
    command.env("TAGTONE_EDITOR_STATE", desk.path("state"));
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut running = Running(piped.spawn().unwrap());
    let mut lines = BufReader::new(running.0.stdout.take().unwrap()).lines();
    (running, lines.next().unwrap().unwrap())
}

/// The reply to a request whose body is so many zeros.
pub fn ask(address: &str, method: &str, route: &str, bytes: u64) -> String {
    let address = address.strip_prefix("http://").unwrap();
    let (host, path) = address.split_once('/').unwrap();
    let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), Vec::new());
    let patience = Some(Duration::from_secs(60));
    stream.set_read_timeout(patience).unwrap();
    stream.set_write_timeout(patience).unwrap();
    let head = format!("Host: {host}\r\nOrigin: http://{host}\r\nContent-Length: {bytes}");
    write!(
        stream,
        "{method} /{path}api/{route} HTTP/1.0\r\n{head}\r\n\r\n"
    )
    .unwrap();
    // A refusal closes the connection before all is sent, so only the reply counts.
    let _ = std::io::copy(&mut std::io::repeat(0).take(bytes), &mut stream);
    let _ = stream.read_to_end(&mut reply);
    String::from_utf8(reply).unwrap()
}

#[test]
fn it_prints_its_address_first_and_serves_the_sites_of_events_toml() {
    let desk = Desk::with_catalog("");
    let site = "tags = ['DOOR']\nmode = 'once'\nitem = 'game::knock'\nfile = 'a.rs'\nline = 1";
    desk.write(
        "audio/events.toml",
        format!("[site.0000000000000001]\n{site}"),
    );
    let (_running, address) = start(&desk, &mut command(desk.0.path(), "edit --no-open"));

    let reply = ask(&address, "GET", "sites", 0);
    assert!(reply.contains("game::knock"), "{reply}");
}

#[cfg(unix)]
#[test]
fn it_hands_its_address_to_the_users_browser() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::with_catalog("");
    desk.write("browser", "#!/bin/sh\nprintf %s \"$1\" > asked\n");
    std::fs::set_permissions(desk.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut edit = command(desk.0.path(), "edit");
    let (_running, address) = start(&desk, edit.env("BROWSER", desk.path("browser")));
    tagtone_tests::wait_until("the browser has the address", || {
        std::fs::read_to_string(desk.path("asked")).is_ok_and(|asked| asked == address)
    });
}

#[test]
fn it_fails_on_a_catalog_that_does_not_load() {
    let desk = Desk::with_catalog("[on.GUI]\nvolume = 1\n");
    assert_eq!(desk.fails("edit --no-open").says("volume_db").out, "");
}
