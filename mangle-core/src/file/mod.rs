//! Reads and writes files. It is public for plugins that have formats of their own.

mod encoding;
pub(crate) mod error;
mod path;
mod replace;
mod temporary;
mod text;

pub use self::encoding::TextEncoding;
pub use self::path::resolve;
pub use self::replace::replace;
#[cfg(feature = "scene")]
pub(crate) use self::replace::replace_with;
pub use self::text::decode_text;
#[cfg(feature = "scene")]
pub(crate) use self::text::read_up_to;
