//! The requests about the running engine: the feed, the mixer, the map, and auditions.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::{Value, json};
use tagtone::{Audio, Shape};

use super::{Nothing, rounded};
use crate::failure::{Answer, Kind};
use crate::feed::Filter;
use crate::lock;
use crate::session::Session;
use crate::subject::{Subject, names};

const MOST_VOICES: usize = 300;
const MOST_CIRCLES: usize = 500;
const MOST_TRIANGLES: usize = 50_000;

/// Holds the game's handle no longer than it takes to read from it.
fn read<T: Default>(session: &Session, read: impl FnOnce(&Audio) -> T) -> T {
    session
        .monitor
        .audio()
        .as_ref()
        .map(read)
        .unwrap_or_default()
}

pub fn status(session: &Session, _: Nothing) -> Answer {
    Ok(session.status())
}

pub fn feed(session: &Session, filter: Filter) -> Answer {
    let mut feed = lock(&session.feed).list(&filter);
    feed["status"] = session.status();
    Ok(feed)
}

pub fn clear_feed(session: &Session, _: Nothing) -> Answer {
    lock(&session.feed).clear();
    Ok(json!({}))
}

pub fn mixer(session: &Session, _: Nothing) -> Answer {
    let (stats, voices) = (
        read(session, Audio::stats),
        session.monitor.voices(MOST_VOICES),
    );
    let voices = voices.iter().map(|voice| {
        json!({
            "serial": voice.cause.serial(),
            "subject": Subject::json_of(&voice.cause),
            "tags": names(voice.cause.tags()),
            "sound": voice.file,
            "bus": voice.bus,
            "gain": rounded(voice.gain),
            "time": rounded(voice.time as f32),
            "virtual": voice.is_virtual,
            "looping": voice.is_looping,
            "paused": voice.is_paused,
        })
    });
    let buses = session.monitor.buses().into_iter().map(|bus| {
        json!({
            "name": bus.name,
            "parent": bus.parent,
            "volumeDb": rounded(bus.volume_db),
            "playerDb": rounded(bus.player_db),
            "playerMuted": bus.is_muted,
            "paused": bus.is_paused,
            "muted": bus.is_muted_by_monitor,
            "solo": bus.is_solo,
            "peak": bus.peak.map(rounded),
        })
    });
    Ok(json!({
        "status": session.status(),
        "buses": buses.collect::<Value>(),
        "voices": voices.collect::<Value>(),
        "realVoices": stats.real_voices,
        "virtualVoices": stats.virtual_voices,
        "load": rounded(session.monitor.mixer_load()),
        "underruns": stats.underruns,
        "streamUnderruns": stats.stream_underruns,
        "dropped": stats.dropped,
        "clipBytes": stats.clip_bytes,
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switches {
    bus: String,
    muted: Option<bool>,
    solo: Option<bool>,
}

pub fn monitor(session: &Session, Switches { bus, muted, solo }: Switches) -> Answer {
    let monitor = &session.monitor;
    if !monitor.buses().iter().any(|known| known.name == bus) {
        return Err(Kind::Invalid.because(format!("There is no bus `{bus}`.")));
    }
    muted.inspect(|&is_on| monitor.set_muted(&bus, is_on));
    solo.inspect(|&is_on| monitor.set_solo(&bus, is_on));
    Ok(json!({}))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Audition {
    sound: Option<String>,
    subject: Option<Subject>,
    params: BTreeMap<String, f32>,
    distance: Option<f32>,
}

pub fn audition(session: &Session, audition: Audition) -> Answer {
    let monitor = &session.monitor;
    monitor.end_audition();
    if let Some(sound) = &audition.sound {
        session.sheet()?.survey.audition_sound(monitor, sound)?;
    } else if let Some(subject) = &audition.subject {
        let (sheet, params) = (session.sheet()?, Vec::from_iter(audition.params));
        let ahead = audition.distance.map(|distance| [0.0, 0.0, -distance]);
        (sheet.survey).audition(monitor, &subject.question(&sheet.survey)?, ahead, &params)?;
    }
    Ok(json!({}))
}

pub fn map(session: &Session, _: Nothing) -> Answer {
    let (shapes, voices) = match session.has_game {
        true => (
            read(session, Audio::debug_shapes),
            session.monitor.voices(MOST_CIRCLES),
        ),
        false => Default::default(),
    };
    let causes = voices
        .iter()
        .map(|voice| (voice.cause.serial(), &voice.cause));
    let causes: HashMap<_, _> = causes.collect();
    let (mut listener, mut ear, mut zones, mut circles) = (Value::Null, [0.0; 3], vec![], vec![]);
    for shape in &shapes {
        match shape {
            Shape::Listener {
                index: 0,
                at,
                facing,
                ..
            } => {
                (listener, ear) = (
                    json!({"at": at.map(rounded), "facing": facing.map(rounded)}),
                    *at,
                );
            }
            Shape::Zone {
                name, low, high, ..
            } => {
                zones.push(
                    json!({"name": name, "low": low.map(rounded), "high": high.map(rounded)}),
                );
            }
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
            }))
        });
    Ok(json!({
        "status": session.status(),
        "listener": listener,
        "zones": zones,
        "voices": circles.collect::<Value>(),
        "geometry": session.monitor.geometry_version(),
    }))
}

pub fn geometry(session: &Session, _: Nothing) -> Answer {
    let shapes = read(session, Audio::debug_geometry);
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
