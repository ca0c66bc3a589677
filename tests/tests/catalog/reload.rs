//! Saves are heard while the game runs.

use std::fs;
use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use tagtone::prelude::*;
use tagtone::{Audio, Stats};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::{self, Stereo};
use tagtone_tests::wait_until;

use crate::listening::{assert_one_warning, assert_tone, button, child_folder, run_as_child, wav};
use crate::zips::zip;

/// Longer than the watcher waits for a save to settle.
const PAUSE: Duration = Duration::from_millis(200);

fn rules(db: i32) -> String {
    format!("[on.GUI]\nplay = \"sounds/a.wav\"\n\n[on.BUTTON]\nvolume_db = {db}\n")
}

/// A watched catalog, `audio` within its folder, with all that it has played.
struct Game {
    rig: Rig,
    heard: Stereo,
}

impl Game {
    fn new(rules: &str) -> Self {
        let folder = Folder::new("");
        folder.write("audio/catalog.toml", rules);
        folder.tone("audio/sounds/a.wav", 400.0, 1.0);
        let catalog = folder.join("audio");
        Self {
            rig: folder.rig_with(|builder| builder.catalog(catalog).hot_reload(true)),
            heard: Stereo::default(),
        }
    }

    fn looping() -> Self {
        let mut game = Self::new(&rules(0));
        audio_event!(start GUI, BUTTON; to = &game.rig);
        game.hear(400.0, 0.0);
        game
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        self.rig.folder.write(name, content);
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.rig.folder.join(from), self.rig.folder.join(to)).unwrap();
    }

    /// Plays on until the tone is steady at this level.
    #[track_caller]
    fn hear(&mut self, hertz: f64, db: f64) {
        wait_until(&format!("{hertz} Hz is at {db} dB"), || {
            // No whole number of periods, so that changes fall anywhere on the wave.
            let part = self.rig.render(0.0503);
            let found = signal::db(signal::amplitude(&part.left, hertz) / TONE);
            self.heard.append(part);
            (found - db).abs() < 0.02
        });
    }

    #[track_caller]
    fn play_until(&mut self, what: &str, holds: impl Fn(Stats) -> bool) {
        wait_until(what, || {
            self.heard.append(self.rig.render(0.0103));
            holds(self.rig.audio.stats())
        });
    }

    /// Presses the button until it has this tone.
    #[track_caller]
    fn press_until(&mut self, hertz: f64) {
        wait_until(&format!("the button is {hertz} Hz"), || {
            button(&mut self.rig).amplitude(hertz) > 0.1
        });
    }

    /// The sine's own roughness is 0.25·(2π·400/48000)² = 0.0007; a step or a gap is far more.
    #[track_caller]
    fn assert_one_smooth_loop(&self) {
        let roughness = signal::roughness(&self.heard.left);
        assert!(roughness < 0.002, "{roughness}");
        assert_eq!(self.rig.audio.stats().started, 1);
    }
}

#[test]
fn a_loop_follows_every_kind_of_save_without_a_step() {
    let mut game = Game::looping();
    game.write("audio/catalog.toml", rules(-3));
    game.hear(400.0, -3.0);

    for db in [-6, -9] {
        game.write("audio/catalog.toml.tmp", rules(db));
        game.rename("audio/catalog.toml.tmp", "audio/catalog.toml");
        game.hear(400.0, db.into());
    }

    game.rename("audio/catalog.toml", "audio/catalog.toml~");
    game.write("audio/catalog.toml", rules(-1));
    game.hear(400.0, -1.0);

    game.write(
        "audio/mix.toml",
        "defaults.bus = \"ui\"\nbus.ui.volume_db = -4",
    );
    game.hear(400.0, -5.0);
    game.write(
        "audio/mix.toml",
        "defaults.bus = \"ui\"\nbus.ui.volume_db = -7",
    );
    game.hear(400.0, -8.0);
    fs::remove_file(game.rig.folder.join("audio/mix.toml")).unwrap();
    game.hear(400.0, -1.0);

    game.assert_one_smooth_loop();
    assert_eq!(game.rig.folder.warnings(), [""; 0]);
}

