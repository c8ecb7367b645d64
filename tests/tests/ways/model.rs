//! The game as plain `Vec`s of rows, compared with a registry in every way.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mangle_core::prelude::*;
use mangle_core::tuning::{Choice, Tuning};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRng};

use crate::game::*;
use crate::{FUSED, TUNINGS, has_lanes};

const SECONDS: f32 = 0.1;

/// Makes rows, with a few NaNs, infinities, denormals and zeros of both signs among their numbers.
struct Maker(TestRng);

impl Maker {
    fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    fn number(&mut self) -> f32 {
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.0, 1e-40, f32::MAX];
        let plain = self.0.random_range(-30.0..30.0);
        odd.get(self.0.random_range(0..200)).copied().unwrap_or(plain)
    }

    fn numbers<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.number())
    }

    fn body(&mut self) -> Body {
        Body { place: Place(self.numbers().into()), speed: Speed(self.numbers().into()) }
    }

    fn ball(&mut self) -> Ball {
        let mood = Mood([Temper::Calm, Temper::Cross, Temper::Wild][self.0.random_range(0..3)]);
        let fuse = Fuse(self.0.random_range(100..2000));
        Ball { body: self.body(), heat: Heat(self.number()), mood, fuse }
    }

    fn twin(&mut self) -> Twin {
        let Ball { body: Body { place, speed }, heat, mood, fuse } = self.ball();
        Twin { fuse, name: fuse.0.to_string(), mood, speed, heat, place }
    }

    fn drone(&mut self) -> Drone {
        Drone {
            body: self.body(),
            goal: self.0.random_bool(0.5).then(|| Goal(self.numbers().into())),
            heat: self.0.random_bool(0.5).then(|| Heat(self.number())),
            frozen: self.0.random_bool(0.3).then_some(Frozen),
            mass: Mass(self.number().into()),
            orbit: Orbit(Vec3::from(self.numbers()).into()),
        }
    }

    fn sign(&mut self) -> Sign {
        let (size, offset) = (self.numbers().into(), self.numbers().into());
        let [now, before] = [(); 2].map(|()| Mat4::from_cols_array(&self.numbers()));
        Sign {
            label: Label { text: "near by", is_shown: self.0.random(), size, turn: 7, offset },
            pose: Pose { now, before },
            tint: Tint(self.0.random()),
            steps: Steps(self.0.random()),
            colour: Colour(self.numbers().into()),
            goal: Goal(self.numbers().into()),
            tally: Tally { seen: Cell::new(0), limit: self.number() },
            heat: Heat(self.number()),
            sparks: (0..self.0.random_range(0..3))
                .map(|_| Spark { heat: Heat(self.number()) })
                .collect(),
        }
    }
}

#[derive(Clone)]
struct Model {
    balls: Vec<Ball>,
    twins: Vec<Twin>,
    drones: Vec<Drone>,
    signs: Vec<Sign>,
    weather: Weather,
}

/// The fields that a ball and a twin have in common.
type Fields<'a> = (&'a mut Vec3, &'a mut Vec3, &'a mut f32, &'a mut Temper, &'a mut u32);

fn fields_of(Ball { body, heat, mood, fuse }: &mut Ball) -> Fields<'_> {
    (&mut body.place, &mut body.speed, heat, mood, fuse)
}

/// The wind, and the wind if there is a storm.
fn wind_of(weather: &Weather) -> (Option<&Vec2>, Option<&Vec2>) {
    let wind = weather.wind.as_deref();
    (wind, wind.filter(|_| weather.stormy.is_some_and(|stormy| *stormy)))
}

/// How many of the systems in `Update` match a ball.
const BALL_SYSTEMS: usize = 6;

