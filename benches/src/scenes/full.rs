//! All that a game uses, at once. Only Tagtone plays it, so it is told in Tagtone's terms.

use std::f32::consts::TAU;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use tagtone::prelude::*;
use tagtone::{Audio, Pose, Renderer, Tag};
use tempfile::TempDir;

use super::{BUFFER_FRAMES, Position, RATE};
use crate::peers::tagtone::ROOM;
use crate::tone::Clip;
use crate::{Result, outside};

pub const STREAMS: usize = 16;
/// With the streams, which are the first.
pub const LOOPS: usize = 156;
pub const STARTS_IN_A_SECOND: usize = 200;
pub const SHOT_SECONDS: f64 = 0.5;
pub const FADE_SECONDS: f64 = 0.05;
/// The tone of every one-shot, below those of the loops.
pub const SHOT_HERTZ: u32 = 300;
pub const AMPLITUDE: f64 = 0.01;
const RATES: [u32; 6] = [22_050, 32_000, 44_100, 44_100, 48_000, 96_000];
const CLIPS: usize = 48;
const SHOT_CLIPS: usize = 18;
const BUSES: usize = 8;
/// To each side of a file's own pitch.
const SEMITONES: f32 = 3.0;
/// Degrees, of every fourth loop. Both channels of a stereo one are then mixed, and not just their mean.
const SPREAD: f32 = 0.3;
/// The levels of a stereo file's channels, so that one taken for the other, or for their mean, shows.
const SIDES: [f32; 2] = [1.5, 0.5];
/// Of every voice: metres, and hertz.
pub const LOWPASS_CURVE: [[f32; 2]; 2] = [[0.0, 18_000.0], [40.0, 3_000.0]];

pub struct Full {
    pub audio: Audio,
    pub renderer: Renderer,
    /// Of each loop at rest, in hertz. No two are the same.
    pub tones: Vec<u32>,
    /// Since the start.
    pub shots: usize,
    buffers: usize,
    _catalog: TempDir,
}

impl Full {
    pub fn new() -> Result<Self> {
        let catalog = tempfile::tempdir()?;
        let tones = write_catalog(catalog.path())?;
        let builder = Audio::builder().catalog(catalog.path()).workers(1);
        let (audio, renderer) = builder.offline(RATE)?;
        audio.load_level("room");
        build_walls(&audio);
        for (index, (at, _)) in Self::motions(0).enumerate() {
            audio.set_emitter(index, Pose::at(at));
            audio_event!(start AMBIENCE; on = index, with = Tag::named(&format!("V{index}")), to = &audio);
        }
        Ok(Self {
            audio,
            renderer,
            tones,
            shots: 0,
            buffers: 0,
            _catalog: catalog,
        })
    }

    /// The position and the velocity of each loop, on an ellipse around the listener.
    pub fn motions(buffer: usize) -> impl Iterator<Item = (Position, Position)> {
        let seconds = (buffer * BUFFER_FRAMES) as f32 / RATE as f32;
        (0..LOOPS).map(move |index| {
            let (radius, speed) = (4.0 + (index % 9) as f32, 0.1 * TAU);
            let (sin, cos) = (TAU * (index as f32 * 0.618_034).fract() + seconds * speed).sin_cos();
            (
                [2.0 * radius * sin, 0.0, -radius * cos],
                [2.0 * radius * speed * cos, 0.0, radius * speed * sin],
            )
        })
    }

    /// Where the loops are in the next buffer.
    pub fn next_poses(&mut self) -> Vec<Pose> {
        self.buffers += 1;
        let pose = |(at, velocity): (Position, Position)| Pose::at(at).velocity(velocity);
        Self::motions(self.buffers).map(pose).collect()
    }

    /// Holds the loops where they are, and returns those places.
    pub fn come_to_rest(&self) -> Vec<Position> {
        let places: Vec<_> = Self::motions(self.buffers).map(|(at, _)| at).collect();
        for (index, &at) in places.iter().enumerate() {
            self.audio
                .set_emitter(index, Pose::at(at).velocity([0.0; 3]));
        }
        places
    }

    /// What the game does before a buffer.
    pub fn steer(&mut self, poses: &[Pose]) {
        for (index, &pose) in poses.iter().enumerate() {
            self.audio.set_emitter(index, pose);
        }
        while self.shots < self.buffers * BUFFER_FRAMES * STARTS_IN_A_SECOND / RATE as usize {
            self.shots += 1;
            audio_event!(WEAPON, FIRE; on = self.shots * 37 % LOOPS, to = &self.audio);
        }
    }
}

