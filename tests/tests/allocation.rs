//! Once a game has warmed up, a frame allocates nothing.

#![forbid(unsafe_code)]

use std::hint::black_box;
use std::ops::ControlFlow;

use allocation_counter::measure;
use mangle_core::prelude::*;

#[derive(Alias)]
struct Position(Vec2);

#[derive(Alias)]
struct Age(u32);

#[derive(Mangle)]
struct Spark {
    position: Position,
    age: Age,
}

#[derive(Mangle)]
struct Branch {
    position: Position,
    sparks: Vec<Spark>,
    next: Option<Box<Branch>>,
}

fn spark(age: u32) -> Spark {
    Spark { position: Position(Vec2::ZERO), age: Age(age) }
}

fn branch(depth: u32) -> Branch {
    let next = (depth > 1).then(|| Box::new(branch(depth - 1)));
    Branch { position: Position(Vec2::X), sparks: Vec::with_capacity(64), next }
}

/// Shows that the measured frames did each kind of work.
#[derive(Mangle, Default)]
struct Tally {
    fixed_steps: u32,
    posts: u32,
    emits: u32,
    added: u32,
    dropped: u32,
    detached: u32,
    walked: u32,
}

struct Posted([u64; 16]);
struct Emitted;

#[system(stage = FixedUpdate)]
fn step(#[extra] fixed_steps: &mut u32) {
    *fixed_steps += 1;
}

#[system]
fn drift(position: &mut Position, delta: Delta) {
    position.x += delta.seconds();
}

#[system]
fn grow_old(age: &mut Age) {
    *age += 1;
}

#[system]
fn inherit(position: &mut Position, #[owner] parent: &Position) {
    position.y = parent.x;
}

#[system]
fn shower(sparks: &mut Vec<Spark>, mut cx: Context<Game>) {
    sparks.extend((0..20).map(|_| spark(4)));
    cx.append_deferred(spark(0));
    black_box(cx.arena().alloc_slice_fill_copy(1000, 0_u32));
}

#[system]
fn expire(age: &Age, #[extra] detached: &mut u32, mut cx: Context<Game>) {
    if *age >= 5 {
        cx.detach();
        cx.post_to(cx.handle(), Posted([1; 16]));
        *detached += 1;
    }
}

#[system]
fn relay(#[event] posted: &Posted, mut world: World<Game>) -> SystemResult {
    world.extra_mut().tally.posts += posted.0[15] as u32;
    Ok(world.emit_to(AnyHandle::default(), Emitted)?)
}

#[system]
fn shout(mut it: Match<&Vec<Spark>, Game>) -> SystemResult {
    it.emit_to(it.handle(), Emitted)?;
    black_box(it.fields());
    Ok(())
}

#[system]
fn hear(#[event] _: &Emitted, _: &Position, #[extra] emits: &mut u32) {
    *emits += 1;
}

#[system]
fn arrive(#[event] _: &Added, _: &Age, #[extra] added: &mut u32) {
    *added += 1;
}

#[system]
fn leave(#[event] _: &Dropped, _: &Age, #[extra] dropped: &mut u32) {
    *dropped += 1;
}

#[system]
fn survey(mut world: World<Game>) {
    world.each::<&mut Position>(|position| position.y += 1.0);
    world.walk::<&Position>(|_, mut cx| {
        cx.extra_mut().tally.walked += 1;
        ControlFlow::Continue(())
    });
}

/// An iterator has room for a path through eleven containers, and allocates beyond that.
#[derive(Alias)]
struct Shallow(bool);

#[derive(Mangle)]
struct Session {
    shallow: Shallow,
    #[mangle(compose)]
    tally: Tally,
}

/// Its signature is bound on first use.
#[system(when = |shallow: &Shallow| shallow.0)]
fn survey_from_a_plugin(world: World<Plugin>) {
    black_box(world.iter::<(&Position, Option<&Age>)>().count());
}

#[derive(Schema)]
#[mangle(plugin, systems(survey_from_a_plugin))]
struct Plugin;

#[derive(Schema)]
#[mangle(types(Spark, Branch), extra(Session), plugins(Plugin))]
#[mangle(systems(step, drift, grow_old, inherit, shower, expire, shout, survey))]
#[mangle(systems(relay, hear, arrive, leave))]
struct Game;

