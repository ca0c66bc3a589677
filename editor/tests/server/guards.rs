//! Who may ask, and what no request can reach.

use serde_json::json;
use tagtone::Audio;

use crate::client::edit;
use crate::{Game, serve};

const RULES: &str = "[on.GUI]\nplay = \"500.wav\"\n";

#[test]
fn it_listens_on_loopback_with_a_long_token_of_its_own() {
    let (one, other) = (Game::new(RULES), Game::new(RULES));
    assert!(one.editor.address().starts_with("http://127.0.0.1:"));
    assert_eq!(one.page.token.len(), 32);
    assert_ne!(one.page.token, other.page.token);
    assert!(!format!("{:?}", one.editor).contains(&one.page.token));

    // The system's own list has the address that the socket is bound to.
    if let Ok(sockets) = std::fs::read_to_string("/proc/net/tcp") {
        let port: u16 = one.page.host.split(':').nth(1).unwrap().parse().unwrap();
        let loopback = u32::from_ne_bytes([127, 0, 0, 1]);
        assert!(sockets.contains(&format!("{loopback:08X}:{port:04X} 00000000:0000 0A")));
    }
}

#[test]
fn every_request_needs_the_whole_token() {
    let game = Game::new(RULES);
    let (page, token) = (&game.page, &game.page.token);
    let change = edit(page.revision(), &["on", "GUI"], &["volume_db"], json!(-6)).to_string();
    let wrong = [
        "",
        "/",
        &format!("/{}", &token[..31]),
        &format!("/{token}0"),
        &format!("/x{}", &token[1..]),
    ];
    for prefix in wrong {
        for (method, path) in [
            ("GET", ""),
            ("GET", "protocol.js"),
            ("GET", "api/status"),
            ("POST", "api/edit"),
        ] {
            let reply = page.send(
                &format!("{method} {prefix}/{path}"),
                &page.own_headers(),
                change.as_bytes(),
            );
            assert!(!reply.body.contains(token));
            reply.is_refused("forbidden", "address");
        }
    }
    assert_eq!(game.read("catalog.toml"), RULES);
    page.ask("POST", "api/edit", change.as_bytes()).ok();
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_token() {
    let game = Game::new(RULES);
    let (page, host) = (&game.page, &game.page.host);
    let port = host.split(':').nth(1).unwrap();
    let ask =
        |headers: String| page.send(&format!("GET /{}/api/status", page.token), &headers, b"");
    for foreign in [
        format!("game.example:{port}"),
        format!("127.0.0.1.example:{port}"),
        "127.0.0.1:1".into(),
        "127.0.0.1".into(),
    ] {
        ask(format!("Host: {foreign}\r\n")).is_refused("forbidden", "only at");
        ask(format!("Host: {host}\r\nOrigin: http://{foreign}\r\n"))
            .is_refused("forbidden", "own page");
    }
    ask(format!("Host: {host}\r\nOrigin: null\r\n")).is_refused("forbidden", "own page");
    assert!(ask(String::new()).status >= 400);
    ask(format!("Host: {host}\r\n")).ok();
    ask(format!(
        "Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"
    ))
    .ok();
}

#[test]
fn the_page_may_run_its_own_scripts_alone_and_keeps_its_address_to_itself() {
    let game = Game::new(RULES);
    assert_eq!(
        game.page.ask("GET", "", b"").body,
        include_str!("../../page/index.html")
    );
    let module = game.page.ask("GET", "protocol.js", b"");
    assert_eq!(module.body, include_str!("../../page/protocol.js"));
    assert!(module.head.contains("content-type: text/javascript"));
    for reply in [
        module,
        game.page.ask("GET", "api/status", b""),
        game.page.ask("GET", "absent", b""),
    ] {
        for header in [
            "default-src 'none'; script-src 'self';",
            "frame-ancestors 'none'",
            "referrer-policy: no-referrer",
            "nosniff",
        ] {
            assert!(reply.head.contains(header), "{header}");
        }
        assert!(!reply.head.contains("unsafe") && !reply.head.contains("access-control"));
    }
    let bare = game.page.send(
        &format!("GET /{}", game.page.token),
        &game.page.own_headers(),
        b"",
    );
    assert!(
        bare.head
            .contains(&format!("location: /{}/", game.page.token))
    );
}

#[test]
fn no_path_leads_out_of_the_catalog() {
    let outer = tagtone_tests::rig::Folder::new("# not the catalog's\n");
    outer.write("audio/catalog.toml", "[on.GUI]\nplay = []\n");
    outer.tone("private.wav", 500.0, 0.1);
    let (audio, _renderer) = Audio::builder()
        .catalog(outer.join("audio"))
        .offline(48_000)
        .unwrap();
    let (_editor, page) = serve(&audio);
    let absolute = outer.join("private.wav").display().to_string();

    for path in [
        "../private.wav",
        "a/../../private.wav",
        "..\\private.wav",
        &absolute,
    ] {
        let query = path.replace('\\', "%5C");
        page.ask("GET", &format!("api/waveform?sound={query}"), b"")
            .is_refused("invalid", "has no sound");
        page.post("audition", json!({"sound": path}))
            .is_refused("invalid", "has no sound");
        page.set(&["on", "GUI"], &["play"], json!([path]))
            .is_refused("invalid", "leads out");
        page.set(&["on", "GUI"], &["layer", "a"], json!({"play": path}))
            .is_refused("invalid", "leads out");
    }
    for file in [
        "../catalog.toml",
        "..\\catalog.toml",
        "events.toml",
        "notes.txt",
        ".hidden.toml",
    ] {
        let mut change = edit(page.revision(), &["on", "DOOR"], &["play"], json!([]));
        change["file"] = file.into();
        page.post("edit", change)
            .is_refused("invalid", "files of rules");
    }
    for path in ["../Cargo.toml", "%2e%2e/Cargo.toml", "catalog.toml"] {
        page.ask("GET", path, b"")
            .is_refused("not-found", "no such page");
    }
    assert_eq!(outer.join("audio").read_dir().unwrap().count(), 1);
    assert_eq!(
        std::fs::read(outer.join("catalog.toml")).unwrap(),
        b"# not the catalog's\n"
    );
}

#[test]
fn an_embedded_catalog_is_shown_and_heard_but_not_edited() {
    let (audio, mut renderer) = Audio::builder().offline(48_000).unwrap();
    let (_editor, page) = serve(&audio);
    assert!(
        page.get("status")["readOnly"]
            .as_str()
            .unwrap()
            .contains("built into the program")
    );
    page.set(&["on", "GUI"], &["volume_db"], json!(-6))
        .is_refused("read-only", "built into");
    page.upload("a.wav", b"")
        .is_refused("read-only", "built into");
    page.undo().is_refused("read-only", "built into");

    let subject = json!({"tags": ["GUI", "BUTTON", "OK"]});
    assert_eq!(page.post("explain", subject.clone()).ok()["bound"], true);
    assert!(page.get("check")["findings"].is_array());
    page.post("audition", json!({"subject": subject})).ok();
    let mut samples = [0.0; 9_600];
    renderer.render(&mut samples);
    assert!(samples.iter().any(|sample| sample.abs() > 0.01));
}

#[test]
fn a_malformed_request_is_refused_with_its_reason_and_changes_nothing() {
    let game = Game::new(RULES);
    let page = &game.page;
    page.ask("POST", "api/edit", b"{")
        .is_refused("invalid", "EOF");
    page.ask("POST", "api/edit", &vec![b' '; (1 << 20) + 1])
        .is_refused("too-large", "1 MiB");
    page.ask("GET", "api/feed?limit=many", b"")
        .is_refused("invalid", "limit");
    page.post("explain", json!({"tags": ["<b>"]}))
        .is_refused("invalid", "<b>");
    page.post("monitor", json!({"bus": "none", "solo": true}))
        .is_refused("invalid", "no bus");
    page.set(&["on"], &["GUI"], json!(null))
        .is_refused("invalid", "not a table");
    page.set(&["on", ""], &["play"], json!([]))
        .is_refused("invalid", "tag");
    page.set(&["on", "GUI"], &["play"], json!([null]))
        .is_refused("invalid", "null");
    page.set(&["site", "0000000000000001"], &["flag"], json!("x"))
        .is_refused("invalid", "no site");
    let no_value = json!({"label": "", "revision": page.revision(), "changes": [{"table": ["on", "GUI"], "key": []}]});
    page.post("edit", no_value).is_refused("invalid", "value");
    assert_eq!(game.read("catalog.toml"), RULES);
}

#[cfg(unix)]
#[test]
fn a_file_of_rules_that_links_out_of_the_catalog_is_not_written() {
    let (game, outside) = (
        Game::new(""),
        tagtone_tests::rig::Folder::new("on.DOOR.delay = 1"),
    );
    let real = outside.join("catalog.toml");
    std::os::unix::fs::symlink(&real, game.rig.folder.join("link.toml")).unwrap();
    game.page
        .set(&["on", "DOOR"], &["delay"], json!(2))
        .is_refused("invalid", "leads out");
    assert_eq!(std::fs::read(real).unwrap(), b"on.DOOR.delay = 1");
}