/// Three of six sides of a ring, so that each loop goes behind a wall and out again.
fn build_walls(audio: &Audio) {
    for side in [0, 2, 4] {
        let corner = |turn: usize, y| {
            let (sin, cos) = (TAU * (side + turn) as f32 / 6.0).sin_cos();
            [3.0 * sin, y, 3.0 * cos]
        };
        let corners = [
            corner(0, -3.0),
            corner(1, -3.0),
            corner(1, 3.0),
            corner(0, 3.0),
        ];
        let wall = audio.geometry(&format!("wall_{side}"));
        wall.set_mesh("wall", &corners, &[[0, 1, 2], [0, 2, 3]]);
    }
}

fn write_catalog(folder: &Path) -> Result<Vec<u32>> {
    let mut toml = format!(
        "[world]\nvoices = 512\n[material.wall]\ndirect = 0.3\n[defaults]\nby.distance.lowpass_hz = {LOWPASS_CURVE:?}
[on.WEAPON]\nplay = 'shot_*.wav'\nbus = 'b0'\npitch_semitones = [-{SEMITONES}, {SEMITONES}]
length = {SHOT_SECONDS}\nfade_in = {FADE_SECONDS}\nfade_out = {FADE_SECONDS}\n"
    );
    for bus in 0..BUSES {
        let parent = ["master", "b0", "b1"][[0, 0, 1, 2][bus / 2]];
        writeln!(toml, "[bus.b{bus}]\nparent = '{parent}'")?;
    }
    let clip_hertz = |clip: usize| 1_000 + 70 * clip as u32;
    for clip in 0..CLIPS {
        write_clip(&folder.join(format!("{clip}.wav")), clip_hertz(clip), clip)?;
    }
    for clip in 0..SHOT_CLIPS {
        write_clip(&folder.join(format!("shot_{clip}.wav")), SHOT_HERTZ, clip)?;
    }
    let (mut random, mut taken) = (fastrand::Rng::with_seed(1), Vec::new());
    for index in 0..LOOPS {
        let is_stream = index < STREAMS;
        let own = clip_hertz(index % CLIPS);
        let file = match is_stream {
            true => write_stream(folder, index, own)?,
            false => format!("{}.wav", index % CLIPS),
        };
        let pitches =
            std::iter::repeat_with(|| (SEMITONES * (2.0 * random.f32() - 1.0) / 12.0).exp2());
        let mut tones = pitches.map(|pitch| (pitch * own as f32) as u32 / 3 * 3);
        let hertz = tones.find(|&hertz| !taken.contains(&hertz)).unwrap_or(own);
        let semitones = 12.0 * (f64::from(hertz) / f64::from(own)).log2();
        writeln!(
            toml,
            "[on.'AMBIENCE V{index}']\nplay = '{file}'\nstream = {is_stream}\nbus = 'b{}'\npitch_semitones = {semitones}\nspread = {}",
            index % BUSES,
            if index % 4 == 1 { SPREAD } else { 0.0 },
        )?;
        taken.push(hertz);
    }
    std::fs::write(folder.join("catalog.toml"), toml)?;
    std::fs::create_dir(folder.join("levels"))?;
    std::fs::write(folder.join("levels/room.toml"), ROOM)?;
    Ok(taken)
}

/// A second of 16 bits. Each rate is in turn stereo once and mono twice.
fn write_clip(path: &Path, hertz: u32, number: usize) -> Result {
    let clip = Clip::new(hertz, AMPLITUDE, RATES[number % RATES.len()]);
    let sides = match (number / RATES.len()).is_multiple_of(3) {
        true => &SIDES[..],
        false => &[1.0],
    };
    let spec = hound::WavSpec {
        channels: sides.len() as u16,
        sample_rate: clip.rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    for sample in clip.samples.iter() {
        for side in sides {
            writer.write_sample((sample * side * 32_768.0).round() as i16)?;
        }
    }
    Ok(writer.finalize()?)
}

/// Stereo Vorbis at 44.1 kHz. Its noise gives the decoder the work that music would.
fn write_stream(folder: &Path, number: usize, hertz: u32) -> Result<String> {
    let name = format!("stream_{number}.ogg");
    let side = format!("{AMPLITUDE}*(sin(2*PI*{hertz}*t)+0.2*(random(0)-0.5))");
    let [left, right] = SIDES;
    let source = format!("aevalsrc={left}*{side}|{right}*{side}:s=44100:d=12");
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", &source]);
    ffmpeg.args(["-c:a", "libvorbis", "-q:a", "5"]);
    outside::output(ffmpeg.arg(folder.join(&name)))?;
    Ok(name)
}
