//! The enums that are the same in both dimensions.

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum BodyKind {
    /// Gravity, forces, joints and contacts move it.
    #[default]
    Dynamic,
    /// It moves by its velocity, and to where its transform is put. It pushes and carries dynamic
    /// bodies on the way, and nothing stops it.
    Kinematic,
    /// It stays where its transform is, as the ground does. A scene may also call it `Static`.
    #[cfg_attr(feature = "scene", serde(alias = "Static"))]
    Fixed,
}

/// How far a collision has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum CollisionPhase {
    /// The first step in which they touch.
    Enter,
    /// Each later one, also while they sleep.
    Stay,
    /// The first step in which they no longer do, or the other is gone.
    Exit,
}

/// What a line of an outline belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutlineKind {
    /// A collider of a dynamic body that is awake.
    Dynamic,
    /// A collider of a dynamic body that sleeps.
    Asleep,
    /// A collider of a kinematic body.
    Kinematic,
    /// A collider of a fixed body.
    Fixed,
    /// A sensor, or a collider with no body.
    Sensor,
    /// A joint.
    Joint,
}

impl OutlineKind {
    /// The colour that such lines are drawn in, as `0xrrggbb`.
    pub const fn hex_color(self) -> u32 {
        match self {
            Self::Dynamic => 0xff9f43,
            Self::Asleep => 0x9a8870,
            Self::Kinematic => 0x54a0ff,
            Self::Fixed => 0x5fd38d,
            Self::Sensor => 0xf368e0,
            Self::Joint => 0xffffff,
        }
    }
}
