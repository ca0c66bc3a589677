//! What the engine says of its sounds, sorted by the sources of the plan.

use tagtone::{Audio, Shape, Tag, Voice};

use crate::Point;
use crate::plan::{SOURCES, Source};

/// The gain below which a sound counts as not heard: -40 dB.
const FAINT: f32 = 0.01;

/// How a sound gets to the listener.
#[derive(Clone, Debug, PartialEq)]
pub enum Path {
    /// Nothing is in the way.
    Straight,
    /// In a straight line, through a wall or the door.
    Muffled,
    /// By way of these portals, from the sound's end.
    Portals(Vec<Point>),
}

/// A source that sounds.
#[derive(Clone, Debug)]
pub struct Heard {
    /// Its level at the listener, against the file's own.
    pub decibels: f32,
    /// Its way there.
    pub path: Path,
}

/// The sounds of one moment.
#[derive(Default)]
pub struct Hearing {
    voices: Vec<Voice>,
    shapes: Vec<Shape>,
}

impl Hearing {
    pub(crate) fn now(audio: &Audio) -> Self {
        Self {
            voices: audio.voices(),
            shapes: audio.debug_shapes(),
        }
    }

    /// None while it is silent.
    pub fn of(&self, source: &Source) -> Option<Heard> {
        let mut voices = self.voices.iter().rev();
        let voice = voices.find(|voice| voice.cause.tags().contains(&source.tag))?;
        Some(Heard {
            decibels: 20.0 * voice.gain.max(1e-5).log10(),
            path: self.path(voice),
        })
    }

    /// Each source that is loud enough to hear.
    pub(crate) fn sources(&self) -> impl Iterator<Item = (&'static Source, Heard)> {
        let heard = SOURCES
            .iter()
            .filter_map(|source| Some((source, self.of(source)?)));
        heard.filter(|(_, heard)| heard.decibels > 20.0 * FAINT.log10())
    }

    /// The tags and the file of each voice that is loud enough to hear.
    pub(crate) fn voices(&self) -> impl Iterator<Item = (&[Tag], &str)> {
        let heard = self.voices.iter().filter(|voice| voice.gain > FAINT);
        heard.map(|voice| (voice.cause.tags(), voice.file.as_str()))
    }

    fn path(&self, voice: &Voice) -> Path {
        let (own, mut path) = (voice.cause.serial(), Path::Straight);
        for shape in &self.shapes {
            match shape {
                Shape::Path { serial, points, .. } if *serial == own => {
                    if let [_, portals @ .., _] = &points[..] {
                        return Path::Portals(portals.iter().map(|&at| at.into()).collect());
                    }
                }
                Shape::Voice {
                    serial, occlusion, ..
                } if *serial == own && *occlusion > 0.5 => {
                    path = Path::Muffled;
                }
                _ => {}
            }
        }
        path
    }
}