#[test]
fn the_whole_folder_may_be_replaced_and_is_still_watched() {
    let mut game = Game::looping();
    game.write("new/catalog.toml", rules(-3));
    game.write("new/sounds/a.wav", wav(400.0));
    game.rename("audio", "old");
    game.rename("new", "audio");
    game.hear(400.0, -3.0);

    fs::remove_dir_all(game.rig.folder.join("audio")).unwrap();
    game.play_until("the folder is missed", |stats| stats.failed_reloads == 1);
    game.write("audio/sounds/a.wav", wav(400.0));
    game.write("audio/catalog.toml", rules(-6));
    game.hear(400.0, -6.0);
    game.write("audio/catalog.toml", rules(-9));
    game.hear(400.0, -9.0);
    game.assert_one_smooth_loop();
}

#[test]
fn a_file_that_is_half_written_for_a_moment_is_never_heard() {
    // Empty, cut within a string, and cut between two rules, where it would load and be louder.
    for cut in [0, 20, 31] {
        let mut game = Game::new(&rules(-6));
        audio_event!(start GUI, BUTTON; to = &game.rig);
        game.hear(400.0, -6.0);
        let text = rules(-9);
        let mut file = fs::File::create(game.rig.folder.join("audio/catalog.toml")).unwrap();
        file.write_all(&text.as_bytes()[..cut]).unwrap();
        sleep(PAUSE);
        game.hear(400.0, -6.0);
        file.write_all(&text.as_bytes()[cut..]).unwrap();
        drop(file);
        game.hear(400.0, -9.0);
        assert!(signal::peak(&game.heard.left) < TONE * 0.502);
        assert_eq!(game.rig.folder.warnings(), [""; 0]);
    }
}

#[test]
fn a_bad_save_keeps_the_last_good_catalog_and_is_reported_once() {
    let mut game = Game::looping();
    let bad = rules(-6).replace("volume_db", "volume");
    game.write("audio/catalog.toml", &bad);
    game.play_until("the save is refused", |stats| stats.failed_reloads == 1);
    game.write("audio/catalog.toml", &bad);
    sleep(5 * PAUSE);
    game.hear(400.0, 0.0);

    game.write("audio/catalog.toml", rules(-6));
    game.hear(400.0, -6.0);
    game.assert_one_smooth_loop();
    assert_one_warning(
        &game.rig.folder,
        &["last good", "catalog.toml:5", "`volume_db`"],
    );
    assert_eq!(game.rig.audio.stats().failed_reloads, 1);
}

#[test]
fn a_saved_sound_file_is_heard_at_its_next_play() {
    let mut game = Game::new(&rules(0));
    game.press_until(400.0);
    game.write("audio/sounds/a.wav", wav(500.0));
    game.press_until(500.0);
    game.write("elsewhere.wav", wav(600.0));
    game.rename("elsewhere.wav", "audio/sounds/a.wav");
    game.press_until(600.0);

    game.write("audio/sounds/a.wav", &wav(700.0)[..30]);
    wait_until("the half is read", || button(&mut game.rig).is_silent());
    game.write("audio/sounds/a.wav", wav(700.0));
    game.press_until(700.0);
    assert_tone(&button(&mut game.rig), 700.0, 0.0);
}

#[test]
fn a_loop_plays_on_while_its_file_and_its_rule_go() {
    let mut game = Game::looping();
    fs::remove_file(game.rig.folder.join("audio/sounds/a.wav")).unwrap();
    game.write("audio/catalog.toml", "on.BUTTON.volume_db = -3");
    game.hear(400.0, -3.0);
    game.assert_one_smooth_loop();
}

