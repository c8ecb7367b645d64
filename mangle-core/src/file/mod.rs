//! What every reader and writer of files needs, for plugins that have formats of their own.

mod encoding;
pub(crate) mod error;
mod path;
mod replace;
mod temporary;
mod text;

pub use self::encoding::TextEncoding;
use self::error::FileError;
pub use self::path::{resolve, root};
pub use self::replace::replace;
#[cfg(feature = "scene")]
pub(crate) use self::replace::replace_with;
pub use self::text::decode_text;
#[cfg(feature = "scene")]
pub(crate) use self::text::read_up_to;
