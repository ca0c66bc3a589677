use tagtone::prelude::*;

const LOUDNESS: u32 = 3;

fn main() {
    audio_event!(GUI, LOUDNESS);
    audio_event!(GUI; at = [1.0_f32, 2.0]);
    audio_event!(GUI; on = "player");
    audio_event!(GUI; sub = 1_usize);
    audio_event!(GUI; with = "grass");
    audio_event!(GUI; params(heat = 1_f64));
    audio_event!(GUI; to = &"speakers");
}