fn play(registry: &mut Registry<Game>, frames: u32) {
    for _ in 0..frames {
        registry.process(2.0 / 60.0).unwrap();
        registry.emit(Emitted).unwrap();
        let visitor = registry.add(spark(0));
        registry.remove(visitor);
    }
}

fn check_steady_frames(tuned: bool, depth: u32) {
    // Each level is an `Option` and a `Box`.
    let shallow = Shallow(2 * depth <= 11);
    let mut registry = Registry::<Game>::new(Session { shallow, tally: Tally::default() });
    registry.set_tuned(tuned);
    let warm_up = measure(|| {
        registry.extend((0..3).map(|_| branch(depth)));
        play(&mut registry, 20);
    });
    assert!(warm_up.count_total > 0, "allocations are not being counted");

    registry.extra_mut().tally = Tally::default();
    assert_eq!(measure(|| play(&mut registry, 30)).count_total, 0);
    let Tally { fixed_steps, posts, emits, added, dropped, detached, walked } =
        registry.extra().tally;
    assert!(![fixed_steps, posts, emits, added, dropped, detached, walked].contains(&0));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    check_steady_frames(true, 5);
}

#[test]
fn nor_does_it_without_the_tuned_path() {
    check_steady_frames(false, 2);
}

#[test]
fn nor_does_it_with_parts_nested_deeply() {
    check_steady_frames(true, 20);
}

#[test]
fn a_game_driven_by_events_alone_reuses_its_scratch_too() {
    #[system]
    fn forward(#[event] _: &Emitted, mut cx: Context<Quiet>) {
        cx.post(Posted([0; 16]));
    }
    #[derive(Schema)]
    #[mangle(systems(forward))]
    struct Quiet;

    let mut registry = Registry::<Quiet>::default();
    let mut emit = |times| (0..times).for_each(|_| registry.emit(Emitted).unwrap());
    emit(3);
    assert_eq!(measure(|| emit(1000)).count_total, 0);
}

#[test]
fn nor_do_relations_scoped_events_and_change_detection() {
    /// Each frame, a new line of three takes the place of the last.
    #[system]
    fn bear(_: &Vec<Spark>, _: Root, mut cx: Context<Family>) {
        cx.children(cx.handle()).for_each(|child| _ = cx.drop_deferred(child));
        let mut parent = cx.handle();
        for age in 0..3 {
            let child = cx.append_deferred(spark(age));
            cx.set_parent(child, parent).unwrap();
            parent = child.into();
        }
        cx.post_down(cx.handle(), 0_u32);
    }
    #[system]
    fn call_out(mut it: Match<&Position, Family>) -> SystemResult {
        Ok(it.emit_up_from_here(0_u32)?)
    }
    #[system]
    fn pass_on(
        #[event] hops: &u32,
        _: &Position,
        #[extra] emits: &mut u32,
        mut cx: Context<Family>,
    ) {
        *emits += 1;
        _ = if *hops < 4 { cx.replace_event(hops + 1) } else { cx.stop_event() };
    }
    #[system]
    fn watch(#[changed] _: &Vec2, #[changed] _: &String, #[extra] walked: &mut u32) {
        *walked += 1;
    }
    #[system]
    fn wander(at: &mut Vec2, delta: Delta) {
        at.x += delta.seconds();
    }
    #[derive(Mangle)]
    struct Sign(Vec2, String);
    #[derive(Schema)]
    #[mangle(types(Spark, Branch, Sign), extra(Tally))]
    #[mangle(systems(bear, call_out, pass_on, wander, watch))]
    struct Family;

    let mut registry = Registry::<Family>::default();
    registry.extend((0..40).map(|_| branch(3)));
    registry.add(Sign(Vec2::ZERO, "this way".into()));
    let mut play = |frames| (0..frames).for_each(|_| registry.process(0.1).unwrap());
    play(5);
    assert_eq!(measure(|| play(20)).count_total, 0);
    assert_eq!((registry.parents().count(), registry.extra().walked), (120, 25));
    assert!(registry.extra().emits > 0);
}
