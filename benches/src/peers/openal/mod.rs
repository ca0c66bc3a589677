//! OpenAL Soft, with its default resampler and with `bsinc12`.

mod device;

use std::f32::consts::TAU;

use device::{Api, Device, Source};

use super::{Mixer, Peer, Starter};
use crate::Result;
use crate::scenes::{BUFFER_FRAMES, Position, RADIUS, RATE, Scene};
use crate::tone::Clip;

/// Names another build of the library than the system's.
const VARIABLE: &str = "TAGTONE_OPENAL";
const SYSTEM_LIBRARY: &str = if cfg!(target_os = "windows") {
    "soft_oal.dll"
} else if cfg!(target_os = "macos") {
    "libopenal.1.dylib"
} else {
    "libopenal.so.1"
};
const BSINC12: &str = "11th order Sinc";
/// Where a filter's gain is stated.
const SHELF_HERTZ: f64 = 5_000.0;
const DIRECTIONS: usize = 720;
const AHEAD: Position = [0.0, 0.0, -RADIUS];
/// Sources that are made beforehand, with the one-shot already on them.
const POOL: usize = 256;

#[derive(Clone)]
pub struct OpenAl {
    api: &'static Api,
    name: String,
    resampler: i32,
    /// A lone voice's gains, around the listener. The pan law differs from version to version.
    pan_law: Vec<[f32; 2]>,
    /// Into how many parts a voice's step divides a frame.
    fractions: f64,
}

/// With each of the two resamplers. If the system has no such library, says so and gives none.
pub fn load() -> Result<Vec<OpenAl>> {
    let named = std::env::var_os(VARIABLE);
    let path = named.clone().unwrap_or(SYSTEM_LIBRARY.into());
    let api = match Api::load(&path) {
        Ok(api) => api,
        Err(cause) if named.is_some() => {
            let path = path.display();
            return Err(format!("{VARIABLE}: `{path}` is not OpenAL Soft: {cause}").into());
        }
        Err(cause) => {
            println!("OpenAL Soft is MISSING, so the ratios leave out the fastest peer ({cause}).");
            println!("Install `{SYSTEM_LIBRARY}`, or put its path in {VARIABLE}.");
            return Ok(Vec::new());
        }
    };
    let device = Device::open(api, [], [false; 2])?;
    let (version, (resamplers, default)) = (device.version(), device.resamplers()?);
    let bsinc12 = resamplers.iter().position(|name| name == BSINC12);
    let bsinc12 = bsinc12.ok_or("this OpenAL Soft has no `bsinc12`")? as i32;
    let (path, default_name) = (path.display(), &resamplers[default as usize]);
    println!("OpenAL Soft {version} is `{path}`; its default resampler is `{default_name}`.");

    let (pan_law, fractions) = (pan_law(api)?, fractions(api, default)?);
    let peer = |(resampler, label)| OpenAl {
        api,
        name: format!("OpenAL Soft {version}, {label}"),
        resampler,
        pan_law: pan_law.clone(),
        fractions,
    };
    Ok([(default, "default"), (bsinc12, "bsinc12")]
        .map(peer)
        .into())
}

fn lone_voice(api: &'static Api, clip: &Clip, pitch: f32, resampler: i32) -> Result<Device> {
    let mut device = Device::open(api, [clip], [false; 2])?;
    device.add(Source {
        clip: 0,
        gain: 1.0,
        pitch,
        position: AHEAD,
        is_looping: true,
        resampler,
        high_gain: None,
    })?;
    device.play_last(1);
    Ok(device)
}

fn pan_law(api: &'static Api) -> Result<Vec<[f32; 2]>> {
    let mut steady = Clip::new(0, 0.0, RATE);
    steady.samples = vec![1.0; RATE as usize].into();
    let device = lone_voice(api, &steady, 1.0, 0)?;
    let gains = |direction: usize| {
        let (sin, cos) = (TAU * direction as f32 / DIRECTIONS as f32).sin_cos();
        device.place(&[[RADIUS * sin, 0.0, -RADIUS * cos]]);
        let mut frames = [[0.0; 2]; BUFFER_FRAMES];
        // The first buffer holds the ramp.
        device.fill(&mut frames);
        device.fill(&mut frames);
        frames[BUFFER_FRAMES - 1]
    };
    let law: Vec<_> = (0..=DIRECTIONS).map(gains).collect();
    match law[DIRECTIONS / 4] {
        [left, right] if right > 0.5 / RADIUS && left.abs() < right / 2.0 => Ok(law),
        gains => Err(format!("OpenAL Soft plays a voice on the right at {gains:?}").into()),
    }
}

