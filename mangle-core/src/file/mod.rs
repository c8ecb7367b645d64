//! What scenes and saves share as files: their text, and their errors.

mod error;
mod replace;
mod style;
mod text;

pub use self::error::FileError;
pub use self::replace::replace_file;
pub use self::style::TextStyle;
pub(crate) use self::text::{decode, nearest, read_up_to};
