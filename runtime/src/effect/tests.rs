//! What holds for every built-in effect.

use super::*;
use crate::dsp::{BLOCK, Response};
use crate::mixer::tests::setup;
use crate::spatial::Speakers::{Stereo, Surround51};

#[test]
fn keys_of_one_name_are_alike_and_defaults_are_in_range() {
    let all = || KINDS.iter().flat_map(|kind| kind.numbers);
    for number in all() {
        assert!((number.range[0]..=number.range[1]).contains(&number.default.into()));
        assert!(all().all(|other| other.name != number.name
            || (other.range, other.doc) == (number.range, number.doc)));
    }
}

#[test]
fn six_channels_each_get_what_two_do() {
    let wave = |at: usize| (at as f32 / 9.0).sin() * 0.9;
    let response = crate::sys::slices::finish(Response::new(
        &[Vec::from_iter((0..9_000).map(|at| wave(at * at) / 90.0))],
        1.0,
    ));
    let supplies = Supplies {
        longest: 0.0,
        has_sidechain: false,
        response: Some(response.into()),
    };
    for kind in KINDS {
        let [two, six] = [setup(48_000, Stereo), setup(48_000, Surround51)].map(|setup| {
            let mut unit = (kind.make)(&setup, &supplies);
            kind.numbers
                .iter()
                .for_each(|number| unit.set(number.name, number.default));
            unit.settle();
            let mut all = vec![Vec::from_iter((0..60 * BLOCK).map(wave)); setup.channels()];
            for from in (0..60 * BLOCK).step_by(BLOCK) {
                unit.process(&mut Vec::from_iter(
                    all.iter_mut()
                        .map(|channel| &mut channel[from..from + BLOCK]),
                ));
            }
            all
        });
        match kind.name {
            // No two of its channels are related.
            "reverb" => assert!((0..6).all(|at| (crate::dsp::peak(&six[at]) > 0.05) == (at != 3))),
            _ => assert!(six[..2] == two && six[4] == two[0], "{}", kind.name),
        }
    }
}
