//! Turns one line of a capture into the engine's commands.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use tagtone_registry::dump::Dump;
use tagtone_registry::{Mode, SiteId, Tag};

use super::action::{Action, Emitter, EventFields, Focus, ListenerFields, Subtitles, Words};
use crate::catalog::tables::TagSet;
use crate::command::{
    BlocksChange, BusChange, Command, GeometryChange, LocaleChange, ParamChange, Pose, Progress,
};
use crate::diagnostic::{Error, did_you_mean};
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::fire::sound::SoundChange;
use crate::limits;
use crate::units::{Decibels, Seconds};

/// What is wrong with a line.
pub(super) struct Fault {
    pub cause: String,
    pub mend: Option<String>,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            mend: None,
        }
    }

    pub fn help(mut self, mend: impl Into<String>) -> Self {
        self.mend = Some(mend.into());
        self
    }
}

fn listener(fields: ListenerFields) -> Result<Command, Fault> {
    let (index, last) = (fields.index.unwrap_or(0), limits::LISTENERS as u64 - 1);
    if index > last {
        return Err(Fault::new(format!("`index` cannot be {index}"))
            .help(format!("the listeners are 0 to {last}")));
    } else if fields.remove == Some(true) {
        let first = || {
            Fault::new("the first listener cannot be removed").help("give the `index` of another")
        };
        return (index > 0)
            .then_some(Command::Listeners(index as usize))
            .ok_or_else(first);
    }
    let focus = match fields.focus {
        Some(Focus::Has(true)) => {
            return Err(
                Fault::new("`focus` cannot be `true`").help("it takes `[x, y, z]`, or `false`")
            );
        }
        Some(Focus::Has(false)) => Some(None),
        Some(Focus::At(at)) => Some(Some(at)),
        None => None,
    };
    let ListenerFields {
        at,
        facing,
        up,
        velocity,
        ..
    } = fields;
    Ok(Command::Listener(
        index as u8,
        Pose {
            at,
            facing,
            up,
            velocity,
            focus,
        },
    ))
}

pub(super) fn parse(mut fields: Map<String, Value>) -> Result<(Seconds, Action), Fault> {
    let time = match fields.remove("t") {
        None => Err(Fault::new("`t` is missing")),
        Some(t) => t
            .as_f64()
            .filter(|t| *t >= 0.0)
            .ok_or_else(|| Fault::new(format!("`t` cannot be {t}"))),
    };
    let time =
        time.map_err(|fault| fault.help("it is the seconds from the start, without quotes"))?;
    match fields.get_mut("do") {
        Some(Value::String(verb)) => *verb = verb.trim().to_ascii_lowercase(),
        _ => {
            let fault = Fault::new("`do` is missing, or is not a word in quotes");
            return Err(fault.help("it names the command, as in `\"do\": \"fire\"`"));
        }
    }
    // Some programs write every number with a point.
    for key in ["on", "sub", "triangles", "handle", "index"] {
        fields.get_mut(key).into_iter().for_each(drop_points);
    }
    match Action::deserialize(&fields) {
        Ok(action) => Ok((Seconds(time), action)),
        Err(error) => Err(blame(&fields).unwrap_or_else(|| Fault::new(error.to_string()))),
    }
}

fn drop_points(value: &mut Value) {
    let number = value.as_f64();
    if let Some(whole) = number.filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
        *value = (whole as i64).into();
    } else if let Value::Array(items) = value {
        items.iter_mut().for_each(drop_points);
    }
}

/// Finds the field that is wrong by trying each alone: serde's error does not name it.
fn blame(fields: &Map<String, Value>) -> Option<Fault> {
    let verb = ("do", &fields["do"]);
    let mut all = [verb]
        .into_iter()
        .chain(fields.iter().map(|(key, value)| (&**key, value)));
    all.find_map(|(key, value)| {
        let try_alone = |value: &Value| {
            let alone = [verb, (key, value)].map(|(key, value)| (key.to_owned(), value.clone()));
            Action::deserialize(Map::from_iter(alone)).err()
        };
        let error = try_alone(value)?.to_string();
        if !error.starts_with("unknown ") {
            let expected = match key {
                "at" | "facing" | "up" | "velocity" => "three numbers, `[x, y, z]`",
                "volume_db" | "value" | "speed" | "seek" => "a number",
                "add" | "remove" if verb.1 == "context" => "a list of tags",
                "open" => "a number from 0, closed, to 1",
                "transform" => "16 numbers in one list: a matrix, column by column",
                "triangles" => {
                    "a list of triangles, each three indices into `vertices` from 0: `[[0, 1, 2]]`"
                }
                "remove" if verb.1 == "geometry" => "`true` or `false`",
                "vertices" | "add" | "remove" => "a list of positions, `[[x, y, z], ..]`",
                "sub" | "handle" => "a whole number that is not negative",
                "params" => "an object of numbers, such as `{\"charge\": 0.7}`",
                _ => error.rsplit("expected ").next()?,
            };
            // A mesh has thousands of items, so the wrong one is named.
            let is_list = |value: &Value| try_alone(&Value::Array(vec![value.clone()])).is_none();
            let items = value
                .as_array()
                .filter(|_| expected.starts_with("a list of"));
            let items = items.filter(|items| items.iter().any(is_list));
            let wrong = items
                .into_iter()
                .flatten()
                .enumerate()
                .find(|(_, item)| !is_list(item));
            let cause = match wrong {
                Some((index, item)) => format!("`{key}[{index}]` cannot be {}", brief(item)),
                None => format!("`{key}` cannot be {}", brief(value)),
            };
            return Some(Fault::new(cause).help(format!("it takes {expected}")));
        }
        let word = if key == "do" { value.as_str()? } else { key };
        let listed = error
            .rsplit_once("`, expected ")
            .map_or("", |parts| parts.1);
        let known: Vec<_> = listed.split('`').skip(1).step_by(2).collect();
        let all = || (!known.is_empty()).then(|| format!("it takes `{}`", known.join("`, `")));
        Some(Fault {
            cause: match key {
                "do" => format!("unknown command `{word}`"),
                _ => format!("`{}` has no field `{key}`", verb.1.as_str()?),
            },
            mend: did_you_mean(word, known.iter().copied()).or_else(all),
        })
    })
}

