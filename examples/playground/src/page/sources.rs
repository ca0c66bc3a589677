//! The sources on the plan: each ripples as it sounds, with its level and its way to the visitor.

use playground::plan::{CARETAKER, SOURCES, Source};
use playground::{Heard, Path, Point, Scene};
use tagtone::Notice;
use web_sys::Element;

use super::dom::{add, add_text, by_id, set, set_class, set_text};
use super::map::Drawn;

/// The seconds of one ripple. A short sound is shown for so long.
const RIPPLE: f32 = 1.4;
/// The level from which a way is drawn.
const FLOOR_DB: f32 = -48.0;

pub struct Sources([Marker; SOURCES.len()]);

impl Sources {
    pub fn draw() -> Self {
        Self(SOURCES.each_ref().map(Marker::draw))
    }

    pub fn show(&mut self, scene: &Scene, notices: &[Notice], seconds: f32) {
        for (marker, source) in self.0.iter_mut().zip(&SOURCES) {
            let has_started = notices.iter().any(|notice| {
                matches!(notice, Notice::Started { cause, .. } if cause.tags().contains(&source.tag))
            });
            marker.age = if has_started {
                0.0
            } else {
                marker.age + seconds
            };
            marker.follow(scene.hearing().of(source));
            marker.show(source, scene.walker().at());
        }
    }
}

struct Marker {
    group: Element,
    ripple: Element,
    level: Element,
    way: Element,
    /// Seconds into its ripple.
    age: f32,
    heard: Option<Heard>,
}

impl Marker {
    fn draw(source: &Source) -> Self {
        let way = add(&by_id("ways"), "path", &[("class", &source.name)]);
        let (class, place) = (
            format!("source {}", source.name),
            Drawn(source.at).translation(),
        );
        let group = add(
            &by_id("sources"),
            "g",
            &[("class", &class), ("transform", &place)],
        );
        if source.name == CARETAKER.name {
            set(&group, "data-control", "talk");
        }
        let body = add(&group, "g", &[("class", &"body")]);
        let ripple = add(&body, "circle", &[("class", &"ripple")]);
        add(&body, "circle", &[("class", &"disc"), ("r", &18)]);
        add(
            &body,
            "use",
            &[("href", &format_args!("#{}-icon", source.name))],
        );
        add_text(&group, "text", "name", source.title);
        let level = add_text(&group, "text", "level", "");
        Self {
            group,
            ripple,
            level,
            way,
            age: 0.0,
            heard: None,
        }
    }

    /// A source that has fallen silent keeps its last way until its ripple has spread.
    fn follow(&mut self, heard: Option<Heard>) {
        if heard.is_some() || self.age >= RIPPLE {
            (self.heard, self.age) = (heard, self.age % RIPPLE);
        }
    }

    fn show(&self, source: &Source, visitor: Point) {
        set_class(&self.group, "sounding", self.heard.is_some());
        let Some(heard) = &self.heard else {
            set(&self.way, "opacity", 0);
            return;
        };
        let spread = self.age / RIPPLE;
        set(
            &self.ripple,
            "r",
            format_args!("{:.1}", 18.0 + 30.0 * spread.sqrt()),
        );
        set(&self.ripple, "opacity", format_args!("{:.2}", 1.0 - spread));
        let level = format!("{} dB", heard.decibels.round() as i32);
        set_text(&self.level, &level.replace('-', "−"));

        let mut line = format!("M{}", Drawn(source.at));
        if let Path::Portals(portals) = &heard.path {
            line.extend(portals.iter().map(|&portal| format!("L{}", Drawn(portal))));
        }
        set(&self.way, "d", format_args!("{line}L{}", Drawn(visitor)));
        let strength = (1.0 - heard.decibels / FLOOR_DB).clamp(0.0, 1.0);
        set(
            &self.way,
            "opacity",
            format_args!("{:.2}", (1.3 * strength).min(1.0)),
        );
        set(
            &self.way,
            "stroke-width",
            format_args!("{:.1}", 1.5 + 4.0 * strength * strength),
        );
        set_class(&self.way, "muffled", heard.path == Path::Muffled);
    }
}
