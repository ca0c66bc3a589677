//! Turns a message into a packet.

use super::{
    HAS_AT, HAS_EXTENSIONS, HAS_ON, HAS_PARAMS, HAS_SUB, LINE, Message, Packet, VERSION, checksum,
};

impl Message<'_> {
    /// The message must have no overlong name.
    pub fn write(&self) -> Packet {
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let flags = flag(self.at.is_some(), HAS_AT)
            | flag(self.on.is_some(), HAS_ON)
            | flag(self.sub != 0, HAS_SUB)
            | flag(!self.params.is_empty(), HAS_PARAMS)
            | flag(self.line.is_some(), HAS_EXTENSIONS);

        let mut bytes = Vec::with_capacity(128);
        bytes.extend([VERSION, self.kind as u8 | flags]);
        bytes.extend(self.relay.to_le_bytes());
        write_varint(&mut bytes, self.number);
        if self.kind.is_whole_loop() {
            write_varint(&mut bytes, self.number - self.began);
        }
        bytes.extend(self.id.as_u64().to_le_bytes());
        bytes.push((self.tags.len() | self.with.len() << 4) as u8);
        for name in self.tags.iter().chain(&self.with) {
            write_name(&mut bytes, name);
        }
        bytes.extend(self.at.into_iter().flatten().flat_map(f32::to_le_bytes));
        if let Some(on) = self.on {
            write_varint(&mut bytes, on.as_u64());
        }
        if self.sub != 0 {
            write_varint(&mut bytes, self.sub.into());
        }
        if !self.params.is_empty() {
            bytes.push(self.params.len() as u8);
        }
        for (name, value) in &self.params {
            write_name(&mut bytes, name);
            bytes.extend(value.to_le_bytes());
        }
        if let Some(line) = &self.line {
            bytes.extend([1, LINE]);
            write_name(&mut bytes, line);
        }
        bytes.extend(checksum::of(&bytes));
        Packet {
            bytes: bytes.into(),
            on: self.on,
            at: self.at,
            kind: self.kind,
        }
    }
}

fn write_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn write_name(bytes: &mut Vec<u8>, name: &str) {
    bytes.push(name.len() as u8);
    bytes.extend(name.as_bytes());
}
