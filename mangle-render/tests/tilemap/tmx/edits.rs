//! Changes to a map lie over its file, whatever becomes of the file.

use fastrand::Rng;

use super::*;

/// A game that shows a file, with no window.
struct Session {
    folder: Folder,
    registry: Registry<Game>,
    level: Handle<Level>,
}

impl Session {
    fn new(file: &str) -> Self {
        let folder = Folder::new(file);
        let (mut registry, level) = folder.game(false);
        assets(&registry).set_blocking(true);
        registry.process(0.0).unwrap();
        Self { folder, registry, level }
    }

    fn tilemap(&mut self) -> &mut Tilemap {
        self.registry.find::<&mut Tilemap>(self.level).unwrap()
    }

    fn map(&mut self) -> &mut Map {
        self.tilemap().map_mut().unwrap()
    }

    /// Saves the file, and checks that a fresh game shows what the running one does.
    #[track_caller]
    fn resave(&mut self, file: &str) {
        let written = ron::to_string(self.tilemap()).unwrap();
        self.folder.save(MAP.path(), file);
        assets(&self.registry).reload(&MAP);
        self.registry.process(0.0).unwrap();
        let (mut fresh, level) = self.folder.game(false);
        *fresh.find::<&mut Tilemap>(level).unwrap() = ron::from_str(&written).unwrap();
        assets(&fresh).set_blocking(true);
        fresh.process(0.0).unwrap();
        assert_eq!(fresh.peek::<&Tilemap>(level).unwrap().map(), self.tilemap().map(), "{written}");
        assert_eq!(ron::to_string(self.tilemap()).unwrap(), written);
    }

    /// Each tile, as "layer x,y tileset:id".
    fn tiles(&mut self) -> Vec<String> {
        let map = self.tilemap().map().unwrap();
        let each = map.layers.iter().flat_map(|layer| {
            layer.tiles.iter().map(|(IVec2 { x, y }, tile)| {
                let tileset = &map.tilesets[usize::from(tile.tileset)].name;
                format!("{} {x},{y} {tileset}:{}", layer.name, tile.id)
            })
        });
        each.collect()
    }
}

fn named(id: u32, name: &str, csv: &str) -> String {
    layer(&format!("id='{id}' name='{name}'"), csv)
}

/// Has painted one cell of the second layer, and erased one of the first.
fn painted() -> Session {
    let layers = named(1, "low", "1,1,0,0") + &named(2, "high", "0,0,0,0");
    let mut session = Session::new(&tmx("", &layers));
    session.map().layers[0].tiles.set(ivec2(0, 0), None);
    session.map().layers[1].tiles.set(ivec2(1, 1), Tile::new(0, 3));
    session
}

#[test]
fn painting_follows_a_layer_that_is_renamed_moved_or_made_anew() {
    let mut session = painted();
    session.resave(&tmx("", &(named(2, "top", "2,0,0,2") + &named(1, "high", "3,3,0,0"))));
    assert_eq!(session.tiles(), ["top 0,0 colors:1", "top 1,1 colors:3", "high 1,0 colors:2"]);
    session.resave(&tmx("", &(named(8, "high", "0,0,0,0") + &named(9, "low", "1,0,0,0"))));
    assert_eq!(session.tiles(), ["high 1,1 colors:3"]);
    assert_eq!(session.tilemap().conflict(), None);
}

