//! The state of the panels that outlasts a restart.

use serde::{Deserialize, Serialize};

use super::Shell;
use super::tabs::{Drawer, Side};
use crate::Editor;
use crate::viewport::ViewportHandover;

#[derive(Serialize, Deserialize)]
pub(crate) struct ShellHandover {
    side: Side,
    /// By name, since the next build may have other features.
    drawer: Option<String>,
    viewport: ViewportHandover,
    #[serde(default, rename = "scripts")]
    code: crate::tools::CodeHandover,
}

impl Shell {
    pub(crate) fn hand_over(&self) -> ShellHandover {
        ShellHandover {
            side: self.side,
            drawer: self.drawer.map(|tab| format!("{tab:?}")),
            viewport: self.viewport.hand_over(),
            code: self.tools.code.hand_over(),
        }
    }

    pub(crate) fn take_over(&mut self, handover: ShellHandover, editor: &mut Editor) {
        let is_open = |tab: &Drawer| handover.drawer == Some(format!("{tab:?}"));
        (self.side, self.drawer) = (handover.side, Drawer::ALL.iter().copied().find(is_open));
        self.viewport.take_over(handover.viewport, editor);
        self.tools.code.take_over(handover.code, editor);
    }
}