/// Runs one of those systems.
fn run_on_ball(
    system: usize,
    (place, speed, heat, mood, fuse): &mut Fields<'_>,
    is_live: bool,
    weather: &Weather,
) {
    let (delta, (wind, storm)) = (Delta::from_seconds(SECONDS), wind_of(weather));
    match system {
        0 => fall(speed, None, Without::default(), delta),
        1 => storm.into_iter().for_each(|wind| toss(speed, wind)),
        2 => fly(place, speed, weather, delta),
        3 => burn(fuse, speed),
        4 if is_live => brood(mood, speed, heat, Live),
        4 => {}
        _ => cool(heat, None, wind),
    }
}

/// Runs a frame on a ball. Returns whether the row stays.
fn update_ball(mut fields: Fields<'_>, weather: &Weather) -> bool {
    let is_live = !is_culled(*fields.4);
    (0..BALL_SYSTEMS).for_each(|system| run_on_ball(system, &mut fields, is_live, weather));
    is_live
}

impl Model {
    fn new(seed: u8, [balls, twins, drones, signs]: [usize; 4]) -> Self {
        let mut maker = Maker::new(seed);
        Self {
            balls: (0..balls).map(|_| maker.ball()).collect(),
            twins: (0..twins).map(|_| maker.twin()).collect(),
            drones: (0..drones).map(|_| maker.drone()).collect(),
            signs: (0..signs).map(|_| maker.sign()).collect(),
            weather: Weather::default(),
        }
    }

    fn registry(&self, tuning: Tuning) -> Registry<Game> {
        let mut registry = Registry::<Game>::new(self.weather.clone());
        registry.set_tuned(tuning);
        registry.extend(self.balls.clone());
        registry.extend(self.twins.clone());
        registry.extend(self.drones.clone());
        registry.extend(self.signs.clone());
        registry
    }

    fn process(&mut self) {
        let weather = &self.weather;
        let (delta, (wind, storm)) = (Delta::from_seconds(SECONDS), wind_of(weather));
        self.balls.retain_mut(|ball| update_ball(fields_of(ball), weather));
        self.twins.retain_mut(|Twin { place, speed, heat, mood, fuse, .. }| {
            update_ball((place, speed, heat, mood, fuse), weather)
        });
        for Drone { body: Body { place, speed }, goal, heat, frozen, mass, orbit } in
            &mut self.drones
        {
            if frozen.is_none() {
                fall(speed, Some(mass), Without::default(), delta);
            }
            storm.into_iter().for_each(|wind| toss(speed, wind));
            goal.iter().for_each(|goal| seek(place, speed, goal));
            fly(place, speed, weather, delta);
            circle(orbit, mass, goal);
            heat.iter_mut().for_each(|heat| cool(heat, None, wind));
        }
        for Sign { label, pose, tint, steps, colour, goal, tally, heat, sparks } in &mut self.signs
        {
            relabel(label, goal, tint, steps);
            paint(colour, pose, label);
            cool(heat, None, wind);
            sparks.iter_mut().for_each(|spark| cool(&mut spark.heat, Some(goal), wind));
            count(tally, heat);
        }
    }

    fn emit(&mut self, blast: &Blast) {
        for Ball { body, heat, .. } in &mut self.balls {
            feel(blast, &body.place, &mut body.speed, Some(heat));
        }
        for Twin { place, speed, heat, .. } in &mut self.twins {
            feel(blast, place, speed, Some(heat));
        }
        for Drone { body, heat, .. } in &mut self.drones {
            feel(blast, &body.place, &mut body.speed, heat.as_deref_mut());
        }
    }

    fn of(registry: &mut Registry<Game>) -> Self {
        fn rows<T: mangle_core::Structure + Clone>(registry: &mut Registry<Game>) -> Vec<T>
        where
            Game: Stores<T>,
        {
            let handles: Vec<_> = registry.handles::<T>().collect();
            handles
                .into_iter()
                .map(|row| registry.with_mut(row, |row| row.clone()).unwrap())
                .collect()
        }
        Self {
            balls: rows(registry),
            twins: rows(registry),
            drones: rows(registry),
            signs: rows(registry),
            weather: registry.extra().clone(),
        }
    }

