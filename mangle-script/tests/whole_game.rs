//! One game with scenes, transient rows, relations, delays, physics and scripts. A save and a load, a
//! snapshot and a restore, or a reordered schema, at any frame, changes nothing that follows.

use fastrand::Rng;
use mangle_assets::{AssetPlugin, Assets, SceneInstance, Source};
use mangle_core::prelude::*;
use mangle_core::{Save, Stores};
use mangle_physics::prelude::*;
use mangle_script::{Script, ScriptPlugin};
use serde::{Deserialize, Serialize};

const FRAMES: u64 = 90;

const FILES: &[(&str, &[u8])] = &[
    (
        "yard.ron",
        br#"(version: 1, objects: [
            (name: "post", object: Crate(transform: (position: (-60, 140))), children: [Spark()]),
            Crate(
                transform: (position: (20, 150)),
                joint: Some((kind: Rope(length: 90), other: "post")),
            ),
            (object: Frame(), children: [Bat(script: "bat.rhai")]),
            Level((scene: "shed.ron")),
        ])"#,
    ),
    ("shed.ron", br#"(version: 1, objects: [Crate(transform: (position: (90, 40))), Spark()])"#),
    (
        "cave.ron",
        br#"(version: 1, objects: [
            Bat(script: (file: "bat.rhai", state: (speed: 9))),
            (object: Spark(), children: [Spark()]),
            Crate(transform: (position: (0, 90))),
        ])"#,
    ),
    (
        "bat.rhai",
        br#"
            let state = #{ speed: 4.0, frames: 0, prey: () };

            fn start() { this.bites += 1000; }

            fn update(seconds) {
                state.frames += 1;
                this.transform.position.x += state.speed * seconds * random(-1.0, 2.0);
                if !state.prey.exists() { state.prey = first("Crate"); }
                if state.frames % 9 == 0 && state.prey.exists() {
                    state.prey.apply_impulse(vec2(random(-20.0, 20.0), 30.0));
                }
            }

            fn on_chime(chime) { this.bites += chime.strokes * state.frames; }
        "#,
    ),
];

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Level(SceneInstance);

#[derive(Mangle)]
#[mangle(transient)]
struct Backdrop(SceneInstance);

#[derive(Mangle, Clone, Serialize, Deserialize)]
#[serde(default)]
struct Crate {
    transform: Transform2d,
    body: Body2d,
    collider: Collider2d,
    joint: Option<Joint2d>,
    knocks: Knocks,
}

#[derive(Mangle, Clone, Debug, Default, Serialize, Deserialize)]
struct Knocks([u16; 3]);

impl Default for Crate {
    fn default() -> Self {
        Self {
            transform: Transform2d::IDENTITY,
            body: Body2d::dynamic(),
            collider: Collider2d::cuboid(vec2(24.0, 24.0)),
            joint: None,
            knocks: Knocks::default(),
        }
    }
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Bat {
    #[serde(default)]
    transform: Transform2d,
    #[serde(default)]
    bites: i64,
    script: Script,
}

/// A saved child of a crate, or of the transient ground.
#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Flag {
    transform: Transform2d,
}

#[derive(Mangle)]
#[mangle(transient)]
struct Ground {
    transform: Transform2d,
    body: Body2d,
    collider: Collider2d,
}

/// Fades when its timer is up.
#[derive(Mangle, Deserialize)]
#[mangle(transient)]
struct Spark {}

/// Holds a saved row in a scene.
#[derive(Mangle, Deserialize)]
#[mangle(transient)]
struct Frame {}

#[derive(Serialize, Deserialize)]
struct Chime {
    strokes: i64,
}

#[derive(Serialize, Deserialize)]
struct Burst;

struct Fade;

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
struct Session {
    seed: Seed,
    is_playing: bool,
    chimes: Chimes,
}

#[derive(Mangle, Clone, Debug, Default, Serialize, Deserialize)]
#[mangle(leaf)]
struct Seed(u64);

