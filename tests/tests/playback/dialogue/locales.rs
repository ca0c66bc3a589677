//! Choosing a language, and what stands in for what it lacks.

use tagtone_tests::warnings;

use super::*;

#[test]
fn a_locale_falls_back_to_its_language_and_then_to_the_worlds() {
    for name in ["fr-CA", "FR_ca", "fr_CA.UTF-8", "fr-CA-x"] {
        let mut rig = folder("").rig_with(|builder| builder.locale(name));
        assert_eq!(
            ["halt", "go", "bye"].map(|line| result(&mut rig, line)),
            [
                "vo/fr_CA/halt.wav: Halte !",
                "vo/fr/go.wav: Go.",
                "vo/en/bye.wav: "
            ]
        );
    }
    let french = folder("");
    french.write("more.toml", "world.locale = 'fr'");
    let mut rig = french.rig();
    assert_eq!(result(&mut rig, "halt"), "vo/fr/halt.wav: Halte !");
    rig.audio.set_locale("de");
    assert_eq!(result(&mut rig, "go"), "vo/fr/go.wav: Geh.");
    assert_eq!(result(&mut rig, "bye"), "");
}

#[test]
fn a_pattern_takes_all_its_files_from_one_locale() {
    let folder = Folder::new("on.VOICE = { play = '{line}_*.{locale}.wav', pick = 'sequence' }");
    for name in ["a_1.en", "a_2.en", "a_3.en", "a_2.fr"] {
        folder.tone(&format!("{name}.wav"), 300.0, 0.1);
    }
    let mut rig = folder.rig_with(|builder| builder.locale("fr"));
    assert_eq!(
        ["a"; 3].map(|line| result(&mut rig, line)),
        ["a_2.fr.wav: "; 3]
    );
}

#[test]
fn subtitles_may_have_another_locale_than_the_voices() {
    let mut rig = folder("").rig();
    rig.audio.set_subtitle_locale(Some("de"));
    rig.audio.set_locale("fr");
    assert_eq!(result(&mut rig, "halt"), "vo/fr/halt.wav: Stehen bleiben!");
    rig.audio.set_subtitle_locale(None);
    assert_eq!(result(&mut rig, "halt"), "vo/fr/halt.wav: Halte !");
    rig.audio.set_locale("");
    assert_eq!(result(&mut rig, "halt"), "vo/en/halt.wav: Halt!");
}

#[test]
fn the_line_that_is_speaking_finishes_and_one_that_waits_is_in_the_new_locale() {
    let mut rig = folder("limit = 1\nsteal = 'wait'").rig();
    rig.audio.preload(&[VOICE]);
    ["halt", "go"].iter().for_each(|line| say(&rig, line));
    let mut sound = rig.render(0.2);
    rig.audio.set_locale("fr");
    sound.append(rig.render(0.3));
    let mut unchanged = folder("").rig();
    unchanged.audio.preload(&[VOICE]);
    say(&unchanged, "halt");
    assert!(sound.left == unchanged.render(0.5).left && !sound.is_silent());
    assert_eq!(heard(&mut rig), [700]);
}

#[test]
fn a_change_of_locale_loads_what_was_preloaded_anew_and_frees_the_old() {
    let folder = Folder::new("on.ALARM.play = '{locale}/alarm.wav'");
    folder.tone("en/alarm.wav", 300.0, 0.5);
    folder.tone("fr/alarm.wav", 600.0, 2.0);
    let mut rig = folder.rig();
    let bytes = |rig: &mut Rig| {
        rig.render(0.05);
        rig.audio.stats().clip_bytes as f64
    };
    rig.audio.preload(&[]);
    let english = bytes(&mut rig);
    let progress = rig.audio.set_locale("fr");
    assert!(!progress.is_done());
    assert!((bytes(&mut rig) / english - 4.0).abs() < 0.2 && progress.is_done());
    audio_event!(ALARM; to = &rig);
    assert_eq!(heard(&mut rig), [600]);
}

#[test]
fn a_locale_works_in_any_path() {
    let folder = Folder::new(
        "music.MENU.play = 'song.{locale}.wav'
        on.ALARM = { play = [], layer.a.play = '{Locale}/*/loop*', play_on_stop = '{locale}/{line}.wav' }",
    );
    for (name, hertz) in [
        ("song.en", 300.0),
        ("song.fr", 400.0),
        ("en/x/loop", 500.0),
        ("fr/x/loop", 600.0),
        ("fr/over", 700.0),
    ] {
        folder.tone(&format!("{name}.wav"), hertz, 1.0);
    }
    let mut rig = folder.rig_with(|builder| builder.locale("fr"));
    rig.audio.set_context(&[MENU]);
    audio_event!(start ALARM; line = "over", to = &rig);
    assert_eq!(heard(&mut rig), [400, 600]);
    audio_event!(stop ALARM; to = &rig);
    assert_eq!(heard(&mut rig), [400, 700]);
    assert_eq!(rig.folder.warnings(), [""; 0]);
}

