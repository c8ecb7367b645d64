//! Measures GPU time without waiting for the GPU.

use std::time::Duration;

use glow::HasContext;

use super::Gl;

/// Measures nothing on OpenGL ES, which has no timer queries.
#[derive(Default)]
pub(crate) struct GpuTimer {
    query: Option<glow::Query>,
    is_pending: bool,
    /// The latest measurement, which is at least a frame old.
    pub(crate) latest: Option<Duration>,
}

impl GpuTimer {
    /// Runs `draw`, and times it unless an earlier measurement is still pending.
    pub(crate) fn time<T>(&mut self, gl: Gl<'_>, draw: impl FnOnce() -> T) -> T {
        // SAFETY: no query buffer is bound, so each result is written to glow's own variable.
        unsafe {
            if self.query.is_none() && !gl.is_es() {
                self.query = gl.raw.create_query().ok();
            }
            let Some(query) = self.query else { return draw() };
            if self.is_pending {
                if gl.raw.get_query_parameter_u32(query, glow::QUERY_RESULT_AVAILABLE) == 0 {
                    return draw();
                }
                let nanoseconds = gl.raw.get_query_parameter_u32(query, glow::QUERY_RESULT);
                // Mesa's first result overflows.
                self.latest =
                    (nanoseconds < u32::MAX).then(|| Duration::from_nanos(nanoseconds.into()));
            }
            gl.raw.begin_query(glow::TIME_ELAPSED, query);
            let result = draw();
            gl.raw.end_query(glow::TIME_ELAPSED);
            self.is_pending = true;
            result
        }
    }
}
