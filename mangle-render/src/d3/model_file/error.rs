//! Why a model file, or a piece of one, can't be loaded.

use mangle_assets::AssetError;
use mangle_core::{BoxError, FileError};

use crate::base::file_format::WrongFormat;
use crate::d3::geometry::GeometryError;

pub(super) type Result<T = (), E = ModelError> = std::result::Result<T, E>;

/// In a message, "it" is the innermost item named before it, or else the file.
#[derive(Debug, thiserror::Error)]
pub(super) enum ModelError {
    /// Another error, with the item, attribute, JSON key or URI that it concerns.
    #[error("{place}: {cause}")]
    Within { place: String, cause: Box<Self> },

    #[error("{kind} {index} is out of range: there are {count}")]
    OutOfRange { kind: &'static str, index: usize, count: usize },
    #[error("its `{0}` has an unknown value")]
    UnknownValue(&'static str),
    #[error("it has no {0}")]
    Missing(&'static str),
    #[error("{0} is not a finite number")]
    NotFinite(&'static str),
    #[error("it has {count} {what}, and the limit is {limit}")]
    OverLimit { count: u64, limit: u64, what: &'static str },

    // The document.
    #[error(transparent)]
    WrongFormat(WrongFormat),
    #[error("it is no model of a format that is read: export it as glTF (.glb)")]
    NotGltf,
    #[error("it is neither a .glb nor the JSON of a .gltf: {0}")]
    NotText(FileError),
    #[error("its header gives a length of only {0} bytes")]
    LengthTooSmall(u64),
    #[error("{name} is cut short: it has {found} of its {length} bytes")]
    Truncated { name: String, found: u64, length: u64 },
    #[error("its chunks are damaged: {0}")]
    Chunks(gltf::Error),
    #[error("it is cut short: {0}")]
    TruncatedJson(gltf::json::Error),
    #[error("its JSON is not valid glTF: {0}")]
    Json(gltf::json::Error),
    #[error("it is glTF {0}, and only 2.0 can be read")]
    Version(String),
    #[error("it requires the extension `{0}`, which isn't supported")]
    Extension(String),
    #[error(
        "it is compressed with Draco: turn on the `draco` feature of mangle-render, or export it without"
    )]
    NoDraco,
    #[cfg(any(feature = "fbx", feature = "obj"))]
    #[error("{0}")]
    Ufbx(String),

    // Buffers and images.
    #[error(transparent)]
    Asset(#[from] AssetError),
    #[error("its data URI is not base64: {0}")]
    Base64(#[from] base64::DecodeError),
    #[error("`{0}` is an address, and only paths can be read")]
    RemoteUri(String),
    #[error("it ends at byte {end} of a buffer of {length}")]
    ViewOverrun { end: u64, length: u64 },
    #[error("its {codec} data is damaged: {cause}")]
    Damaged { codec: &'static str, cause: String },
    #[error("{0}")]
    ImageDecode(BoxError),

    // Accessors.
    #[error("its elements have {size} bytes, and are only {stride} apart")]
    StrideTooSmall { size: usize, stride: usize },
    #[error("its {count} elements need {end} bytes, and buffer view {view} has {length}")]
    AccessorOverrun { count: u64, end: u128, view: usize, length: usize },
    #[error("it has over 2^32 elements")]
    TooManyElements,
    #[error("its sparse indices don't rise")]
    SparseUnsorted,
    #[error("accessor {accessor} is {found}, where {expected} is needed")]
    WrongType { accessor: usize, found: String, expected: String },
    #[error("accessor {0} must hold unsigned integers")]
    NotUnsigned(usize),
    #[error("element {element} of accessor {accessor} is not a finite number")]
    ElementNotFinite { accessor: usize, element: usize },

    // Meshes, materials and skins.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    #[error("index {index} is out of range: there are {vertices} vertices")]
    NoSuchVertex { index: u32, vertices: usize },
    #[error("its {0} corners don't make whole triangles")]
    PartialTriangle(usize),
    #[error("{name} has {count} elements, and POSITION {positions}")]
    AttributeLength { name: String, count: usize, positions: usize },
    #[error("it has only one of JOINTS_{0} and WEIGHTS_{0}")]
    UnpairedJoints(u32),
    #[error("joint {0} is out of range")]
    JointTooLarge(u32),
    #[error("joint {joint} is out of range: skin {skin} has {count}")]
    NoSuchJoint { joint: usize, skin: usize, count: usize },
    #[error("it has {joints} joints, and {matrices} inverse bind matrices")]
    TooFewBindMatrices { joints: usize, matrices: usize },

    // Nodes and animations.
    #[error("node {child} is a child of both node {first} and node {second}")]
    TwoParents { child: usize, first: usize, second: usize },
    #[error("node {0} is its own ancestor")]
    NodeCycle(usize),
    #[error("the times of its keys go backwards")]
    KeyframesUnsorted,
    #[error("its {keys} keys need {needed} values, and it has {found}")]
    KeyframeCount { keys: usize, needed: usize, found: usize },
}

impl ModelError {
    pub(super) fn is_over_limit(&self) -> bool {
        match self {
            Self::Within { cause, .. } => cause.is_over_limit(),
            error => matches!(error, Self::OverLimit { .. }),
        }
    }
}

/// Adds a location in the file to an error.
pub(super) trait Within: Sized {
    /// Locates the error in an attribute, a JSON key or a URI.
    fn within_named(self, place: impl FnOnce() -> String) -> Self;

    /// Locates the error in an item of one of the file's lists.
    fn within(self, kind: &str, index: usize) -> Self {
        self.within_named(|| format!("{kind} {index}"))
    }
}

impl<T> Within for Result<T> {
    fn within_named(self, place: impl FnOnce() -> String) -> Self {
        self.map_err(|cause| cause.within_named(place))
    }
}

impl Within for ModelError {
    fn within_named(self, place: impl FnOnce() -> String) -> Self {
        Self::Within { place: place(), cause: self.into() }
    }
}
