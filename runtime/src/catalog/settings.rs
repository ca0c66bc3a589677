//! What a cascade comes to: every key with its value or its default.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tagtone_registry::hash;

use super::cascade::Cascade;
use super::read::Part;
use super::tables::values::Quantize;
use super::tables::values::{Cone, Curve, Falloff, LimitPer, Random, Share, Side, Span, Steal};
use super::tables::{CurveKeys, SoundKeys, TagSet, VoiceKeys};
use super::{BusId, Layer, RuleId, Source};
use crate::catalog::data::Data;
use crate::limits;
use crate::sys::log;
use crate::units::{Decibels, Gain, Hertz, Seconds, Semitones};

/// How an event sounds.
pub(crate) struct Settings {
    /// The event's own tags.
    pub tags: TagSet,
    /// Those of its emitter and of the context.
    pub surrounding: TagSet,
    /// None if the event is unbound.
    pub source: Option<Arc<Source>>,
    /// One for each layer of the source.
    pub voices: Vec<Arc<VoiceSettings>>,
    /// The most sounds at once, and the rule that says so.
    pub limit: Option<(usize, RuleId)>,
    limit_per: LimitPer,
    pub steal: Steal,
    pub max_wait: Seconds,
    pub cooldown: Seconds,
    pub priority: u32,
    pub quantize: Option<Quantize>,
    pub shake: f32,
    pub subtitle: Option<Arc<str>>,
    pub data: Option<Arc<Data>>,
    keys: VoiceKeys,
    volume: Random<Decibels>,
    pitch: Random<Semitones>,
    units_per_metre: f32,
    /// For the layers that name none.
    bus: BusId,
}

/// How one layer sounds.
pub(crate) struct VoiceSettings {
    /// The event's part, which is drawn once for all layers, and the layer's own.
    pub volume: [Random<Decibels>; 2],
    pub pitch: [Random<Semitones>; 2],
    pub delay: [Random<Seconds>; 2],
    pub loops: bool,
    pub fade_in: Seconds,
    pub fade_out: Seconds,
    pub lowpass: Hertz,
    pub highpass: Hertz,
    pub pan: Random<Side>,
    pub bus: BusId,
    pub near: f32,
    pub far: f32,
    pub units_per_metre: f32,
    pub falloff: Falloff,
    /// From 0 for a point to 1 for all around.
    pub spread: f32,
    pub doppler: f32,
    pub cone: Option<Cone>,
    pub global: bool,
    pub is_occluded: bool,
    /// The reverb send.
    pub send: Gain,
    pub lfe: Gain,
    /// To other buses.
    pub sends: Vec<(BusId, Gain)>,
    pub curves: Vec<Curves>,
}

pub(crate) enum CurveInput {
    Distance,
    Speed,
    Count,
    Param(String),
}

/// The curves over one input.
pub(crate) struct Curves {
    pub input: CurveInput,
    pub volume: Option<Curve<Decibels>>,
    pub pitch: Option<Curve<Semitones>>,
    pub lowpass: Option<Curve<Hertz>>,
    pub highpass: Option<Curve<Hertz>>,
    pub fade: Option<Curve<Share>>,
    /// Each with the index of its send.
    pub sends: Vec<(usize, Curve<Decibels>)>,
}

impl Settings {
    pub fn new(cascade: &Cascade, units_per_metre: f32) -> Self {
        let source = cascade.source_rule().and_then(|rule| rule.source.clone());
        let rules = cascade
            .rules
            .iter()
            .map(|rule| (rule.selector.id(), &rule.keys.voice, &rule.keys.sound));
        Self::from_keys(
            cascade.own.clone(),
            source,
            rules,
            (units_per_metre, BusId::MASTER),
        )
    }

    /// Of a source with no rule, on no bus that a solo or a pause could silence.
    #[cfg(feature = "tools")]
    pub fn plain(source: Arc<Source>) -> Self {
        Self::from_keys(
            TagSet::default(),
            Some(source),
            std::iter::empty(),
            (1.0, BusId::UNLISTED),
        )
    }

