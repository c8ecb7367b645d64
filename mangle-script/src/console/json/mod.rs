//! The form for programs: a request, a reply or a notice is one JSON object on one line.

mod reply;
mod value;

use mangle_core::{AnyHandle, Reflect, Value, ValueError};
use serde::de::DeserializeOwned;

pub(super) use self::reply::{answer, failure, notice};
use self::value::{Plain, untag};
use super::failure::{Failure, Kind};
use super::message::{Command, Target};
use super::run::find_row;
use super::{Console, text};

/// How many rows are listed, unless the request says.
const PAGE: usize = 1000;

type Outcome<T> = Result<T, Failure>;

/// What a reply needs to know of its request.
pub(super) struct Asker {
    id: Value,
    /// It came as a line of the text form, and is answered with one.
    wants_text: bool,
}

impl Default for Asker {
    fn default() -> Self {
        Self { id: Value::Option(None), wants_text: false }
    }
}

/// Fills `asker` in as far as the line lets it.
pub(super) fn parse(line: &str, world: &Reflect<'_>, asker: &mut Asker) -> Outcome<Command> {
    let Plain(object) = serde_json::from_str(line).map_err(|error| not_json(line, &error))?;
    if !matches!(object, Value::Struct(_)) {
        return Err(Failure::new(Kind::Request, "a request is an object"));
    }
    let mut request = Request { object, known: Vec::new(), world };
    asker.id = match request.take("id") {
        Some(id @ (Value::Int(_) | Value::String(_))) => id,
        Some(_) => return Err(Failure::new(Kind::Request, "an `id` is an integer or a string")),
        None => Value::Option(None),
    };
    let name: String = request.required("command")?;
    asker.wants_text = name == "line";
    let command = request.command(&name)?;
    request.finish().map(|()| command)
}

fn not_json(line: &str, error: &serde_json::Error) -> Failure {
    let message = error.to_string();
    let failure = match message.rsplit_once(" at line ").map_or(&*message, |it| it.0) {
        "recursion limit exceeded" => Failure::new(Kind::Limit, "this nests deeper than 127"),
        cause => Failure::new(Kind::Syntax, format!("this is not JSON: {cause}")),
    };
    failure.at_column(line[..line.ceil_char_boundary(error.column())].chars().count())
}

fn missing(key: &str) -> Failure {
    Failure::new(Kind::Request, format!("this request needs the key `{key}`"))
}

struct Request<'a> {
    object: Value,
    known: Vec<&'static str>,
    world: &'a Reflect<'a>,
}

impl Request<'_> {
    fn command(&mut self, name: &str) -> Outcome<Command> {
        Ok(match name {
            "hello" => match self.optional("protocol")? {
                None | Some(1..=Console::PROTOCOL) => Command::Hello,
                Some(asked) => {
                    let newest = Console::PROTOCOL;
                    let cause = format!("this game speaks protocols up to {newest}, not {asked}");
                    return Err(Failure::new(Kind::Protocol, cause));
                }
            },
            "line" => text::parse(&self.required::<String>("text")?, self.world)?,
            "help" => Command::Help(self.optional("topic")?),
            "types" => Command::Types,
            "rows" => {
                let paths = self.optional::<Vec<String>>("paths")?.unwrap_or_default();
                let paths = paths.iter().map(|path| text::parse_path(path, self.world));
                Command::Rows {
                    paths: paths.collect::<Outcome<_>>()?,
                    type_name: self.required("type")?,
                    from: self.optional("from")?.unwrap_or(0),
                    count: self.optional("count")?.unwrap_or(PAGE),
                }
            }
            "show" => match self.optional("extra")? {
                Some(name) => Command::ShowExtra(name),
                None => Command::ShowRow(self.row()?),
            },
            "get" => Command::Get(self.target()?),
            "set" => {
                let target = self.target()?;
                Command::Set(target, self.value()?.ok_or_else(|| missing("value"))?)
            }
            "add" => {
                let type_name = self.required("type")?;
                Command::Add { type_name, value: self.value()?.unwrap_or_default() }
            }
            "drop" => Command::Drop(self.row()?),
            "emit" => Command::Emit {
                event: self.required("event")?,
                value: self.value()?.unwrap_or_default(),
                to: self.any_row()?,
            },
            "eval" => Command::Eval { code: self.required("code")?, row: self.any_row()? },
            "pause" => Command::Pause,
            "resume" => Command::Resume,
            "step" => Command::Step(self.optional("frames")?.unwrap_or(1)),
            "status" => Command::Status,
            "save" => Command::Save(self.required("file")?),
            "load" => Command::Load(self.required("file")?),
            "quit" => Command::Quit,
            _ => {
                let known = text::command_names().chain(["hello", "line"]);
                return Err(text::unknown_command(name, known));
            }
        })
    }

    fn take(&mut self, key: &'static str) -> Option<Value> {
        self.known.push(key);
        self.object.remove(key)
    }

    fn optional<T: DeserializeOwned>(&mut self, key: &'static str) -> Outcome<Option<T>> {
        let value = self.take(key).map_or(Ok(None), |value| value.to());
        value.map_err(|error| Failure::new(Kind::Request, format!("`{key}`: {error}")))
    }

    fn required<T: DeserializeOwned>(&mut self, key: &'static str) -> Outcome<T> {
        self.optional(key)?.ok_or_else(|| missing(key))
    }

    fn value(&mut self) -> Outcome<Option<Value>> {
        self.take("value").map(|mut it| untag(&mut it, self.world).map(|()| it)).transpose()
    }

    fn any_row(&mut self) -> Outcome<Option<AnyHandle>> {
        self.optional::<String>("row")?.map(|id| find_row(self.world, &id)).transpose()
    }

    fn row(&mut self) -> Outcome<AnyHandle> {
        self.any_row()?.ok_or_else(|| missing("row"))
    }

    fn target(&mut self) -> Outcome<Target> {
        let path = text::parse_path(&self.required::<String>("path")?, self.world)?;
        Ok(Target { row: self.any_row()?, path })
    }

    /// A key that went unread could turn `emit` to one row into `emit` to all.
    fn finish(&self) -> Outcome<()> {
        let Value::Struct(left) = &self.object else { return Ok(()) };
        let cause = match left.first().map(|field| &*field.0) {
            None => return Ok(()),
            Some(key) if self.known.contains(&key) => format!("`{key}` is given twice"),
            Some(key) => ValueError::unknown("key", key, &self.known).to_string(),
        };
        Err(Failure::new(Kind::Request, cause))
    }
}
