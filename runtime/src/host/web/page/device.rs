//! The page's `AudioContext`: the worklet in it, its speakers, and whether the browser lets it play.

use std::time::Duration;

use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::api::{self, AudioContext, AudioWorkletNode, Blob};
use crate::host::web::protocol::Latency;
use crate::spatial::{Layout, Speakers};
use crate::units::{Rate, Seconds};

const PROCESSOR: &str = include_str!("../worklet/processor.js");
/// Which of these counts as a gesture depends on the browser and the pointer.
const GESTURES: [&str; 6] = [
    "pointerdown",
    "pointerup",
    "mousedown",
    "touchend",
    "click",
    "keydown",
];

const USUAL_LATENCY: Latency = Latency {
    buffer: Duration::from_millis(25),
    whole: Duration::from_millis(40),
};

pub(super) struct Device {
    context: AudioContext,
    /// As many as it has, and as many as it is given.
    most: Speakers,
    speakers: Speakers,
    on_gesture: JsValue,
}

impl Device {
    /// An error says why there can be no sound.
    pub fn open(buffer: Duration) -> Result<Self, String> {
        let options = api::object(&[("latencyHint", buffer.as_secs_f64().into())]);
        let context = AudioContext::new(&options)
            .map_err(|error| format!("there is no Web Audio here: {}", api::text_of(&error)))?;
        // The worklet always gives the most channels, and the speakers take the first of them.
        context.destination().set_channel_interpretation("discrete");
        Ok(Self {
            most: Speakers::within(context.destination().max_channel_count()),
            speakers: Speakers::Stereo,
            context,
            on_gesture: JsValue::UNDEFINED,
        })
    }

    /// The listeners hear of a gesture before the game does.
    pub fn listen(&mut self, on_gesture: JsValue, on_change: &JsValue) {
        for kind in GESTURES {
            api::add_event_listener(kind, &on_gesture, true);
        }
        self.on_gesture = on_gesture;
        self.context.set_onstatechange(on_change);
    }

    pub fn start_worklet(&self) -> impl Future<Output = Result<AudioWorkletNode, String>> + use<> {
        let (context, channels) = (self.context.clone(), self.most.channels());
        let refused = |error| {
            format!(
                "the browser refuses the AudioWorklet: {}",
                api::text_of(&error)
            )
        };
        async move {
            let worklet = (context.audio_worklet())
                .ok_or("a browser gives an AudioWorklet only to a page from https or localhost")?;
            let kind = api::object(&[("type", "text/javascript".into())]);
            let address = api::create_object_url(&Blob::new(&Array::of1(&PROCESSOR.into()), &kind));
            let added = JsFuture::from(worklet.add_module(&address)).await;
            api::revoke_object_url(&address);
            added.map_err(refused)?;
            let options = api::object(&[
                ("numberOfInputs", 0.into()),
                ("outputChannelCount", Array::of1(&channels.into()).into()),
                (
                    "processorOptions",
                    api::object(&[("module", wasm_bindgen::module())]).into(),
                ),
            ]);
            let node = AudioWorkletNode::new(&context, "tagtone", &options).map_err(refused)?;
            node.connect(&context.destination()).map_err(refused)?;
            Ok(node)
        }
    }

    pub fn rate(&self) -> Rate {
        Rate::new(self.context.sample_rate() as u32).unwrap_or(Rate::STANDARD)
    }

    pub fn latency(&self) -> Latency {
        let time = |seconds: Option<f64>| {
            Duration::from_millis((seconds.unwrap_or(0.0) * 1e3).round().clamp(0.0, 2e3) as u64)
        };
        let buffer = time(self.context.base_latency());
        // Only Firefox states none. It can deadlock the page when `outputLatency` is read while a
        // buffer is late, as version 153 does on Linux.
        if buffer.is_zero() {
            return USUAL_LATENCY;
        }
        Latency {
            buffer,
            whole: buffer + time(self.context.output_latency()),
        }
    }

    /// The browser's time of the frame that is being heard.
    pub fn heard(&self) -> Seconds {
        Seconds(self.context.current_time() - self.latency().whole.as_secs_f64())
    }

    pub fn speakers_for(&self, layout: Layout) -> Speakers {
        layout
            .speakers()
            .map_or(self.most, |own| own.min(self.most))
    }

    pub fn set_speakers(&mut self, speakers: Speakers) {
        if std::mem::replace(&mut self.speakers, speakers) != speakers {
            let _ = (self.context.destination()).set_channel_count(speakers.channels());
        }
    }

    pub fn is_running(&self) -> bool {
        self.context.state() == "running"
    }

    pub fn resume(&self) {
        api::disregard(self.context.resume());
    }

    pub fn suspend(&self) {
        api::disregard(self.context.suspend());
    }
}

/// Whether the player has just done something that lets the page play. None if the browser does not say.
pub(super) fn is_activated() -> Option<bool> {
    api::property(
        &js_sys::global(),
        &["navigator", "userActivation", "isActive"],
    )
    .as_bool()
}

impl Drop for Device {
    fn drop(&mut self) {
        for kind in GESTURES {
            api::remove_event_listener(kind, &self.on_gesture, true);
        }
        self.context.set_onstatechange(&JsValue::NULL);
        api::disregard(self.context.close());
    }
}