#[test]
fn a_loop_without_a_sound_starts_when_it_gets_a_rule_or_its_file() {
    let mut game = Game::new("on.SHIP.play = \"new/deep/*.wav\"");
    audio_event!(start GUI; to = &game.rig);
    audio_event!(start SHIP; to = &game.rig);
    audio_event!(start DOOR; to = &game.rig);
    audio_event!(stop DOOR; to = &game.rig);
    assert!(game.rig.settled().is_silent());

    let rules = "on.GUI.play = \"sounds/a.wav\"\non.DOOR.play = \"sounds/a.wav\"";
    game.write("audio/more.toml", rules);
    game.hear(400.0, 0.0);
    game.write("audio/new/deep/b.wav", wav(800.0));
    game.hear(800.0, 0.0);
    assert_eq!(game.rig.audio.stats().started, 2);
}

#[test]
fn packs_are_watched_too() {
    let mut game = Game::looping();
    game.write("packs/a/a.toml", "on.BUTTON.volume_db = -3");
    game.write("packs/b.zip", zip(&[("b.toml", b"on.GUI.volume_db = -1")]));
    crate::packs::set_packs(&game.rig, &["packs/a", "packs/b.zip"]);
    game.hear(400.0, -4.0);
    sleep(PAUSE);
    game.write("packs/a/a.toml", "on.BUTTON.volume_db = -6");
    game.hear(400.0, -7.0);

    let newer = zip(&[("b.toml", b"on.GUI.volume_db = -2")]);
    game.write("packs/b.zip", &newer[..40]);
    sleep(PAUSE);
    game.write("packs/b.zip", newer);
    game.hear(400.0, -8.0);
    game.assert_one_smooth_loop();
    assert_eq!(game.rig.folder.warnings(), [""; 0]);
}

#[test]
fn only_a_change_to_the_catalog_reloads_it() {
    let mut game = Game::looping();
    for file in [
        "audio/events.toml",
        "audio/.catalog.toml.swp",
        "audio/catalog.toml~",
        "beside.txt",
    ] {
        game.write(file, "anything");
    }
    fs::read(game.rig.folder.join("audio/catalog.toml")).unwrap();
    sleep(2 * PAUSE);
    game.hear(400.0, 0.0);
    assert_eq!(game.rig.audio.stats().reloads, 0);

    game.write("new.toml", rules(-3));
    game.rename("new.toml", "audio/catalog.toml");
    game.hear(400.0, -3.0);
    sleep(2 * PAUSE);
    game.hear(400.0, -3.0);
    let stats = game.rig.audio.stats();
    assert_eq!((stats.reloads, stats.failed_reloads), (1, 0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_saved_catalog_is_heard_on_the_device_without_a_restart() {
    if let Some(folder) = child_folder() {
        let audio = Audio::builder()
            .catalog(&folder)
            .hot_reload(true)
            .build()
            .unwrap();
        audio_event!(start GUI; to = &audio);
        wait_until("the first loop plays", || audio.stats().started == 1);
        sleep(5 * PAUSE);
        let saved = "on.GUI = { play = \"800.wav\", volume_db = -12 }";
        fs::write(folder.join("catalog.toml"), saved).unwrap();
        wait_until("the save is loaded", || audio.stats().reloads > 0);
        audio_event!(start GUI; sub = 1, to = &audio);
        sleep(5 * PAUSE);
        return audio.finish();
    }
    let folder = Folder::new("on.GUI.play = \"400.wav\"");
    folder.tone("800.wav", 800.0, 1.0);
    let output = tempfile::tempdir().unwrap();
    let recording = output.path().join("heard.wav");
    let program = std::env::current_exe().unwrap();
    run_as_child(
        tagtone_tests::on_virtual_device(&recording, &program),
        folder.path(),
    );

    let heard = Stereo::read(recording).left;
    let find = |levels: [f64; 2]| {
        heard.chunks_exact(signal::frames(0.05)).position(|part| {
            let found = [400.0, 800.0].map(|hertz| signal::amplitude(part, hertz) / TONE);
            (0..2).all(|tone| (found[tone] - levels[tone]).abs() < 0.01)
        })
    };
    let quiet = 10_f64.powf(-12.0 / 20.0);
    let (before, after) = (find([1.0, 0.0]), find([quiet, quiet]));
    assert!(
        before.is_some() && after > before,
        "{before:?}, then {after:?}"
    );
}
