//! Many sites, many events, and pages that have stopped reading.

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;
use tagtone::Tag;
use tagtone::prelude::*;
use tagtone_tests::rig::Rig;

use crate::Game;
use crate::client::Client;
use crate::questions::project;

/// One that asks for far more than a socket holds and reads none, and one that stops in mid-request.
fn stall(page: &Client) -> [TcpStream; 2] {
    let request = format!(
        "GET /{}/api/schema HTTP/1.1\r\n{}\r\n",
        page.token,
        page.own_headers()
    );
    [request.repeat(200), request[..60].to_owned()].map(|sent| {
        let mut stream = TcpStream::connect(&page.host).unwrap();
        stream.write_all(sent.as_bytes()).unwrap();
        stream
    })
}

#[test]
fn with_stalled_pages_a_flood_sounds_as_it_does_with_no_editor_and_is_all_counted() {
    const RULES: &str = "on.IMPACT = { play = \"500.wav\", length = 0.002, volume_db = -30 }";
    let kinds: Vec<_> = (0..10_000)
        .map(|kind| Tag::named(&format!("KIND_{kind}")))
        .collect();
    let (mut game, mut alone) = (Game::new(RULES), Rig::new(RULES));
    let _stalled = stall(&game.page);
    // 5,000 events to a second of sound.
    for (batch, kinds) in kinds.chunks(50).enumerate() {
        let [watched, unwatched] = [&mut game.rig, &mut alone].map(|rig| {
            kinds
                .iter()
                .for_each(|&kind| audio_event!(IMPACT; with = kind, to = &*rig));
            rig.render(0.01).left
        });
        assert!(watched == unwatched && watched.iter().any(|sample| sample.abs() > 0.1));
        // This is faster than real time, so the server's own pace would not do.
        if batch % 20 == 0 {
            game.page.get("feed?limit=0");
        }
    }
    let feed = game.page.ask("GET", "api/feed", b"");
    assert!(feed.body.len() < 100_000);
    let feed = feed.ok();
    assert_eq!(
        [&feed["events"], &feed["matching"], &feed["missed"]],
        [10_000, 10_000, 0]
    );
    assert_eq!(feed["rows"][0]["tags"][1], "KIND_9999");
    assert_eq!(game.rig.audio.stats().dropped, 0);
    // Nor do they keep the editor from closing.
    drop(game.editor);
    assert!(TcpStream::connect(&game.page.host).is_err());
}

#[test]
fn the_feed_forgets_the_quietest_rows_past_its_bound() {
    let mut game = Game::new("");
    for kind in 0..24_000 {
        audio_event!(HIT; with = Tag::named(&format!("KIND_{kind}")), to = &game);
        if kind % 2_000 == 1_999 {
            game.rig.render(0.001);
            assert!(game.page.get("feed?limit=0")["matching"].as_u64().unwrap() <= 20_000);
        }
    }
    let matching = |search| game.page.get(&format!("feed?search={search}"))["matching"].take();
    assert_eq!([matching("kind_0"), matching("kind_23999")], [0, 1]);
}

#[test]
fn ten_thousand_sites_are_listed_checked_and_assigned() {
    let sites: Vec<_> = (0..10_000)
        .map(|site| format!("WORLD AREA_{} THING_{}", site / 100, site % 100))
        .collect();
    let (_editor, page, _folder) =
        project("", &sites.iter().map(String::as_str).collect::<Vec<_>>());
    let proposal = json!({"subject": {"site": "0000000000000001"}, "table": ["on", "AREA_0"]});
    assert_eq!(page.post("reach", proposal).ok()["sites"], 100);
    page.set(&["on", "AREA_0"], &["play"], json!("builtin:click"))
        .ok();
    let sites = page.get("sites")["sites"].take();
    let covered = sites
        .as_array()
        .unwrap()
        .iter()
        .filter(|site| site["covered"] == true);
    assert_eq!(
        (sites.as_array().unwrap().len(), covered.count()),
        (10_000, 100)
    );
    let check = page.get("check");
    assert_eq!(
        (check["findings"].as_array().unwrap().len(), &check["total"]),
        (2_000, &json!(9_900))
    );
}
