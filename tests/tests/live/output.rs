//! A live engine in the game's own callback.

use tagtone::prelude::*;
use tagtone::{Audio, Layout, Output, Pose};
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::*;
use tagtone_tests::{wait_until, warnings};

use crate::allocator::calls_here;
use crate::{isolated, sleep};

/// Takes sound until `is_done`.
fn fill_until(output: &mut Output, mut is_done: impl FnMut() -> bool) -> Vec<f32> {
    let mut all = Vec::new();
    wait_until("it has played", || {
        let mut buffer = [f32::NAN; 256];
        output.fill(&mut buffer);
        all.extend(buffer);
        is_done()
    });
    all
}

#[test]
fn buffers_of_any_length_give_what_the_offline_renderer_does() {
    isolated(|| {
        let folder =
            Folder::new(r#"on.HIT = { play = "500.wav", length = 0.2, lowpass_hz = 900 }"#);
        let (audio, mut output) = folder.builder().output(44_100).unwrap();
        let (offline, mut renderer) = folder.builder().offline(44_100).unwrap();
        [&audio, &offline]
            .into_iter()
            .for_each(|audio| audio_event!(HIT; at = [1.0, 0.0, -2.0], to = audio));
        wait_until("it has begun", || audio.stats().started == 1);
        let (mut live, mut expected) = (vec![f32::NAN; 30_000], vec![0.0; 30_000]);
        let (mut random, mut rest) = (fastrand::Rng::with_seed(1), &mut live[..]);
        while !rest.is_empty() {
            let (part, later) = rest.split_at_mut(random.usize(..1_500).min(rest.len()));
            output.fill(part);
            rest = later;
        }
        renderer.render(&mut expected);
        assert!(peak(&live) > 0.05 && live == expected);
    });
}

#[test]
fn filling_neither_allocates_nor_frees() {
    isolated(|| {
        let folder = Folder::new(
            r#"bus.game = { lowpass_hz = 3000, effects = ["tone", "tame", "grit"], send.hall = -9 }
            bus.hall.effects = ["echo", "room", "cave", "sway", "lid"]
            effect.tone = { type = "peak", hz = 900, by.param.heat.gain_db = [[0, 0], [1, 6]] }
            effect.tame = { type = "compressor", threshold_db = -3, sidechain = "ui" }
            effect.grit = { type = "distortion", mix = 0.5 }
            effect.echo = { type = "delay", time = 0.01, feedback = 0.3 }
            effect.room = { type = "reverb", decay = 0.1 }
            effect.cave = { type = "convolution", response = "700.wav", mix = 0.001 }
            effect.sway.type = "chorus"
            effect.lid.type = "limiter"
            bus.ui = {}
            param.heat = {}
            on.HIT = { play = "500.wav", length = 0.03, pitch_semitones = [-5, 5], lowpass_hz = 900, bus = "game", send.hall = -20 }
            on.BEAM = { play = "700.wav", stream = true, play_on_stop = "builtin:click" }"#,
        );
        folder.write(
            "levels/hall.toml",
            "zone.all = { box = [[-9, -9, -9], [9, 9, 9]], decay = 0.3 }",
        );
        let pack = Folder::new(
            "bus.top = {}
            bus.game = { parent = 'top', effects = ['grit', 'tone', 'echo'] }
            effect.echo.time = 0.05",
        );
        // With no budget, the mixer often holds the last reference to a clip.
        let (audio, mut output) = folder.builder().memory_budget(0).output(48_000).unwrap();
        let _monitor = audio.monitor();
        let (mut buffer, mut loudest) = ([0.0; 1_001], 0.0);
        let mut fill = |times| {
            for _ in 0..times {
                sleep(0.003);
                assert_eq!(calls_here(|| output.fill(&mut buffer)), 0);
                loudest = peak(&buffer).max(loudest);
            }
        };
        audio.load_level("hall");
        for round in (0..1_000).take_while(|&round| round < 20 || audio.stats().started <= 500) {
            (0..round % 20 * 6).for_each(|_| audio_event!(HIT; at = [1.0, 0.0, 0.0], to = &audio));
            audio_event!(start BEAM; to = &audio);
            fill(4);
            audio.set_listener(Pose::at([round as f32 % 12.0, 0.0, 0.0]));
            audio.bus("game").set_paused(round % 5 == 3);
            audio.set_layout([Layout::Headphones, Layout::Stereo, Layout::Mono][round % 3]);
            audio.set_param("heat", round as f32 % 2.0);
            audio.set_packs((round % 2 == 0).then_some(pack.path()));
            audio_event!(stop BEAM; to = &audio);
            fill(4);
        }
        assert!(audio.stats().started > 500);
        // Now the mixer holds the last of everything.
        drop(audio);
        fill(50);
        assert!(loudest > 0.5);
    });
}

fn with_a_loop() -> (Folder, Audio, Output) {
    let folder =
        Folder::new("on.BEAM.play = \"500.wav\"\non.HIT = { play = \"700.wav\", length = 0.3 }");
    let (audio, mut output) = folder.builder().output(48_000).unwrap();
    audio_event!(start BEAM; to = &audio);
    fill_until(&mut output, || {
        audio.voices().iter().any(|voice| voice.time > 0.05)
    });
    (folder, audio, output)
}

#[test]
fn no_tail_outlives_the_audio() {
    isolated(|| {
        let folder = Folder::new(
            "on.BEAM.play = \"500.wav\"
            bus.master.effects = ['echo']
            effect.echo = { type = 'delay', time = 0.01, feedback = 0.999, mix = 0.01 }",
        );
        let (audio, mut output) = folder.builder().output(48_000).unwrap();
        audio_event!(start BEAM; to = &audio);
        fill_until(&mut output, || {
            audio.voices().iter().any(|voice| voice.time > 0.05)
        });
        drop(audio);
        let mut end = [f32::NAN; 4_800];
        (0..3).for_each(|_| output.fill(&mut end));
        assert_eq!(peak(&end), 0.0);
    });
}

#[test]
fn dropping_the_audio_waits_for_no_callback_and_the_sound_fades_out() {
    isolated(|| {
        let (_folder, audio, mut output) = with_a_loop();
        drop(audio);
        let mut end = [f32::NAN; 9_600];
        output.fill(&mut end);
        let end = Stereo::from_interleaved(&end);
        assert!(peak(&end.left) > 0.1 && end.between(0.05, 0.1).is_silent());
        assert!(
            end.left
                .windows(2)
                .all(|pair| (pair[0] - pair[1]).abs() < 0.02)
        );
    });
}

#[test]
fn finishing_lets_one_shots_ring_out_through_the_callback() {
    isolated(|| {
        let (_folder, audio, mut output) = with_a_loop();
        audio_event!(HIT; to = &audio);
        wait_until("it has begun", || audio.stats().started == 2);
        let finishing = std::thread::spawn(move || audio.finish());
        let sound = Stereo::from_interleaved(&fill_until(&mut output, || finishing.is_finished()));
        assert!(sound.between(0.2, 0.29).amplitude(700.0) > 0.2);
    });
}

#[test]
#[ignore = "slow"]
fn a_callback_that_has_stopped_gets_no_pile_of_one_shots_and_holds_up_no_finish() {
    isolated(|| {
        let (_folder, audio, mut output) = with_a_loop();
        sleep(2.5);
        wait_until("one-shots are dropped", || {
            audio_event!(HIT; to = &audio);
            sleep(0.1);
            audio.stats().late > 0
        });
        let mut sound = vec![0.0; 9_600];
        output.fill(&mut sound);
        assert!(Stereo::from_interleaved(&sound).amplitude(500.0) > 0.2);
        let before = audio.stats().started;
        audio_event!(HIT; to = &audio);
        wait_until("one-shots play again", || audio.stats().started > before);
        audio.finish();
    });
}

#[test]
fn finishing_waits_until_the_callback_has_taken_the_last_frame() {
    isolated(|| {
        let folder = Folder::new("on.HIT.play = 'step.wav'");
        write_wav(folder.join("step.wav"), RATE, &[&[0.25; 700]]);
        let (audio, mut output) = folder.builder().output(RATE).unwrap();
        audio_event!(HIT; to = &audio);
        wait_until("it has begun", || audio.stats().started == 1);
        let finishing = std::thread::spawn(move || audio.finish());
        let mut heard = 0;
        while !finishing.is_finished() {
            let mut buffer = [0.0; 32];
            output.fill(&mut buffer);
            heard += buffer.iter().filter(|&&sample| sample > 0.1).count();
            sleep(0.005);
        }
        assert_eq!(heard, 2 * 700);
    });
}

fn wait_until_dropped_or_begun(audio: &Audio) {
    wait_until("it is dropped or begun", || {
        audio.stats().late + audio.stats().started == 1
    });
}

#[test]
#[ignore = "slow"]
fn a_callback_that_stops_while_nothing_plays_is_noticed_too() {
    isolated(|| {
        let folder = Folder::new(r#"on.HIT.play = "700.wav""#);
        let (audio, mut output) = folder.builder().output(RATE).unwrap();
        sleep(0.1);
        output.fill(&mut [0.0; 512]);
        sleep(3.5);
        audio_event!(HIT; to = &audio);
        wait_until_dropped_or_begun(&audio);
        assert_eq!(audio.stats().started, 0);
    });
}

#[test]
fn a_deep_buffer_does_not_make_the_first_play_of_a_file_late() {
    isolated(|| {
        let folder = Folder::new("on.HIT = { play = 'long.wav', stream = false }");
        folder.tone("long.wav", 500.0, 9.0);
        let (audio, mut output) = folder.builder().output(RATE).unwrap();
        audio_event!(HIT; to = &audio);
        while audio.stats().fired == 0 {
            std::thread::yield_now();
        }
        output.fill(&mut vec![0.0; 2 * frames(0.5)]);
        wait_until_dropped_or_begun(&audio);
        assert_eq!(audio.stats().late, 0);
    });
}

#[test]
fn dropping_the_output_closes_the_engine_without_a_word() {
    isolated(|| {
        let (_folder, audio, output) = with_a_loop();
        drop(output);
        wait_until("events are dropped", || {
            audio_event!(HIT; to = &audio);
            audio.stats().dropped > 0
        });
        wait_until("nothing is said to play", || audio.stats().real_voices == 0);
        assert!(audio.preload(&[]).is_done() && warnings::containing("closed").is_empty());
    });
}
