//! No edit is lost, and none overwrites what its user has not seen.

use crate::browser::{DOWN, ENTER, ESCAPE, TAB};
use crate::game::Studio;
use crate::in_browser;
use crate::inspecting::inspect;

#[test]
#[ignore = "slow"]
fn edits_that_come_faster_than_they_are_saved_all_hold() {
    in_browser(|page| {
        let studio =
            Studio::new("[on.OK]\nplay = \"low.wav\"\nvolume_db = 0\ndistance = [1, 50]\n");
        for take in ["a", "b", "c"] {
            studio.write_tone(&format!("audio/{take}.wav"), 700.0);
        }
        let _game = inspect(page, &studio, "confirm");
        page.holding("edit", || {
            page.click("[aria-label=volume_db]", "");
            page.keys(&["-9"]);
            page.click("[aria-label='volume_db at random']", "");
            page.click("[aria-label=distance]", "");
            page.keys(&["5", TAB, "60"]);
            // A list takes the click, and not the focus.
            page.click(".feed .row", "OK");
        });
        studio.saves("volume_db = [-10, -8]\ndistance = [5, 60]\n");

        page.keys(&["a"]);
        for tag in ["GUI", "BUTTON"] {
            page.click(".scope .tag", tag);
        }
        page.click(".assign .row", "a.wav");
        page.holding("edit", || page.keys(&["+", DOWN, "+", DOWN, "+"]));
        studio.saves("play = [\"low.wav\", \"a.wav\", \"b.wav\", \"c.wav\"]\n");

        let saved = studio.catalog();
        page.loses(".assign .row", "low.wav", || page.keys(&["/hígh"]));
        page.sees(".assign .row", "high.wav");
        page.loses(".assign [type=search]", "hígh", || page.control("z"));
        assert_eq!(studio.catalog(), saved);
        assert_eq!(page.texts("[aria-label=Redo]:disabled"), [""]);
    });
}

#[test]
#[ignore = "slow"]
fn a_key_that_is_undone_before_its_table_is_fetched_leaves_no_field() {
    in_browser(|page| {
        let studio = Studio::new("[on.OK]\nplay = \"low.wav\"\n");
        let _game = inspect(page, &studio, "confirm");
        page.pick("[aria-label='Add a key to [on.OK]']", "subtitle");
        page.sees("[data-key=subtitle] :focus", "");
        page.loses("[data-key=subtitle]", "", || {
            page.holding("explain", || {
                page.keys(&["Click", ENTER]);
                page.sees(".toast", "Saved");
                page.control("z");
                page.sees(".toast", "Undone");
            });
        });
    });
}

#[test]
#[ignore = "slow"]
fn a_rule_that_does_not_apply_shows_its_keys_and_a_new_layer_keeps_an_inherited_sound() {
    in_browser(|page| {
        let rules = "[on.GUI]\nplay = \"low.wav\"\nlength = 0.2\n\n[on.DOOR]\ndelay = 1\n\n[on.OK]\npriority = 9\n";
        let studio = Studio::new(rules);
        let _game = inspect(page, &studio, "confirm");
        page.click(".inspect button", "Rule");
        page.keys(&["door", ENTER]);
        page.sees("[aria-label='[on.DOOR]']", "this event has no DOOR");
        page.sees("[aria-label='[on.DOOR]'] [aria-label=delay]", "1");

        page.pick("[aria-label='Add a key to [on.OK]']", "layer…");
        page.keys(&["ring", ENTER]);
        page.sees("[data-key='layer.ring.play'] :focus", "");
        assert_eq!(studio.catalog(), rules);
        page.keys(&["high.wav", ENTER]);
        studio.saves(
            "priority = 9\nplay = \"low.wav\"\nlength = 0.2\nlayer.ring.play = \"high.wav\"\n",
        );

        page.click("[aria-label='[on.OK]'] > [data-key=play] input", "");
        page.keys(&[TAB, TAB, "high.wav", ENTER]);
        page.sees(".caution", "cut after 0.20 s");
    });
}

#[test]
#[ignore = "slow"]
fn a_refused_text_stays_and_only_a_real_change_elsewhere_is_a_conflict() {
    in_browser(|page| {
        let studio = Studio::new("[on.OK]\nplay = \"low.wav\"\n");
        let game = inspect(page, &studio, "confirm");
        page.click(".details button", "Flag");
        page.keys(&["too soft"]);
        page.in_another_tab(&game.address, || {
            page.click(".feed .row", "OK");
            page.click(".details button", "Flag");
            page.keys(&["too loud", ENTER]);
            page.sees(".details .note", "too loud");
        });
        page.keys(&[ENTER]);
        page.sees("dialog .cause", "`flag` has been set to \"too loud\"");
        page.sees("dialog input", "too soft");
        studio.saves("too loud");
        page.keys(&[ENTER]);
        page.sees(".details .note", "too soft");

        page.click(".details button", "Retag");
        page.retype("gui o-k");
        page.sees("dialog .cause", "O-K");
        page.sees("dialog input", "gui o-k");
        drop(game);
        page.sees(".banner", "Not connected");
        page.retype("gui back");
        page.sees("dialog .cause", "does not answer");
        let _game = page.loses(".banner", "", || studio.booth());
        page.loses("dialog", "", || page.keys(&[ENTER]));
        studio.saves("retag = [\"GUI\", \"BACK\"]");
        page.loses(".note button", "Revert tags", || {
            page.click(".note button", "Revert tags")
        });
        page.click("[aria-label=play]", "");
        page.retype("a/long/{path}.wav");
        page.sees(".refusal", "braces");
        page.sees("[aria-label=play][aria-invalid]", "a/long/{path}.wav");
        page.keys(&[ESCAPE]);
        page.sees("[aria-label=play]:not([aria-invalid])", "low.wav");
    });
}

