use tagtone::prelude::*;

fn main() {
    audio_event!();
    audio_event!(start);
    audio_event!(; on = 1);
    audio_event!(GUI, OK, GUI);
    audio_event!(GUI, MENU, BUTTON, OPEN, OK, GRASS, WOOD, SAND, SNOW);
    audio_event!(GUI OK);
    audio_event!("GUI");
    audio_event!(FOOTSTEP, surface);
    audio_event!(begin GUI);
    audio_event!(start, GUI);
    audio_event!(start stop GUI);
    audio_event!(start remote GUI);
    audio_site!(start GUI);
    tagtone::audio_play!(stop GUI);
    tagtone::audio_play!(remote GUI);
}
