//! What scenes and saves share as files: their text, and their errors.

mod encoding;
mod error;
mod replace;
mod text;

pub use self::encoding::TextEncoding;
pub use self::error::FileError;
pub use self::replace::replace_file;
pub(crate) use self::text::{decode, nearest, read_up_to};
