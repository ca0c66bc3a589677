//! Tagtone, whole and through its public API, with default settings but for the voice budget.

use std::f32::consts::FRAC_PI_4;
use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use tagtone::prelude::*;
use tagtone::{Audio, Layout, Pose, Renderer, Tag};
use tempfile::TempDir;

use super::{Mixer, Peer, Starter};
use crate::Result;
use crate::scenes::{Position, RATE, Scene};
use crate::tone::Clip;

/// A level. The reverb's own level does not change what it costs.
pub const ROOM: &str = "[zone.all]
box = [[-1000, -1000, -1000], [1000, 1000, 1000]]
decay = 1.5
wet_db = -45";

pub struct Tagtone;

impl Peer for Tagtone {
    fn name(&self) -> &str {
        "Tagtone"
    }

    /// The natural falloff from 1 metre, panned at equal power.
    fn gains(&self, [x, y, z]: Position) -> [f32; 2] {
        let distance = x.hypot(y).hypot(z);
        let (right, left) = ((x / distance + 1.0) * FRAC_PI_4).sin_cos();
        [left / distance, right / distance]
    }

    fn has_room(&self) -> bool {
        true
    }

    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>> {
        Ok(Box::new(Offline::new(scene)?))
    }

    fn binaural(&self, scene: &Scene) -> Result<Option<Box<dyn Mixer>>> {
        let mixer = Offline::new(scene)?;
        mixer.audio.set_layout(Layout::Headphones);
        Ok(Some(Box::new(mixer)))
    }

    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>> {
        // A budget that has room for every one-shot.
        let catalog = write_catalog(background, 4_096)?;
        write_wav(&catalog.path().join("shot.wav"), one_shot)?;
        let rule = "[on.WEAPON]\nplay = 'shot.wav'";
        std::fs::write(catalog.path().join("shot.toml"), rule)?;

        let audio = tagtone::init(catalog.path())?;
        let preload = audio.preload(&[]);
        wait_until(&audio, || preload.is_done())?;
        start_loops(&audio, background);
        let loops = background.voices.len();
        wait_until(&audio, || audio.stats().real_voices == loops)?;
        Ok(Box::new(Live {
            started: audio.stats().started,
            audio,
            loops,
            _catalog: catalog,
        }))
    }
}

pub struct Offline {
    pub audio: Audio,
    renderer: Renderer,
    _catalog: TempDir,
}

impl Offline {
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::with_rules(scene, "")
    }

    pub fn with_rules(scene: &Scene, rules: &str) -> Result<Self> {
        let catalog = write_catalog(scene, scene.voices.len())?;
        std::fs::write(catalog.path().join("more.toml"), rules)?;
        let (audio, renderer) = Audio::builder().catalog(catalog.path()).offline(RATE)?;
        if scene.has_reverb {
            audio.load_level("room");
        }
        start_loops(&audio, scene);
        Ok(Self {
            audio,
            renderer,
            _catalog: catalog,
        })
    }
}

impl Mixer for Offline {
    fn move_all(&mut self, positions: &[Position]) {
        for (emitter, &position) in positions.iter().enumerate() {
            self.audio.set_emitter(emitter, Pose::at(position));
        }
    }

    fn silence(&mut self) {
        (0..self.audio.stats().emitters).for_each(|emitter| self.audio.despawn(emitter));
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.renderer.render(frames.as_flattened_mut());
    }
}

/// The installed service, with the engine and the mixer at work on their own threads.
struct Live {
    audio: Audio,
    loops: usize,
    started: u64,
    _catalog: TempDir,
}

impl Starter for Live {
    fn start(&mut self, count: usize) {
        for _ in 0..count {
            audio_event!(WEAPON, CANNON, FIRE);
        }
    }

    fn settle(&mut self, count: usize) -> Result {
        self.started += count as u64;
        wait_until(&self.audio, || {
            let stats = self.audio.stats();
            (stats.started, stats.dropped) == (self.started, 0)
                && (stats.real_voices, stats.virtual_voices) == (self.loops, 0)
        })
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        tagtone::install(tagtone::Null);
        self.audio.finish();
    }
}

pub fn wait_until(audio: &Audio, condition: impl Fn() -> bool) -> Result {
    let since = Instant::now();
    while !condition() {
        if since.elapsed() > Duration::from_secs(10) {
            return Err(
                format!("Tagtone did not play all it was sent: {:?}", audio.stats()).into(),
            );
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// Each on the emitter with its own index.
pub fn start_loops(audio: &Audio, scene: &Scene) {
    for (voice, position) in scene.positions(0).into_iter().enumerate() {
        audio.set_emitter(voice, Pose::at(position));
        audio_event!(start AMBIENCE; on = voice, with = Tag::named(&format!("V{voice}")), to = audio);
    }
}

/// With a rule for each voice.
pub fn write_catalog(scene: &Scene, budget: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    write_catalog_in(folder.path(), scene, budget)?;
    Ok(folder)
}

pub fn write_catalog_in(folder: &Path, scene: &Scene, budget: usize) -> Result {
    std::fs::create_dir_all(folder.join("levels"))?;
    for (index, clip) in scene.clips.iter().enumerate() {
        write_wav(&folder.join(format!("{index}.wav")), clip)?;
    }
    let mut toml = format!("[world]\nvoices = {budget}\n");
    for (index, voice) in scene.voices.iter().enumerate() {
        writeln!(
            toml,
            "[on.'AMBIENCE V{index}']\nplay = '{}.wav'",
            voice.clip
        )?;
        writeln!(toml, "volume_db = {}", 20.0 * voice.gain.log10())?;
        writeln!(toml, "pitch_semitones = {}", 12.0 * voice.pitch.log2())?;
        if let Some(cutoff) = voice.lowpass {
            writeln!(toml, "lowpass_hz = {cutoff}")?;
        }
    }
    std::fs::write(folder.join("levels/room.toml"), ROOM)?;
    Ok(std::fs::write(folder.join("catalog.toml"), toml)?)
}

pub fn write_wav(path: &Path, clip: &Clip) -> Result {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: clip.rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    for &sample in &*clip.samples {
        writer.write_sample(sample)?;
    }
    Ok(writer.finalize()?)
}
