//! 2D meshes.

use crate::stage::*;

fn shape(mesh: Mesh2d) -> Thing {
    Thing { mesh: Some(mesh), ..Thing::default() }
}

/// A square from -16 to 16, whose top left shows `first` of the image, and its bottom right `last`.
fn square(first: Vec2, last: Vec2) -> Mesh2d {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| {
        Vertex2d::at((it - 0.5) * vec2(32.0, -32.0)).with_uv(first + (last - first) * it)
    });
    Mesh2d::new(corners, [[0, 1, 2], [3, 1, 2]])
}

fn picture_of(mesh: Mesh2d) -> Image {
    let mut game = Game::default();
    let quarters = assets(&game).insert("quarters", image(&[[RED, GREEN], [BLUE, WHITE]]));
    game.add(shape(mesh.with_image(quarters).with_filter(Filter::Nearest)));
    picture_after(&mut game, STEP)
}

#[test]
fn colours_blend_between_random_corners_and_each_triangle_is_picked() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..12 {
        let [a, b, c] = [(); 3].map(|()| vec2(random.f32(), random.f32()) * 80.0 - 40.0);
        let corners = [(a, Color::RED), (b, Color::GREEN), (c, Color::BLUE)];
        let corners = corners.map(|(at, color)| Vertex2d::at(at).with_color(color));
        let (mut game, _) = game_of(shape(Mesh2d::new(corners, [[0, 1, 2]])));
        game.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
        let picture = picture_after(&mut game, STEP);
        let canvas = game.extra_of::<Canvas>().unwrap();
        for point in pixel_centers() {
            let later = Mat2::from_cols(b - a, c - a).inverse() * (point - a);
            let weights = vec3(1.0 - later.x - later.y, later.x, later.y);
            if weights.abs().min_element() > 0.02 {
                let is_inside = weights.min_element() > 0.0;
                let [r, g, b] = (weights * 255.0).round().to_array().map(|it| it as u8);
                let expected = if is_inside { [r, g, b, 255] } else { BLACK };
                assert_near(picture.at(point.x, point.y), expected);
                assert_eq!(!canvas.rows_at(point).is_empty(), is_inside, "round {round}, {point}");
            }
        }
    }
}

#[test]
fn an_image_lies_where_the_uvs_put_it() {
    let picture = picture_of(square(Vec2::ZERO, Vec2::ONE));
    let quarters = [(-8.0, 8.0), (8.0, 8.0), (-8.0, -8.0), (8.0, -8.0)];
    assert_eq!(quarters.map(|(x, y)| picture.at(x, y)), [RED, GREEN, BLUE, WHITE]);
    assert_eq!([RED, GREEN, BLUE, WHITE].map(|it| picture.count(it)), [256; 4]);
    assert_eq!(picture_of(square(vec2(0.5, 0.0), vec2(1.0, 0.5))).count(GREEN), 1024);
}

#[test]
fn an_image_repeats_outside_the_unit_square() {
    let picture = picture_of(square(Vec2::splat(-1.0), Vec2::splat(3.0)));
    for point in pixel_centers().filter(|it| it.abs().max_element() < 16.0) {
        let cell = ((point * vec2(1.0, -1.0) + 16.0) / 4.0).as_uvec2() % 2;
        let expected = [[RED, GREEN], [BLUE, WHITE]][cell.y as usize][cell.x as usize];
        assert_eq!(picture.at(point.x, point.y), expected, "at {point}");
    }
}

#[test]
fn a_mipmapped_image_is_averaged_by_how_small_it_is_shown() {
    let shown = |repeats: f32| {
        let mut game = Game::default();
        let stripes = Image::from_fn(64, 64, |x, _| if x % 2 == 0 { WHITE } else { BLACK });
        let stripes = assets(&game).insert("stripes", stripes);
        let mesh = square(Vec2::ZERO, Vec2::splat(repeats)).with_filter(Filter::Mipmapped);
        game.add(shape(mesh.with_image(stripes)));
        picture_after(&mut game, STEP)
    };
    assert_eq!(shown(0.5).count(WHITE), 512);
    let small = shown(3.3);
    (-15..15).for_each(|x| assert_near(small.at(x as f32 + 0.5, 3.5), [128, 128, 128, 255]));
}

