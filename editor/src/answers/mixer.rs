//! The requests about the buses and the voices.

use serde::Deserialize;
use serde_json::{Value, json};
use tagtone::Audio;
use tagtone::tools::editor;

use super::{MOST_VOICES, read, rounded};
use crate::failure::{Answer, Kind};
use crate::holds::Held;
use crate::lock;
use crate::session::Session;
use crate::subject::{Subject, names};

#[derive(Deserialize)]
pub struct Focus {
    /// The one to analyse.
    bus: Option<String>,
}

pub fn mixer(session: &Session, focus: Focus) -> Answer {
    let monitor = &session.monitor;
    let (stats, voices) = (read(session, Audio::stats), monitor.voices(MOST_VOICES));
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
    let channels = editor::channels(monitor);
    let channel = |name: &str| channels.iter().find(|channel| channel.name == name);
    let analysis = (focus.bus.as_deref().and_then(channel))
        .and_then(|channel| lock(&session.probes).analyse(monitor, channel));
    let buses = monitor.buses().into_iter().map(|bus| {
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
            "channel": channel(&bus.name),
        })
    });
    Ok(json!({
        "status": session.status(),
        "buses": buses.collect::<Value>(),
        "analysis": analysis,
        "voices": voices.collect::<Value>(),
        "realVoices": stats.real_voices,
        "virtualVoices": stats.virtual_voices,
        "load": rounded(monitor.mixer_load()),
        "underruns": stats.underruns,
        "streamUnderruns": stats.stream_underruns,
        "dropped": stats.dropped,
        "clipBytes": stats.clip_bytes,
    }))
}

pub fn reset_loudness(session: &Session, focus: Focus) -> Answer {
    focus.bus.inspect(|bus| lock(&session.probes).forget(bus));
    Ok(json!({}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switches {
    bus: String,
    muted: Option<bool>,
    solo: Option<bool>,
    page: Option<String>,
}

pub fn monitor(session: &Session, switches: Switches) -> Answer {
    let (monitor, bus) = (&session.monitor, &switches.bus);
    // That of a bus which a reload has taken away can still be turned off.
    let turns_on = [switches.muted, switches.solo].contains(&Some(true));
    if turns_on && !monitor.buses().iter().any(|known| known.name == *bus) {
        return Err(Kind::Invalid.because(format!("There is no bus `{bus}`.")));
    }
    let mut holds = lock(&session.holds);
    if let Some(is_on) = switches.muted {
        monitor.set_muted(bus, is_on);
        holds.set(Held::Mute(bus.clone()), switches.page.clone(), is_on);
    }
    if let Some(is_on) = switches.solo {
        monitor.set_solo(bus, is_on);
        holds.set(Held::Solo(bus.clone()), switches.page.clone(), is_on);
    }
    Ok(json!({}))
}
