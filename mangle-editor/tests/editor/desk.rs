//! A user at the editor: a headless window, a mouse and a keyboard.

use mangle_render::WindowSignal::*;

use crate::game::*;

pub(crate) struct Desk {
    pub(crate) runner: Runner<'static, Game>,
    pub(crate) folder: Folder,
}

impl Desk {
    pub(crate) fn new(level: &str) -> Self {
        Self::at(Folder::new(level))
    }

    pub(crate) fn at(folder: Folder) -> Self {
        let registry = Box::leak(Box::new(folder.game()));
        let runner = App::new("Test").size(1280, 800).headless().start(registry).unwrap();
        let mut desk = Self { runner, folder };
        desk.frames(6);
        desk
    }

    pub(crate) fn game(&mut self) -> &mut Registry<Game> {
        self.runner.registry_mut()
    }

    pub(crate) fn editor(&mut self) -> Editor<'_> {
        editor(self.game())
    }

    pub(crate) fn mode(&mut self) -> Mode {
        self.editor().mode()
    }

    pub(crate) fn text(&mut self) -> String {
        self.editor().text().to_owned()
    }

    pub(crate) fn selected(&mut self) -> Vec<String> {
        let editor = self.editor();
        editor.selection().iter().map(|&row| editor.name(row).unwrap_or_default()).collect()
    }

    /// Nothing is drawn but for a screenshot, which keeps the tests quick.
    pub(crate) fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.game().process(1.0 / 60.0).unwrap();
            self.runner.simulate(Resized {
                units: uvec2(1280, 800),
                pixels: uvec2(1280, 800),
                scale: 1.0,
            });
        }
    }

    /// The whole window, drawn twice so that the panels show what drawing has found out.
    pub(crate) fn picture(&mut self) -> Image {
        for _ in 0..2 {
            self.runner.next_frame().unwrap();
        }
        self.runner.screenshot().unwrap()
    }

    /// The colour at a place in the plane.
    pub(crate) fn color_at(&mut self, x: f32, y: f32) -> [u8; 3] {
        let (picture, at) = (self.picture(), self.in_plane(x, y).as_uvec2());
        let [r, g, b, _] = picture.pixel(at.x, at.y);
        [r, g, b]
    }

    pub(crate) fn signal(&mut self, signals: &[WindowSignal]) {
        signals.iter().for_each(|&signal| self.runner.simulate(signal));
        self.frames(2);
    }

    /// Every place where a text is shown, from the top down.
    pub(crate) fn find_all(&mut self, text: &str) -> Vec<Rect> {
        let found = self.editor().shown_texts().into_iter().filter(|(shown, _)| shown == text);
        let mut found: Vec<_> = found.map(|(_, rect)| rect).collect();
        found.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
        found
    }

    #[track_caller]
    pub(crate) fn find(&mut self, text: &str) -> Vec2 {
        let found = self.find_all(text).first().map(|rect| rect.center());
        found.unwrap_or_else(|| panic!("{text:?} isn't among {:?}", self.texts()))
    }

    pub(crate) fn texts(&mut self) -> Vec<String> {
        self.editor().shown_texts().into_iter().map(|(text, _)| text).collect()
    }

    #[track_caller]
    pub(crate) fn assert_shows(&mut self, part: &str) {
        let texts = self.texts();
        assert!(texts.iter().any(|text| text.contains(part)), "{part:?} isn't in {texts:?}");
    }

    /// The first widget on the inspector's line that has this label.
    #[track_caller]
    pub(crate) fn field(&mut self, label: &str) -> Vec2 {
        let found = self.find_all(label).into_iter().find(|rect| rect.min.x > 950.0);
        vec2(
            1086.0,
            found.unwrap_or_else(|| panic!("no {label:?} in {:?}", self.texts())).center().y,
        )
    }

    /// Where the viewport shows a place in the plane.
    pub(crate) fn in_plane(&mut self, x: f32, y: f32) -> Vec2 {
        let screen = self.game().extra_of::<Canvas>().unwrap().world_to_screen(vec2(x, y));
        self.game().extra_of::<Window>().unwrap().screen_to_point(screen)
    }

    pub(crate) fn in_space(&mut self, x: f32, y: f32, z: f32) -> Vec2 {
        let screen = self.game().extra_of::<Canvas>().unwrap().world_to_screen_3d(vec3(x, y, z));
        self.game().extra_of::<Window>().unwrap().screen_to_point(screen.unwrap())
    }

    pub(crate) fn click_with(&mut self, button: MouseButton, at: Vec2) {
        self.signal(&[CursorMoved(at)]);
        self.signal(&[MousePressed(button), MouseReleased(button)]);
    }

    pub(crate) fn click_at(&mut self, at: Vec2) {
        self.click_with(MouseButton::Left, at);
    }

    #[track_caller]
    pub(crate) fn click(&mut self, texts: &[&str]) {
        for text in texts {
            let at = self.find(text);
            self.click_at(at);
        }
    }

    #[track_caller]
    pub(crate) fn click_field(&mut self, label: &str) {
        let at = self.field(label);
        self.click_at(at);
    }

    /// Leaves the button down.
    pub(crate) fn hold(&mut self, button: MouseButton, from: Vec2, to: Vec2) {
        for signal in [
            CursorMoved(from),
            MousePressed(button),
            CursorMoved(from.midpoint(to)),
            CursorMoved(to),
        ] {
            self.runner.simulate(signal);
            self.frames(1);
        }
    }

    pub(crate) fn drag(&mut self, from: Vec2, to: Vec2) {
        self.hold(MouseButton::Left, from, to);
        self.signal(&[MouseReleased(MouseButton::Left)]);
    }

    /// Presses them in order, and lets them all go.
    pub(crate) fn press(&mut self, keys: &[Key]) {
        self.signal(&Vec::from_iter(keys.iter().copied().map(KeyPressed)));
        self.signal(&Vec::from_iter(keys.iter().copied().rev().map(KeyReleased)));
    }

    pub(crate) fn control(&mut self, key: Key) {
        self.press(&[
            if cfg!(target_os = "macos") { Key::LeftSuper } else { Key::LeftControl },
            key,
        ]);
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.signal(&Vec::from_iter(text.chars().map(TextTyped)));
    }

    /// Replaces what the field that has the focus holds.
    pub(crate) fn enter(&mut self, text: &str) {
        self.control(Key::A);
        self.write(text);
        self.press(&[Key::Enter]);
    }

    #[track_caller]
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.click_field(label);
        self.enter(text);
    }
}

/// Checks that the scene differs from `before` by one replacement.
#[track_caller]
pub(crate) fn assert_edit(desk: &mut Desk, before: &str, old: &str, new: &str) {
    assert!(before.contains(old));
    assert_eq!(desk.text(), before.replacen(old, new, 1), "{:?}", desk.texts());
}
