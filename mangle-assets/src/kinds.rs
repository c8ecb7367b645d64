//! The kinds that need no other crate: bytes and text.

use mangle_core::BoxError;
use mangle_core::file::decode_text;

use crate::{AssetKind, Loader};

/// The file, byte for byte.
impl AssetKind for Vec<u8> {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        Ok(bytes.to_vec())
    }
}

/// The file, as [`decode_text`] reads it.
impl AssetKind for String {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        Ok(decode_text(bytes)?.into_owned())
    }
}
