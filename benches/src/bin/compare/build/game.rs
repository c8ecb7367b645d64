//! Writes a game that is shaped like a real one, for Mangle or for bevy_ecs.
//!
//! Each type has a transform and 8 other fields, and all have serde's traits. There are twice as many
//! systems as types, which take turns to be row-local, to queue and post, to receive that event, and to
//! use the world. In Mangle every third type also owns parts, and the game has the transform plugin and
//! is saved and loaded. The twin has none of those, and so does less.

use std::fmt::Write;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Engine {
    Mangle,
    Bevy,
}

pub(super) struct Game {
    aliases: usize,
    /// The aliases in each type of part, and in each type of row.
    parts: Vec<Vec<usize>>,
    rows: Vec<Vec<usize>>,
    /// Each system's number, which sets its name and its kind, and the two aliases that it takes.
    systems: Vec<(usize, [usize; 2])>,
    /// A constant in the first system.
    first_factor: f32,
    header: &'static str,
}

type Edit = fn(&mut Game);

pub(super) const EDITS: [(&str, Edit); 4] = [
    // To one of another length, since that moves all the code after it.
    ("a number changed", |game| game.first_factor = 0.125),
    ("a comment above the types", |game| game.header = "// A comment.\n"),
    ("a system added", |game| {
        let count = game.systems.len();
        game.systems.insert(count / 2, (count, game.systems[0].1));
    }),
    ("a field added", |game| {
        let middle = game.rows.len() / 2;
        let row = &mut game.rows[middle];
        row.extend((0..game.aliases).find(|alias| !row.contains(alias)));
    }),
];

const DATA: &str = "Clone, serde::Serialize, serde::Deserialize";

impl Game {
    pub(super) fn new(types: usize) -> Self {
        let (mut random, aliases) = (fastrand::Rng::with_seed(1), types / 2);
        let parts = (0..types / 5).map(|_| random.choose_multiple(0..aliases, 3)).collect();
        let rows: Vec<_> = (0..types).map(|_| random.choose_multiple(0..aliases, 8)).collect();
        let systems = (0..2 * types).map(|number| {
            let row = &rows[random.usize(..types)];
            let pair = random.choose_multiple(row, 2);
            (number, [*pair[0], *pair[1]])
        });
        let systems = systems.collect();
        Self { aliases, parts, rows, systems, first_factor: 0.5, header: "" }
    }

    pub(super) fn source(&self, engine: Engine) -> String {
        let (imports, alias, structure, event) = match engine {
            Engine::Mangle => {
                ("{mangle_core::prelude::*, mangle_transform::*}", "Alias", "Mangle", "")
            }
            Engine::Bevy => {
                ("bevy_ecs::prelude::*", "Component, Default", "Bundle, Default", "Event, ")
            }
        };
        let mut source = format!("#![allow(unused)]\nuse {imports};\n{}", self.header);
        if engine == Engine::Bevy {
            _ = writeln!(
                source,
                "#[derive({alias}, {DATA})] struct Transform2d {{ rotation: f32, at: [f32; 2] }}"
            );
            source += "#[derive(Resource)] struct Delta(f32);\n";
        }
        for number in 0..self.aliases {
            _ = writeln!(source, "#[derive({alias}, {DATA})] struct A{number}(f32);");
        }
        for (kind, types) in [("P", &self.parts), ("T", &self.rows)] {
            for (number, aliases) in types.iter().enumerate() {
                _ = write!(
                    source,
                    "#[derive({structure}, {DATA})] struct {kind}{number} {{ transform: Transform2d, "
                );
                if engine == Engine::Mangle && kind == "T" && number % 3 == 0 {
                    _ = write!(source, "parts: Vec<P{}>, ", number / 5);
                }
                aliases.iter().for_each(|alias| _ = write!(source, "a{alias}: A{alias}, "));
                source += "}\n";
            }
        }
        for &(number, pair) in &self.systems {
            if number % 4 == 2 {
                _ = writeln!(source, "#[derive({event}{DATA})] struct E{}(f32);", number / 4);
            }
            _ = writeln!(source, "{}", self.system(engine, number, pair));
        }
        source + &self.main(engine)
    }

