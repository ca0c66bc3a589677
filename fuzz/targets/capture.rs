//! A capture, rendered with its log and its map.

#![no_main]

use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use libfuzzer_sys::Corpus;
use tagtone::tools::{Project, Rendering};
use tagtone_fuzz::game::{self, RATE, SOUND, WALLS};
use tagtone_fuzz::scratch::Scratch;

const RULES: &[u8] = b"world.echoes = true
bus.ui = {}
on.GUI = { play = 'a.wav', bus = 'ui', limit = 2 }
music.COMBAT = { play = 'a.wav', crossfade = 0.01 }
[on.ENGINE]
play = 'a.wav'
play_on_stop = 'a.wav'
cone = [45, 90, -12]
by.speed.volume_db = [[0, -6], [10, 0]]
by.param.heat.pitch_semitones = [[0, 0], [1, 12]]";
const LEVEL: &[u8] = b"geometry = 'cave.obj'
speaker.siren = { play = 'a.wav', at = [0, 0, -9], every = 0.05, triggered = true }
zone.hall = { box = [[-1, -1, -1], [1, 1, 1]], decay = 0.05 }";
const EVENTS: &[u8] = b"[site.0123456789abcdef]
tags = ['GUI']
mode = 'once'
item = 'game::main'
file = 'src/main.rs'
line = 1";

static CATALOG: LazyLock<Scratch> = LazyLock::new(|| {
    Scratch::with(&[
        ("catalog.toml", RULES),
        ("events.toml", EVENTS),
        ("a.wav", SOUND),
        ("levels/cave.toml", LEVEL),
        ("levels/cave.obj", WALLS),
        ("pack/rules.toml", b"on.GUI.volume_db = 6"),
    ])
});

/// Any other pack could be any folder of this machine.
fn names_another_pack(capture: &[u8]) -> bool {
    let text = String::from_utf8_lossy(capture).replace('\0', "");
    text.replace(r#""paths":["pack"]"#, "").contains("paths")
}

libfuzzer_sys::fuzz_target!(|capture: &[u8]| -> Corpus {
    if names_another_pack(capture) {
        return Corpus::Reject;
    }
    game::spell_out_warnings();
    let scratch = Scratch::with(&[("run.jsonl", capture)]);
    let mut rendering = Rendering::default();
    (rendering.rate, rendering.workers) = (RATE, Some(0));
    rendering.log = Some(scratch.join("log.jsonl"));
    rendering.map = Some(scratch.join("map.svg"));
    // Hours of sound are no fault. Unlike a panic, this way out passes no hook.
    let project = Project::new(CATALOG.path()).on_progress(|done, _| {
        if done > u64::from(RATE) {
            panic::resume_unwind(Box::new(()));
        }
    });
    let wav = scratch.join("run.wav");
    let render = || project.render(&scratch.join("run.jsonl"), &wav, &rendering);
    match panic::catch_unwind(AssertUnwindSafe(render)) {
        Err(_) => return Corpus::Reject,
        Ok(Err(error)) => {
            game::read_refusal(&error);
            assert!(error.diagnostics()[0].line().is_some() && !wav.exists());
        }
        Ok(Ok(_)) => {
            let mut sound = hound::WavReader::open(wav).unwrap();
            assert!(sound.duration() < 10 * RATE, "it does not ring out");
            let mut samples = sound.samples::<f32>();
            assert!(samples.all(|sample| sample.unwrap().abs() <= 1.0));
        }
    }
    Corpus::Keep
});
