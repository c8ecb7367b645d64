//! The stages of a frame.

/// When a system runs: `#[system(stage = Render)]`. The stages are listed in the order they run.
///
/// Queued appends and drops take effect at the end of each stage.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle, Default)] struct Counter { pictures: u32 }
///
/// #[system(stage = Render)]
/// fn draw(#[extra] pictures: &mut u32) {
///     *pictures += 1;
/// }
/// # #[derive(Schema)] #[mangle(systems(draw), extra(Counter))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.process(0.1)?; // a whole frame
/// registry.run(Stage::Render, 0.0)?; // one stage
/// assert_eq!(registry.extra().pictures, 2);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// In the first frame only.
    PreInit,
    /// In the first frame only: the place to build the level.
    Init,
    /// In the first frame only.
    PostInit,
    /// The start of every frame.
    First,
    /// Before the fixed steps: the place to read input.
    PreUpdate,
    /// The start of each fixed step.
    PreFixedUpdate,
    /// Zero or more times a frame, always with the same [`Delta`](crate::Delta).
    FixedUpdate,
    /// The end of each fixed step.
    PostFixedUpdate,
    /// Once a frame; the default.
    #[default]
    Update,
    /// After `Update`.
    PostUpdate,
    /// Before `Render`.
    PreRender,
    /// The place to draw.
    Render,
    /// After `Render`.
    PostRender,
    /// The end of every frame.
    Last,
    /// Runs once, when the game shuts down.
    PreShutdown,
    /// Runs once, when the game shuts down.
    Shutdown,
    /// Runs once, when the game shuts down.
    PostShutdown,
}

// The code that runs stages lists them one by one, so that an empty stage compiles to nothing.
const _: () = assert!(
    Stage::COUNT == 17,
    "add the new stage to a list below, to `Registry::process`, `process_frozen` and `run_paused`, and to the \
     indices in `stages/unrolled.rs` and `lanes/fusion.rs`"
);

impl Stage {
    pub(crate) const COUNT: usize = Self::PostShutdown as usize + 1;
    pub(crate) const INIT: &[Self] = &[Self::PreInit, Self::Init, Self::PostInit];
    /// The stages that `Registry::timings` reports on.
    pub(crate) const FRAME: &[Self] = &[
        Self::First,
        Self::PreUpdate,
        Self::PreFixedUpdate,
        Self::FixedUpdate,
        Self::PostFixedUpdate,
        Self::Update,
        Self::PostUpdate,
        Self::PreRender,
        Self::Render,
        Self::PostRender,
        Self::Last,
    ];
    pub(crate) const SHUTDOWN: &[Self] = &[Self::PreShutdown, Self::Shutdown, Self::PostShutdown];
}