#[derive(Mangle, Clone, Debug, Default, Serialize, Deserialize)]
#[mangle(leaf)]
struct Chimes(Vec<i64>);

fn playing(is_playing: &bool) -> bool {
    *is_playing
}

#[system(stage = Init)]
fn set_up<R: Stores<Ground> + Stores<Flag> + Stores<Level> + Stores<Backdrop>>(mut cx: Context<R>) {
    let ground = cx.append_deferred(Ground {
        transform: Transform2d::IDENTITY,
        body: Body2d::fixed(),
        collider: Collider2d::cuboid(vec2(4000.0, 20.0)),
    });
    let flag = cx.append_deferred(Flag { transform: Transform2d::at(vec2(5.0, 50.0)) });
    cx.set_parent(flag, ground).unwrap();
    cx.append_deferred(Level(SceneInstance::new("yard.ron")));
    cx.append_deferred(Backdrop(SceneInstance::new("cave.ron")));
}

/// Stands for the player: what it does depends only on saved state.
#[system]
fn play<R: Stores<Crate> + Stores<Flag> + Stores<Spark>>(mut world: World<R>) {
    let session: &mut Session = world.extra_of_mut().unwrap();
    let mut random = Rng::with_seed(session.seed.0);
    session.seed.0 = random.u64(..);
    session.is_playing ^= random.u8(..12) == 0;
    let crates: Vec<_> = world.handles::<Crate>().collect();
    let (some, delay) = (random.choice(crates), random.f32() * 0.6);
    match (random.u8(..16), some) {
        (0 | 1, _) => {
            let transform = Transform2d::at(vec2(random.f32() * 160.0 - 80.0, 60.0));
            let tie = some.filter(|_| random.bool());
            let joint = tie.map(|other| Joint2d::rope(150.0).to_row(other, Vec2::ZERO));
            world.append_deferred(Crate { transform, joint, ..Crate::default() });
        }
        (2, Some(row)) => _ = world.post_to_after(row, delay, Burst),
        (3, Some(row)) => {
            let flag = world.append_deferred(Flag { transform: Transform2d::at(Vec2::Y) });
            world.set_parent(flag, row).unwrap();
        }
        (4 | 5, Some(row)) => {
            let spark = world.append_deferred(Spark {});
            world.set_parent(spark, row).unwrap();
            world.post_to_after(spark, delay, Fade);
        }
        (6 | 7, _) => _ = world.post_after(delay, Chime { strokes: random.i64(1..100) }),
        (8, _) if random.u8(..3) == 0 => {
            let level = world.handles::<Level>().find(|&row| world.parent(row).is_none());
            let instance = world.find::<&mut SceneInstance>(level.unwrap()).unwrap();
            instance.scene = random.choice(["yard.ron", "cave.ron"]).unwrap().into();
            instance.restart();
        }
        _ => {}
    }
}

#[system]
fn knock(#[event] collision: &Collision2d, knocks: &mut Knocks) {
    knocks.0[collision.phase as usize] += 1;
}

#[system]
fn burst<R: Schema>(#[event] _: &Burst, _: &Knocks, mut cx: Context<R>) {
    cx.drop_deferred(cx.handle());
}

#[system]
fn fade<R: Schema>(#[event] _: &Fade, _: Root, mut cx: Context<R>) {
    cx.drop_deferred(cx.handle());
}

#[system]
fn count_chime(#[event] chime: &Chime, #[extra] chimes: &mut Chimes) {
    chimes.0.push(chime.strokes);
}

macro_rules! schema {
    ($name:ident: $($types:ident),*) => {
        #[derive(Schema)]
        #[mangle(types($($types),*), extra(Session))]
        #[mangle(systems(set_up, play, knock, burst, fade, when(playing => count_chime)))]
        #[mangle(plugins(AssetPlugin, Physics2dPlugin, ScriptPlugin))]
        struct $name;
    };
}

