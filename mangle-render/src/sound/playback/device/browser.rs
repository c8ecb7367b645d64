//! Gives the mixer's samples to `speaker.js`, which plays them through Web Audio.

use wasm_bindgen::prelude::*;
use web_sys::js_sys::Float32Array;

use super::Feed;

#[wasm_bindgen(module = "/src/sound/playback/device/speaker.js")]
extern "C" {
    fn play(mix: JsValue);
}

pub(super) fn start(feed: Feed) {
    let mut samples = Vec::new();
    let mix = move |out: Float32Array, rate: u32| {
        samples.resize(out.length() as usize, 0.0);
        let goes_on = feed.fill(&mut samples, 2, rate);
        out.copy_from(&samples);
        goes_on
    };
    play(Closure::<dyn FnMut(Float32Array, u32) -> bool>::new(mix).into_js_value());
}
