//! The numbers of all built-in effects, as one table. Each effect declares its own, and the shapes
//! here are made from those as the program is compiled.

use std::collections::BTreeMap;

use super::values::{Curve, Input};
use crate::catalog::data::Data;
use crate::catalog::read::{
    Key, KeyShape, Node, Part, Reading, Refusal, Shape, Table, Value, Written, read_table,
};
use crate::effect::{KINDS, MIX, Number};

/// Each name once, and how many they are.
const DISTINCT: ([Number; 64], usize) = {
    let (mut all, mut count, mut kind) = ([MIX; 64], 1, 0);
    while kind < KINDS.len() {
        let mut numbers = KINDS[kind].numbers;
        while let [number, rest @ ..] = numbers {
            let mut at = 0;
            while at < count && !all[at].name.eq_ignore_ascii_case(number.name) {
                at += 1;
            }
            (all[at], numbers) = (*number, rest);
            count += (at == count) as usize;
        }
        kind += 1;
    }
    (all, count)
};
const ALL: &[Number] = DISTINCT.0.split_at(DISTINCT.1).0;

/// A constant with one item for each of them.
macro_rules! each {
    (|$at:ident| $item:expr, $blank:expr) => {{
        let (mut items, mut $at) = ([const { $blank }; ALL.len()], 0);
        while $at < ALL.len() {
            items[$at] = $item;
            $at += 1;
        }
        items
    }};
}

const RANGES: &[Shape] = &each!(|at| range(at), Shape::Bool);
const PAIRS: &[[Shape; 2]] = &each!(|at| [Input::SHAPE, range(at)], [Shape::Bool, Shape::Bool]);
const POINTS: &[Shape] = &each!(|at| Shape::Tuple("[x, y]", &PAIRS[at]), Shape::Bool);
const LISTS: &[Shape] = &each!(|at| Shape::List(&POINTS[at]), Shape::Bool);
const CURVES: &[Shape] = &each!(|at| Shape::Either(&LISTS[at], &Shape::False), Shape::Bool);

const fn range(at: usize) -> Shape {
    let [min, max] = ALL[at].range;
    Shape::Number {
        min,
        max,
        unit: ALL[at].unit,
    }
}

const fn keys(shapes: &'static [Shape]) -> [KeyShape; ALL.len()] {
    each!(
        |at| KeyShape {
            field: ALL[at].name,
            doc: ALL[at].doc,
            shape: &shapes[at]
        },
        KeyShape {
            field: "",
            doc: "",
            shape: &Shape::Bool
        }
    )
}

/// What stands under a number's name: the number, or a curve of it.
pub(crate) trait Numeric: Value {
    const KEYS: &[KeyShape];

    fn numbers(&self) -> Vec<f64>;
}

impl Numeric for Input {
    const KEYS: &[KeyShape] = &keys(RANGES);

    fn numbers(&self) -> Vec<f64> {
        vec![self.0.into()]
    }
}

impl Numeric for Option<Curve<Input>> {
    const KEYS: &[KeyShape] = &keys(CURVES);

    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(Curve::heights).collect()
    }
}

#[derive(Debug)]
pub(crate) struct Numbers<T>(BTreeMap<&'static str, Key<T>>);

impl<T> Numbers<T> {
    pub fn get(&self, name: &str) -> Option<&Key<T>> {
        self.0.get(name)
    }
}

impl<T> Default for Numbers<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Clone for Numbers<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Numeric> Table for Numbers<T> {
    fn read_key(&mut self, node: &Node, reading: &mut Reading) -> bool {
        let Some(at) = ALL.iter().position(|number| number.name == node.key) else {
            return false;
        };
        let read = |data: &Data| {
            // As they are kept: 0.999 is a little more then.
            let (value, [min, max]) = (T::read(data)?, ALL[at].range.map(|end| end as f32));
            match value
                .numbers()
                .into_iter()
                .find(|&number| !(min..=max).contains(&(number as f32)))
            {
                Some(number) => Err(Refusal::Range(
                    (number as f32).to_string().parse().unwrap_or(number),
                    &RANGES[at],
                )),
                None => Ok(value),
            }
        };
        (self.0.entry(ALL[at].name).or_default()).read_as(T::KEYS[at].shape, read, node, reading);
        true
    }
}

impl<T: Numeric> Part for Numbers<T> {
    const SHAPE: Shape = Shape::Table {
        name: "Numbers",
        keys: T::KEYS,
        includes: &[],
    };

    fn read(&mut self, node: &Node, reading: &mut Reading) {
        read_table(self, node, reading);
    }

    fn fill_from(&mut self, weaker: &Self) {
        for (name, key) in &weaker.0 {
            self.0.entry(name).or_default().fill_from(key);
        }
    }

    fn list<'a>(&'a self, path: &str, into: &mut Vec<(String, &'a Written)>) {
        for (name, key) in &self.0 {
            key.list(format!("{path}.{name}").trim_start_matches('.'), into);
        }
    }
}
