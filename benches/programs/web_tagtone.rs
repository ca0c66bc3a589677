//! The least that a page does to play a sound.

use tagtone::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn start() -> Result<(), JsError> {
    tagtone::init("audio")?;
    audio_event!(DOOR);
    Ok(())
}
