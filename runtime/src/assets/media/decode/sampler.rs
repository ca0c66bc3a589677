//! Finds loop points in the chunks that a WAV or an AIFF has for samplers. Every loop is taken to
//! run forwards.

use super::bytes::Bytes;
use crate::assets::media::LoopPoints;
use crate::units::Frames;

/// The first loop of the `smpl` chunk. The chunks start at `first`, and the samples end at `data_end`.
pub(super) fn wav_loop(bytes: &mut Bytes, first: u64, data_end: u64) -> LoopPoints {
    // The header may not tell the size of the samples, so the search goes on from their end.
    let chunk = [first, after_padding(bytes, data_end)]
        .into_iter()
        .find_map(|at| find(bytes, at, b"smpl", u32::from_le_bytes));
    let Some(chunk) = chunk else {
        return LoopPoints::Unstated;
    };
    let word = |index: usize| {
        let word = chunk.as_chunks().0.get(index)?;
        Some(Frames::from(u32::from_le_bytes(*word)))
    };
    match [7, 11, 12].map(word) {
        [Some(0), ..] => LoopPoints::Unstated,
        // The end is the loop's last frame.
        [_, Some(from), Some(last)] => LoopPoints::Between(from, last + 1),
        _ => LoopPoints::Unreadable,
    }
}

/// The sustain loop of the `INST` chunk, which names two markers. The chunks start at `first`.
pub(super) fn aiff_loop(bytes: &mut Bytes, first: u64) -> LoopPoints {
    let mut chunk = |name| find(bytes, first, name, u32::from_be_bytes);
    let Some(instrument) = chunk(b"INST") else {
        return LoopPoints::Unstated;
    };
    let between = match instrument.as_chunks().0.get(4..7) {
        Some([[0, 0], ..]) => return LoopPoints::Unstated,
        Some(&[_, from, to]) => {
            chunk(b"MARK").and_then(|all| marker(&all, from).zip(marker(&all, to)))
        }
        _ => None,
    };
    between.map_or(LoopPoints::Unreadable, |(from, to)| {
        LoopPoints::Between(from, to)
    })
}

fn marker(markers: &[u8], wanted: [u8; 2]) -> Option<Frames> {
    let mut rest = markers.get(2..)?;
    loop {
        let &[high, low, frame @ .., name_size] = rest.first_chunk::<7>()?;
        if [high, low] == wanted {
            return Some(u32::from_be_bytes(frame).into());
        }
        rest = rest.get((7 + usize::from(name_size)).next_multiple_of(2)..)?;
    }
}

/// The content of the first chunk of this name, from `at` on.
fn find(
    bytes: &mut Bytes,
    mut at: u64,
    name: &[u8; 4],
    number: fn([u8; 4]) -> u32,
) -> Option<Vec<u8>> {
    const LONGEST: u32 = 1 << 20;
    for _ in 0..1000 {
        let is_wanted = bytes.array(at)? == *name;
        let size = number(bytes.array(at + 4)?);
        if is_wanted {
            return Some(bytes.at(at + 8, size.min(LONGEST) as usize).to_vec());
        }
        at += 8 + u64::from(size);
        if size % 2 == 1 {
            at = after_padding(bytes, at);
        }
    }
    None
}

/// Not every writer pads an odd size, and no chunk's name starts with a zero.
fn after_padding(bytes: &mut Bytes, end: u64) -> u64 {
    end + u64::from(bytes.has(end, &[0]))
}
