//! Giving sounds: by keyboard, from a dropped file, as variations and layers.

use tagtone_tests::write;

use crate::browser::{DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB};
use crate::game::Studio;
use crate::in_browser;

#[test]
#[ignore = "slow"]
fn the_keyboard_alone_assigns_auditions_flags_retags_and_undoes() {
    in_browser(|page| {
        let studio = Studio::new("# Mine.\n");
        let mut game = studio.booth();
        page.open(&game.address);
        game.fire("confirm cancel");
        page.sees(".feed footer", "2 events");

        page.keys(&["1", DOWN, ENTER]);
        page.sees(".details h2", "GUI BUTTON OK");
        page.sees(".assign [type=search]:focus", "");
        page.keys(&["low.w", DOWN]);
        game.plays(500.0, 0);
        page.keys(&[ENTER]);
        studio.saves("# Mine.\n\n[on.\"GUI BUTTON OK\"]\nplay = \"low.wav\"\n");
        let assigned = studio.catalog();

        page.keys(&["f"]);
        page.sees("dialog :focus", "");
        page.keys(&["too soft", ENTER]);
        page.sees(".details .note", "too soft");
        page.keys(&["t"]);
        page.sees("dialog :focus", "GUI BUTTON OK");
        page.loses("dialog", "", || page.keys(&["men", TAB, ENTER]));
        studio.saves("retag = [\"GUI\", \"MENU\", \"BUTTON\", \"OK\"]");
        page.control("z");
        page.control("z");
        page.sees(".toast", "Undone: flag");
        assert_eq!(studio.catalog(), assigned);

        page.keys(&[ESCAPE]);
        page.sees(".feed .list:focus", "");
        page.keys(&["2"]);
        page.sees(".sites .row[aria-selected=true]", "GUI BUTTON");
        page.loses(".sites .row", "confirm", || page.keys(&[LEFT]));
        page.keys(&[RIGHT, DOWN]);
        page.sees(".details .where", "booth::cancel");
        page.keys(&["?"]);
        page.sees("dialog", "Undo, redo");
    });
}

#[test]
#[ignore = "slow"]
fn dropped_files_and_folders_are_added_as_one_step_and_what_is_no_sound_is_refused() {
    in_browser(|page| {
        let studio = Studio::new("");
        let mut game = studio.booth();
        page.open(&game.address);
        game.fire("confirm");
        page.click(".feed .row", "OK");

        write(studio.path("notes.wav"), "no sound at all");
        page.drop_files(&[studio.path("notes.wav")]);
        page.sees(".refusal", "notes.wav");
        assert!(!studio.path("audio/sounds/notes.wav").exists());

        studio.write_tone("new take.wav", 2_000.0);
        page.drop_files(&[studio.path("new take.wav")]);
        page.sees(".assign .row[aria-selected=true]", "new take.wav 0.40 s");
        page.sees(".assign .row[aria-selected=true] .waveform path", "");
        page.keys(&[ENTER]);
        studio.saves("play = \"sounds/new take.wav\"");
        page.until("the game to play it", || {
            game.fire("confirm");
            page.texts(".feed .outcome.sound").pop()
        });
        game.plays(2_000.0, 0);

        let assigned = studio.catalog();
        for take in ["a.wav", "z.wav", "takes/one.wav", "takes/far/two.wav"] {
            studio.write_tone(take, 700.0);
        }
        write(studio.path("takes/session.txt"), "");
        page.drop_files(&["a.wav", "notes.wav", "z.wav"].map(|name| studio.path(name)));
        let refusal = page.sees(".refusal", "Added 2 sounds");
        assert!(refusal.contains("notes.wav"), "{refusal}");
        page.sees(
            ".assign .row[aria-selected=true]",
            "a.wav, z.wav 2 variations",
        );
        assert_eq!(page.texts(".assign .row .badge.accent"), ["new"; 3]);
        page.keys(&[ENTER]);
        studio.saves("play = [\"sounds/a.wav\", \"sounds/z.wav\"]");
        page.loses(".assign .row", "z.wav", || {
            page.control("z");
            page.control("z");
        });
        page.sees(".toast", "Undone: add 2 files");
        assert_eq!(studio.catalog(), assigned);
        assert!(!studio.path("audio/sounds/a.wav").exists());

        page.click("[aria-label='Close the details']", "");
        page.drop_files(&[studio.path("takes")]);
        page.sees(".toast", "Added 2 sounds, and passed over 1 other file");
        page.sees(".details .heard", "sounds/takes/far/two.wav 0.40 s");
        assert!(studio.path("audio/sounds/takes/one.wav").exists());
    });
}

