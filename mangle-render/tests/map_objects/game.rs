//! A game whose maps are in a temporary folder.

use std::collections::BTreeMap;
use std::fs;

use mangle_render::assets::Source;
use tempfile::TempDir;

pub(crate) use crate::support::*;

#[state]
pub(crate) enum Screen {
    Playing,
    Title,
}

#[data]
pub(crate) struct Level {
    pub(crate) transform: Transform2d,
    pub(crate) tilemap: Option<Tilemap>,
    pub(crate) state: InState<Screen>,
}

#[data]
#[mangle(transient)]
pub(crate) struct Backdrop {
    pub(crate) transform: Transform2d,
    pub(crate) tilemap: Tilemap,
}

#[data(alias)]
pub(crate) struct Worth(pub(crate) u32);

#[data]
pub(crate) struct Coin {
    pub(crate) transform: Transform2d,
    pub(crate) worth: Worth,
}

#[data]
#[mangle(transient)]
pub(crate) struct Spark {
    pub(crate) over: Handle<Coin>,
}

#[data]
pub(crate) struct Crate(pub(crate) Transform2d, pub(crate) Sprite, pub(crate) Animation);

#[data]
#[derive(Debug, Default, PartialEq)]
pub(crate) enum Mood {
    #[default]
    Calm,
    Angry,
    Guarding {
        reach: f32,
        turns: u8,
    },
}

#[data]
pub(crate) struct Body {
    pub(crate) place: Transform2d,
    pub(crate) velocity: Vec2,
    pub(crate) mass: f32,
}

#[data]
pub(crate) struct Crab {
    #[mangle(compose)]
    pub(crate) body: Body,
    pub(crate) name: String,
    pub(crate) says: Option<String>,
    pub(crate) size: Vec2,
    pub(crate) points: Vec<Vec2>,
    pub(crate) mood: Mood,
    pub(crate) moods: Vec<Mood>,
    pub(crate) tint: Color,
    pub(crate) legs: i8,
    pub(crate) is_awake: bool,
    pub(crate) portrait: Option<Asset<Image>>,
    pub(crate) guards: Handle<Coin>,
    pub(crate) friends: Vec<AnyHandle>,
    pub(crate) home: Vec2,
    pub(crate) loot: BTreeMap<String, u32>,
}

#[data]
#[serde(rename_all = "camelCase")]
pub(crate) struct Lamp {
    pub(crate) its_place: Transform2d,
    pub(crate) rectangle: Rectangle,
    pub(crate) watts: u16,
}

impl Default for Lamp {
    fn default() -> Self {
        let rectangle = Rectangle::new(Vec2::ONE, Color::RED);
        Self { its_place: Transform2d::IDENTITY, rectangle, watts: 60 }
    }
}

#[data]
pub(crate) struct Flat {
    #[mangle(compose)]
    #[serde(flatten)]
    pub(crate) body: Body,
    pub(crate) mood: Mood,
}

#[data]
pub(crate) struct Start(pub(crate) Transform2d);

#[data]
pub(crate) struct Marker;

#[derive(Mangle, Clone)]
#[mangle(transient)]
pub(crate) struct Secret;

/// For each `MapLoaded`, whether it was a reload, and how many coins there were.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(crate) struct Heard(pub(crate) Vec<(bool, usize)>);

#[system]
fn listen(#[event] loaded: &MapLoaded, mut world: World<Game>) {
    let coins = world.handles::<Coin>().filter(|&coin| !world.is_dropping(coin)).count();
    world.extra_of_mut::<Heard>().unwrap().0.push((loaded.is_reload, coins));
}

#[derive(Schema)]
#[mangle(types(Level, Backdrop, Coin, Spark, Crate, Crab, Lamp, Flat, Start, Marker, Secret))]
#[mangle(states(Screen), systems(listen), extra(Heard), plugins(RenderPlugin))]
pub(crate) struct Game;

pub(crate) const MAP: &str = "maps/1.tmx";

/// A map whose objects start on line 4, in a layer of depth 1.
pub(crate) fn tmx(objects: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="colors" tilewidth="8" tileheight="8"><image source="../colors.png"/><tile id="1" type="Coin"><properties><property name="worth" type="int" value="7"/><property name="solid" type="bool" value="true"/></properties></tile></tileset>
<objectgroup/><objectgroup draworder="index">
{objects}
</objectgroup></map>"#
    )
}

