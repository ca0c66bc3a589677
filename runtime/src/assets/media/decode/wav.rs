//! Reads a WAV's header. Recorders leave its sizes short or at zero, RF64 keeps them elsewhere, and
//! old tools write odd `fmt` chunks.

use super::adpcm::{self, Adpcm};
use super::bytes::Bytes;
use super::downmix::usual_mask;
use super::part::{Flaw, Layout};
use super::refusal::{Refusal, undecodable};
use super::{mended, mpeg, ogg, sampler, tags};
use crate::assets::media::LoopPoints;

const EXTENSIBLE: u16 = 0xfffe;

pub(super) fn is_at(bytes: &mut Bytes, at: u64) -> bool {
    matches!(bytes.at(at, 4), b"RIFF" | b"RF64" | b"BW64") && bytes.has(at + 8, b"WAVE")
}

pub(super) fn layout(mut bytes: Bytes, start: u64) -> Result<Layout, Refusal> {
    let first_chunk = start + 12;
    let (format, start, size) = chunks(&mut bytes, start)
        .ok_or_else(|| undecodable("its WAV header is damaged or cut off"))?;
    let word = |at: usize| Some(u16::from_le_bytes(*format.get(at..)?.first_chunk()?));
    let [plain, channels, low, high, block, bits] =
        [0, 2, 4, 6, 12, 14].map(|at| word(at).unwrap_or(0));
    let tag = word(24).filter(|_| plain == EXTENSIBLE).unwrap_or(plain);
    let data = bytes.until(start.saturating_add(size));
    let data_end = data.end;
    let rate = u32::from(high) << 16 | u32::from(low);
    let blocks = |kind| adpcm::part(kind, rate, channels, block, data.clone(), start, size);
    let pcm = || mended::part(header(&format, size), data.clone(), start).map(Layout::from);
    let (name, layout) = match tag {
        1 => (format!("{bits}-bit PCM"), pcm()),
        3 => (format!("{bits}-bit floating point"), pcm()),
        6 => ("A-law".into(), pcm()),
        7 => ("µ-law".into(), pcm()),
        2 | 0x11 => {
            let layout = match (tag, bits) {
                (2, 4) => blocks(Adpcm::Microsoft).map(Layout::from),
                (_, 4) => blocks(Adpcm::Ima).map(Layout::from),
                _ => Err(undecodable("only 4 bits play")),
            };
            (format!("{bits}-bit ADPCM"), layout)
        }
        0x31 => ("GSM".into(), pcm()),
        0x50 => ("MP2".into(), mpeg::layout(data, start)),
        0x55 => ("MP3".into(), mpeg::layout(data, start)),
        0x566f | 0x674f..=0x6751 | 0x676f..=0x6771 => ("Vorbis".into(), ogg::layout(data, start)),
        _ => (format!("encoding {tag:#06x}"), pcm()),
    };
    let mut layout = layout.map_err(|refusal| format!("is a WAV in {name}, and {refusal}"))?;
    if has_sound_after(&mut bytes, start.saturating_add(size)) {
        layout.flaw = layout.flaw.or(Some(Flaw::Overlong));
    }
    // An Ogg inside may have its own.
    if layout.loop_points == LoopPoints::Unstated {
        layout.loop_points = sampler::wav_loop(&mut bytes, first_chunk, data_end);
    }
    Ok(layout)
}

/// Whether much follows the samples that is no chunk, no tag and no padding. It may as well be
/// rubbish, so it is told of and not played.
fn has_sound_after(bytes: &mut Bytes, end: u64) -> bool {
    const MUCH: usize = 8_192;
    let rest = tags::start_of_last(bytes).saturating_sub(end);
    // Not every writer pads an odd size.
    let is_known = [end, end.saturating_add(1)].into_iter().any(|at| {
        let name = bytes.array::<4>(at).filter(|name| name != b"RIFF");
        let size = bytes
            .array(at.saturating_add(4))
            .map_or(u32::MAX, u32::from_le_bytes);
        let is_name = name.is_some_and(|name| name.iter().all(|byte| (b' '..=b'~').contains(byte)));
        is_name && u64::from(size) <= bytes.end - end || tags::size_at(bytes, at).is_some()
    });
    rest >= MUCH as u64 && !is_known && bytes.at(end, MUCH).iter().any(|&byte| byte != 0)
}

