//! The keys of a rule.

use std::sync::Arc;

use super::values::Quantize;
use super::values::{
    Cone, Curve, Degrees, Distance, Factor, Falloff, LimitPer, Paths, Pick, Random, Retag, Share,
    Side, Span, Steal, Whole,
};
use crate::assets::media::LoopRegion;
use crate::catalog::data::Data;
use crate::catalog::read::{Key, Named, table};
use crate::units::{Decibels, Hertz, Seconds, Semitones};

table! {
    /// What a rule or a layer plays.
    struct FileKeys {
        /// A file, a glob, or a list of them: the variations. `[]` is silence on purpose. A path may have `{locale}` and `{line}`.
        play: Key<Paths>,
        /// How the next variation is chosen. "shuffle" never plays one twice running.
        pick: Key<Pick>,
        /// Seconds into the file at which to start.
        offset: Key<Seconds>,
        /// Seconds of the file to play.
        length: Key<Seconds>,
        /// The part of the file that loops, in seconds from the file's start. "file" takes its own loop points.
        loop_region: Key<LoopRegion>,
        /// A one-shot that is played at `stop`.
        play_on_stop: Key<Paths>,
        /// Whether to decode while playing. By default, files longer than 10 s are streamed.
        stream: Key<bool>,
    }
}

table! {
    /// The keys that travel together through the cascade.
    struct SourceKeys whole if SourceKeys::is_given {
        ..file: FileKeys;
        /// Sounds that start on the same sample and count as one, each with keys of its own.
        layer: Named<String, LayerKeys>,
    }
}

impl SourceKeys {
    pub fn is_given(&self) -> bool {
        self.file.play.is_given() || !self.layer.is_empty()
    }
}

table! {
    struct LayerKeys {
        ..file: FileKeys;
        ..voice: VoiceKeys;
        ..sound: SoundKeys;
    }
}

table! {
    /// The curves over one input.
    struct CurveKeys {
        /// Decibels to add.
        volume_db: Key<Option<Curve<Decibels>>>,
        /// Semitones to add.
        pitch_semitones: Key<Option<Curve<Semitones>>>,
        /// A low-pass filter's frequency. The lowest of all that apply is used.
        lowpass_hz: Key<Option<Curve<Hertz>>>,
        /// A high-pass filter's frequency. The highest of all that apply is used.
        highpass_hz: Key<Option<Curve<Hertz>>>,
        /// From 0 (silent) to 1 (full), at equal power.
        fade: Key<Option<Curve<Share>>>,
        /// Decibels to add to the send to the named bus.
        send: Named<String, Key<Option<Curve<Decibels>>>>,
    }
}

table! {
    struct InputKeys {
        /// Curves over the distance from the listener.
        distance: CurveKeys,
        /// Curves over the emitter's speed.
        speed: CurveKeys,
        /// Curves over the number of blocks that sound as one.
        count: CurveKeys,
        /// Curves over a param: the event's, else its emitter's, else the game's, else its `default`.
        param: Named<String, CurveKeys>,
    }
}

impl InputKeys {
    /// Those over each input.
    pub fn curves(&self) -> impl Iterator<Item = &CurveKeys> {
        [&self.distance, &self.speed, &self.count]
            .into_iter()
            .chain(self.param.iter().map(|param| param.2))
    }
}

table! {
    /// The cascading keys that each layer may have its own of.
    struct VoiceKeys {
        /// Decibels: 0 leaves the file as it is, and -6 halves it. Adds up over all rules that apply.
        volume_db: Key<Random<Decibels>>,
        /// Semitones: 12 is an octave up. Adds up over all rules that apply.
        pitch_semitones: Key<Random<Semitones>>,
        /// Seconds from the event to the sound.
        delay: Key<Option<Random<Seconds>>>,
        /// Whether `start` events loop until `stop`. Other events never loop.
        r#loop: Key<bool>,
        /// Seconds to rise from silence.
        fade_in: Key<Option<Seconds>>,
        /// Seconds to fall silent at `stop`, and before the end that `length` sets.
        fade_out: Key<Option<Seconds>>,
        /// Dulls what is above this frequency.
        lowpass_hz: Key<Option<Hertz>>,
        /// Thins out what is below this frequency.
        highpass_hz: Key<Option<Hertz>>,
        /// Of an unpositioned sound: from -1 on the left to 1 on the right.
        pan: Key<Random<Side>>,
        /// The declared bus that the sound plays on.
        bus: Key<Arc<str>>,
        /// Full volume up to the first distance, silent from the second.
        distance: Key<Span<Distance>>,
        /// How the sound fades between the two distances.
        falloff: Key<Falloff>,
        /// Degrees that the sound fills: 0 is a point, 360 all around.
        spread: Key<Degrees>,
        /// A factor on the Doppler effect: 0 turns it off.
        doppler: Key<Option<Factor>>,
        /// Full volume within the inner angle around the emitter's facing, `outer_db` past the outer.
        cone: Key<Option<Cone>>,
        /// Whether to ignore the event's position.
        global: Key<bool>,
        /// Whether geometry muffles the sound.
        occlusion: Key<bool>,
        /// The reverb send of a positioned sound.
        reverb_db: Key<Option<Decibels>>,
        /// The level of the LFE send, in 5.1 and 7.1.
        lfe_db: Key<Option<Decibels>>,
        /// The level of a send to the named bus, after its volume and its pan.
        send: Named<String, Key<Option<Decibels>>>,
        /// Curves: `by.INPUT.KEY = [[x, y], ..]`.
        by: InputKeys,
    }
}

table! {
    /// The cascading keys that hold for a sound with all its layers.
    struct SoundKeys {
        /// The most sounds at once, among all that take `limit` from this rule.
        limit: Key<Option<Whole<0, 1_000_000>>>,
        /// With "emitter", the sounds of each emitter are counted apart.
        limit_per: Key<LimitPer>,
        /// Which sound gives way when the limit is reached. With "none", the new one does; with "wait", it waits for a place.
        steal: Key<Steal>,
        /// The most seconds that a sound waits for a place, with `steal = "wait"`.
        max_wait: Key<Seconds>,
        /// The least seconds between two plays of one source on one emitter.
        cooldown: Key<Option<Seconds>>,
        /// Which sounds are mixed when there are more than `world.voices`: the higher first.
        priority: Key<Whole<0, 100>>,
        /// Waits for the next "beat", "bar", so many beats, or "end" of the music. `delay` counts from there.
        quantize: Key<Option<Quantize>>,
        /// A view-shake factor, which the game gets times the loudness at the listener.
        shake: Key<Option<Factor>>,
        /// Caption text, handed to the game.
        subtitle: Key<Option<Arc<str>>>,
        /// A free table, handed to the game.
        data: Key<Option<Arc<Data>>>,
    }
}

table! {
    struct RuleKeys {
        ..source: SourceKeys;
        ..voice: VoiceKeys;
        ..sound: SoundKeys;
    }
}

table! {
    struct SiteKeys {
        ..rule: RuleKeys;
        /// What the site was when the tools last saw it: for people, and for repair.
        was: Key<Arc<str>>,
        /// Tags that stand in for those in the code. Delete it to revert.
        retag: Key<Retag>,
        /// A note for the programmer, which `tagtone check` lists.
        flag: Key<Option<Arc<str>>>,
    }
}
