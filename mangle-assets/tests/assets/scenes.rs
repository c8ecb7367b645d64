//! Rows that keep a scene loaded.

use mangle_assets::*;
use mangle_core::Save;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Mangle, Clone, Serialize, Deserialize)]
pub(crate) struct Level {
    pub(crate) instance: Option<SceneInstance>,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Rock {
    size: i32,
}

#[derive(Mangle, Default)]
#[mangle(transient)]
pub(crate) struct Heard {
    pub(crate) events: Vec<String>,
}

#[system]
fn on_load(#[event] event: &SceneLoaded, instance: &SceneInstance, #[extra] heard: &mut Heard) {
    assert!(instance.is_loaded());
    let verb = if event.is_reload { "reloaded" } else { "loaded" };
    heard.events.push(format!("{verb} {}", event.scene));
}

#[system]
fn on_failure(#[event] event: &SceneFailed, instance: &SceneInstance, #[extra] heard: &mut Heard) {
    assert_eq!(instance.error(), Some(&*event.message));
    heard.events.push(event.message.clone());
}

#[derive(Schema)]
#[mangle(types(Level, Rock), systems(on_load, on_failure), extra(Heard), plugins(AssetPlugin))]
pub(crate) struct Game;

pub(crate) fn rock(size: i32) -> String {
    format!(r#"(version: 1, objects: [(name: "rock", object: Rock(size: {size}))])"#)
}

/// A game, and the row whose instance is of `a.ron`.
pub(crate) struct Play {
    pub(crate) game: Registry<Game>,
    pub(crate) level: Handle<Level>,
}

impl Play {
    pub(crate) fn new(project: &Project) -> Self {
        let mut game = Registry::<Game>::default();
        let level = game.add(Level { instance: Some(SceneInstance::new("a.ron")) });
        let play = Self { game, level };
        play.assets().set_blocking(true);
        play.assets().set_source(project.source());
        play
    }

    /// With edits seen only through [`reload`](Self::reload).
    fn unwatched(project: &Project) -> Self {
        let play = Self::new(project);
        play.assets().set_hot_reload(false);
        play
    }

    pub(crate) fn assets(&self) -> &Assets {
        self.game.extra_of().unwrap()
    }

    pub(crate) fn instance(&mut self) -> &mut SceneInstance {
        self.game.find::<&mut SceneInstance>(self.level).unwrap()
    }

    pub(crate) fn sizes(&self) -> Vec<i32> {
        self.game.iter::<&i32>().copied().collect()
    }

    /// Changes the named rock, so that a fresh one can be told from it.
    pub(crate) fn chip(&mut self) {
        let rock = self.instance().get("rock").unwrap();
        *self.game.find::<&mut i32>(rock).unwrap() *= -1;
    }

    /// Returns what was heard.
    pub(crate) fn frame(&mut self) -> Vec<String> {
        self.game.process(0.0).unwrap();
        std::mem::take(&mut self.game.extra_mut().events)
    }

    fn reload(&mut self, project: &Project, text: &str) -> Vec<String> {
        project.write("a.ron", text);
        self.assets().reload::<mangle_core::Scene>(&"a.ron".into());
        self.frame()
    }
}

#[test]
fn a_row_added_in_init_has_its_embedded_scene_before_the_first_update() {
    #[system(stage = Init)]
    fn begin(mut cx: Context<Quick>) {
        cx.append_deferred(Level { instance: Some(SceneInstance::new("levels/1.ron")) });
    }
    #[system]
    fn grow(size: &mut i32) {
        *size += 1;
    }
    #[derive(Schema)]
    #[mangle(types(Level, Rock), systems(begin, grow), plugins(AssetPlugin))]
    struct Quick;

    let mut game = Registry::<Quick>::default();
    let assets = game.extra_of::<Assets>().unwrap();
    assets.set_blocking(true);
    assets.set_source(Source::embedded(&[
        ("levels/1.ron", br#"(version: 1, objects: [(include: "../rock.ron")])"#),
        ("rock.ron", b"(version: 1, objects: [Rock(size: 4)])"),
    ]));
    game.process(0.0).unwrap();
    assert!(game.iter::<&i32>().eq(&[5]));
    assert_eq!(allocation_counter::measure(|| game.process(0.0).unwrap()).count_total, 0);
}

#[test]
fn the_objects_are_what_the_field_asks_for() {
    let project = Project::with(&[("a.ron", &rock(1)), ("../my b.ron", &rock(2))]);
    let mut play = Play::unwatched(&project);
    assert_eq!(play.frame(), ["loaded a.ron"]);
    let rock = play.instance().get("rock").unwrap();
    assert_eq!(play.game.parent(rock), Some(play.level.into()));

    play.chip();
    play.instance().restart();
    assert_eq!((play.frame(), play.sizes()), (vec!["loaded a.ron".to_owned()], vec![1]));
    play.instance().scene = Asset::from_file(project.place("../my b.ron")).unwrap();
    assert_eq!((play.frame().len(), play.sizes()), (1, vec![2]));
    play.instance().scene = "missing.ron".into();
    assert!(play.frame()[0].contains("no such file"));
    assert_eq!((play.frame().len(), play.sizes()), (0, vec![2]));
    *play.instance() = SceneInstance::new("a.ron");
    assert_eq!((play.frame().len(), play.sizes()), (1, vec![1]));

    let instance = Some(play.instance().clone());
    let twin = play.game.add(Level { instance });
    assert_eq!((play.frame().len(), play.sizes()), (1, vec![1, 1]));
    *play.game.get_mut(play.level).unwrap().instance = None;
    assert_eq!((play.frame().len(), play.sizes()), (0, vec![1]));
    play.game.remove(twin);
    assert_eq!((play.frame().len(), play.sizes()), (0, vec![]));
}

#[test]
fn a_bad_edit_is_reported_with_its_place_and_the_last_good_scene_stays() {
    for bad in ["(version: 1, objects: [\n  ?])", "(version: 1, objects: [\n  Rok(size: 2)])"] {
        let project = Project::with(&[("a.ron", &rock(1))]);
        let mut play = Play::unwatched(&project);
        play.frame();
        play.chip();
        assert_eq!((play.reload(&project, &rock(1)).len(), play.sizes()), (0, vec![-1]));
        let heard = play.reload(&project, bad);
        assert!(heard.len() == 1 && heard[0].contains("a.ron:2:3: "), "{heard:?}");
        assert_eq!(heard[0].matches("a.ron").count(), 1, "{heard:?}");
        assert_eq!((play.frame().len(), play.sizes()), (0, vec![-1]));

        play.instance().restart();
        assert_eq!((play.frame().len(), play.sizes()), (1, vec![1]));
        assert_eq!(play.instance().error(), Some(&*heard[0]));
        play.reload(&project, &rock(1));
        assert_eq!(play.instance().error(), None);
        assert_eq!(play.reload(&project, &rock(3)), ["reloaded a.ron"]);
    }
}

#[test]
fn instances_in_scenes_load_at_once_unless_they_hold_themselves() {
    let holding = |path| format!(r#"(version: 1, objects: [Level(instance: (scene: "{path}"))])"#);
    let project = Project::with(&[("a.ron", &holding("b.ron")), ("b.ron", &rock(7))]);
    let mut play = Play::unwatched(&project);
    assert_eq!(play.frame(), ["loaded a.ron", "loaded b.ron"]);
    assert_eq!(play.sizes(), [7]);
    project.write("c.ron", &holding("a.ron"));
    let heard = play.reload(&project, &holding("c.ron"));
    assert_eq!(heard[2], "a.ron: the scene has an instance of itself inside it");
    assert_eq!((play.frame().len(), play.sizes().len(), play.game.len::<Level>()), (0, 0, 3));
}

#[test]
fn instances_load_sixteen_levels_deep_in_a_frame_and_the_rest_in_the_next() {
    let holding = |n| format!(r#"(version: 1, objects: [Level(instance: (scene: "{n}.ron"))])"#);
    let project = Project::with(&[("a.ron", &rock(1)), ("19.ron", &rock(7))]);
    (1..19).for_each(|n| project.write(&format!("{n}.ron"), &holding(n + 1)));
    let mut play = Play::unwatched(&project);
    play.frame();
    assert_eq!((play.reload(&project, &holding(1)).len(), play.sizes()), (16, vec![]));
    assert_eq!((play.frame().len(), play.sizes()), (4, vec![7]));
}

#[test]
fn a_restore_loads_nothing_over_its_rows_even_after_an_edit() {
    let project = Project::with(&[("a.ron", &rock(1))]);
    let mut play = Play::unwatched(&project);
    play.frame();
    play.chip();
    let snapshot = play.game.snapshot().unwrap();
    play.reload(&project, &rock(2));
    play.game.restore(&snapshot).unwrap();
    assert_eq!((play.frame().len(), play.sizes()), (0, vec![-1]));
    assert_eq!((play.reload(&project, &rock(3)).len(), play.sizes()), (1, vec![3]));
}

#[test]
fn a_save_goes_on_in_a_fresh_game_however_late_its_file_comes() {
    let project = Project::with(&[("a.ron", &rock(1))]);
    let mut play = Play::unwatched(&project);
    play.frame();
    play.chip();
    let save = play.game.save().unwrap();
    for (blocking, has_source) in [(true, true), (false, true), (true, false)] {
        project.write("a.ron", &rock(2));
        let mut play = Play::unwatched(&project);
        play.assets().set_blocking(blocking);
        if !has_source {
            play.assets().set_source(Source::embedded(&[]));
        }
        play.game.remove(play.level);
        play.game.load(&save).unwrap();
        assert!(play.instance().get("rock").is_some_and(|rock| play.game.contains(rock)));
        assert_eq!(play.frame(), [""; 0]);
        play.assets().set_source(project.source());
        wait_until(|| {
            assert_eq!(play.frame(), [""; 0]);
            !play.assets().is_loading()
        });
        assert_eq!(play.sizes(), [-1]);
        play.assets().set_blocking(true);
        assert_eq!((play.reload(&project, &rock(3)).len(), play.sizes()), (1, vec![3]));
    }
}

#[test]
fn a_save_made_just_before_a_restart_is_carried_out_restarts_when_it_is_loaded() {
    #[derive(Mangle, Default)]
    #[mangle(leaf, transient)]
    struct Slot(Option<Save>);
    #[system]
    fn restart_and_save(instance: &mut SceneInstance, mut cx: Context<Saver>) {
        instance.restart();
        cx.after_frame(|game| {
            game.extra_of_mut::<Slot>().unwrap().0 = Some(game.save()?);
            Ok(())
        });
    }
    #[derive(Schema)]
    #[mangle(types(Level, Rock), systems(restart_and_save), extra(Slot), plugins(AssetPlugin))]
    struct Saver;

    let project = Project::with(&[("a.ron", &rock(1))]);
    let mut game = Registry::<Saver>::default();
    *game.extra_of_mut().unwrap() = project.assets.clone();
    game.add(Level { instance: Some(SceneInstance::new("a.ron")) });
    game.process(0.0).unwrap();
    let (save, straight) = (game.extra_mut().0.take().unwrap(), game.save().unwrap());
    assert_ne!(save, straight);
    game.load(&save).unwrap();
    assert_eq!(game.save().unwrap(), straight);
}

#[test]
fn scenes_can_be_loaded_between_frames() {
    let project = Project::with(&[("a.ron", &rock(1)), ("b.ron", &rock(2))]);
    let mut play = Play::unwatched(&project);
    let load = |play: &mut Play| {
        SceneInstance::load_now(&mut play.game).unwrap();
        play.sizes()
    };
    assert!(play.instance().loaded().is_none());
    assert_eq!(load(&mut play), [1]);
    let named = play.instance().get("rock").unwrap();
    assert_eq!(play.instance().loaded().unwrap().rows(), [named]);

    play.chip();
    assert_eq!(load(&mut play), [-1]);
    play.instance().restart();
    assert_eq!(load(&mut play), [1]);
    play.instance().scene = "b.ron".into();
    assert_eq!(load(&mut play), [2]);

    let read = |_: &str| Ok::<_, std::io::Error>(rock(3).into_bytes());
    play.assets().insert("b.ron", mangle_core::Scene::read_with("b.ron", read).unwrap());
    assert_eq!(load(&mut play), [3]);
    play.chip();
    play.frame();
    assert_eq!(play.sizes(), [-3]);
}

#[test]
fn loading_scenes_without_the_plugin_is_an_error() {
    #[derive(Schema)]
    #[mangle(types(Rock))]
    struct Bare;

    let error = SceneInstance::load_now(&mut Registry::<Bare>::default()).unwrap_err();
    assert!(error.to_string().contains("AssetPlugin"));
}
