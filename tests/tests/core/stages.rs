//! Which stages run, and when.

use crate::support::*;

macro_rules! every_stage {
    ($($name:ident $stage:ident),*) => {
        $(#[system(stage = $stage)]
        fn $name(#[extra] log: &mut Log) {
            log.note(stringify!($stage));
        })*
        game!(systems($($name,)* quit));
    };
}

// Listed backwards, so that the order can only come from the stages.
every_stage!(
    post_shutdown PostShutdown, shutdown Shutdown, pre_shutdown PreShutdown, last Last,
    post_render PostRender, render Render, pre_render PreRender, post_update PostUpdate,
    update Update, post_fixed PostFixedUpdate, fixed FixedUpdate, pre_fixed PreFixedUpdate,
    pre_update PreUpdate, first First, post_init PostInit, init Init, pre_init PreInit
);

#[system]
fn quit(#[event] _: &Ping, mut cx: Context<Game>) {
    cx.exit();
}

const INIT: &str = "PreInit Init PostInit";
const EARLY: &str = "First PreUpdate";
const FIXED: &str = "PreFixedUpdate FixedUpdate PostFixedUpdate";
const LATE: &str = "Update PostUpdate PreRender Render PostRender Last";
const END: &str = "PreShutdown Shutdown PostShutdown";

#[test]
fn a_frame_runs_the_stages_in_order_and_init_only_the_first_time() {
    let mut registry = Registry::<Game>::default();
    registry.process(2.0 / 60.0).unwrap();
    assert_eq!(registry.extra_mut().take(), [INIT, EARLY, FIXED, FIXED, LATE].join(" "));
    assert_eq!(frame(&mut registry), [EARLY, LATE].join(" "));
}

#[test]
fn run_runs_one_stage_whether_or_not_a_frame_would() {
    let mut registry = Registry::<Game>::default();
    for stage in [Stage::Render, Stage::Init, Stage::Init, Stage::FixedUpdate, Stage::Shutdown] {
        registry.run(stage, 0.0).unwrap();
    }
    assert_eq!(registry.extra_mut().take(), "Render Init Init FixedUpdate Shutdown");
    assert!(registry.is_running());
}

#[test]
fn exit_finishes_the_frame_and_shuts_down_once() {
    let mut registry = Registry::<Game>::default();
    registry.emit(Ping).unwrap();
    assert_eq!(frame(&mut registry), [INIT, EARLY, LATE, END].join(" "));
    assert!(!registry.is_running());
    registry.shutdown().unwrap();
    assert_eq!(frame(&mut registry), "");
}

#[test]
fn shutdown_can_be_called_without_exit() {
    let mut registry = Registry::<Game>::default();
    frame(&mut registry);
    registry.shutdown().unwrap();
    registry.shutdown().unwrap();
    assert_eq!(frame(&mut registry), END);
}

#[test]
fn dropping_a_registry_runs_no_system() {
    #[derive(Mangle)]
    struct Witness(std::rc::Rc<std::cell::Cell<u8>>);
    #[system(stage = Shutdown)]
    fn on_shutdown(#[extra] witness: &Witness) {
        witness.0.set(1);
    }
    #[system]
    fn on_dropped(#[event] _: &Dropped, _: &Id, #[extra] witness: &Witness) {
        witness.0.set(2);
    }
    #[derive(Schema)]
    #[mangle(types(Thing), systems(on_shutdown, on_dropped), extra(Witness))]
    struct Game;

    let seen = std::rc::Rc::default();
    let mut registry = Registry::<Game>::new(Witness(std::rc::Rc::clone(&seen)));
    registry.add(thing(1));
    drop(registry);
    assert_eq!(seen.get(), 0);
}

#[test]
fn the_default_stage_is_update() {
    game!(types(Thing), systems(note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    registry.run(Stage::Update, 0.0).unwrap();
    assert_eq!(registry.extra_mut().take(), "1");
}

#[test]
fn an_init_or_shutdown_stage_that_fails_is_not_begun_again() {
    #[system(stage = Init)]
    fn bad_start() -> Result<(), &'static str> {
        Err("no")
    }
    #[system(stage = Shutdown)]
    fn bad_end() -> Result<(), &'static str> {
        Err("no")
    }
    game!(systems(pre_init, bad_start, post_init, update, pre_shutdown, bad_end, post_shutdown));

    let mut registry = Registry::<Game>::default();
    registry.process(0.0).unwrap_err();
    assert_eq!(frame(&mut registry), "PreInit PostInit Update");
    registry.shutdown().unwrap_err();
    registry.shutdown().unwrap();
    assert_eq!(frame(&mut registry), "PreShutdown PostShutdown");
}