/// An object. A property is `name=value` or `name:type=value`.
pub(crate) fn object(id: u32, class: &str, properties: &[&str]) -> String {
    let properties = properties.iter().map(|property| {
        let (name, value) = property.split_once('=').unwrap();
        let (name, kind) = name.split_once(':').unwrap_or((name, "string"));
        format!("<property name='{name}' type='{kind}' value='{value}'/>")
    });
    let properties = String::from_iter(properties);
    format!("<object id='{id}' type='{class}'><properties>{properties}</properties></object>\n")
}

pub(crate) fn coins(worths: impl IntoIterator<Item = u32>) -> String {
    worths.into_iter().map(|it| object(it, "Coin", &[&format!("worth:int={it}")])).collect()
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new(objects: &str) -> Self {
        // Before any app can install a logger of its own.
        crate::logs::logged(|| ());
        let folder = Self(TempDir::new().unwrap());
        folder.write(MAP, &tmx(objects));
        // The left and right halves of each tile differ, so that flips show.
        let colors =
            Image::from_fn(16, 16, |x, y| [RED, GREEN, BLUE, WHITE][(x / 4 + y / 4) as usize % 4]);
        colors.save(folder.0.path().join("colors.png")).unwrap();
        folder
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn edit(&self, game: &mut Registry<Game>, objects: &str) {
        self.write(MAP, &tmx(objects));
        assets(game).reload(&Asset::<Map>::new(MAP));
        step(game);
    }

    pub(crate) fn source(&self) -> Source {
        Source::folder(self.0.path())
    }

    pub(crate) fn empty_game(&self) -> Registry<Game> {
        let game = Registry::<Game>::default();
        assets(&game).set_hot_reload(false);
        assets(&game).set_blocking(true);
        assets(&game).set_source(self.source());
        game
    }

    /// A game that has run one frame with this map.
    pub(crate) fn game_of(&self, tilemap: Tilemap) -> (Registry<Game>, Handle<Level>) {
        let mut game = self.empty_game();
        let level = game.add(level(tilemap));
        step(&mut game);
        (game, level)
    }

    pub(crate) fn game(&self) -> (Registry<Game>, Handle<Level>) {
        self.game_of(spawning(MAP))
    }
}

pub(crate) fn spawning(path: &str) -> Tilemap {
    Tilemap::from_asset(path.to_owned()).with_spawning()
}

pub(crate) fn level(tilemap: Tilemap) -> Level {
    Level { transform: Transform2d::IDENTITY, tilemap: Some(tilemap), state: InState::default() }
}

pub(crate) fn step(game: &mut Registry<Game>) {
    game.process(0.0).unwrap();
}

pub(crate) fn tilemap(game: &mut Registry<Game>, row: impl Into<AnyHandle>) -> &mut Tilemap {
    game.find::<&mut Tilemap>(row).unwrap()
}

/// A game of these objects, which must all fit.
#[track_caller]
pub(crate) fn spawned(objects: &str) -> Registry<Game> {
    let (mut game, level) = Folder::new(objects).game();
    assert_eq!(tilemap(&mut game, level).spawn_error(), None);
    game
}

/// The rows of a type, in order.
pub(crate) fn all<T: mangle_core::Structure + Clone>(game: &mut Registry<Game>) -> Vec<T>
where
    Game: Stores<T>,
{
    let rows = Vec::from_iter(game.handles::<T>());
    rows.into_iter().map(|row| game.with_mut(row, |it| it.clone()).unwrap()).collect()
}

pub(crate) fn worths(game: &Registry<Game>) -> Vec<u32> {
    let mut worths = Vec::from_iter(game.iter::<&Worth>().copied());
    worths.sort_unstable();
    worths
}

pub(crate) fn collect(game: &mut Registry<Game>, worth: u32) {
    let coin = game.iter::<(&Worth, AnyHandle)>().find(|it| *it.0 == worth).map(|it| it.1);
    game.with_world(|mut world: World<Game>| coin.map(|it| world.drop_deferred(it))).unwrap();
}
