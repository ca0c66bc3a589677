//! The components, as scenes and inspectors reach them.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_reflect::GetPath;
use bevy_reflect::prelude::ReflectDefault;
use tagtone::prelude::*;
use tagtone_bevy::{AudioLoop, AudioParams};

use crate::game::{Game, assert_on_the_right, assert_pitch, at_x, engine};

/// As a scene does, by the type's path. Scenes store that, so it never changes.
fn insert_named(game: &mut Game, entity: Entity, name: &str) {
    let types = game.app.world().resource::<AppTypeRegistry>().clone();
    let types = types.read();
    let found = types
        .get_with_type_path(&format!("tagtone_bevy::{name}"))
        .unwrap();
    let value = found.data::<ReflectDefault>().unwrap().default();
    let component = found.data::<ReflectComponent>().unwrap();
    component.insert(&mut game.entity(entity), &*value, &types);
}

#[test]
fn components_that_are_made_from_their_names_are_heard() {
    let mut game = Game::new();
    let [ears, siren, car] = [-90.0, 10.0, 60.0].map(|x| game.spawn(at_x(x)));
    insert_named(&mut game, ears, "AudioListener");
    insert_named(&mut game, siren, "AudioEmitter");
    insert_named(&mut game, car, "AudioParams");
    audio_event!(ALARM; on = siren, to = &game.audio);
    audio_event!(ENGINE; on = car, to = &game.audio);
    let sound = game.settled();
    assert_on_the_right(&sound, 500.0, 100.0);
    assert_on_the_right(&sound, 1000.0, 150.0);
}

#[test]
fn an_inspectors_edits_are_heard() {
    let mut game = Game::new();
    let car = game.spawn((engine(), AudioParams::default().with("rpm", 0.0)));
    assert_pitch(&game.settled(), 1000.0);

    let world = game.app.world_mut();
    let mut params = (world.get_reflect_mut(car, TypeId::of::<AudioParams>())).unwrap();
    let values = params.path_mut::<BTreeMap<String, f32>>(".0").unwrap();
    values.insert("rpm".into(), 1.0);
    assert_pitch(&game.settled(), 2000.0);

    let world = game.app.world_mut();
    let mut held = (world.get_reflect_mut(car, TypeId::of::<AudioLoop>())).unwrap();
    held.apply(&AudioLoop::new(audio_site!(ALARM)));
    assert_pitch(&game.settled(), 500.0);
}

/// A scene takes in each component that has this, and could not save a loop.
#[test]
fn scenes_pass_over_a_loop() {
    let game = Game::new();
    let types = game.app.world().resource::<AppTypeRegistry>().read();
    let found = types.get(TypeId::of::<AudioLoop>()).unwrap();
    assert!(found.data::<ReflectComponent>().is_none());
}
