//! The map of a level: what blocks a sound, and what is dragged.

use tagtone_tests::write;

use crate::browser::Browser;
use crate::game::Studio;
use crate::in_browser;

const LEVEL: &str = r#"geometry = "house.obj"

[zone.hall]
box = [[0, 0, 0], [10, 3, 20]]

[zone.cellar] # its corners in another order
box = [[20.0, 3, 20], [10, 0, 0]]

[portal.arch]
between = ["hall", "cellar"]
at = [10, 1, 16]

[speaker.drip]
play = "low.wav"
loop = true
at = [16, 1.50, 4] # under the pipe
"#;

/// At x = 10, from z = 0 to 14.
const WALL: &str = "o north\nusemtl stone\nv 10 0 0\nv 10 3 0\nv 10 3 14\nv 10 0 14\nf 1 2 3 4\n";

fn studio() -> Studio {
    let studio = Studio::new("material.stone.direct = 1\n");
    write(studio.path("audio/levels/House.toml"), LEVEL);
    write(studio.path("audio/levels/house.obj"), WALL);
    studio
}

/// Where a place is on the screen. The map fits the level's 20 by 20 into four fifths of itself.
fn fitted(page: &Browser) -> impl Fn(f64, f64) -> [i64; 2] {
    page.click(".map button", "Fit");
    let stage = page.run("return document.querySelector('.stage').getBoundingClientRect()");
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| stage[key].as_f64().unwrap());
    let scale = 0.8 * width.min(height) / 20.0;
    move |east, south| {
        [
            x + width / 2.0 + (east - 10.0) * scale,
            y + height / 2.0 + (south - 10.0) * scale,
        ]
        .map(|at| at.round() as i64)
    }
}

#[test]
#[ignore = "slow"]
fn a_speaker_shows_its_keys_its_wall_and_its_way_and_things_are_dragged() {
    in_browser(|page| {
        let studio = studio();
        let mut game = studio.stage();
        page.open(&game.address);
        game.fire("house");
        page.keys(&["4"]);
        page.sees(
            ".map footer",
            "1 positioned voice · 2 zones · 1 speaker · 1 portal · 2 triangles",
        );
        let at = fitted(page);
        page.strokes(&[&[at(16.0, 4.0)]]);
        page.sees(".details h2", "speaker drip in house");
        page.sees("[aria-label='[speaker.drip]'] [aria-label=play]", "low.wav");
        page.sees(
            ".map footer",
            "blocked by north (stone, 100%) · by way of arch",
        );

        let mut level = LEVEL.to_owned();
        for (from, to, old, new) in [
            ((16.0, 4.0), (6.0, 4.0), "[16, 1.50, 4]", "[6, 1.50, 4]"),
            ((10.0, 16.0), (10.0, 18.0), "[10, 1, 16]", "[10, 1, 18]"),
            // By an edge, and by its name.
            ((19.9, 10.0), (17.9, 10.0), "[[20.0, 3, 20]", "[[18, 3, 20]"),
            (
                (1.0, 0.5),
                (2.0, 0.5),
                "[[0, 0, 0], [10, 3, 20]]",
                "[[1, 0, 0], [11, 3, 20]]",
            ),
        ] {
            page.strokes(&[&[at(from.0, from.1), at(to.0, to.1)]]);
            level = level.replace(old, new);
            studio.saves_in("levels/House.toml", &level);
            page.sees(".toast", "levels/House.toml");
            if to == (6.0, 4.0) {
                page.sees(".map footer", "drip · 1 to 100 · 0% blocked");
            }
        }
        page.sees(".details h2", "zone hall in house");
        for _ in 0..4 {
            page.control("z");
        }
        studio.saves_in("levels/House.toml", LEVEL);

        page.click("[role=tab]", "Feed");
        page.click(".feed .row", "speaker drip");
        page.sees(".details h2", "speaker drip in house");
    });
}

#[test]
#[ignore = "slow"]
fn with_no_game_a_level_is_shown_and_heard_from_a_listener_that_is_dragged() {
    in_browser(|page| {
        let studio = studio();
        let editor = studio.alone();
        page.open(&editor.address);
        page.keys(&["4"]);
        page.sees(
            ".map footer",
            "2 zones · 1 speaker · 1 portal · 2 triangles",
        );
        let at = fitted(page);
        assert!(editor.loudest(500.0, 0) < 1e-4);
        page.click(".map button", "Listen");
        page.sees(".map footer", "1 positioned voice");
        page.strokes(&[&[at(10.0, 10.0), at(15.5, 4.0)]]);
        editor.plays(500.0, 0);
        page.click(".top .held", "level playing");
        editor.settles_at(500.0, 0.0);

        page.pick("[aria-label='Add to the level']", "speaker…");
        page.keys(&["fan", crate::browser::ENTER]);
        page.sees(".details h2", "speaker fan in house");
        studio.saves_in(
            "levels/House.toml",
            "[speaker.fan]\nplay = []\nat = [10, 1.25, 10]\nloop = true\n",
        );
    });
}
