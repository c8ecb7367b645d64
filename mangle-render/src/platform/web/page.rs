//! Declares the functions of the scripts beside this file, and of the page's `mangle` object.

use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    pub(super) type Page;
    #[wasm_bindgen(constructor)]
    pub(super) fn new() -> Page;
    #[wasm_bindgen(method)]
    pub(super) fn measure(this: &Page, must_report: bool);
    #[wasm_bindgen(method, js_name = nextEvent)]
    pub(super) fn next_event(this: &Page) -> Option<Event>;
    #[wasm_bindgen(method)]
    pub(super) fn apply(this: &Page, title: &str, cursor: &str, captured: bool, fullscreen: bool);
    #[wasm_bindgen(method, getter)]
    pub(super) fn clipboard(this: &Page) -> String;
    #[wasm_bindgen(method, js_name = writeClipboard)]
    pub(super) fn write_clipboard(this: &Page, text: &str);

    pub(super) fn flags() -> Vec<String>;
}

#[wasm_bindgen(module = "/src/platform/web/frames.js")]
extern "C" {
    pub(super) type Surface;
    #[wasm_bindgen(constructor)]
    pub(super) fn new(is_headless: bool) -> Surface;
    #[wasm_bindgen(method, getter)]
    pub(super) fn gl(this: &Surface) -> Option<WebGl2RenderingContext>;
    #[wasm_bindgen(method, js_name = takeRestored)]
    pub(super) fn take_restored(this: &Surface) -> bool;

    #[wasm_bindgen(js_name = runFrames)]
    pub(super) fn run_frames(tick: JsValue);
}

#[wasm_bindgen(module = "/src/platform/web/gamepads.js")]
extern "C" {
    #[wasm_bindgen(js_name = countGamepads)]
    pub(super) fn count_gamepads() -> usize;
    #[wasm_bindgen(js_name = readGamepad)]
    pub(super) fn read_gamepad(index: usize, values: &mut [f32]) -> bool;
    #[wasm_bindgen(js_name = introduceGamepad)]
    pub(super) fn introduce_gamepad(index: usize) -> String;
    pub(super) fn rumble(index: usize, strong: f32, weak: f32, milliseconds: u32);
}

#[wasm_bindgen]
extern "C" {
    /// Something that happened on the page. `events.rs` lists the kinds.
    pub(super) type Event;
    #[wasm_bindgen(method, getter)]
    pub(super) fn kind(this: &Event) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn text(this: &Event) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn x(this: &Event) -> f32;
    #[wasm_bindgen(method, getter)]
    pub(super) fn y(this: &Event) -> f32;
    #[wasm_bindgen(method, getter)]
    pub(super) fn number(this: &Event) -> f64;

    /// Ends the game with a message on the page. Only the first call has an effect.
    #[wasm_bindgen(js_namespace = mangle)]
    pub(crate) fn stop(text: &str);
    /// Throws an exception. The page calls `then` if that exception ends `main`.
    #[wasm_bindgen(js_namespace = mangle, js_name = leaveMain)]
    pub(super) fn leave_main(then: JsValue);
}
