//! Shows the subtitle of each sound as it starts.

use std::sync::Arc;

use tagtone::{Audio, Notice, Subscription};

const SECONDS_SHOWN: f32 = 2.5;

pub struct Captions {
    notices: Subscription,
    /// With the seconds that it has left.
    shown: Option<(Arc<str>, f32)>,
}

impl Captions {
    pub fn new(audio: &Audio) -> Self {
        Self {
            notices: audio.subscribe(&[]),
            shown: None,
        }
    }

    /// Gives the captions that are new.
    pub fn update(&mut self, seconds: f32) -> Vec<Arc<str>> {
        let subtitle = |notice| match notice {
            Notice::Started {
                subtitle,
                is_in_earshot: true,
                ..
            } => subtitle,
            _ => None,
        };
        let new: Vec<_> = self.notices.drain().filter_map(subtitle).collect();
        self.shown = match new.last() {
            Some(text) => Some((text.clone(), SECONDS_SHOWN)),
            None => self
                .shown
                .take()
                .and_then(|(text, left)| (left > seconds).then_some((text, left - seconds))),
        };
        new
    }

    pub fn text(&self) -> Option<&str> {
        self.shown.as_ref().map(|(text, _)| &**text)
    }
}
