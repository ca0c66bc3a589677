//! The name of a line of dialogue, held without allocating.

/// The longest name of a line.
pub(crate) const LINE_BYTES: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Line {
    bytes: [u8; LINE_BYTES],
    length: u8,
    /// Whether the name was longer, and this is only its start.
    pub is_cut: bool,
}

impl Line {
    /// An empty name is no line.
    pub fn new(name: &str) -> Option<Self> {
        let (mut bytes, length) = ([0; LINE_BYTES], name.floor_char_boundary(LINE_BYTES));
        bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
        (length > 0).then_some(Self {
            bytes,
            length: length as u8,
            is_cut: length < name.len(),
        })
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}
