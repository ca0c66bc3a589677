//! What the editor reads of the engine, beyond a monitor's views.

#![allow(missing_docs)]

use std::collections::BTreeMap;

use serde::Serialize;

/// A bus as it is steered now.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Channel {
    pub name: String,
    pub effects: Vec<Slot>,
    /// The ducks and `when`s that have begun to hold.
    pub modifiers: Vec<Modifier>,
    pub lowpass_hz: f32,
    pub highpass_hz: f32,
    /// Whether a solo elsewhere silences its sounds.
    pub left_out: bool,
}

/// An effect in a bus's chain.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Slot {
    pub name: String,
    pub r#type: String,
    /// With its curves and `when`s.
    pub values: BTreeMap<String, f32>,
    /// The most that it has turned the sound down since the last look.
    pub reduction_db: f32,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Modifier {
    /// `duck` or `when`.
    pub kind: &'static str,
    /// The bus that plays, or the tags that hold.
    pub cause: String,
    /// As far as it has faded in.
    pub volume_db: f32,
}

/// What the music is doing, and what it follows.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    pub playing: Option<Playhead>,
    pub waiting: Option<Transition>,
    pub context: Vec<&'static str>,
    pub params: BTreeMap<String, f32>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Playhead {
    pub playlist: Vec<&'static str>,
    /// The ID of its piece's source.
    pub piece: String,
    pub file: String,
    /// The time in the file.
    pub seconds: f64,
}

/// A change of playlist that waits for its point.
#[derive(Clone, Debug, Serialize)]
pub struct Transition {
    /// None for silence.
    pub playlist: Option<Vec<&'static str>>,
    /// None while its point is not known.
    pub after: Option<f64>,
    /// The point's time in the file, if that is the one which plays.
    pub at: Option<f64>,
}

/// What lies between a place and the first listener.
#[derive(Clone, Debug, Serialize)]
pub struct Sightline {
    /// On the straight line, from the place on.
    pub walls: Vec<Wall>,
    /// The best way through portals.
    pub way: Option<Vec<[f32; 3]>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Wall {
    pub name: String,
    pub material: String,
    /// The share of a sound that it stops.
    pub blocks: f32,
    /// Where the line crosses it, and the triangle there.
    pub at: [f32; 3],
    pub corners: [[f32; 3]; 3],
}
