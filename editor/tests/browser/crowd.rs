//! 10,000 sites, 20,000 lines, and 5,000 events a second.

use std::fmt::Write;
use std::path::Path;

use tagtone_tests::signal::{amplitude, onset};
use tagtone_tests::write;

use crate::alone_in_browser;
use crate::browser::{END, ENTER};
use crate::game::{Studio, compile};

const CATALOG: &str = r#"
[world]
lines = "lines.csv"

[on.AMBIENCE]
play = "low.wav"
priority = 100

[on.GUI]
play = "high.wav"
volume_db = -50
limit = 24

[on.WEAPON]
play = "builtin:click"
volume_db = -40
cooldown = 0.05
"#;

/// 9,999 sites, to go with the tone's: a function for each choice of one tag from each list.
fn sites() -> String {
    let lists = [
        "GUI WEAPON CHARACTER WORLD VEHICLE ITEM VOICE MENU PLAYER ENEMY",
        "BUTTON SLIDER DOOR BEAM CANNON MELEE ENGINE FOOTSTEP EXPLOSION IMPACT",
        "FIRE RELOAD HIT BLOCK JUMP LAND HURT DEATH PICKUP DROP",
        "OK CANCEL BACK HOVER PRESS GRASS STONE WOOD METAL WATER",
    ];
    let (mut source, mut names) = (String::new(), String::new());
    for number in 1..10_000 {
        let digits = format!("{number:04}").into_bytes();
        let tags = lists.iter().zip(digits);
        let tags: Vec<_> = tags
            .filter_map(|(list, digit)| list.split(' ').nth(usize::from(digit - b'0')))
            .collect();
        let tags = tags.join(", ");
        writeln!(source, "fn site_{number:04}() {{ audio_event!({tags}); }}").unwrap();
        write!(names, "site_{number:04}, ").unwrap();
    }
    format!("{source}static SITES: &[fn()] = &[{names}];\n")
}

fn lines() -> String {
    let rows = (0..20_000).map(|at| format!("guard.{at},Halt number {at}!,Arrêt numéro {at} !\n"));
    format!("line,en,fr\n{}", rows.collect::<String>())
}

#[test]
#[ignore = "slow"]
fn a_crowd_of_sites_and_events_keeps_the_page_small_and_the_sound_whole() {
    alone_in_browser(|page| {
        let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sites.rs");
        write(&source, sites());
        let program = compile("crowd", &[("SITES", &source)]);
        let studio = Studio::new(CATALOG);
        write(studio.path("audio/lines.csv"), lines());
        let mut game = studio.start(&program, &["--catalog", "audio"]);
        let is_small = || {
            let elements = page.run("return document.querySelectorAll('*').length");
            assert!(elements.as_u64().unwrap() < 3_000, "{elements}");
        };
        page.open(&game.address);
        page.sees(".top .coverage", "2,000 of 10,000");

        game.tell("50000");
        page.sees(".feed footer", "the newest 200 of 10,000 kinds");
        page.keys(&["/site_7777"]);
        page.sees(".feed footer", "1 kind");
        page.click(".feed .row.unbound", "MENU FOOTSTEP DEATH WOOD");
        page.click(".scope .tag", "WOOD");
        page.sees(".reach", "Changes 10 sites , of which 10 have no sound");
        page.click(".assign button", "Silence");
        page.sees(".top .coverage", "2,010 of 10,000");
        page.click(".feed [type=search]", "");
        page.retype("");
        is_small();

        page.keys(&["2"]);
        page.click("[aria-label='Unfold all']", "");
        page.keys(&["/", ENTER, END]);
        page.sees(".details .where", "site_");
        page.sees(".sites .row[aria-selected=true]", "site_");
        page.sees(".findings summary", "warnings");
        is_small();
        page.keys(&["6"]);
        page.sees(".dialogue footer", "20,000 lines");
        page.keys(&["/arret 1777", ENTER, END]);
        page.sees(".dialogue footer", "12 of 20,000 lines");
        page.sees(".details h2", "guard.17779");
        is_small();
        page.keys(&["3"]);
        page.sees(".mixer .row", "AMBIENCE");
        is_small();
        assert_eq!(game.answer(), "0 dropped, 0 underruns");

        page.keys(&["1"]);
        page.stalled(|| {
            game.tell("15000");
            assert_eq!(game.answer(), "0 dropped, 0 underruns");
        });
        // On a busy machine the editor may fall behind the engine, and then says by how much.
        let events = page.until("the feed to account for every event", || {
            let summary = page.sees(".feed footer", "events").replace(',', "");
            let before = |word: &str| {
                let start = summary.split_once(word)?.0;
                start.rsplit(' ').next()?.parse::<u32>().ok()
            };
            let events = before(" events")?;
            (events + before(" notice").unwrap_or(0) >= 65_001).then_some(events)
        });
        assert!((50_002..=65_001).contains(&events), "{events}");

        let recorded = game.recorded();
        let tone = &recorded[onset(&recorded).unwrap() + 4_800..];
        assert!(tone.len() > 12 * 48_000);
        // A gap of a twentieth of any of these would show.
        for (index, part) in tone.chunks_exact(960).enumerate() {
            let found = amplitude(part, 500.0);
            assert!((found - 0.5).abs() < 0.02, "{found} in part {index}");
        }
    });
}
