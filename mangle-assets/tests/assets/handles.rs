//! A handle is only a name.

use std::collections::HashSet;
use std::rc::Rc;

use allocation_counter::measure;
use mangle_assets::Asset;

/// Has none of the traits that its handle has.
struct Plain(#[expect(dead_code, reason = "makes it neither `Send` nor `Sync`")] Rc<()>);

const LONG: &str = "a path/that is too long/to be kept inside the handle.png";

#[test]
fn handles_are_equal_however_they_were_made() {
    const FIXED: Asset<Plain> = Asset::new(LONG);
    let made = Asset::from(LONG.to_owned());
    assert_eq!((made.id(), made.path()), (FIXED.id(), LONG));
    assert_eq!(HashSet::from([FIXED, LONG.into(), (&made).into(), made]).len(), 1);
    assert_ne!(FIXED.id(), Asset::<Plain>::new("b.png").id());
    assert_eq!(format!("{0} {0:?}", Asset::<Plain>::new("b.png")), r#"b.png Asset("b.png")"#);
}

#[test]
fn a_handle_is_small_and_is_cloned_without_allocating() {
    fn shareable<T: Send + Sync>(value: T) -> T {
        std::hint::black_box(value)
    }
    let made = Asset::<Plain>::from(LONG.to_owned());
    let cost = measure(|| assert_eq!(shareable(made.clone()), Asset::new(LONG)));
    assert_eq!(cost.count_total, 0);
    assert!(size_of::<Option<Asset<Plain>>>() <= 32);
}

#[test]
fn a_handle_is_saved_as_its_path() {
    let ship = Asset::<Plain>::new("ships/grün 1.png");
    let text = ron::to_string(&ship).unwrap();
    assert_eq!(text, r#""ships/grün 1.png""#);
    assert_eq!(ron::from_str(&text), Ok(ship));
    assert!(ron::from_str::<Asset<Plain>>("3").is_err());
}
