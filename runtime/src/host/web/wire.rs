//! Values as bytes, between the page and the worklet. Both run one module, so nothing here is
//! versioned or checked. `serde` would have to be derived for public types, and adds to every download.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use smallvec::{Array, SmallVec};

pub(super) trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// `from` starts with what `put` wrote.
    fn take(from: &mut &[u8]) -> Self;
}

/// Each field is named, so that a new one cannot be forgotten.
macro_rules! wire_struct {
    ($($type:ident { $($field:ident),* $(,)? })*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let Self { $($field),* } = self;
                $($field.put(out);)*
            }

            fn take(from: &mut &[u8]) -> Self {
                Self { $($field: Wire::take(from)),* }
            }
        }
    )*};
}

/// The same for variants. Those after a `-` are never sent.
macro_rules! wire_enum {
    ($($type:ident {
        $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    } $(- [$($(#[$condition:meta])* $other:pat),*])?)*) => {$(const _: () = {
        enum Kind { $($variant),* }

        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        out.push(Kind::$variant as u8);
                        $($($item.put(out);)*)?
                        $($($field.put(out);)*)?
                    })*
                    $($($(#[$condition])* $other => unreachable!(),)*)?
                }
            }

            fn take(from: &mut &[u8]) -> Self {
                let kind = u8::take(from);
                $(if kind == Kind::$variant as u8 {
                    $($(let $item = Wire::take(from);)*)?
                    $($(let $field = Wire::take(from);)*)?
                    return Self::$variant $(($($item),*))? $({ $($field),* })?;
                })*
                unreachable!()
            }
        }
    };)*};
}

/// A type that goes as another.
macro_rules! wire_as {
    ($($type:ty: |$value:pat_param| $form:expr, |$taken:tt: $as:ty| $back:expr;)*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let $value = self;
                <$as>::put(&$form, out);
            }

            fn take(from: &mut &[u8]) -> Self {
                let $taken = <$as>::take(from);
                $back
            }
        }
    )*};
}

pub(super) use {wire_as, wire_enum, wire_struct};

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn take(from: &mut &[u8]) -> Self {
                let (bytes, rest) = from.split_first_chunk().expect("a message is whole");
                *from = rest;
                Self::from_le_bytes(*bytes)
            }
        }
    )*};
}

numbers!(u8 u16 u32 u64 usize i64 f32 f64);

wire_as! {
    bool: |&value| value.into(), |byte: u8| byte != 0;
    Duration: |time| (time.as_micros() as u64), |micros: u64| Self::from_micros(micros);
    PathBuf: |path| path.to_string_lossy().into(), |path: String| path.into();
}

pub(super) fn put_text(text: &str, out: &mut Vec<u8>) {
    text.len().put(out);
    out.extend_from_slice(text.as_bytes());
}

pub(super) fn take_text<'a>(from: &mut &'a [u8]) -> &'a str {
    let length = usize::take(from);
    let text = from.split_off(..length).unwrap_or_default();
    str::from_utf8(text).unwrap_or_default()
}

macro_rules! texts {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                put_text(self, out);
            }

            fn take(from: &mut &[u8]) -> Self {
                take_text(from).to_owned().into()
            }
        }
    )*};
}

texts!(String, Arc<str>, Cow<'static, str>);

pub(super) fn put_list<T: Wire>(items: &[T], out: &mut Vec<u8>) {
    items.len().put(out);
    items.iter().for_each(|item| item.put(out));
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<T: Wire, $($generics)*> Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                put_list(self, out);
            }

            fn take(from: &mut &[u8]) -> Self {
                (0..usize::take(from)).map(|_| T::take(from)).collect()
            }
        }
    )*};
}

lists! {
    [] Vec<T>;
    [] Arc<[T]>;
    [A: Array<Item = T>] SmallVec<A>;
}

macro_rules! pointers {
    ($($type:ident)*) => {$(
        impl<T: Wire> Wire for $type<T> {
            fn put(&self, out: &mut Vec<u8>) {
                T::put(self, out);
            }

            fn take(from: &mut &[u8]) -> Self {
                Self::new(T::take(from))
            }
        }
    )*};
}

pointers!(Box Arc);

impl<T: Wire, const N: usize> Wire for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }

    fn take(from: &mut &[u8]) -> Self {
        std::array::from_fn(|_| T::take(from))
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(from: &mut &[u8]) -> Self {
        (A::take(from), B::take(from))
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(from: &mut &[u8]) -> Self {
        bool::take(from).then(|| T::take(from))
    }
}

impl<K: Wire + Ord, V: Wire> Wire for BTreeMap<K, V> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        for (key, value) in self {
            key.put(out);
            value.put(out);
        }
    }

    fn take(from: &mut &[u8]) -> Self {
        let mut map = Self::new();
        for _ in 0..usize::take(from) {
            map.insert(K::take(from), V::take(from));
        }
        map
    }
}
