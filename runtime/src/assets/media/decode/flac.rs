//! Reads a FLAC's header. No metadata but its `STREAMINFO` keeps it from playing.

use super::bytes::Bytes;
use super::feature::Feature;
use super::part::Layout;
use super::refusal::{Refusal, undecodable};
use super::{comments, mended, tags};
use crate::assets::media::LoopPoints;

pub(super) type StreamInfo = [u8; 34];

/// The kind of the metadata block that holds Vorbis comments.
pub(super) const COMMENTS: u8 = 4;

pub(super) fn layout(mut bytes: Bytes, start: u64) -> Result<Layout, Refusal> {
    Feature::FLAC.require()?;
    let (mut info, loop_points, start) = metadata(&mut bytes, start)
        .ok_or_else(|| undecodable("its FLAC header is damaged or cut off"))?;
    mend(&mut info, bytes.at(start, 16));
    let header = [b"fLaC\x80\0\0\x22", &info[..]].concat();
    // symphonia takes the last two bytes for the last frame's checksum.
    let end = tags::start_of_last(&mut bytes);
    let mut part = mended::part(header, bytes.until(end), start)?;
    // The stated count may be too small, and a stream would end there.
    if let Some(stated @ 1..) = &mut part.frames
        && let Some(last) = part.track.packets(*stated - 1).last()
    {
        *stated = last.frames.saturating_add_signed(last.start).max(*stated);
    }
    Ok(Layout {
        loop_points,
        ..part.into()
    })
}

/// The `STREAMINFO`, the loop, and where the frames start.
fn metadata(bytes: &mut Bytes, start: u64) -> Option<(StreamInfo, LoopPoints, u64)> {
    let (mut at, mut info, mut points) = (start + 4, None, None);
    loop {
        let [kind, high, middle, low] = bytes.array(at)?;
        let size = u32::from_be_bytes([0, high, middle, low]);
        match kind & 0x7f {
            0 if info.is_none() => info = bytes.array(at + 4),
            COMMENTS if points.is_none() => {
                points = Some(comments::loop_points(bytes.at(at + 4, size as usize)));
            }
            _ => {}
        }
        at += 4 + u64::from(size);
        if kind & 0x80 != 0 {
            return Some((info?, points.unwrap_or_default(), at));
        }
    }
}

/// Takes the block sizes from the first frame. Encoders leave them at 0 or count a short last block,
/// and symphonia refuses each frame that disagrees with them.
fn mend(info: &mut StreamInfo, frame: &[u8]) {
    match block_size(frame) {
        Some(size) if frame[1] & 1 == 0 => set_block_sizes(info, [size.max(16); 2]),
        Some(_) => allow_any_block(info),
        None => {}
    }
}

pub(super) fn allow_any_block(info: &mut StreamInfo) {
    set_block_sizes(info, [16, u16::MAX]);
}

fn set_block_sizes(info: &mut StreamInfo, least_and_most: [u16; 2]) {
    info[..4].copy_from_slice(least_and_most.map(u16::to_be_bytes).as_flattened());
    // The sizes of frames in bytes, as unknown.
    info[4..10].fill(0);
}

/// How many frames of sound a FLAC frame holds. None if these bytes start no frame.
pub(super) fn block_size(frame: &[u8]) -> Option<u16> {
    let &[0xff, 0xf8 | 0xf9, sizes, _, number, ref rest @ ..] = frame else {
        return None;
    };
    // The frame's number is coded as in UTF-8, and an uncommon size follows it.
    let after = rest.get(number.leading_ones().saturating_sub(1) as usize..)?;
    match sizes >> 4 {
        0 => None,
        1 => Some(192),
        code @ 2..=5 => Some(144 << code),
        6 => Some(u16::from(*after.first()?) + 1),
        7 => u16::from_be_bytes(*after.first_chunk()?).checked_add(1),
        code => Some(1 << code),
    }
}
