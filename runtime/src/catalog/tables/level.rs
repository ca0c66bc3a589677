//! The keys of a level, `levels/NAME.toml`.

use std::sync::Arc;

use super::FORMAT;
use super::effect::ResponsePath;
use super::rule::RuleKeys;
use super::spatial::{Between, Corners, Path, Point, TagLists, Tags};
use super::values::{Distance, Random, Share, Whole};
use crate::catalog::read::{Key, Named, table};
use crate::units::{Decibels, Seconds};

table! {
    struct LevelKeys {
        /// The version of the catalog's format.
        format: Key<Whole<1, FORMAT>>,
        /// Sets of tags. The files of every rule that has one of them load with the level.
        preload: Key<TagLists>,
        /// An OBJ or glTF file beside this one: a piece of geometry for each mesh and material.
        geometry: Key<Option<Path>>,
        /// Sounds that the level plays by itself, by name.
        speaker: Named<String, SpeakerKeys>,
        /// Places with a reverb or tags of their own, by name.
        zone: Named<String, ZoneKeys>,
        /// Openings through which sound goes from zone to zone, by name.
        portal: Named<String, PortalKeys>,
    }
}

table! {
    struct SpeakerKeys {
        ..rule: RuleKeys;
        /// Where it is. Without this it is unpositioned.
        at: Key<Point>,
        /// Tags for the catalog's rules to match. The speaker's own keys beat theirs.
        tags: Key<Tags>,
        /// Seconds from the start of one play to the start of the next.
        every: Key<Option<Random<Seconds>>>,
        /// Whether it waits for a trigger. The next trigger stops a loop or a repeat.
        triggered: Key<bool>,
    }
}

table! {
    struct ZoneKeys {
        /// Two opposite corners.
        r#box: Key<Corners>,
        /// Seconds for the reverb to fall 60 dB; 0 for a dry zone. Without it or `response`, the zone only has tags.
        decay: Key<Seconds>,
        /// A recorded impulse response, in place of `decay`: a mono or stereo file.
        response: Key<ResponsePath>,
        /// The reverb's level. At 0 it has the power of the dry sound.
        wet_db: Key<Decibels>,
        /// How much sooner the highs die away: not at all at 0, and ten times at 1.
        damping: Key<Share>,
        /// The distance outside the box over which its reverb fades out.
        blend: Key<Distance>,
        /// Tags that join the context while the listener is inside.
        tags: Key<Tags>,
    }
}

table! {
    struct PortalKeys {
        /// The two zones that it joins. With one alone, it leads outside all zones.
        between: Key<Between>,
        /// The middle of the opening.
        at: Key<Point>,
        /// The name of the geometry that closes it.
        piece: Key<Option<Arc<str>>>,
    }
}
