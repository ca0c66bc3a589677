//! What a game can do. There are few of each thing, so that steps meet.

use proptest::prelude::*;
use proptest::sample::select;

pub const SHIPS: [u8; 2] = [1, 2];
pub const BUSES: [&str; 4] = ["master", "game", "music", "undeclared"];
/// Along the X axis. Those in one ten are neighbours.
pub const BLOCKS: [u8; 4] = [0, 1, 20, 21];

/// The written tag, and what its rule is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Has a `play_on_stop`, and another file with `METAL`.
    Beam,
    Streamed,
    Layered,
    /// Two at once.
    Limited,
    /// Unbound without the pack.
    InThePack,
    NotLooping,
    Broken,
    Generated,
    /// One at a time for each emitter, and another line in place of `METAL`.
    Spoken,
    /// The same, but it does not loop, gives up waiting, and is a stinger.
    Barked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub kind: Kind,
    pub on: Option<u8>,
    pub sub: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Fire,
    Start,
    Update,
    Stop,
}

/// What is done through a handle.
#[derive(Clone, Copy, Debug)]
pub enum Handling {
    Seek(f32),
    Param(f32),
    /// For so many frames.
    Pause(usize),
    Stop,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Starts a loop, or finds it, with `audio_play!`.
    Handle(Key, Handling),
    /// For so many frames.
    Suspend(usize),
    StopBus(&'static str),
    /// With whether it has `METAL`, and a number for its place and its param.
    Event(Verb, Key, bool, Option<f32>),
    /// The same on a server, whose packets arrive at once.
    Remote(Verb, Key, Option<f32>),
    RemoteDespawn(u8),
    /// The server sends all its running loops.
    Join,
    /// An earlier packet comes again.
    Repeat(prop::sample::Index),
    Disconnect,
    Listener(f32),
    /// The listeners after the first.
    Others(Vec<f32>),
    Layout(&'static str),
    Emitter(u8, f32),
    EmitterTags(u8, bool),
    Despawn(u8),
    Combat(bool),
    Volume(&'static str, f32),
    Speed(&'static str, f32),
    Param(Option<u8>, f32),
    Mute(&'static str, bool),
    Pause(&'static str, bool),
    Wall(f32),
    OpenWall(f32),
    MoveWall(f32),
    RemoveWall,
    Level(&'static str),
    Trigger(&'static str),
    Block(u8, u8, bool),
    Pack(bool),
    Locale(&'static str),
    Subtitles(Option<&'static str>),
    Preload,
    Together(Vec<Step>),
    Render(usize),
    /// Lets every fade end, and compares the engine with the model.
    Compare,
}

fn number() -> impl Strategy<Value = f32> {
    prop_oneof![
        6 => -8.0_f32..8.0,
        2 => -200.0_f32..200.0,
        1 => select(&[0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 1e-40]),
    ]
}

fn event() -> impl Strategy<Value = (Verb, Key, Option<f32>)> {
    use Kind::*;
    use Verb::*;
    let verbs = select(&[Fire, Start, Start, Start, Update, Stop, Stop]);
    let kinds = select(&[
        Beam, Beam, Beam, Streamed, Layered, Limited, Limited, InThePack, NotLooping, Broken,
        Generated, Spoken, Spoken, Barked,
    ]);
    let places = select(&[(None, 0), (Some(1), 0), (Some(1), 1), (Some(2), 0)]);
    (verbs, kinds, places, prop::option::of(number())).prop_map(|(verb, kind, (on, sub), value)| {
        // A one-shot would count against the limit for as long as it lasts, and the model has no clock.
        // The generator never ends.
        let verb = if matches!((verb, kind), (Fire, Limited | Generated | Spoken)) {
            Start
        } else {
            verb
        };
        (verb, Key { kind, on, sub }, value)
    })
}

fn command() -> impl Strategy<Value = Step> {
    let (ship, bus, flag) = (|| select(&SHIPS), || select(&BUSES), any::<bool>);
    prop_oneof![
        24 => (event(), flag()).prop_map(|((verb, key, value), is_metal)| {
            Step::Event(verb, key, is_metal, value)
        }),
        12 => event().prop_map(|(verb, key, value)| Step::Remote(verb, key, value)),
        1 => ship().prop_map(Step::RemoteDespawn),
        1 => Just(Step::Join),
        2 => any::<prop::sample::Index>().prop_map(Step::Repeat),
        1 => Just(Step::Disconnect),
        2 => number().prop_map(Step::Listener),
        1 => prop::collection::vec(number(), 0..5).prop_map(Step::Others),
        1 => select(&["stereo", "headphones", "headphones", "mono", "7.1"]).prop_map(Step::Layout),
        3 => (ship(), number()).prop_map(|(ship, x)| Step::Emitter(ship, x)),
        1 => (ship(), flag()).prop_map(|(ship, is_wood)| Step::EmitterTags(ship, is_wood)),
        2 => ship().prop_map(Step::Despawn),
        2 => flag().prop_map(Step::Combat),
        1 => (bus(), number()).prop_map(|(bus, volume)| Step::Volume(bus, volume)),
        1 => (bus(), 1.0..5.0_f32).prop_map(|(bus, speed)| Step::Speed(bus, speed)),
        1 => (prop::option::of(ship()), number()).prop_map(|(on, value)| Step::Param(on, value)),
        1 => (bus(), flag()).prop_map(|(bus, is_on)| Step::Mute(bus, is_on)),
        3 => (bus(), prop::bool::weighted(0.3)).prop_map(|(bus, is_on)| Step::Pause(bus, is_on)),
        1 => number().prop_map(Step::Wall),
        1 => number().prop_map(Step::OpenWall),
        1 => number().prop_map(Step::MoveWall),
        1 => Just(Step::RemoveWall),
        2 => select(&["cave", "cave", "field", "missing", ""]).prop_map(Step::Level),
        3 => select(&["hum", "siren", "drip", "missing"]).prop_map(Step::Trigger),
        5 => (ship(), select(&BLOCKS), prop::bool::weighted(0.6))
            .prop_map(|(ship, x, is_added)| Step::Block(ship, x, is_added)),
        2 => flag().prop_map(Step::Pack),
        3 => select(&["en", "fr", "fr-CA", "unknown", ""]).prop_map(Step::Locale),
        1 => select(&[None, Some("en"), Some("fr")]).prop_map(Step::Subtitles),
        1 => Just(Step::Preload),
        1 => bus().prop_map(Step::StopBus),
    ]
}

fn handling() -> impl Strategy<Value = Step> {
    let kinds = select(&[Kind::Beam, Kind::Streamed, Kind::Layered, Kind::Generated]);
    let handling = prop_oneof![
        number().prop_map(Handling::Seek),
        number().prop_map(Handling::Param),
        (0_usize..1_000).prop_map(Handling::Pause),
        Just(Handling::Stop),
    ];
    (kinds, select(&SHIPS), handling).prop_map(|(kind, ship, handling)| {
        let (on, sub) = (Some(ship), 0);
        Step::Handle(Key { kind, on, sub }, handling)
    })
}

pub fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        30 => command(),
        2 => prop::collection::vec(command(), 0..4).prop_map(Step::Together),
        6 => (1_usize..1_500).prop_map(Step::Render),
        2 => Just(Step::Compare),
        1 => (0_usize..3_000).prop_map(Step::Suspend),
        3 => handling(),
    ]
}