fn brief(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}..", &text[..end]),
        None => text,
    }
}

/// A pack that is not found from the working directory is looked for in `folder`.
pub(super) fn commands(
    action: Action,
    sites: Option<&Dump>,
    folder: &Path,
) -> Result<Vec<Command>, Fault> {
    let needs = |field: &str| Fault::new(format!("`{field}` is missing"));
    let event =
        |mode, fields| Ok::<_, Fault>(Command::Firing(Box::new(firing(mode, fields, sites)?)));
    let command = match action {
        Action::Fire(fields) => event(Mode::Once, fields)?,
        Action::Start(fields) => event(Mode::Start, fields)?,
        Action::Update(fields) => event(Mode::Update, fields)?,
        Action::Stop(fields) => event(Mode::Stop, fields)?,
        Action::Dismiss(fields) => Command::Dismiss(Box::new(firing(Mode::Stop, fields, sites)?)),
        Action::Sound(fields) => {
            let handle = fields.handle.ok_or_else(|| needs("handle"))?;
            let params = fields.params.into_iter().flatten();
            let changes = (params.map(|(name, value)| SoundChange::Param(name.into(), value)))
                .chain(fields.paused.map(SoundChange::Paused))
                .chain(fields.seek.map(SoundChange::Seek))
                .chain(fields.stop.filter(|&stop| stop).map(|_| SoundChange::Stop));
            return Ok(changes
                .map(|change| Command::Sound(handle, Some(change), None))
                .collect());
        }
        Action::Suspend(fields) => {
            Command::Suspend(fields.suspended.ok_or_else(|| needs("suspended"))?)
        }
        Action::Listener(fields) => listener(fields)?,
        Action::Layout(fields) => {
            let layout = fields.name.ok_or_else(|| needs("name"))?.parse();
            Command::Layout(layout.map_err(|error: Error| {
                let error = &error.diagnostics()[0];
                Fault::new(error.message()).help(error.mends().concat())
            })?)
        }
        Action::Emitter(fields) => {
            let on = fields.on.ok_or_else(|| needs("on"))?.into();
            let pose = Pose {
                at: fields.at,
                facing: fields.facing,
                up: fields.up,
                velocity: fields.velocity,
                focus: None,
            };
            let tags = fields.tags.map(tags).transpose()?;
            let pose =
                (tags.is_none() || pose != Pose::default()).then_some(Command::Emitter(on, pose));
            let tags = tags.map(|tags| Command::EmitterTags(on, tags.into()));
            return Ok(pose.into_iter().chain(tags).collect());
        }
        Action::Despawn(fields) => Command::Despawn(fields.on.ok_or_else(|| needs("on"))?.into()),
        Action::Context(fields) => {
            let all = fields.tags.map(tags).transpose()?;
            let mut commands = Vec::from_iter(all.map(|all| Command::Context(all.into())));
            for (words, is_on) in [(fields.remove, false), (fields.add, true)] {
                let tags = words.map(tags).transpose()?.into_iter().flatten();
                commands.extend(tags.map(|tag| Command::ContextTag(tag, is_on)));
            }
            return Ok(commands);
        }
        Action::Param(fields) => Command::Param(ParamChange {
            on: fields.on.map(EmitterId::from),
            name: fields.name.ok_or_else(|| needs("name"))?.trim().into(),
            value: Some(fields.value.ok_or_else(|| needs("value"))?),
        }),
        Action::Bus(fields) => {
            let change = BusChange {
                volume: fields.volume_db.map(Decibels),
                muted: fields.muted,
                paused: fields.paused,
                speed: fields.speed,
                stop: fields.stop.unwrap_or(false),
            };
            Command::Bus(
                fields.name.ok_or_else(|| needs("name"))?.trim().into(),
                change,
            )
        }
        Action::Geometry(fields) => {
            let change = GeometryChange {
                material: fields.material,
                vertices: fields.vertices.map(Into::into),
                triangles: fields.triangles.map(Into::into),
                transform: fields.transform,
                open: fields.open,
                remove: fields.remove.unwrap_or(false),
            };
            Command::Geometry(
                fields.name.ok_or_else(|| needs("name"))?.trim().into(),
                change,
            )
        }
        Action::Level(fields) => {
            let missing = || needs("name").help("to leave no level loaded, write `\"name\": \"\"`");
            Command::Level(fields.name.ok_or_else(missing)?, Progress::new())
        }
        Action::Trigger(fields) => {
            Command::Trigger(fields.name.ok_or_else(|| needs("name"))?.trim().into())
        }
        Action::Locale(fields) => {
            let subtitles = match fields.subtitles {
                None if fields.name.is_none() => return Err(needs("name")),
                None => None,
                Some(Subtitles::Locale(name)) => Some(name),
                Some(Subtitles::Own(false)) => Some(String::new()),
                Some(Subtitles::Own(true)) => {
                    return Err(Fault::new("`subtitles` cannot be true")
                        .help("it takes a locale in quotes, or `false` for that of the voices"));
                }
            };
            Command::Locale(
                LocaleChange {
                    voices: fields.name,
                    subtitles,
                },
                Progress::new(),
            )
        }
        Action::Blocks(fields) => {
            let on = Some(fields.on.ok_or_else(|| needs("on"))?);
            let event = EventFields {
                on,
                tags: fields.tags,
                id: fields.id,
                ..EventFields::default()
            };
            let change = BlocksChange {
                add: fields.add.unwrap_or_default().into(),
                remove: fields.remove.unwrap_or_default().into(),
            };
            Command::BlocksAs(Box::new(firing(Mode::Start, event, sites)?), change)
        }
        Action::Packs(fields) => {
            let Some(paths) = fields.paths else {
                return Ok(Vec::new());
            };
            let find = |path: String| {
                let path = path.replace('\\', "/");
                let beside = Some(folder.join(&path)).filter(|beside| beside.exists());
                beside
                    .filter(|_| !Path::new(&path).exists())
                    .unwrap_or(path.into())
            };
            Command::Packs(paths.into_vec().into_iter().map(find).collect())
        }
        Action::End(_) => return Ok(Vec::new()),
    };
    Ok(vec![command])
}

