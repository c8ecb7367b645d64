//! Fixed steps: how many a frame runs, and which of them sees each piece of input.

use std::collections::VecDeque;

use crate::support::*;

const PAD: GamepadId = GamepadId(0);

/// What one system saw. Each array is for a key, a mouse button and a gamepad's button.
#[derive(Clone, Debug, Default, PartialEq)]
struct Sight {
    pressed: [bool; 3],
    released: [bool; 3],
    held: [bool; 3],
    text: String,
    wheel: f32,
    motion: f32,
}

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Seen {
    /// By `PreFixedUpdate`, `FixedUpdate` and `PostFixedUpdate`.
    steps: [Vec<Sight>; 3],
    /// By `PreUpdate`, `Update` and `Last`.
    frames: [Vec<Sight>; 3],
}

fn look(keys: &Keys, mouse: &Mouse, gamepads: &Gamepads) -> Sight {
    let (key, left, south) = (Key::A, MouseButton::Left, GamepadButton::South);
    let pad = gamepads.first().unwrap();
    Sight {
        pressed: [keys.just_pressed(key), mouse.just_pressed(left), pad.just_pressed(south)],
        released: [keys.just_released(key), mouse.just_released(left), pad.just_released(south)],
        held: [keys.is_held(key), mouse.is_held(left), pad.is_held(south)],
        text: keys.text().into(),
        wheel: mouse.wheel().y,
        motion: mouse.motion().x,
    }
}

macro_rules! watchers {
    ($($name:ident: $stage:ident => $list:ident[$index:literal],)*) => {
        $(#[system(stage = $stage)]
        fn $name(
            #[extra] keys: &Keys,
            #[extra] mouse: &Mouse,
            #[extra] gamepads: &Gamepads,
            #[extra] seen: &mut Seen,
        ) {
            seen.$list[$index].push(look(keys, mouse, gamepads));
        })*

        #[derive(Schema)]
        #[mangle(systems($($name),*), extra(Seen), plugins(RenderPlugin))]
        struct Watcher;
    };
}

watchers! {
    before_step: PreFixedUpdate => steps[0],
    in_step: FixedUpdate => steps[1],
    after_step: PostFixedUpdate => steps[2],
    early: PreUpdate => frames[0],
    in_frame: Update => frames[1],
    late: Last => frames[2],
}

fn watcher() -> Registry<Watcher> {
    let mut registry = Registry::<Watcher>::default();
    registry.extra_of_mut::<Gamepads>().unwrap().connect("Test");
    registry.extra_of_mut::<Mouse>().unwrap().move_to(Vec2::ZERO);
    registry
}

fn set(registry: &mut Registry<Watcher>, device: usize, down: bool) {
    let south = GamepadButton::South;
    match (device, down) {
        (0, true) => registry.extra_of_mut::<Keys>().unwrap().press(Key::A),
        (0, false) => registry.extra_of_mut::<Keys>().unwrap().release(Key::A),
        (1, true) => registry.extra_of_mut::<Mouse>().unwrap().press(MouseButton::Left),
        (1, false) => registry.extra_of_mut::<Mouse>().unwrap().release(MouseButton::Left),
        (_, true) => registry.extra_of_mut::<Gamepads>().unwrap().press(PAD, south),
        (_, false) => registry.extra_of_mut::<Gamepads>().unwrap().release(PAD, south),
    }
}

/// What the frame saw, and what each of its steps did. Stages of one kind must agree.
fn sights(registry: &mut Registry<Watcher>) -> (Sight, Vec<Sight>) {
    let Seen { steps: [steps, b, c], frames: [mut frames, e, f] } =
        std::mem::take(registry.extra_mut());
    assert!(steps == b && b == c && frames == e && e == f, "the stages disagree");
    (frames.pop().unwrap(), steps)
}

/// Plays frames of so many taps and so many seconds, and gives for each which steps saw a tap.
fn play(frames: &[(usize, f32)]) -> Vec<String> {
    let mut registry = watcher();
    let mut runner = start(&mut registry);
    let play_one = |&(taps, seconds): &(usize, f32)| {
        for down in [true, false].repeat(taps) {
            (0..3).for_each(|device| set(runner.registry_mut(), device, down));
        }
        runner.step(seconds).unwrap();
        let (frame, steps) = sights(runner.registry_mut());
        assert_eq!(frame.pressed, [taps > 0; 3]);
        let mark = |step: &Sight| {
            assert_eq!([step.pressed, step.released], [[step.pressed[0]; 3]; 2]);
            if step.pressed[0] { 'x' } else { '.' }
        };
        steps.iter().map(mark).collect()
    };
    frames.iter().map(play_one).collect()
}

#[test]
fn one_step_sees_a_tap_in_a_frame_of_no_step_of_one_or_of_three() {
    assert_eq!(play(&[(1, 0.0), (0, 0.0), (0, STEP), (0, STEP)]), ["", "", "x", "."]);
    assert_eq!(play(&[(1, STEP), (0, STEP)]), ["x", "."]);
    assert_eq!(play(&[(1, 3.0 * STEP), (0, STEP)]), ["x..", "."]);
}

