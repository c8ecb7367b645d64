//! From files to textures: loading, packing, replacing and freeing.

use std::fs;
use std::path::Path;

use mangle_render::assets::{AssetState, Source};

use crate::support::*;

fn game_in(folder: &Path) -> Registry<Sketch> {
    let registry = Registry::default();
    assets(&registry).set_source(Source::folder(folder));
    registry
}

fn show(runner: &mut Runner<'_, Sketch>, path: &'static str) -> Image {
    sketch(runner, move |canvas| canvas.draw(Sprite::new(path), Vec2::ZERO))
}

fn solid(side: u32, pixel: Pixel) -> Image {
    Image::from_fn(side, side, |_, _| pixel)
}

#[test]
fn files_load_whatever_their_kind_of_pixel_and_their_ending() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let grey = image::GrayImage::from_pixel(8, 8, [100].into());
    grey.save(path("grey.png")).unwrap();
    grey.save_with_format(path("my photo.PNG"), image::ImageFormat::Jpeg).unwrap();
    image::DynamicImage::from(grey).into_rgba16().save(path("deep.png")).unwrap();
    solid(8, [200, 200, 200, 128]).save(path("glass.png")).unwrap();
    let mut registry = game_in(folder.path());
    let mut runner = start(&mut registry);
    for name in ["grey.png", "my photo.PNG", "deep.png", "glass.png"] {
        assert_near(show(&mut runner, name).at(0.0, 0.0), [100, 100, 100, 255]);
    }
}

#[test]
fn a_bad_file_is_a_placeholder_and_an_error_with_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    solid(40, RED).save(path("cut.png")).unwrap();
    fs::write(path("cut.png"), &fs::read(path("cut.png")).unwrap()[..60]).unwrap();
    fs::write(path("words.png"), "not a picture").unwrap();
    Image::from_fn(Image::MAX_SIDE + 1, 1, |_, _| RED).save(path("wide.png")).unwrap();
    let mut registry = game_in(folder.path());
    let mut runner = start(&mut registry);
    let causes = ["", "", "not a PNG or a JPEG", "at most 16384"];
    for (name, cause) in ["absent.png", "cut.png", "words.png", "wide.png"].into_iter().zip(causes)
    {
        assert_eq!(show(&mut runner, name).count(MAGENTA), 32 * 32 / 2, "{name}");
        let state = assets(runner.registry_mut()).state(&Asset::<Image>::new(name));
        let AssetState::Failed(error) = state else { panic!("{name} is {state:?}") };
        assert!(error.to_string().contains(name) && error.to_string().contains(cause), "{error}");
    }
    assets(runner.registry_mut()).insert("empty", solid(0, RED));
    assert_eq!(show(&mut runner, "empty").count(MAGENTA), 32 * 32 / 2);
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_saved_file_replaces_the_picture_and_a_broken_one_does_not() {
    use std::time::{Duration, Instant};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hero.png");
    let mut registry = game_in(folder.path());
    let mut runner = start(&mut registry);
    assert_eq!(show(&mut runner, "hero.png").count(MAGENTA), 32 * 32 / 2);
    let mut wait_for = |pixel, count, meanwhile: &[Pixel]| {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            let picture = frame(&mut runner);
            if picture.count(pixel) == count {
                return;
            }
            assert!(meanwhile.iter().any(|&old| picture.count(old) > 0), "the old picture went");
            assert!(Instant::now() < deadline, "{pixel:?} never came");
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    // `save` renames a temporary file, as many editors do.
    for (side, pixel, old) in [(4, RED, MAGENTA), (10, GREEN, RED), (6, BLUE, GREEN)] {
        solid(side, pixel).save(&path).unwrap();
        wait_for(pixel, (side * side) as usize, &[old]);
    }
    fs::write(&path, "broken").unwrap();
    for _ in 0..100 {
        std::thread::sleep(Duration::from_millis(5));
        wait_for(BLUE, 36, &[]);
    }
    fs::remove_file(&path).unwrap();
    solid(2, WHITE).save(&path).unwrap();
    wait_for(WHITE, 4, &[BLUE]);
}

#[test]
fn images_on_several_pages_share_a_draw_call_and_survive_the_atlas_growing() {
    let mut registry = Registry::default();
    let store = assets(&registry);
    let mut runner = start(&mut registry);
    let (names, pixels) = (["a", "b", "c"], [RED, GREEN, BLUE]);
    for count in 1..=3 {
        store.insert(names[count - 1], solid(1100, pixels[count - 1]));
        let picture = sketch(&mut runner, move |canvas| {
            for (x, name) in (0_u8..).zip(&names[..count]) {
                let sprite = Sprite::new(*name).with_size(Vec2::splat(8.0));
                canvas.draw(sprite, vec2(f32::from(x) * 10.0, 0.0));
            }
        });
        assert!(pixels[..count].iter().all(|&pixel| picture.count(pixel) == 64), "{count}");
        let stats = canvas(&mut runner).stats();
        assert_eq!((stats.draw_calls, stats.textures), (1, 1));
    }
}

#[test]
fn an_image_larger_than_a_page_keeps_its_place_in_the_order_and_is_freed() {
    let mut registry = Registry::default();
    let store = assets(&registry);
    store.insert("dot", solid(8, WHITE));
    let mut runner = start(&mut registry);
    for pixel in [RED, GREEN] {
        let halves = Image::from_fn(3000, 4, |x, _| if x < 1500 { BLUE } else { pixel });
        store.insert("sky", halves);
        let picture = sketch(&mut runner, |canvas| {
            canvas.draw(Sprite::new("dot"), vec2(-20.0, 0.0));
            canvas.draw(Sprite::new("sky"), Vec2::ZERO);
            canvas.draw(Circle::new(3.0, color(MAGENTA)), Vec2::ZERO);
            canvas.draw(Sprite::new("dot"), vec2(20.0, 0.0));
        });
        let row = [-20.0, 0.0, 10.0, 20.0].map(|x| picture.at(x, 0.0));
        assert_eq!(row, [BLUE, MAGENTA, pixel, WHITE]);
        assert_eq!(canvas(&mut runner).stats().textures, 2);
    }
    store.unload(&Asset::<Image>::new("sky"));
    assert_eq!(show(&mut runner, "dot").count(WHITE), 64);
    assert_eq!(canvas(&mut runner).stats().textures, 1);
}

#[test]
fn a_second_run_shows_what_the_first_had_loaded() {
    let mut registry = Registry::default();
    assets(&registry).insert("dot", solid(8, RED));
    for _ in 0..2 {
        assert_eq!(show(&mut start(&mut registry), "dot").count(RED), 64);
    }
}

#[test]
fn an_image_that_is_replaced_in_every_frame_shows_each_version() {
    #[derive(Mangle)]
    struct Screen(Transform2d, Sprite);
    #[system]
    fn paint(#[extra] red: &mut u8, #[extra] assets: &Assets, #[extra] canvas: &mut Canvas) {
        canvas.draw(Sprite::new("film"), vec2(-20.0, 0.0));
        *red += 10;
        assets.insert("film", solid(8, [*red, 0, 0, 255]));
    }
    #[derive(Schema)]
    #[mangle(types(Screen), systems(paint), extra(u8), plugins(RenderPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    assets(&registry).insert("film", solid(8, BLACK));
    registry.add(Screen(Transform2d::IDENTITY, Sprite::new("film")));
    let mut runner = start(&mut registry);
    for red in [10, 20, 30, 40] {
        let picture = frame(&mut runner);
        assert_eq!([picture.at(-20.0, 0.0)[0], picture.at(0.0, 0.0)[0]], [red - 10, red]);
    }
}
