//! Terrains in heightmaps, scenes and saves.

use mangle_core::Scene;
use mangle_render::assets::Source;

use super::stage::*;

fn load(registry: &mut Registry<Stage>, terrain: &str) -> Result<AnyHandle, String> {
    let text =
        format!(r#"(version: 1, objects: [(name: "it", object: Thing(terrain: {terrain}))])"#);
    let scene = Scene::parse("land.ron", &text).unwrap();
    Ok(registry.load_scene(&scene).map_err(|error| error.to_string())?.get("it").unwrap())
}

/// A game whose `map.png` is three points wide, and the way to write that file.
fn with_heightmap() -> (Registry<Stage>, impl Fn([u16; 6])) {
    let (registry, folder) = (Registry::<Stage>::default(), tempfile::tempdir().unwrap());
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    assets.set_source(Source::folder(folder.path()));
    assets.set_hot_reload(false);
    assets.set_blocking(true);
    (registry, move |greys| {
        let picture = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(3, 2, greys.to_vec());
        picture.unwrap().save(folder.path().join("map.png")).unwrap();
        assets.reload(&Asset::<Heightmap>::new("map.png"));
    })
}

fn terrain(registry: &mut Registry<Stage>, row: AnyHandle) -> &mut Terrain {
    registry.process(0.0).unwrap();
    registry.find::<&mut Terrain>(row).unwrap()
}

#[test]
fn a_heightmap_keeps_16_bits_and_reloads_under_its_strokes_and_its_sculpting() {
    let (mut registry, write) = with_heightmap();
    write([0, 1, 2, 300, 301, 65535]);
    let strokes = "[(at: (-1, -1), brush: Raise(radius: 0.5, amount: 7))]";
    let text =
        format!(r#"(size: (2, 2), heightmap: "map.png", height: 65535, strokes: {strokes})"#);
    let row = load(&mut registry, &text).unwrap();
    assert_eq!(registry.peek::<&Terrain>(row).unwrap().height_at(Vec2::ZERO), None);
    assert_eq!(terrain(&mut registry, row).heights()[..], [7.0, 1.0, 2.0, 300.0, 301.0, 65535.0]);

    write([4; 6]);
    let edge = vec2(-1.0, -1.0);
    assert_eq!(terrain(&mut registry, row).height_at(edge), Some(11.0));
    terrain(&mut registry, row).sculpt(edge, Brush::lower(0.5, 1.0));
    write([0; 6]);
    assert_eq!(terrain(&mut registry, row).height_at(edge), Some(6.0));
}

#[test]
fn sculpting_and_paint_keep_their_places_on_a_heightmap_of_another_size() {
    let (mut registry, folder) = (Registry::<Stage>::default(), tempfile::tempdir().unwrap());
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    assets.set_source(Source::folder(folder.path()));
    assets.set_blocking(true);
    let write = |side| {
        Image::from_fn(side, side, |_, _| [255; 4]).save(folder.path().join("map.png")).unwrap();
        assets.reload(&Asset::<Heightmap>::new("map.png"));
    };
    write(5);
    let row = load(&mut registry, r#"(size: (4, 4), heightmap: "map.png", height: 1)"#).unwrap();
    terrain(&mut registry, row).sculpt(Vec2::ONE, Brush::raise(0.5, 2.0));
    terrain(&mut registry, row).paint(Vec2::ONE, 0.5, Some(1), 1.0);
    let before = terrain(&mut registry, row).clone();
    write(9);
    let mut finer = terrain(&mut registry, row).clone();
    assert_eq!([1.0, 0.5, 0.0].map(|x| finer.height_at(vec2(x, 1.0)).unwrap()), [3.0, 2.0, 1.0]);
    assert_eq!(ron::to_string(&finer), ron::to_string(&before));
    finer.sculpt(-Vec2::ONE, Brush::raise(0.1, 1.0));
    let written = ron::to_string(&finer).unwrap();
    assert!(written.contains("(layer:1,from:(5,6),weights:[255,255])"), "{written}");
    write(5);
    assert_eq!(*terrain(&mut registry, row), before);
}

#[test]
fn any_sculpting_is_there_exactly_as_soon_as_a_save_has_loaded() {
    let ((mut registry, write), mut dice) = (with_heightmap(), fastrand::Rng::with_seed(9));
    write([9, 80, 700, 6000, 50000, 4]);
    let row = load(&mut registry, r#"(size: (2, 2), heightmap: "map.png", height: 77)"#).unwrap();
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    for _ in 0..100 {
        let (radius, amount) = (dice.f32() * 3.0, dice.f32());
        let brushes = [
            Brush::raise(radius, amount),
            Brush::smooth(radius, amount),
            Brush::flatten(radius, 1.0, 1e-9),
        ];
        let land = terrain(&mut registry, row);
        land.sculpt(vec2(dice.f32(), dice.f32()) * 2.0 - 1.0, brushes[dice.usize(..3)]);
        let (before, written) = (land.clone(), ron::to_string(land).unwrap());
        let mut game = Registry::<Saved>::default();
        *game.extra_of_mut::<Assets>().unwrap() = assets.clone();
        let copy = game.add(Thing { terrain: ron::from_str(&written).ok(), ..Thing::default() });
        let save = game.save().unwrap();
        game.load(&save).unwrap();
        assert_eq!(game.peek::<&Terrain>(copy), Some(&before));
    }
}

#[derive(Schema)]
#[mangle(types(Thing), plugins(Render3dPlugin))]
struct Saved;

#[test]
fn brushes_that_are_used_before_the_heightmap_arrives_wait_for_it_even_in_a_save() {
    let (registry, write) = with_heightmap();
    write([0; 6]);
    let assets = registry.extra_of::<Assets>().unwrap();
    let [mut early, mut late] =
        [(); 2].map(|()| Terrain::from_heightmap(vec2(2.0, 2.0), "map.png", 1.0).unwrap());
    late.wait(assets);
    for land in [&mut early, &mut late] {
        (0..2000).for_each(|_| land.sculpt(Vec2::ONE, Brush::raise(0.1, 1.0)));
        land.paint(Vec2::ONE, 0.1, Some(1), 1.0);
    }
    let mut early: Terrain = ron::from_str(&ron::to_string(&early).unwrap()).unwrap();
    early.wait(assets);
    assert_eq!(early, late);
}

#[test]
fn it_is_written_and_read_back_exactly() {
    let (mut registry, write) = with_heightmap();
    write([9, 80, 700, 6000, 50000, 4]);
    let layers = r##"[(color: "#102030", above: 0.1, flatter_than: 2)]"##;
    let text = format!(r#"(size: (2.1, 3), heightmap: "map.png", height: 0.7, layers: {layers})"#);
    let row = load(&mut registry, &text).unwrap();
    for is_sculpted in [false, true] {
        let original = terrain(&mut registry, row).clone();
        let written = ron::to_string(&original).unwrap();
        assert!(written.contains("map.png") && written.contains("sculpted") == is_sculpted);
        let copy = load(&mut registry, &written).unwrap();
        assert_eq!(*terrain(&mut registry, copy), original);
        terrain(&mut registry, row).sculpt(vec2(0.1, 0.2), Brush::raise(3.3, 1.0 / 3.0));
    }
}

#[test]
fn any_paint_is_read_back_and_leaves_the_heightmap_in_use() {
    let ((mut registry, write), mut dice) = (with_heightmap(), fastrand::Rng::with_seed(5));
    write([0; 6]);
    for text in ["()", r#"(size: (9, 9), heightmap: "map.png", height: 1)"#] {
        let row = load(&mut registry, text).unwrap();
        let mut land = terrain(&mut registry, row).clone();
        for _ in 0..60 {
            let (place, layer) = (vec2(dice.f32(), dice.f32()) * 6.0, dice.usize(..4));
            land.paint(place, 9.0 * dice.f32(), layer.checked_sub(1), dice.f32() - 0.1);
        }
        let written = ron::to_string(&land).unwrap();
        assert!(written.contains("weights") && written.contains("map.png") == (text != "()"));
        let copy = load(&mut registry, &written).unwrap();
        assert_eq!(*terrain(&mut registry, copy), land);
    }
}

#[test]
fn it_is_not_written_with_more_layers_than_can_be_read() {
    let write = |layers| {
        let plain = Terrain::flat(Vec2::ONE, uvec2(2, 2)).unwrap();
        ron::to_string(&plain.with_layers(vec![TerrainLayer::new(Color::RED); layers]))
    };
    assert_eq!(ron::from_str::<Terrain>(&write(32).unwrap()).unwrap().layers().len(), 32);
    assert_eq!(write(33).unwrap_err().to_string(), "a terrain has 33 layers, and can have 32");
}

#[test]
fn a_bad_terrain_in_a_scene_is_an_error_with_its_place() {
    let stroke = "(at: (0, 0), brush: Raise(radius: 1, amount: 1)),";
    let many = format!("(size: (1, 1), points: (2, 2), strokes: [{}])", stroke.repeat(1001));
    let painted_twice = |layer: u8, weight: u8| {
        let first = "(layer: 0, from: (1, 1), weights: [200])";
        format!("(paint: [{first}, (layer: {layer}, from: (1, 1), weights: [{weight}])])")
    };
    let pointless = "(size: (1, 1), points: (2, 2), strokes: [(at: (0, 0), brush: Lower(radius: 0, amount: 1))])";
    let sculpted = |runs: &str| {
        format!(r#"(heightmap: "a.png", height: 1, points: (2, 2), sculpted: [{runs}])"#)
    };
    for (text, cause) in [
        ("(sculpted: [(from: (0, 0), rises: [1])])", "needs a `heightmap` and `points`"),
        (&sculpted("(from: (1, 1), rises: [1, 1])"), "passes the edge"),
        (&sculpted("(from: (0, 0), rises: [NaN])"), "not a number"),
        (&sculpted("(from: (0, 0), rises: [1, 1]), (from: (1, 0), rises: [1])"), "overlaps"),
        ("(heights: [1])", "needs either a `heightmap`"),
        ("(paint: [(layer: 0, from: (4294967295, 0), weights: [1, 1])])", "passes the edge"),
        (&painted_twice(0, 1), "overlaps earlier paint"),
        (&painted_twice(1, 56), "more than 255"),
        (r#"(size: (1, 1), heightmap: "a.png")"#, "and its `height`"),
        ("(size: (1, 1), points: (90000, 90000))", "from 2 to 2049"),
        ("(size: (1, 1), points: (2, 2), heights: [1])", "can't have 1 heights"),
        ("(size: (-1, 1), points: (2, 2))", "size is -1 by 1"),
        (pointless, "stroke number 1"),
        (&many, "1001 strokes"),
    ] {
        let error = load(&mut Registry::default(), text).unwrap_err();
        assert!(error.starts_with("land.ron:1:") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_bad_heightmap_is_an_error_of_its_file() {
    let (folder, assets) = (tempfile::tempdir().unwrap(), Assets::default());
    assets.set_source(Source::folder(folder.path()));
    for (name, width) in [("thin.png", 1), ("wide.png", 2050)] {
        Image::from_fn(width, 2, |_, _| [255; 4]).save(folder.path().join(name)).unwrap();
    }
    std::fs::write(folder.path().join("text.png"), "hills").unwrap();
    for (name, cause) in [("thin.png", "1 by 2"), ("wide.png", "2049"), ("text.png", "not a PNG")] {
        assert!(!Terrain::from_heightmap(Vec2::ONE, name, 1.0).unwrap().wait(&assets));
        let error = assets.error(&Asset::<Heightmap>::new(name)).unwrap().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn the_manuals_scene_loads() {
    let page = include_str!("../../../../docs/terrain.md");
    let text = page.split("```ron").nth(1).unwrap().split("```").next().unwrap();
    let loaded = Registry::<Stage>::default().load_scene(&Scene::parse("page", text).unwrap());
    assert_eq!(loaded.unwrap().rows().len(), 2);
}

#[test]
fn a_coloured_heightmap_gives_its_brightness() {
    let (mut registry, folder) = (Registry::<Stage>::default(), tempfile::tempdir().unwrap());
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    assets.set_source(Source::folder(folder.path()));
    assets.set_blocking(true);
    let pixels = vec![[255, 255, 255, 0], [1, 1, 1, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
    Image::from_pixels(2, 2, pixels).unwrap().save(folder.path().join("map.png")).unwrap();
    let text = r#"(size: (2, 2), heightmap: "map.png", height: 65535)"#;
    let row = load(&mut registry, text).unwrap();
    let heights = terrain(&mut registry, row).heights();
    assert_eq!([0, 1, 2, 3].map(|it| heights[it].round()), [65535.0, 257.0, 46870.0, 4731.0]);
}