    /// Every row as text, in which each number has all its bits. Only the NaNs look alike, since
    /// Rust leaves their bits open. Dropping a row reorders the others, so the lines are sorted.
    fn lines(&self) -> Vec<String> {
        let mut lines =
            [lines(&self.balls), lines(&self.twins), lines(&self.drones), lines(&self.signs)]
                .concat();
        lines.sort();
        lines
    }
}

fn lines(rows: &[impl Debug]) -> Vec<String> {
    rows.iter().map(|row| format!("{row:?}")).collect()
}

#[track_caller]
fn assert_same(found: &[String], expected: &[String], tuning: Tuning) {
    let difference = found.iter().zip(expected).find(|(found, expected)| found != expected);
    assert_eq!((difference, found.len()), (None, expected.len()), "{tuning:?}");
}

/// Plays a frame for each weather, with a blast after each.
fn compare(start: &Model, weathers: &[Weather], tunings: &[Tuning]) {
    let blast = || Blast { centre: vec3(1.0, 2.0, 3.0), radius: 25.0 };
    let mut model = start.clone();
    for weather in weathers {
        model.weather = weather.clone();
        model.process();
        model.emit(&blast());
    }
    let expected = model.lines();
    for &tuning in tunings {
        let mut registry = start.registry(tuning);
        for (frame, weather) in weathers.iter().enumerate() {
            *registry.extra_mut() = weather.clone();
            registry.set_timed(frame % 3 == 2);
            registry.process(SECONDS).unwrap();
            registry.emit(blast()).unwrap();
        }
        assert_same(&Model::of(&mut registry).lines(), &expected, tuning);
    }
}

fn storm() -> Weather {
    Weather { wind: Some(Wind(vec2(0.5, -0.25))), stormy: Some(Stormy(true)), floor: -20.0 }
}

fn weathers() -> impl Strategy<Value = Vec<Weather>> {
    let weather = (proptest::option::weighted(0.8, -2.0..2.0_f32), any::<bool>(), -20.0..0.0_f32);
    let weather = weather.prop_map(|(wind, stormy, floor)| Weather {
        wind: wind.map(|x| Wind(vec2(x, 1.0))),
        stormy: Some(Stormy(stormy)),
        floor,
    });
    proptest::collection::vec(weather.no_shrink(), 1..5)
}

impl Debug for Weather {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (self.wind, self.stormy, self.floor).fmt(out)
    }
}

/// Around the lengths at which a table becomes large, and a stride and a block end.
fn row_counts() -> impl Strategy<Value = usize> {
    prop_oneof![0..3_usize, 62..67_usize, 94..99_usize, 64..300_usize, 510..515_usize]
}

/// The same cases in every run. Valgrind runs far fewer, as does a build with no lanes.
fn config() -> Config {
    let is_slow = cfg!(debug_assertions)
        || std::env::var("LD_PRELOAD").is_ok_and(|it| it.contains("valgrind"));
    let cases = if is_slow { 3 } else { 60 };
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    #[cfg_attr(miri, ignore = "too slow; a small case stands in")]
    fn every_way_gives_the_rows_of_the_model(
        seed: u8,
        rows in [row_counts(), row_counts(), row_counts(), row_counts()],
        weathers in weathers(),
    ) {
        compare(&Model::new(seed, rows), &weathers, &TUNINGS);
    }

    #[test]
    #[cfg_attr(miri, ignore = "too slow; a small case stands in")]
    fn a_panic_leaves_each_row_after_some_of_its_systems(seed: u8, rows in 64..700_usize, at: prop::sample::Index) {
        compare_panic(seed, rows, at.index(rows), &TUNINGS);
    }
}

