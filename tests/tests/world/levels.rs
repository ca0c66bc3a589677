//! Loading, changing and reloading levels.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;

use crate::{cave, wall_obj};

/// One second of floats that is never resampled, in memory.
const CLIP: usize = 4 * 48_000;

#[test]
fn a_level_preloads_its_list_and_the_next_unloads_it() {
    let folder = cave(
        r#"on.WEAPON.play = ["100.wav", "200.wav"]
        on."FOOTSTEP GRASS".play = "300.wav"
        on."FOOTSTEP STONE".play = "400.wav""#,
        r#"preload = ["WEAPON", "FOOTSTEP GRASS"]
        speaker.hum = { play = "500.wav", loop = true }"#,
    );
    folder.write("levels/Town.toml", "preload = 'footstep'");
    let mut rig = folder.rig();
    for (level, clips, is_silent) in [("cave", 4, false), ("town", 2, true), ("towm", 0, true)] {
        let progress = rig.audio.load_level(level);
        assert_eq!(rig.settled().is_silent(), is_silent);
        assert!(progress.is_done());
        assert_eq!(rig.audio.stats().clip_bytes, clips * CLIP, "{level}");
    }
    assert_eq!(
        tagtone_tests::warnings::containing(
            "no level `towm`, so none is loaded: did you mean `town`"
        )
        .len(),
        1
    );
}

#[test]
fn the_game_opens_a_door_of_the_levels_file_by_its_name() {
    let folder = cave(
        r#"material.glass.direct = 0.3
        on.HIT = { play = "200.wav", distance = [10, 100] }"#,
        "geometry = 'cave.obj'",
    );
    folder.write(
        "levels/cave.obj",
        wall_obj("window", "glass", 3.0) + &wall_obj("door", "wood", 6.0),
    );
    let mut rig = folder.rig();
    audio_event!(start HIT; at = [10.0, 0.0, 0.0], to = &rig);
    type Step<'a> = &'a dyn Fn(&tagtone::Audio);
    let steps: [(Step, f64); 5] = [
        (&|audio| drop(audio.load_level("cave")), 0.35),
        (&|audio| audio.geometry("door").set_open(1.0), 0.7),
        // Sent before the file has loaded, as a game does.
        (
            &|audio| {
                audio.together(|| (audio.load_level("cave"), audio.geometry("window").remove()).1)
            },
            0.5,
        ),
        (&|audio| drop(audio.load_level("cave")), 0.35),
        (&|audio| audio.unload_level(), 1.0),
    ];
    for (step, share) in steps {
        step(&rig.audio);
        rig.render(0.2);
        assert_level(rig.settled().amplitude(200.0), TONE * share, 0.2);
    }
}

#[test]
fn a_broken_or_missing_mesh_is_a_warning_with_its_place_and_the_level_plays() {
    for (mesh, told) in [
        (Some("v 0 0 0\nv 1 0 0\nf 1 2 7\n"), "cave.obj:3"),
        (None, "`levels/cave.obj` is missing"),
    ] {
        let folder = cave("", "geometry = 'cave.obj'\nspeaker.a.play = 'click.wav'");
        mesh.into_iter()
            .for_each(|mesh| folder.write("levels/cave.obj", mesh));
        let mut rig = folder.rig();
        let progress = rig.audio.load_level("cave");
        assert!(!rig.render(0.1).is_silent() && progress.is_done());
        assert!(
            matches!(&rig.folder.warnings()[..], [warning] if warning.contains(told)),
            "{:?}",
            rig.folder.warnings()
        );
    }
}

#[test]
fn a_mistake_in_a_level_is_an_error_with_its_line() {
    for (level, message) in [
        (
            "[speaker.a]\nplay = 'click.wav'\nevry = 2",
            "unknown key `evry`",
        ),
        (
            "[speaker.a]\nplay = 'click.wav'\nevery = 2\nloop = true",
            "both `every` and `loop = true`",
        ),
        (
            "[speaker.a]\nplay = 'click.wav'\nevery = [0, 0]",
            "more than 0",
        ),
        (
            "[speaker.a]\nplay = 'click.wav'\nbus = 'nowhere'",
            "not declared",
        ),
        (
            "[speaker.a]\nplay = 'click.wav'\nat = [1, 2]",
            "`at` cannot be",
        ),
        ("[speaker.a]\nplay = 'click.wav'\nat = [1, 2, nan]", "`at`"),
        ("\n\n[speaker.a]\nat = [1, 2, 3]", "nothing to play"),
        ("\n\n[zone.a]\ndecay = 1", "no `box`"),
        (
            "[zone.a]\nbox = [[0, 0, 0], [1, 1, 1]]\nwet_db = -3",
            "no `decay`",
        ),
        ("\n\nformat = 2", "format 2"),
    ] {
        let error = cave("", level).builder().offline(RATE).unwrap_err();
        let [problem] = error.diagnostics() else {
            panic!("{error}")
        };
        assert!(
            problem.message().contains(message)
                && problem.line() == Some(3)
                && problem.file().unwrap().ends_with("cave.toml"),
            "{error}"
        );
    }
}

