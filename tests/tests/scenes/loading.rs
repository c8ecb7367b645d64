//! Loading, unloading and swapping.

use mangle_core::prelude::*;
use mangle_core::{LoadedScene, Reparented, Scene};

use crate::game::{Body, Game, Level, Rock, Ship, scene, sizes};

const FAMILY: &str = r#"
    Rock(size: 1, body: (position: (1, 2))),
    (children: [Rock(size: 3), (object: Rock(size: 4), children: [Rock(size: 5)])], object: Rock(size: 2)),
"#;

fn rock(size: u32) -> Rock {
    Rock { size, body: Body::default() }
}

#[test]
fn objects_become_rows_in_order_with_their_parents() {
    let Level { registry, loaded } = Level::new(&scene(FAMILY));
    assert_eq!(sizes(&registry), [1, 2, 3, 4, 5]);
    let rows = loaded.rows();
    assert_eq!(registry.peek::<&crate::game::Position>(rows[0]), Some(&vec2(1.0, 2.0)));
    let parents: Vec<_> = rows.iter().map(|&row| registry.parent(row)).collect();
    assert_eq!(parents, [None, None, Some(rows[1]), Some(rows[1]), Some(rows[3])]);
    assert!(registry.children(rows[1]).eq([rows[2], rows[3]]));
}

#[test]
fn unloading_drops_what_is_left_of_the_scene_and_what_hangs_from_it() {
    let Level { mut registry, loaded } = Level::new(&scene(FAMILY));
    registry.remove(loaded.rows()[0].downcast::<Rock>().unwrap());
    let [stranger, guest] = [8, 9].map(|size| registry.add(rock(size)));
    registry.set_parent(guest, loaded.rows()[4]).unwrap();
    for _ in 0..2 {
        registry.unload_scene(&loaded);
        assert!(registry.iter::<AnyHandle>().eq([AnyHandle::from(stranger)]));
    }
}

