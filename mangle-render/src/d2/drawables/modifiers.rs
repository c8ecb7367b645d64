//! The fields around a drawable field that change how it is drawn.

use mangle_core::Provides;

use super::{ClipRect, Flash, Layers, OnScreen};
use crate::d2::lights::{NormalMap, Unlit};
use crate::shaders::Shader;

/// A struct's own fields, or else its owners'.
#[derive(Clone, Copy)]
pub struct Modifiers<'a> {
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

/// One `Provided` finds all these fields, where an `Option` parameter for each would slow
/// the loop over sprites that have none.
pub trait Modifier {
    /// Puts the field in the place of any that an owner has.
    fn apply<'a>(&'a self, modifiers: &mut Modifiers<'a>);
}

macro_rules! modifiers {
    ($($type:ty: |$this:pat_param, $old:pat_param| $field:ident = $value:expr;)+) => {$(
        impl Modifier for $type {
            fn apply<'a>(&'a self, modifiers: &mut Modifiers<'a>) {
                let ($this, $old) = (self, *modifiers);
                modifiers.$field = $value;
            }
        }

        #[doc(hidden)]
        impl Provides for $type {
            type Trait = dyn Modifier;

            fn provide(&self) -> &Self::Trait {
                self
            }
        }
    )+};
}

modifiers! {
    Flash: |it, old| flash = Some(it).filter(|it| it.is_on()).or(old.flash);
    Layers: |it, _| layers = Some(it);
    ClipRect: |it, _| clip = Some(it);
    Unlit: |_, _| is_unlit = true;
    NormalMap: |it, _| normal_map = Some(it);
}
