//! An app whose frames each render their own time.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_transform::prelude::*;
use tagtone::prelude::*;
use tagtone::{Audio, Builder, Renderer};
use tagtone_bevy::{AudioLoop, Tagtone, TagtonePlugin};
use tempfile::TempDir;

use crate::signal::{self, RATE, Stereo};

/// The amplitude of every tone.
pub const TONE: f64 = 0.25;
/// Seconds.
pub const FRAME: f64 = 0.02;

const CATALOG: &str = r#"
defaults = { distance = [1, 200], falloff = "linear", bus = "world" }
bus.world = {}
on.ENGINE = { play = "1000.wav", by.param.rpm.pitch_semitones = [[0, 0], [1, 12]] }
on."ENGINE WATER".play = "300.wav"
on.ALARM.play = "500.wav"
on.EXPLOSION = { play = "700.wav", subtitle = "Boom" }
on.GUI = { play = "200.wav", bus = "master" }
on.CHAT.play = "game:chat"
on.MOTOR.play = "game:motor"
param.fear.smooth = 1
on.VOICE = { play = "500.wav", by.param.fear.pitch_semitones = [[0, 0], [1, 12]] }
"#;

pub struct Game {
    pub app: App,
    pub audio: Tagtone,
    pub renderer: Renderer,
    _folder: TempDir,
}

pub fn engine() -> AudioLoop {
    AudioLoop::new(audio_site!(ENGINE; params(rpm)))
}

pub fn at_x(x: f32) -> Transform {
    Transform::from_xyz(x, 0.0, 0.0)
}

/// A tone's amplitude at this distance.
pub fn level_at(distance: f64) -> f64 {
    TONE * (200.0 - distance) / 199.0
}

/// Asserts that the tone is on the right alone, and as loud as from this distance.
#[track_caller]
pub fn assert_on_the_right(sound: &Stereo, hertz: f64, distance: f64) {
    signal::assert_level(
        signal::amplitude(&sound.right, hertz),
        level_at(distance),
        0.1,
    );
    assert!(signal::peak(&sound.left) < 1e-4);
}

/// Asserts the pitch on the right.
#[track_caller]
pub fn assert_pitch(sound: &Stereo, hertz: f64) {
    let found = signal::frequency(&sound.right);
    assert!((found - hertz).abs() < 1.0, "{found} Hz, not {hertz}");
}

impl Game {
    /// After its first frame.
    pub fn new() -> Self {
        let mut game = Self::with(TagtonePlugin::without_install);
        game.play(1);
        game
    }

    /// Before its first frame.
    pub fn with(choose: impl FnOnce(TagtonePlugin) -> TagtonePlugin) -> Self {
        Self::built(|builder| builder, choose)
    }

    /// As `with`, and with more choices for the engine.
    pub fn built(
        build: impl FnOnce(Builder) -> Builder,
        choose: impl FnOnce(TagtonePlugin) -> TagtonePlugin,
    ) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("catalog.toml"), CATALOG).unwrap();
        for hertz in [200.0, 300.0, 500.0, 700.0, 1000.0] {
            let tone = signal::sine(hertz, TONE, 1.0, RATE);
            signal::write_wav(folder.path().join(format!("{hertz}.wav")), RATE, &[&tone]);
        }
        let builder = Audio::builder().catalog(folder.path()).hot_reload(false);
        let (audio, renderer) = build(builder).offline(RATE).unwrap();

        let mut app = App::new();
        let frame = Duration::from_secs_f64(FRAME);
        app.add_plugins((TimePlugin, TransformPlugin))
            .add_plugins(choose(TagtonePlugin::from_audio(audio)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        Self {
            audio: app.world().resource::<Tagtone>().clone(),
            app,
            renderer,
            _folder: folder,
        }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn time(&mut self) -> Mut<'_, Time<Virtual>> {
        self.app.world_mut().resource_mut()
    }

    /// A live engine ticks while the frame still runs.
    pub fn tick_in_mid_frame(&mut self) -> Stereo {
        let mut samples = [0.0; 1024];
        self.renderer.render(&mut samples);
        Stereo::from_interleaved(&samples)
    }

    /// The sound of so many frames.
    pub fn play(&mut self, frames: usize) -> Stereo {
        self.play_with(frames, |_| {})
    }

    /// As `play`, with the entity moving at this velocity along X.
    pub fn drive(&mut self, entity: Entity, velocity: f32, frames: usize) -> Stereo {
        self.play_with(frames, |world| {
            let mut transform = world.get_mut::<Transform>(entity).unwrap();
            transform.translation += Vec3::X * velocity * FRAME as f32;
        })
    }

    fn play_with(&mut self, frames: usize, mut before: impl FnMut(&mut World)) -> Stereo {
        let length = 2 * signal::frames(FRAME);
        let mut samples = vec![0.0; frames * length];
        for frame in samples.chunks_mut(length) {
            before(self.app.world_mut());
            self.app.update();
            self.renderer.render(frame);
        }
        Stereo::from_interleaved(&samples)
    }

    /// A tenth of a second, after every ramp and motion has ended.
    pub fn settled(&mut self) -> Stereo {
        self.play(10);
        self.play(5)
    }
}
