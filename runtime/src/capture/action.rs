//! One line of a capture, but for its time.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tagtone_registry::{Mode, Tag};

use crate::command::{BlocksChange, Command, Pose};
use crate::fire::firing::Firing;
use crate::fire::sound::SoundChange;
use crate::limits;

type Point = Option<[f32; 3]>;

/// A list of strings, or one.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a list of strings")]
pub(crate) enum Words {
    Many(Vec<String>),
    One(String),
}

/// An emitter's number, which the game may have given as a negative one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a whole number")]
pub(crate) enum Emitter {
    Unsigned(u64),
    Signed(i64),
}

/// A locale, or `false` for that of the voices.
#[derive(Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a locale in quotes, or `false` for that of the voices"
)]
pub(crate) enum Subtitles {
    Locale(String),
    Own(bool),
}

/// A place, or `false` for none.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected `[x, y, z]`, or `false` for no focus")]
pub(crate) enum Focus {
    At([f32; 3]),
    Has(bool),
}

/// Every field may be left out, and is left out when it is none.
macro_rules! fields {
    ($($name:ident { $($field:ident: $Field:ty),* })*) => {$(
        #[derive(Debug, Default, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $field: $Field),*
        }
    )*};
}

fields! {
    EventFields {
        tags: Option<Words>, id: Option<String>, with: Option<Words>, at: Point, on: Option<Emitter>,
        sub: Option<u32>, line: Option<String>, params: Option<BTreeMap<String, f32>>, handle: Option<u64>
    }
    SoundFields {
        handle: Option<u64>, paused: Option<bool>, seek: Option<f64>, params: Option<BTreeMap<String, f32>>,
        stop: Option<bool>
    }
    SuspendFields { suspended: Option<bool> }
    ListenerFields {
        index: Option<u64>, at: Point, facing: Point, up: Point, velocity: Point, focus: Option<Focus>,
        remove: Option<bool>
    }
    EmitterFields { on: Option<Emitter>, at: Point, facing: Point, up: Point, velocity: Point, tags: Option<Words> }
    DespawnFields { on: Option<Emitter> }
    ContextFields { tags: Option<Words>, add: Option<Words>, remove: Option<Words> }
    ParamFields { name: Option<String>, value: Option<f32>, on: Option<Emitter> }
    BusFields {
        name: Option<String>, volume_db: Option<f32>, muted: Option<bool>, paused: Option<bool>,
        speed: Option<f32>, stop: Option<bool>
    }
    GeometryFields {
        name: Option<String>, material: Option<String>, vertices: Option<Vec<[f32; 3]>>,
        triangles: Option<Vec<[u32; 3]>>, transform: Option<[f32; 16]>, open: Option<f32>,
        remove: Option<bool>
    }
    NameFields { name: Option<String> }
    LocaleFields { name: Option<String>, subtitles: Option<Subtitles> }
    BlocksFields {
        on: Option<Emitter>, tags: Option<Words>, id: Option<String>, add: Option<Vec<[f32; 3]>>,
        remove: Option<Vec<[f32; 3]>>
    }
    PackFields { paths: Option<Words> }
    NoFields {}
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub(crate) enum Action {
    Fire(EventFields),
    Start(EventFields),
    Update(EventFields),
    Stop(EventFields),
    Dismiss(EventFields),
    Sound(SoundFields),
    Suspend(SuspendFields),
    Listener(ListenerFields),
    Layout(NameFields),
    Emitter(EmitterFields),
    Despawn(DespawnFields),
    Context(ContextFields),
    Param(ParamFields),
    Bus(BusFields),
    Geometry(GeometryFields),
    Level(NameFields),
    Trigger(NameFields),
    Locale(LocaleFields),
    Blocks(BlocksFields),
    Packs(PackFields),
    End(NoFields),
}

fn words(tags: &[Tag]) -> Option<Words> {
    Some(Words::Many(tags.iter().map(Tag::to_string).collect()))
}

/// JSON has no NaN or infinity. A mesh refuses this number just the same.
fn writable(coordinate: f32) -> f32 {
    if coordinate.is_finite() {
        coordinate
    } else {
        1e30
    }
}

impl From<&Firing> for EventFields {
    fn from(firing: &Firing) -> Self {
        let tags = firing.tags.iter().map(|tag| tag.name());
        let tags = tags
            .map(str::to_owned)
            .chain(firing.unknown_tags().map(str::to_owned));
        let params = firing
            .params
            .iter()
            .map(|(name, value)| (name.to_string(), *value));
        Self {
            tags: Some(Words::Many(tags.collect())),
            id: firing.id.map(|id| id.to_string()),
            with: words(&firing.with).filter(|_| !firing.with.is_empty()),
            at: firing.at,
            on: firing.on.map(|on| Emitter::Unsigned(on.as_u64())),
            line: firing.line.as_deref().map(str::to_owned),
            sub: Some(firing.sub).filter(|&sub| sub != 0),
            params: (!firing.params.is_empty()).then(|| params.collect()),
            handle: firing.handle,
        }
    }
}

impl Action {
    pub fn of_event(firing: &Firing) -> Self {
        let fields = firing.into();
        match firing.mode {
            Mode::Start => Self::Start(fields),
            Mode::Update => Self::Update(fields),
            Mode::Stop => Self::Stop(fields),
            _ => Self::Fire(fields),
        }
    }

    /// None for events, packets and blocks, and for commands that do not change what is heard.
    pub fn of_command(command: &Command) -> Option<Self> {
        let number = |emitter: &crate::EmitterId| Some(Emitter::Unsigned(emitter.as_u64()));
        Some(match command {
            &Command::Listener(index, pose) => Self::Listener(ListenerFields {
                index: (index > 0).then_some(index.into()),
                at: pose.at,
                facing: pose.facing,
                up: pose.up,
                velocity: pose.velocity,
                focus: pose
                    .focus
                    .map(|focus| focus.map_or(Focus::Has(false), Focus::At)),
                remove: None,
            }),
            &Command::Listeners(count) if count < limits::LISTENERS => {
                Self::Listener(ListenerFields {
                    index: Some(count.max(1) as u64),
                    remove: Some(true),
                    ..Default::default()
                })
            }
            Command::Layout(layout) => Self::Layout(NameFields {
                name: Some(layout.to_string()),
            }),
            Command::Emitter(
                on,
                Pose {
                    at,
                    facing,
                    up,
                    velocity,
                    ..
                },
            ) => Self::Emitter(EmitterFields {
                on: number(on),
                at: *at,
                facing: *facing,
                up: *up,
                velocity: *velocity,
                tags: None,
            }),
            Command::EmitterTags(on, tags) => Self::Emitter(EmitterFields {
                on: number(on),
                tags: words(tags),
                ..Default::default()
            }),
            Command::Sound(handle, change, _) => {
                let mut fields = SoundFields {
                    handle: Some(*handle),
                    ..Default::default()
                };
                match change.as_ref()? {
                    SoundChange::Seek(seconds) => fields.seek = Some(*seconds),
                    SoundChange::Paused(is_paused) => fields.paused = Some(*is_paused),
                    SoundChange::Param(name, value) => {
                        fields.params = Some([(name.to_string(), *value)].into())
                    }
                    SoundChange::Stop => fields.stop = Some(true),
                }
                Self::Sound(fields)
            }
            &Command::Suspend(is_suspended) => Self::Suspend(SuspendFields {
                suspended: Some(is_suspended),
            }),
            Command::Despawn(on) => Self::Despawn(DespawnFields { on: number(on) }),
            Command::Context(tags) => Self::Context(ContextFields {
                tags: words(tags),
                ..Default::default()
            }),
            &Command::ContextTag(tag, is_on) => Self::Context(ContextFields {
                tags: None,
                add: words(&[tag]).filter(|_| is_on),
                remove: words(&[tag]).filter(|_| !is_on),
            }),
            Command::Param(change) => Self::Param(ParamFields {
                name: Some(change.name.to_string()),
                value: Some(change.value?),
                on: change.on.as_ref().and_then(number),
            }),
            Command::Bus(name, change) => Self::Bus(BusFields {
                name: Some(name.to_string()),
                volume_db: change.volume.map(|volume| volume.0),
                muted: change.muted,
                paused: change.paused,
                speed: change.speed,
                stop: change.stop.then_some(true),
            }),
            Command::Geometry(name, change) => Self::Geometry(GeometryFields {
                name: Some(name.to_string()),
                material: change.material.clone(),
                vertices: change
                    .vertices
                    .as_ref()
                    .map(|vertices| vertices.iter().map(|vertex| vertex.map(writable)).collect()),
                triangles: change.triangles.as_deref().map(<[_]>::to_vec),
                transform: change.transform,
                open: change.open,
                remove: change.remove.then_some(true),
            }),
            Command::Level(name, _) => Self::Level(NameFields {
                name: Some(name.clone()),
            }),
            Command::Trigger(name) => Self::Trigger(NameFields {
                name: Some(name.clone()),
            }),
            Command::Locale(change, _) => Self::Locale(LocaleFields {
                name: change.voices.clone(),
                subtitles: change.subtitles.as_deref().map(|name| match name {
                    "" => Subtitles::Own(false),
                    name => Subtitles::Locale(name.to_owned()),
                }),
            }),
            Command::Packs(paths) => Self::of_packs(paths),
            // A capture with no `end` finishes at its last line. This one changes nothing else.
            Command::Finish => Self::Listener(ListenerFields::default()),
            Command::Close => Self::End(NoFields {}),
            _ => return None,
        })
    }

    pub fn of_blocks(firing: &Firing, change: &BlocksChange) -> Self {
        let list = |blocks: &[[f32; 3]]| (!blocks.is_empty()).then(|| blocks.to_vec());
        Self::Blocks(BlocksFields {
            on: firing.on.map(|on| Emitter::Unsigned(on.as_u64())),
            tags: words(&firing.tags),
            id: firing.id.map(|id| id.to_string()),
            add: list(&change.add),
            remove: list(&change.remove),
        })
    }

    pub fn of_packs(paths: &[PathBuf]) -> Self {
        let paths = paths.iter().map(|path| path.to_string_lossy().into_owned());
        Self::Packs(PackFields {
            paths: Some(Words::Many(paths.collect())),
        })
    }
}
