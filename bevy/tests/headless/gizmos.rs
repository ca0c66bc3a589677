//! The lines that the debug shapes become.

use bevy_asset::Assets;
use bevy_gizmos::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use tagtone_bevy::{AudioGizmos, AudioListener};

use crate::game::{Game, at_x, engine};

/// The distances from `centre` of the points of this frame's circles and loops, each once.
fn radii(game: &mut Game, centre: Vec3) -> Vec<u32> {
    game.app.init_gizmo_group::<DefaultGizmoConfigGroup>();
    game.app.init_resource::<Assets<GizmoAsset>>();
    game.play(2);
    let drawn = game.app.world().resource::<Assets<GizmoAsset>>().iter();
    let points = drawn.flat_map(|(_, gizmo)| gizmo.buffer().buffer().strip_positions);
    let mut radii: Vec<_> = points
        .filter(|point| point.is_finite())
        .map(|point| point.distance(centre).round() as u32)
        .collect();
    radii.sort_unstable();
    radii.dedup();
    radii
}

#[test]
fn a_voice_is_drawn_as_its_two_ranges_and_geometry_on_request() {
    let (mut game, centre) = (Game::new(), 10.0 * Vec3::X);
    game.spawn((at_x(10.0), engine()));
    let corners = [[10.0, 7.0, 0.0], [10.0, 0.0, 7.0], [17.0, 0.0, 0.0]];
    game.audio
        .geometry("wall")
        .set_mesh("stone", &corners, &[[0, 1, 2]]);
    assert_eq!(radii(&mut game, centre), [0; 0]);
    game.app.insert_resource(AudioGizmos::default());
    assert_eq!(radii(&mut game, centre), [1, 200]);
    game.app
        .insert_resource(AudioGizmos::default().with_geometry());
    assert_eq!(radii(&mut game, centre), [1, 7, 200]);
}

#[test]
fn in_2d_a_range_is_drawn_where_it_meets_the_screen() {
    let mut game = Game::with(|plugin| plugin.without_install().in_2d(120.0));
    game.spawn(AudioListener);
    game.spawn((Transform::default(), engine()));
    game.app.insert_resource(AudioGizmos::default());
    // With no gizmos to draw with, nothing happens.
    game.play(2);
    assert_eq!(radii(&mut game, Vec3::ZERO), [160]);
}
