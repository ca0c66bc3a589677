//! Which file and which text a line has.

use tagtone::{Cue, Ending};
use tagtone_tests::signal::*;
use tagtone_tests::warnings;

use super::*;
use crate::{endings, started};

#[test]
fn a_line_plays_its_file_and_only_that_is_loaded() {
    let mut rig = folder("").rig();
    let notices = rig.audio.subscribe(&[VOICE]);
    let everything = rig.audio.preload(&[]);
    rig.render(0.05);
    assert!(everything.is_done());
    assert_eq!(rig.audio.stats().clip_bytes, 0);
    audio_event!(VOICE; line = String::from("halt"), to = &rig);
    assert_eq!(heard(&mut rig), [300]);
    let told = Vec::from_iter(notices.drain());
    assert!(
        told.iter()
            .all(|notice| notice.cause().line() == Some("halt"))
    );
    assert!(matches!(&told[1], Notice::Started { subtitle: Some(text), .. } if &**text == "Halt!"));
    assert!(rig.audio.stats().clip_bytes < 2 * 4 * frames(0.5));
    assert_eq!(rig.folder.warnings(), [""; 0]);
}

#[test]
fn a_line_is_found_in_any_case_and_in_folders_but_is_no_path_and_no_glob() {
    let folder = folder("");
    folder.tone("vo/en/Act 1/Cafe\u{301}.wav", 900.0, 0.5);
    folder.tone("secret.wav", 1000.0, 0.5);
    let mut rig = folder.rig();
    assert_eq!(result(&mut rig, "HALT"), "vo/en/halt.wav: Halt!");
    assert_eq!(result(&mut rig, "act 1/café"), "vo/en/Act 1/Café.wav: ");
    for line in [
        "../../secret",
        "../fr/halt",
        "./halt",
        "h*",
        "hal?",
        "{line}",
        "halt\0",
    ] {
        assert_eq!(result(&mut rig, line), "", "{line}");
    }
    assert_eq!(rig.audio.stats().failed, 7);
}

#[test]
fn the_subtitle_is_the_files_row_or_else_the_lines_or_else_the_rules() {
    let folder = Folder::new(
        r#"world.lines = "lines.csv"
        on.VOICE = { play = "{line}_*.wav", pick = "sequence", subtitle = "Rule" }
        on.ALARM.play = "900.wav""#,
    );
    folder.write("lines.csv", "line,en\na,Line\na_1,File\n900,[Siren]");
    for name in ["a_1", "a_2", "b_1"] {
        folder.tone(&format!("{name}.wav"), 300.0, 0.1);
    }
    let mut rig = folder.rig();
    let results = ["a", "b", "a", "a"].map(|line| result(&mut rig, line));
    assert_eq!(
        results,
        [
            "a_1.wav: File",
            "b_1.wav: Rule",
            "a_2.wav: Line",
            "a_1.wav: File"
        ]
    );
    let notices = rig.audio.subscribe(&[]);
    audio_event!(ALARM; to = &rig);
    rig.render(0.05);
    assert_eq!(spoken(&notices), ["900.wav: [Siren]"]);
}

#[test]
fn a_line_with_no_recording_is_silent_for_as_long_as_reading_takes() {
    for (locale, text, seconds) in [
        ("en", "This has thirty characters now", 2.0),
        ("fr", "Court", 1.0),
    ] {
        let mut rig =
            folder("pitch_semitones = 12\noffset = 0.3").rig_with(|builder| builder.locale(locale));
        let notices = rig.audio.subscribe(&[]);
        let line = tagtone::audio_play!(VOICE; line = "unrecorded", to = &rig);
        assert!(rig.render(seconds - 0.02).is_silent());
        assert_eq!(spoken(&notices), [format!(": {text}")]);
        assert_eq!((line.is_done(), line.duration()), (false, Some(seconds)));
        rig.render(0.05);
        assert_eq!(
            (line.is_done(), endings(&notices)),
            (true, vec![Ending::Finished])
        );
    }
}

#[test]
fn reading_takes_as_long_under_a_curve_of_pitch_and_a_doppler_shift() {
    let mut rig = folder("by.param.fear.pitch_semitones = [[0, 12], [1, 24]]").rig();
    let nearing = tagtone::Pose::at([5.0, 0.0, 0.0]).velocity([-100.0, 0.0, 0.0]);
    rig.audio.set_emitter(1, nearing);
    let line = tagtone::audio_play!(VOICE; on = 1, line = "unrecorded", to = &rig);
    rig.render(1.98);
    assert!(!line.is_done());
    rig.render(0.05);
    assert!(line.is_done());
}

