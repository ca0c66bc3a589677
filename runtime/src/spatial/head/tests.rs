//! The built-in head is what its measurements give.

use super::*;

/// `scripts/derive-hrtf` runs this, with `TAGTONE_WRITE_HRTF` set.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs libmysofa's KEMAR file")]
fn with_kemar_the_built_in_head_is_derived_from_the_kemar_set() {
    let kemar = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";
    let bytes = std::fs::read(kemar).expect("libmysofa1 is not installed");
    let taps = |head: &Head| head.0.as_flattened().as_flattened().to_vec();
    let derived = taps(&Head::from_sofa(&bytes).unwrap());
    if let Some(path) = std::env::var_os("TAGTONE_WRITE_HRTF") {
        let bytes = derived
            .iter()
            .flat_map(|tap| ((tap * UNIT).round() as i16).to_le_bytes());
        return std::fs::write(path, Vec::from_iter(bytes)).unwrap();
    }
    let mut pairs = derived.into_iter().zip(taps(&Head::built_in().unwrap()));
    assert!(pairs.all(|(derived, stored)| (derived - stored).abs() < 1e-3));
}
