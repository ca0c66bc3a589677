//! A game with a level and run-time tags. It does what it is told, a word a line, and ends with its input.

use tagtone::Pose;
use tagtone::prelude::*;

fn roll(surface: tagtone::Tag) {
    audio_event!(start ENGINE; on = 1, with = surface);
}

fn step(walker: u32) {
    audio_event!(FOOTSTEP; on = walker);
}

fn main() {
    let audio = tagtone::init("audio").unwrap();
    audio.set_listener(Pose::at([2.0, 1.0, 2.0]));
    audio.set_emitter_tags(2, &[GRASS]);
    audio.set_emitter_tags(3, &[STONE]);
    let editor = tagtone_editor::serve(&audio).unwrap();
    println!("Editor: {}", editor.address());
    for word in std::io::stdin().lines() {
        match word.unwrap().as_str() {
            "roll-grass" => roll(GRASS),
            "roll-stone" => roll(STONE),
            "step-grass" => step(2),
            "step-stone" => step(3),
            "speak" => audio_event!(start VOICE),
            "hush" => audio_event!(stop VOICE),
            "pack" => audio.set_packs(["pack"]),
            "house" => drop(audio.load_level("house")),
            other => panic!("{other}"),
        }
        println!("done");
    }
    audio.finish();
}
