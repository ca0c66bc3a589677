//! The kinds of value that keys hold.

use std::sync::Arc;

use tagtone_registry::MAX_TAGS;

use super::TagSet;
use crate::assets::files::{Index, Template};
use crate::assets::media::LoopRegion;
use crate::catalog::data::Data;
use crate::catalog::read::{Refusal, Shape, Value};
use crate::limits;
use crate::units::{Decibels, Hertz, Seconds, Semitones};

/// A value that is one number.
pub(crate) trait Number: Value + Copy {
    fn number(self) -> f64;
}

/// These are not `f32`, since an hour of beats must add up to the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bpm(pub f64);
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beats(pub f64);
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bars(pub f64);

macro_rules! numbers {
    ($($(#[$doc:meta] new)? $name:ident($inner:ty): $min:literal to $max:literal $($unit:literal)?;)*) => {$(
        $(
            #[$doc]
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub(crate) struct $name(pub f32);
        )?

        impl Value for $name {
            const SHAPE: Shape = Shape::Number { min: $min, max: $max, unit: concat!($($unit)?) };

            fn read(data: &Data) -> Result<Self, Refusal> {
                let number = data.as_f64().ok_or(Refusal::Type)?;
                ($min..=$max).contains(&number).then_some(Self(number as $inner)).ok_or(Refusal::Range(number, &Self::SHAPE))
            }
        }

        impl Number for $name {
            fn number(self) -> f64 {
                self.0.into()
            }
        }
    )*};
}

numbers! {
    Decibels(f32): -200.0 to 60.0 "dB";
    Semitones(f32): -48.0 to 48.0 "st";
    Seconds(f64): 0.0 to 86_400.0 "s";
    Hertz(f32): 10.0 to 96_000.0 "Hz";
    Bpm(f64): 1.0 to 1000.0 "bpm";
    Beats(f64): 0.01 to 10_000.0 "beats";
    Bars(f64): 0.01 to 100_000.0 "bars";
    /// A share of a whole.
    new Share(f32): 0.0 to 1.0;
    /// From the left to the right.
    new Side(f32): -1.0 to 1.0;
    /// A multiplier.
    new Factor(f32): 0.0 to 1000.0 "×";
    /// A whole angle.
    new Degrees(f32): 0.0 to 360.0 "°";
    /// A length in the game's own units.
    new Distance(f32): 0.0 to 1e12;
    /// A length that is more than nothing, in the game's own units.
    new Scale(f32): 1e-6 to 1e6;
    /// Any value that a curve's input may take.
    new Input(f32): -1e12 to 1e12;
}

/// A whole number in a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Whole<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> Value for Whole<MIN, MAX> {
    const SHAPE: Shape = Shape::Integer { min: MIN, max: MAX };

    fn read(data: &Data) -> Result<Self, Refusal> {
        let number = data
            .as_f64()
            .filter(|number| number.fract() == 0.0)
            .ok_or(Refusal::Type)?;
        let is_in_range = (f64::from(MIN)..=f64::from(MAX)).contains(&number);
        is_in_range
            .then_some(Self(number as u32))
            .ok_or(Refusal::Range(number, &Self::SHAPE))
    }
}

impl Value for bool {
    const SHAPE: Shape = Shape::Bool;

    fn read(data: &Data) -> Result<Self, Refusal> {
        data.as_bool().ok_or(Refusal::Type)
    }
}

impl Value for Arc<str> {
    const SHAPE: Shape = Shape::Text("text");

    fn read(data: &Data) -> Result<Self, Refusal> {
        data.as_str().map(Self::from).ok_or(Refusal::Type)
    }
}

impl Value for Arc<Data> {
    const SHAPE: Shape = Shape::Free;

    fn read(data: &Data) -> Result<Self, Refusal> {
        matches!(data, Data::Table(_))
            .then(|| Self::new(data.clone()))
            .ok_or(Refusal::Type)
    }
}

/// A value that `false` clears.
impl<T: Value> Value for Option<T> {
    const SHAPE: Shape = Shape::Either(&T::SHAPE, &Shape::False);

    fn read(data: &Data) -> Result<Self, Refusal> {
        match data {
            Data::Bool(false) => Ok(None),
            _ => T::read(data).map(Some),
        }
    }
}

