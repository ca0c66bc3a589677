//! The same calls give the same samples, and always end in silence.

use tagtone::prelude::*;
use tagtone::{Audio, Pose};
use tagtone_tests::rig::Folder;

const CATALOG: &str = r#"
    world.voices = 6
    bus.game.when.MENU = { lowpass_hz = 500, fade = 0.05 }
    bus.music.duck.game = {}
    music.COMBAT = { play = ["110.wav", "130.wav"], crossfade = 0.1 }
    defaults = { bus = "game", volume_db = [-6, 9], pitch_semitones = [-5, 5], fade_out = 0.03 }
    on.HIT = { play = ["300.wav", "500.wav", "builtin:click"], length = 0.1, limit = 4, delay = [0, 0.05] }
    on.BEAM = { play = "700.wav", stream = true, play_on_stop = "builtin:click", cooldown = 0.02 }
    on.DOOR.layer = { a.play = "900.wav", b = { play = "300.wav", stream = true, by.param.x.fade = [[0, 0], [1, 1]] } }
    on.METAL = { lowpass_hz = 800, bus = "master" }
"#;

fn act(audio: &Audio, random: &mut fastrand::Rng) {
    let (on, with) = (random.u8(..3), [HIT, BEAM, DOOR][random.usize(..3)]);
    let place = [
        random.f32() * 8.0 - 4.0,
        0.0,
        if random.u8(..5) == 0 { 500.0 } else { 0.0 },
    ];
    match random.u8(..14) {
        0..=2 => audio_event!(GUI; with = with, on = on, to = audio),
        3..=5 => {
            audio_event!(start GUI; with = with, on = on, params(x = random.f32()), to = audio)
        }
        6 => audio_event!(stop GUI; on = on, to = audio),
        7 => audio.set_emitter(on, Pose::at(place).velocity(place)),
        8 => audio.set_listener(Pose::at(place)),
        9 => audio.set_context(&[[MENU, COMBAT, METAL][usize::from(on)]]),
        10 => audio.bus("game").set_paused(on == 0),
        11 => audio.bus("master").set_muted(on == 0),
        12 => audio.together(|| (0..2).for_each(|_| audio_event!(GUI; with = with, to = audio))),
        _ => audio.despawn(on),
    }
}

fn play(folder: &Folder, script: u64, seed: u64, workers: usize, buffer: usize) -> Vec<f32> {
    let (audio, mut renderer) = folder
        .builder()
        .seed(seed)
        .workers(workers)
        .offline(44_100)
        .unwrap();
    let (mut random, mut all) = (fastrand::Rng::with_seed(script), Vec::new());
    let mut render = |frames: usize| {
        let mut samples = vec![0.0; 2 * frames];
        samples
            .chunks_mut(buffer)
            .for_each(|chunk| renderer.render(chunk));
        all.extend(samples);
    };
    for _ in 0..150 {
        act(&audio, &mut random);
        render(random.usize(..4) * random.usize(..500));
    }
    (0..3).for_each(|on| audio_event!(stop GUI; on = on, to = &audio));
    audio_event!(stop GUI; to = &audio);
    audio.set_context(&[]);
    audio.bus("game").set_paused(false);
    // Doppler can make a one-shot several times as long.
    render(6 * 44_100);
    assert!(
        renderer.is_silent() && audio.voices().is_empty(),
        "script {script}: {:?}",
        audio.voices()
    );
    all
}

#[test]
fn neither_buffers_nor_workers_change_a_sample_but_the_seed_does() {
    let folder = Folder::new(CATALOG);
    for script in 0..12 {
        let reference = play(&folder, script, 0, 0, 1 << 20);
        assert!(
            reference.iter().any(|sample| sample.abs() > 0.1)
                && reference.iter().all(|sample| sample.abs() <= 1.0)
        );
        for (workers, buffer) in [(1, 512), (4, 77)] {
            assert!(
                play(&folder, script, 0, workers, buffer) == reference,
                "script {script} with {workers} and {buffer}"
            );
        }
        assert!(play(&folder, script, 1, 0, 1 << 20) != reference);
    }
}
