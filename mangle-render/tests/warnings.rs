//! What the log says of mistakes that compile. A logger is global, so this is a program of its own.

use std::sync::Mutex;

use mangle_core::prelude::*;
use mangle_render::prelude::*;

struct Notes(Mutex<Vec<String>>);

impl log::Log for Notes {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// The tests share the logger, so each asks only for its own lines.
fn logged(about: &str, during: impl FnOnce()) -> Vec<String> {
    static NOTES: Notes = Notes(Mutex::new(Vec::new()));
    let _ = log::set_logger(&NOTES);
    log::set_max_level(log::LevelFilter::Warn);
    during();
    NOTES.0.lock().unwrap().iter().filter(|line| line.contains(about)).cloned().collect()
}

#[test]
fn a_drawable_field_whose_transform_is_none_is_reported_once() {
    #[derive(Mangle)]
    struct Lost(Option<Transform2d>, Text);
    #[derive(Mangle)]
    struct Placed(Transform2d, Circle);
    #[derive(Mangle)]
    struct Adrift(Option<Transform3d>, Mesh, Material);
    #[derive(Mangle)]
    struct Sign(Transform3d, Text);
    #[derive(Schema)]
    #[mangle(types(Lost, Placed, Adrift, Sign), plugins(Render3dPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.extend(["here", "again"].map(|text| Lost(None, Text::new(text))));
    registry.add(Sign(Transform3d::IDENTITY, Text::new("there")));
    registry.add(Placed(Transform2d::IDENTITY, Circle::new(1.0, Color::RED)));
    registry.add(Adrift(None, Mesh::default(), Material::default()));
    let lines = logged("no effect", || (0..2).for_each(|_| registry.process(0.0).unwrap()));
    let expected = [
        "`Lost` has a `Text` but no `Transform2d`, so it has no effect",
        "`Adrift` has a `Mesh` but no `Transform3d`, so it has no effect",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_misspelt_clip_and_what_a_model_leaves_out_are_reported_once() {
    #[derive(Mangle)]
    struct Fox(Transform3d, Model, Animator);
    #[derive(Schema)]
    #[mangle(types(Fox), plugins(Render3dPlugin))]
    struct Game;
    const FOX: &[u8] = br#"{
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_sheen", "KHR_materials_unlit"],
        "accessors": [{"count": 3, "componentType": 5126, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 4}, "targets": [{}]}]}],
        "nodes": [{"mesh": 0}],
        "animations": [{"name": "Walk", "channels": [], "samplers": []}, {"channels": [], "samplers": []}]
    }"#;

    let mut registry = Registry::<Game>::default();
    let assets = registry.extra_of::<Assets>().unwrap();
    assets.set_blocking(true);
    assets.set_source(Source::embedded(&[("fox.gltf", FOX)]));
    for clip in ["Wakl", "Walk", "Wakl", ""] {
        let mut model = Model::new("fox.gltf");
        model.set_morph("Smile", 1.0);
        registry.add(Fox(Transform3d::IDENTITY, model, Animator::new(clip)));
    }
    let lines = logged("fox.gltf", || (0..2).for_each(|_| registry.process(0.1).unwrap()));
    let expected = [
        "`fox.gltf` is shown without its KHR_materials_sheen",
        "a piece of `fox.gltf` is left out: mesh 0: primitive 0: NORMAL: accessor 4 is out of range: there are 1",
        "`fox.gltf` has no clip `Wakl`; there are `Walk`, `1`",
        "`fox.gltf` has no morph target `Smile`; there are `0`",
    ];
    assert_eq!(lines, expected);
}

#[cfg(feature = "tiled")]
#[test]
fn each_flaw_of_a_map_is_reported_once_with_its_line() {
    const MAP: &[u8] = br#"<map tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="bare"/><tileset firstgid="9" source="gone.tsx"/>
        <layer width="3" height="1" opacity="NaN"><data encoding="csv">2,2,9</data></layer>
        <fog/><fog/></map>"#;

    let assets = Assets::default();
    assets.set_blocking(true);
    assets.set_source(Source::embedded(&[("flawed.tmx", MAP)]));
    let lines =
        logged("flawed.tmx", || assert!(assets.get(&Asset::<Map>::new("flawed.tmx")).is_some()));
    let expected = [
        "line 4: <fog> is unknown",
        "line 2: can't load `gone.tsx`",
        "line 3: the `opacity` of <layer> is `NaN`",
        "line 3: tileset `bare` has no tile 1",
    ];
    assert_eq!(lines.len(), expected.len(), "{lines:?}");
    assert!(lines.iter().zip(expected).all(|(line, part)| line.contains(part)), "{lines:?}");
}

#[cfg(feature = "ldtk")]
#[test]
fn each_flaw_of_a_project_is_reported_once_with_its_line() {
    const PROJECT: &[u8] = br#"{"defs": {"layers": [{"uid": 1, "type": "Entities"}]}, "levels": [
        {"bgColor": "mauve", "layerInstances": [
            {"layerDefUid": 1, "visible": 7, "entityInstances": [
                {"defUid": 2, "__identifier": "Ghost"}, {"defUid": 2, "__identifier": "Ghost"}]}]},
        {"externalRelPath": "gone.ldtkl"}]}"#;

    let assets = Assets::default();
    assets.set_blocking(true);
    assets.set_source(Source::embedded(&[("flawed.ldtk", PROJECT)]));
    let load = || assert!(assets.get(&Asset::<Map>::new("flawed.ldtk")).is_some());
    let lines = logged("flawed.ldtk", load);
    let expected = [
        "line 2: `bgColor` can't be `mauve`",
        "line 3: `visible` can't have `7`",
        "line 4: entity `Ghost` has no definition",
        "line 5: can't load `gone.ldtkl`",
    ];
    assert_eq!(lines.len(), expected.len(), "{lines:?}");
    assert!(lines.iter().zip(expected).all(|(line, part)| line.contains(part)), "{lines:?}");
}

#[cfg(feature = "aseprite")]
#[test]
fn a_sprites_misspelt_clip_is_reported_once() {
    #[derive(Mangle)]
    struct Frog(Sprite, Animation, Transform2d);
    #[derive(Schema)]
    #[mangle(types(Frog), plugins(RenderPlugin))]
    struct Game;
    const SHEET: &[u8] = br#"{"frames": [{"frame": {"w": 1, "h": 1}}], "meta": {"frameTags": [
        {"name": "sit", "from": 0, "to": 0}, {"name": "hop", "from": 0, "to": 0}]}}"#;

    let mut registry = Registry::<Game>::default();
    let assets = registry.extra_of::<Assets>().unwrap();
    assets.set_blocking(true);
    assets.set_source(Source::embedded(&[("frog.json", SHEET)]));
    for clip in ["hpo", "hop", "hpo", ""] {
        registry.add(Frog(Sprite::new("frog.json"), Animation::named(clip), Transform2d::IDENTITY));
    }
    let lines = logged("`frog.json` has", || (0..2).for_each(|_| registry.process(0.1).unwrap()));
    assert_eq!(lines, ["`frog.json` has no clip `hpo`; there are `sit`, `hop`"]);
}
