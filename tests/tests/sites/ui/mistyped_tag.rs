use tagtone::{audio_event, fires, tags};

tags! { REACTOR = 70; }

#[fires(REACTER)]
fn ignite() {}

fn main() {
    audio_event!(RAECTOR);
    ignite();
}
