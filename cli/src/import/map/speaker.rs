//! An entity with an `s_shader`, as the keys of a speaker.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use tagtone::Tag;

use super::Dialect;
use super::entities::Entity;
use super::shaders::{Shader, Shaders, is_sound_file};
use super::tokens::Token;
use crate::import::plan::Plan;
use crate::import::spelling::{self, number, numbers};

/// The `s_` keys that have a counterpart.
const CARRIED: &[&str] = &[
    "s_shader",
    "s_mindistance",
    "s_maxdistance",
    "s_volume",
    "s_looping",
    "s_waitfortrigger",
    "s_global",
    "s_shakes",
    "s_occlusion",
    "s_omni",
];

#[derive(Default)]
pub struct Speaker {
    /// The lines of its table.
    pub keys: String,
    pub files: Vec<String>,
    /// Stands for a shader that was not supplied.
    pub tag: Option<Tag>,
    pub bus: Option<String>,
}

/// What all the speakers of a map are read with.
pub struct Setting<'a> {
    pub dialect: Dialect,
    pub shaders: &'a Shaders,
    /// The catalog's.
    pub folder: &'a Path,
}

/// `sound` is the entity's `s_shader`.
pub fn convert(
    entity: &Entity,
    sound: Token,
    setting: &Setting,
    plan: &mut Plan,
) -> Result<Speaker, String> {
    let supplied = setting.shaders.get(sound.text, plan);
    Conversion {
        entity,
        dialect: setting.dialect,
        shader: supplied.unwrap_or(&Shader::default()),
        plan,
        speaker: Speaker::default(),
    }
    .into_speaker(sound, supplied.is_some(), setting.folder)
}

struct Conversion<'a> {
    entity: &'a Entity<'a>,
    dialect: Dialect,
    shader: &'a Shader,
    plan: &'a mut Plan,
    speaker: Speaker,
}

