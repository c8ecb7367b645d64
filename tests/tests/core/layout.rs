//! Zero-sized and over-aligned data.

use crate::support::*;

#[derive(Mangle)]
#[repr(align(64))]
struct AlignedNothing;

#[derive(Mangle)]
#[repr(align(128))]
struct Wide(u8);

#[derive(Mangle)]
struct Marker;

fn is_aligned<T>(reference: &T) -> bool {
    // The optimiser would otherwise assume the answer.
    std::hint::black_box(std::ptr::from_ref(reference)).is_aligned()
}

#[test]
fn references_are_aligned_in_columns_parts_queues_and_posts() {
    #[derive(Mangle)]
    struct Row(u8, AlignedNothing, Option<Wide>, Vec<Row>);
    fn row(parts: Vec<Row>) -> Row {
        Row(0, AlignedNothing, Some(Wide(7)), parts)
    }
    #[system]
    fn check(visits: &mut u8, nothing: &AlignedNothing, wide: &mut Wide, mut cx: Context<Game>) {
        assert!(is_aligned(nothing) && is_aligned(wide) && wide.0 == 7);
        *visits += 1;
        cx.post(0_u8);
        cx.post(Wide(7));
        cx.append_deferred(Marker);
        cx.append_deferred(row(vec![]));
    }
    #[system]
    fn hear(#[event] wide: &Wide, #[extra] log: &mut Log) {
        log.note(is_aligned(wide) && wide.0 == 7);
    }
    game!(types(Row, Marker), systems(check, hear));

    let mut registry = Registry::<Game>::default();
    registry.add(row(vec![row(vec![])]));
    for visits in [2, 4, 8, 16, 32] {
        assert_eq!(frame(&mut registry), vec!["true"; visits].join(" "));
        registry.shrink_to_fit();
    }
    assert_eq!(registry.iter::<(&u8, &AlignedNothing)>().map(|(visits, _)| visits).sum::<u8>(), 62);
}

#[test]
fn rows_with_no_data_are_counted_visited_and_removed() {
    #[derive(Mangle)]
    struct Markers(Marker, AlignedNothing);
    #[derive(Mangle)]
    struct Empty {}
    #[derive(Mangle)]
    struct Owner(Vec<Markers>);
    #[system]
    fn visit(_: &Marker, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note("x");
        cx.detach();
    }
    game!(types(Markers, Marker, Empty, Owner), systems(visit));

    let mut registry = Registry::<Game>::default();
    let empty = registry.add(Empty {});
    registry.extend((0..40).map(|_| Markers(Marker, AlignedNothing)));
    registry.extend((0..20).map(|_| Marker));
    registry.add(Owner((0..10).map(|_| Markers(Marker, AlignedNothing)).collect()));
    assert_eq!(frame(&mut registry).matches('x').count(), 70);
    assert_eq!(frame(&mut registry), "");
    assert!(registry.remove(empty).is_some() && registry.remove(empty).is_none());
}

#[test]
fn a_zero_sized_value_is_destroyed_once() {
    // It has no room for a counter, so each run of its destructor shows as a panic.
    #[derive(Mangle)]
    struct Loud;
    impl Drop for Loud {
        fn drop(&mut self) {
            panic!("destroyed");
        }
    }
    #[derive(Mangle)]
    struct Row(Marker, Loud);
    game!(types(Row, Loud), systems(drop_target));

    let mut registry = Registry::<Game>::default();
    let rows: Vec<_> = (0..9).map(|_| registry.add(Row(Marker, Loud))).collect();
    for row in rows {
        assert_eq!(panic_of(|| registry.emit(Kill(row.into()))), "destroyed");
    }
    registry.add(Loud);
    assert_eq!(panic_of(|| registry.clear()), "destroyed");
    registry.add(Row(Marker, Loud));
    assert_eq!(panic_of(|| drop(registry)), "destroyed");
}

#[test]
fn a_packed_struct_and_a_union_can_be_leaves() {
    #[derive(Mangle)]
    #[mangle(leaf)]
    #[repr(C, packed)]
    struct Packed(u8, u64);
    #[derive(Mangle)]
    #[mangle(leaf)]
    union Bits {
        _whole: u32,
    }
    #[derive(Mangle)]
    struct Row(Packed, Bits);
    game!(types(Row));

    let mut registry = Registry::<Game>::default();
    registry.extend([1, 2].map(|n| Row(Packed(1, n), Bits { _whole: 0 })));
    let sums = registry.iter::<(&Packed, &Bits)>().map(|(it, _)| u64::from(it.0) + it.1);
    assert!(sums.eq([2, 3]));
}
