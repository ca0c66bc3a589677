//! Preloading, and the cache of clips.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::{wait_until, warnings};

/// One second of floats that is never resampled, in memory.
const CLIP: usize = 4 * 48_000;

const CATALOG: &str = r#"
    on."WEAPON BEAM" = { play = "100.wav", play_on_stop = "200.wav" }
    on."WEAPON CANNON".play = ["300.wav", "100.wav"]
    on.DOOR.play = "400.wav"
    on.HIT.play = "500.wav"
    on.JUMP.play = "600.wav"
"#;

#[test]
fn preloading_loads_the_rules_with_those_tags_and_nothing_else_loads_unused() {
    let mut rig = Rig::new(CATALOG);
    rig.render(0.01);
    assert_eq!(rig.audio.stats().clip_bytes, 0);
    let progress = rig.audio.preload(&[WEAPON]);
    assert!(progress.fraction() == 0.0 && !progress.is_done());
    rig.render(0.0);
    assert!(progress.is_done());
    assert_eq!(rig.audio.stats().clip_bytes, 3 * CLIP);

    std::fs::remove_file(rig.folder.join("100.wav")).unwrap();
    audio_event!(WEAPON, BEAM; to = &rig);
    assert_level(amplitude(&rig.settled().left, 100.0), TONE, 0.01);
}

#[test]
fn a_preload_ends_with_nothing_to_load_a_broken_file_or_a_closed_engine() {
    let folder = Folder::new(CATALOG);
    folder.write("400.wav", "broken");
    let Rig {
        audio,
        mut renderer,
        ..
    } = folder.rig();
    let loads = [audio.preload(&[SNOW]), audio.preload(&[DOOR])];
    renderer.render(&mut []);
    let unapplied = audio.preload(&[]);
    drop(renderer);
    assert!(
        loads
            .iter()
            .chain([&unapplied, &audio.preload(&[])])
            .all(tagtone::Progress::is_done)
    );
}

#[test]
fn over_its_budget_the_cache_drops_what_was_used_least_recently() {
    let mut rig = Folder::new(CATALOG).rig_with(|builder| builder.memory_budget(2 * CLIP));
    for tag in [DOOR, HIT, DOOR, JUMP] {
        audio_event!(GUI; with = tag, to = &rig);
        rig.render(1.1);
    }
    assert_eq!(rig.audio.stats().clip_bytes, 2 * CLIP);
    // Only what is still in memory can play now.
    ["400.wav", "500.wav", "600.wav"]
        .iter()
        .for_each(|file| rig.folder.write(file, "gone"));
    [DOOR, HIT, JUMP]
        .into_iter()
        .for_each(|tag| audio_event!(GUI; with = tag, to = &rig));
    assert_eq!(crate::tones(&rig.settled(), &[400, 500, 600]), [400, 600]);
}

#[test]
fn a_clip_that_plays_is_kept_whatever_the_budget() {
    let mut rig = Folder::new(CATALOG).rig_with(|builder| builder.memory_budget(0));
    audio_event!(start DOOR; to = &rig);
    rig.render(1.5);
    assert_level(amplitude(&rig.settled().left, 400.0), TONE, 0.01);
    assert_eq!(rig.audio.stats().clip_bytes, CLIP);
    audio_event!(stop DOOR; to = &rig);
    rig.render(0.1);
    assert_eq!(rig.audio.stats().clip_bytes, 0);
}

#[test]
fn a_file_of_over_ten_seconds_streams_unless_its_rule_says_no() {
    let folder = Folder::new(
        "on.MUSIC.play = 'long.wav'\non.AMBIENCE = { play = 'long.wav', stream = false }",
    );
    folder.tone("long.wav", 500.0, 11.0);
    let mut rig = folder.rig();
    audio_event!(MUSIC; to = &rig);
    assert!(rig.render(11.0).left == sine(500.0, TONE, 11.0, RATE));
    assert_eq!(
        (
            rig.audio.stats().clip_bytes,
            rig.audio.stats().stream_underruns
        ),
        (0, 0)
    );
    audio_event!(AMBIENCE; to = &rig);
    rig.render(0.01);
    assert_eq!(rig.audio.stats().clip_bytes, 11 * CLIP);
}

#[test]
fn many_voices_of_one_short_file_share_a_clip() {
    let folder = Folder::new("on.FIRE = { play = 'long.wav', volume_db = -60 }");
    folder.tone("long.wav", 500.0, 12.0);
    let mut rig = folder.rig();
    (0..256).for_each(|torch| audio_event!(start FIRE; on = torch, to = &rig));
    assert_level(amplitude(&rig.settled().left, 500.0), 0.256 * TONE, 0.01);
    let stats = rig.audio.stats();
    assert_eq!((stats.real_voices, stats.clip_bytes), (256, 12 * CLIP));
}

#[test]
fn past_the_limit_of_streams_the_quietest_wait() {
    let folder = Folder::new("on.FIRE = { play = '*.wav', stream = true, distance = [1, 900] }");
    (0..70).for_each(|file| folder.tone(&format!("{file}.wav"), 500.0, 0.1));
    let mut rig = folder.rig();
    for torch in 0..70 {
        audio_event!(start FIRE; on = torch, at = [100.0 + torch as f32, 0.0, 0.0], to = &rig);
    }
    let waiting = |rig: &mut Rig| {
        rig.settled();
        let waiting = rig
            .audio
            .voices()
            .into_iter()
            .filter(|voice| voice.is_virtual);
        Vec::from_iter(waiting.map(|voice| voice.cause.on().unwrap().as_u64()))
    };
    assert_eq!(waiting(&mut rig), [64, 65, 66, 67, 68, 69]);
    (0..4).for_each(|torch| rig.audio.despawn(torch));
    assert_eq!(waiting(&mut rig), [68, 69]);
    assert_eq!(warnings::containing("more than 64 streams").len(), 1);
}

#[test]
fn a_preload_is_of_the_packs_in_force_and_outlives_a_reload() {
    let folder = Folder::new(CATALOG);
    folder.tone("packs/a/400.wav", 700.0, 2.0);
    folder.tone("packs/b/400.wav", 800.0, 3.0);
    let audio = folder.builder().build().unwrap();
    audio.set_packs(["packs/a"]);
    let progress = audio.preload(&[DOOR]);
    wait_until("it is loaded", || progress.is_done());
    wait_until("that is told", || audio.stats().clip_bytes > 0);
    assert_eq!(audio.stats().clip_bytes, 2 * CLIP);
    audio.set_packs(["packs/b"]);
    wait_until("it is loaded anew", || audio.stats().clip_bytes == 3 * CLIP);
}

#[test]
fn a_preload_over_the_memory_budget_warns_once() {
    let mut rig = Folder::new(CATALOG).rig_with(|builder| builder.memory_budget(700_000));
    for (tags, warnings) in [(&[DOOR], 0), (&[WEAPON], 1), (&[WEAPON], 1)] {
        rig.audio.preload(tags);
        rig.render(0.01);
        assert_eq!(warnings::containing("budget is 0.7 MiB").len(), warnings);
    }
}
