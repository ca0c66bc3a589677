//! Clips and files that the game supplies, for `game:NAME`.

use tagtone::audio_play;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::warnings;

use crate::{noise, started, tones};

fn tone(hertz: f64) -> Vec<f32> {
    sine(hertz, TONE, 1.0, RATE)
}

#[test]
fn a_clip_sounds_as_the_same_samples_do_in_a_file() {
    for (rate, channels) in [(48_000, 1), (48_000, 2), (22_050, 2), (44_100, 6)] {
        let planes = Vec::from_iter(
            (0..channels)
                .map(|seed| Vec::from_iter(noise(4_000, seed).iter().map(|sample| sample / 4.0))),
        );
        let heard = |play: &str| {
            let folder = Folder::new(&format!(
                "on.GUI = {{ play = '{play}', offset = 0.01, volume_db = -3, spread = 90 }}"
            ));
            write_wav(
                folder.join("a.wav"),
                rate,
                &Vec::from_iter(planes.iter().map(Vec::as_slice)),
            );
            let mut rig = folder.rig();
            let samples = (0..4_000).flat_map(|frame| planes.iter().map(move |plane| plane[frame]));
            rig.audio
                .set_clip("blip", rate, planes.len(), samples.collect());
            audio_event!(GUI; at = [2.0, 0.0, -1.0], to = &rig);
            rig.render(0.2)
        };
        let supplied = heard("game:blip");
        assert!(
            !supplied.is_silent() && supplied == heard("a.wav"),
            "{channels} at {rate}"
        );
    }
}

#[test]
fn a_name_that_nobody_has_supplied_warns_once_and_its_loop_and_its_music_begin_when_it_is() {
    let mut rig = Rig::new("on.ENGINE.play = 'game:motor'\nmusic.default.play = 'game:wireless'");
    rig.audio.set_clip("motr", RATE, 1, tone(900.0));
    audio_event!(start ENGINE; to = &rig);
    let shot = audio_play!(ENGINE; to = &rig);
    assert!(rig.render(1.2).is_silent() && shot.is_done());
    let told = warnings::containing("`game:motor`");
    assert!(told.len() == 1 && told[0].contains("`motr`"), "{told:?}");

    let notices = rig.audio.subscribe(&[]);
    rig.audio.set_clip("motor", RATE, 1, tone(500.0));
    rig.folder.tone("own.wav", 700.0, 1.0);
    rig.audio.set_file("wireless", rig.folder.join("own.wav"));
    assert_eq!(tones(&rig.render(0.05), &[500, 700, 900]), [500, 700]);
    assert_eq!(started(&notices), ["game:motor", "game:wireless"]);
    assert_eq!(rig.folder.warnings(), [""; 0]);
}

#[test]
fn a_new_supply_is_for_new_sounds_and_outlives_reloads_unloads_and_the_budget() {
    let mut rig =
        Folder::new("on.ENGINE.play = 'game:hum'").rig_with(|builder| builder.memory_budget(0));
    let elsewhere = Folder::new("# \"700.wav\"");
    rig.audio.set_clip("hum", RATE, 1, tone(500.0));
    audio_event!(start ENGINE; sub = 1, to = &rig);
    rig.render(0.1);
    rig.audio.set_file("hum", elsewhere.join("700.wav"));
    audio_event!(start ENGINE; sub = 2, to = &rig);
    rig.render(0.1);
    rig.audio.set_clip("hum", RATE, 1, tone(900.0));
    rig.audio.unload(&[]);
    rig.audio.clear_packs();
    rig.render(0.1);
    audio_event!(start ENGINE; sub = 3, to = &rig);
    assert_eq!(tones(&rig.settled(), &[500, 700, 900]), [500, 700, 900]);
    assert_eq!(rig.audio.stats().clip_bytes, 4 * 48_000);
}

