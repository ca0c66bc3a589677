//! The catalog's format: every table and key, as they are written.

pub(crate) mod effect;
mod level;
mod locale;
pub(crate) mod music;
mod names;
mod numbers;
mod rule;
pub(crate) mod spatial;
pub(crate) mod values;

use std::sync::Arc;

use effect::{EffectKeys, EffectNames};
pub(crate) use level::{LevelKeys, ZoneKeys};
pub(crate) use locale::Locale;
use music::MusicKeys;
#[cfg(feature = "tools")]
pub(crate) use names::spell;
pub(crate) use names::{PlaylistName, SiteName, TagSet};
pub(crate) use rule::{CurveKeys, FileKeys, RuleKeys, SiteKeys, SoundKeys, SourceKeys, VoiceKeys};
use tagtone_registry::Tag;
use values::{Curve, Input, Paths, Scale, Share, Whole};

use super::read::{Apart, Key, Named, table};
use crate::units::{Decibels, Hertz, Seconds};

/// The newest format that this version reads.
pub(crate) const FORMAT: u32 = 1;

table! {
    /// All the files of a catalog, or of one pack.
    struct Tables {
        ..levels: Apart<Named<String, LevelKeys>>;
        /// The version of the catalog's format.
        format: Key<Whole<1, FORMAT>>,
        /// Weights of tags: the heavier, the broader. They beat those in the code.
        tags: Named<Tag, Key<Whole<0, { u32::MAX }>>>,
        /// Keys for every event; any rule beats them.
        defaults: RuleKeys,
        /// Rules by their tags: `[on."GUI BUTTON"]`.
        on: Named<TagSet, RuleKeys>,
        /// Overrides of single sites, by ID or pinned name.
        site: Named<SiteName, SiteKeys>,
        /// Buses by name. "master" is always there.
        bus: Named<String, BusKeys>,
        /// Effects by name, for buses to list.
        effect: Named<String, EffectKeys>,
        /// Params that the game or an emitter has, by name.
        param: Named<String, ParamKeys>,
        /// Playlists by context tags, or `default`.
        music: Named<PlaylistName, MusicKeys>,
        /// How geometry of each material blocks sound. `none` is for any that is not listed.
        material: Named<String, MaterialKeys>,
        /// Settings for the whole game.
        world: WorldKeys,
    }
}

impl Tables {
    pub fn voice_budget(&self) -> usize {
        self.world
            .voices
            .get()
            .map_or(256, |voices| voices.0 as usize)
    }

    pub fn param_default(&self, name: &str) -> f32 {
        let given = self.param.get(name).and_then(|keys| keys.default.get());
        given.map_or(0.0, |default| default.0)
    }

    pub fn param_smooth(&self, name: &str) -> Seconds {
        (self.param.get(name)).map_or(Seconds::ZERO, |keys| keys.smooth.or(Seconds::ZERO))
    }

    pub fn units_per_metre(&self) -> f32 {
        self.world
            .units_per_metre
            .get()
            .map_or(1.0, |scale| scale.0)
    }
}

table! {
    struct BusKeys {
        /// The bus that this one plays into.
        parent: Key<Arc<str>>,
        /// Decibels for all that plays on the bus.
        volume_db: Key<Decibels>,
        /// Dulls what is above this frequency.
        lowpass_hz: Key<Option<Hertz>>,
        /// Thins out what is below this frequency.
        highpass_hz: Key<Option<Hertz>>,
        /// The names of its effects, in order. They come before its filters and its volume.
        effects: Key<EffectNames>,
        /// The level of a send to the named bus, after its effects and its volume.
        send: Named<String, Key<Option<Decibels>>>,
        /// Lowers this bus while something plays on the named one.
        duck: Named<String, DuckKeys>,
        /// Changes this bus while the named context tags hold.
        when: Named<TagSet, WhenKeys>,
        /// Curves: `by.param.NAME.KEY = [[x, y], ..]`.
        by: BusInputKeys,
    }
}

table! {
    struct BusInputKeys {
        /// Curves over a param of the whole game.
        param: Named<String, BusCurveKeys>,
    }
}

table! {
    struct BusCurveKeys {
        /// Decibels to add.
        volume_db: Key<Option<Curve<Decibels>>>,
        /// A low-pass filter's frequency. The lowest of all that apply is used.
        lowpass_hz: Key<Option<Curve<Hertz>>>,
        /// A high-pass filter's frequency. The highest of all that apply is used.
        highpass_hz: Key<Option<Curve<Hertz>>>,
    }
}

table! {
    struct ParamKeys {
        /// Its value while nobody has set it.
        default: Key<Input>,
        /// Seconds for a straight ramp to each new value.
        smooth: Key<Seconds>,
    }
}

table! {
    struct DuckKeys {
        /// Decibels to add while ducked.
        volume_db: Key<Decibels>,
        /// Seconds to go down.
        attack: Key<Seconds>,
        /// Seconds to come back.
        release: Key<Seconds>,
    }
}

table! {
    struct WhenKeys {
        /// Decibels to add.
        volume_db: Key<Decibels>,
        /// Dulls what is above this frequency.
        lowpass_hz: Key<Option<Hertz>>,
        /// Thins out what is below this frequency.
        highpass_hz: Key<Option<Hertz>>,
        /// Seconds that the change takes, either way.
        fade: Key<Seconds>,
    }
}

table! {
    struct MaterialKeys {
        /// The share of a sound's amplitude that a piece blocks.
        direct: Key<Share>,
        /// The share of a sound's reverb send that a piece blocks.
        reverb: Key<Share>,
    }
}

table! {
    struct WorldKeys {
        /// The game's units in a metre. Scales the default range and the speed of sound.
        units_per_metre: Key<Scale>,
        /// Whether geometry reflects sound, as a cliff does.
        echoes: Key<bool>,
        /// Blocks within this distance of each other always sound as one. By default 2 metres.
        cluster_distance: Key<Scale>,
        /// How many sounds are mixed at once. The rest go virtual and keep their place in time.
        voices: Key<Whole<1, 65_536>>,
        /// The language at start-up, and the last fallback. By default "en".
        locale: Key<Locale>,
        /// The tables of subtitles, as CSV: a file, a glob, or a list of them.
        lines: Key<Paths>,
    }
}