    /// `rules` are in falling order of strength.
    pub(super) fn from_keys<'a>(
        tags: TagSet,
        source: Option<Arc<Source>>,
        rules: impl Iterator<Item = (RuleId, &'a VoiceKeys, &'a SoundKeys)>,
        (units_per_metre, bus): (f32, BusId),
    ) -> Self {
        let (mut keys, mut sound) = (VoiceKeys::default(), SoundKeys::default());
        let (mut volume, mut pitch) = (
            Random::<Decibels>::default(),
            Random::<Semitones>::default(),
        );
        let mut limited_by = None;
        for (id, voice_keys, sound_keys) in rules {
            keys.fill_from(voice_keys);
            sound.fill_from(sound_keys);
            limited_by = limited_by.or(sound_keys.limit.get().map(|_| id));
            if let Some(Random(low, high)) = voice_keys.volume_db.get() {
                volume = Random(Decibels(volume.0.0 + low.0), Decibels(volume.1.0 + high.0));
            }
            if let Some(Random(low, high)) = voice_keys.pitch_semitones.get() {
                pitch = Random(Semitones(pitch.0.0 + low.0), Semitones(pitch.1.0 + high.0));
            }
        }
        let mut settings = Self {
            tags,
            surrounding: TagSet::default(),
            source,
            voices: Vec::new(),
            limit: sound
                .limit
                .or(None)
                .map(|limit| limit.0 as usize)
                .zip(limited_by),
            limit_per: sound.limit_per.or(LimitPer::default()),
            steal: sound.steal.or(Steal::default()),
            max_wait: sound.max_wait.or(Seconds(5.0)),
            cooldown: sound.cooldown.or(None).unwrap_or_default(),
            priority: sound.priority.get().map_or(50, |priority| priority.0),
            quantize: sound.quantize.or(None),
            shake: sound.shake.or(None).map_or(0.0, |shake| shake.0),
            subtitle: sound.subtitle.get().cloned().flatten(),
            data: sound.data.get().cloned().flatten(),
            keys,
            volume,
            pitch,
            units_per_metre,
            bus,
        };
        let layers = settings.source.iter().flat_map(|source| &source.layers);
        settings.voices = layers.map(|layer| settings.work_out(layer)).collect();
        settings
    }

    /// The most sounds at once, and the group that a sound of this emitter is counted in.
    pub fn limit_on(&self, emitter: Option<u64>) -> Option<(usize, RuleId)> {
        let (most, rule) = self.limit?;
        let emitter = emitter.filter(|_| self.limit_per == LimitPer::Emitter);
        Some((
            most,
            emitter.map_or(rule, |emitter| {
                RuleId(hash::chain(rule.0, hash::mix(!emitter)))
            }),
        ))
    }

    /// The bus of each layer or, with none, the one that a layer would have.
    pub fn buses(&self) -> impl Iterator<Item = BusId> {
        let unbound = self.voices.is_empty().then(|| bus_of(&self.keys, self.bus));
        self.voices.iter().map(|voice| voice.bus).chain(unbound)
    }

    /// The settings of any layer, also one of a source that this event no longer matches.
    pub fn voice(&self, layer: &Layer) -> Arc<VoiceSettings> {
        let mut own = self
            .source
            .iter()
            .flat_map(|source| &source.layers)
            .zip(&self.voices);
        own.find(|(own, _)| std::ptr::eq(*own, layer))
            .map_or_else(|| self.work_out(layer), |(_, voice)| voice.clone())
    }

    fn work_out(&self, layer: &Layer) -> Arc<VoiceSettings> {
        let mut keys = layer.keys.clone();
        keys.fill_from(&self.keys);
        let metre = self.units_per_metre;
        let (near, far) = keys
            .distance
            .get()
            .map_or((metre, 100.0 * metre), |Span(near, far)| (near.0, far.0));
        let delay = keys.delay.or(None).unwrap_or_default();
        let by = &keys.by;
        let inputs = [
            (CurveInput::Distance, &by.distance),
            (CurveInput::Speed, &by.speed),
            (CurveInput::Count, &by.count),
        ];
        let params = by
            .param
            .iter()
            .map(|(name, _, curves)| (CurveInput::Param(name.clone()), curves));
        let sends = sends(&keys);
        Arc::new(VoiceSettings {
            volume: [self.volume, layer.keys.volume_db.or(Random::default())],
            pitch: [self.pitch, layer.keys.pitch_semitones.or(Random::default())],
            delay: match layer.keys.delay.is_given() {
                true => [Random::default(), delay],
                false => [delay, Random::default()],
            },
            loops: keys.r#loop.or(true),
            fade_in: keys.fade_in.or(None).unwrap_or_default(),
            fade_out: keys.fade_out.or(None).unwrap_or_default(),
            lowpass: keys.lowpass_hz.or(None).unwrap_or(Hertz::OPEN),
            highpass: keys.highpass_hz.or(None).unwrap_or(Hertz::LOWEST),
            pan: keys.pan.or(Random(Side(0.0), Side(0.0))),
            bus: bus_of(&keys, self.bus),
            near,
            far,
            units_per_metre: metre,
            falloff: keys.falloff.or(Falloff::default()),
            spread: keys.spread.get().map_or(0.0, |spread| spread.0 / 360.0),
            doppler: keys
                .doppler
                .get()
                .map_or(1.0, |factor| factor.map_or(0.0, |factor| factor.0)),
            cone: keys.cone.or(None),
            global: keys.global.or(false),
            is_occluded: keys.occlusion.or(true),
            lfe: keys.lfe_db.or(None).map_or(Gain(0.0), Decibels::gain),
            send: keys
                .reverb_db
                .or(Some(Decibels(0.0)))
                .map_or(Gain(0.0), Decibels::gain),
            curves: inputs
                .into_iter()
                .chain(params)
                .filter_map(|(input, keys)| Curves::new(input, keys, &sends))
                .collect(),
            sends,
        })
    }
}

