//! Text beside a `Transform3d`.

use super::stage::*;

const EYE: Vec3 = vec3(0.0, 0.0, 6.0);

fn sign(string: &'static str, color: Color, position: Vec3) -> Thing {
    Thing { text: Some(Text::new(string).with_size(2.0).with_color(color)), ..at(position) }
}

fn ink(picture: &Image) -> Vec<bool> {
    // Half of the light, in sRGB.
    picture.pixels().iter().map(|pixel| pixel[0] >= 188).collect()
}

#[test]
fn it_has_the_shape_and_place_of_the_same_text_in_2d() {
    #[derive(Mangle)]
    struct Flat(Transform2d, Text);
    #[derive(Schema)]
    #[mangle(types(Flat), plugins(RenderPlugin))]
    struct Page;

    let text = Text::new("Fj\nL7").with_anchor(Anchor(vec2(-0.2, 0.1))).with_align(Align::Right);
    let mut page = Registry::<Page>::default();
    page.add(Flat(Transform2d::IDENTITY, text.clone().with_size(32.0)));
    let mut runner = App::new("Test").size(SIDE, SIDE).headless().start(&mut page).unwrap();
    runner.step(0.0).unwrap();
    let flat = runner.screenshot().unwrap();
    let flat: Vec<_> = flat.pixels().iter().map(|pixel| pixel[0] >= 128).collect();
    drop(runner);

    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let projection = Projection::Orthographic { height: 3.0 };
    set.change(set.camera, |it| it.camera.as_mut().unwrap().projection = projection);
    set.add(Thing { text: Some(text.with_size(1.0)), ..Thing::default() });
    let solid = ink(&set.look(EYE, Vec3::ZERO));
    let count = |test: fn(bool, bool) -> bool| {
        flat.iter().zip(&solid).filter(|(a, b)| test(**a, **b)).count()
    };
    let (both, either) = (count(|a, b| a && b), count(|a, b| a || b));
    assert!(both > 150 && both * 10 > either * 6, "{both} of {either}");
}

#[test]
fn it_is_hidden_by_what_is_in_front_and_sorted_with_what_is_transparent() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    set.add(sign("█", Color::RED.with_alpha(0.5), Vec3::ZERO));
    let pane = Mesh::cuboid(vec3(4.0, 4.0, 0.1));
    let pane = set.add(plain(pane, Color::BLUE, Vec3::ZERO));
    for (z, alpha, expected) in
        [(1.0, 1.0, Vec3::Z), (1.0, 0.5, vec3(0.25, 0.0, 0.5)), (-1.0, 0.5, vec3(0.5, 0.0, 0.25))]
    {
        set.change(pane, |it| {
            (it.transform.position.z, it.material.as_mut().unwrap().color.a) = (z, alpha);
        });
        let picture = set.look(EYE, Vec3::ZERO);
        assert_light(set.light_at(&picture, Vec3::ZERO), expected);
    }
}

#[test]
fn an_outline_surrounds_the_letters() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let text = Text::new("█").with_size(2.0).with_color(Color::GREEN);
    let half = set.canvas().measure(&text).x / 2.0;
    let text = Some(text.with_outline(0.4).with_outline_color(Color::RED));
    set.add(Thing { text, ..Thing::default() });
    let picture = set.look(EYE, Vec3::ZERO);
    for (x, expected) in [(0.0, Vec3::Y), (half + 0.2, Vec3::X), (half + 0.7, Vec3::ZERO)] {
        assert_light(set.light_at(&picture, Vec3::X * x), expected);
    }
}

#[test]
fn a_billboard_looks_the_same_from_every_side() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let label = set.add(sign("F", Color::WHITE, Vec3::ZERO));
    let front = ink(&set.look(EYE, Vec3::ZERO));
    let unlike = |picture| front.iter().zip(ink(&picture)).filter(|(a, b)| *a != b).count();
    assert!(unlike(set.look(EYE.zyx(), Vec3::ZERO)) > 100);
    set.change(label, |it| it.billboard = Some(Billboard));
    for eye in [EYE.zyx(), -EYE, vec3(2.0, 4.0, -4.0)] {
        assert!(unlike(set.look(eye, Vec3::ZERO)) < 5, "from {eye}");
    }
}

#[test]
fn it_stays_sharp_when_near_and_is_uploaded_only_when_it_changes() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let labels = [(); 3].map(|()| set.add(sign("I", Color::WHITE, Vec3::ZERO)));
    set.look(EYE * 5.0, Vec3::ZERO);
    let steady = set.stats_of_a_frame();
    set.change(labels[1], |it| it.text.as_mut().unwrap().color = Color::RED);
    assert_eq!(set.stats_of_a_frame(), steady);
    set.change(labels[1], |it| it.text.as_mut().unwrap().set(8));
    assert_eq!(set.stats_of_a_frame().uploads, steady.uploads + 1);

    labels[1..].iter().for_each(|&label| set.change(label, |it| it.text = None));
    let near = set.look(EYE / 6.0, Vec3::ZERO);
    let line = (0..SIDE).map(|x| near.pixel(x, SIDE / 2)[0]);
    assert!(line.clone().filter(|&red| red == 255).count() > 18);
    // From a tenth of the light to nine tenths.
    assert!(line.filter(|red| (89..243).contains(red)).count() <= 4);
}

#[test]
fn spans_and_colour_glyphs_keep_their_colours() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    // Its `A` is red on the left, and blue on the right.
    let font =
        Asset::from_file(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/text/samples/colr.ttf"));
    let text = Text::new("█").with_size(1.0).with_color(Color::hex(0x00ff00));
    let text = text.with_span(Span::new("A").with_font(font.unwrap()));
    let text = text.with_span(Span::new("█").with_color(Color::WHITE));
    set.add(Thing { text: Some(text), ..Thing::default() });
    let picture = set.look(EYE, Vec3::ZERO);
    let row = (0..SIDE).map(|x| picture.pixel(x, SIDE / 2).map(|part| part > 128));
    let mut colors: Vec<_> =
        row.map(|[red, green, blue, _]| [red, green, blue].map(u8::from)).collect();
    colors.dedup();
    colors.retain(|it| [[0, 1, 0], [1, 0, 0], [0, 0, 1], [1, 1, 1]].contains(it));
    assert_eq!(colors, [[0, 1, 0], [1, 0, 0], [0, 0, 1], [1, 1, 1]]);
}