#[test]
fn painting_stays_in_its_cells_when_the_map_is_resized() {
    let mut session = painted();
    let file = tmx("", &(named(1, "low", "2") + &named(2, "high", "2")));
    session.resave(&file.replace(r#"width="2" height="2""#, r#"width="1" height="1""#));
    assert_eq!(session.tiles(), ["high 0,0 colors:1", "high 1,1 colors:3"]);
}

#[test]
fn a_painted_tile_follows_a_tileset_that_is_moved_renamed_or_widened() {
    let mut session = painted();
    let file = tmx("", &(named(1, "low", "0,0,0,0") + &named(2, "high", "0,0,0,0")));
    let other = SHEET.replace("colors", "other");
    let first = format!(r#"<tileset firstgid="1" {other}</tileset><tileset firstgid="9""#);
    let moved = file.replace(r#"<tileset firstgid="1""#, &first);
    session.resave(&moved.replace(r#"name="colors""#, r#"name="paints""#));
    assert_eq!(session.tiles(), ["high 1,1 paints:3"]);
    Image::from_fn(24, 16, |_, _| RED).save(session.folder.0.path().join("colors.png")).unwrap();
    session.resave(&file);
    assert_eq!(session.tiles(), ["high 1,1 colors:4"]);
}

#[test]
fn painting_that_the_file_has_no_place_for_is_kept_until_it_has() {
    let (low, high) = (named(1, "low", "0,0,0,0"), named(2, "high", "0,0,0,0"));
    let whole = tmx("", &(low.clone() + &high));
    for (file, lacking) in [
        (tmx("", &low), "layer `high`"),
        (whole.replace("colors", "other"), "tileset `colors`"),
        (whole.replace("columns", "margin"), "columns of tileset `colors`"),
    ] {
        let mut session = painted();
        session.resave(&file);
        assert!(session.tiles().is_empty());
        assert!(session.tilemap().conflict().unwrap().ends_with(lacking));
        session.map().layers[0].visible = false;
        session.resave(&whole);
        assert_eq!(session.tiles(), ["high 1,1 colors:3"]);
        assert_eq!(session.tilemap().conflict(), None);
        session.tilemap().revert();
        assert!(session.tiles().is_empty() && session.map().layers[0].visible);
    }
}

#[test]
fn objects_and_settings_are_merged_one_by_one() {
    let file = |opacity: f32, objects: &[(u32, u32)]| {
        let each = objects.iter().map(|(id, x)| format!("<object id='{id}' x='{x}' y='0'/>"));
        let each = String::from_iter(each);
        tmx("", &format!("<objectgroup id='1' opacity='{opacity}'>{each}</objectgroup>"))
    };
    let mut session = Session::new(&file(1.0, &[(1, 10), (2, 20), (3, 30)]));
    let layer = &mut session.map().layers[0];
    layer.objects.remove(0);
    (layer.objects[0].position.x, layer.depth) = (21.0, 7.0);
    session.resave(&file(0.5, &[(1, 10), (2, 20), (3, 33), (4, 40)]));
    let layer = &session.map().layers[0];
    assert!(layer.objects.iter().map(|it| it.position.x).eq([21.0, 33.0, 40.0]));
    assert_eq!((layer.depth, layer.color.a), (7.0, 0.5));
}

#[test]
fn a_whole_copy_stays_whole_and_follows_its_file_from_the_next_edit() {
    let file = |csv| tmx("", &named(1, "ground", csv));
    let mut session = Session::new(&file("1,0,0,0"));
    let mut copy = session.map().clone();
    copy.layers[0].tiles.set(ivec2(1, 1), Tile::new(0, 3));
    let old = format!(r#"(asset: Some("{MAP}"), map: Some({}))"#, ron::to_string(&copy).unwrap());
    *session.tilemap() = ron::from_str(&old).unwrap();
    session.registry.process(0.0).unwrap();
    session.resave(&file("1,2,0,0"));
    assert_eq!(session.tilemap().map(), Some(&copy));
    assert!(session.tilemap().conflict().unwrap().contains("whole copy"));

    session.map();
    session.resave(&tmx("", &named(1, "floor", "2,2,0,0")));
    assert_eq!(session.tiles(), ["floor 0,0 colors:1", "floor 1,1 colors:3"]);
}

fn change_at_random(map: &mut Map, dice: &mut Rng) {
    let name = ["", "low", "high"][dice.usize(..3)];
    let tile = Tile::new(dice.u16(..map.tilesets.len() as u16), dice.u32(..9))
        .with_flip(mangle_render::Flip::ALL[dice.usize(..8)]);
    let cell = ivec2(dice.i32(-1..3), dice.i32(-1..3)) * [1, 17, 1 << 29][dice.usize(..3)];
    let [a, b] = [(); 2].map(|()| dice.usize(..map.layers.len()));
    let (count, layer) = (map.layers.len(), &mut map.layers[a]);
    match dice.u8(..14) {
        0 => _ = map.add_layer(name),
        1 if count > 1 => _ = map.layers.remove(a),
        2 => map.layers.swap(a, b),
        3 => map.layers.insert(b, map.layers[a].clone()),
        4 => (layer.name, layer.visible) = (name.to_owned(), dice.bool()),
        5 => _ = map.add_tileset(map.tilesets[0].clone()),
        6 => map.tilesets[usize::from(tile.tileset)].columns = dice.bool().then_some(3),
        7 => (map.size, map.background) = (None, dice.bool().then_some(Color::RED)),
        8 => {
            let mut object = MapObject::default().with_tile(tile);
            object.id = dice.u32(..4);
            layer.objects.insert(dice.usize(..=layer.objects.len()), object);
        }
        9 => layer.objects.retain(|_| dice.bool()),
        10 => _ = layer.tiles.set(cell, None),
        _ => _ = layer.tiles.set(cell, tile),
    }
}

#[test]
fn any_changes_are_written_as_edits_and_read_back_exactly() {
    let objects =
        "<objectgroup><object id='1' x='0' y='0'/><object id='2' x='0' y='0'/></objectgroup>";
    let layers = named(1, "low", "1,2,3,4") + &layer("", "0,1,0,1") + &layer("", "1,0,0,0");
    let file = tmx("", &(layers + objects));
    let (mut session, mut dice) = (Session::new(&file), Rng::with_seed(3));
    for _ in 0..40 {
        session.tilemap().revert();
        for _ in 0..3 {
            (0..6).for_each(|_| change_at_random(session.map(), &mut dice));
            let changed = session.map().clone();
            session.resave(&file);
            assert_eq!(session.tilemap().map(), Some(&changed));
            assert_eq!(session.tilemap().conflict(), None);
            let json = serde_json::to_string(session.tilemap()).unwrap();
            let read: Tilemap = serde_json::from_str(&json).unwrap();
            assert_eq!(ron::to_string(&read), ron::to_string(session.tilemap()));
        }
    }
}

#[test]
fn a_change_that_no_edit_can_say_keeps_the_whole_map() {
    let mut session = painted();
    session.map().tilesets.clear();
    let changed = session.map().clone();
    session.resave(&tmx("", ""));
    assert_eq!(session.tilemap().map(), Some(&changed));
    assert!(session.tilemap().conflict().is_some());
}

#[test]
fn edits_without_a_file_are_refused() {
    let error = ron::from_str::<Tilemap>("(edits: [SetMap(Size(None))])").unwrap_err();
    assert!(error.to_string().contains("`edits` need an `asset`"), "{error}");
}