/// Older versions have 12 bits for them, and so ignore a change of pitch that 16 bits show.
fn fractions(api: &'static Api, resampler: i32) -> Result<f64> {
    let clip = Clip::new(1_000, 1.0, RATE);
    let [plain, raised] = [1.0, 1.0 + 1.0 / 16_384.0].map(|pitch| -> Result<_> {
        let mut frames = vec![[0.0; 2]; BUFFER_FRAMES];
        lone_voice(api, &clip, pitch, resampler)?.fill(&mut frames);
        Ok(frames)
    });
    Ok(if plain? == raised? { 4_096.0 } else { 65_536.0 })
}

/// The gain at [`SHELF_HERTZ`] that a Butterworth filter would have.
fn high_gain(cutoff: f32) -> f64 {
    super::butterworth(cutoff, SHELF_HERTZ)
}

impl OpenAl {
    fn play(&self, scene: &Scene, more: Option<&Clip>, has_hrtf: bool) -> Result<Device> {
        let mut device = Device::open(
            self.api,
            scene.clips.iter().chain(more),
            [scene.has_reverb, has_hrtf],
        )?;
        for (voice, position) in scene.voices.iter().zip(scene.positions(0)) {
            device.add(Source {
                clip: voice.clip,
                gain: voice.gain,
                pitch: voice.pitch,
                position,
                is_looping: true,
                resampler: self.resampler,
                high_gain: voice.lowpass.map(|cutoff| high_gain(cutoff) as f32),
            })?;
        }
        device.play_last(scene.voices.len());
        Ok(device)
    }
}

impl Peer for OpenAl {
    fn name(&self) -> &str {
        &self.name
    }

    fn gains(&self, [x, _, z]: Position) -> [f32; 2] {
        let direction = (x.atan2(-z) / TAU).rem_euclid(1.0) * DIRECTIONS as f32;
        let index = (direction as usize).min(DIRECTIONS - 1);
        let [from, to] = [self.pan_law[index], self.pan_law[index + 1]];
        [0, 1].map(|side| from[side] + (to[side] - from[side]) * (direction - index as f32))
    }

    fn rounded_step(&self, rate: u32, pitch: f32) -> Option<f64> {
        let step = pitch * (rate as f32 / RATE as f32);
        Some((f64::from(step) * self.fractions).round_ties_even() / self.fractions)
    }

    fn has_room(&self) -> bool {
        true
    }

    /// Its low-pass is a shelf.
    fn lowpass_gain(&self, cutoff: f32, hertz: f64) -> f64 {
        let (square, fourth) = (
            high_gain(cutoff).powi(2),
            super::warped_ratio(hertz, SHELF_HERTZ).powi(4),
        );
        (square * (1.0 + square * fourth) / (square + fourth)).sqrt()
    }

    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>> {
        Ok(Box::new(self.play(scene, None, false)?))
    }

    fn binaural(&self, scene: &Scene) -> Result<Option<Box<dyn Mixer>>> {
        Ok(Some(Box::new(self.play(scene, None, true)?)))
    }

    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>> {
        let mut device = self.play(background, Some(one_shot), false)?;
        for _ in 0..POOL {
            device.add(Source {
                clip: background.clips.len(),
                gain: 1.0,
                pitch: 1.0,
                position: AHEAD,
                is_looping: false,
                high_gain: None,
                resampler: self.resampler,
            })?;
        }
        Ok(Box::new(Shots {
            device,
            clip: one_shot.clone(),
            gain: self.gains(AHEAD)[0],
        }))
    }
}

impl Mixer for Device {
    fn move_all(&mut self, positions: &[Position]) {
        self.place(positions);
    }

    fn silence(&mut self) {
        self.mute();
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.fill(frames);
    }
}

struct Shots {
    device: Device,
    clip: Clip,
    gain: f32,
}

impl Starter for Shots {
    fn start(&mut self, count: usize) {
        self.device.play_last(count.min(POOL));
    }

    fn settle(&mut self, count: usize) -> Result {
        super::hear_out(&mut self.device, &self.clip, self.gain, count)
    }
}
