//! The fields around a drawable field that change how it is drawn.

use super::{ClipRect, Flash, Layers, OnScreen};
use crate::d2::lights::NormalMap;
use crate::shaders::Shader;

/// A struct's own fields, or else its owners'.
#[derive(Clone, Copy)]
pub(crate) struct Modifiers<'a> {
    pub(crate) on_screen: Option<&'a OnScreen>,
    pub(crate) flash: Option<&'a Flash>,
    pub(crate) layers: Option<&'a Layers>,
    pub(crate) clip: Option<&'a ClipRect>,
    pub(crate) is_unlit: bool,
    /// This field and the next are never an owner's.
    pub(crate) normal_map: Option<&'a NormalMap>,
    pub(crate) shader: Option<&'a dyn Shader>,
}

impl Modifiers<'_> {
    /// Whether the field is drawn as if it had none.
    #[inline(always)]
    pub(super) fn are_idle(&self) -> bool {
        let Self { on_screen, flash, layers, clip, is_unlit, normal_map, shader } = self;
        on_screen.is_none()
            && flash.is_none()
            && layers.is_none_or(|&it| it == Layers::default())
            && clip.is_none()
            && !is_unlit
            && normal_map.is_none()
            && shader.is_none()
    }
}