/// One that has only a curve starts from 0 dB.
fn sends(keys: &VoiceKeys) -> Vec<(BusId, Gain)> {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    let curves = keys.by.curves().flat_map(|curves| curves.send.iter());
    let curves = curves.filter(|(_, _, curve)| curve.get().is_some_and(Option::is_some));
    let mut all = BTreeMap::from_iter(curves.map(|(bus, ..)| (bus, Some(Decibels(0.0)))));
    all.extend(keys.send.iter().map(|(bus, _, gain)| (bus, gain.or(None))));
    let mut all = all
        .into_iter()
        .filter_map(|(bus, gain)| Some((bus, gain?.gain())));
    let sends = all
        .by_ref()
        .take(limits::SENDS)
        .map(|(bus, gain)| (BusId::named(bus), gain))
        .collect();
    if let Some((bus, _)) = all
        .next()
        .filter(|_| !HAS_WARNED.swap(true, Ordering::Relaxed))
    {
        log::warn(format_args!(
            "a sound's rules together send it to more than {} buses, so `{bus}` gets none of it",
            limits::SENDS
        ));
    }
    sends
}

fn bus_of(keys: &VoiceKeys, default: BusId) -> BusId {
    (keys.bus.get()).map_or(default, |name| BusId::named(name.trim()))
}

impl VoiceSettings {
    /// Those that its curves are over.
    pub fn params(&self) -> impl Iterator<Item = &str> {
        self.curves.iter().filter_map(|curves| match &curves.input {
            CurveInput::Param(name) => Some(&**name),
            _ => None,
        })
    }
}

impl Curves {
    fn new(input: CurveInput, keys: &CurveKeys, sends: &[(BusId, Gain)]) -> Option<Self> {
        let curves = Self {
            input,
            volume: keys.volume_db.get().cloned().flatten(),
            pitch: keys.pitch_semitones.get().cloned().flatten(),
            lowpass: keys.lowpass_hz.get().cloned().flatten(),
            highpass: keys.highpass_hz.get().cloned().flatten(),
            fade: keys.fade.get().cloned().flatten(),
            sends: (keys.send.iter())
                .filter_map(|(bus, _, curve)| {
                    let index = sends.iter().position(|send| send.0 == BusId::named(bus))?;
                    Some((index, curve.get()?.clone()?))
                })
                .collect(),
        };
        let any = curves.volume.is_some()
            || curves.pitch.is_some()
            || curves.lowpass.is_some()
            || curves.highpass.is_some()
            || curves.fade.is_some()
            || !curves.sends.is_empty();
        any.then_some(curves)
    }
}
