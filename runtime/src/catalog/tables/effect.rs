//! The keys of an effect.

use std::sync::Arc;

use super::TagSet;
use super::numbers::Numbers;
use super::values::{Curve, Input, Paths, strings};
use crate::assets::files::Template;
use crate::catalog::data::Data;
use crate::catalog::read::{Key, Named, Refusal, Shape, Value, table};
use crate::diagnostic::did_you_mean;
use crate::effect::{KINDS, Kind};
use crate::units::Seconds;

table! {
    struct EffectKeys {
        ..values: ValueKeys;
        /// What it is. "game:NAME" is an effect that the game supplies.
        r#type: Key<EffectType>,
        /// The bus whose sound a compressor listens to, in place of its own.
        sidechain: Key<Option<Arc<str>>>,
        /// A convolution's impulse response: a mono or stereo file.
        response: Key<ResponsePath>,
        /// Values that apply while the context has the named tags.
        when: Named<TagSet, EffectWhenKeys>,
        /// Curves: `by.param.NAME.KEY = [[x, y], ..]`.
        by: EffectInputKeys,
    }
}

table! {
    struct ValueKeys {
        ..numbers: Numbers<Input>;
        /// The numbers of an effect of the game's.
        set: Named<String, Key<Input>>,
    }
}

table! {
    struct EffectWhenKeys {
        ..values: ValueKeys;
        /// Seconds that the change takes, either way.
        fade: Key<Seconds>,
    }
}

table! {
    struct EffectInputKeys {
        /// Curves over a param of the whole game. Each stands in place of its number.
        param: Named<String, EffectCurveKeys>,
    }
}

table! {
    struct EffectCurveKeys {
        ..numbers: Numbers<Option<Curve<Input>>>;
        /// Curves for the numbers of an effect of the game's.
        set: Named<String, Key<Option<Curve<Input>>>>,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EffectType {
    /// An index into [`KINDS`].
    BuiltIn(usize),
    Game(Arc<str>),
}

impl EffectType {
    pub fn kind(&self) -> Option<&'static Kind> {
        match *self {
            Self::BuiltIn(index) => Some(&KINDS[index]),
            Self::Game(_) => None,
        }
    }
}

const NAMES: [&str; KINDS.len()] = {
    let (mut names, mut at) = ([""; _], 0);
    while at < KINDS.len() {
        names[at] = KINDS[at].name;
        at += 1;
    }
    names
};

impl Value for EffectType {
    const SHAPE: Shape = Shape::Either(&Shape::Choice(&NAMES), &Shape::Text("`game:NAME`"));

    fn read(data: &Data) -> Result<Self, Refusal> {
        let word = data.as_str().ok_or(Refusal::Type)?.trim();
        if let Some(name) = word
            .strip_prefix("game:")
            .map(str::trim)
            .filter(|name| !name.is_empty())
        {
            return Ok(Self::Game(name.into()));
        }
        let spelled = word.to_lowercase().replace([' ', '-', '_'], "");
        let index = NAMES
            .iter()
            .position(|name| name.replace('_', "") == spelled);
        index
            .map(Self::BuiltIn)
            .ok_or_else(|| match did_you_mean(word, NAMES) {
                Some(meant) => Refusal::Because(
                    format!("is unknown: {meant}"),
                    "an effect of the game's is \"game:NAME\"",
                ),
                None => Refusal::Type,
            })
    }
}

/// One sound file, from the catalog's folder.
#[derive(Clone, Debug)]
pub(crate) struct ResponsePath(pub String);

impl Value for ResponsePath {
    const SHAPE: Shape = Shape::Text("a file");

    fn read(data: &Data) -> Result<Self, Refusal> {
        data.as_str().ok_or(Refusal::Type)?;
        let path = Paths::read(data)?.0.concat();
        let is_no_file = path.contains(['*', '?'])
            || Template::is_one(&path)
            || ["builtin:", "game:"]
                .iter()
                .any(|start| path.starts_with(start));
        match is_no_file {
            true => Err(Refusal::because(
                "must be one file",
                "name a mono or stereo sound file, with no `*` and no braces",
            )),
            false => Ok(Self(path)),
        }
    }
}

/// The names of a bus's effects.
#[derive(Clone, Debug)]
pub(crate) struct EffectNames(pub Vec<String>);

impl Value for EffectNames {
    const SHAPE: Shape = Shape::Either(
        &Shape::List(&Shape::Text("an effect's name")),
        &Shape::Text("an effect's name"),
    );

    fn read(data: &Data) -> Result<Self, Refusal> {
        if *data == Data::Bool(false) {
            return Err(Refusal::because("cannot be `false`", "for none write `[]`"));
        }
        Ok(Self(
            strings(data)?
                .into_iter()
                .map(|name| name.trim().to_owned())
                .collect(),
        ))
    }
}
