//! The requests about the world.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use tagtone::tools::editor;
use tagtone::{Audio, Shape};

use super::{read, rounded};
use crate::failure::Answer;
use crate::session::Session;
use crate::subject::Subject;

const MOST_CIRCLES: usize = 500;
const MOST_TRIANGLES: usize = 50_000;

/// The place from which the way to the listener is wanted.
#[derive(Deserialize)]
pub struct Origin {
    x: Option<f32>,
    y: Option<f32>,
    z: Option<f32>,
}

pub fn map(session: &Session, origin: Origin) -> Answer {
    let (monitor, level) = (&session.monitor, editor::level(&session.monitor));
    let has_world = session.has_game || level.is_some();
    let (shapes, voices) = match has_world {
        true => (
            read(session, Audio::debug_shapes),
            monitor.voices(MOST_CIRCLES),
        ),
        false => Default::default(),
    };
    let causes = voices
        .iter()
        .map(|voice| (voice.cause.serial(), &voice.cause));
    let causes: HashMap<_, _> = causes.collect();
    let (mut listeners, mut zones, mut portals) = (vec![], vec![], vec![]);
    let (mut ear, mut circles, mut ways) = ([0.0; 3], vec![], HashMap::new());
    for shape in &shapes {
        match shape {
            Shape::Listener {
                index, at, facing, ..
            } => {
                ear = if *index == 0 { *at } else { ear };
                listeners.push(json!({"at": at.map(rounded), "facing": facing.map(rounded)}));
            }
            Shape::Zone {
                name, low, high, ..
            } => {
                zones.push(
                    json!({"name": name, "low": low.map(rounded), "high": high.map(rounded)}),
                );
            }
            Shape::Portal {
                name,
                at,
                occlusion,
                ..
            } => {
                portals.push(
                    json!({"name": name, "at": at.map(rounded), "occlusion": rounded(*occlusion)}),
                );
            }
            Shape::Path { serial, points, .. } => drop(ways.insert(serial, points)),
            Shape::Voice { at, .. } => circles.push((*at, shape)),
            _ => {}
        }
    }
    let remoteness = |at: [f32; 3]| {
        (0..3)
            .map(|axis| (at[axis] - ear[axis]).powi(2))
            .sum::<f32>()
    };
    circles.sort_by(|a, b| remoteness(a.0).total_cmp(&remoteness(b.0)));
    let circles = circles
        .into_iter()
        .take(MOST_CIRCLES)
        .filter_map(|(at, shape)| {
            let Shape::Voice {
                serial,
                file,
                min,
                max,
                occlusion,
                ..
            } = shape
            else {
                return None;
            };
            Some(json!({
                "serial": serial,
                "subject": causes.get(serial).map(|cause| Subject::json_of(cause)),
                "sound": file,
                "at": at.map(rounded),
                "min": rounded(*min),
                "max": rounded(*max),
                "occlusion": rounded(*occlusion),
                "way": ways.get(serial),
            }))
        });
    let from = (|| Some([origin.x?, origin.y?, origin.z?]))();
    let from = from.filter(|from| has_world && from.iter().all(|x| x.abs() <= 1e12));
    Ok(json!({
        "status": session.status(),
        "level": level,
        "listener": listeners.first(),
        "listeners": listeners,
        "zones": zones,
        "portals": portals,
        "voices": circles.collect::<Value>(),
        "sightline": from.and_then(|from| editor::sightline(monitor, from)),
        "geometry": monitor.geometry_version(),
    }))
}

#[derive(Deserialize)]
pub struct Whose {
    /// Its file is read, in place of what the engine has.
    level: Option<String>,
}

pub fn geometry(session: &Session, whose: Whose) -> Answer {
    let shapes = match &whose.level {
        Some(level) => editor::geometry(&session.sheet()?.survey, level),
        None => read(session, Audio::debug_geometry),
    };
    let triangles = shapes.into_iter().filter_map(|shape| match shape {
        Shape::Triangle {
            corners: [a, b, c],
            occlusion,
            ..
        } => Some([a[0], a[2], b[0], b[2], c[0], c[2], occlusion]),
        _ => None,
    });
    let mut triangles: Vec<_> = triangles.collect();
    // The order of the bits of a float that is not negative is its own.
    triangles.sort_by_cached_key(|&[ax, az, bx, bz, cx, cz, _]| {
        ((bx - ax) * (cz - az) - (cx - ax) * (bz - az))
            .abs()
            .to_bits()
    });
    let numbers = triangles.iter().take(MOST_TRIANGLES).flatten();
    let mut geometry = json!({"total": triangles.len()});
    geometry["triangles"] = numbers.copied().map(rounded).collect();
    Ok(geometry)
}
