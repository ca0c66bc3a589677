//! The one who speaks: which line comes next, and its subtitle.

use std::sync::Arc;

use tagtone::prelude::*;
use tagtone::{Audio, Notice};

use crate::plan::{CARETAKER, EAR_HEIGHT};
use crate::{Piece, Point, Score};

/// Rows of `audio/vo/lines.csv`.
const CHAT: [&str; 3] = ["welcome", "door", "cistern"];
/// Metres within which a visitor is spoken to, and past which they have left.
const GREETING: (f32, f32) = (2.0, 4.0);

/// A column of `audio/vo/lines.csv`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// `en`
    English,
    /// `fr`
    French,
    /// `de`
    German,
}

impl Language {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::English, Self::French, Self::German];

    /// Its name in the catalog, and in HTML.
    pub fn locale(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::French => "fr",
            Self::German => "de",
        }
    }
}

/// What is being said.
#[derive(Clone, Debug, PartialEq)]
pub struct Subtitle {
    /// Plain text.
    pub text: Arc<str>,
    /// That in which the line began.
    pub language: Language,
    serial: u64,
}

#[derive(Default)]
pub(crate) struct Caretaker {
    lines_said: usize,
    has_company: bool,
    has_warned: bool,
    pub subtitle: Option<Subtitle>,
}

impl Caretaker {
    pub fn chat(&mut self, audio: &Audio) {
        say(audio, CHAT[self.lines_said % CHAT.len()]);
        self.lines_said += 1;
    }

    /// A voice ducks the music, so the remark leaves the tense piece its first bar.
    pub fn listen(&mut self, audio: &Audio, score: &Score) {
        let is_tense = score.playing() == Piece::Tense;
        let is_due = is_tense && score.beat() == Some((2, 1));
        if is_due && !self.has_warned {
            say(audio, "danger");
        }
        self.has_warned = is_tense && (self.has_warned || is_due);
    }

    pub fn watch(&mut self, audio: &Audio, visitor: Point) {
        let distance = (visitor - CARETAKER.at).length();
        if !self.has_company && distance < GREETING.0 && self.subtitle.is_none() {
            self.chat(audio);
        }
        self.has_company = distance
            < if self.has_company {
                GREETING.1
            } else {
                GREETING.0
            };
    }

    pub fn take_notice(&mut self, notice: &Notice, language: Language) {
        let serial = notice.cause().serial();
        match notice {
            Notice::Started {
                subtitle: Some(text),
                ..
            } => {
                self.subtitle = Some(Subtitle {
                    text: text.clone(),
                    language,
                    serial,
                });
            }
            Notice::Ended { .. } => drop(self.subtitle.take_if(|shown| shown.serial == serial)),
            _ => {}
        }
    }
}

fn say(audio: &Audio, line: &str) {
    audio_event!(VOICE; at = CARETAKER.at.at_height(EAR_HEIGHT), line = line, to = audio);
}
