//! A game that shows one function's widgets, and a player for it.

pub(crate) use mangle_core::prelude::*;
pub(crate) use mangle_render::prelude::*;
pub(crate) use mangle_ui::prelude::*;

pub(crate) const STEP: f32 = 1.0 / 60.0;

/// What the widgets change.
#[derive(Mangle, Clone, Debug, Default, PartialEq)]
#[mangle(leaf)]
pub(crate) struct Model {
    pub(crate) is_on: bool,
    pub(crate) level: f32,
    pub(crate) number: usize,
    pub(crate) name: String,
    /// The buttons that were clicked.
    pub(crate) log: Vec<String>,
}

impl Model {
    /// Adds a button that logs its clicks.
    #[track_caller]
    pub(crate) fn button<'a>(
        &mut self,
        ui: &'a mut Ui,
        label: impl std::fmt::Display,
    ) -> Element<'a> {
        let button = ui.button(&label);
        self.log.extend(button.clicked().then(|| label.to_string()));
        button
    }
}

#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(crate) struct Screen(Option<fn(&mut Ui, &mut Model)>);

/// The presses, characters and turns of the wheel that have reached the game.
#[derive(Alias, Clone, Default)]
pub(crate) struct Leaked(pub(crate) u32);

#[system]
fn show(#[extra] ui: &mut Ui, #[extra] screen: &Screen, #[extra] model: &mut Model) {
    screen.0.inspect(|screen| screen(ui, model));
}

#[system]
fn count<E: 'static>(#[event] _: &E, #[extra] leaked: &mut Leaked) {
    *leaked += 1;
}

#[derive(Schema)]
#[mangle(extra(Model, Screen, Leaked), plugins(UiPlugin))]
#[mangle(systems(show, count::<KeyPressed>, count::<TextTyped>, count::<GamepadPressed>))]
#[mangle(systems(count::<MousePressed>, count::<MouseScrolled>, count::<FingerPressed>))]
pub(crate) struct Game;

pub(crate) struct Player<R: Schema = Game> {
    pub(crate) game: Registry<R>,
    pub(crate) pad: GamepadId,
}

pub(crate) fn game_of(screen: fn(&mut Ui, &mut Model)) -> Registry<Game> {
    let mut game = Registry::<Game>::default();
    game.extra_of_mut::<Screen>().unwrap().0 = Some(screen);
    game
}

/// A player in front of a screen of 1280 by 720.
pub(crate) fn play(screen: fn(&mut Ui, &mut Model)) -> Player {
    Player::of(game_of(screen))
}

impl Player {
    pub(crate) fn model(&mut self) -> &mut Model {
        self.game.extra_mut()
    }

    pub(crate) fn log(&mut self) -> String {
        std::mem::take(&mut self.model().log).join(" ")
    }

    pub(crate) fn leaked(&mut self) -> u32 {
        std::mem::take(&mut self.get::<Leaked>().0)
    }
}

impl<R: Schema> Player<R> {
    pub(crate) fn of(mut game: Registry<R>) -> Self {
        let pad = game.extra_of_mut::<Gamepads>().unwrap().connect("pad");
        let mut player = Self { game, pad };
        player.frame();
        player
    }

    pub(crate) fn get<T: mangle_core::Identity>(&mut self) -> &mut T {
        self.game.extra_of_mut::<T>().unwrap()
    }

    pub(crate) fn ui(&self) -> &Ui {
        self.game.extra_of::<Ui>().unwrap()
    }

    pub(crate) fn frame(&mut self) {
        self.game.process(STEP).unwrap();
    }

    #[track_caller]
    pub(crate) fn rect(&self, label: &str) -> Rect {
        self.ui().find(label).unwrap_or_else(|| panic!("no {label} in {:?}", self.texts()))
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.ui().texts().collect()
    }

    pub(crate) fn focus(&self) -> &str {
        self.ui().focused().unwrap_or("")
    }

    pub(crate) fn tap(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.chord(&[key]));
    }

    pub(crate) fn chord(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.get::<Keys>().press(key));
        self.frame();
        self.get::<Keys>().release_all();
        self.frame();
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.get::<Keys>().type_text(text);
        self.frame();
    }

    pub(crate) fn push(&mut self, buttons: &[GamepadButton]) {
        for &button in buttons {
            let pad = self.pad;
            self.get::<Gamepads>().press(pad, button);
            self.get::<Gamepads>().release(pad, button);
            self.frame();
        }
    }

    pub(crate) fn point(&mut self, at: Vec2) {
        self.get::<Mouse>().move_to(at);
        self.frame();
    }

    pub(crate) fn drag(&mut self, path: &[Vec2]) {
        self.point(path[0]);
        self.get::<Mouse>().press(MouseButton::Left);
        path.iter().for_each(|&at| self.point(at));
        self.get::<Mouse>().release(MouseButton::Left);
        self.frame();
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        self.drag(&[self.rect(label).center()]);
    }

    pub(crate) fn swipe(&mut self, path: &[Vec2]) {
        for &at in path {
            self.get::<Fingers>().move_to(FingerId(3), at);
            self.frame();
        }
        self.get::<Fingers>().release(FingerId(3));
        self.frame();
    }

    pub(crate) fn scroll(&mut self, notches: f32) {
        self.get::<Mouse>().scroll(Vec2::Y * notches);
        self.frame();
    }
}

pub(crate) const FRUITS: [&str; 3] = ["Apple", "Pear", "Plum"];

/// A dialog with each kind of control.
pub(crate) fn form(ui: &mut Ui, model: &mut Model) {
    ui.dialog("Form", |ui| {
        ui.toggle("Ripe", &mut model.is_on);
        ui.slider("Sugar", &mut model.level, 0.0..=1.0);
        ui.drop_down("Fruit", &mut model.number, &FRUITS);
        let is_entered = ui.text_field("Name", &mut model.name).clicked();
        model.log.extend(is_entered.then(|| "entered".into()));
        ui.progress(model.level);
        ui.row(|ui| ["Yes", "No"].into_iter().for_each(|it| _ = model.button(ui, it).grow(1.0)));
        model.log.extend(ui.back().then(|| "back".into()));
    });
}

/// A menu of a long list, over a button.
pub(crate) fn catalogue(ui: &mut Ui, model: &mut Model) {
    ui.menu(|ui| {
        let (count, row) = (model.number, |ui: &mut Ui, it| _ = model.button(ui, it).grow(1.0));
        ui.list(count, 50.0, row).width(300.0).height(200.0);
        model.button(ui, "Close");
    });
}

pub(crate) fn catalogue_of(count: usize) -> Player {
    let mut game = game_of(catalogue);
    game.extra_mut().number = count;
    let mut player = Player::of(game);
    player.frame();
    player
}
