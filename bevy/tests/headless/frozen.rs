//! A game written against the second release. Only its use of Bevy's own API may ever change.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_transform::prelude::*;
use bevy_window::AppLifecycle;
use tagtone::prelude::*;
use tagtone::{Audio, Renderer, audio_play};
use tagtone_bevy::{AudioEmitter, AudioListener, AudioLoop, AudioParams, Tagtone, TagtonePlugin};

use crate::signal::{RATE, Stereo, amplitude, assert_level};

/// Its `ALARM` is 700 Hz at an amplitude of 0.25 on the bus `game`, and 12 dB lower at a `level` of 1.
const CATALOG: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../tests/tests/frozen/release_2/audio"
);

fn start() -> (App, Renderer) {
    let builder = Audio::builder().catalog(CATALOG).hot_reload(false);
    let (audio, renderer) = builder.offline(RATE).unwrap();
    let plugin = TagtonePlugin::from_audio(audio).without_install();
    let plugin = plugin.split_screen().follow_time("game").suspend_with_app();
    let frame = TimeUpdateStrategy::ManualDuration(Duration::from_millis(100));
    let mut app = App::new();
    app.add_plugins((TimePlugin, TransformPlugin, plugin))
        .insert_resource(frame);
    (app, renderer)
}

/// The last of five frames.
fn hear(app: &mut App, renderer: &mut Renderer) -> Stereo {
    let mut samples = [0.0; 9_600];
    for _ in 0..5 {
        app.update();
        renderer.render(&mut samples);
    }
    Stereo::from_interleaved(&samples)
}

#[test]
fn a_loop_follows_its_params_the_nearer_listener_time_and_the_app() {
    let (mut app, mut renderer) = start();
    for x in [-1.0, 500.0] {
        app.world_mut()
            .spawn((Transform::from_xyz(x, 0.0, 0.0), AudioListener));
    }
    let (alarm, params) = (AudioLoop::new(audio_site!(ALARM)), AudioParams::default());
    let siren = (Transform::default(), alarm, params.with("level", 1.0));
    let siren = app.world_mut().spawn(siren).id();
    let quiet = 0.25 * 10_f64.powf(-12.0 / 20.0);
    assert_level(
        amplitude(&hear(&mut app, &mut renderer).right, 700.0),
        quiet,
        0.1,
    );

    let mut params = app.world_mut().get_mut::<AudioParams>(siren).unwrap();
    assert_eq!(params.get("level"), Some(1.0));
    params.set("level", 0.0);
    let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
    time.set_relative_speed(2.0);
    assert_level(
        amplitude(&hear(&mut app, &mut renderer).right, 1400.0),
        0.25,
        0.1,
    );

    app.world_mut().write_message(AppLifecycle::Suspended);
    assert!(hear(&mut app, &mut renderer).is_silent());
}

#[test]
fn a_sound_is_kept_in_a_component_and_ends_with_its_entity() {
    #[derive(Component)]
    struct Ringing(tagtone::Sound);

    let (mut app, mut renderer) = start();
    let audio = app.world().resource::<Tagtone>().clone();
    let bell = app.world_mut().spawn(AudioEmitter).id();
    let sound = audio_play!(start ALARM; on = bell, to = &audio);
    app.world_mut().entity_mut(bell).insert(Ringing(sound));
    assert!(!hear(&mut app, &mut renderer).is_silent());
    let sound = app.world().get::<Ringing>(bell).unwrap().0.clone();
    assert!(!sound.is_done());
    app.world_mut().despawn(bell);
    assert!(hear(&mut app, &mut renderer).is_silent() && sound.is_done());
}

#[test]
fn scenes_find_the_components_by_their_stored_paths() {
    let (app, _renderer) = start();
    let types = app.world().resource::<AppTypeRegistry>().read();
    for name in ["AudioEmitter", "AudioListener", "AudioParams"] {
        let found = types.get_with_type_path(&format!("tagtone_bevy::{name}"));
        assert!(
            found.unwrap().data::<ReflectComponent>().is_some(),
            "{name}"
        );
    }
}