#[test]
fn a_line_with_nothing_or_of_over_a_hundred_bytes_fails_with_one_warning() {
    let (longest, folder) = ("é".repeat(50), folder(""));
    folder.tone(&format!("vo/en/{longest}.wav"), 900.0, 0.5);
    let mut rig = folder.rig();
    let notices = rig.audio.subscribe(&[]);
    for line in ["nobody.knows.this", &format!("{longest}x")] {
        (0..3).for_each(|_| say(&rig, line));
        assert!(rig.render(0.1).is_silent());
        assert_eq!(endings(&notices), [Ending::Failed; 3]);
        assert_eq!(warnings::containing(line.trim_end_matches('x')).len(), 1);
    }
    say(&rig, &longest);
    assert_eq!(heard(&mut rig), [900]);
}

#[test]
fn an_event_with_no_line_plays_the_layers_that_need_none() {
    let mut rig =
        folder("layer.static.play = \"900.wav\"\n[on.ALARM]\nplay = 'lineless/{line}.wav'").rig();
    say(&rig, "halt");
    assert_eq!(heard(&mut rig), [300, 900]);
    rig.render(1.0);
    say(&rig, "");
    (0..2).for_each(|_| audio_event!(ALARM; to = &rig));
    assert_eq!(heard(&mut rig), [900]);
    assert_eq!(rig.audio.stats().failed, 2);
    assert_eq!(warnings::containing("lineless/{line}.wav").len(), 1);
}

#[test]
fn each_line_has_its_own_cooldown() {
    let mut rig = folder("cooldown = 5").rig();
    let notices = rig.audio.subscribe(&[]);
    ["halt", "go", "Halt", "go"]
        .iter()
        .for_each(|line| say(&rig, line));
    rig.render(0.1);
    assert_eq!(started(&notices), ["vo/en/halt.wav", "vo/en/go.wav"]);
}

#[test]
fn a_start_with_another_line_crosses_over_and_any_stop_ends_it() {
    let mut rig = folder("").rig();
    let notices = rig.audio.subscribe(&[]);
    let cue = |line| Cue::new(audio_site!(VOICE)).on(1).line(line);
    tagtone::scoped(&rig.audio.clone(), || cue("halt").start());
    let mut sound = rig.render(0.2);
    audio_event!(start VOICE; on = 1, line = "halt", to = &rig);
    audio_event!(update VOICE; on = 1, with = METAL, to = &rig);
    sound.append(rig.render(0.1));
    tagtone::scoped(&rig.audio.clone(), || cue("go").replace(&cue("halt")));
    sound.append(rig.render(0.1));
    assert!(roughness(&sound.left) < 0.002);
    assert_eq!(heard(&mut rig), [400]);
    assert_eq!(started(&notices), ["vo/en/halt.wav", "vo/en/go.wav"]);
    audio_event!(stop VOICE; on = 1, to = &rig);
    assert_eq!(heard(&mut rig), [0; 0]);
}

#[test]
fn lines_from_many_threads_stay_with_their_events_when_the_queue_overflows() {
    let mut rig = Rig::new("on.VOICE.play = []");
    let notices = rig.audio.subscribe(&[]);
    (0..14_001).for_each(|_| rig.audio.despawn(0));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let audio = &rig.audio;
            scope.spawn(move || {
                for on in thread * 500..(thread + 1) * 500 {
                    audio_event!(VOICE; on = on, line = on.to_string(), to = audio);
                }
                audio_event!(start VOICE; on = thread, line = thread.to_string(), to = audio);
            });
        }
    });
    rig.render(0.01);
    let causes = Vec::from_iter(notices.drain().map(|notice| notice.cause().clone()));
    assert!(
        causes
            .iter()
            .all(|cause| cause.line() == Some(&cause.on().unwrap().to_string()))
    );
    assert_eq!(
        causes
            .iter()
            .filter(|cause| cause.mode() == tagtone::Mode::Start)
            .count(),
        4
    );
    let stats = rig.audio.stats();
    assert!(stats.dropped > 0);
    assert_eq!(stats.fired + stats.dropped, 2_004);
}

#[test]
fn a_line_that_ends_in_a_sigma_is_found_in_any_case() {
    let folder = folder("");
    folder.tone("vo/en/ΟΔΟΣ.wav", 900.0, 0.5);
    let mut rig = folder.rig();
    assert_eq!(
        ["ΟΔΟΣ", "οδος"].map(|line| result(&mut rig, line)),
        ["vo/en/ΟΔΟΣ.wav: "; 2]
    );
}

#[test]
fn a_line_picks_among_its_first_1024_files() {
    let paths = "'vo/en/{line}.wav',".repeat(1_024);
    let mut rig = folder(&format!(
        "[on.'VOICE ALARM']\npick = 'sequence'\nplay = [{paths} 'vo/fr/{{line}}.wav']"
    ))
    .rig();
    let notices = rig.audio.subscribe(&[]);
    (0..1_025).for_each(|_| audio_event!(VOICE, ALARM; line = "halt", to = &rig));
    rig.render(0.01);
    assert!(started(&notices) == ["vo/en/halt.wav"; 1_025]);
}
