//! The order within a frame, time, messages, and the plugin's own life.

use bevy_app::{App, Startup, Update};
use bevy_ecs::prelude::*;
use tagtone::prelude::*;
use tagtone::{Ending, Notice};
use tagtone_bevy::{AudioEmitter, AudioListener, AudioNotice, Tagtone, TagtonePlugin};

use crate::game::{Game, TONE, assert_on_the_right, at_x, engine};
use crate::signal::{amplitude, assert_level, frequency};

#[test]
fn an_event_in_the_frame_of_the_spawn_is_placed_from_its_first_sample() {
    for is_despawned_too in [false, true] {
        let mut game = Game::new();
        let parent = game.spawn(at_x(90.0));
        let shell = game.spawn((at_x(10.0), AudioEmitter, ChildOf(parent)));
        audio_event!(EXPLOSION; on = shell, to = &game.audio);
        if is_despawned_too {
            game.entity(shell).despawn();
        }
        assert!(game.tick_in_mid_frame().is_silent());
        assert_on_the_right(&game.play(5), 700.0, 100.0);
        assert_eq!(game.audio.stats().emitters, usize::from(!is_despawned_too));
    }
}

#[test]
fn the_first_frames_events_wait_for_the_listener_and_later_clicks_for_nothing() {
    let mut game = Game::with(TagtonePlugin::without_install);
    game.spawn((at_x(-100.0), AudioListener));
    audio_event!(EXPLOSION; at = [0.0; 3], to = &game.audio);
    assert!(game.tick_in_mid_frame().is_silent());
    assert_on_the_right(&game.play(5), 700.0, 100.0);

    game.play(60);
    audio_event!(GUI; to = &game.audio);
    assert!(!game.tick_in_mid_frame().is_silent());
}

#[test]
fn a_flood_of_events_loses_none_and_keeps_their_order() {
    let mut game = Game::new();
    let ship = game.spawn(());
    audio_event!(start ALARM; on = ship, to = &game.audio);
    (0..5000).for_each(|_| audio_event!(update ALARM; on = ship, to = &game.audio));
    audio_event!(stop ALARM; on = ship, to = &game.audio);
    assert!(game.settled().is_silent());
    assert_eq!(game.audio.stats().fired, 5002);
}

#[test]
fn a_start_that_could_not_wait_still_ends_with_its_entity() {
    let mut game = Game::new();
    let ship = game.spawn(());
    audio_event!(start ALARM; on = ship, to = &game.audio);
    (0..5000).for_each(|_| audio_event!(update ALARM; on = ship, to = &game.audio));
    assert_level(amplitude(&game.settled().left, 500.0), TONE, 0.1);
    game.entity(ship).despawn();
    assert!(game.settled().is_silent());
}

#[test]
fn despawn_and_finish_overtake_no_event() {
    let mut game = Game::new();
    let ship = game.spawn(());
    for emitter in [ship.to_bits(), 7] {
        audio_event!(start ALARM; on = emitter, to = &game.audio);
        game.audio.despawn(emitter);
    }
    assert!(game.settled().is_silent());

    // A number of the game's own may be used again at once.
    game.audio.despawn(7);
    game.audio
        .set_emitter(7, tagtone::Pose::at([50.0, 0.0, 0.0]));
    audio_event!(start ALARM; on = 7, to = &game.audio);
    assert_on_the_right(&game.settled(), 500.0, 50.0);

    audio_event!(EXPLOSION; on = ship, to = &game.audio);
    game.audio.finish();
    assert_level(amplitude(&game.settled().left, 700.0), TONE, 0.1);
}

#[test]
fn pausing_time_pauses_its_bus_and_no_other() {
    let mut game = Game::with(|plugin| plugin.without_install().pause_with_time("world"));
    let ship = game.spawn(engine());
    game.play(5);
    game.time().pause();
    audio_event!(GUI; to = &game.audio);
    audio_event!(EXPLOSION; on = ship, to = &game.audio);
    let paused = game.settled();
    assert_level(amplitude(&paused.left, 200.0), TONE, 0.1);
    assert!(paused.amplitude(1000.0) + paused.amplitude(700.0) < 1e-4);

    game.play(60);
    game.time().unpause();
    audio_event!(ALARM; on = ship, to = &game.audio);
    let resumed = game.settled();
    for hertz in [1000.0, 700.0, 500.0] {
        assert_level(amplitude(&resumed.left, hertz), TONE, 0.1);
    }
}

