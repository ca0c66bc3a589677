//! Reads an AIFF's header. Only its format, its samples and its loop count, and its sizes may be wrong.

use super::bytes::Bytes;
use super::feature::Feature;
use super::part::Layout;
use super::refusal::{Refusal, undecodable};
use super::{mended, sampler};

pub(super) fn is_at(bytes: &mut Bytes, at: u64) -> bool {
    bytes.has(at, b"FORM") && matches!(bytes.at(at + 8, 4), b"AIFF" | b"AIFC")
}

pub(super) fn layout(mut bytes: Bytes, start: u64) -> Result<Layout, Refusal> {
    Feature::AIFF.require()?;
    let is_aifc = bytes.has(start + 8, b"AIFC");
    let loop_points = sampler::aiff_loop(&mut bytes, start + 12);
    let is_form_sized = (bytes.array(start + 4).map(u32::from_be_bytes))
        .is_some_and(|size| start + 8 + u64::from(size) == bytes.end);
    let (mut format, start, size) = chunks(&mut bytes, start, if is_aifc { 22 } else { 18 })
        .ok_or_else(|| undecodable("its AIFF header is damaged or cut off"))?;
    let stated = u32::from_be_bytes([format[2], format[3], format[4], format[5]]);
    let name = match is_aifc {
        true => format!("an AIFF in `{}`", format[18..].escape_ascii()),
        false => "an AIFF".into(),
    };
    if is_aifc {
        // The encoding's name for people, left empty.
        format.extend([0, 0]);
    }
    // A program that writes to a pipe leaves the size at 0, or huge.
    let size = match u64::from(size) {
        0 if !is_form_sized || stated > 0 => bytes.end - start,
        size @ 0x7e00_0000.. => size.min(bytes.end - start),
        size => size,
    };
    // symphonia skips over the samples to look for more chunks, so they must all be there.
    let there = size.min(bytes.end - start).min(0xffff_0000);
    let length = format.len() as u64;
    let [all, length, sound] =
        [length + there + 28, length, there + 8].map(|size| (size as u32).to_be_bytes());
    let form = if is_aifc { b"AIFC" } else { b"AIFF" };
    let header: [&[u8]; 9] = [
        b"FORM", &all, form, b"COMM", &length, &format, b"SSND", &sound, &[0; 8],
    ];
    let mut part = mended::part(header.concat(), bytes.until(start + there), start)
        .map_err(|refusal| format!("is {name}, and {refusal}"))?;
    // Either the size is wrong or the file is cut off. The count of frames tells which.
    if there < size {
        part.frames = part.frames.max(Some(stated.into()));
    }
    Ok(Layout {
        loop_points,
        ..part.into()
    })
}

/// So many bytes of the `COMM` chunk, and the start and the stated size of the samples.
fn chunks(bytes: &mut Bytes, start: u64, length: usize) -> Option<(Vec<u8>, u64, u32)> {
    /// The speakers that symphonia knows.
    const CHANNELS: u8 = 26;
    let (mut at, mut format, mut sound) = (start + 12, None, None);
    for _ in 0..1000 {
        let (name, size) = (bytes.array(at)?, u32::from_be_bytes(bytes.array(at + 4)?));
        at += 8;
        match &name {
            b"COMM" => format = Some(bytes.at(at, length).get(..length)?.to_vec()),
            b"SSND" => {
                let offset = u32::from_be_bytes(bytes.array(at)?).checked_add(8)?;
                sound = Some((at + u64::from(offset), size.saturating_sub(offset)));
            }
            _ => {}
        }
        if let (Some(format), Some((start, size))) = (&format, sound) {
            let is_sane = matches!(format[..2], [0, 1..=CHANNELS]) && start <= bytes.end;
            return is_sane.then(|| (format.clone(), start, size));
        }
        at += u64::from(size).next_multiple_of(2);
    }
    None
}
