//! A map that collides, while it is edited and played.

use mangle_physics::Outline2d;
use mangle_physics::prelude::*;
use mangle_render::assets::Source;

use crate::game::*;

#[derive(Mangle, Clone, serde::Deserialize)]
struct Cave {
    #[serde(default)]
    transform: Transform2d,
    tilemap: Tilemap,
    body: Body2d,
}

#[derive(Schema)]
#[mangle(types(Level, Cave), plugins(EditorPlugin, Physics2dPlugin))]
struct Caves;

/// The right end of the outlines, and whether a step finds the ground in the second cell.
fn extent(game: &mut Registry<Caves>) -> (f32, bool) {
    game.process(0.1).unwrap();
    let trace = |world: World<EditorPlugin>| Outline2d::of_rows(&world, |_, _| true);
    let end = game.with_world(trace).unwrap().iter().map(|it| it.to.x).fold(0.0, f32::max);
    let physics = game.extra_of::<Physics2d>().unwrap();
    (end, !physics.rows_at(vec2(24.0, -8.0), QueryFilter::default()).is_empty())
}

#[test]
fn stop_puts_back_the_colliders_that_the_game_dug_away() {
    let map = r#"(cell_size: (16, 16), layers: [(name: "solid", tiles: [(from: (0, 0), tiles: [0, 0])])])"#;
    let folder = Folder::new(&scene(&format!("Cave(tilemap: (map: {map}), body: (kind: Fixed))")));
    let mut game = Registry::<Caves>::default();
    let assets = game.extra_of::<Assets>().unwrap();
    assets.set_source(Source::folder(folder.0.path()));
    assets.set_blocking(true);
    game.add(Level(SceneInstance::new("level.ron")));
    game.process(0.0).unwrap();

    for _ in 0..2 {
        assert_eq!(extent(&mut game).0, 32.0);
        editor(&mut game).play().unwrap();
        assert_eq!(extent(&mut game), (32.0, true));
        game.each::<&mut Tilemap>(|it| {
            _ = it.map_mut().unwrap().layers[0].tiles.set(ivec2(1, 0), None)
        });
        assert_eq!(extent(&mut game), (16.0, false));
        editor(&mut game).stop().unwrap();
    }
}