#[test]
fn a_new_catalog_moves_adds_and_removes_speakers_without_restarting_the_rest() {
    let folder = cave(
        "",
        "[speaker.a]\nplay = \"200.wav\"\nloop = true\nat = [2, 0, 0]",
    );
    let pack = Folder::new("# \"700.wav\"");
    pack.write(
        "levels/cave.toml",
        "speaker.a.at = [-4, 0, 0]\nspeaker.b = { play = '700.wav', loop = true }",
    );
    let mut rig = folder.rig();
    rig.audio.load_level("cave");
    assert_level(amplitude(&rig.settled().right, 200.0), TONE / 2.0, 0.01);
    rig.audio.set_packs([pack.path()]);
    let sound = rig.settled();
    assert_level(amplitude(&sound.left, 200.0), TONE / 4.0, 0.01);
    assert_level(amplitude(&sound.left, 700.0), TONE, 0.01);
    rig.audio.clear_packs();
    assert!(rig.settled().amplitude(700.0) < 1e-6 && rig.audio.stats().started == 2);
}

#[test]
fn a_packs_level_cannot_reach_outside_it() {
    let pack = Folder::new("");
    pack.write("levels/cave.toml", "geometry = '../../secret.obj'");
    let rig = cave("", "").rig_with(|builder| builder.packs([pack.path()]));
    assert!(
        pack.warnings()[0].contains("leads out of the pack")
            && rig.audio.debug_geometry().is_empty()
    );
}

#[test]
fn blenders_copy_of_a_material_is_that_material_and_a_mistyped_mesh_is_told() {
    let folder = cave(
        r#"material.wood.direct = 0.75
        on.HIT = { play = "200.wav", distance = [10, 100] }"#,
        "geometry = 'cave.obj'",
    );
    folder.write("levels/cave.obj", wall_obj("portcullis", "Wood.001", 5.0));
    let mut rig = folder.rig();
    rig.audio.load_level("cave");
    rig.audio.geometry("Portcullis").set_open(1.0);
    audio_event!(HIT; at = [10.0, 0.0, 0.0], to = &rig);
    assert_level(rig.settled().amplitude(200.0), TONE / 4.0, 0.2);
    let warnings = tagtone_tests::warnings::containing("`Portcullis`");
    assert!(
        matches!(&warnings[..], [warning] if warning.contains("did you mean `portcullis`")),
        "{warnings:?}"
    );
}

#[test]
fn a_zip_of_levels_alone_keeps_its_folder() {
    let folder = Folder::new(r#"on.WATER.play = "200.wav""#);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.join("pack.zip")).unwrap());
    zip.start_file("levels/cave.toml", zip::write::SimpleFileOptions::default())
        .unwrap();
    std::io::Write::write_all(&mut zip, b"speaker.drip.tags = 'WATER'").unwrap();
    zip.finish().unwrap();
    let mut rig = folder.rig_with(|builder| builder.packs(["pack.zip"]));
    rig.audio.load_level("cave");
    assert_level(amplitude(&rig.settled().left, 200.0), TONE, 0.01);
}

#[test]
fn a_table_in_the_wrong_file_is_sent_to_the_right_one() {
    for (catalog, level, mend) in [
        ("", "[material.stone]", "not in a level"),
        ("on.GUI.by.rpm.fade = [[0, 0]]", "", "`by.param.rpm`"),
    ] {
        let error = cave(catalog, level).builder().offline(RATE).unwrap_err();
        assert!(error.diagnostics()[0].mends()[0].contains(mend), "{error}");
    }
}

#[test]
fn what_the_game_preloaded_outlasts_a_level_that_lists_it_too() {
    let mut rig = cave(
        r#"on.WEAPON.play = "100.wav"
        on.DOOR.play = "200.wav""#,
        "preload = ['WEAPON', 'DOOR']",
    )
    .rig();
    rig.audio.preload(&[WEAPON]);
    rig.audio.load_level("cave");
    rig.render(0.01);
    rig.audio.unload_level();
    rig.render(0.01);
    assert_eq!(rig.audio.stats().clip_bytes, CLIP);
}
