//! Finds loop points among the Vorbis comments of an Ogg or a FLAC.

use crate::assets::media::LoopPoints;
use crate::units::Frames;

/// `block` starts with the vendor's name. Comments that come after damage are lost.
pub(super) fn loop_points(mut block: &[u8]) -> LoopPoints {
    let [mut start, mut length, mut end] = [None; 3];
    let count = take_text(&mut block).and_then(|_| take_number(&mut block));
    for comment in (0..count.unwrap_or(0)).map_while(|_| take_text(&mut block)) {
        let mut halves = comment.splitn(2, |&byte| byte == b'=');
        let (Some(name), Some(value)) = (halves.next(), halves.next()) else {
            continue;
        };
        let letters = name.iter().filter(|byte| !b"_- ".contains(byte));
        let point = match &Vec::from_iter(letters.map(u8::to_ascii_uppercase))[..] {
            b"LOOPSTART" => &mut start,
            b"LOOPLENGTH" => &mut length,
            b"LOOPEND" => &mut end,
            _ => continue,
        };
        point.get_or_insert(value);
    }
    let frames = |text: &[u8]| str::from_utf8(text).ok()?.trim().parse::<Frames>().ok();
    let read = || {
        let from = start.map_or(Some(0), frames)?;
        Some(match (start, length, end) {
            (_, Some(length), _) => LoopPoints::Between(from, from.checked_add(frames(length)?)?),
            (_, None, Some(end)) => LoopPoints::Between(from, frames(end)?),
            (Some(_), None, None) => LoopPoints::From(from),
            (None, None, None) => LoopPoints::Unstated,
        })
    };
    read().unwrap_or(LoopPoints::Unreadable)
}

fn take_number(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?))
}

fn take_text<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let size = take_number(rest)?;
    rest.split_off(..size as usize)
}
