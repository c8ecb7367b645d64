//! A window, input, sound, and 2D and 3D drawing on OpenGL for Mangle.
//!
//! List [`RenderPlugin`] among a schema's plugins. Any struct with a [`Transform2d`] and a
//! [`Sprite`], a shape, a text or a map is then drawn, be it a row or a part of one. An [`App`] runs
//! the registry in a window, or headless with the same pictures.
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_render::prelude::*;
//!
//! #[derive(Mangle)]
//! struct Player {
//!     transform: Transform2d,
//!     look: Circle,
//! }
//!
//! #[system]
//! fn walk(transform: &mut Transform2d, #[extra] keys: &Keys, delta: Delta) {
//!     transform.position.x += keys.axis(Key::Left, Key::Right) * 300.0 * delta.seconds();
//! }
//!
//! #[derive(Schema)]
//! #[mangle(types(Player), systems(walk), plugins(RenderPlugin))]
//! struct Game;
//!
//! fn main() -> Result<(), mangle_render::Error> {
//!     let options = CommandLine::new("A disc that walks.").parse();
//! #   let mut options = options;
//! #   options.headless = true;
//! #   options.frames = Some(2);
//!     let mut registry = Registry::<Game>::default();
//!     let look = Circle::new(20.0, Color::hex(0x4fd6ff));
//!     registry.add(Player { transform: Transform2d::IDENTITY, look });
//!     App::new("Walk").options(options).run(&mut registry)
//! }
//! ```
//!
//! # Features
//!
//! | Feature | Default | Gives | Needs to build |
//! | --- | --- | --- | --- |
//! | `window` | yes | a window and gamepads on the desktop, where otherwise only headless runs work | cmake and, on Linux, the X11 and udev headers |
//! | `wayland` | no | on Linux, a Wayland window where there is a compositor | the Wayland and xkbcommon headers |
//! | `hot-reload` | yes | assets that reload when their files change | |
//! | `tiled` | yes | maps from Tiled's files | |
//! | `ldtk` | yes | maps from LDtk's projects | |
//! | `aseprite` | yes | sprites and clips from Aseprite's files | |
//! | `image-formats` | yes | BMP, GIF, TGA and WebP, beside PNG and JPEG | |
//! | `ktx2` | no | KTX2 textures | |
//! | `3d` | no | meshes, lights, glTF models, terrain and water | |
//! | `draco` | no | glTF meshes that Draco has compressed | |
//! | `fbx`, `obj` | no | models from FBX and OBJ files | a C compiler, which for a browser is clang |
//! | `sound` | no | effects and music | |
//! | `scene` | no | its types in scenes and saves, scenes as assets, and the settings file | |

#[macro_use]
mod base;

mod actions;
mod app;
mod canvas;
mod d2;
#[cfg(feature = "3d")]
mod d3;
mod gpu;
mod input;
mod overlay;
mod particles;
mod platform;
mod plugin;
mod renderer;
mod shaders;
mod sound;
mod window;

// The derives' output names the crate.
extern crate self as mangle_render;

/// The items that the derives' output refers to. They may change at any time.
#[doc(hidden)]
pub mod __private {
    pub use mangle_core::{self as core, Provides};

    pub use crate::actions::bind::sealed::ButtonAction;
    pub use crate::actions::{ActionInfo, Builder, SharedActionsPlugin};
    pub use crate::shaders::frame::{Recorded, ShaderInfo, ShaderSource, record};
    pub use crate::shaders::parameter::Parameter;
}

pub use mangle_assets::{self as assets, Asset, Assets};
pub use mangle_render_derive::Action;
pub use mangle_transform::{
    Hierarchy, Inherit, Placement2d, Transform2d, follow_owner_2d, follow_parents_2d,
};
pub use mangle_tween as tweens;