#[test]
fn a_one_shot_in_the_frame_that_resumes_time_is_heard_and_nothing_overtakes_it() {
    let mut game = Game::with(|plugin| plugin.without_install().pause_with_time("world"));
    game.time().pause();
    game.play(1);
    audio_event!(ENGINE; to = &game.audio);
    game.play(1);

    game.time().unpause();
    audio_event!(EXPLOSION; to = &game.audio);
    audio_event!(GUI; to = &game.audio);
    audio_event!(stop GUI; to = &game.audio);
    game.tick_in_mid_frame();
    let resumed = game.settled();
    assert_level(amplitude(&resumed.left, 700.0), TONE, 0.1);
    assert!(resumed.amplitude(1000.0) + resumed.amplitude(200.0) < 1e-4);

    game.play(60);
    audio_event!(GUI; to = &game.audio);
    assert!(!game.tick_in_mid_frame().is_silent());
}

#[test]
fn nothing_has_a_velocity_while_time_is_paused() {
    let mut game = Game::new();
    let ship = game.spawn((at_x(150.0), engine()));
    game.drive(ship, -34.3, 10);
    for (is_paused, hertz) in [(true, 1000.0), (false, 1000.0 / 0.9)] {
        assert_eq!(game.time().is_paused(), !is_paused);
        game.time().toggle();
        let found = frequency(&game.drive(ship, -34.3, 10).between(0.05, 0.2).right);
        assert!((found - hertz).abs() < 1.0, "{found} Hz, not {hertz}");
    }
}

#[test]
fn notices_arrive_as_messages_with_their_entity() {
    #[derive(Resource, Default)]
    struct Read(Vec<AudioNotice>);

    let mut game = Game::with(|plugin| plugin.without_install().notices(&[EXPLOSION]));
    game.app.init_resource::<Read>().add_systems(
        Update,
        |mut notices: MessageReader<AudioNotice>, mut read: ResMut<Read>| {
            read.0.extend(notices.read().cloned())
        },
    );
    let shell = game.spawn((at_x(10.0), engine()));
    audio_event!(EXPLOSION; on = shell, to = &game.audio);
    game.play(1);
    game.entity(shell).despawn();
    game.play(60);

    let read = &game.app.world().resource::<Read>().0;
    assert!(read.iter().all(|notice| notice.entity() == Some(shell)));
    let notices: Vec<_> = read.iter().map(AudioNotice::notice).collect();
    let [
        Notice::Fired { cause, .. },
        Notice::Started { subtitle, .. },
        Notice::Ended { why, .. },
    ] = notices[..]
    else {
        panic!("{notices:?}");
    };
    assert_eq!(cause.position(), Some([10.0, 0.0, 0.0]));
    assert_eq!(
        (subtitle.as_deref(), *why),
        (Some("Boom"), Ending::Finished)
    );
}

#[test]
fn a_bad_catalog_leaves_the_game_running() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("catalog.toml"), "on.GUI.volume = 0.5").unwrap();
    let mut app = App::new();
    app.add_plugins(TagtonePlugin::new(folder.path()).without_install());
    app.world_mut().spawn((at_x(1.0), engine()));
    app.update();

    let audio = app.world().resource::<Tagtone>();
    assert!(audio.error().unwrap().to_string().contains("volume_db"));
    assert!(audio.preload(&[]).is_done() && audio.voices().is_empty());
}

/// The only test here that installs.
#[test]
fn the_plugin_takes_a_systems_events_until_its_app_is_dropped() {
    let mut game = Game::with(|plugin| plugin);
    game.app.add_systems(Startup, |mut commands: Commands| {
        let ship = commands.spawn((at_x(10.0), engine())).id();
        audio_event!(EXPLOSION; on = ship);
    });
    let sound = game.play(5);
    assert_on_the_right(&sound, 700.0, 10.0);
    assert_on_the_right(&sound, 1000.0, 10.0);

    let audio = tagtone::Audio::clone(&game.audio);
    drop((game.app, game.audio));
    audio_event!(GUI);
    game.renderer.render(&mut [0.0; 1024]);
    assert_eq!(audio.stats().fired, 2);
}
