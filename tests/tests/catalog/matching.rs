//! The cascade, as a listener hears it. The runtime's unit tests hold it to a naive reference.

use tagtone::prelude::*;
use tagtone::{Audio, Notice, SiteId};
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::{self, RATE};

use crate::listening::{assert_one_warning, assert_tone, button};

#[test]
fn volumes_add_up_and_the_narrowest_rule_gives_the_file() {
    let mut rig = Rig::new(
        r#"
        defaults.volume_db = -1
        on.GUI = { play = "400.wav", volume_db = -2 }
        on.BUTTON = { play = "500.wav", volume_db = -4 }
        on."GUI BUTTON OK" = { play = "600.wav", volume_db = -8 }
        "#,
    );
    assert_tone(&button(&mut rig), 500.0, -7.0);
}

#[test]
fn the_catalogs_weights_beat_the_programs() {
    let mut rig =
        Rig::new("tags.gui = 59\non.GUI.play = \"400.wav\"\non.BUTTON.play = \"500.wav\"");
    assert_tone(&button(&mut rig), 400.0, 0.0);
}

#[test]
fn surrounding_tags_change_a_sound_but_alone_give_none() {
    let mut rig = Rig::new(
        r#"
        on.RAIN = { play = "400.wav", volume_db = -3 }
        on.DOOR.play = "500.wav"
        on."DOOR METAL".play = "600.wav"
        "#,
    );
    rig.audio.set_context(&[tagtone::Tag::named("rain")]);
    assert!(button(&mut rig).is_silent());
    assert_eq!(rig.audio.stats().unbound, 1);

    audio_event!(DOOR; on = 1, to = &rig);
    assert_tone(&rig.render(1.0), 500.0, -3.0);
    rig.audio.set_emitter_tags(1, &[METAL]);
    audio_event!(DOOR; on = 1, to = &rig);
    assert_tone(&rig.render(1.0), 600.0, -3.0);
}

#[test]
fn an_override_beats_every_rule_and_retag_replaces_the_sites_tags() {
    let mut rig = Rig::new(&format!(
        r#"
        on."GUI OK" = {{ play = "400.wav", volume_db = -2 }}
        on."DOOR WOOD" = {{ play = "500.wav", volume_db = -4 }}
        site.{} = {{ play = "600.wav", volume_db = -1 }}
        site."menu.door".retag = "door"
        "#,
        SiteId::named("menu.confirm")
    ));
    audio_event!(GUI, OK; name = "menu.confirm", to = &rig);
    assert_tone(&rig.render(1.0), 600.0, -3.0);
    audio_event!(GUI, OK; name = "menu.door", with = WOOD, to = &rig);
    assert_tone(&rig.render(1.0), 500.0, -4.0);
}

#[test]
fn an_empty_play_is_silent_and_bound() {
    let mut rig = Rig::new("on.GUI.play = \"400.wav\"\non.BUTTON.play = []");
    let notices = rig.audio.subscribe(&[]);
    assert!(button(&mut rig).is_silent());
    assert!(matches!(
        notices.drain().next(),
        Some(Notice::Fired { is_bound: true, .. })
    ));
    assert_eq!(
        (rig.audio.stats().unbound, rig.folder.warnings().len()),
        (0, 0)
    );
}

#[test]
fn only_the_toml_files_directly_in_the_folder_are_rules() {
    let folder = Folder::new("format = 1\non.GUI.play = \"400.wav\"");
    folder.write("Mix.TOML", "format = 1\non.BUTTON.volume_db = -6");
    for other in [
        "events.toml",
        "notes/cave.toml",
        ".#mix.toml",
        "._mix.toml",
        "mix.toml~",
    ] {
        folder.write(other, "no = rules");
    }
    assert_tone(&button(&mut folder.rig()), 400.0, -6.0);
}

