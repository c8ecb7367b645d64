//! Instances across saves and snapshots, where transient rows hold scenes or lie in them.

use mangle_assets::*;
use mangle_core::prelude::*;
use mangle_core::{Save, Snapshot};
use serde::{Deserialize, Serialize};

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Level(SceneInstance);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct House(SceneInstance);

#[derive(Mangle, Deserialize)]
#[mangle(transient)]
struct Backdrop(SceneInstance);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Rock {
    #[serde(default)]
    chips: u32,
}

#[derive(Mangle, Deserialize)]
#[mangle(transient)]
struct Grass {
    #[serde(default)]
    beside: Handle<Rock>,
}

#[derive(Schema)]
#[mangle(types(Level, House, Backdrop, Rock, Grass), plugins(AssetPlugin))]
struct Game;

#[derive(Schema)]
#[mangle(types(Grass, Rock, Backdrop, House, Level), plugins(AssetPlugin))]
struct Reordered;

const MEADOW: &[u8] = br#"(version: 1, objects: [
    (name: "stone", object: Rock(), children: [(name: "moss", object: Grass())]),
    (name: "tuft", object: Grass(beside: "stone"), children: [Rock(), Grass()]),
])"#;

/// Each scene, with the tree that it must give.
const SCENES: [(&str, &str); 4] = [
    ("meadow.ron", "Grass(Grass() Rock()) Rock(Grass())"),
    ("lawn.ron", "Grass() Grass()"),
    ("quarry.ron", "Rock() Rock()"),
    ("valley.ron", "Backdrop(Grass(Grass() Rock()) Rock(Grass())) House(Grass() Grass())"),
];

const FILES: &[(&str, &[u8])] = &[
    ("meadow.ron", MEADOW),
    ("lawn.ron", b"(version: 1, objects: [Grass(), Grass()])"),
    ("quarry.ron", b"(version: 1, objects: [Rock(), Rock()])"),
    (
        "valley.ron",
        br#"(version: 1, objects: [Backdrop((scene: "meadow.ron")), House((scene: "lawn.ron"))])"#,
    ),
];

fn game<R: Schema<Extra: Default>>() -> Registry<R> {
    let game = Registry::<R>::default();
    let assets: &Assets = game.extra_of().unwrap();
    assets.set_blocking(true);
    assets.set_source(Source::embedded(FILES));
    game
}

/// The types of the row's descendants, with siblings sorted.
fn tree<R: Schema>(game: &Registry<R>, row: impl Into<AnyHandle>) -> String {
    let describe =
        |child| format!("{}({})", game.shape_of(child).unwrap().name(), tree(game, child));
    let mut children: Vec<_> = game.children(row).map(describe).collect();
    children.sort();
    children.join(" ")
}

fn object<R: Schema>(game: &Registry<R>, holder: impl Into<AnyHandle>, name: &str) -> AnyHandle {
    game.peek::<&SceneInstance>(holder).unwrap().get(name).unwrap()
}

fn chip<R: Schema>(game: &mut Registry<R>) {
    game.each::<&mut u32>(|chips| *chips += 1);
}

/// Those of the rocks that aren't as their file has them.
fn chips<R: Schema>(game: &Registry<R>) -> Vec<u32> {
    let mut chips: Vec<_> = game.iter::<&u32>().copied().filter(|&chips| chips > 0).collect();
    chips.sort();
    chips
}

#[test]
fn reordered_types_load_no_scene_twice() {
    let mut old = game::<Game>();
    old.add(Level(SceneInstance::new("quarry.ron")));
    old.add(House(SceneInstance::new("quarry.ron")));
    old.process(0.1).unwrap();
    chip(&mut old);
    let mut new = game::<Reordered>();
    new.load(&old.save().unwrap()).unwrap();
    new.process(0.1).unwrap();
    assert_eq!((new.len::<Rock>(), chips(&new)), (4, vec![1; 4]));
}

#[test]
fn transient_objects_are_made_again_with_their_names_and_handles() {
    let mut first = game::<Game>();
    let level = first.add(Level(SceneInstance::new("meadow.ron")));
    first.process(0.1).unwrap();
    let mut second = game::<Game>();
    second.load(&first.save().unwrap()).unwrap();
    assert_eq!(tree(&second, level), SCENES[0].1);
    let beside = *second.peek::<&Handle<Rock>>(object(&second, level, "tuft")).unwrap();
    assert_eq!(object(&second, level, "stone"), beside);
}

#[test]
fn transient_objects_wait_for_their_file_and_follow_its_edits() {
    let mut first = game::<Game>();
    let level = first.add(Level(SceneInstance::new("meadow.ron")));
    first.process(0.1).unwrap();
    chip(&mut first);

    let mut second = game::<Game>();
    second.extra_of::<Assets>().unwrap().set_source(Source::embedded(&[]));
    second.load(&first.save().unwrap()).unwrap();
    assert_eq!(tree(&second, level), "Rock() Rock()");
    let save = second.save().unwrap();
    second.load(&save).unwrap();

    const EDITED: &[u8] = br#"(version: 1, objects: [
        (name: "fern", object: Grass(beside: "stone")),
        (name: "stone", object: Rock(), children: [Grass(), Grass()]),
    ])"#;
    second.extra_of::<Assets>().unwrap().set_source(Source::embedded(&[("meadow.ron", EDITED)]));
    second.process(0.1).unwrap();
    assert_eq!(tree(&second, level), "Grass() Rock() Rock(Grass() Grass())");
    assert_eq!(chips(&second), [1, 1]);
    assert!(second.contains(object(&second, level, "fern")));
    assert!(!second.contains(object(&second, level, "tuft")));
}

