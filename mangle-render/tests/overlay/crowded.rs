//! Large games, and screens of every size.

use crate::reading::*;
use crate::support::*;

#[derive(Mangle)]
struct Kind<const N: usize>;
#[derive(Mangle)]
struct AnExceedinglyLongNameForATypeThatNoCardHasRoomFor;

#[system]
fn chore<const N: usize>() {}

#[system]
fn hum(#[extra] overlay: &mut Overlay) {
    overlay.print("humming");
}

macro_rules! game {
    ($($n:literal)*) => {
        #[derive(Schema)]
        #[mangle(types($(Kind<$n>,)* AnExceedinglyLongNameForATypeThatNoCardHasRoomFor))]
        #[mangle(systems($(chore::<$n>,)* hum), plugins(RenderPlugin))]
        struct Game;

        fn game() -> Registry<Game> {
            let mut registry = Registry::default();
            $((0..$n).for_each(|_| _ = registry.add(Kind::<$n>));)*
            (0..777).for_each(|_| _ = registry.add(AnExceedinglyLongNameForATypeThatNoCardHasRoomFor));
            registry
        }
    };
}

game! {
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
    36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67
    68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99
}

#[test]
fn a_hundred_types_show_as_the_largest_and_a_line_for_the_rest() {
    let picture = after(&mut open(&mut game(), 1280, 720), 3);
    assert!(picture.pairs("AnExceedinglyLong", "777"));
    assert!(picture.pairs("Kind", "99") && picture.pairs("Kind", "90"));
    assert!(picture.pairs("89 more", "4,005"));
    assert!(picture.bounds(|pixel| pixel != BLACK).unwrap().max.x < 160.0);
}

#[test]
fn every_card_is_on_a_small_screen() {
    for (width, height) in [(320, 240), (640, 200), (240, 640), (640, 360)] {
        let picture = after(&mut open(&mut game(), width, height), 3);
        for words in ["Draw calls", "Stages, ms", "Systems, ms", "Rows", "777", "humming"] {
            assert!(picture.shows(words), "{words} at {width}x{height}");
        }
        let (found, half) =
            (picture.bounds(|it| it != BLACK).unwrap(), picture.size().as_vec2() / 2.0);
        assert!(found.min.cmpgt(-half).all() && found.max.cmplt(half).all());
    }
}

#[test]
fn a_tiny_screen_shows_what_fits() {
    let picture = |width, height| after(&mut open(&mut game(), width, height), 2);
    assert!(picture(160, 120).shows("Draw calls"));
    assert_eq!(picture(1, 1).pixels(), [BLACK]);
    assert!(!picture(10, 600).shows("Rows"));
}

#[test]
fn it_grows_with_a_large_display() {
    let picture = frame(&mut open(&mut Registry::<Sketch>::default(), 1000, 1000));
    assert_eq!(picture.find_at_size("Draw calls", 15.0).len(), 1);
}
