//! Turns bytes from the network into a message, on any thread. Nothing in them is trusted.

use std::fmt;

use tagtone_registry::{MAX_TAGS, SiteId, Tag};

use super::{
    HAS_AT, HAS_EXTENSIONS, HAS_ON, HAS_PARAMS, HAS_SUB, Kind, LINE, LOOP_PARAMS, Message,
    NAME_BYTES, VERSION, checksum,
};
use crate::fire::event::EmitterId;

/// The most params of one event.
const EVENT_PARAMS: usize = 8;

/// Why bytes are not a packet.
#[derive(Debug)]
pub(crate) enum Flaw {
    Empty,
    Version(u8),
    Checksum,
    /// The field that is wrong, and where it starts.
    Field(&'static str, usize),
}

impl Flaw {
    pub fn mend(&self) -> &'static str {
        match self {
            Self::Version(_) => {
                "if a relay sent it, the server has a newer Tagtone than the client"
            }
            _ => "give `receive` the `bytes()` of one packet, whole and with nothing added",
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "the packet is empty"),
            Self::Version(version) => write!(
                f,
                "the packet has format {version}, and this version reads format {VERSION}"
            ),
            Self::Checksum => write!(f, "the packet is cut or damaged: its checksum is wrong"),
            Self::Field(field, at) => write!(f, "the packet has a bad {field} at byte {at}"),
        }
    }
}

impl<'a> Message<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Flaw> {
        match bytes.first() {
            None => return Err(Flaw::Empty),
            Some(&VERSION) => {}
            Some(&version) => return Err(Flaw::Version(version)),
        }
        let (bytes, _) = bytes
            .split_last_chunk()
            .filter(|(body, sum)| checksum::of(body) == **sum)
            .ok_or(Flaw::Checksum)?;

        let mut reader = Reader { bytes, at: 1 };
        let (kind, flags) = reader.field("kind", |reader| {
            let flags = reader.byte()?;
            Some((
                kind(flags & !(HAS_AT | HAS_ON | HAS_SUB | HAS_PARAMS | HAS_EXTENSIONS))?,
                flags,
            ))
        })?;
        let relay = u32::from_le_bytes(reader.field("relay", Reader::array)?);
        let number = reader.field("number", |reader| reader.varint().filter(|&n| n > 0))?;
        let began = reader.field_if(kind.is_whole_loop(), "age", |reader| {
            number.checked_sub(reader.varint()?)
        })?;
        let id = SiteId::from_u64(u64::from_le_bytes(reader.field("site", Reader::array)?));
        let (tags, with) = reader.field("count of tags", |reader| {
            let counts = usize::from(reader.byte()?);
            let (tags, with) = (counts & 0xf, counts >> 4);
            ((1..=MAX_TAGS).contains(&tags) && with <= MAX_TAGS).then_some((tags, with))
        })?;
        let message = Self {
            kind,
            relay,
            number,
            began: began.unwrap_or(number),
            id,
            tags: reader.tags(tags)?,
            with: reader.tags(with)?,
            at: reader.field_if(flags & HAS_AT != 0, "position", |reader| {
                Some([reader.float()?, reader.float()?, reader.float()?])
            })?,
            on: reader
                .field_if(flags & HAS_ON != 0, "emitter", Reader::varint)?
                .map(EmitterId::new),
            sub: reader
                .field_if(flags & HAS_SUB != 0, "`sub`", |reader| {
                    reader.varint()?.try_into().ok()
                })?
                .unwrap_or(0),
            params: match (flags & HAS_PARAMS != 0, kind.is_whole_loop()) {
                (false, _) => Vec::new(),
                (true, false) => reader.params(EVENT_PARAMS)?,
                (true, true) => reader.params(LOOP_PARAMS)?,
            },
            line: match flags & HAS_EXTENSIONS != 0 {
                true => reader.extensions()?.map(Into::into),
                false => None,
            },
        };
        reader.field("end", |reader| {
            (reader.at == bytes.len()).then_some(message)
        })
    }
}

fn kind(bits: u8) -> Option<Kind> {
    use Kind::*;
    [Once, Start, Change, Running, Update, Stop, Dismiss]
        .into_iter()
        .find(|&kind| kind as u8 == bits)
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    fn field<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, Flaw> {
        let at = self.at;
        read(self).ok_or(Flaw::Field(name, at))
    }

    fn field_if<T>(
        &mut self,
        is_there: bool,
        name: &'static str,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<Option<T>, Flaw> {
        is_there.then(|| self.field(name, read)).transpose()
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..self.at + count)?;
        self.at += count;
        Some(taken)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn byte(&mut self) -> Option<u8> {
        self.array().map(|[byte]| byte)
    }

    fn float(&mut self) -> Option<f32> {
        self.array().map(f32::from_le_bytes)
    }

    fn varint(&mut self) -> Option<u64> {
        let mut number = 0_u128;
        for shift in (0..70).step_by(7) {
            let byte = self.byte()?;
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().ok();
            }
        }
        None
    }

    fn name(&mut self) -> Option<&'a str> {
        let length = usize::from(self.byte()?);
        let name = self
            .take(length)
            .filter(|_| (1..=NAME_BYTES).contains(&length))?;
        str::from_utf8(name).ok()
    }

    fn tags(&mut self, count: usize) -> Result<Vec<&'a str>, Flaw> {
        let mut tags = Vec::with_capacity(count);
        for _ in 0..count {
            let tag = self.field("tag", |reader| {
                reader
                    .name()
                    .filter(|name| Tag::is_name(name) && !tags.contains(name))
            })?;
            tags.push(tag);
        }
        Ok(tags)
    }

    /// Returns the line. Types that a later version adds are skipped.
    fn extensions(&mut self) -> Result<Option<&'a str>, Flaw> {
        let mut line = None;
        for _ in 0..self.field("count of extensions", Self::byte)? {
            if self.field("extension", Self::byte)? == LINE {
                line = Some(self.field("line", |reader| reader.name().filter(|_| line.is_none()))?);
            } else {
                self.field("extension", |reader| {
                    let length = reader.byte()?;
                    reader.take(length.into())
                })?;
            }
        }
        Ok(line)
    }

    fn params(&mut self, most: usize) -> Result<Vec<(&'a str, f32)>, Flaw> {
        let count = self.field("count of params", |reader| {
            reader.byte().filter(|&count| usize::from(count) <= most)
        })?;
        let mut params = Vec::<(&str, f32)>::with_capacity(count.into());
        for _ in 0..count {
            let param = self.field("param", |reader| {
                let is_new = |name: &&str| params.iter().all(|param| param.0 != *name);
                Some((reader.name().filter(is_new)?, reader.float()?))
            })?;
            params.push(param);
        }
        Ok(params)
    }
}