#[test]
fn a_quick_load_leaves_transient_objects_but_for_those_of_a_row_that_is_back() {
    let mut game = game::<Game>();
    let level = game.add(Level(SceneInstance::new("meadow.ron")));
    game.process(0.1).unwrap();
    let (stone, tuft) = (object(&game, level, "stone"), object(&game, level, "tuft"));
    let mown = game.children(tuft).find_map(AnyHandle::downcast::<Grass>).unwrap();
    game.remove(mown);
    let save = game.save().unwrap();
    game.remove(stone.downcast::<Rock>().unwrap());
    game.load(&save).unwrap();
    assert_eq!(tree(&game, level), "Grass(Rock()) Rock(Grass())");
    assert_eq!(object(&game, level, "tuft"), tuft);
}

#[test]
fn a_transient_row_that_comes_late_takes_over_the_saved_objects() {
    let mut first = game::<Game>();
    first.add(Backdrop(SceneInstance::new("meadow.ron")));
    first.process(0.1).unwrap();
    chip(&mut first);

    let mut second = game::<Game>();
    second.load(&first.save().unwrap()).unwrap();
    second.process(0.1).unwrap();
    let backdrop = second.add(Backdrop(SceneInstance::new("meadow.ron")));
    second.process(0.1).unwrap();
    assert_eq!((&*tree(&second, backdrop), chips(&second)), (SCENES[0].1, vec![1, 1]));
    second.remove(backdrop);
    assert_eq!((second.len::<Rock>(), second.len::<Grass>()), (0, 0));
}

#[test]
fn a_plugin_that_is_paused_still_follows_a_load() {
    #[derive(Mangle, Default, Serialize, Deserialize)]
    struct Menu {
        is_open: bool,
    }
    fn playing(is_open: &bool) -> bool {
        !is_open
    }
    #[derive(Schema)]
    #[mangle(types(Level, Rock, Grass), extra(Menu), plugins(when(playing => AssetPlugin)))]
    struct Pausing;

    let (mut first, mut second) = (game::<Pausing>(), game::<Pausing>());
    let level = first.add(Level(SceneInstance::new("meadow.ron")));
    first.process(0.1).unwrap();
    first.extra_mut().is_open = true;
    second.load(&first.save().unwrap()).unwrap();
    assert_eq!(tree(&second, level), SCENES[0].1);
}

/// Each instance has its scene exactly once, and no transient object is left over.
fn assert_whole(game: &Registry<Game>, story: &[String]) {
    for (instance, row, _) in game.iter::<(&SceneInstance, AnyHandle, Root)>() {
        let (_, expected) = SCENES.iter().find(|it| instance.scene == it.0.into()).unwrap();
        assert_eq!(tree(game, row), *expected, "{story:#?}");
    }
    assert!(game.handles::<Grass>().all(|grass| game.parent(grass).is_some()), "{story:#?}");
}

#[test]
fn no_run_of_loads_duplicates_or_loses_an_object() {
    for seed in (0..250).chain([611, 1086]) {
        let (mut random, mut story) = (fastrand::Rng::with_seed(seed), Vec::new());
        let mut game = game::<Game>();
        let mut checkpoints: Vec<(Save, Snapshot, Vec<u32>)> = Vec::new();
        for _ in 0..24 {
            let all = game.iter::<(&SceneInstance, AnyHandle, Root)>().map(|(_, row, _)| row);
            let tops: Vec<_> =
                all.filter(|&row| game.parent(row).is_none() && !row.is::<House>()).collect();
            let (top, scene) = (random.choice(tops), SCENES[random.usize(..4)].0);
            let action = random.u8(..10);
            story.push(format!("seed {seed}: {action} with {top:?} and {scene}"));
            match (action, top) {
                (0, _) => _ = game.add(Level(SceneInstance::new(scene))),
                (1, _) => _ = game.add(Backdrop(SceneInstance::new(scene))),
                (2, Some(row)) => {
                    game.with_world(|mut it: World<Game>| _ = it.drop_deferred(row)).unwrap()
                }
                (3, Some(row)) => game.find::<&mut SceneInstance>(row).unwrap().restart(),
                (4, Some(row)) => {
                    game.find::<&mut SceneInstance>(row).unwrap().scene = scene.into()
                }
                (5 | 6, _) => {
                    chip(&mut game);
                    checkpoints.push((
                        game.save().unwrap(),
                        game.snapshot().unwrap(),
                        chips(&game),
                    ));
                }
                _ if checkpoints.is_empty() => {}
                _ => {
                    if action == 9 {
                        game = self::game();
                        game.add(Backdrop(SceneInstance::new(scene)));
                        game.process(0.1).unwrap();
                    }
                    let (save, snapshot, saved) = &checkpoints[random.usize(..checkpoints.len())];
                    match random.bool() {
                        true => game.load(save).unwrap(),
                        false => game.restore(snapshot).unwrap(),
                    }
                    game.process(0.1).unwrap();
                    assert_eq!(chips(&game), *saved, "{story:#?}");
                }
            }
            game.process(0.1).unwrap();
            assert_whole(&game, &story);
        }
    }
}
