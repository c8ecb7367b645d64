//! Many sprites at once. A table's first row is drawn by other code than the rows after it, and many
//! quads are sorted by other code than a few.

use crate::support::*;

#[derive(Mangle)]
struct Bee(Transform2d, Sprite, Option<Hidden>, Vec<Wing>);
#[derive(Mangle)]
struct Wing(Transform2d, Sprite);
#[derive(Mangle)]
struct Moth(Transform2d, Sprite, Rectangle);

/// Draws after the plugin has sorted the frame's quads.
#[system(stage = Last)]
fn draw_late(#[extra] late: &Late, #[extra] canvas: &mut Canvas) {
    late.0.iter().for_each(|(sprite, at)| canvas.draw(sprite, *at));
}

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Late(Vec<(Sprite, Transform2d)>);

#[derive(Schema)]
#[mangle(types(Bee, Moth), systems(draw_late), extra(Late), plugins(RenderPlugin))]
struct Game;

fn game() -> Registry<Game> {
    let registry = Registry::default();
    assets(&registry).insert("dot", image(&[[WHITE]]));
    registry
}

fn dot(pixel: Pixel) -> Sprite {
    Sprite::new("dot").with_color(color(pixel))
}

/// The centre of one of the screen's pixels.
fn cell(index: u32) -> Vec2 {
    uvec2(index % SIDE, index / SIDE).as_vec2() - (SIDE as f32 - 1.0) / 2.0
}

fn bee(at: Transform2d, sprite: Sprite) -> Bee {
    Bee(at, sprite, None, Vec::new())
}

#[test]
fn ties_are_broken_by_field_type_row_and_part_whatever_the_depths() {
    let depths: [fn(&mut fastrand::Rng) -> f32; 6] = [
        |_| 0.0,
        |random| [0.0, -0.0, f32::NAN, -f32::NAN][random.usize(..4)],
        |random| [f32::NEG_INFINITY, -1.0, f32::NAN, 1e-45, f32::INFINITY][random.usize(..5)],
        |random| random.i32(-300..300) as f32,
        |random| f32::from_bits(1_f32.to_bits() + random.u32(..3000)),
        |random| f32::from_bits(random.u32(..)),
    ];
    for (kind, depth) in depths.into_iter().enumerate() {
        let (mut random, mut registry) = (fastrand::Rng::with_seed(kind as u64), game());
        let mut runner = start(&mut registry);
        // For each quad that can show: its cell, depth, row, place in its row, and colour.
        let mut model: Vec<(u32, f32, AnyHandle, usize, Pixel)> = Vec::new();
        for rows in [40, 3000, 3000] {
            let registry = runner.registry_mut();
            for _ in 0..rows {
                let (index, depth) = (random.u32(..500), depth(&mut random));
                let [own, other] = [(); 2].map(|()| [random.u8(..), random.u8(..), 9, 255]);
                let at = Transform2d::at(cell(index)).with_depth(depth);
                let row: AnyHandle = if random.bool() {
                    let wing = Wing(Transform2d::at(Vec2::Y * 32.0), dot(other));
                    let row = registry.add(Bee(at, dot(own), None, vec![wing])).into();
                    model.push((index + 32 * SIDE, depth, row, 1, other));
                    row
                } else {
                    registry.add(Moth(at, dot(own), Rectangle::new(Vec2::ONE, color(other)))).into()
                };
                model.push((index, depth, row, 0, own));
            }
            let picture = frame(&mut runner);
            let number = |depth: f32| if depth.is_nan() { 0.0 } else { depth + 0.0 };
            model.sort_by(|a, b| {
                let by_depth = number(a.1).total_cmp(&number(b.1));
                by_depth.then((a.2.rank(), a.3).cmp(&(b.2.rank(), b.3)))
            });
            let mut expected = vec![BLACK; (SIDE * SIDE) as usize];
            model.iter().for_each(|&(index, .., pixel)| expected[index as usize] = pixel);
            for (index, pixel) in (0..).zip(expected) {
                assert_eq!(picture.at(cell(index).x, cell(index).y), pixel, "kind {kind}, {index}");
            }
            for (_, _, row, ..) in model.extract_if(.., |quad| quad.2.rank() % 3 == 1) {
                row.downcast::<Bee>().map(|bee| runner.registry_mut().remove(bee));
                row.downcast::<Moth>().map(|moth| runner.registry_mut().remove(moth));
            }
        }
    }
}

#[test]
fn one_row_out_of_order_is_noticed_wherever_it_is() {
    let mut registry = game();
    let stack: Vec<_> =
        (0..600).map(|_| registry.add(bee(Transform2d::at(cell(0)), dot(RED)))).collect();
    let mut runner = start(&mut registry);
    for index in [0, 1, 254, 255, 256, 257, 511, 512, 598] {
        let mut change = |depth, pixel| {
            runner.registry_mut().find::<&mut Transform2d>(stack[index]).unwrap().depth = depth;
            *runner.registry_mut().find::<&mut Sprite>(stack[index]).unwrap() = dot(pixel);
            frame(&mut runner).count(GREEN)
        };
        assert_eq!(
            [change(1.0, GREEN), change(0.0, GREEN), change(0.0, RED)],
            [1, 0, 0],
            "{index}"
        );
    }
}

