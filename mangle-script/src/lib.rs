//! Scripts and a console for the Mangle game engine, on rhai.
