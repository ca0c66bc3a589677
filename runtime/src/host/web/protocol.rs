//! What the page and the worklet tell each other. A message is any number of orders, or of news.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use log::Level;
use tagtone_registry::Tag;

use super::statics::Twin;
use super::wire::{Wire, wire_enum, wire_struct};
use crate::assets::files::fetched::{Address, Failure};
use crate::catalog::Location;
use crate::command::{Command, LocaleChange, TagList, Timeline};
use crate::engine::{BusState, EffectFactory, Factory, Passage, Shape, Stats, Voice};
use crate::fire::event::{EmitterId, Event};
use crate::fire::sound::SoundChange;
use crate::notice::Notice;
use crate::spatial::Speakers;
use crate::units::{Rate, Seconds};

/// Names a progress, a subscription or an input, of which each side has its own copy.
pub(super) type Number = u32;

/// What the worklet makes its engine from.
pub(crate) struct Plan {
    pub catalog: Location,
    pub packs: Vec<PathBuf>,
    pub weights: Vec<(Tag, u32)>,
    pub seed: u64,
    pub clip_budget: usize,
    pub generators: Vec<Twin<Factory>>,
    pub effects: Vec<Twin<EffectFactory>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Latency {
    /// What the browser renders in one go.
    pub buffer: Duration,
    /// From the worklet to the speakers.
    pub whole: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Voices,
    Shapes,
    Buses,
    /// Unless it is still of this version.
    Geometry(u64),
}

/// From the page to the worklet.
pub(super) enum Order {
    Start(Box<Plan>, Rate),
    /// The file's bytes come beside the message.
    Fetched(Address, Option<Failure>),
    /// No frames are being asked for, so nothing else steps the engine.
    Work,
    Latency(Latency),
    Speakers(Speakers),
    Monitored(bool),
    Show(View),

    Command(Command),
    /// The orders up to `Release` are those of one `together`.
    Together,
    Release,
    Play(Box<Event>, u64),
    Sound(u64, Option<SoundChange>),
    /// The game has dropped the last handle on it.
    Abandon(u64),
    Packet(Vec<u8>, bool),
    Level(String, Number),
    Locale(LocaleChange, Number),
    Preload(TagList, Number),
    Subscribe(Vec<Tag>, Number),
    Unsubscribe(Number),
    Clip(Arc<str>, Rate, [Vec<f32>; 2]),
    File(Arc<str>, PathBuf),
    Unsupplied(Arc<str>, String),
    Input {
        name: Arc<str>,
        on: Option<EmitterId>,
        rate: Rate,
        is_stereo: bool,
        number: Number,
    },
    /// With whether the input had no room for more.
    Push(Number, Vec<[f32; 2]>, bool),
    CloseInput(Number),
}

/// What the game can read at any time.
pub(super) struct State {
    /// The time of the next frame that is output: on the mixer's clock, and on the browser's.
    pub now: Seconds,
    pub context_time: Seconds,
    pub is_standing: bool,
    pub speakers: Speakers,
    pub stats: Stats,
    pub shake: f32,
    pub music: [Option<Passage>; 3],
    pub busy: Duration,
}

/// From the worklet to the page.
pub(super) enum News {
    Log(Level, String),
    Fetch(Address),
    /// The catalog has loaded, and commands may come.
    Ready,
    /// Another `Work` would get more done.
    Busy,
    Closed,
    State(Box<State>),
    Sound(u64, Option<Timeline>),
    SoundDone(u64),
    Progress(Number, f32),
    Notice(Number, Notice),
    NoticesDropped(Number, u64),
    /// How far it has been played.
    Input(Number, u64),
    InputClosed(Number),
    Voices(Vec<Voice>),
    Shapes(Vec<Shape>),
    Buses(Vec<BusState>),
    Geometry(u64, Vec<Shape>),
}

wire_struct! {
    Plan { catalog, packs, weights, seed, clip_budget, generators, effects }
    Latency { buffer, whole }
    State { now, context_time, is_standing, speakers, stats, shake, music, busy }
}

wire_enum! {
    View { Voices, Shapes, Buses, Geometry(version) }
    Order {
        Start(plan, rate), Fetched(address, failure), Work, Latency(latency), Speakers(speakers),
        Monitored(is_on), Show(view), Command(command), Together, Release,
        Play(event, number), Sound(number, change), Abandon(number), Packet(bytes, is_essential),
        Level(name, number), Locale(change, number), Preload(tags, number),
        Subscribe(tags, number), Unsubscribe(number),
        Clip(name, rate, planes), File(name, path), Unsupplied(name, cause),
        Input { name, on, rate, is_stereo, number }, Push(number, frames, was_full), CloseInput(number),
    }
    News {
        Log(level, message), Fetch(address), Ready, Busy, Closed, State(state),
        Sound(number, timeline), SoundDone(number), Progress(number, fraction),
        Notice(number, notice), NoticesDropped(number, count), Input(number, played), InputClosed(number),
        Voices(voices), Shapes(shapes), Buses(buses), Geometry(version, triangles),
    }
}

/// All that a message holds.
pub(super) fn read<T: Wire>(mut message: &[u8]) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || (!message.is_empty()).then(|| T::take(&mut message)))
}
