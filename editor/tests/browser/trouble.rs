//! Restarts, files that change by hand, catalogs that cannot be edited, and names that hold markup.

use tagtone_tests::write;

use crate::browser::ENTER;
use crate::game::{BOOTH, Studio};
use crate::in_browser;

#[test]
#[ignore = "slow"]
fn the_page_reconnects_when_the_game_restarts() {
    in_browser(|page| {
        let studio = Studio::new("");
        let mut game = studio.booth();
        page.open(&game.address);
        game.fire("confirm");
        page.click(".feed .row", "OK");
        page.sees(".details h2", "no sound");

        drop(game);
        page.sees(".banner", "Not connected");
        write(
            studio.path("audio/catalog.toml"),
            "[on.GUI]\nplay = \"low.wav\"\n",
        );
        let mut game = page.loses(".details h2", "no sound", || {
            page.loses(".banner", "", || studio.booth())
        });
        page.sees(".top .coverage", "2 of 5");
        game.fire("cancel");
        page.sees(".feed .row", "CANCEL");
        assert_eq!(page.texts(".feed .row .tags"), ["GUI BUTTON CANCEL"]);

        page.click(".details button", "Flag");
        page.keys(&["still here", ENTER]);
        studio.saves("flag = \"still here\"");
    });
}

#[test]
#[ignore = "slow"]
fn a_save_by_hand_is_shown_and_never_overwritten() {
    in_browser(|page| {
        let rule = |rest: &str| format!("[on.OK]\nplay = \"low.wav\"\n{rest}\n");
        let studio = Studio::new(&rule("volume_db = -1"));
        let mut game = studio.booth();
        page.open(&game.address);
        game.fire("confirm");
        page.click(".feed .row", "OK");

        page.click("[aria-label=volume_db]", "");
        page.keys(&["-20"]);
        let by_hand = rule("volume_db = -2\n[on.DOOR]\nplay = []");
        write(studio.path("audio/catalog.toml"), &by_hand);
        page.sees(".top .coverage", "2 of 5");
        page.sees("[aria-label=volume_db]", "-20");
        page.keys(&[ENTER]);
        page.sees(".refusal", "catalog.toml");
        page.sees(".sums", "volume_db -2");
        assert_eq!(studio.catalog(), by_hand);

        write(studio.path("audio/catalog.toml"), rule("volume = 3"));
        page.sees(".banner", "unknown key `volume`");
        page.loses(".banner", "", || {
            write(studio.path("audio/catalog.toml"), rule("volume_db = 3"))
        });
        page.sees(".sums", "volume_db 3");
    });
}

#[test]
#[ignore = "slow"]
fn with_an_embedded_catalog_the_page_is_read_only_and_says_why() {
    in_browser(|page| {
        let studio = Studio::new("");
        let mut game = studio.start(&BOOTH, &["--catalog", "embedded"]);
        page.open(&game.address);
        let banner = page.sees(".banner", "Read-only.");
        assert!(banner.contains("embed"), "{banner}");
        game.fire("confirm");
        page.click(".feed .row", "OK");
        page.sees(".setting", "play \"ui/click.ogg\"");
        // The waveform comes later, and its buttons only play and zoom.
        page.sees(".trim button", "Seam");
        let controls = page.attributes(".rule :is(input, select, button)", "data-focus");
        let names = controls.iter().filter_map(|name| name.rsplit(' ').next());
        assert_eq!(Vec::from_iter(names), ["part", "seam", "stop", "out", "in"]);

        page.keys(&["a"]);
        page.click(".assign .row", "alarm");
        assert_eq!(page.texts(".assign .actions :enabled"), [""; 0]);
        assert_eq!(page.texts(".tabbed :disabled"), ["Retag", "Flag", "Revert"]);
        page.keys(&["3"]);
        page.sees("[aria-label='Fader of master']:disabled", "");
        page.sees("[aria-label='Mute master']:enabled", "");
    });
}

#[test]
#[ignore = "slow"]
fn markup_in_names_and_notes_is_shown_as_text() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>";
    in_browser(|page| {
        let catalog = r#"
            [bus."@"]
            [on.ALARM]
            layer."@".play = "@.wav"
            by.param."@".fade = [[0, 1], [1, 0]]
            bus = "@"
            subtitle = "@"
            [site."@"]
            flag = "<b>note</b> @"
        "#;
        let studio = Studio::new(&catalog.replace('@', MARKUP));
        studio.write_tone(&format!("audio/{MARKUP}.wav"), 700.0);
        let mut game = studio.booth();
        page.open(&game.address);
        page.until("it to play", || {
            game.fire("odd");
            page.texts(".feed .outcome.sound").pop()
        });
        page.click(".feed .row", MARKUP);
        for part in ["h2", ".note", ".result", "h3", "h4", ".key", "figcaption"] {
            page.sees(&format!(".details {part}"), MARKUP);
        }
        page.loses(".details .note", "<b>note</b>", || {
            page.click(".details button", "Unflag")
        });
        page.sees(".toast", MARKUP);
        page.control("z");
        page.sees(".details .note", "<b>note</b>");
        for (tab, part) in [
            ("Assign", ".assign .row"),
            ("Mixer", ".strip .name"),
            ("Sites", ".sites > .list .row"),
            ("Sites", ".findings .row"),
        ] {
            page.click("[role=tab]", tab);
            page.sees(part, MARKUP);
        }
        let made = page.run("return document.querySelectorAll('b, img:not(.top > img)').length");
        assert_eq!(made, 0);
    });
}
