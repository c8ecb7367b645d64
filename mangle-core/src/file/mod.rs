//! What scenes and saves share as files: their text, and their errors.

#![expect(dead_code, reason = "its readers are not there yet")]

mod error;
mod text;

pub use self::error::FileError;
