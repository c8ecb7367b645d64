//! Runs egui on the game's window.

mod fonts;
mod input;
mod look;
mod picture;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui::{CursorIcon, OutputCommand, PlatformOutput, RawInput};
use mangle_core::host::Instant;
use mangle_core::prelude::*;
use mangle_render::{Canvas, CursorShape, GlPainter, Mouse, Rect, SignalFilter, Window};

pub(crate) use self::input::Routing;
use self::input::{Inbox, Translator};
use self::picture::Picture;
use crate::Editor;
use crate::shell::Shell;

struct Host {
    context: egui::Context,
    fonts: fonts::GameFonts,
    started: Instant,
    inbox: Arc<Mutex<Inbox>>,
    _filter: SignalFilter,
    translator: Translator,
    picture: Arc<Mutex<Picture>>,
    painter: GlPainter,
    shell: Shell,
    /// Each text of the last frame, and where it was.
    texts: Vec<(Arc<egui::Galley>, egui::Rect)>,
}

/// The host is taken out while it runs, since it needs the whole registry.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(crate) struct HostSlot(Option<Box<Host>>);

impl Editor<'_> {
    /// Closes the editor for good, and the game runs as if it had none. A game that edits only with
    /// a flag calls this before its first frame.
    pub fn dismiss(mut self) {
        self.session().is_dismissed = true;
        if let Some(host) = self.extra_mut::<HostSlot>().0.take() {
            host.close(&mut self);
        }
        self.registry_mut().set_frozen(false);
    }

    /// Each text that the panels showed in the last frame, with its place in the window. It serves
    /// this crate's tests, and is no part of the API.
    #[doc(hidden)]
    pub fn shown_texts(&self) -> Vec<(String, Rect)> {
        let texts = self.extra::<HostSlot>().0.iter().flat_map(|host| &host.texts);
        texts
            .map(|(text, rect)| {
                (text.text().to_owned(), Rect::new(from_pos(rect.min), from_pos(rect.max)))
            })
            .collect()
    }

    pub(crate) fn show(&mut self) {
        self.with_host(Host::frame);
    }

    pub(crate) fn with_shell<T>(&mut self, work: impl FnOnce(&mut Shell, &mut Editor) -> T) -> T {
        self.with_host(|host, editor| work(&mut host.shell, editor))
    }

    fn with_host<T>(&mut self, work: impl FnOnce(&mut Host, &mut Editor) -> T) -> T {
        let host = self.extra_mut::<HostSlot>().0.take();
        let mut host = host.unwrap_or_else(|| Box::new(Host::new(self)));
        let outcome = work(&mut host, self);
        self.extra_mut::<HostSlot>().0 = Some(host);
        outcome
    }
}

impl Host {
    fn new(editor: &mut Editor) -> Self {
        let (context, picture) = (egui::Context::default(), Arc::default());
        let inbox = Arc::<Mutex<Inbox>>::default();
        look::apply(&context);
        Self {
            context,
            fonts: fonts::GameFonts::default(),
            started: Instant::now(),
            inbox: inbox.clone(),
            _filter: editor
                .extra_mut::<Window>()
                .add_signal_filter(move |it| lock(&inbox).take(it)),
            translator: Translator::default(),
            painter: picture::painter(&picture),
            picture,
            shell: Shell::new(editor),
            texts: Vec::new(),
        }
    }

    fn frame(&mut self, editor: &mut Editor) {
        self.fonts.follow(editor.assets(), &self.context);
        let (signals, window) =
            (std::mem::take(&mut lock(&self.inbox).signals), editor.extra_mut());
        let mut input = RawInput {
            events: self.translator.translate(&signals, window),
            screen_rect: Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                to_pos(window.size()).to_vec2(),
            )),
            time: Some(self.started.elapsed().as_secs_f64()),
            focused: window.is_focused(),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(window.scale());
        if signals.contains(&mangle_render::WindowSignal::CloseRequested) {
            self.shell.ask_to_quit(&self.context);
        }
        let output = self.context.run_ui(input, |ui| self.shell.show(ui, editor));
        let was = std::mem::replace(&mut lock(&self.inbox).routing, self.shell.routing());
        // The game didn't hear the move that brought the cursor onto it, and no other may follow.
        if self.shell.routing().mouse_to_game
            && !was.mouse_to_game
            && let Some(pointer) = self.context.pointer_latest_pos()
        {
            let position = editor.extra_mut::<Window>().point_to_screen(from_pos(pointer));
            editor.extra_mut::<Mouse>().move_to(position);
        }
        obey(output.platform_output, editor.extra_mut(), self.shell.routing());
        self.texts = picture::texts(&output.shapes);
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        lock(&self.picture).update(primitives, output.textures_delta, output.pixels_per_point);
        editor.extra_mut::<Canvas>().paint_over(&self.painter);
    }

    /// Gives the window back to the game.
    fn close(mut self, editor: &mut Editor) {
        self.shell.close(editor);
    }
}

fn obey(output: PlatformOutput, window: &mut Window, routing: Routing) {
    for command in output.commands {
        if let OutputCommand::CopyText(text) = command {
            window.set_clipboard(text);
        }
    }
    if !routing.mouse_to_game {
        window.set_cursor_visible(true);
        window.set_cursor_captured(false);
    }
    window.set_cursor_shape(match output.cursor_icon {
        CursorIcon::Text => CursorShape::Text,
        CursorIcon::Crosshair => CursorShape::Crosshair,
        CursorIcon::PointingHand | CursorIcon::Grab | CursorIcon::Grabbing => CursorShape::Hand,
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => {
            CursorShape::ResizeHorizontal
        }
        CursorIcon::ResizeVertical | CursorIcon::ResizeNorth | CursorIcon::ResizeSouth => {
            CursorShape::ResizeVertical
        }
        _ => CursorShape::Arrow,
    });
}

/// What these guard is sound after any panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn to_pos(point: Vec2) -> egui::Pos2 {
    egui::pos2(point.x, point.y)
}

pub(crate) fn from_pos(point: egui::Pos2) -> Vec2 {
    vec2(point.x, point.y)
}