#[test]
fn meshes_share_a_draw_call_and_an_order_with_other_things() {
    let mut game = Game::default();
    let half = |color: Color| square(Vec2::ZERO, Vec2::ONE).with_color(color.with_alpha(0.5));
    let (front, back) = (Transform2d::IDENTITY.with_depth(1.0), Transform2d::at(vec2(8.0, 0.0)));
    game.add(Thing { transform: front, ..shape(half(Color::RED)) });
    let points = square(Vec2::ZERO, Vec2::ONE).vertices.into_iter().map(|it| it.position).take(3);
    let polygon = Some(Polygon::new(points, Color::BLUE));
    game.add(Thing { transform: back, polygon, ..shape(half(Color::GREEN)) });
    let picture = picture_after(&mut game, STEP);
    assert_near(picture.at(-12.0, 12.0), [128, 0, 0, 255]);
    assert_near(picture.at(0.0, 12.0), [128, 0, 127, 255]);
    assert_near(picture.at(12.0, -12.0), [128, 64, 0, 255]);
    assert_eq!(game.extra_of::<Canvas>().unwrap().stats().draw_calls, 1);
}

#[test]
fn a_bad_index_or_number_loses_only_its_own_triangle() {
    let mut mesh = square(Vec2::ZERO, Vec2::ONE);
    mesh.vertices.push(Vertex2d::at(Vec2::NAN));
    mesh.triangles.extend([[0, 1, 4], [0, 1, 5], [u32::MAX; 3]]);
    let (mut game, _) = game_of(shape(mesh));
    assert_eq!(picture_after(&mut game, STEP).count(WHITE), 1024);
    assert_eq!(quads_after(&mut game, STEP), 2);
}

#[test]
fn a_mesh_is_drawn_without_allocating() {
    let (mut game, _) = game_of(shape(square(Vec2::ZERO, Vec2::ONE)));
    assert_eq!(quads_after(&mut game, STEP), 2);
    assert_eq!(allocation_counter::measure(|| _ = quads_after(&mut game, STEP)).count_total, 0);
}

#[test]
fn a_material_sees_the_uvs_of_a_mesh_and_the_bounds_of_a_polygon() {
    #[derive(Mangle, Shader)]
    #[shader(glsl = "vec4 shade(Pixel pixel) { return vec4(pixel.uv, pixel.color.b, 1.0); }")]
    struct ShowUv;
    #[derive(Mangle)]
    struct Shaded(Transform2d, Option<Mesh2d>, Option<Polygon>, ShowUv, Flash);
    #[derive(Schema)]
    #[mangle(types(Shaded), plugins(RenderPlugin))]
    struct Shown;

    let mesh = square(Vec2::ZERO, Vec2::ONE);
    let polygon = Polygon::new([0, 1, 3, 2].map(|it| mesh.vertices[it].position), Color::WHITE);
    for (mesh, polygon) in [(Some(mesh), None), (None, Some(polygon))] {
        let mut game = Registry::<Shown>::default();
        let row = game.add(Shaded(Transform2d::IDENTITY, mesh, polygon, ShowUv, Flash::default()));
        let picture = picture_after(&mut game, STEP);
        assert_near(picture.at(-7.5, 15.5), [68, 4, 255, 255]);
        assert_near(picture.at(15.5, -7.5), [251, 187, 255, 255]);
        *game.find::<&mut Flash>(row).unwrap() = Flash::new(Color::RED, f32::INFINITY);
        assert_eq!(picture_after(&mut game, STEP).count(RED), 1024);
    }
}
