//! What the tests share.

pub(crate) use mangle_core::prelude::*;
pub(crate) use mangle_core::{FileError, Save, Value};
pub(crate) use serde::{Deserialize, Serialize};

/// A way for a save to leave the program and come back.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    File,
    Ron,
    Json,
    /// By way of `serde_json::Value`, which sorts the keys of maps.
    SortedJson,
    Postcard,
}

impl Format {
    pub(crate) const ALL: [Self; 5] =
        [Self::File, Self::Ron, Self::Json, Self::SortedJson, Self::Postcard];

    pub(crate) fn write(self, save: &Save) -> Vec<u8> {
        match self {
            Self::File => {
                let folder = tempfile::tempdir().unwrap();
                save.write(folder.path().join("game.ron")).unwrap();
                std::fs::read(folder.path().join("game.ron")).unwrap()
            }
            Self::Ron => ron::to_string(save).unwrap().into_bytes(),
            Self::Json => serde_json::to_vec(save).unwrap(),
            Self::SortedJson => serde_json::to_value(save).unwrap().to_string().into_bytes(),
            Self::Postcard => postcard::to_allocvec(save).unwrap(),
        }
    }

    pub(crate) fn read(self, bytes: &[u8]) -> Result<Save, String> {
        match self {
            Self::File => read_file(bytes).map_err(|error| error.to_string()),
            Self::Ron => ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
            Self::Json | Self::SortedJson => {
                serde_json::from_slice(bytes).map_err(|error| error.to_string())
            }
            Self::Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        }
    }

    pub(crate) fn carry(self, save: &Save) -> Save {
        self.read(&self.write(save)).unwrap_or_else(|error| panic!("{self:?}: {error}"))
    }
}

pub(crate) fn read_file(bytes: impl AsRef<[u8]>) -> Result<Save, FileError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.ron"), bytes).unwrap();
    Save::read(folder.path().join("game.ron"))
}

pub(crate) fn text_of(save: &Save) -> String {
    String::from_utf8(Format::File.write(save)).unwrap()
}

pub(crate) fn loaded<R: Schema>(save: &Save) -> Registry<R>
where
    Registry<R>: Default,
{
    let mut registry = Registry::<R>::default();
    registry.load(save).unwrap_or_else(|error| panic!("{error}"));
    registry
}

/// SplitMix64.
#[derive(Alias, Serialize, Deserialize, Clone, Debug, Default)]
pub(crate) struct Seed(pub(crate) u64);

pub(crate) fn roll(seed: &mut u64, sides: usize) -> usize {
    *seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*seed ^ *seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((mixed ^ mixed >> 31) % sides as u64) as usize
}
