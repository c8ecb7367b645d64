//! Maps whose cells aren't rectangles.

use mangle_render::{CellShape, Stagger};

use super::*;

fn folder(orientation: &str, attributes: &str, body: &str) -> Folder {
    Folder::new(tmx(attributes, body).replace("orthogonal", orientation))
}

#[test]
fn an_isometric_map_hangs_from_its_origin() {
    let body = layer("", "1,2,3,0")
        + "<imagelayer offsety='16'><image source='../colors.png'/></imagelayer>";
    let folder = folder("isometric", "", &body);
    let shown = folder.picture();
    assert_eq!(
        [(0.0, -1.0), (7.0, -6.0), (-7.0, -6.0)].map(|(x, y)| shown.at(x, y)),
        [RED, GREEN, BLUE]
    );
    assert_eq!(area_of(&shown, WHITE), rect(0.0, -32.0, 8.0, -24.0));
    assert_eq!(folder.load().unwrap().bounds(), rect(-8.0, -32.0, 8.0, 0.0));
}

#[test]
fn objects_lie_on_an_isometric_maps_ground_and_tiles_stand_on_it() {
    let body = "<objectgroup draworder='index'><object x='8' width='8' height='16'/>
        <object gid='1' x='16' y='8'/><object width='8' height='8'><ellipse/></object></objectgroup>";
    let folder = folder("isometric", "", body);
    assert_eq!(area_of(&folder.picture(), RED), rect(0.0, -12.0, 8.0, -4.0));
    let objects = &folder.load().unwrap().layers[0].objects;
    let corners = vec![Vec2::ZERO, vec2(4.0, -4.0), vec2(-4.0, -12.0), vec2(-8.0, -8.0)];
    assert_eq!(
        (objects[0].position, &objects[0].shape),
        (vec2(4.0, -4.0), &ObjectShape::Polygon(corners))
    );
    let circle = objects[2].bounds();
    assert!(circle.point(Anchor::CENTER).abs_diff_eq(vec2(0.0, -4.0), 1e-3), "{circle:?}");
    assert!(circle.size().abs_diff_eq(Vec2::splat(32f32.sqrt()), 0.05), "{circle:?}");
}

#[test]
fn staggered_and_oblique_maps_keep_their_settings() {
    let all = "hexsidelength='3' staggeraxis='x' staggerindex='even' skewx='2' skewy='1'";
    for (orientation, shape, size) in [
        ("hexagonal", CellShape::Staggered(Stagger::EvenColumns, 3.0), vec2(7.0, 8.0)),
        ("staggered", CellShape::Staggered(Stagger::EvenColumns, 0.0), vec2(8.0, 8.0)),
        ("oblique", CellShape::Oblique(vec2(2.0, -1.0)), vec2(8.0, 8.0)),
    ] {
        let map = folder(orientation, all, "").load().unwrap();
        assert_eq!((map.cell_shape, map.cell_size), (shape, size));
    }
}

#[test]
fn a_hexagon_is_turned_by_sixths_and_saved_so() {
    let text = tmx("hexsidelength='8'", &layer("", &format!("{},0,0,0", 3 << 28 | 1)));
    let folder = Folder::new(text.replace("orthogonal", "hexagonal").replace(r#""8""#, r#""16""#));
    assert_eq!(crate::tiles::quarters(&folder.picture()), [WHITE, BLUE, GREEN, RED]);
    let map = folder.load().unwrap();
    assert_eq!(map.layers[0].tiles.get(IVec2::ZERO), Some(Tile::new(0, 0).with_sixths(3)));
    assert_eq!(ron::from_str::<Map>(&ron::to_string(&*map).unwrap()).unwrap(), *map);
}