pub(super) fn items<const N: usize>(data: &Data) -> Result<&[Data; N], Refusal> {
    data.as_list()
        .and_then(|items| items.try_into().ok())
        .ok_or(Refusal::Type)
}

/// Two numbers, the lower first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span<T>(pub T, pub T);

impl<T: Number> Value for Span<T> {
    const SHAPE: Shape = Shape::Tuple("[low, high]", &[T::SHAPE, T::SHAPE]);

    fn read(data: &Data) -> Result<Self, Refusal> {
        let [low, high] = items(data)?;
        let (low, high) = (T::read(low)?, T::read(high)?);
        match low.number() <= high.number() {
            true => Ok(Self(low, high)),
            false => Err(Refusal::because(
                "must have the lower number first",
                "swap the two; a decimal takes a point, not a comma",
            )),
        }
    }
}

impl Value for LoopRegion {
    const SHAPE: Shape = Shape::Either(&Span::<Seconds>::SHAPE, &Shape::Choice(&["file"]));

    fn read(data: &Data) -> Result<Self, Refusal> {
        match data.as_str() {
            Some(word) if word.trim().eq_ignore_ascii_case("file") => Ok(Self::File),
            _ => Span::read(data).map(|Span(from, to)| Self::Between(from, to)),
        }
    }
}

/// A number, or the bounds of a random one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Random<T>(pub T, pub T);

impl<T: Number> Value for Random<T> {
    const SHAPE: Shape = Shape::Either(&T::SHAPE, &Span::<T>::SHAPE);

    fn read(data: &Data) -> Result<Self, Refusal> {
        match data {
            Data::List(_) => Span::read(data).map(|Span(low, high)| Self(low, high)),
            _ => T::read(data).map(|value| Self(value, value)),
        }
    }
}

impl<T: Number> Random<T> {
    /// The value a share `draw` of the way from the low bound to the high one.
    pub fn at(self, draw: f32) -> f64 {
        self.0.number() + (self.1.number() - self.0.number()) * f64::from(draw)
    }
}

/// How a sound fades as the listener leaves the emitter's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub inner: Degrees,
    pub outer: Degrees,
    pub outside: Decibels,
}

impl Value for Cone {
    const SHAPE: Shape = Shape::Tuple(
        "[inner, outer, outer_db]",
        &[Degrees::SHAPE, Degrees::SHAPE, Decibels::SHAPE],
    );

    fn read(data: &Data) -> Result<Self, Refusal> {
        let [inner, outer, outside] = items(data)?;
        let (inner, outer, outside) = (
            Degrees::read(inner)?,
            Degrees::read(outer)?,
            Decibels::read(outside)?,
        );
        match inner.0 <= outer.0 {
            true => Ok(Self {
                inner,
                outer,
                outside,
            }),
            false => Err(Refusal::because(
                "has an inner angle that is wider than the outer",
                "swap the two: it takes `[inner, outer, outer_db]`",
            )),
        }
    }
}

/// Straight lines between points, flat past the ends. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve<T>(Arc<[(Input, T)]>);

impl<T: Number> Value for Curve<T> {
    const SHAPE: Shape = Shape::List(&Shape::Tuple("[x, y]", &[Input::SHAPE, T::SHAPE]));

    fn read(data: &Data) -> Result<Self, Refusal> {
        let point = |point| items(point).and_then(|[x, y]| Ok((Input::read(x)?, T::read(y)?)));
        let points = data.as_list().ok_or(Refusal::Type)?.iter().map(point);
        let points = points.collect::<Result<Arc<[_]>, _>>()?;
        if points.is_empty() {
            return Err(Refusal::because(
                "needs at least one point",
                "`false` clears a curve",
            ));
        }
        match points.is_sorted_by(|a, b| a.0.0 <= b.0.0) {
            true => Ok(Self(points)),
            false => Err(Refusal::because(
                "must have its points in the order of rising x",
                "each point is `[x, y]`, where x is the input: put the lowest first",
            )),
        }
    }
}

impl<T: Number> Curve<T> {
    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|point| point.1.number())
    }

    pub fn at(&self, x: f32) -> f32 {
        let after = self.0.partition_point(|point| point.0.0 <= x);
        let (Input(x0), y0) = self.0[after.saturating_sub(1)];
        let (Input(x1), y1) = self.0[after.min(self.0.len() - 1)];
        let share = if x1 > x0 { (x - x0) / (x1 - x0) } else { 0.0 };
        Random(y0, y1).at(share) as f32
    }
}

