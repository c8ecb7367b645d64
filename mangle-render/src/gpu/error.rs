//! The ways in which drawing can fail.

use mangle_core::BoxError;
use mangle_core::prelude::UVec2;

use crate::base::Error;

pub(crate) type GpuResult<T = ()> = Result<T, GpuError>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum GpuError {
    #[error("the driver is out of memory")]
    OutOfMemory,
    #[error("the driver reported error {code:#06x}")]
    Driver { code: u32 },
    /// A `glCreate*` or `glGen*` call failed. Holds glow's message.
    #[error("{0}")]
    CreateObject(String),
    /// A shader didn't compile or link.
    #[error("{log}")]
    Shader { log: String },
    #[error("a shader's uniform block {index} has no buffer that is large enough")]
    UniformBlock { index: u32 },
    #[error("the driver refused a target with {status:#06x}")]
    IncompleteFramebuffer { status: u32 },
    #[error("a target of {size} pixels has a side over {limit}")]
    TargetTooLarge { size: UVec2, limit: u32 },
    #[error("a mesh of {vertices} vertices names vertex {index}")]
    IndexOutOfRange { index: u32, vertices: usize },
    #[error("a mesh has too many triangles")]
    TooManyIndices,
    /// The 2D pass splits its quads to fit, so only 3D can get this.
    #[error("the driver has no room for over {capacity} meshes, joints or morph offsets")]
    DataTextureFull { capacity: usize },
    #[error("a painter failed: {0}")]
    Painter(BoxError),
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::TargetTooLarge { size, limit } => {
                Self::BadSize { width: size.x, height: size.y, limit }
            }
            other => Self::open_gl(other.to_string()),
        }
    }
}