pub use crate::actions::{
    Action, ActionPressed, ActionReleased, ActionState, Actions, ActionsPlugin, Binding, Bindings,
    DeviceClass, PlayerActions, PlayerActionsMut, Rebound, Slot, bind,
};
pub use crate::app::command_line::CommandLine;
pub use crate::app::options::Options;
#[cfg(feature = "scene")]
pub use crate::app::settings::SettingsFile;
#[doc(hidden)]
pub use crate::app::tool_events::{OpeningSettings, Restarted, Restarting};
pub use crate::app::{App, Runner};
pub use crate::base::{Anchor, Blend, Color, Error, Filter, Image, Rect, Region};
pub use crate::canvas::painter::{GlFunctions, GlPainter};
pub use crate::canvas::picking::Footprint;
pub use crate::canvas::prelude::*;
pub use crate::canvas::{Canvas, FrameStats};
pub use crate::d2::animation::{Animation, AnimationEvent, AnimationSpeed, LoopMode, SpriteClip};
pub use crate::d2::camera::Camera2d;
pub use crate::d2::drawables::{
    Circle, Draw, Hidden, Line, OnScreen, Rectangle, Sprite, draw_each,
};
pub use crate::d2::prelude::*;
pub use crate::d2::sprite_sheet::SpriteSheet;
pub use crate::d2::text::{Align, Font, Span, Text};
pub use crate::d2::tilemap::{
    CellShape, Flip, LayerImage, Map, MapLayer, MapLevel, MapLoaded, MapObject, ObjectShape,
    Properties, Property, Stagger, Tile, TileFit, TileFrame, TileGrid, TileInfo, TileOrder,
    Tilemap, Tileset,
};
#[cfg(feature = "3d")]
pub use crate::d3::prelude::*;
#[cfg(feature = "3d")]
pub use crate::d3::{Footprint3d, GeometryError, Heightmap, TerrainError, TerrainHit};
pub use crate::input::{ArrivingInput, Input, InputArriving};
pub use crate::input::{
    Finger, FingerId, FingerMoved, FingerPressed, FingerReleased, Fingers, Gamepad, GamepadAxis,
    GamepadButton, GamepadConnected, GamepadDisconnected, GamepadId, GamepadMoved, GamepadPressed,
    GamepadReleased, Gamepads, Key, KeyPressed, KeyReleased, KeyRepeated, Keys, Mouse, MouseButton,
    MouseMoved, MousePressed, MouseReleased, MouseScrolled, TextTyped,
};
pub use crate::overlay::Overlay;
pub use crate::particles::prelude::*;
#[cfg(feature = "3d")]
pub use crate::plugin::Render3dPlugin;
pub use crate::plugin::RenderPlugin;
pub use crate::shaders::effects;
pub use crate::shaders::file::ShaderFile;
#[cfg(feature = "scene")]
#[doc(hidden)]
pub use crate::sound::state::AudioControls;
#[cfg(feature = "sound")]
pub use crate::sound::{
    Audio, AudioOutput, BusVolume, Muffle, PlayMusic, PlaySound, Reverb, Sound, SoundListener,
    SoundPosition, SoundSource, StopMusic,
};
pub use crate::window::{
    CloseRequested, CursorShape, Modifiers, Scaling, SignalFilter, Window, WindowFocused,
    WindowMinimized, WindowResized, WindowSignal,
};

#[cfg(doctest)]
#[doc = include_str!("../../docs/rendering.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/shaders.md")]
#[doc = include_str!("../../docs/lights-2d.md")]
struct ShadersAndLightsManual;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

/// What most games need, beside the core's prelude: `use mangle_render::prelude::*;`.
pub mod prelude {
    pub use crate::assets::{Asset, AssetEvent, Assets, Source, embed};
    #[cfg(feature = "scene")]
    pub use crate::assets::{SceneFailed, SceneInstance, SceneLoaded};
    pub use crate::canvas::prelude::*;
    pub use crate::d2::prelude::*;
    pub use crate::particles::prelude::*;
    pub use crate::{Action, ActionPressed, ActionReleased, Actions, ActionsPlugin};
    pub use crate::{
        Align, Anchor, Animation, AnimationEvent, AnimationSpeed, App, Blend, Camera2d, Canvas,
        Circle, CloseRequested, Color, CommandLine, Draw, Filter, FingerId, FingerMoved,
        FingerPressed, FingerReleased, Fingers, Font, Gamepad, GamepadAxis, GamepadButton,
        GamepadConnected, GamepadDisconnected, GamepadId, GamepadMoved, GamepadPressed,
        GamepadReleased, Gamepads, Hidden, Hierarchy, Image, Inherit, Key, KeyPressed, KeyReleased,
        KeyRepeated, Keys, Line, LoopMode, Map, MapLayer, MapLoaded, MapObject, Mouse, MouseButton,
        MouseMoved, MousePressed, MouseReleased, MouseScrolled, ObjectShape, OnScreen, Overlay,
        Placement2d, Rect, Rectangle, Region, RenderPlugin, Runner, Scaling, Span, Sprite,
        SpriteSheet, Text, TextTyped, Tile, TileFrame, Tilemap, Tileset, Transform2d, Window,
        WindowFocused, WindowMinimized, WindowResized, WindowSignal, draw_each, follow_owner_2d,
        follow_parents_2d,
    };
    #[cfg(feature = "sound")]
    pub use crate::{
        Audio, AudioOutput, BusVolume, Muffle, PlayMusic, PlaySound, Reverb, Sound, SoundListener,
        SoundSource, StopMusic,
    };
    #[cfg(feature = "3d")]
    pub use crate::{Render3dPlugin, d3::prelude::*};
}