#[test]
fn a_file_that_is_replaced_while_it_loads_is_never_played() {
    let folder = Folder::new("on.ENGINE.play = 'game:hum'\n# \"500.wav\" \"700.wav\"");
    let (audio, mut renderer) = folder.builder().polled(RATE, 1).unwrap();
    audio.set_file("hum", folder.join("500.wav"));
    let loading = audio.preload(&[]);
    renderer.render(&mut [0.0; 2]);
    assert!(!loading.is_done());
    audio.set_file("hum", folder.join("700.wav"));
    audio_event!(start ENGINE; to = &audio);
    let mut samples = vec![0.0; 4 * 48_000];
    renderer.render(&mut samples);
    assert_eq!(
        tones(&Stereo::from_interleaved(&samples), &[500, 700]),
        [700]
    );
    assert!(loading.is_done());
}

#[test]
fn a_long_file_from_anywhere_is_streamed_and_can_be_sought() {
    let (mut rig, music) = (Rig::new("on.MUSIC.play = 'game:radio'"), Folder::new(""));
    music.tone("Älbum [1] {a}*.wav", 700.0, 12.0);
    rig.audio
        .set_file("radio", music.join("Älbum [1] {a}*.wav"));
    let song = audio_play!(MUSIC; to = &rig);
    song.seek(11.0);
    assert_level(amplitude(&rig.settled().left, 700.0), TONE, 0.01);
    assert_eq!(
        (song.duration(), rig.audio.stats().clip_bytes),
        (Some(12.0), 0)
    );
}

#[test]
fn what_cannot_play_gets_one_warning_and_leaves_the_last_good_clip() {
    let cases = [
        (0, 1, 10, "rate is 0"),
        (RATE, 0, 10, "0 channels"),
        (RATE, 9, 9, "9 channels"),
        (RATE, 1, 0, "no samples"),
        (RATE, 2, 3, "no whole frames"),
    ];
    for (number, (rate, channels, count, cause)) in cases.into_iter().enumerate() {
        let name = format!("bad_{number}");
        let mut rig = Rig::new(&format!("on.GUI.play = 'game:{name}'"));
        rig.audio.set_clip(&name, RATE, 1, tone(500.0));
        (0..2).for_each(|_| rig.audio.set_clip(&name, rate, channels, vec![0.5; count]));
        audio_event!(GUI; to = &rig);
        assert_eq!(tones(&rig.settled(), &[500]), [500]);
        let told = warnings::containing(&format!("`{name}`"));
        assert!(told.len() == 1 && told[0].contains(cause), "{told:?}");
    }
    let mut rig = Rig::new("on.GUI.play = 'game:odd'");
    for (path, count) in [("gone.ogg", 1), ("", 2)] {
        rig.audio.set_file("odd", rig.folder.join(path));
        audio_event!(start GUI; to = &rig);
        assert!(rig.render(1.2).is_silent());
        assert_eq!(rig.folder.warnings().len(), count);
    }
    audio_event!(stop GUI; to = &rig);
    rig.audio
        .set_clip("odd", RATE, 1, vec![0.5, f32::NAN, f32::INFINITY, 0.25]);
    audio_event!(GUI; to = &rig);
    assert_eq!(rig.render(0.01).left[..5], [0.5, 0.0, 0.0, 0.25, 0.0]);
}

#[test]
fn a_clip_that_rules_load_in_different_ways_is_counted_out_as_it_was_counted_in() {
    let mut rig = Rig::new(
        "on.GUI.play = 'game:tick'\non.OK = { play = 'game:tick', stream = true, pitch_semitones = 1 }",
    );
    rig.audio.set_clip("tick", RATE, 1, tone(500.0));
    audio_event!(GUI; to = &rig);
    audio_event!(OK; to = &rig);
    assert!(!rig.settled().is_silent());
    rig.audio.unload(&[]);
    rig.render(0.01);
    assert_eq!(rig.audio.stats().clip_bytes, 0);
}
