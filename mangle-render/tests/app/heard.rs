//! A game that writes down each event of the devices and the window.
#![allow(dead_code, reason = "each test program uses a part")]

use mangle_core::prelude::*;
use mangle_render::prelude::*;

#[derive(Mangle, Default)]
#[mangle(leaf)]
pub(crate) struct Heard {
    pub(crate) events: Vec<String>,
    pub(crate) refuses_to_close: bool,
    pub(crate) shutdowns: u32,
}

macro_rules! listener {
    ($($name:ident($event:ident: $type:ty) => ($($words:tt)*),)*) => {
        $(#[system]
        fn $name(#[event] $event: &$type, #[extra] heard: &mut Heard) {
            heard.events.push(format!($($words)*));
        })*

        #[derive(Schema)]
        #[mangle(systems($($name,)* close, shut_down), extra(Heard), plugins(RenderPlugin))]
        pub(crate) struct Listener;
    };
}

listener! {
    key_pressed(it: KeyPressed) => ("+{:?}", it.key),
    key_repeated(it: KeyRepeated) => ("*{:?}", it.key),
    key_released(it: KeyReleased) => ("-{:?}", it.key),
    typed(it: TextTyped) => ("{:?}", it.character),
    mouse_moved(it: MouseMoved) => ("to {} by {}", it.position, it.motion),
    mouse_pressed(it: MousePressed) => ("+{:?} at {}", it.button, it.world_position),
    mouse_released(it: MouseReleased) => ("-{:?} at {}", it.button, it.world_position),
    scrolled(it: MouseScrolled) => ("wheel {}", it.wheel),
    touched(it: FingerPressed) => ("+finger {} at {}", it.finger.id.0, it.finger.world_position),
    dragged(it: FingerMoved) => ("finger {} by {}", it.finger.id.0, it.motion),
    lifted(it: FingerReleased) => ("-finger {}", it.finger.id.0),
    connected(it: GamepadConnected) => ("+pad {}", it.gamepad.0),
    disconnected(it: GamepadDisconnected) => ("-pad {}", it.gamepad.0),
    pad_pressed(it: GamepadPressed) => ("{}: +{:?}", it.gamepad.0, it.button),
    pad_released(it: GamepadReleased) => ("{}: -{:?}", it.gamepad.0, it.button),
    pad_moved(it: GamepadMoved) => ("{}: {:?} {:.1}", it.gamepad.0, it.axis, it.value),
    resized(it: WindowResized) => ("size {} in {}", it.size, it.pixels),
    focused(it: WindowFocused) => ("focused {}", it.focused),
    minimized(it: WindowMinimized) => ("minimized {}", it.minimized),
}

#[system]
fn close(#[event] _: &CloseRequested, #[extra] heard: &mut Heard, #[extra] window: &mut Window) {
    heard.events.push("close".into());
    if heard.refuses_to_close {
        window.keep_open();
    }
}

#[system(stage = Shutdown)]
fn shut_down(#[extra] heard: &mut Heard) {
    heard.shutdowns += 1;
}

/// The events since the last call.
pub(crate) fn heard<R: Schema>(registry: &mut Registry<R>) -> Vec<String> {
    std::mem::take(&mut registry.extra_of_mut::<Heard>().unwrap().events)
}

#[derive(Mangle)]
pub(crate) struct Target(Transform2d, Sprite);

#[derive(Mangle)]
pub(crate) struct Eye(Transform2d, Camera2d);

/// A [`Listener`] with something to point at.
#[derive(Schema)]
#[mangle(types(Target, Eye), plugins(Listener))]
pub(crate) struct Range;

/// Where the target is in the world. It is 4 units wide.
pub(crate) const TARGET: Vec2 = vec2(1008.0, -494.0);

/// A red sprite on blue, which a camera shows 8 units wide around (16, 12) on the screen.
pub(crate) fn range() -> Registry<Range> {
    let mut registry = Registry::<Range>::default();
    registry.extra_of_mut::<Canvas>().unwrap().set_background(Color::hex(0x0000ff));
    let red = Image::from_fn(4, 4, |_, _| [255, 0, 0, 255]);
    let image = registry.extra_of::<Assets>().unwrap().insert("target", red);
    registry.add(Target(Transform2d::at(TARGET), Sprite::new(image)));
    registry.add(Eye(Transform2d::at(vec2(1000.0, -500.0)), Camera2d::default().with_zoom(2.0)));
    registry
}