#[test]
#[ignore = "slow"]
fn a_choice_of_tags_tells_its_reach_and_takes_variations_and_layers() {
    in_browser(|page| {
        let studio = Studio::new("[on.OK]\nplay = \"low.wav\"\nlength = 0.1\n");
        for take in ["audio/hit_1.wav", "audio/hit_2.wav"] {
            studio.write_tone(take, 700.0);
        }
        let mut game = studio.booth();
        page.open(&game.address);
        game.fire("confirm");
        page.click(".feed .row", "OK");
        page.keys(&["a"]);

        page.click(".scope .tag", "OK");
        page.sees(".reach", "Changes 2 sites , of which 1 has no sound");
        page.click(".scope .tag", "GUI");
        page.sees(".reach", "would still take its sound from [on.OK]");
        page.click(".scope .tag", "BUTTON");
        page.sees(".reach", "Choose at least one");
        page.click(".scope .tag", "OK");

        page.click(".assign .row", "high.wav");
        page.click(".assign button", "Variation");
        page.sees(".assign .row", "high.wav in use");
        page.sees(
            ".caution",
            "will hold for high.wav too, so it is cut after 0.10 s",
        );
        studio.saves("play = [\"low.wav\", \"high.wav\"]\nlength = 0.1\n");
        page.click(".assign .row", "hit_*.wav 2 variations");
        page.click(".assign button", "Layer");
        studio.saves("layer.hit.play = \"hit_*.wav\"");
        let caution = "Assign and Silence remove its layer, length.";
        page.loses(".assign .actions", caution, || {
            page.click(".assign button", "Assign")
        });
        assert_eq!(studio.catalog(), "[on.OK]\nplay = \"hit_*.wav\"\n");
    });
}

#[test]
#[ignore = "slow"]
fn with_no_game_the_page_opens_on_the_sites_of_the_dump() {
    in_browser(|page| {
        let studio = Studio::new("");
        let editor = studio.alone();
        page.open(&editor.address);

        page.click(".sites > .list .row[aria-expanded]", "ITEM");
        page.sees(".reach", "Changes 2 sites , of which 2 have no sound");
        page.click(".assign .row", "low.wav");
        page.keys(&[ENTER]);
        page.sees(".sites > .list .row", "ITEM 100 2 of 2");
        assert_eq!(studio.catalog(), "[on.ITEM]\nplay = \"low.wav\"\n");
        page.click("[role=tab]", "Feed");
        page.sees(".feed .empty", "No game is attached");
    });
}

#[test]
#[ignore = "slow"]
fn a_narrower_table_keeps_the_rest_of_the_sound_that_it_takes_over() {
    in_browser(|page| {
        let rule = "[on.GUI]\nplay = \"gone.wav\"\nplay_on_stop = \"builtin:click\"\n";
        let studio = Studio::new(rule);
        let mut game = studio.booth();
        page.open(&game.address);
        game.fire("confirm");
        page.sees(".feed footer", "1 event");
        page.keys(&["1", DOWN, ENTER]);
        page.sees(".cascade:focus .badge", "missing");

        page.keys(&["a"]);
        page.sees(".assign [type=search]:focus", "");
        page.keys(&["low.w", DOWN, "+"]);
        studio.saves(&format!(
            "{rule}\n[on.\"GUI BUTTON OK\"]\nplay = [\"gone.wav\", \"low.wav\"]\n\
             play_on_stop = \"builtin:click\"\n"
        ));
        page.sees(".actions button:disabled", "Variation");
    });
}

#[test]
#[ignore = "slow"]
fn a_site_is_tried_with_tags_that_it_gets_at_run_time_and_a_playlist_takes_no_rule() {
    in_browser(|page| {
        let studio =
            Studio::new("on.\"ENGINE METAL\".play = 'low.wav'\nmusic.default.play = 'low.wav'");
        let game = studio.booth();
        page.open(&game.address);
        page.click(".feed .row", "MUSIC");
        page.sees(".details h2", "MUSIC");
        page.keys(&["a"]);
        page.sees(".assign .actions", "[music] table");
        page.sees(".actions button:disabled", "Silence");

        page.click(".top button", "Sites");
        page.click(".sites .row", "rev");
        page.sees(".details .where", "booth::rev");
        page.keys(&["a"]);
        page.sees(
            ".reach .warn",
            "it would not be heard: [on.\"ENGINE METAL\"] would still win",
        );
        page.click(".details .note button", "Try some");
        page.sees("dialog :focus", "");
        page.keys(&["metal", ENTER]);
        let title = page.sees(".details h2", "METAL");
        assert!(!title.contains("no sound"), "{title}");
        page.sees(".details .heard", "low.wav");
    });
}
