//! What one firing thread holds on to: handles of sounds, and the input of a player's voice.

use fastrand::Rng;
use tagtone::prelude::*;
use tagtone::{Audio, Input, Sound, audio_play};

use crate::stage::FRAMES;

const HANDLES: usize = 6;
const CHAT_RATE: u32 = 16_000;

#[derive(Default)]
pub struct Talk {
    sounds: Vec<Sound>,
    /// Those that were told to stop, until they are done.
    stopped: Vec<Sound>,
    chat: Option<Input>,
    pub handles: u64,
    pub samples_pushed: u64,
}

impl Talk {
    /// One of the game's frames. `on` is any emitter, and `number` may not be finite.
    pub fn play(&mut self, audio: &Audio, random: &mut Rng, on: u64, number: f32) {
        if let Some(chat) = &mut self.chat {
            let count = random.usize(..2 * CHAT_RATE as usize / FRAMES as usize);
            let samples = Vec::from_iter((0..count).map(|_| 0.1 * number * (random.f32() - 0.5)));
            self.samples_pushed += chat.push(&samples) as u64;
        }
        self.sounds.retain(|sound| !sound.is_done());
        self.stopped.retain(|sound| !sound.is_done());
        for sound in &self.sounds {
            assert!(sound.time().is_none_or(f64::is_finite), "{sound:?}");
        }

        let lines = ["halt", "go", "unrecorded", "unknown", ""];
        let line = random.choice(lines).unwrap();
        let held = random.choice(&self.sounds).cloned();
        match (random.u8(..40), held) {
            (0..3, _) => self.hold(audio_play!(VOICE; on = on, line = line)),
            (3, _) => self.hold(audio_play!(VOICE; line = line)),
            (4, _) => self.hold(audio_play!(start SLIDER; sub = on as u32, params(heat = number))),
            (5, _) => self.hold(audio_play!(start RELOAD; sub = on as u32)),
            (6, _) => self.hold(audio_play!(PICKUP)),
            (7, _) if random.u8(..4) == 0 => {
                self.chat = Some(audio.emitter_input(on, "chat", CHAT_RATE, 1));
                self.hold(audio_play!(PLAYER; on = on));
            }
            (8..11, Some(sound)) => sound.seek(2.0 * f64::from(number)),
            (11..14, Some(sound)) => sound.set_paused(random.bool()),
            (14..17, Some(sound)) => sound.set_param("heat", number),
            (17, _) => audio.set_emitter_param(on, "heat", number),
            _ => {}
        }
    }

    fn hold(&mut self, sound: Sound) {
        self.handles += 1;
        self.sounds.push(sound);
        if self.sounds.len() > HANDLES {
            self.let_go(1);
        }
    }

    fn let_go(&mut self, count: usize) {
        for sound in self.sounds.drain(..count) {
            sound.stop();
            self.stopped.push(sound);
        }
    }

    pub fn stop(&mut self) {
        self.let_go(self.sounds.len());
        self.chat = None;
    }

    /// A sound that was stopped, and is not done.
    pub fn lingering(&self) -> Option<Sound> {
        self.stopped.iter().find(|sound| !sound.is_done()).cloned()
    }
}
