//! The kinds of value that only levels hold.

use super::TagSet;
use super::values::{Input, Paths, items, strings};
use crate::assets::files::Index;
use crate::catalog::data::Data;
use crate::catalog::read::{Refusal, Shape, Value};
use crate::units::vector::Vector;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point(pub [f32; 3]);

impl Value for Point {
    const SHAPE: Shape = Shape::Tuple("[x, y, z]", &[Input::SHAPE, Input::SHAPE, Input::SHAPE]);

    fn read(data: &Data) -> Result<Self, Refusal> {
        let [x, y, z] = items(data)?;
        Ok(Self([
            Input::read(x)?.0,
            Input::read(y)?.0,
            Input::read(z)?.0,
        ]))
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corners {
    pub low: Vector,
    pub high: Vector,
}

impl Corners {
    /// 0 inside.
    pub fn distance(&self, Vector(point): Vector) -> f32 {
        let Corners {
            low: Vector(low),
            high: Vector(high),
        } = *self;
        Vector([0, 1, 2].map(|axis| {
            (low[axis] - point[axis])
                .max(point[axis] - high[axis])
                .max(0.0)
        }))
        .length()
    }
}

impl Value for Corners {
    const SHAPE: Shape = Shape::Tuple("[[x, y, z], [x, y, z]]", &[Point::SHAPE, Point::SHAPE]);

    fn read(data: &Data) -> Result<Self, Refusal> {
        let [a, b] = items(data)?;
        let (Point(a), Point(b)) = (Point::read(a)?, Point::read(b)?);
        let corner =
            |pick: fn(f32, f32) -> f32| Vector([0, 1, 2].map(|axis| pick(a[axis], b[axis])));
        Ok(Self {
            low: corner(f32::min),
            high: corner(f32::max),
        })
    }
}

fn tags(text: &str) -> Result<TagSet, Refusal> {
    TagSet::parse(text).map_err(|cause| {
        Refusal::Because(
            format!("is wrong: {cause}"),
            "write tags as in `[\"CAVE\", \"DRIP\"]`",
        )
    })
}

/// The names of one zone, or of two.
#[derive(Clone, Debug)]
pub(crate) struct Between(pub Vec<String>);

impl Value for Between {
    const SHAPE: Shape =
        Shape::Either(&Shape::List(&Shape::Text("a zone")), &Shape::Text("a zone"));

    fn read(data: &Data) -> Result<Self, Refusal> {
        let names = Vec::from_iter(strings(data)?.iter().map(|name| name.to_string()));
        match &names[..] {
            [a, b] if a == b => Err(Refusal::because(
                "names one zone twice",
                "to lead outside, name it once",
            )),
            [_] | [_, _] => Ok(Self(names)),
            _ => Err(Refusal::because(
                "must name one zone, or two",
                "write `[\"hall\", \"cellar\"]`",
            )),
        }
    }
}

/// One set of tags, which may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Tags(pub TagSet);

impl Value for Tags {
    const SHAPE: Shape = Shape::Either(&Shape::List(&Shape::Text("a tag")), &Shape::Text("tags"));

    fn read(data: &Data) -> Result<Self, Refusal> {
        match &strings(data)?[..] {
            [] => Ok(Self(TagSet::default())),
            words => tags(&words.join(" ")).map(Self),
        }
    }
}

/// Several sets of tags.
#[derive(Clone, Debug)]
pub(crate) struct TagLists(pub Vec<TagSet>);

impl Value for TagLists {
    const SHAPE: Shape = Shape::Either(&Shape::List(&Shape::Text("tags")), &Shape::Text("tags"));

    fn read(data: &Data) -> Result<Self, Refusal> {
        strings(data)?
            .into_iter()
            .map(tags)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// One file, from the folder of the levels.
#[derive(Clone, Debug)]
pub(crate) struct Path(String);

impl Value for Path {
    const SHAPE: Shape = Shape::Text("a file");

    fn read(data: &Data) -> Result<Self, Refusal> {
        data.as_str().ok_or(Refusal::Type)?;
        match Paths::read(data)?.0.concat() {
            path if path.contains(['*', '?']) => {
                Err(Refusal::Because("cannot be a glob".into(), "name one file"))
            }
            path => Ok(Self(path)),
        }
    }
}

impl Path {
    /// From the catalog's folder.
    pub fn in_levels(&self) -> String {
        match Index::leads_out(&self.0) && !self.0.starts_with("..") {
            true => self.0.clone(),
            false => Index::tidy(&format!("levels/{}", self.0)),
        }
    }
}
