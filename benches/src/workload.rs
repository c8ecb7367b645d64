//! What a workload is, whoever runs it.

use std::hint::black_box;

use mangle_core::tuning::{Choice, Tuning, Vectors};
use mangle_core::{Registry, Schema};

/// Who does the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// This engine, through its public API and with no compiler flag.
    Mangle,
    /// The same, without AVX-512.
    MangleAvx2,
    /// Plain loops over plain columns, as anyone would write them.
    Plain,
    /// The best that was written by hand: loops fused and compiled for AVX2.
    HandTuned,
    /// Another engine, by its crate's name, or the baseline of an overhead.
    Peer(&'static str),
    /// Such a peer, in a program that was built with `target-cpu=native`.
    NativePeer(&'static str),
}

impl Engine {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mangle => "mangle",
            Self::MangleAvx2 => "mangle, AVX2",
            Self::Plain => "plain",
            Self::HandTuned => "hand-tuned",
            Self::Peer(name) | Self::NativePeer(name) => name,
        }
    }
}

/// How many times as fast as a rival Mangle is meant to be.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The rival's time divided by Mangle's, on a processor with AVX-512.
    pub ratio: f64,
    /// The same with AVX2 alone.
    pub avx2_ratio: f64,
    /// The peer that counts; `None` for whichever is fastest.
    pub peer: Option<&'static str>,
}

/// Why [`Workload::verify`] failed.
#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    /// The frames left a contender's checksum unchanged.
    #[error("{workload}: {} did no work", engine.name())]
    NoWork {
        /// The workload's name.
        workload: String,
        /// The contender's engine.
        engine: Engine,
    },
    /// A contender's final checksum differs from Mangle's.
    #[error("{workload}: {} and mangle end with different worlds", engine.name())]
    Differs {
        /// The workload's name.
        workload: String,
        /// The contender's engine.
        engine: Engine,
    },
}

/// One job, and everyone who does it.
pub struct Workload {
    /// Its name in reports.
    pub name: String,
    /// Absent where no peer has the feature.
    pub target: Option<Target>,
    /// Mangle comes first.
    pub contenders: Vec<Contender>,
    /// The most frames that one world may run, before its numbers decay into slow denormals.
    pub lifetime: u64,
    /// The frames to run before any is timed. In the first few, Mangle is still choosing its ways.
    pub warm_up: u64,
}

/// One engine's way of doing a workload.
pub struct Contender {
    /// Whose way it is.
    pub engine: Engine,
    start: Box<dyn Fn() -> Box<dyn Running>>,
}

/// A world that is ready for frames.
pub trait Running {
    /// Does the work this many times.
    fn run(&mut self, frames: u64);
    /// Sums up the world, whatever the order of its rows.
    fn checksum(&mut self) -> u64;
}

impl Contender {
    /// A contender whose worlds `start` builds.
    pub fn new(engine: Engine, start: impl Fn() -> Box<dyn Running> + 'static) -> Self {
        Self { engine, start: Box::new(start) }
    }

    /// Builds a fresh world.
    pub fn start(&self) -> Box<dyn Running> {
        (self.start)()
    }
}

