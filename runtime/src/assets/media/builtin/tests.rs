//! Measures every built-in sound.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::signal::Signal;
use super::{RATE, names, synthesise};

const LOOPS: [&str; 6] = ["alarm", "beam", "engine", "hum", "music", "wind"];
const MILLISECOND: usize = RATE as usize / 1000;

static ALL: LazyLock<Vec<(&str, Vec<f32>)>> =
    LazyLock::new(|| names().map(|name| (name, sound(name))).collect());

fn sound(name: &str) -> Vec<f32> {
    synthesise(name).unwrap_or_else(|| panic!("{name} is missing"))
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, x| peak.max(x.abs()))
}

fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|x| x * x).sum()
}

fn largest_step(samples: &[f32]) -> f32 {
    let steps = samples.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    steps.fold(0.0, f32::max)
}

/// The amplitude of the sine at `hz`, for a whole number of its cycles.
fn amplitude(samples: &[f32], hz: usize) -> f32 {
    let (mut x, mut y) = (0.0, 0.0);
    for (i, sample) in samples.iter().enumerate() {
        let (sin, cos) = (TAU * (i * hz % RATE as usize) as f32 / RATE as f32).sin_cos();
        (x, y) = (x + sample * cos, y + sample * sin);
    }
    2.0 * f32::hypot(x, y) / samples.len() as f32
}

/// Amplitude in 19 thirds of an octave by 6 spans of time, as a unit vector so that level does not count.
fn fingerprint(samples: &[f32]) -> Vec<f32> {
    const SPAN_ENDS_MS: [usize; 6] = [30, 70, 150, 300, 600, 1200];
    let mut cells = Vec::new();
    for third in 0..19 {
        let w = TAU * 80.0 * (third as f32 / 3.0).exp2() / RATE as f32;
        let (mut low, mut band, mut start) = (0.0, 0.0, 0);
        for end in SPAN_ENDS_MS {
            let end = samples.len().min(end * MILLISECOND);
            let mut energy = 0.0f32;
            for sample in &samples[start..end] {
                low += w * band;
                band += w * (sample - low - 0.1 * band);
                energy += band * band;
            }
            cells.push(energy);
            start = end;
        }
    }
    let total: f32 = cells.iter().sum();
    cells.iter().map(|cell| (cell / total).sqrt()).collect()
}

#[test]
fn names_are_alphabetical_and_unique() {
    assert!(names().is_sorted_by(|a, b| a < b));
}

#[test]
fn an_unknown_name_has_no_sound() {
    assert_eq!(synthesise("kazoo"), None);
    assert_eq!(synthesise(""), None);
}

#[test]
fn a_sound_is_the_same_every_time() {
    for (name, samples) in ALL.iter() {
        assert!(*samples == sound(name), "{name}");
    }
}

#[test]
fn sounds_are_finite_and_peak_between_minus_26_and_minus_6_dbfs() {
    for (name, samples) in ALL.iter() {
        assert!(samples.iter().all(|x| x.is_finite()), "{name}");
        let db = 20.0 * peak(samples).log10();
        assert!((-26.0..=-6.0).contains(&db), "{name}: {db} dBFS");
    }
}

#[test]
fn hover_is_the_quietest_and_explosion_the_biggest() {
    let mut all: Vec<_> = ALL.iter().collect();
    all.sort_by(|a, b| energy(&a.1).total_cmp(&energy(&b.1)));
    assert_eq!((all[0].0, all[all.len() - 1].0), ("hover", "explosion"));
}

#[test]
fn sounds_have_no_offset() {
    for (name, samples) in ALL.iter() {
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        assert!(mean.abs() < 1e-5, "{name}: {mean}");
    }
}

#[test]
fn one_shots_start_from_zero_at_once_and_die_away() {
    for (name, samples) in ALL.iter().filter(|(name, _)| !LOOPS.contains(name)) {
        assert_eq!([samples[0], samples[samples.len() - 1]], [0.0; 2], "{name}");
        let onset = peak(&samples[..2 * MILLISECOND]);
        assert!(onset > 0.1 * peak(samples), "{name} starts at {onset}");
        let tail = peak(&samples[samples.len() - MILLISECOND..]);
        assert!(tail < 0.001, "{name} ends at {tail}");
    }
}

#[test]
fn loops_start_and_end_near_zero() {
    for name in LOOPS {
        let samples = sound(name);
        let ends = [samples[0], samples[samples.len() - 1]];
        assert!(peak(&ends) < 0.005, "{name}: {ends:?}");
    }
}

#[test]
fn a_seam_is_no_larger_than_the_steps_around_it() {
    for name in LOOPS {
        let samples = sound(name);
        let head = &samples[..MILLISECOND];
        let tail = &samples[samples.len() - MILLISECOND..];
        let seam = (head[0] - tail[MILLISECOND - 1]).abs();
        assert!(seam <= largest_step(head).max(largest_step(tail)), "{name}");
    }
}

/// The seam is moved to a zero crossing, so a broken period would show elsewhere in the loop.
#[test]
fn tonal_loops_have_no_kink_anywhere() {
    for name in ["beam", "hum"] {
        let twice = sound(name).repeat(2);
        let bends = twice.windows(3).map(|x| x[0] - 2.0 * x[1] + x[2]);
        let bends: Vec<f32> = bends.collect();
        let rms = (energy(&bends) / bends.len() as f32).sqrt();
        assert!(peak(&bends) < 6.0 * rms, "{name}");
    }
}

#[test]
fn an_oscillator_leaves_out_harmonics_that_would_alias() {
    let samples = Signal::tone(0.1, &[1.0; 8], |_| 5000.0).into_samples(1.0);
    assert!(amplitude(&samples, 10_000) > 0.3);
    // Where harmonics 5 to 8 would fold back to.
    for hz in [23_000, 18_000, 13_000, 8000] {
        assert!(amplitude(&samples, hz) < 1e-4, "{hz} Hz");
    }
}

#[test]
fn no_two_sounds_are_alike() {
    let prints: Vec<_> = ALL.iter().map(|(name, x)| (name, fingerprint(x))).collect();
    for (i, (first, a)) in prints.iter().enumerate() {
        for (second, b) in &prints[..i] {
            let likeness: f32 = a.iter().zip(b).map(|(a, b)| a * b).sum();
            assert!(likeness < 0.9, "{first} and {second}: {likeness}");
        }
    }
}
