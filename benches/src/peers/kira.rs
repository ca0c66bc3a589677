//! kira, with a spatial track for each voice that moves. One that stands is only panned, which is
//! several times faster.

use std::convert::Infallible;
use std::f32::consts::FRAC_PI_8;

use kira::backend::{Backend, Renderer};
use kira::listener::ListenerHandle;
use kira::sound::static_sound::StaticSoundData;
use kira::track::{MainTrackBuilder, SpatialTrackBuilder, SpatialTrackHandle};
use kira::{AudioManager, AudioManagerSettings, Capacities, Frame, Tween};

use super::{Mixer, Peer, Starter};
use crate::Result;
use crate::scenes::{BUFFER_FRAMES, Position, RATE, Scene};
use crate::tone::Clip;

const CAPACITY: usize = 2_048;

pub struct Kira;

impl Peer for Kira {
    fn name(&self) -> &str {
        "kira 0.12"
    }

    /// Falling 60 dB from 1 to 100 metres, and by up to three quarters as an ear faces away.
    fn gains(&self, [x, y, z]: Position) -> [f32; 2] {
        let level = 10_f32.powf(-3.0 * (x.hypot(y).hypot(z) - 1.0) / 99.0);
        let (ahead, aside) = FRAC_PI_8.sin_cos();
        [-1.0, 1.0].map(|side| {
            let x = x - 0.1 * side;
            let facing = (side * aside * x - ahead * z) / x.hypot(y).hypot(z);
            level * (0.25 + 0.75 * (facing + 1.0) / 2.0)
        })
    }

    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>> {
        Ok(Box::new(Mix::new(scene)?))
    }

    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>> {
        Ok(Box::new(Shots {
            mix: Mix::new(background)?,
            sound: sound(one_shot),
            clip: one_shot.clone(),
        }))
    }
}

/// kira's own mock backend does not hand out the samples.
pub struct Offline(pub Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> std::result::Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> std::result::Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub fn sound(clip: &Clip) -> StaticSoundData {
    StaticSoundData {
        sample_rate: clip.rate,
        frames: clip.samples.iter().copied().map(Frame::from_mono).collect(),
        settings: Default::default(),
        slice: None,
    }
}

struct Mix {
    manager: AudioManager<Offline>,
    tracks: Vec<SpatialTrackHandle>,
    _listener: ListenerHandle,
}

impl Mix {
    fn new(scene: &Scene) -> Result<Self> {
        let mut manager = AudioManager::<Offline>::new(AudioManagerSettings {
            capacities: Capacities {
                sub_track_capacity: CAPACITY,
                ..Capacities::default()
            },
            main_track_builder: MainTrackBuilder::new().sound_capacity(CAPACITY),
            internal_buffer_size: BUFFER_FRAMES,
            backend_settings: (),
        })?;
        let listener = manager.add_listener([0.0_f32; 3], [0.0_f32, 0.0, 0.0, 1.0])?;
        let sounds: Vec<_> = scene.clips.iter().map(sound).collect();
        let mut tracks = Vec::new();
        for (voice, position) in scene.voices.iter().zip(scene.positions(0)) {
            let looped = sounds[voice.clip].loop_region(..);
            let looped = looped.playback_rate(f64::from(voice.pitch));
            let decibels = 20.0 * voice.gain.log10();
            if scene.is_moving() {
                let builder = SpatialTrackBuilder::new().sound_capacity(1);
                let builder = builder.sub_track_capacity(1);
                let mut track = manager.add_spatial_sub_track(&listener, position, builder)?;
                track.play(looped.volume(decibels))?;
                tracks.push(track);
            } else {
                let [left, right] = Kira.gains(position).map(|gain| gain * gain);
                let panned = looped.panning((right - left) / (left + right));
                manager.play(panned.volume(decibels + 10.0 * ((left + right) / 2.0).log10()))?;
            }
        }
        Ok(Self {
            manager,
            tracks,
            _listener: listener,
        })
    }
}

impl Mixer for Mix {
    fn move_all(&mut self, positions: &[Position]) {
        for (track, &position) in self.tracks.iter_mut().zip(positions) {
            track.set_position(position, Tween::default());
        }
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        if let Some(renderer) = &mut self.manager.backend_mut().0 {
            renderer.on_start_processing();
            renderer.process(frames.as_flattened_mut(), 2);
        }
    }
}

struct Shots {
    mix: Mix,
    sound: StaticSoundData,
    clip: Clip,
}

impl Starter for Shots {
    fn start(&mut self, count: usize) {
        for _ in 0..count {
            // `settle` finds any that was refused.
            let _ = self.mix.manager.play(self.sound.clone());
        }
    }

    fn settle(&mut self, count: usize) -> Result {
        super::hear_out(&mut self.mix, &self.clip, 1.0, count)
    }
}