#[test]
#[ignore = "slow"]
fn an_event_that_lacks_a_sound_for_some_tags_has_a_steady_row_that_is_kept_as_refused() {
    in_browser(|page| {
        let studio = Studio::new(
            "on.\"ENGINE STONE\".play = 'low.wav'\non.\"FOOTSTEP STONE\".play = 'é.wav'",
        );
        studio.write_tone("audio/é.wav", 700.0);
        let mut game = studio.stage();
        page.open(&game.address);
        page.click(".feed .choice label", "Refused");
        for round in 1..=3 {
            game.fire("roll-stone roll-grass step-grass step-stone");
            page.sees(".feed footer", &format!("{} events", 4 * round));
            assert_eq!(
                page.texts(".feed .row.unbound .tags"),
                ["FOOTSTEP", "ENGINE GRASS start"]
            );
        }
        page.click(".feed .row", "FOOTSTEP");
        page.sees(".details h2", "FOOTSTEP in GRASS no sound");
    });
}

#[test]
#[ignore = "slow"]
fn neither_a_pack_nor_a_trembling_hand_changes_a_value_that_was_not_meant() {
    in_browser(|page| {
        let rules = "[bus.master]\nvolume_db = -60\n[on.VOICE]\nplay = \"low.wav\"\nvolume_db = -6\ndelay = 0\n";
        let studio = Studio::new(rules);
        let pack = "[on.VOICE]\nplay = \"builtin:hum\"\nvolume_db = -2\n";
        tagtone_tests::write(studio.path("pack/rules.toml"), pack);
        let mut game = studio.stage();
        game.fire("pack speak");
        page.open(&game.address);
        page.click(".feed .row", "VOICE");
        page.sees("[data-key=volume_db]", "-2 set by a pack");
        assert_eq!(
            page.texts("[data-key=volume_db] :is(input, button)"),
            [""; 0]
        );
        page.keys(&["a"]);
        page.sees(".assign .actions", "A pack gives this table its sound.");

        page.click("[role=tab]", "Mixer");
        let [x, y] = page.locate("[aria-label='volume_db of master']", "-60");
        page.strokes(&[&[[x, y], [x + 1, y]]]);
        page.click("[role=tab]", "Inspect");
        page.click("[aria-label=delay]", "");
        page.retype("1");
        studio.saves("delay = 1");
        assert_eq!(studio.catalog(), rules.replace("delay = 0", "delay = 1"));
    });
}

#[test]
#[ignore = "slow"]
fn a_double_click_removes_one_key_and_a_type_that_is_passed_through_loses_none() {
    in_browser(|page| {
        let studio = Studio::new(
            "[effect.slap]\ntype = \"delay\"\nmix = 0.5\nfeedback = 0.3\nbeats = 0.75\n",
        );
        let editor = studio.alone();
        page.open(&editor.address);
        page.keys(&["7/effect.slap"]);
        page.click(".tables .row", "slap");
        let cross = page.locate("[aria-label='Remove mix']", "");
        page.strokes(&[&[cross]]);
        studio.saves("type = \"delay\"\nfeedback");
        page.sees(".unset[data-key=mix]", "");
        page.run(
            "document.querySelector('[aria-label=\"Remove feedback\"]')
                .dispatchEvent(new MouseEvent('click', {detail: 2}))",
        );

        page.pick("[aria-label=type]", "lowpass");
        page.sees(".caution", "This type has no feedback or beats.");
        page.pick("[aria-label=type]", "delay");
        studio.saves("type = \"delay\"\nfeedback = 0.3\nbeats = 0.75\n");
        assert_eq!(studio.catalog().lines().count(), 4);
    });
}

#[test]
#[ignore = "slow"]
fn a_number_that_is_typed_while_the_game_is_away_waits_for_it() {
    in_browser(|page| {
        let studio = Studio::new("[on.OK]\nplay = \"low.wav\"\ndelay = 1\n");
        drop(inspect(page, &studio, "confirm"));
        page.click("[aria-label=delay]", "");
        page.retype("0.25");
        page.sees(".refusal", "does not answer");
        let _game = page.loses(".refusal", "", || studio.booth());
        page.click("[aria-label=delay][aria-invalid]", "0.25");
        page.keys(&[ENTER]);
        studio.saves("delay = 0.25");
    });
}
