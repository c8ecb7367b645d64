//! Scenes, from their text to their rows.

mod buffered;
mod drafts;
mod errors;
mod files;
mod game;
mod includes;
mod limits;
mod loading;
mod mutation;
mod overrides;
mod references;
mod types;
mod values;
