//! Held sites, fired by hand.

use tagtone::prelude::*;
use tagtone::{Cue, Site};
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::{amplitude, assert_level};
use tagtone_tests::warnings;

use crate::fired;

static MOTOR: &Site = audio_site!(ENGINE; params(load, rpm));

#[test]
fn a_cue_fires_its_site_in_each_mode_with_its_arguments() {
    let cue = Cue::new(audio_site!(remote DOOR));
    let cue = cue.at([1.0, 2.0, 3.0]).on(7).sub(2).with([WOOD, OPEN]);
    let arguments = "DOOR; at = [1.0, 2.0, 3.0], on = 7, sub = 2, with = [WOOD, OPEN]";
    assert_eq!(
        fired(|| [Cue::fire, Cue::start, Cue::update, Cue::stop].map(|send| send(&cue))),
        ["", "start ", "update ", "stop "].map(|mode| format!("remote {mode}{arguments}"))
    );
}

#[test]
fn an_update_keeps_the_params_that_its_cue_leaves_out() {
    let mut rig = Rig::new(
        r#"[on.ENGINE]
        play = "440.wav"
        by.param.load.volume_db = [[0, 0], [1, -6]]
        by.param.rpm.volume_db = [[0, 0], [1, -12]]"#,
    );
    let level = |decibels: f64| TONE * 10_f64.powf(decibels / 20.0);
    tagtone::scoped(&rig, || Cue::new(MOTOR).param("load", 1.0).start());
    assert_level(amplitude(&rig.settled().left, 440.0), level(-6.0), 0.1);
    tagtone::scoped(&rig, || Cue::new(MOTOR).param("rpm", 1.0).update());
    assert_level(amplitude(&rig.settled().left, 440.0), level(-18.0), 0.1);
    tagtone::scoped(&rig, || Cue::new(MOTOR).stop());
    assert!(rig.settled().is_silent());
}

#[test]
fn an_undeclared_param_is_left_out_with_one_warning() {
    warnings::collect();
    for _ in 0..2 {
        let cue = Cue::new(MOTOR).param("rmp", 1.0).param("rpm", 2.0);
        assert_eq!(fired(|| cue.fire()), ["ENGINE; params(rpm = 2)"]);
    }
    let found = warnings::containing("no param `rmp`");
    assert_eq!(found.len(), 1);
    assert!(found[0].contains(&format!("cues.rs:{}", MOTOR.line())));
}

#[test]
fn a_cue_takes_over_with_the_fewest_events() {
    let old = Cue::new(MOTOR).with(METAL).param("load", f32::NAN);
    let modes = |new: Cue| {
        let fired = tagtone::record(|| new.replace(&old));
        let modes: Vec<_> = fired.iter().map(|event| event.mode().as_str()).collect();
        modes.join(" ")
    };
    assert_eq!(modes(old.clone()), "");
    assert_eq!(modes(old.clone().param("rpm", 0.0)), "update");
    assert_eq!(modes(old.clone().at([0.0; 3])), "update");
    assert_eq!(modes(old.clone().with(None)), "start");
    assert_eq!(modes(old.clone().on(1)), "stop start");
    assert_eq!(modes(old.clone().sub(1)), "stop start");
    assert_eq!(modes(Cue::new(audio_site!(ALARM))), "stop start");
}
