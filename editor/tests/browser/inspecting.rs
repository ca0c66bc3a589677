//! The cascade, its controls and its plots.

use crate::browser::{Browser, DELETE, ESCAPE, UP};
use crate::game::{Game, Studio};
use crate::in_browser;

pub fn inspect(page: &Browser, studio: &Studio, word: &str) -> Game {
    let mut game = studio.booth();
    page.open(&game.address);
    game.fire(word);
    page.click(".feed .list .row", "");
    page.sees(".inspect .rule", "");
    game
}

#[test]
#[ignore = "slow"]
fn the_cascade_strikes_out_what_loses_and_its_controls_save() {
    in_browser(|page| {
        let studio = Studio::new(
            "[on.GUI]\nplay = \"low.wav\"\nvolume_db = -6 # quiet\n\n\
             [on.\"GUI OK\"]\nplay = \"high.wav\"\nvolume_db = 2\npriority = 60\n",
        );
        let game = inspect(page, &studio, "confirm");
        let headers = page.texts(".rule:not(.unwritten) h3");
        assert_eq!(headers, ["[on.\"GUI OK\"]", "[on.GUI]"]);
        let struck = page.run(
            "return [...document.querySelectorAll('.setting input')]
                .filter((each) => each.value && getComputedStyle(each).textDecorationLine !== 'none')
                .map((each) => each.value)",
        );
        assert_eq!(struck, serde_json::json!(["low.wav"]));
        page.sees(".sums", "volume_db -4");

        page.click("[aria-label='[on.GUI]'] [aria-label=volume_db]", "");
        page.retype("-9.5");
        studio.saves("volume_db = -9.5 # quiet\n");
        page.sees(".sums", "volume_db -7.5");
        page.keys(&[UP]);
        page.sees(".sums", "volume_db -7");
        page.sees(".setting :focus", "-9");
        let saved = studio.catalog();

        page.keys(&["3", ESCAPE]);
        page.retype("0,5");
        page.sees(".refusal", "is not a number");
        page.click("[aria-label=priority]", "");
        page.retype("101");
        page.sees(".refusal", "100");
        page.sees("[aria-label=priority][aria-invalid]", "101");
        page.keys(&[ESCAPE]);
        page.sees("[aria-label=priority]:not([aria-invalid])", "60");
        assert_eq!(studio.catalog(), saved);

        page.click("[aria-label='Remove play']", "");
        page.sees(".result", "low.wav");
        page.click(".details .toolbar button", "Play");
        game.plays(500.0, 0);
    });
}

#[test]
#[ignore = "slow"]
fn each_kind_of_value_has_its_control() {
    in_browser(|page| {
        let studio = Studio::new(
            "[on.OK]\nplay = \"builtin:engine\"\nvolume_db = 0\ncone = [90, 270, -12]\nfalloff = \"natural\"\n\
             quantize = \"beat\"\nglobal = true\ndistance = [1, 100]\nspread = 0\ndata = {}\n",
        );
        let _game = inspect(page, &studio, "confirm");
        page.click("[aria-label='volume_db at random']", "");
        studio.saves("volume_db = [-1, 1]");
        page.click("[aria-label='cone off']", "");
        studio.saves("cone = false");
        page.pick("[aria-label=falloff]", "linear");
        studio.saves("falloff = \"linear\"");
        page.pick("[aria-label=quantize]", "bar");
        studio.saves("quantize = \"bar\"");
        page.pick("[aria-label=quantize]", "beats");
        page.click("[aria-label='quantize beats']", "");
        page.retype("0.5");
        studio.saves("quantize = 0.5");
        page.click("[aria-label=global]", "");
        studio.saves("global = false");
        page.click("[aria-label='distance max']", "");
        page.retype("40");
        studio.saves("distance = [1, 40]");
        page.click("[aria-label='spread slider']", "");
        studio.saves("spread = 180");
        page.click("[aria-label=data]", "");
        page.retype("{\"rumble\": 0.5}");
        studio.saves("rumble = 0.5");

        // One end of a range that passes the other takes it along.
        page.click("[aria-label=volume_db]", "");
        page.retype("4");
        studio.saves("volume_db = [4, 4]");
        page.click("[aria-label='distance max']", "");
        page.retype("0.5");
        studio.saves("distance = [0.5, 0.5]");
        page.click("[aria-label='distance max']", "");
        page.retype("-3");
        let refusal = page.sees(
            ".refusal",
            "`distance` is out of range. In place of -3, write",
        );
        assert!(!refusal.contains("-->"), "{refusal}");
    });
}

#[test]
#[ignore = "slow"]
fn points_of_curves_and_layers_are_dragged_added_and_removed() {
    in_browser(|page| {
        let studio = Studio::new(
            "[on.ENGINE]\nby.param.rpm.fade = [[0, 0], [0.5, 0.2], [1, 1]] # rising\n\
             layer.body = { play = \"low.wav\" }\n\
             layer.whine = { play = \"high.wav\", volume_db = -12, delay = 0.5 }\n",
        );
        let original = studio.catalog();
        let _game = inspect(page, &studio, "rev");
        let point = |text: &str| {
            let selector = format!(".point[aria-label=fade][aria-valuetext='{text}']");
            page.locate(&selector, "")
        };
        // The lowest plot comes into view first, so that nothing scrolls between two points.
        page.locate("figure:last-child", "fade");

        // Plots are redrawn after each edit, with the same axes.
        let ([left, bottom], [right, top]) = (point("0 at 0"), point("1 at 1"));
        let at = |x: i64, y: i64| {
            [
                left + (right - left) * x / 4,
                bottom + (top - bottom) * y / 4,
            ]
        };
        page.strokes(&[&[point("0.2 at 0.5"), at(2, 2), at(1, 8)]]);
        studio.saves("by.param.rpm.fade = [[0, 0], [0.25, 1], [1, 1]] # rising\n");
        page.sees("[data-key$=fade]", "[0.25, 1]");
        page.control("z");
        page.sees("[data-key$=fade]", "[0.5, 0.2]");
        assert_eq!(studio.catalog(), original);

        page.strokes(&[&[at(3, 4)], &[at(3, 4)]]);
        page.sees(
            "[data-key$=fade]",
            "[[0, 0], [0.5, 0.2], [0.75, 1], [1, 1]]",
        );
        page.strokes(&[&[point("0.2 at 0.5"), at(4, 0)]]);
        page.sees("[data-key$=fade]", "[[0, 0], [0.74, 0], [0.75, 1], [1, 1]]");
        page.keys(&[UP]);
        page.sees("[data-key$=fade]", "[0.74, 0.01]");
        page.keys(&[DELETE]);
        studio.saves("[[0, 0], [0.75, 1], [1, 1]] # rising\n");
        page.sees("[data-key$=fade]", "[[0, 0], [0.75, 1], [1, 1]]");

        let layer = |name: &str| page.locate(&format!(".point[aria-label={name}]"), "");
        let ([_, loud], [late, quiet]) = (layer("body"), layer("whine"));
        page.strokes(&[&[[late, quiet], [late, loud]]]);
        studio.saves("layer.whine = { play = \"high.wav\", volume_db = 0, delay = 0.5 }");
    });
}