schema!(Game: Level, Backdrop, Crate, Bat, Flag, Ground, Spark, Frame);
schema!(Reordered: Frame, Spark, Ground, Flag, Bat, Crate, Backdrop, Level);

trait Playable: Schema<Extra = Session> {}
impl<R: Schema<Extra = Session>> Playable for R {}

fn game<R: Playable>(seed: u64) -> Registry<R> {
    let mut game = Registry::<R>::default();
    game.extra_mut().seed = Seed(seed);
    let assets: &Assets = game.extra_of().unwrap();
    assets.set_blocking(true);
    assets.set_source(Source::embedded(FILES));
    game
}

/// Frames of uneven length, some with no fixed step and some with two.
fn step<R: Playable>(game: &mut Registry<R>, frame: u64) {
    game.process(0.004 + Rng::with_seed(frame).f32() * 0.03).unwrap();
    assert_eq!(game.iter::<&Script>().find_map(Script::error), None);
}

/// All that the player could see of saved rows, with no table numbers in it. Floats print exactly.
fn saved_state<R: Playable>(game: &Registry<R>) -> Vec<String> {
    let name = |row: AnyHandle| match (game.shape_of(row), game.is_transient(row)) {
        (None, _) => "nothing".to_owned(),
        (Some(shape), true) => shape.to_string(),
        (Some(shape), false) => format!("{shape}{}", format!("{row:?}").split(':').nth(1).unwrap()),
    };
    let describe = |row: AnyHandle| {
        let children = game.children(row).filter(|&child| !game.is_transient(child));
        let place = game.peek::<&Transform2d>(row).map(|it| (it.position, it.rotation, it.world()));
        let body = game.peek::<(&Body2d, &Knocks)>(row);
        let bat = game.peek::<(&i64, &Script)>(row);
        format!(
            "{} under {:?} over {:?}: {place:?} {:?} {:?} {:?}",
            name(row),
            game.parent(row).map(name),
            children.map(name).collect::<Vec<_>>(),
            body.map(|(body, knocks)| (body.velocity, body.angular_velocity, knocks)),
            game.peek::<&Joint2d>(row).map(|joint| (joint.other.map(name), joint.broken)),
            bat.map(|(bites, script)| (bites, script.get::<i64>("frames"))),
        )
    };
    let Session { seed, is_playing, chimes } = game.extra();
    let session = format!("{seed:?} {is_playing} {chimes:?} at {}", game.game_time());
    let rows = (game.handles::<Level>().map(AnyHandle::from))
        .chain(game.handles::<Crate>().map(AnyHandle::from))
        .chain(game.handles::<Bat>().map(AnyHandle::from))
        .chain(game.handles::<Flag>().map(AnyHandle::from));
    rows.map(describe).chain([session]).collect()
}

fn transient_counts<R: Playable>(game: &Registry<R>) -> [usize; 4] {
    [game.len::<Backdrop>(), game.len::<Ground>(), game.len::<Frame>(), game.len::<Spark>()]
}

/// The game as it goes when nothing disturbs it.
struct Straight {
    seed: u64,
    /// One for the end of each frame.
    saved: Vec<Vec<String>>,
    transient: Vec<[usize; 4]>,
}

impl Straight {
    fn play(seed: u64, mut after_frame: impl FnMut(&mut Registry<Game>, u64)) -> Self {
        let (mut game, mut saved, mut transient) = (game(seed), Vec::new(), Vec::new());
        for frame in 0..FRAMES {
            step(&mut game, frame);
            saved.push(saved_state(&game));
            transient.push(transient_counts(&game));
            after_frame(&mut game, frame);
        }
        Self { seed, saved, transient }
    }