impl Conversion<'_> {
    fn into_speaker(
        mut self,
        sound: Token,
        is_supplied: bool,
        folder: &Path,
    ) -> Result<Speaker, String> {
        let origin = self.entity.coordinates("origin")?.unwrap_or_default();
        self.set("at", numbers(&self.dialect.place(origin)));
        self.source(sound, is_supplied, folder)?;
        self.timing()?;
        self.range()?;
        self.spread()?;
        self.mix()?;
        for key in self.entity.keys.keys() {
            if key.starts_with("s_") && !CARRIED.contains(&key.as_str()) {
                self.leave_out(key, "of a speaker");
            }
        }
        Ok(self.speaker)
    }

    fn source(&mut self, sound: Token, is_supplied: bool, folder: &Path) -> Result<(), String> {
        let (source, name) = (self.entity.source, sound.text);
        let mut files = if ["silence", "nosound"]
            .iter()
            .any(|word| name.eq_ignore_ascii_case(word))
        {
            Vec::new()
        } else if is_supplied {
            self.shader.files.clone()
        } else if is_sound_file(name) {
            vec![spelling::path(name).map_err(|cause| source.error(sound.line, cause))?]
        } else {
            let tag = spelling::tag(name).or_else(|| spelling::tag(&format!("shader_{name}")));
            let tag =
                tag.ok_or_else(|| source.error(sound.line, format!("`{name}` cannot be a tag")))?;
            let cause = format!(
                "the shader `{name}` was not supplied, so it becomes the tag {tag}: pass `--shaders`, or write a rule [on.{tag}]"
            );
            self.plan.warn(source.warning(sound.line, cause));
            self.set("tags", format_args!("[\"{tag}\"]"));
            self.speaker.tag = Some(tag);
            return Ok(());
        };
        // Doom 3 plays `a.ogg` for `a.wav`, and its shaders rely on that.
        for file in files.iter_mut().filter(|_| self.dialect == Dialect::Doom3) {
            let ogg = file.strip_suffix(".wav").map(|stem| format!("{stem}.ogg"));
            if let Some(ogg) =
                ogg.filter(|ogg| folder.join(ogg).exists() && !folder.join(&*file).exists())
            {
                *file = ogg;
            }
        }
        self.set("play", spelling::files(&files));
        if files.len() > 1 && !self.shader.never_repeats {
            self.set("pick", "\"random\"");
        }
        self.speaker.files = files;
        Ok(())
    }

    fn timing(&mut self) -> Result<(), String> {
        let wait = self.entity.number("wait")?.unwrap_or(0.0);
        let random = self.entity.number("random")?.unwrap_or(0.0);
        let (from, to) = match self.dialect {
            Dialect::Doom3 => (wait - random, wait + random),
            Dialect::Plain => (wait, wait + random),
        };
        let every = [from.min(to), from.max(to)].map(|bound| bound.max(0.0));
        let is_looping = self.entity.flag("s_looping")? || self.shader.is_looping;
        if is_looping {
            self.set("loop", true);
        }
        // The bound is written to the millionth, and must not come out as 0.
        if !is_looping && wait != 0.0 && every[1] >= 1e-6 {
            let every = every.map(|bound| self.within("wait", bound, 0.0..=86_400.0));
            self.set("every", numbers(&every));
        } else {
            for (key, _) in [("wait", wait), ("random", random)]
                .iter()
                .filter(|key| key.1 != 0.0)
            {
                self.leave_out(key, "of a speaker that loops or has no wait");
            }
        }
        if self.entity.flag("s_waitfortrigger")? {
            self.set("triggered", true);
        }
        Ok(())
    }

    fn range(&mut self) -> Result<(), String> {
        let min = self.own_or("s_mindistance", self.shader.min_distance)?;
        let max = self.own_or("s_maxdistance", self.shader.max_distance)?;
        let (min, max) = match (self.dialect, min, max) {
            (Dialect::Doom3, ..) => (min.unwrap_or(1.0), max.unwrap_or(10.0)),
            (Dialect::Plain, None, None) => return Ok(()),
            (Dialect::Plain, _, Some(max)) => (min.unwrap_or(max.min(1.0)), max),
            (Dialect::Plain, Some(min), None) => (min, min.max(100.0)),
        };
        let max = self.within("s_maxdistance", max.max(0.0), 0.0..=1e12);
        // Silence from `max` on wins over full volume up to `min`.
        let min = self.within("s_mindistance", min.max(0.0), 0.0..=max);
        self.set("distance", numbers(&[min, max]));
        if self.dialect == Dialect::Doom3 {
            self.set("falloff", "\"quadratic\"");
        }
        Ok(())
    }

    fn spread(&mut self) -> Result<(), String> {
        let is_omni = self.entity.flag("s_omni")? || self.shader.is_omni;
        match self.dialect {
            Dialect::Plain if is_omni => self.leave_out("angle", "of a speaker with `s_omni`"),
            Dialect::Plain => {
                if let Some(angle) = self.entity.number("angle")? {
                    let spread = self.within("angle", angle, 0.0..=360.0);
                    self.set("spread", number(spread));
                }
            }
            Dialect::Doom3 => {
                self.leave_out("angle", "of a speaker");
                if is_omni {
                    self.set("spread", 360);
                }
            }
        }
        Ok(())
    }

    fn mix(&mut self) -> Result<(), String> {
        for (from, to, shaders, range) in [
            ("s_volume", "volume_db", self.shader.volume, -200.0..=60.0),
            ("s_shakes", "shake", self.shader.shakes, 0.0..=1000.0),
        ] {
            if let Some(value) = self.own_or(from, shaders)?.filter(|&value| value != 0.0) {
                let value = self.within(from, value, range);
                self.set(to, number(value));
            }
        }
        let flag = self.entity.flag("s_occlusion")?;
        let is_occluded = match self.dialect {
            Dialect::Doom3 => !flag && !self.shader.is_unoccluded,
            Dialect::Plain => flag,
        };
        self.set("occlusion", is_occluded);
        if self.entity.flag("s_global")? || self.shader.is_global {
            self.set("global", true);
        }
        if let Some(group) = self.entity.get("soundgroup") {
            self.set("bus", spelling::text(group.text));
            self.speaker.bus = Some(group.text.into());
        }
        Ok(())
    }

    /// The entity's number, or else the shader's. To Doom 3, a 0 is no number.
    fn own_or(&self, key: &str, shaders: Option<f64>) -> Result<Option<f64>, String> {
        let own = self.entity.number(key)?;
        Ok(own
            .filter(|&own| own != 0.0 || self.dialect == Dialect::Plain)
            .or(shaders))
    }

    /// The nearest value that a catalog takes, with a warning if that is another.
    fn within(&mut self, key: &str, value: f64, range: RangeInclusive<f64>) -> f64 {
        let nearest = value.clamp(*range.start(), *range.end());
        if nearest != value {
            let line = self
                .entity
                .get(key)
                .map_or(self.entity.line, |value| value.line);
            let cause = format!(
                "`{key}` gives {value:?}, outside {} to {}, and becomes {nearest}",
                range.start(),
                range.end()
            );
            self.plan.warn(self.entity.source.warning(line, cause));
        }
        nearest
    }

    fn set(&mut self, key: &str, value: impl Display) {
        self.speaker.keys += &format!("{key} = {value}\n");
    }

    fn leave_out(&mut self, key: &str, whose: &str) {
        if let Some(value) = self.entity.get(key) {
            self.plan
                .leave_out(format!("`{key}` {whose}"), self.entity.source, value.line);
        }
    }
}
