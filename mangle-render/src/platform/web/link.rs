//! The link to `cargo mangle watch`, through the object that the tool's `watch.js` adds to the page.
//! The methods are those of the desktop's link.

use std::io;

use wasm_bindgen::prelude::*;

use crate::platform::Request;

#[wasm_bindgen(js_namespace = mangleWatch)]
extern "C" {
    #[wasm_bindgen(catch)]
    fn connect() -> Result<bool, JsValue>;
    #[wasm_bindgen(js_name = takeState)]
    fn take_state() -> Option<String>;
    #[wasm_bindgen(js_name = wantsState)]
    fn wants_state() -> bool;
    fn leave(state: &str);
    fn keep(state: &str);
}

pub(crate) struct Link;

impl Link {
    /// On any other page the object is missing, and the call throws.
    pub(crate) fn connect() -> Option<Self> {
        connect().ok()?.then_some(Self)
    }

    /// The page shows the tool's note itself.
    pub(crate) fn note(&self) -> Option<String> {
        None
    }

    /// The page shows the compiler's errors itself, so that they show after a panic too.
    pub(crate) fn errors(&self) -> Option<String> {
        None
    }

    pub(crate) fn take_state(&mut self) -> Option<String> {
        take_state()
    }

    pub(crate) fn request(&self) -> Option<Request> {
        wants_state().then_some(Request::Restart)
    }

    /// The page runs no more frames, sends the state to the tool, and reloads.
    pub(crate) fn leave(&self, state: &str) -> io::Result<()> {
        leave(state);
        Ok(())
    }

    pub(crate) fn keep(&self, state: &str) -> io::Result<String> {
        keep(state);
        Ok("The save is kept, and the terminal says where.".to_owned())
    }
}
