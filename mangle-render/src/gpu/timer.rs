//! Times the GPU without waiting for it.

use std::time::Duration;

use glow::HasContext;

use crate::renderer::Gl;

/// OpenGL ES has no timer, and there this measures nothing.
#[derive(Default)]
pub(crate) struct Stopwatch {
    query: Option<glow::Query>,
    awaited: bool,
    last: Option<Duration>,
}

impl Stopwatch {
    /// Times `draw`, unless an earlier frame's answer is still to come.
    pub(crate) fn time<T>(&mut self, gl: Gl<'_>, draw: impl FnOnce() -> T) -> T {
        // SAFETY: the context is current. No query buffer is bound, so each answer goes to glow's
        // own variable.
        unsafe {
            if self.query.is_none() && !gl.version().is_embedded {
                self.query = gl.create_query().ok();
            }
            let Some(query) = self.query else { return draw() };
            if self.awaited {
                if gl.get_query_parameter_u32(query, glow::QUERY_RESULT_AVAILABLE) == 0 {
                    return draw();
                }
                let nanoseconds = gl.get_query_parameter_u32(query, glow::QUERY_RESULT);
                // Mesa's first answer overflows.
                self.last =
                    (nanoseconds < u32::MAX).then(|| Duration::from_nanos(nanoseconds.into()));
            }
            gl.begin_query(glow::TIME_ELAPSED, query);
            let outcome = draw();
            gl.end_query(glow::TIME_ELAPSED);
            self.awaited = true;
            outcome
        }
    }

    pub(crate) fn last(&self) -> Option<Duration> {
        self.last
    }
}
