//! The command on levels, geometry and blocks.

mod captures;
mod checking;
mod map;
mod walk;

use tagtone_tests::signal::Stereo;

use crate::desk::Desk;

/// A square of 4 metres across the X axis, at X = 2.
const WALL: &str = "o door\nusemtl stone\nv 2 -2 -2\nv 2 -2 2\nv 2 2 2\nv 2 2 -2\nf 1 2 3 4\n";

const RULES: &str = "
material.stone = { direct = 1.0, reverb = 1.0 }
material.glass = { direct = 0.3, reverb = 0.3 }
[on.BEAM]
play = 'tone.wav'
distance = [10, 20]
spread = 360
";

/// `BEAM` is 200 Hz, the same on both sides and at full volume within 10 metres.
fn desk(level: &str) -> Desk {
    let desk = Desk::with_catalog(RULES);
    desk.tone("audio/tone.wav", 200.0);
    desk.write("audio/levels/cave.obj", WALL);
    desk.write("audio/levels/cave.toml", level);
    desk
}

#[track_caller]
fn render(desk: &Desk, capture: &str) -> Stereo {
    desk.write("run.jsonl", capture);
    desk.ok("render run.jsonl -o out.wav --map out.svg");
    Stereo::read(desk.path("out.wav"))
}