    fn system(&self, engine: Engine, number: usize, [a, b]: [usize; 2]) -> String {
        let (event, factor) =
            (number / 4, number as f32 + if number == 0 { self.first_factor } else { 0.5 });
        let rest = match (engine, number % 4) {
            (Engine::Mangle, 0) => format!(
                "(a: &mut A{a}, b: &A{b}, delta: Delta) {{ *a += b * delta.seconds() * {factor} }}"
            ),
            (Engine::Mangle, 1) => format!(
                "(a: &A{a}, at: &mut Transform2d, mut cx: Context<Game>) {{ \
                 at.rotation += a; if *a < 0.0 {{ cx.detach(); cx.post(E{event}(*a)) }} }}"
            ),
            (Engine::Mangle, 2) => {
                format!("(#[event] event: &E{event}, a: &mut A{a}) {{ *a -= event.0 }}")
            }
            (Engine::Mangle, _) => format!(
                "(mut world: World<Game>) {{ let sum: f32 = world.iter::<&A{a}>().sum(); \
                 world.each::<&mut A{b}>(|b| *b += sum) }}"
            ),
            (Engine::Bevy, 0) => format!(
                "(mut all: Query<(&mut A{a}, &A{b})>, delta: Res<Delta>) {{ \
                 for (mut a, b) in &mut all {{ a.0 += b.0 * delta.0 * {factor} }} }}"
            ),
            (Engine::Bevy, 1) => format!(
                "(mut all: Query<(Entity, &A{a}, &mut Transform2d)>, mut commands: Commands) {{ \
                 for (entity, a, mut at) in &mut all {{ at.rotation += a.0; \
                 if a.0 < 0.0 {{ commands.entity(entity).despawn(); commands.trigger(E{event}(a.0)) }} }} }}"
            ),
            (Engine::Bevy, 2) => format!(
                "(event: On<E{event}>, mut all: Query<&mut A{a}>) {{ for mut a in &mut all {{ a.0 -= event.0 }} }}"
            ),
            (Engine::Bevy, _) => format!(
                "(read: Query<&A{a}>, mut written: Query<&mut A{b}>) {{ \
                 let sum: f32 = read.iter().map(|a| a.0).sum(); for mut b in &mut written {{ b.0 += sum }} }}"
            ),
        };
        format!("{}fn s{number}{rest}", if engine == Engine::Mangle { "#[system] " } else { "" })
    }

    fn main(&self, engine: Engine) -> String {
        let (rows, systems) = (0..self.rows.len(), self.systems.iter().map(|system| system.0));
        if engine == Engine::Mangle {
            let rows: String = rows.map(|row| format!("T{row}, ")).collect();
            let systems: String = systems.map(|system| format!("s{system}, ")).collect();
            return format!(
                "#[derive(Schema)] #[mangle(types({rows}), systems({systems}), plugins(Transform2dPlugin))] struct Game;\n\
                 fn main() {{ let mut game = Registry::<Game>::default(); game.process(0.1).unwrap(); \
                 let save = game.save().unwrap(); game.load(&save).unwrap(); }}\n"
            );
        }
        let rows = rows.map(|row| format!("world.spawn(T{row}::default());\n"));
        let systems = systems.map(|system| match system % 4 {
            2 => format!("world.add_observer(s{system});\n"),
            _ => format!("schedule.add_systems(s{system});\n"),
        });
        format!(
            "fn main() {{ let (mut world, mut schedule) = (World::new(), Schedule::default()); \
             world.insert_resource(Delta(0.1));\n{}schedule.run(&mut world); }}\n",
            rows.chain(systems).collect::<String>()
        )
    }
}
