//! An editor.
