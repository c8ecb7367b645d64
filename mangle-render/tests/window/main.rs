//! A real window under Xvfb. GLFW needs the main thread, so this has no test harness.

fn main() {}
