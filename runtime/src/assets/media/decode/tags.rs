//! Finds the tags that taggers put around any kind of file, to leave them out.

use super::bytes::Bytes;

const ID3V1: u64 = 128;
/// Of an ID3v2 tag's header, and of its footer.
const ID3V2: u64 = 10;
/// Of an APE tag's header, and of its footer.
const APE: u64 = 32;

/// The size of the tag that starts at `at`.
pub(super) fn size_at(bytes: &mut Bytes, at: u64) -> Option<u64> {
    match &bytes.array(at)? {
        b"ID3" => id3v2(bytes.array(at)?),
        b"TAG" => Some(ID3V1),
        b"APE" if bytes.has(at, b"APETAGEX") => match ape(bytes.array(at)?) {
            (size, flags) if flags & 1 << 29 != 0 => Some(APE + size),
            // The footer of a tag that has no header.
            _ => Some(APE),
        },
        _ => None,
    }
}

/// Where the tags at the file's end start.
pub(super) fn start_of_last(bytes: &mut Bytes) -> u64 {
    let mut end = bytes.end;
    while let Some(start) = size_before(bytes, end).and_then(|size| end.checked_sub(size)) {
        end = start;
    }
    end
}

fn size_before(bytes: &mut Bytes, end: u64) -> Option<u64> {
    /// ID3v1's extension, which stands before it.
    const ENHANCED: u64 = 227;
    let mut has = |back, magic| end >= back && bytes.has(end - back, magic);
    if has(APE, b"APETAGEX") {
        let (size, flags) = ape(bytes.array(end - APE)?);
        Some(size.max(APE) + APE * u64::from(flags >> 31))
    } else if has(ID3V2, b"3DI\x04") {
        id3v2(bytes.array(end - ID3V2)?)
    } else if has(9, b"LYRICS200") {
        let digits = bytes.array::<6>(end.checked_sub(15)?)?;
        Some(str::from_utf8(&digits).ok()?.parse::<u64>().ok()? + 15)
    } else if has(ID3V1, b"TAG") {
        Some(ID3V1 + ENHANCED * u64::from(has(ID3V1 + ENHANCED, b"TAG+")))
    } else {
        None
    }
}

/// The whole size, from the header or the footer.
fn id3v2([_, _, _, version, _, flags, size @ ..]: [u8; 10]) -> Option<u64> {
    let is_tag = (2..=4).contains(&version) && size.is_ascii();
    let size = (size.iter()).fold(0, |size, &digit| size << 7 | u64::from(digit));
    is_tag.then_some(size + ID3V2 + ID3V2 * u64::from(flags >> 4 & 1))
}

/// The size without the header, and the flags.
fn ape(fields: [u8; 24]) -> (u64, u32) {
    let [size, flags] = [3, 5].map(|word| u32::from_le_bytes(fields.as_chunks().0[word]));
    (size.into(), flags)
}