fn firing(mode: Mode, fields: EventFields, sites: Option<&Dump>) -> Result<Firing, Fault> {
    let id = fields
        .id
        .as_ref()
        .map(|id| id.parse().unwrap_or_else(|_| SiteId::named(id)));
    let mut written = fields.tags.map(tags).transpose()?.unwrap_or_default();
    if written.is_empty() {
        let (name, id) = fields.id.zip(id).ok_or_else(|| {
            Fault::new("an event needs `tags` or an `id`").help("add `\"tags\": [\"GUI\", \"OK\"]`")
        })?;
        let first = sites.and_then(|dump| dump.sites.get(&id)).ok_or_else(|| {
            Fault::new(format!(
                "the site `{name}` is not in events.toml, so its tags are unknown"
            ))
            .help("give `tags` too, or run `tagtone dump`")
        })?;
        let site = first.and_namesakes().find(|site| site.mode == mode);
        written.clone_from(&site.unwrap_or(first).tags);
    }
    if fields.handle.is_some() && !matches!(mode, Mode::Once | Mode::Start) {
        return Err(Fault::new("only `fire` and `start` take a `handle`")
            .help("`\"do\": \"sound\"` finds a sound by it"));
    }
    let params = fields.params.unwrap_or_default().into_iter();
    if params.len() > limits::PARAMS {
        return Err(Fault::new(format!(
            "a sound has at most {} params",
            limits::PARAMS
        )));
    }
    Ok(Firing {
        id,
        with: fields
            .with
            .map(tags)
            .transpose()?
            .unwrap_or_default()
            .into(),
        line: fields.line.filter(|line| !line.is_empty()).map(Into::into),
        at: fields.at,
        on: fields.on.map(EmitterId::from),
        sub: fields.sub.unwrap_or(0),
        handle: fields.handle,
        params: params.map(|(name, value)| (name.into(), value)).collect(),
        ..Firing::bare(mode, &written)
    })
}

fn tags(words: Words) -> Result<Vec<Tag>, Fault> {
    match words.into_vec().join(" ").trim() {
        "" => Ok(Vec::new()),
        text => Ok(TagSet::parse(text).map_err(Fault::new)?.to_vec()),
    }
}

impl Words {
    fn into_vec(self) -> Vec<String> {
        match self {
            Self::Many(words) => words,
            Self::One(word) => vec![word],
        }
    }
}

impl From<Emitter> for EmitterId {
    fn from(emitter: Emitter) -> Self {
        match emitter {
            Emitter::Unsigned(number) => number.into(),
            Emitter::Signed(number) => number.into(),
        }
    }
}
