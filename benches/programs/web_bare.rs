//! `web_tagtone.rs` without Tagtone.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn start() -> Result<(), JsError> {
    Ok(())
}
