//! Window, input and drawing.
