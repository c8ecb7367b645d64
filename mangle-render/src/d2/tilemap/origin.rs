//! Where in a file an object was read, for errors that are found later.

use std::fmt;
use std::sync::Arc;

/// All origins compare equal, so that they don't affect an object's equality.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "scene"), expect(dead_code))]
pub(super) struct Origin {
    /// The file's asset path, and the line. `None` for an object that was made in code.
    pub(super) place: Option<(Arc<str>, u32)>,
    pub(super) template: Option<Arc<str>>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// Finds lines by counting from the offset that was last asked for, so a file is scanned about once.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) struct Origins {
    path: Arc<str>,
    /// An offset, and its line.
    last: std::cell::Cell<(usize, usize)>,
}

#[cfg(any(feature = "ldtk", feature = "tiled"))]
impl Origins {
    pub(super) fn new(path: &str) -> Self {
        Self { path: path.into(), last: (0, 1).into() }
    }

    pub(super) fn at(&self, text: &str, offset: usize) -> Origin {
        let ((last, line), offset) = (self.last.get(), offset.min(text.len()));
        let between = &text.as_bytes()[last.min(offset)..last.max(offset)];
        let breaks = between.iter().filter(|&&byte| byte == b'\n').count();
        let line = if offset < last { line - breaks } else { line + breaks };
        self.last.set((offset, line));
        Origin { place: Some((self.path.clone(), line as u32)), template: None }
    }
}
