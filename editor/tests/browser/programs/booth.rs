//! A game that fires what it is told, a word a line, and ends with its input. With a third
//! argument, it serves the editor as if there were no game.

use tagtone::prelude::*;
use tagtone::{Audio, Pose};

fn confirm() {
    audio_event!(GUI, BUTTON, OK);
}

fn cancel() {
    audio_event!(GUI, BUTTON, CANCEL);
}

fn open(distance: f32) {
    audio_event!(DOOR, OPEN; at = [distance, 0.0, 0.0]);
}

fn rev() {
    audio_event!(start ENGINE; on = 1, params(rpm = 0.5));
}

fn odd() {
    audio_event!(ALARM; name = "<img src=x onerror=alert(1)>");
}

fn wall(audio: &Audio) {
    let corners = [[5.0, -9.0, -9.0], [5.0, -9.0, 9.0], [5.0, 9.0, 0.0]];
    audio
        .geometry("wall")
        .set_mesh("stone", &corners, &[[0, 1, 2]]);
}

fn main() {
    let audio = match std::env::args().nth(2).unwrap().as_str() {
        "embedded" => tagtone::init(tagtone::embed!("../../../examples/hello/audio")),
        folder => tagtone::init(folder),
    };
    let audio = audio.unwrap();
    audio.set_emitter(1, Pose::at([10.0, 0.0, 0.0]));
    let editor = match std::env::args().nth(3) {
        Some(_) => tagtone_editor::serve_project(tagtone::tools::Project::new("audio")),
        None => tagtone_editor::serve(&audio),
    };
    let editor = editor.unwrap();
    println!("Editor: {}", editor.address());
    for word in std::io::stdin().lines() {
        match word.unwrap().as_str() {
            "confirm" => confirm(),
            "cancel" => cancel(),
            "open" => open(3.0),
            "open-far" => open(3000.0),
            "rev" => rev(),
            "odd" => odd(),
            "wall" => wall(&audio),
            other => panic!("{other}"),
        }
        println!("done");
    }
    audio.finish();
}
