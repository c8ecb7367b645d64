//! Aseprite's files and JSON sheets.

mod clips;
mod mutation;
mod pixels;
mod sheets;
mod writer;

use mangle_render::assets::Source;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use self::writer::*;
use crate::support::*;

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Actor(Transform2d, Sprite, Animation);

#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
struct Heard(Vec<AnimationEvent>);

#[system]
fn listen(#[event] event: &AnimationEvent, _: &Animation, #[extra] heard: &mut Heard) {
    heard.0.push(*event);
}

#[derive(Schema)]
#[mangle(types(Actor), systems(listen), extra(Heard), plugins(RenderPlugin))]
struct Game;

/// A temporary folder, and the name of the file in it that a sprite shows.
struct Folder(TempDir, &'static str);

impl Folder {
    fn new(name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        // Many files fail on purpose. With a logger in place, no app turns the log on again.
        let _ = env_logger::try_init();
        log::set_max_level(log::LevelFilter::Off);
        let folder = Self(TempDir::new().unwrap(), name);
        folder.save(bytes);
        folder
    }

    fn save(&self, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(self.1), bytes).unwrap();
    }

    fn game(&self, animation: Animation) -> (Registry<Game>, Handle<Actor>) {
        let mut registry = Registry::default();
        assets(&registry).set_hot_reload(false);
        assets(&registry).set_blocking(true);
        assets(&registry).set_source(Source::folder(self.0.path()));
        let sprite = Sprite::new(self.1).with_filter(Filter::Nearest);
        let actor = registry.add(Actor(Transform2d::IDENTITY, sprite, animation));
        (registry, actor)
    }

    fn image(&self) -> Result<Image, String> {
        let (assets, asset) =
            (assets(&self.game(Animation::default()).0), Asset::<Image>::new(self.1));
        let image = assets.get(&asset).ok_or_else(|| assets.error(&asset).unwrap().to_string())?;
        Ok(Image::clone(&image))
    }
}

const CLEAR: Pixel = [0; 4];

/// Four frames of 2 by 1, in red, green, blue and white. The second lasts twice as long as the others.
fn four_frames(clips: &[(&str, [u16; 2], u8, u16)]) -> Vec<u8> {
    let cel = |color| Cel::of(0).row(&[color; 2]);
    let first = vec![layer(), tags(clips), cel(RED)];
    let frames =
        [(100, first), (200, vec![cel(GREEN)]), (100, vec![cel(BLUE)]), (0, vec![cel(WHITE)])];
    file([2, 1], 32, 1, &frames)
}