#[test]
fn the_starter_catalog_gives_every_standard_tag_a_sound() {
    tagtone::tags! { PROBE = 1; }
    let standard = [
        GUI, WEAPON, CHARACTER, WORLD, VEHICLE, ITEM, AMBIENCE, MUSIC, VOICE, MENU, PLAYER, ENEMY,
        SHIP, COMBAT, INVENTORY, UNDERWATER, BUTTON, SLIDER, DOOR, BEAM, CANNON, MELEE, ENGINE,
        FOOTSTEP, EXPLOSION, IMPACT, ALARM, FIRE, RELOAD, HIT, BLOCK, JUMP, LAND, HURT, DEATH,
        PICKUP, DROP, CONSUME, OPEN, CLOSE, LOCKED, OK, CANCEL, BACK, HOVER, PRESS, ERROR, SUCCESS,
        GRASS, STONE, WOOD, METAL, WATER, SAND, SNOW, GLASS,
    ];
    let (audio, mut renderer) = Audio::builder().offline(RATE).unwrap();
    let mut peak_of = |seconds| {
        let mut samples = vec![0.0; 2 * signal::frames(seconds)];
        renderer.render(&mut samples);
        signal::peak(&samples)
    };
    for tag in standard {
        assert_eq!(peak_of(0.05), 0.0, "before {tag}");
        audio_event!(PROBE; with = tag, to = &audio);
        let peak = signal::db(peak_of(0.5));
        assert!((-30.0..-1.0).contains(&peak), "{tag} peaks at {peak} dB");
        audio_event!(stop PROBE; to = &audio);
        peak_of(0.1);
    }
    assert_eq!(audio.stats().unbound, 0);
}

#[test]
fn a_catalog_with_every_section_loads_without_a_warning() {
    let folder = Folder::new(
        r#"
        [tags]
        PICKUP_WEAPON = 30

        [on.EXPLOSION]
        distance = [5, 800]
        layer.near = { play = "boom/near.ogg", by.distance.fade = [[20, 1], [150, 0]] }
        layer.far  = { play = "boom/far.ogg",  by.distance.fade = [[20, 0], [150, 1]] }

        [site.3fa1c2d4e5f60718]
        was = "game::menu::Menu::confirm: GUI BUTTON OK"
        retag = ["GUI", "MENU", "OK"]
        flag = "this is not a button"
        play = "ui/fanfare.ogg"

        [bus.dialogue]
        [bus.music]
        volume_db = -3
        duck.dialogue = { volume_db = -12, attack = 0.05, release = 0.5 }
        when.UNDERWATER = { lowpass_hz = 600, fade = 0.3 }

        [music.default]
        play = "music/calm/*.ogg"
        [music.COMBAT]
        play = "music/fight.ogg"
        crossfade = 2.0

        [material.none]
        direct = 0.5
        reverb = 0.5
        [material.stone]
        direct = 1.0
        reverb = 1.0

        [world]
        units_per_metre = 1.0
        echoes = false
        voices = 256
        "#,
    );
    for name in [
        "boom/near",
        "boom/far",
        "ui/fanfare",
        "music/calm/a",
        "music/fight",
    ] {
        folder.tone(&format!("{name}.ogg"), 400.0, 1.0);
    }
    let mut rig = folder.rig();
    rig.render(2.0);
    assert_tone(&rig.render(0.1), 400.0, -3.0);
    assert_eq!(rig.folder.warnings(), [""; 0]);
}

#[test]
fn a_source_key_without_play_warns_and_does_not_cascade() {
    let mut rig = Rig::new("on.GUI.play = \"400.wav\"\non.BUTTON.play_on_stop = \"500.wav\"");
    assert_one_warning(&rig.folder, &["catalog.toml:2", "travels with `play`"]);
    audio_event!(start GUI, BUTTON; to = &rig);
    rig.render(0.1);
    audio_event!(stop GUI, BUTTON; to = &rig);
    assert!(rig.settled().is_silent());
}