#[test]
fn one_small_case_of_each_kind_agrees() {
    let tunings = [crate::LANES, Tuning { threads: Choice::Always, ..FUSED }];
    compare(&Model::new(1, [65; 4]), &[storm()], &tunings);
    compare_panic(1, 70, 40, &tunings);
}

/// The tuner changes its mind, and tries ways on slices, over a few dozen frames.
#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn the_rows_are_right_throughout_the_trials() {
    compare(&Model::new(2, [600, 130, 300, 70]), &vec![storm(); 70], &[Tuning::ON]);
}

/// A ball after none of its systems, after the first, and so on, up to the panic if there is one.
fn stages_of(mut ball: Ball, weather: &Weather) -> Vec<String> {
    let (is_live, mut stages) = (!is_culled(*ball.fuse), vec![format!("{ball:?}")]);
    for system in 0..BALL_SYSTEMS {
        let run = || run_on_ball(system, &mut fields_of(&mut ball), is_live, weather);
        let outcome = catch_unwind(AssertUnwindSafe(run));
        stages.push(format!("{ball:?}"));
        if outcome.is_err() {
            break;
        }
    }
    stages
}

/// The row that panics keeps the write that came before the panic. The rows before it have been
/// through `burn`, and on one thread no later row has.
fn compare_panic(seed: u8, rows: usize, at: usize, tunings: &[Tuning]) {
    const AFTER_BURN: usize = 4;
    let mut start = Model { weather: storm(), ..Model::new(seed, [rows, 0, 0, 0]) };
    start.balls[at].fuse = Fuse(0);
    let stages: Vec<_> =
        start.balls.iter().map(|ball| stages_of(ball.clone(), &start.weather)).collect();
    for &tuning in tunings {
        let mut registry = start.registry(tuning);
        let panic = catch_unwind(AssertUnwindSafe(|| registry.process(SECONDS))).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"burnt"));
        for (row, (found, stages)) in
            lines(&Model::of(&mut registry).balls).iter().zip(&stages).enumerate()
        {
            let allowed = match row.cmp(&at) {
                std::cmp::Ordering::Greater if tuning.threads == Choice::Never => {
                    &stages[..AFTER_BURN]
                }
                std::cmp::Ordering::Greater => stages,
                _ => &stages[AFTER_BURN..],
            };
            assert!(allowed.contains(found), "row {row} is {found}, with {tuning:?}");
        }

        registry.each::<&mut Fuse>(|fuse| *fuse = 5);
        registry.run(Stage::First, 0.0).unwrap();
        let mut model = Model::of(&mut registry);
        model.process();
        registry.process(SECONDS).unwrap();
        assert_same(&Model::of(&mut registry).lines(), &model.lines(), tuning);
    }
}

/// Without this, the tests above could pass with no way but the plain one.
#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn the_game_uses_every_way_that_the_build_has() {
    let start = Model { weather: storm(), ..Model::new(1, [100; 4]) };
    let refused = |tuning, pick: fn(&mangle_core::inspect::Ways) -> bool| {
        let mut registry = start.registry(tuning);
        registry.process(SECONDS).unwrap();
        let each = registry.systems().flat_map(|system| {
            let refused = system.ways().filter(|(_, ways)| !pick(ways));
            refused.map(move |(shape, _)| format!("{} {shape}", system.name()))
        });
        each.filter(|line| !line.starts_with("cull")).collect::<Vec<_>>()
    };
    let unthreaded = ["count Sign", "feel Ball", "feel Twin", "feel Drone"];
    assert_eq!(refused(crate::THREADS, |ways| ways.threads.is_ok()), unthreaded);
    assert_eq!(refused(crate::LANES, |ways| ways.lanes.is_ok()).is_empty(), has_lanes());
    if has_lanes() {
        let unfused = [&["cool Drone", "cool Sign"][..], &unthreaded].concat();
        assert_eq!(refused(FUSED, |ways| ways.fusion.is_ok()), unfused);
    }
}
