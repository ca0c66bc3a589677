//! A game of 10,000 sites, over a steady tone. For each line of its input, it fires so many events
//! at 5,000 a second. The test writes the sites.

use std::time::{Duration, Instant};

use tagtone::prelude::*;

include!(env!("SITES"));

fn main() {
    let audio = tagtone::init(std::env::args().nth(2).unwrap()).unwrap();
    let editor = tagtone_editor::serve(&audio).unwrap();
    println!("Editor: {}", editor.address());
    audio_event!(start AMBIENCE);
    let mut fired = 0;
    for line in std::io::stdin().lines() {
        let mut due = Instant::now();
        for _ in 0..line.unwrap().parse::<usize>().unwrap() / 50 {
            for _ in 0..50 {
                SITES[fired * 37 % SITES.len()]();
                fired += 1;
            }
            due = (due + Duration::from_millis(10)).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        let stats = audio.stats();
        println!("{} dropped, {} underruns", stats.dropped, stats.underruns);
    }
    audio.finish();
}
