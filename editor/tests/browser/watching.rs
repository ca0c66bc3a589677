//! The views: the feed, the sites, the mixer and the map.

use crate::browser::{Browser, ENTER};
use crate::game::{Game, Studio};
use crate::in_browser;

const CATALOG: &str = r#"
[bus.ships]
[bus.menus]

[material.stone]
direct = 1

[on.OK]
play = "high.wav"
bus = "menus"
cooldown = 1000

[on.DOOR]
play = "high.wav"
distance = [1, 50]

[on.ENGINE]
play = "low.wav"
bus = "ships"
distance = [12, 20]
"#;

fn start(page: &Browser) -> (Game, Studio) {
    let studio = Studio::new(CATALOG);
    let game = studio.booth();
    page.open(&game.address);
    (game, studio)
}

#[test]
#[ignore = "slow"]
fn the_feed_folds_repeats_tells_outcomes_and_is_filtered_searched_and_paused() {
    in_browser(|page| {
        let (mut game, _studio) = start(page);
        let rows = ".feed .list .row";
        game.fire("confirm confirm confirm cancel open-far");
        page.sees(rows, "3× GUI BUTTON OK cooldown booth::confirm booth.rs:8");
        page.sees(".feed .row.unbound", "CANCEL no sound");
        page.sees(rows, "DOOR OPEN out of range");
        page.until("the door to play", || {
            game.fire("open");
            page.texts(".feed .outcome.sound").pop()
        });
        page.sees(rows, "DOOR OPEN high.wav");

        page.loses(rows, "CANCEL", || {
            page.click(".feed .choice label", "Played")
        });
        page.click(".feed .choice label", "Refused");
        page.sees(rows, "CANCEL");
        page.click(rows, "OK");
        page.sees(".details .tally", "2 cooldown");
        page.click(".feed .choice label", "All");
        page.loses(rows, "OK", || page.keys(&["/gui cancel", ENTER]));
        page.sees(rows, "CANCEL");

        page.keys(&["p"]);
        page.sees(".feed footer .paused", "");
        let asked =
            "return performance.getEntriesByName(new URL('api/status', location).href).length";
        page.run("performance.clearResourceTimings()");
        page.until("the pause", || (page.run(asked) != 0).then_some(()));
        game.fire("cancel");
        page.run("performance.clearResourceTimings()");
        page.until("five more answers", || {
            (page.run(asked).as_u64() > Some(4)).then_some(())
        });
        let row = page.sees(rows, "CANCEL");
        assert!(!row.contains("2×"), "{row}");
        page.keys(&["p"]);
        page.sees(rows, "2× GUI BUTTON CANCEL");
    });
}

#[test]
#[ignore = "slow"]
fn the_sites_are_a_tree_by_weight_with_coverage_and_findings() {
    in_browser(|page| {
        let (_game, _studio) = start(page);
        page.click("[role=tab]", "Sites");
        page.sees(".top .coverage", "3 of 5");
        assert_eq!(
            page.texts(".sites > .list .row[aria-level='1']"),
            [
                "GUI BUTTON 100 60 1 of 2",
                "ALARM 60 0 of 1",
                "DOOR 60 1 of 1",
                "ENGINE 60 1 of 1"
            ]
        );
        page.loses(".sites > .list .row", "DOOR", || {
            page.click(".sites .choice label", "No sound")
        });
        page.sees(".findings .row", "unbound ALARM has no sound");
        page.click(".findings .row", "CANCEL");
        page.sees(".details .where", "booth::cancel");
    });
}

