//! The widgets' pixels, from a real OpenGL driver.

use crate::stage::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Gives the colour at a point of a screen of 200 by 200.
fn picture(mut game: Registry<Game>) -> impl Fn(f32, f32) -> [u8; 4] {
    let mut runner = App::new("").size(200, 200).headless().start(&mut game).unwrap();
    runner.step(STEP).unwrap();
    let image = runner.screenshot().unwrap();
    assert_eq!(runner.registry_mut().extra_of::<Canvas>().unwrap().stats().draw_calls, 1);
    move |x, y| image.pixel((100.0 + x) as u32, (100.0 - y) as u32)
}

#[test]
fn a_theme_of_nine_slices_shows_the_focus_from_the_first_frame() {
    let mut game = game_of(|ui, _| {
        ui.menu(|ui| (0..2).for_each(|_| _ = ui.button("").width(100.0).height(50.0))).gap(0.0);
    });
    let assets = game.extra_of::<Assets>().unwrap().clone();
    let frame = |name: &'static str, edge| {
        let image = assets
            .insert(name, Image::from_fn(3, 3, |x, y| if (x, y) == (1, 1) { BLUE } else { edge }));
        Skin::sliced(NineSlice::new(image, Borders::all(1), Vec2::ZERO).with_scale(4.0))
    };
    let button = &mut game.extra_of_mut::<Ui>().unwrap().theme_mut().button;
    (button.normal, button.focused) = (frame("rest", RED), frame("lit", GREEN));
    let at = picture(game);
    assert_eq!(
        [at(-48.0, 25.0), at(-45.0, 25.0), at(48.0, -25.0), at(52.0, -25.0)],
        [GREEN, BLUE, RED, BLACK]
    );
}

#[test]
fn a_games_own_drawing_is_placed_and_clipped_like_any_widget() {
    let at = picture(game_of(|ui, _| {
        let contents = |ui: &mut Ui| {
            ui.painted(vec2(40.0, 90.0), |canvas, area, at| {
                canvas.draw(Rectangle::new(area.size(), Color::GREEN), at);
            });
        };
        ui.scroll(contents).height(40.0).anchor(Anchor::LEFT);
    }));
    assert_eq!([at(-99.0, 19.0), at(-61.0, -19.0)], [GREEN; 2]);
    assert_eq!([at(-80.0, -22.0), at(-58.0, 0.0), at(-80.0, 22.0)], [BLACK; 3]);
}

#[test]
fn an_image_keeps_its_proportions_and_a_dialog_covers_what_comes_later() {
    let mut game = game_of(|ui, _| {
        ui.dialog("", |_| {})
            .width(20.0)
            .height(20.0)
            .padding(Vec2::ZERO)
            .background(Skin::flat(Color::BLUE));
        ui.image(Sprite::new("wide")).width(100.0).height(100.0);
    });
    game.extra_of::<Assets>().unwrap().insert("wide", Image::from_fn(4, 2, |_, _| RED));
    game.extra_of_mut::<Ui>().unwrap().theme_mut().shade = Color::TRANSPARENT;
    let at = picture(game);
    assert_eq!([at(0.0, 0.0), at(48.0, 23.0), at(48.0, 27.0)], [BLUE, RED, BLACK]);
}

#[test]
fn a_typewriter_types_whole_letters_in_place_and_starts_again_for_other_words() {
    let mut game = game_of(|ui, model| {
        let speech = ui.typewriter(&model.name, 10.0).text_size(40.0);
        model.number += usize::from(speech.changed());
    });
    game.extra_mut().name = "HE\u{301}HH".into();
    let mut runner = App::new("").size(200, 60).headless().start(&mut game).unwrap();
    let mut inked_after = |seconds, words: Option<&str>| {
        if let Some(words) = words {
            runner.registry_mut().extra_mut().name = words.into();
        }
        runner.step(seconds).unwrap();
        let image = runner.screenshot().unwrap();
        let inked =
            Vec::from_iter((0..200).filter(|&x| (0..60).any(|y| image.pixel(x, y) != BLACK)));
        (inked, runner.registry().extra().number)
    };
    assert_eq!(inked_after(0.05, None), (vec![], 0));
    let [one, two, three, all, still] = [0.1; 5].map(|seconds| inked_after(seconds, None));
    for (before, after) in [(&one, &two), (&two, &three), (&three, &all)] {
        assert!(after.0.starts_with(&before.0) && after.0.len() > before.0.len() + 10);
    }
    assert_eq!((all.1, &still), (4, &all));
    assert_eq!(inked_after(0.05, Some("Other")), (vec![], 4));
}
