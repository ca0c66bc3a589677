//! The few parts of the browser's API that the page uses. `web-sys` takes far longer to compile.

use js_sys::{Array, Function, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub(super) type AudioContext;
    #[wasm_bindgen(constructor, catch)]
    pub(super) fn new(options: &Object) -> Result<AudioContext, JsValue>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn state(this: &AudioContext) -> String;
    #[wasm_bindgen(method, getter, js_name = sampleRate)]
    pub(super) fn sample_rate(this: &AudioContext) -> f64;
    #[wasm_bindgen(method, getter, js_name = currentTime)]
    pub(super) fn current_time(this: &AudioContext) -> f64;
    #[wasm_bindgen(method, getter, js_name = baseLatency)]
    pub(super) fn base_latency(this: &AudioContext) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = outputLatency)]
    pub(super) fn output_latency(this: &AudioContext) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = audioWorklet)]
    pub(super) fn audio_worklet(this: &AudioContext) -> Option<Worklet>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn destination(this: &AudioContext) -> AudioDestinationNode;
    #[wasm_bindgen(method, setter)]
    pub(super) fn set_onstatechange(this: &AudioContext, listener: &JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn resume(this: &AudioContext) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn suspend(this: &AudioContext) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn close(this: &AudioContext) -> Promise;

    pub(super) type AudioDestinationNode;
    #[wasm_bindgen(method, getter, js_name = maxChannelCount)]
    pub(super) fn max_channel_count(this: &AudioDestinationNode) -> usize;
    #[wasm_bindgen(method, setter, catch, js_name = channelCount)]
    pub(super) fn set_channel_count(
        this: &AudioDestinationNode,
        count: usize,
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(method, setter, js_name = channelInterpretation)]
    pub(super) fn set_channel_interpretation(this: &AudioDestinationNode, kind: &str);

    pub(super) type Worklet;
    #[wasm_bindgen(method, js_name = addModule)]
    pub(super) fn add_module(this: &Worklet, address: &str) -> Promise;

    pub(super) type AudioWorkletNode;
    #[wasm_bindgen(constructor, catch)]
    pub(super) fn new(
        context: &AudioContext,
        name: &str,
        options: &Object,
    ) -> Result<AudioWorkletNode, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub(super) fn connect(
        this: &AudioWorkletNode,
        to: &AudioDestinationNode,
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn port(this: &AudioWorkletNode) -> MessagePort;
    #[wasm_bindgen(method, setter)]
    pub(super) fn set_onprocessorerror(this: &AudioWorkletNode, listener: &JsValue);

    pub(super) type MessagePort;
    #[wasm_bindgen(method, js_name = postMessage)]
    pub(super) fn post_message(this: &MessagePort, message: &Array, transfer: &Array);
    #[wasm_bindgen(method, setter)]
    pub(super) fn set_onmessage(this: &MessagePort, listener: &JsValue);

    pub(super) type Blob;
    #[wasm_bindgen(constructor)]
    pub(super) fn new(parts: &Array, options: &Object) -> Blob;
    #[wasm_bindgen(js_namespace = URL, js_name = createObjectURL)]
    pub(super) fn create_object_url(blob: &Blob) -> String;
    #[wasm_bindgen(js_namespace = URL, js_name = revokeObjectURL)]
    pub(super) fn revoke_object_url(address: &str);

    pub(super) fn fetch(address: &str, options: &Object) -> Promise;

    pub(super) type Response;
    #[wasm_bindgen(method, getter)]
    pub(super) fn status(this: &Response) -> u16;
    #[wasm_bindgen(method, getter)]
    pub(super) fn headers(this: &Response) -> Headers;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    pub(super) fn array_buffer(this: &Response) -> Promise;

    pub(super) type Headers;
    #[wasm_bindgen(method)]
    pub(super) fn get(this: &Headers, name: &str) -> Option<String>;

    #[derive(Clone)]
    pub(super) type AbortController;
    #[wasm_bindgen(constructor)]
    pub(super) fn new() -> AbortController;
    #[wasm_bindgen(method, getter)]
    pub(super) fn signal(this: &AbortController) -> JsValue;
    #[wasm_bindgen(method)]
    pub(super) fn abort(this: &AbortController);

    #[wasm_bindgen(js_name = addEventListener)]
    pub(super) fn add_event_listener(kind: &str, listener: &JsValue, captures: bool);
    #[wasm_bindgen(js_name = removeEventListener)]
    pub(super) fn remove_event_listener(kind: &str, listener: &JsValue, captures: bool);
    #[wasm_bindgen(js_name = queueMicrotask)]
    pub(super) fn queue_microtask(task: &JsValue);
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(task: &JsValue, milliseconds: u32) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
    #[wasm_bindgen(js_name = String)]
    pub(super) fn text_of(value: &JsValue) -> String;
}

pub(super) fn object(fields: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    for (key, value) in fields {
        let _ = Reflect::set(&object, &(*key).into(), value);
    }
    object
}

/// Undefined if any step of the way is missing.
pub(super) fn property(of: &JsValue, path: &[&str]) -> JsValue {
    let step =
        |value: JsValue, key: &&str| Reflect::get(&value, &(*key).into()).unwrap_or_default();
    path.iter().fold(of.clone(), step)
}

/// Its outcome shows in other ways, and a rejection is not to reach the console.
pub(super) fn disregard(promise: Promise) {
    wasm_bindgen_futures::spawn_local(async {
        let _ = wasm_bindgen_futures::JsFuture::from(promise).await;
    });
}

/// Dropping it calls it off.
pub(super) struct Timer {
    id: JsValue,
    _task: Closure<dyn FnMut()>,
}

impl Timer {
    pub fn new(milliseconds: u32, task: impl FnMut() + 'static) -> Self {
        let task = Closure::new(task);
        Self {
            id: set_timeout(task.as_ref(), milliseconds),
            _task: task,
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(&self.id);
    }
}

pub(super) async fn sleep(milliseconds: u32) {
    let promise =
        Promise::new(&mut |resolve: Function, _| drop(set_timeout(&resolve, milliseconds)));
    let _ = wasm_bindgen_futures::JsFuture::from(promise).await;
}