#[test]
#[ignore = "slow"]
fn the_mixer_meters_and_fades_a_bus_and_mutes_and_solos_without_saving() {
    in_browser(|page| {
        let (mut game, studio) = start(page);
        game.fire("rev");
        page.keys(&["3"]);
        page.sees(".mixer .list .row", "ENGINE loop low.wav ships");
        page.sees(".figures", "real 1 virtual 0");
        let settles_at = |wanted| game.settles_at(500.0, wanted);
        // Inside its min distance, 10 of 12 to the right, at equal power.
        let left = 0.5 * (std::f64::consts::FRAC_PI_4 * (1.0 + 10.0 / 12.0)).cos();
        settles_at(left);
        page.sees("[aria-label=ships] .peak", "-6.1");

        for button in ["[aria-label='Mute ships']", "[aria-label='Solo menus']"] {
            page.click(button, "");
            settles_at(0.0);
            page.click(&format!("{button}[aria-pressed=true]"), "");
            settles_at(left);
        }
        assert_eq!(studio.catalog(), CATALOG);

        page.in_another_tab(&game.address, || {
            page.keys(&["3"]);
            page.click("[aria-label='Mute ships']", "");
            page.keys(&["1"]);
            page.sees(".top .held", "ships muted");
            settles_at(0.0);
        });
        settles_at(left);
        // A hidden tab asks for no news, so this one may never have shown the mute.
        page.until("nothing to be held", || {
            page.texts(".top .held").is_empty().then_some(())
        });

        // The fader runs from -48 to 12.
        let [x, y] = page.locate("[aria-label='Fader of ships']", "");
        page.strokes(&[&[[x + 30, y], [x + 20, y], [x, y]]]);
        studio.saves("[bus.ships]\nvolume_db = -18\n");
        page.sees("[aria-label=ships] .peak", "-24.1");
        page.control("z");
        page.sees("[aria-label=ships] .peak", "-6.1");
        assert_eq!(studio.catalog(), CATALOG);
    });
}

#[test]
#[ignore = "slow"]
fn a_voice_on_the_map_turns_from_green_to_red_behind_a_wall() {
    in_browser(|page| {
        let (mut game, _studio) = start(page);
        game.fire("rev");
        page.keys(&["4"]);
        page.sees(".map footer", "1 positioned voice");
        // The map is fitted around the voice's min circle, so the voice is in its middle.
        let turns = |channel: usize| {
            page.until("the voice's colour", || {
                let colour = page.run(
                    "const canvas = document.querySelectorAll('.stage canvas')[1];
                    const pen = canvas.getContext('2d');
                    return [...pen.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data]",
                );
                let [wanted, other] = [channel, 1 - channel].map(|at| colour[at].as_u64().unwrap());
                (wanted > 180 && other < 60).then_some(())
            });
        };
        turns(1);
        game.fire("wall");
        turns(0);
        page.sees(".map footer", "1 positioned voice · 0 zones · 1 triangle");
        page.click(".stage", "");
        page.sees(
            ".map footer",
            "low.wav · 12 to 20 · 100% blocked by wall (stone, 100%)",
        );
        page.sees(".details .where", "booth::rev");
    });
}

#[test]
#[ignore = "slow"]
fn no_view_is_wider_than_a_small_window_and_at_900_pixels_both_panes_are_tall() {
    in_browser(|page| {
        let (mut game, _studio) = start(page);
        game.fire("rev cancel");
        page.click(".feed .row", "ENGINE");
        let tabs = "Assign Sites Mixer Map Inspect Music Dialogue Catalog Feed".split(' ');
        for (width, tab) in [640, 900]
            .into_iter()
            .flat_map(|width| tabs.clone().map(move |tab| (width, tab)))
        {
            page.resize(width, 800);
            page.click("[role=tab]", tab);
            page.sees("[role=tab][aria-selected=true]", tab);
            let outside = page.run(
                "return [...document.querySelectorAll('button, input, select, .row, .plot')]
                    .filter((each) => each.getBoundingClientRect().right > innerWidth)
                    .map((each) => each.textContent)",
            );
            assert_eq!(outside, serde_json::json!([]), "{tab} at {width}");
        }
        let heights = "return [...document.querySelectorAll('.views, .details')].map((each) => each.clientHeight / innerHeight > 0.9)";
        assert_eq!(page.run(heights), serde_json::json!([true, true]));
    });
}
