//! What transforms in the plane and in space have in common.

use std::fmt::Debug;
use std::ops::Mul;

use mangle_core::Identity;

/// [`Transform2d`](crate::Transform2d) or `Transform3d`, for plugins that work with either. Each
/// has these methods of its own too, and documents them.
pub trait Transform: Linked + Identity<Value = Self> + Copy + Debug + Default {
    /// It, multiplied out.
    type Placement: Copy + Debug + Default + PartialEq + Mul<Output = Self::Placement> + Storable;

    /// Its own fields multiplied out, without its owners'.
    fn local(&self) -> Self::Placement;
    /// Where it is in the world.
    fn world(&self) -> Self::Placement;
    /// Sets its own fields so that it is at a place in the world.
    fn set_world(&mut self, world: Self::Placement);
    /// Where its owner was when the plugin last looked.
    fn owner(&self) -> Self::Placement;
    /// Says where its owner is, until the plugin looks again.
    fn set_owner(&mut self, owner: Self::Placement);
}

/// What a part takes from its owner's transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Inherit {
    /// It moves, turns and grows with it.
    #[default]
    All,
    /// It takes only its position, and in the plane its depth, as a health bar or a following
    /// camera should.
    Position,
}

use sealed::Storable;
pub(crate) use sealed::{Link, Linked};

mod sealed {
    /// Whether a transform is inside another. Apart from the owner's place, it costs no room.
    #[derive(Clone, Copy, Debug)]
    pub struct Link {
        /// It spares most rows the multiplication.
        pub(crate) is_part: bool,
        /// Set on a child only between two of the plugin's systems, to tell it from a copy.
        pub(crate) is_confirmed: bool,
    }

    impl Link {
        pub(crate) const FREE: Self = Self { is_part: false, is_confirmed: false };
    }

    pub trait Linked {
        fn link(&self) -> Link;
        fn link_mut(&mut self) -> &mut Link;
    }

    #[cfg(feature = "scene")]
    pub trait Storable: serde::Serialize + serde::de::DeserializeOwned {}

    #[cfg(not(feature = "scene"))]
    pub trait Storable {}
}

/// Puts a transform inside `owner`, or else the world.
#[inline]
pub(crate) fn follow<T: Transform>(transform: &mut T, owner: Option<T::Placement>) {
    match owner {
        Some(owner) => transform.set_owner(owner),
        None => transform.link_mut().is_part = false,
    }
}

macro_rules! implement {
    ($transform:ty, $placement:ty) => {
        impl Transform for $transform {
            type Placement = $placement;

            #[inline]
            fn local(&self) -> $placement {
                self.local()
            }

            #[inline]
            fn world(&self) -> $placement {
                self.world()
            }

            fn set_world(&mut self, world: $placement) {
                self.set_world(world);
            }

            #[inline]
            fn owner(&self) -> $placement {
                self.owner()
            }

            #[inline]
            fn set_owner(&mut self, owner: $placement) {
                self.set_owner(owner);
            }
        }

        impl Linked for $transform {
            #[inline]
            fn link(&self) -> Link {
                self.link
            }

            #[inline]
            fn link_mut(&mut self) -> &mut Link {
                &mut self.link
            }
        }

        impl Storable for $placement {}

        impl Default for $transform {
            fn default() -> Self {
                Self::IDENTITY
            }
        }

        impl Default for $placement {
            fn default() -> Self {
                Self::IDENTITY
            }
        }

        impl From<$transform> for $placement {
            #[inline]
            fn from(transform: $transform) -> Self {
                transform.world()
            }
        }

        impl From<&$transform> for $placement {
            #[inline]
            fn from(transform: &$transform) -> Self {
                transform.world()
            }
        }
    };
}

implement!(crate::Transform2d, crate::Placement2d);
#[cfg(feature = "3d")]
implement!(crate::Transform3d, crate::Placement3d);
