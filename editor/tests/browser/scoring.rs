//! The music, a bus up close, and the dialogue.

use tagtone_tests::signal::{sine, write_wav};
use tagtone_tests::write;

use crate::browser::{END, ENTER, RIGHT};
use crate::game::Studio;
use crate::in_browser;

#[test]
#[ignore = "slow"]
fn a_score_is_tried_with_no_game() {
    in_browser(|page| {
        let studio = Studio::new(
            "[music.default]\nplay = \"calm.wav\"\nbpm = 240\nbars = 2\n\
             [music.COMBAT]\nplay = \"low.wav\"\nbpm = 150\nbeats_per_bar = 1\nbars = 1\nquantize = \"end\"\nvolume_db = -6.0206\n\
             intro = \"low.wav\"\nlayer.drums = { play = \"high.wav\", by.param.danger.fade = [[0, 0], [4, 1]] }\n",
        );
        write_wav(
            studio.path("audio/calm.wav"),
            48_000,
            &[&sine(300.0, 0.5, 2.0, 48_000)],
        );
        let editor = studio.alone();
        page.open(&editor.address);
        page.in_another_tab(&editor.address, || {
            page.keys(&["5"]);
            page.sees(
                "[aria-label=COMBAT] [aria-label=play] .stems",
                "low.wav drums",
            );
            page.sees("[aria-label=COMBAT] [aria-label=intro] .clip path", "");
            assert_eq!(page.texts("[aria-label=default] .barline"), ["1", "2"]);
            page.sees(".music footer", "No music plays.");

            page.click(".music .toolbar button", "Play");
            page.sees(".music footer", "default · bar 1");
            page.sees("[aria-label=default] .playhead", "");
            editor.plays(300.0, 0);
            page.click(".music .context .tag", "COMBAT");
            let waiting = page.sees(".music footer", "COMBAT takes over in");
            assert!(waiting.ends_with("at bar 3, beat 1"), "{waiting}");
            page.sees("[aria-label=COMBAT] [aria-label=play] .playhead", "");
            editor.settles_at(500.0, 0.25);
            assert!(editor.loudest(9_000.0, 0) < 0.01);
            page.click("input[aria-label=danger]", "");
            page.keys(&[END]);
            page.sees("[aria-label='danger value']", "4");
            editor.settles_at(9_000.0, 0.25);

            page.click(".playlist .title", "COMBAT");
            page.click("[aria-label=bpm]", "");
            page.retype("75");
            page.sees("[aria-label=COMBAT] header", "75 bpm");
        });
        editor.settles_at(500.0, 0.0);
    });
}

#[test]
#[ignore = "slow"]
fn a_bus_shows_its_chain_its_loudness_and_what_ducks_it_and_its_filters_are_dragged() {
    in_browser(|page| {
        let studio = Studio::new(
            "[bus.voice]\n[bus.hall]\nvolume_db = -200\n\
             [bus.ships]\neffects = [\"glue\", \"dip\"]\nsend.hall = -12\nduck.voice = { volume_db = -9 }\n\
             [effect.glue]\ntype = \"compressor\"\nthreshold_db = -18.02\n\
             [effect.dip]\ntype = \"peak\"\nhz = 1000\n\
             [on.ENGINE]\nplay = \"tone.wav\"\nbus = \"ships\"\nglobal = true\n\
             [on.VOICE]\nplay = \"high.wav\"\nbus = \"voice\"\n",
        );
        studio.write_tone("audio/tone.wav", 1_000.0);
        let mut game = studio.stage();
        page.open(&game.address);
        game.fire("roll-stone");
        page.keys(&["3"]);
        page.click("[aria-label=ships] .name", "");
        // 12 dB over the threshold, of which a quarter is left.
        page.sees(
            ".chain",
            "ships glue compressor -9.0 dip peak master send to hall -12.0",
        );
        // A tone of 1 kHz on both sides is as loud as its peak is high.
        page.sees(".loudness .momentary", "-15.0");
        game.fire("speak");
        page.sees(".acting", "ducked -9.0 by voice");
        page.sees("[aria-label=ships] .remark", "by voice");
        game.fire("hush");
        page.sees(".acting", "Nothing ducks it");

        let original = studio.catalog();
        let height = page
            .run("return document.querySelector('.spectrum').clientHeight")
            .as_i64()
            .unwrap();
        let [x, y] = page.locate(".knob", "dip");
        // It spans 54 dB.
        page.strokes(&[&[[x, y], [x, y + 9], [x, y + (height + 4) / 9]]]);
        studio.saves("hz = 1000\ngain_db = -6\n");
        page.sees(".loudness .momentary", "-21.0");
        page.control("z");
        page.sees(".loudness .momentary", "-15.0");
        assert_eq!(studio.catalog(), original);
        page.click(".knob", "dip");
        page.keys(&[RIGHT]);
        studio.saves("hz = 1100\n[on.ENGINE]");
        page.click(
            "[aria-label='[bus.ships]'] .layer [aria-label='Remove volume_db']",
            "",
        );
        studio.saves("duck.voice = {}");
    });
}

#[test]
#[ignore = "slow"]
fn the_lines_are_listed_by_locale_with_what_is_missing_and_each_is_heard() {
    in_browser(|page| {
        let studio =
            Studio::new("world.lines = 'lines.csv'\non.VOICE.play = 'vo/{locale}/{line}.wav'\n");
        let table = "line,en,fr,notes\nhalt,Halt!,Arrêtez !,angry\npass,<b>Pass</b>,,\n";
        write(studio.path("audio/lines.csv"), table);
        for (take, hertz) in [("en/halt", 300.0), ("fr/halt", 700.0), ("en/pass", 900.0)] {
            studio.write_tone(&format!("audio/vo/{take}.wav"), hertz);
        }
        let mut game = studio.stage();
        page.open(&game.address);
        page.keys(&["6"]);
        page.sees(".locales", "en complete fr lacks 1 recording, 1 text");
        assert_eq!(
            page.texts(".dialogue .list .row"),
            ["halt Halt! Arrêtez !", "pass <b>Pass</b> no text"]
        );
        page.click("[aria-label='Play halt in fr']", "");
        game.plays(700.0, 0);
        assert!(game.loudest(300.0, 0) < 0.05);

        page.loses(".dialogue .list .row", "halt", || {
            page.click(".dialogue .choice label", "No recording")
        });
        page.keys(&["/", ENTER]);
        page.click(".dialogue .list .row .sound", "pass");
        page.sees(".details .spoken", "fr no recording no text");
        studio.write_tone("audio/vo/fr/pass.wav", 1_100.0);
        page.sees(".details .spoken", "vo/fr/pass.wav");
        page.sees(".dialogue .empty", "No line matches.");

        game.fire("speak");
        page.click("[role=tab]", "Feed");
        page.click(".feed .row", "VOICE");
        page.click(".details .toolbar button", "Play");
        page.sees(".caution", "an event with no `line`");
        page.click("[aria-label='Play the line']", "");
        page.retype("pass");
        game.plays(900.0, 0);
    });
}
