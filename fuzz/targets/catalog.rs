//! A catalog, a level and a pack's rules, parted by `%`. What loads is played.

#![no_main]

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_fuzz::game::{self, Game, SOUND, WALLS};
use tagtone_fuzz::scratch::Scratch;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(3, |&byte| byte == b'%');
    let files = [
        ("catalog.toml", parts.next().unwrap_or_default()),
        ("levels/cave.toml", parts.next().unwrap_or_default()),
        ("levels/cave.obj", WALLS),
        ("400.wav", SOUND),
        ("500.wav", SOUND),
        ("ui/é.wav", SOUND),
    ];
    let pack = parts
        .next()
        .map(|rules| Scratch::with(&[("rules.toml", rules)]));
    let path = pack.as_ref().map(|pack| pack.path().to_owned());
    if let Err(error) = game::play(&files, path, play) {
        game::read_refusal(&error);
    }
});

fn play(game: &mut Game) {
    let audio = game.audio.clone();
    audio.load_level("cave");
    audio.trigger("siren");
    audio.set_emitter(1, Pose::at([3.0, 0.0, -9.0]).velocity([0.0, 0.0, 20.0]));
    audio.blocks(1, audio_site!(ENGINE)).add([0.0; 3]);
    audio_event!(start GUI, BUTTON; on = 1, params(heat = 0.5), to = &audio);
    audio_event!(GUI, OK; name = "menu.confirm", to = &audio);
    game.listen();
    audio.set_context(&[UNDERWATER]);
    audio.set_listener(Pose::at([1.0, 1.0, -6.0]));
    audio_event!(GUI, BUTTON; at = [1.0, 1.0, -6.0], to = &audio);
    audio_event!(stop GUI, BUTTON; on = 1, to = &audio);
    game.listen();
}