impl Workload {
    pub(crate) fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            target: None,
            contenders: Vec::new(),
            lifetime: u64::MAX,
            warm_up: 0,
        }
    }

    pub(crate) fn aim(mut self, ratio: f64, peer: Option<&'static str>) -> Self {
        self.target = Some(Target { ratio, avx2_ratio: ratio, peer });
        self
    }

    /// Aims at one ratio with AVX-512, and at another with AVX2 alone.
    pub(crate) fn aim_by_width(mut self, ratio: f64, avx2_ratio: f64) -> Self {
        self.target = Some(Target { ratio, avx2_ratio, peer: None });
        self
    }

    /// Adds Mangle with and without AVX-512. Both stay on one thread, as the peers' loops do.
    pub(crate) fn mangle<R: Schema>(
        self,
        build: impl Fn() -> Registry<R> + Copy + 'static,
        frame: impl Fn(&mut Registry<R>) + Copy + 'static,
        checksum: impl Fn(&mut Registry<R>) -> u64 + Copy + 'static,
    ) -> Self {
        self.mangle_with(Tuning { threads: Choice::Never, ..Tuning::ON }, build, frame, checksum)
    }

    /// Adds Mangle with this tuning, and again without AVX-512.
    pub(crate) fn mangle_with<R: Schema>(
        self,
        tuning: Tuning,
        build: impl Fn() -> Registry<R> + Copy + 'static,
        frame: impl Fn(&mut Registry<R>) + Copy + 'static,
        checksum: impl Fn(&mut Registry<R>) -> u64 + Copy + 'static,
    ) -> Self {
        let tuned = |vectors| {
            move || {
                let mut registry = build();
                registry.set_tuned(Tuning { vectors, ..tuning });
                registry
            }
        };
        Self { warm_up: 60, ..self }
            .with(Engine::Mangle, tuned(tuning.vectors), frame, checksum)
            .with(Engine::MangleAvx2, tuned(Vectors::Avx2), frame, checksum)
    }

    pub(crate) fn with<World: 'static>(
        mut self,
        engine: Engine,
        build: impl Fn() -> World + 'static,
        frame: impl Fn(&mut World) + Copy + 'static,
        checksum: impl Fn(&mut World) -> u64 + Copy + 'static,
    ) -> Self {
        let start = move || Box::new(Parts { world: build(), frame, checksum }) as Box<dyn Running>;
        self.contenders.push(Contender::new(engine, start));
        self
    }

    /// Adds one hand-written frame twice: as it is, and compiled for AVX2.
    pub(crate) fn by_hand<World: 'static>(
        self,
        build: impl Fn() -> World + Copy + 'static,
        frame: impl Fn(&mut World) + Copy + 'static,
        checksum: impl Fn(&mut World) -> u64 + Copy + 'static,
    ) -> Self {
        self.with(Engine::Plain, build, frame, checksum).hand_tuned(build, frame, checksum)
    }

    /// `frame` must be `#[inline(always)]`, or it isn't compiled again.
    pub(crate) fn hand_tuned<World: 'static>(
        self,
        build: impl Fn() -> World + 'static,
        frame: impl Fn(&mut World) + Copy + 'static,
        checksum: impl Fn(&mut World) -> u64 + Copy + 'static,
    ) -> Self {
        self.with(Engine::HandTuned, build, move |world| with_avx2(frame, world), checksum)
    }

    /// Checks that a few frames leave every contender with the same world, and a changed one.
    ///
    /// # Errors
    ///
    /// Names the contender that differs.
    pub fn verify(&self) -> Result<(), VerifyError> {
        let mut expected = None;
        for contender in &self.contenders {
            let mut running = contender.start();
            let before = running.checksum();
            running.run(13);
            let (after, engine) = (running.checksum(), contender.engine);
            if after == before {
                return Err(VerifyError::NoWork { workload: self.name.clone(), engine });
            } else if *expected.get_or_insert(after) != after {
                return Err(VerifyError::Differs { workload: self.name.clone(), engine });
            }
        }
        Ok(())
    }
}

struct Parts<World, Frame, Checksum> {
    world: World,
    frame: Frame,
    checksum: Checksum,
}

impl<World, Frame: Fn(&mut World), Checksum: Fn(&mut World) -> u64> Running
    for Parts<World, Frame, Checksum>
{
    fn run(&mut self, frames: u64) {
        for _ in 0..frames {
            (self.frame)(black_box(&mut self.world));
        }
    }

    fn checksum(&mut self) -> u64 {
        (self.checksum)(&mut self.world)
    }
}

#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "calls a function compiled for AVX2")
)]
fn with_avx2<World>(frame: impl Fn(&mut World), world: &mut World) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide<World>(frame: impl Fn(&mut World), world: &mut World) {
            frame(world);
        }
        // SAFETY: the processor has AVX2.
        return unsafe { wide(frame, world) };
    }
    frame(world);
}