#[test]
fn quads_drawn_after_the_sort_take_their_places() {
    let mut registry = game();
    let at = |index, depth| Transform2d::at(cell(index)).with_depth(depth);
    registry.extend([(0, 2.0), (1, 1.0), (2, 0.0)].map(|(x, depth)| bee(at(x, depth), dot(RED))));
    registry.extra_mut().0 = (0..3).map(|index| (dot(GREEN), at(index, 1.0))).collect();
    let picture = frame(&mut start(&mut registry));
    assert_eq!([0, 1, 2].map(|x| picture.at(cell(x).x, cell(x).y)), [RED, GREEN, GREEN]);
}

#[test]
fn each_of_many_images_is_told_from_the_others_and_follows_a_reload() {
    let mut registry = game();
    let pixel = |index: u32, round| [index as u8, (index >> 8) as u8, round, 255];
    let name = |index| format!("image {index}");
    registry
        .extend((0..2000).map(|it| bee(Transform2d::at(cell(it)), Sprite::new(name(it % 1000)))));
    let store = assets(&registry);
    let mut runner = start(&mut registry);
    for round in 0..2 {
        (0..1000).for_each(|index| _ = store.insert(name(index), image(&[[pixel(index, round)]])));
        for picture in [frame(&mut runner), frame(&mut runner)] {
            let is_right = |it| picture.at(cell(it).x, cell(it).y) == pixel(it % 1000, round);
            assert_eq!((0..2000).find(|&index| !is_right(index)), None);
        }
    }
}

#[test]
fn turned_rows_parts_and_children_are_where_their_transforms_say() {
    let (mut random, mut registry) = (fastrand::Rng::with_seed(1), game());
    let mut expected = Vec::new();
    for reach in [0.0, 1e-9, 7.0, 1e4, 1e8, 1e9, 1e30].repeat(20) {
        let [own, part, child] = [(); 3].map(|()| {
            let [x, y, width, height, turn] = [(); 5].map(|()| random.f32() * 2.0 - 1.0);
            let at = Transform2d::at(vec2(x, y)).with_scale(vec2(width, height));
            at.with_rotation(turn * reach)
        });
        let row = registry.add(Bee(own, dot(RED), None, vec![Wing(part, dot(RED))]));
        let below = registry.add(bee(child, dot(RED)));
        registry.set_parent(below, row).unwrap();
        let [own, part, child] = [own, part, child].map(|it| it.local());
        expected.extend([(row, own), (row, own * part), (below, own * child)]);
    }
    registry.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    registry.process(STEP).unwrap();
    let found: Vec<_> = registry.extra_of::<Canvas>().unwrap().footprints().collect();
    assert_eq!(found.len(), expected.len());
    for (row, at) in expected {
        let corners =
            [Anchor::TOP_LEFT, Anchor::TOP_RIGHT, Anchor::BOTTOM_RIGHT].map(|it| at.point(it.0));
        let is_there =
            |it: &Footprint| corners.iter().zip(it.corners).all(|(a, b)| a.abs_diff_eq(b, 1e-6));
        assert!(found.iter().any(|it| it.row == row && is_there(it)), "{at:?}");
    }
}

#[test]
fn picking_changes_no_pixel() {
    let (mut random, mut registry) = (fastrand::Rng::with_seed(2), game());
    assets(&registry)
        .insert("noise", Image::from_fn(8, 8, |x, y| [x as u8 * 30, y as u8 * 30, 0, 180]));
    let mut last = None;
    for _ in 0..1500 {
        let [x, y, turn, tint] = [(); 4].map(|()| random.f32());
        let turn = [turn * 9.0, 0.0, f32::NAN, f32::INFINITY][random.usize(..4)];
        let at = Transform2d::at(vec2(x, y) * 120.0 - 60.0).with_rotation(turn).with_depth(-y);
        let sprite = Sprite::new("noise")
            .with_region(Region::new(random.u16(..10), 1, 4, random.u16(..10)))
            .with_color(Color::rgba(tint, 1.0, 0.5, random.u8(..3).into()))
            .with_blend([Blend::Alpha, Blend::Additive][random.usize(..2)]);
        let row =
            registry.add(Bee(at, sprite, (random.u8(..9) == 0).then_some(Hidden), Vec::new()));
        if let Some(parent) = last.replace(row).filter(|_| random.u8(..4) == 0) {
            registry.set_parent(row, parent).unwrap();
        }
    }
    let mut runner = start(&mut registry);
    let (plain, quads) = (frame(&mut runner), canvas(&mut runner).quad_count());
    assert!((50..500).contains(&quads), "{quads}");
    runner.registry_mut().extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    assert_eq!((frame(&mut runner), canvas(&mut runner).quad_count()), (plain, quads));
}

#[test]
fn a_hidden_parent_hides_only_its_own_children() {
    let mut registry = game();
    let moth = |index| {
        Moth(Transform2d::at(cell(index)), dot(GREEN), Rectangle::new(Vec2::ONE, Color::BLACK))
    };
    registry.extend((200..400).map(moth));
    let bees: Vec<_> =
        (0..200).map(|it| registry.add(bee(Transform2d::at(cell(it)), dot(RED)))).collect();
    let parent = registry.add(Bee(Transform2d::IDENTITY, dot(BLUE), Some(Hidden), Vec::new()));
    bees.iter().step_by(2).for_each(|&child| registry.set_parent(child, parent).unwrap());
    let mut runner = start(&mut registry);
    let counts = |picture: Image| [RED, GREEN].map(|pixel| picture.count(pixel));
    assert_eq!(counts(frame(&mut runner)), [100, 200]);
    runner.registry_mut().remove_parent(bees[64]);
    assert_eq!(counts(frame(&mut runner)), [101, 200]);
}
