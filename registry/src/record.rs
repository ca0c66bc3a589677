//! The records that sites and tags leave in a built program, where a tool finds them by their
//! magic bytes whatever the object format, stripped or not.
//!
//! A tag leaves a text. A site leaves a text, for what its macro knew, and a [`Stamp`], for what
//! only the compiler knows: the ID, and the true names of tags that were imported under another.
//! A text's fields are parted by U+001F and end with U+001E. The macros write them.

use crate::{MAX_TAGS, Mode, SiteId, Tag, hash};

/// Starts a site's text. The digit is the version of the records.
pub const SITE_MAGIC: &str = "\u{1d}tagtone-site-1\u{1f}";
/// Starts a tag's text.
pub const TAG_MAGIC: &str = "\u{1d}tagtone-tag-1\u{1f}";
/// Starts a stamp.
pub const STAMP_MAGIC: [u8; 8] = *b"\x1dtgtn-1\x1f";
/// Ends a text.
pub const END: char = '\u{1e}';

fn fields<'a, const N: usize>(text: &'a str, magic: &str) -> Option<[&'a str; N]> {
    let mut parts = text.strip_prefix(magic)?.strip_suffix(END)?.split('\u{1f}');
    let mut fields = [""; N];
    for field in &mut fields {
        *field = parts.next()?;
    }
    parts.next().is_none().then_some(fields)
}

/// What a site's macro knew.
#[derive(Clone, Copy, Debug)]
pub struct SiteText<'a> {
    /// Equals the link of the site's stamp.
    pub link: u64,
    /// The enclosing item's path, with its module.
    pub item: &'a str,
    /// What firing the site does.
    pub mode: Mode,
    /// Whether the site is written with `remote`.
    pub remote: bool,
    /// The pinned name.
    pub name: Option<&'a str>,
    /// The source file.
    pub file: &'a str,
    /// The line on which the site starts.
    pub line: u32,
    /// The column at which the site's macro is named, in characters from 1; 0 if the tags are not
    /// written there but pass through another macro.
    pub column: u32,
    /// The keys of the arguments given, `says=HEX` for a literal line, and `handle` for an
    /// `audio_play!`, parted by spaces.
    pub arguments: &'a str,
    /// The names of the params, parted by spaces.
    pub params: &'a str,
}

impl<'a> SiteText<'a> {
    /// Reads one text, from its magic to its end mark.
    pub fn parse(text: &'a str) -> Option<Self> {
        let [
            module,
            item,
            serial,
            mode,
            remote,
            name,
            file,
            line,
            column,
            arguments,
            params,
        ] = fields(text, SITE_MAGIC)?;
        Some(Self {
            link: hash::text(module) ^ serial.parse::<u64>().ok()?,
            item,
            mode: Mode::ALL.into_iter().find(|known| known.as_str() == mode)?,
            remote: remote.parse().ok()?,
            name: Some(name).filter(|name| !name.is_empty()),
            file,
            line: line.parse().ok()?,
            column: column.parse().ok()?,
            arguments,
            params,
        })
    }
}

/// One declaration in a `tags!`.
#[derive(Clone, Copy, Debug)]
pub struct TagText<'a> {
    /// The module that declares the tag.
    pub module: &'a str,
    /// The tag.
    pub tag: Tag,
    /// The weight given in this declaration.
    pub weight: u32,
}

impl<'a> TagText<'a> {
    /// Reads one text, from its magic to its end mark.
    pub fn parse(text: &'a str) -> Option<Self> {
        let [module, name, weight] = fields(text, TAG_MAGIC)?;
        Some(Self {
            module,
            weight: weight.parse().ok()?,
            tag: name.parse().ok()?,
        })
    }
}

/// In wasm, a declaration is an export named `__tagtone_tag_UNIQUE_WEIGHT_NAME`. Reads such a name.
pub fn exported_tag(export: &str) -> Option<(Tag, u32)> {
    let (_unique, rest) = export.strip_prefix("__tagtone_tag_")?.split_once('_')?;
    let (weight, name) = rest.split_once('_')?;
    Some((name.parse().ok()?, weight.parse().ok()?))
}

/// A site's ID and tags as little-endian words, with no pointer that a tool would have to follow.
#[repr(transparent)]
pub struct Stamp([[u8; 8]; 3 + MAX_TAGS]);

impl Stamp {
    pub(crate) const fn new(id: u64, link: u64, tags: &[Tag]) -> Self {
        let mut words = [[0; 8]; 3 + MAX_TAGS];
        (words[0], words[1], words[2]) = (STAMP_MAGIC, id.to_le_bytes(), link.to_le_bytes());
        let mut index = 0;
        while index < tags.len() {
            words[3 + index] = tags[index].name_hash().to_le_bytes();
            index += 1;
        }
        Self(words)
    }

    /// Reads the stamp that `bytes` start with.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let words = bytes.as_chunks::<8>().0.first_chunk()?;
        (words[0] == STAMP_MAGIC).then_some(Self(*words))
    }

    /// The site's ID.
    pub const fn id(&self) -> SiteId {
        SiteId::from_u64(u64::from_le_bytes(self.0[1]))
    }

    /// Equals the link of the site's text.
    pub fn link(&self) -> u64 {
        u64::from_le_bytes(self.0[2])
    }

    /// The hashes of the tags' names, in the order written.
    pub fn tag_hashes(&self) -> impl Iterator<Item = u64> {
        let words = self.0[3..].iter().map(|&word| u64::from_le_bytes(word));
        words.take_while(|&hash| hash != 0)
    }
}
