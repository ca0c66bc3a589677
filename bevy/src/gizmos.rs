//! Draws the engine's debug shapes.

use bevy_app::{App, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::{GizmoConfigStore, Gizmos};
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use tagtone::Shape;

use crate::handle::Tagtone;
use crate::track::Space;

/// While this resource is present, gizmos show the listener, the zones, and the two ranges of each
/// positioned voice: green when clear, red when blocked.
///
/// ```
/// # let mut app = bevy_app::App::new();
/// app.insert_resource(tagtone_bevy::AudioGizmos::default().with_geometry());
/// ```
#[derive(Resource, Clone, Debug, Default)]
#[must_use]
pub struct AudioGizmos {
    has_geometry: bool,
}

impl AudioGizmos {
    /// Also draws every triangle that blocks sound. A level may have very many.
    pub fn with_geometry(mut self) -> Self {
        self.has_geometry = true;
        self
    }
}

pub(crate) fn add(app: &mut App) {
    // A headless app has no gizmos to draw with.
    let draw = draw
        .run_if(resource_exists::<AudioGizmos>)
        .run_if(resource_exists::<GizmoConfigStore>);
    app.add_systems(PostUpdate, draw);
}

fn draw(choice: Res<AudioGizmos>, audio: Res<Tagtone>, space: Res<Space>, mut gizmos: Gizmos) {
    let geometry = choice.has_geometry.then(|| audio.debug_geometry());
    for shape in audio
        .debug_shapes()
        .into_iter()
        .chain(geometry.into_iter().flatten())
    {
        match shape {
            Shape::Listener { at, facing, .. } => {
                let at = Vec3::from(at);
                gizmos.arrow(at, at + Vec3::from(facing), Color::WHITE);
            }
            Shape::Voice {
                at,
                min,
                max,
                colour: [red, green, blue],
                ..
            } => {
                for (radius, alpha) in [(min, 1.0), (max, 0.3)] {
                    let colour = Color::srgba(red, green, blue, alpha);
                    draw_range(&mut gizmos, *space, at.into(), radius, colour);
                }
            }
            Shape::Zone { low, high, .. } => {
                let (low, high) = (Vec3::from(low), Vec3::from(high));
                let cube = Transform::from_translation(low.midpoint(high)).with_scale(high - low);
                gizmos.cube(cube, Color::srgb(0.3, 0.6, 1.0));
            }
            Shape::Portal { at, occlusion, .. } => {
                let cube = Transform::from_translation(at.into()).with_scale(Vec3::splat(0.3));
                gizmos.cube(cube, Color::srgb(occlusion, 0.8, 0.8));
            }
            Shape::Path { points, .. } => {
                gizmos.linestrip(
                    points.into_iter().map(Vec3::from),
                    Color::srgb(0.0, 0.8, 0.8),
                );
            }
            Shape::Triangle {
                corners, occlusion, ..
            } => {
                let colour = Color::srgba(0.7, 0.7, 0.7, 0.1 + 0.9 * occlusion);
                gizmos.lineloop(corners.map(Vec3::from), colour);
            }
            _ => {}
        }
    }
}

fn draw_range(gizmos: &mut Gizmos, space: Space, at: Vec3, radius: f32, colour: Color) {
    match space {
        Space::Solid => {
            gizmos.sphere(at, radius, colour);
        }
        // Where the camera would be at this range, being in front of the screen.
        Space::Flat { distance } if radius > (distance - at.z).abs() => {
            let on_screen = (radius.powi(2) - (distance - at.z).powi(2)).sqrt();
            gizmos.circle(at, on_screen, colour);
        }
        Space::Flat { .. } => {}
    }
}
