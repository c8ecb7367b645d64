//! The browser's functions that the core calls. `mangle` is the object that the game's page
//! defines; `cargo-mangle/web/mangle.d.ts` lists its members.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Math)]
    pub(super) fn random() -> f64;

    #[cfg(any(feature = "file", feature = "log"))]
    #[wasm_bindgen(catch, js_namespace = mangle, js_name = notify)]
    fn try_notify(text: &str) -> Result<(), JsValue>;
}

/// Shows a message over the game, if the page can.
#[cfg(any(feature = "file", feature = "log"))]
pub(crate) fn notify(text: &str) {
    _ = try_notify(text);
}