    fn assert_at<R: Playable>(&self, game: &Registry<R>, frame: u64, story: &str) {
        let (seed, found, expected) = (self.seed, saved_state(game), &self.saved[frame as usize]);
        let difference = found.iter().zip(expected).find(|(found, expected)| found != expected);
        if let Some((found, expected)) = difference {
            panic!("seed {seed}, frame {frame}, {story}:\n   found {found}\nexpected {expected}");
        }
        // Sparks aren't saved, but all else that is transient comes from `Init` or from a scene.
        let counts = (transient_counts(game), self.transient[frame as usize]);
        assert_eq!(counts.0[..3], counts.1[..3], "seed {seed}, frame {frame}, {story}");
    }

    /// For a game that is as at the end of frame `from`.
    fn assert_goes_on<R: Playable>(&self, game: &mut Registry<R>, from: u64, story: &str) {
        let story = format!("{story} at frame {from}");
        self.assert_at(game, from, &story);
        for frame in from + 1..FRAMES.min(from + 25) {
            step(game, frame);
            self.assert_at(game, frame, &story);
        }
    }
}

/// Through its text, as a player's save goes.
fn save(game: &mut Registry<Game>) -> Save {
    ron::from_str(&ron::to_string(&game.save().unwrap()).unwrap()).unwrap()
}

const SEEDS: std::ops::Range<u64> = 4..8;

#[test]
fn the_game_uses_all_that_it_claims_to() {
    assert_eq!(game::<Reordered>(0).row_counts().next().unwrap().0.name(), "Frame");
    let mut all = String::new();
    for seed in SEEDS {
        let straight = Straight::play(seed, |_, _| ());
        assert!(straight.transient.iter().any(|counts| counts[3] > straight.transient[0][3]));
        all.extend(straight.saved.concat());
    }
    let signs = ["under Some(\"Ground\")", "under Some(\"Frame\")", "under Some(\"Backdrop\")"];
    for sign in signs.into_iter().chain(["over [\"Flag", "(\"nothing\"), true)", "Knocks([2, "]) {
        assert!(all.contains(sign), "{sign}");
    }
}

#[test]
fn a_load_or_a_restore_after_every_frame_changes_nothing() {
    for seed in SEEDS {
        let (straight, mut random) = (Straight::play(seed, |_, _| ()), Rng::with_seed(seed));
        Straight::play(seed, |game, frame| {
            straight.assert_at(game, frame, "after a load or a restore in every frame");
            assert_eq!(transient_counts(game), straight.transient[frame as usize]);
            if random.bool() {
                let save = save(game);
                game.load(&save).unwrap();
            } else {
                let snapshot = game.snapshot().unwrap();
                game.restore(&snapshot).unwrap();
            }
        });
    }
}

#[test]
fn going_back_to_any_frame_plays_the_same_again() {
    for seed in SEEDS {
        let (mut checkpoints, mut random) = (Vec::new(), Rng::with_seed(seed));
        let straight = Straight::play(seed, |_, _| ());
        Straight::play(seed, |game, frame| {
            checkpoints.push((frame, save(game), game.snapshot().unwrap()));
            if frame + 1 < FRAMES {
                return;
            }
            random.shuffle(&mut checkpoints);
            for (frame, save, snapshot) in &checkpoints[..6] {
                game.load(save).unwrap();
                straight.assert_goes_on(game, *frame, "loaded");
                game.restore(snapshot).unwrap();
                straight.assert_goes_on(game, *frame, "restored");
            }
        });
    }
}

#[test]
fn a_save_of_any_frame_plays_the_same_in_a_new_game_and_in_a_reordered_one() {
    for seed in SEEDS {
        let mut saves = Vec::new();
        let straight = Straight::play(seed, |game, frame| saves.push((frame, save(game))));
        Rng::with_seed(seed).shuffle(&mut saves);
        for (frame, save) in &saves[..6] {
            let (mut same, mut reordered) = (game::<Game>(99), game::<Reordered>(99));
            same.load(save).unwrap();
            straight.assert_goes_on(&mut same, *frame, "loaded in a new game");
            reordered.load(save).unwrap();
            straight.assert_goes_on(&mut reordered, *frame, "loaded with reordered types");
        }
    }
}