#[test]
fn two_taps_between_steps_are_two_taps() {
    assert_eq!(play(&[(1, 0.0), (1, 0.0), (0, 3.0 * STEP)]), ["", "", "xx."]);
    assert_eq!(play(&[(2, STEP), (0, STEP), (0, STEP)]), ["x", "x", "."]);
}

#[test]
fn an_hour_is_eight_steps_and_leaves_no_debt() {
    let frames = play(&[(1, 3600.0), (0, STEP), (1, STEP)]);
    assert_eq!(frames, ["x.......", ".", "x"]);
}

#[test]
fn steps_slower_than_their_period_never_pile_up() {
    // Each step costs three periods, and that is how long the next frame then is.
    let mut registry = watcher();
    let mut runner = start(&mut registry);
    let mut count = 1;
    let counts = [(); 6].map(|()| {
        [true, false].into_iter().for_each(|down| set(runner.registry_mut(), 0, down));
        runner.step(3.0 * STEP * count as f32).unwrap();
        let (_, steps) = sights(runner.registry_mut());
        assert_eq!(steps.iter().filter(|step| step.pressed[0]).count(), 1);
        count = steps.len();
        count
    });
    assert_eq!(counts, [3, 8, 8, 8, 8, 8]);
}

#[test]
fn at_most_eight_taps_wait_for_a_step() {
    assert_eq!(play(&[(500, 0.0), (0, 8.0 * STEP), (0, STEP)]), ["", "xxxxxxxx", "."]);
}

#[test]
fn steps_see_what_frames_see_once_and_in_order() {
    for seed in 0..20 {
        let (mut registry, mut random) = (watcher(), fastrand::Rng::with_seed(seed));
        let (mut held, mut step_held, mut x) = ([false; 3], [false; 3], 0.0);
        let (mut owed, mut waiting) = (Sight::default(), [(); 3].map(|()| VecDeque::new()));
        for _ in 0..200 {
            let mut expected = Sight::default();
            for _ in 0..random.usize(..5) {
                let (device, down) = (random.usize(..3), random.bool());
                set(&mut registry, device, down);
                if std::mem::replace(&mut held[device], down) != down {
                    (if down { &mut expected.pressed } else { &mut expected.released })[device] =
                        true;
                    waiting[device].push_back(down);
                }
            }
            let (letter, amount) = (random.alphabetic().to_string(), f32::from(random.i8(..)));
            x += amount;
            registry.extra_of_mut::<Keys>().unwrap().type_text(&letter);
            let mouse = registry.extra_of_mut::<Mouse>().unwrap();
            mouse.scroll(Vec2::Y * amount);
            mouse.move_to(Vec2::X * x);
            for sight in [&mut expected, &mut owed] {
                sight.text += &letter;
                sight.wheel += amount;
                sight.motion += amount;
            }

            let count = random.choice([0, 0, 1, 3]).unwrap();
            registry.process(STEP * count as f32).unwrap();
            let (frame, steps) = sights(&mut registry);
            assert_eq!((frame, steps.len()), (Sight { held, ..expected }, count), "seed {seed}");
            for step in steps {
                let mut expected = std::mem::take(&mut owed);
                for (device, waiting) in waiting.iter_mut().enumerate() {
                    for down in waiting.drain(..waiting.len().min(2)) {
                        (if down { &mut expected.pressed } else { &mut expected.released })
                            [device] = true;
                        step_held[device] = down;
                    }
                }
                assert_eq!(step, Sight { held: step_held, ..expected }, "seed {seed}");
            }
        }
    }
}

#[test]
fn steady_input_allocates_nothing() {
    let mut registry = Registry::<RenderPlugin>::default();
    registry.extra_of_mut::<Gamepads>().unwrap().connect("Test");
    let mut runner = start(&mut registry);
    let mut play = || {
        for round in [0.0, 1.0, 3.0, 1.0] {
            runner.simulate(WindowSignal::CursorMoved(Vec2::splat(round)));
            let keys = runner.registry_mut().extra_of_mut::<Keys>().unwrap();
            keys.press(Key::A);
            keys.type_text("a");
            keys.release(Key::A);
            let gamepads = runner.registry_mut().extra_of_mut::<Gamepads>().unwrap();
            gamepads.set_axis(PAD, GamepadAxis::LeftTrigger, round);
            runner.registry_mut().extra_of_mut::<Window>().unwrap().set_title("Same");
            runner.step(STEP * round).unwrap();
        }
    };
    (0..2).for_each(|_| play());
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn no_step_sees_what_was_pressed_in_a_pause() {
    let mut registry = watcher();
    let mut runner = start(&mut registry);
    runner.registry_mut().set_paused(true);
    for down in [true, false, true] {
        (0..3).for_each(|device| set(runner.registry_mut(), device, down));
    }
    runner.registry_mut().extra_of_mut::<Mouse>().unwrap().move_to(Vec2::X);
    runner.step(STEP).unwrap();
    let Seen { steps, frames: [.., late] } = std::mem::take(runner.registry_mut().extra_mut());
    assert!(steps[1].is_empty() && late[0].pressed == [true; 3]);

    runner.registry_mut().set_paused(false);
    runner.step(STEP).unwrap();
    assert_eq!(sights(runner.registry_mut()).1, [Sight { held: [true; 3], ..Sight::default() }]);
}
