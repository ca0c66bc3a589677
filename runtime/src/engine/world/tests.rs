use tagtone_registry::Tag;

use super::*;
use crate::engine::fixture::{Lazy, catalog};

#[test]
fn a_zone_gives_its_tags_and_its_reverb_to_a_listener_inside() {
    let catalog = catalog(
        "",
        "zone.pool = { box = [[10, -9, -9], [30, 9, 9]], decay = 2, tags = ['WET'] }",
    );
    let mut world = World::default();
    world.change_level("cave");
    let mut visit = |x| {
        world.set_listener(0, Pose::at([x, 0.0, 0.0]));
        let has_changed = world.update_context(&catalog);
        let is_wet = world.space().context.contains(&Tag::named("WET"));
        (
            has_changed,
            is_wet,
            world.room(&catalog).reverb.map(|reverb| reverb.decay.0),
        )
    };
    assert_eq!(visit(-50.0), (false, false, None));
    assert_eq!(visit(20.0), (true, true, Some(2.0)));
    assert_eq!(visit(21.0), (false, true, Some(2.0)));
}

#[test]
fn an_update_tells_each_change_once() {
    let (catalog, mut world, mut loader) = (catalog("", ""), World::default(), Lazy::default());
    for x in [3.0, 1.0] {
        world.set_listener(0, Pose::at([x, 0.0, 0.0]));
    }
    let wall = GeometryChange {
        material: Some("stone".into()),
        vertices: Some([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].into()),
        triangles: Some([[0, 1, 2]].into()),
        ..GeometryChange::default()
    };
    world.change_geometry("wall".into(), wall, &catalog);
    let changes = [(); 2].map(|()| {
        let changes = world.update(&catalog, Seconds::ZERO, &mut loader);
        (changes.listener_travel, changes.has_new_scene)
    });
    assert_eq!(changes, [(Some(5.0), true), (None, false)]);
    assert!(matches!(loader.0[..], [Job::Prepare(_)]));
}
