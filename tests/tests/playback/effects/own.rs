//! The game's own effects.

use std::sync::{Arc, Mutex};

use tagtone::Effect;
use tagtone_tests::warnings;

use super::*;

type Calls = Arc<Mutex<Vec<String>>>;

/// Adds its `level` to all, and notes what it is told.
struct Offset(f32, Calls);

impl Effect for Offset {
    fn set(&mut self, key: &str, value: f32) {
        self.1.lock().unwrap().push(format!("{key} {value}"));
        self.0 = if key == "level" { value } else { self.0 };
    }

    fn tail(&self) -> f32 {
        0.5
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        assert!(channels.len() == 2 && (1..=256).contains(&channels[0].len()));
        channels
            .iter_mut()
            .flat_map(|channel| channel.iter_mut())
            .for_each(|sample| *sample += self.0);
    }
}

impl Drop for Offset {
    fn drop(&mut self) {
        self.1.lock().unwrap().push("dropped".into());
    }
}

#[test]
fn it_gets_its_numbers_and_its_mix_and_sounds_for_its_tail() {
    let keys = "type = 'game:offset'\nmix = 0.5\nset.level = 0.25\nwhen.COMBAT.set.level = 0.5\nby.param.x.set.mix = [[0, 7], [1, 8]]";
    let (folder, calls) = (folder(keys), Calls::default());
    write_wav(folder.join("in.wav"), RATE, &[&[0.25]]);
    let shared = calls.clone();
    let mut rig =
        folder.rig_with(|builder| builder.effect("offset", move |_| Offset(0.0, shared.clone())));
    assert!(rig.render(0.1).is_silent());
    audio_event!(ALARM; to = &rig);
    assert_eq!(rig.render(0.2).left[..2], [0.375, 0.125]);
    rig.audio.set_context(&[COMBAT]);
    rig.audio.set_param("x", 1.0);
    assert_eq!(rig.render(0.3).left.last(), Some(&0.25));
    assert!(rig.render(0.1).between(0.02, 0.1).is_silent());
    save(&rig, &rules(keys).replace("['it']", "[]"));
    rig.render(0.1);
    assert_eq!(
        *calls.lock().unwrap(),
        ["level 0.25", "mix 7", "level 0.5", "mix 8", "dropped"]
    );
}

/// Turns the sound over, until it has had so many frames.
struct Faulty(usize, fn(&mut [&mut [f32]]));

impl Effect for Faulty {
    fn process(&mut self, channels: &mut [&mut [f32]]) {
        channels
            .iter_mut()
            .flat_map(|channel| channel.iter_mut())
            .for_each(|sample| *sample = -*sample);
        self.0 = self.0.saturating_sub(channels[0].len());
        if self.0 == 0 {
            self.1(channels);
        }
    }
}

#[test]
fn one_that_fails_or_is_not_supplied_passes_the_sound_on_with_one_warning_and_no_click() {
    type Fault = fn(&mut [&mut [f32]]);
    let faults: [(_, Fault); 4] = [
        ("panicked: worn out", |_| panic!("worn out")),
        ("not finite", |channels| channels[1][0] = f32::NAN),
        ("not finite", |channels| channels[0].fill(f32::INFINITY)),
        ("is not supplied", |_| {}),
    ];
    for (number, (cause, fault)) in faults.into_iter().enumerate() {
        let (name, tone) = (format!("faulty_{number}"), sine(100.0, 0.1, 0.6, RATE));
        let folder = folder(&format!("type = 'game:{name}'"));
        let builder = folder
            .builder()
            .effect(if number < 3 { &name } else { "other" }, move |_| {
                Faulty(9_700, fault)
            });
        let heard = render(&folder, builder, &[&tone], (RATE, 512), 24_000).left;
        assert!(
            roughness(&heard) < 0.002 && heard[12_000..] == tone[12_000..24_000],
            "{cause}"
        );
        assert_eq!(heard[100] == -tone[100], number < 3);
        let warnings = warnings::containing(&name);
        assert!(
            warnings.len() == 1 && warnings[0].contains(cause),
            "{warnings:?}"
        );
    }
}
