//! The window: menus, dialogs, and where each panel goes.
