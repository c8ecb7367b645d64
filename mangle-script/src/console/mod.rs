//! Commands for a running game, from a person or a program.

mod connection;
mod failure;
mod input;
mod json;
mod message;
mod output;
mod path;
mod run;
mod scripts;
mod serve;
mod stdio;
mod text;

use std::fmt;
use std::io::{self, IsTerminal, Read, Write};
use std::time::Duration;

use mangle_core::Save;
use mangle_core::prelude::*;

use self::connection::Connection;
use self::message::Notice;
use self::output::Output;
use self::scripts::{pass_on_failure, pass_on_print};
use crate::ScriptPlugin;
use crate::evaluate::Evaluator;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/console.md")]
struct Manual;

/// Gives a game a [`Console`], and puts it on standard input and output if the program was started
/// with `--console`.
///
/// Commands run when a frame has ended, and no frame waits for the reader or the writer.
#[derive(Schema)]
#[mangle(plugin, extra(Console), plugins(ScriptPlugin))]
#[mangle(systems(open_if_asked, take_turn, finish, pass_on_failure, pass_on_print))]
pub struct ConsolePlugin;

/// The extra data of [`ConsolePlugin`]. It does nothing until it is attached.
///
/// ```
/// use std::io;
/// use std::time::Duration;
///
/// use mangle_core::prelude::*;
/// use mangle_script::{Console, ConsolePlugin};
///
/// #[derive(Mangle, Default)]
/// struct Session { lives: u8 }
///
/// #[derive(Schema)]
/// #[mangle(extra(Session), plugins(ConsolePlugin))]
/// struct Game;
///
/// let mut game = Registry::<Game>::default();
/// let (replies, writer) = io::pipe()?;
/// Console::of(&mut game).unwrap().attach("set lives 9\nquit".as_bytes(), writer)?;
/// while game.is_running() {
///     Console::of(&mut game).unwrap().wait(Duration::from_millis(16));
///     game.process(1.0 / 60.0)?;
/// }
/// assert_eq!(game.extra().lives, 9);
/// assert_eq!(io::read_to_string(replies)?, "9\nok\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Mangle)]
#[mangle(leaf, transient)]
pub struct Console {
    connection: Option<Connection>,
    /// Those of earlier connections, which still have lines to write.
    closing: Vec<Output>,
    evaluator: Evaluator,
    game_version: u32,
    migrate: fn(&mut Save),
}

impl Console {
    /// The newest version of the JSON form.
    pub const PROTOCOL: u32 = 1;

    /// The most bytes in one line of input: 1 MiB.
    pub const MAX_LINE: usize = 1 << 20;

    /// A game's console, if its schema lists [`ConsolePlugin`]. A system takes
    /// `#[extra] console: &mut Console` instead.
    pub fn of(registry: &mut AnyRegistry) -> Option<&mut Self> {
        registry.extra_of_mut()
    }

    fn listed(registry: &mut AnyRegistry) -> &mut Self {
        Self::of(registry).expect("the plugin that calls this brings it")
    }

    /// Takes commands from `reader` and answers to `writer`, in place of any earlier pair.
    ///
    /// When the input ends or the output fails, both are dropped, and a game that a command has
    /// paused goes on.
    ///
    /// # Errors
    ///
    /// A thread could not be started.
    pub fn attach(
        &mut self,
        reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
    ) -> io::Result<()> {
        self.replace(Some(Connection::open(reader, writer)?));
        Ok(())
    }

    /// Attaches it to standard input and output, as `--console` does, once in a process. When the
    /// input ends or the output fails, the game exits.
    ///
    /// On Unix, whatever else the process prints goes to standard error from now on.
    ///
    /// # Errors
    ///
    /// A thread could not be started, or standard output could not be taken over.
    pub fn attach_to_stdio(&mut self) -> io::Result<()> {
        let is_terminal =
            io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal();
        let mut connection = Connection::open(io::stdin(), stdio::take_output()?)?;
        connection.ends_game = true;
        if is_terminal {
            connection.greet_terminal();
        }
        self.replace(Some(connection));
        Ok(())
    }

    /// Whether it is taking commands.
    pub fn is_attached(&self) -> bool {
        self.connection.is_some()
    }

    /// Sleeps for `longest`, or until the console has work for a frame to do, and returns whether it
    /// has. This paces a loop that has no display to wait for.
    pub fn wait(&mut self, longest: Duration) -> bool {
        let has_work = self.connection.as_mut().map(|connection| connection.wait(longest));
        has_work.unwrap_or_else(|| {
            std::thread::sleep(longest);
            false
        })
    }

    /// Sends a notice, as a script's `print` does.
    pub fn print(&mut self, text: impl fmt::Display) {
        self.notify(Notice::print(text, None));
    }

    /// Has `save` give its files this [game version](Save::game_version), and `load` pass each
    /// through `migrate`.
    pub fn set_migration(&mut self, game_version: u32, migrate: fn(&mut Save)) {
        (self.game_version, self.migrate) = (game_version, migrate);
    }

    fn notify(&mut self, notice: Notice) {
        if let Some(connection) = &mut self.connection {
            connection.notify(notice);
        }
    }

    fn replace(&mut self, connection: Option<Connection>) {
        self.closing.retain(|output| !output.is_finished());
        if let Some(mut old) = std::mem::replace(&mut self.connection, connection) {
            old.output.close();
            self.closing.push(old.output);
        }
    }
}

impl Default for Console {
    fn default() -> Self {
        Self {
            connection: None,
            closing: Vec::new(),
            evaluator: Evaluator::default(),
            game_version: 0,
            migrate: |_| {},
        }
    }
}

impl fmt::Debug for Console {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Console").field("is_attached", &self.is_attached()).finish()
    }
}

#[system(stage = PreInit)]
fn open_if_asked(#[extra] console: &mut Console) -> io::Result<()> {
    match !console.is_attached() && stdio::was_asked_for() {
        true => console.attach_to_stdio(),
        false => Ok(()),
    }
}

#[system(stage = Last)]
fn take_turn(#[extra] console: &Console, mut cx: Context<ConsolePlugin>) {
    if console.is_attached() {
        cx.after_frame(|registry| {
            serve::take_turn(registry);
            Ok(())
        });
    }
}

#[system(stage = PostShutdown)]
fn finish(mut cx: Context<ConsolePlugin>) {
    cx.after_frame(|registry| {
        serve::finish(registry);
        Console::listed(registry).closing.clear();
        Ok(())
    });
}
