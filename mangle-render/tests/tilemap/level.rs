//! A game of maps and cameras, and a sheet of plain tiles.

pub(crate) use crate::support::*;

#[derive(Mangle)]
pub(crate) struct Level {
    pub(crate) transform: Transform2d,
    pub(crate) tilemap: Tilemap,
}

#[derive(Mangle)]
pub(crate) struct Eye {
    pub(crate) transform: Transform2d,
    pub(crate) camera: Camera2d,
}

#[derive(Mangle)]
pub(crate) struct Actor(pub(crate) Transform2d, pub(crate) Rectangle);

#[derive(Mangle, Default)]
#[mangle(leaf)]
pub(crate) struct Heard(pub(crate) Vec<(AnyHandle, MapLoaded)>);

#[system]
fn listen(#[event] event: &MapLoaded, _: &Tilemap, row: AnyHandle, #[extra] heard: &mut Heard) {
    heard.0.push((row, event.clone()));
}

#[derive(Schema)]
#[mangle(types(Level, Eye, Actor), systems(listen), extra(Heard), plugins(RenderPlugin))]
pub(crate) struct Game;

/// The tiles of `colors.png`, two to a row, each 8 pixels wide.
pub(crate) const COLORS: [Pixel; 4] = [RED, GREEN, BLUE, WHITE];

pub(crate) fn colors() -> Image {
    Image::from_fn(16, 16, |x, y| COLORS[(y / 8 * 2 + x / 8) as usize])
}

/// A map of cells 8 units wide, with these tiles of `colors.png` in its one layer, `ground`.
pub(crate) fn map_of(tiles: impl IntoIterator<Item = (i32, i32, u32)>) -> Map {
    let mut map = Map::new(Vec2::splat(8.0));
    let set = map.add_tileset(Tileset::sheet("colors.png", uvec2(8, 8)));
    let tiles = tiles.into_iter().map(|(x, y, id)| (ivec2(x, y), Tile::new(set, id)));
    map.add_layer("ground").tiles.extend(tiles);
    map
}

/// The same tile in every cell whose column and row are both in the range.
pub(crate) fn square(side: std::ops::Range<i32>, id: u32) -> impl Iterator<Item = (i32, i32, u32)> {
    side.clone().flat_map(move |y| side.clone().map(move |x| (x, y, id)))
}

/// A game that has `colors.png`, and shows this at the origin.
pub(crate) fn game(tilemap: Tilemap) -> (Registry<Game>, Handle<Level>) {
    let mut registry = Registry::<Game>::default();
    assets(&registry).insert("colors.png", colors());
    let level = registry.add(Level { transform: Transform2d::IDENTITY, tilemap });
    (registry, level)
}

pub(crate) fn eye(position: Vec2, zoom: f32) -> Eye {
    Eye { transform: Transform2d::at(position), camera: Camera2d::default().with_zoom(zoom) }
}

/// The first frame of a game that shows this.
pub(crate) fn picture(tilemap: Tilemap) -> Image {
    frame(&mut start(&mut game(tilemap).0))
}

/// The middle of a cell, in the picture of a map at the origin.
pub(crate) fn cell(picture: &Image, x: i32, y: i32) -> Pixel {
    picture.at(x as f32 * 8.0 + 4.0, y as f32 * -8.0 - 4.0)
}

pub(crate) fn area_of(picture: &Image, pixel: Pixel) -> Option<Rect> {
    picture.bounds(|it| it == pixel)
}

/// Changes a row between frames.
pub(crate) fn change<T>(runner: &mut Runner<'_, Game>, row: Handle<T>, how: impl FnOnce(&mut T))
where
    Game: Stores<T>,
    T: mangle_core::Structure,
{
    runner.registry_mut().with_mut(row, how).unwrap();
}