#[test]
fn a_path_with_nothing_in_the_worlds_locale_is_a_missing_file() {
    let folder =
        Folder::new("on.ALARM.play = '{locale}/a.wav'\nmusic.default.play = '{locale}/a.wav'");
    folder.tone("fr/a.wav", 600.0, 1.0);
    let mut rig = folder.rig();
    audio_event!(ALARM; to = &rig);
    assert!(rig.render(0.2).is_silent());
    assert_eq!(
        (rig.audio.stats().failed, rig.folder.warnings().len()),
        (1, 1)
    );
    assert!(rig.folder.warnings()[0].contains("for `en`"));
}

#[test]
fn a_pack_adds_a_whole_locale_and_its_rows_lie_over_the_games() {
    let pack = Folder::new("");
    pack.tone("vo/es/halt.wav", 900.0, 0.5);
    pack.write("vo/lines.csv", "line;es;en\nhalt;¡Alto!;\ngo;;Move!");
    let mut rig = folder("").rig();
    rig.audio.set_packs([pack.path()]);
    rig.audio.set_locale("es");
    assert_eq!(result(&mut rig, "halt"), "vo/es/halt.wav: ¡Alto!");
    assert_eq!(result(&mut rig, "go"), "vo/en/go.wav: Move!");
    rig.audio.set_locale("fr");
    assert_eq!(result(&mut rig, "halt"), "vo/fr/halt.wav: Halte !");
    assert_eq!(pack.warnings(), [""; 0]);

    pack.write("catalog.toml", "world.lines = 'more.tsv'");
    pack.write("more.tsv", "line\tfr\ngo\tVa !");
    rig.audio.set_packs([pack.path()]);
    assert_eq!(result(&mut rig, "go"), "vo/fr/go.wav: Va !");
    assert_eq!(result(&mut rig, "halt"), "vo/fr/halt.wav: Halte !");
}

#[test]
fn an_unknown_locale_is_one_warning_and_the_worlds_plays() {
    let mut rig = folder("").rig();
    for _ in 0..3 {
        rig.audio.set_locale("tlh-Qo");
        say(&rig, "halt");
        assert_eq!(heard(&mut rig), [300]);
        rig.render(0.5);
    }
    assert_eq!(warnings::containing("`tlh-qo`").len(), 1);
}

#[test]
fn a_pack_with_tables_of_its_own_does_not_hide_the_games_from_the_next() {
    let (first, second) = (Folder::new("world.lines = 'more.csv'"), Folder::new(""));
    first.write("more.csv", "line,en\nextra,More");
    second.write("vo/es.csv", "line,es\nhalt,¡Alto!");
    second.write("more.csv", "line,es\nextra,Más");
    let packs = [first.path(), second.path()];
    let mut rig = folder("").rig_with(|builder| builder.packs(packs).locale("es"));
    assert_eq!(
        ["halt", "extra"].map(|line| result(&mut rig, line)),
        ["vo/en/halt.wav: ¡Alto!", ": Más"]
    );
}

#[test]
fn only_the_first_hundred_bytes_of_a_locale_count() {
    let first = format!("fr{}", "-a".repeat(49));
    let pack = Folder::new(&format!("world.locale = '{first}{}'", "-a".repeat(1_000)));
    pack.tone(&format!("vo/{first}-b/go.wav"), 900.0, 0.5);
    let mut rig = folder("").rig_with(|builder| builder.packs([pack.path()]));
    ["halt", "go"].iter().for_each(|line| say(&rig, line));
    assert_eq!(heard(&mut rig), [600, 900]);
}

#[test]
fn the_rules_of_a_pack_may_share_a_path_with_many_lines() {
    let rule = |n| format!("on.'VOICE T{n}'.play = 'vo/{{locale}}/{{line}}.wav'\n");
    let pack = Folder::new(&String::from_iter((0..1_000).map(rule)));
    (0..1_000).for_each(|n| pack.write(&format!("vo/es/{n}.wav"), ""));
    pack.tone("vo/es/halt.wav", 900.0, 0.5);
    let mut rig = folder("").rig_with(|builder| builder.packs([pack.path()]).locale("es"));
    assert_eq!(result(&mut rig, "halt"), "vo/es/halt.wav: Halt!");
}