pub(super) fn strings(data: &Data) -> Result<Vec<&str>, Refusal> {
    let items = data.as_list().unwrap_or(std::slice::from_ref(data));
    items
        .iter()
        .map(|item| item.as_str().ok_or(Refusal::Type))
        .collect()
}

/// Tidy paths and globs.
#[derive(Clone, Debug)]
pub(crate) struct Paths(pub Vec<String>);

impl Value for Paths {
    const SHAPE: Shape = Shape::Either(
        &Shape::Text("a file or glob"),
        &Shape::List(&Shape::Text("a file or glob")),
    );

    fn read(data: &Data) -> Result<Self, Refusal> {
        let tidy = |written: &str| {
            let path = Index::tidy(written);
            let (cause, mend) = if path.is_empty() {
                ("has an empty path", "for silence write `[]`")
            } else if path.len() > limits::PATH_BYTES {
                (
                    "has a path that is too long",
                    "give each file its own quotes, in a list",
                )
            } else if let Some(path) = Template::spelled(&path) {
                return Ok(path);
            } else {
                (
                    "has braces in a path, and they are reserved",
                    "list the files, or use `*`; braces are for `{locale}` and `{line}`",
                )
            };
            Err(Refusal::because(cause, mend))
        };
        if *data == Data::Bool(false) {
            return Err(Refusal::because(
                "cannot be `false`",
                "for silence write `[]`",
            ));
        }
        strings(data)?
            .into_iter()
            .map(tidy)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// The tags that stand in for a site's own.
#[derive(Clone, Debug)]
pub(crate) struct Retag(pub TagSet);

impl Value for Retag {
    const SHAPE: Shape = Shape::Either(&Shape::List(&Shape::Text("a tag")), &Shape::Text("tags"));

    fn read(data: &Data) -> Result<Self, Refusal> {
        let refuse = |cause| Refusal::Because(cause, "delete `retag` to use the tags in the code");
        let tags = TagSet::parse(&strings(data)?.join(" "))
            .map_err(|cause| refuse(format!("is wrong: {cause}")))?;
        match tags.len() <= MAX_TAGS {
            true => Ok(Self(tags)),
            false => Err(refuse(format!("has more than {MAX_TAGS} tags"))),
        }
    }
}

macro_rules! choices {
    ($(#[$doc:meta] $name:ident { $first:ident = $first_word:literal $(, $variant:ident = $word:literal)* })*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) enum $name {
            #[default]
            $first,
            $($variant),*
        }

        impl Value for $name {
            const SHAPE: Shape = Shape::Choice(&[$first_word $(, $word)*]);

            fn read(data: &Data) -> Result<Self, Refusal> {
                match &*data.as_str().ok_or(Refusal::Type)?.trim().to_lowercase() {
                    $first_word => Ok(Self::$first),
                    $($word => Ok(Self::$variant),)*
                    _ => Err(Refusal::Type),
                }
            }
        }
    )*};
}

choices! {
    /// How the next variation is chosen.
    Pick { Shuffle = "shuffle", Random = "random", Sequence = "sequence" }
    /// How a sound fades with distance.
    Falloff { Natural = "natural", Linear = "linear", Quadratic = "quadratic" }
    /// Which sound gives way at a limit.
    Steal { Oldest = "oldest", Quietest = "quietest", None = "none", Wait = "wait" }
    /// Among which sounds a limit counts.
    LimitPer { Rule = "rule", Emitter = "emitter" }
}

/// The points of the music that something waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantize {
    Beats(f64),
    Bar,
    End,
}

impl Value for Quantize {
    const SHAPE: Shape = Shape::Either(&Shape::Choice(&["beat", "bar", "end"]), &Beats::SHAPE);

    fn read(data: &Data) -> Result<Self, Refusal> {
        match data
            .as_str()
            .map(|word| word.trim().to_lowercase())
            .as_deref()
        {
            Some("beat") => Ok(Self::Beats(1.0)),
            Some("bar") => Ok(Self::Bar),
            Some("end") => Ok(Self::End),
            _ => Beats::read(data).map(|beats| Self::Beats(beats.0)),
        }
    }
}
