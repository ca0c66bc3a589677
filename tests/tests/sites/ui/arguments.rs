use tagtone::prelude::*;

fn main() {
    audio_event!(GUI, on = 1);
    audio_event!(GUI; volume = 0.5);
    audio_event!(GUI; on = 1, on = 2);
    audio_event!(GUI; on);
    audio_event!(GUI; on = 1 sub = 2);
    audio_event!(GUI; 0.5);
    audio_event!(GUI; params = 0.5);
    audio_event!(GUI; params(heat));
    audio_event!(GUI; params(heat = 0.1, heat = 0.2));
    audio_event!(GUI; params(a = 1., b = 2., c = 3., d = 4., e = 5., f = 6., g = 7., h = 8., i = 9.));
    audio_event!(GUI; name = NAME);
    audio_event!(GUI; name = "");
    audio_event!(GUI; name = "3fa1c2d4e5f60718");
    audio_site!(GUI; on = 1);
    audio_site!(GUI; params(heat = 1.0));
}