#[test]
fn old_handles_are_dead_after_a_swap() {
    let pair = scene(r#"(name: "a", object: Ship(target: "b")), (name: "b", object: Ship())"#);
    let mut level = Level { registry: Registry::default(), loaded: LoadedScene::default() };
    let mut old = Vec::new();
    for _ in 0..4 {
        old.extend_from_slice(level.loaded.rows());
        level.registry.swap_scene(&mut level.loaded, &pair).unwrap();
        assert_eq!(level.ship("a").target, level.row("b"));
        assert!(
            old.iter().all(|&row| level.registry.remove(row.downcast::<Ship>().unwrap()).is_none())
        );
        assert_eq!(level.registry.iter::<&Ship>().count(), 2);
    }
}

#[test]
fn a_swap_keeps_the_order_of_the_file() {
    let Level { mut registry, mut loaded } = Level::new(&scene("Rock(size: 8), Rock(size: 9)"));
    registry.swap_scene(&mut loaded, &scene(FAMILY)).unwrap();
    assert_eq!(sizes(&registry), [1, 2, 3, 4, 5]);
}

#[test]
fn a_scene_that_is_wrong_in_its_last_entry_leaves_the_old_one() {
    let Level { mut registry, mut loaded } = Level::new(&scene(FAMILY));
    let before = loaded.clone();
    let bad = scene(&format!("{}Rock(size: -1)", "Rock(size: 0),\n".repeat(1000)));
    let error = registry.swap_scene(&mut loaded, &bad).unwrap_err();
    assert_eq!((error.line(), error.column()), (Some(1002), Some(12)));
    assert_eq!((sizes(&registry), loaded), (vec![1, 2, 3, 4, 5], before));
}

#[test]
fn a_scene_stays_under_its_parent() {
    let mut registry = Registry::<Game>::default();
    let anchor = registry.add(Ship::default());
    let mut loaded = registry.load_scene_under(anchor, &scene(FAMILY)).unwrap();
    assert!(registry.children(anchor).eq(loaded.rows()[..2].iter().copied()));
    registry.swap_scene(&mut loaded, &scene("Rock(size: 7)")).unwrap();
    assert!(registry.children(anchor).eq(loaded.rows().iter().copied()));

    // The swap would drop the parent, which now hangs from the scene.
    registry.remove_parent(loaded.rows()[0]);
    registry.set_parent(anchor, loaded.rows()[0]).unwrap();
    assert!(registry.swap_scene(&mut loaded, &scene(FAMILY)).is_err());
    assert_eq!(sizes(&registry), [7]);

    registry.remove(anchor);
    let error = registry.load_scene_under(anchor, &scene(FAMILY)).unwrap_err();
    assert!(error.to_string().starts_with("test.ron: the row to load it under is gone"), "{error}");
    assert_eq!(sizes(&registry), [7]);
}

#[test]
fn a_loaded_scene_survives_serde() {
    let Level { loaded, .. } = Level::new(&scene(r#"Ship(), (name: "a", object: Ship())"#));
    let json: LoadedScene = serde_json::from_str(&serde_json::to_string(&loaded).unwrap()).unwrap();
    let bytes = postcard::to_allocvec(&loaded).unwrap();
    assert_eq!((&json, &postcard::from_bytes::<LoadedScene>(&bytes).unwrap()), (&loaded, &loaded));
    assert_eq!(json.get("a"), Some(loaded.rows()[1]));
}

#[test]
fn a_system_swaps_the_scene_and_receivers_see_it_whole() {
    #[derive(Mangle, Default)]
    struct Progress {
        level: LoadedScene,
        next: Option<Scene>,
        log: Vec<String>,
    }

    #[system]
    fn advance(mut cx: Context<Levels>, #[extra] progress: &mut Progress) {
        let Some(next) = progress.next.take() else { return };
        cx.after_frame(move |registry| {
            let mut level = registry.extra_of::<Progress>().unwrap().level.clone();
            registry.swap_scene(&mut level, &next)?;
            registry.extra_of_mut::<Progress>().unwrap().level = level;
            Ok(())
        });
    }

    #[system]
    fn greet(
        #[event] _: &Added,
        size: &u32,
        row: AnyHandle,
        cx: Context<Levels>,
        #[extra] progress: &mut Progress,
    ) {
        progress.log.push(format!("+{size} {}", cx.children(row).count()));
    }

    #[system]
    fn part(#[event] _: &Dropped, size: &u32, #[extra] progress: &mut Progress) {
        progress.log.push(format!("-{size}"));
    }

    #[derive(Schema)]
    #[mangle(types(Rock), systems(advance, greet, part), extra(Progress))]
    struct Levels;

    let mut registry = Registry::<Levels>::default();
    for objects in ["Rock(size: 1)", "(object: Rock(size: 2), children: [Rock(size: 3)])"] {
        registry.extra_of_mut::<Progress>().unwrap().next = Some(scene(objects));
        registry.process(0.1).unwrap();
    }
    assert_eq!(registry.extra_of::<Progress>().unwrap().log, ["+1 0", "-1", "+2 1", "+3 0"]);
}

#[test]
fn unloading_transient_objects_runs_no_after_frame_callback() {
    #[derive(Mangle, serde::Deserialize)]
    #[mangle(transient)]
    struct Lift;

    #[system]
    fn restart(#[event] _: &Reparented, mut cx: Context<Lifts>) {
        cx.after_frame(|registry| {
            registry.clear();
            Ok(())
        });
    }

    #[derive(Schema)]
    #[mangle(types(Rock, Lift), systems(restart))]
    struct Lifts;

    let mut registry = Registry::<Lifts>::default();
    let loaded = registry.load_scene(&scene("Lift")).unwrap();
    let rider = registry.add(rock(1));
    registry.set_parent(rider, loaded.rows()[0]).unwrap();
    registry.unload_transient_objects(&loaded);
    assert!(registry.contains(rider) && registry.is_empty::<Lift>());
    registry.process(0.0).unwrap();
    assert!(!registry.contains(rider));
}