/// The `fmt` chunk, and the start and the stated size of the samples.
fn chunks(bytes: &mut Bytes, start: u64) -> Option<(Vec<u8>, u64, u64)> {
    let (mut at, mut long_size, mut format) = (start + 12, None, None);
    for _ in 0..1000 {
        let (name, size) = (bytes.array(at)?, u32::from_le_bytes(bytes.array(at + 4)?));
        at += 8;
        match &name {
            b"ds64" => long_size = Some(u64::from_le_bytes(bytes.array(at + 8)?)),
            // Vorbis may keep its codebooks here.
            b"fmt " if size >= 16 => {
                let chunk = bytes.at(at, size.min(1024) as usize);
                format = clean_format(chunk.get(..size.min(1024) as usize)?.to_vec());
            }
            b"data" => {
                let size = match size {
                    0 | 0x7fff_f000.. => {
                        long_size.filter(|&size| size > 0).unwrap_or(bytes.end - at)
                    }
                    size => size.into(),
                };
                return Some((format?, at, size));
            }
            _ => {}
        }
        at += u64::from(size).next_multiple_of(2);
    }
    None
}

/// A header with nothing but the format, for `size` bytes of samples.
fn header(format: &[u8], size: u64) -> Vec<u8> {
    let length = format.len() as u64;
    let [all, length, size] = [size.saturating_add(length + 20), length, size]
        .map(|size| u32::try_from(size).unwrap_or(u32::MAX).to_le_bytes());
    let parts: [&[u8]; 7] = [b"RIFF", &all, b"WAVEfmt ", &length, format, b"data", &size];
    parts.concat()
}

/// `format` has at least 16 bytes.
fn clean_format(mut format: Vec<u8>) -> Option<Vec<u8>> {
    /// The speakers that symphonia knows.
    const CHANNELS: u8 = 26;
    if !matches!(format[2..4], [1..=CHANNELS, 0]) {
        return None;
    }
    format.resize(format.len().next_multiple_of(2), 0);
    match (&format[..2], format.get(24..26)) {
        // PCM of 12 or 20 bits fills whole bytes from the top.
        ([1, 0], _) => {
            format.truncate(16);
            format[14] = format[14].checked_next_multiple_of(8).unwrap_or(0);
        }
        // A-law and µ-law, plain or extensible.
        (&[law @ (6 | 7), 0], _) | ([0xfe, 0xff], Some(&[law @ (6 | 7), 0])) => {
            format.splice(..2, [law, 0]);
            format.splice(16.., [0, 0]);
        }
        // The top bits of the speakers' mask name none.
        ([0xfe, 0xff], Some(_)) => format[23] &= (1 << (CHANNELS - 24)) - 1,
        _ => {}
    }
    if matches!(format[2], 4 | 5 | 7 | 8) {
        name_speakers(&mut format);
    }
    Some(format)
}

/// With no mask, symphonia takes the first speakers of its list: four channels would end in an LFE.
fn name_speakers(format: &mut Vec<u8>) {
    const GUID_END: &[u8] = b"\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    if let [tag @ (1 | 3), 0, ..] = format[..] {
        let extension = [22, 0, format[14], 0, 0, 0, 0, 0, tag];
        format.splice(16.., [&extension, GUID_END].concat());
        format[..2].copy_from_slice(&EXTENSIBLE.to_le_bytes());
    }
    if format[..2] == EXTENSIBLE.to_le_bytes() && format.get(20..24) == Some(&[0; 4]) {
        let mask = usual_mask(format[2].into());
        format[20..24].copy_from_slice(&mask.to_le_bytes());
    }
}
