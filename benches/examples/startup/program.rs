//! What the section `startup` runs: `PROGRAM parse|start|table CATALOG RULES` does that once, and
//! prints the milliseconds that it took.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use tagtone::Tag;
use tagtone::prelude::*;

/// Ten modules, each with these items. A site's ID depends on its module.
macro_rules! ten_times {
    ($($items:tt)*) => {
        mod a { $($items)* } mod b { $($items)* } mod c { $($items)* } mod d { $($items)* }
        mod e { $($items)* } mod f { $($items)* } mod g { $($items)* } mod h { $($items)* }
        mod i { $($items)* } mod j { $($items)* }
    };
}

/// A site for each pair of one of ten broad tags and one of ten narrow ones.
macro_rules! hundred_sites {
    () => {
        use tagtone::prelude::*;
        hundred_sites!(GUI WEAPON CHARACTER WORLD VEHICLE ITEM AMBIENCE MUSIC VOICE MENU);
    };
    ($($broad:ident)*) => {
        $(hundred_sites!($broad: FIRE RELOAD HIT BLOCK JUMP LAND HURT DEATH PICKUP DROP);)*
    };
    ($broad:ident: $($narrow:ident)*) => {
        $(const _: &tagtone::Site = audio_site!($broad, $narrow);)*
    };
}

pub fn run(sites: usize) -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().collect();
    let [_, task, catalog, rules] = &words[..] else {
        return Err("run `tagtone-benches startup` instead".into());
    };
    let rules: usize = rules.parse()?;
    let since = Instant::now();
    let print_time = || println!("{}", since.elapsed().as_secs_f64() * 1e3);
    match &**task {
        "parse" => {
            let text = std::fs::read_to_string(Path::new(catalog).join("catalog.toml"))?;
            let table: toml::Table = text.parse()?;
            print_time();
            assert_eq!(table["on"].as_table().map(|on| on.len()), Some(rules));
        }
        "start" => {
            let audio = tagtone::init(catalog)?;
            print_time();
            audio_event!(start SHIP; with = Tag::named(&format!("KIND{}", rules - 1)));
            while audio.stats().real_voices == 0 && since.elapsed() < Duration::from_secs(10) {
                std::thread::sleep(Duration::from_millis(1));
            }
            assert_eq!(audio.voices()[0].file, "last.wav");
        }
        _ => {
            let registry = tagtone::registry();
            print_time();
            // The one above is a site too.
            assert_eq!(registry.sites().len(), sites + 1);
        }
    }
    Ok(())
}
