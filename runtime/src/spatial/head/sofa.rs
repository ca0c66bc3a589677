//! Reads a measured head from a SOFA file.

use sofar::hdf;
use sofar::reader::OpenOptions;

use super::Head;
use super::design::{Measurement, design};
use crate::units::vector::Vector;

/// Fewer could not tell the harmonics apart.
const FEWEST: usize = 16;
const MOST: usize = 50_000;

/// An error is the rest of a sentence that starts with the file's name.
pub(super) fn read(bytes: &[u8]) -> Result<Head, String> {
    const BROKEN: &str = "is no SOFA file of head-related impulse responses, or is damaged";
    let (rate, count) = survey(bytes).ok_or(BROKEN)?;
    if !(8_000.0..=384_000.0).contains(&rate) {
        return Err(format!(
            "has the sample rate {rate}, and needs 8,000 to 384,000"
        ));
    } else if !(FEWEST as u64..=MOST as u64).contains(&count) {
        return Err(format!(
            "has {count} directions, and needs {FEWEST} to {MOST}"
        ));
    }
    // At the file's own rate, nothing is resampled.
    let sofa = OpenOptions::new()
        .sample_rate(rate as f32)
        .normalized(false)
        .open_data(bytes);
    let sofa = sofa.map_err(|_| BROKEN)?;
    let (set, taps) = (sofa.hrtf(), sofa.filter_len());
    let (places, responses) = (
        set.source_position.values.as_chunks().0,
        &set.data_ir.values,
    );
    if set.r() != 2 || taps == 0 || responses.len() != 2 * taps * places.len() {
        return Err(BROKEN.into());
    }
    // SOFA's axes point ahead, to the left and up.
    let places = Vec::from_iter(
        places
            .iter()
            .map(|&[ahead, left, up]| Vector([-left, up, -ahead])),
    );
    let farthest = places
        .iter()
        .map(|place| place.length())
        .fold(0.0, f32::max);
    let delays = set.data_delay.values.as_chunks().0;
    let measured = places.iter().zip(responses.chunks(2 * taps)).enumerate();
    let measured = measured.filter(|(_, (place, _))| place.length() > 0.8 * farthest);
    let measured = measured.filter_map(|(index, (place, responses))| {
        let delay = delays.get(index).or(delays.first());
        Some(Measurement {
            direction: place.unit()?,
            responses: responses.split_at(taps).into(),
            lag: delay.map_or(0.0, |[left, right]| f64::from(left - right) / rate),
        })
    });
    design(&Vec::from_iter(measured), rate)
        .ok_or("has responses that are silent, or are not numbers".into())
}

/// The rate, and the number of directions. sofar takes both on trust, and allocates by them.
fn survey(bytes: &[u8]) -> Option<(f64, u64)> {
    // In a debug build sofar panics on these, with all of the file in its message.
    let length = match bytes.strip_prefix(b"\x89HDF\r\n\x1a\n")? {
        [0, _, _, _, _, 8, ..] => bytes.get(40..),
        [2 | 3, 8, ..] => bytes.get(28..),
        _ => Some(&[0; 8][..]),
    };
    let is_whole = u64::from_le_bytes(*length?.first_chunk()?) <= bytes.len() as u64;
    let file = is_whole.then(|| hdf::parse_with_children(bytes))?.ok()?;
    let rate = file.get_child("Data.SamplingRate")?.ok()?;
    let rate = match rate.dt.size {
        4 => f32::from_le_bytes(*rate.data.first_chunk()?).into(),
        _ => f64::from_le_bytes(*rate.data.first_chunk()?),
    };
    let places = file.get_child("SourcePosition")?.ok()?;
    Some((rate, *places.ds.dimension_size.first()?))
}
