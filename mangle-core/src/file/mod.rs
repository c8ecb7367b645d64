//! What scenes and saves share as files: their text, and their errors.

mod error;
mod text;

pub use self::error::FileError;
pub(crate) use self::text::{decode, nearest, read_up_to};
