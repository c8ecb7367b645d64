//! The file that one build of a game leaves for the next: a save, below a header of comments.
//!
//! So the file is also an ordinary save, and an ordinary save is a handover with no header.

use std::fmt::{self, Display};

use crate::platform::Place;

const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "mangle-watch";

#[derive(Clone, Default)]
pub(super) struct Handover {
    pub(super) place: Option<Place>,
    /// The names of the switches that are on, such as `fullscreen`.
    pub(super) switches: Option<Vec<String>>,
    /// The editor's state.
    pub(super) tool: Option<String>,
    /// Why the last build couldn't save. `game` is then older, or absent.
    pub(super) failure: Option<String>,
    /// The text of the save.
    pub(super) game: Option<String>,
}

impl Handover {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (mut handover, mut rest) = (Self::default(), text);
        let words = |value: &str| value.split_whitespace().map(str::to_owned).collect();
        while let Some((line, after)) = rest.strip_prefix("// ").and_then(|it| it.split_once('\n'))
        {
            rest = after;
            let Some((key, value)) = line.split_once(':') else { continue };
            match (key, value.trim()) {
                (FORMAT_KEY, format) if format.parse() != Ok(FORMAT) => {
                    return Err(format!("it is in format {format}, and this build reads {FORMAT}"));
                }
                ("window", value) => handover.place = parse_place(value),
                ("switches", value) => handover.switches = Some(words(value)),
                ("failure", value) => handover.failure = Some(value.to_owned()),
                ("tool", value) => handover.tool = Some(value.to_owned()),
                _ => {}
            }
        }
        let has_save = !rest.trim().is_empty();
        handover.game = has_save.then(|| rest.to_owned());
        Ok(handover)
    }
}

fn parse_place(text: &str) -> Option<Place> {
    let words: Vec<_> = text.split(' ').collect();
    let [x, y, width, height, ..] = words[..] else { return None };
    Some(Place {
        position: [x.parse().ok()?, y.parse().ok()?].into(),
        size: [width.parse().ok()?, height.parse().ok()?].into(),
        is_maximized: words.contains(&"maximized"),
        is_focused: words.contains(&"focused"),
    })
}

impl Display for Handover {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place.map(|Place { position, size, is_maximized, is_focused }| {
            let maximized = if is_maximized { " maximized" } else { "" };
            let focused = if is_focused { " focused" } else { "" };
            format!("{} {} {} {}{maximized}{focused}", position.x, position.y, size.x, size.y)
        });
        let header = [
            (FORMAT_KEY, Some(FORMAT.to_string())),
            ("window", place),
            ("switches", self.switches.as_ref().map(|names| names.join(" "))),
            ("failure", self.failure.clone()),
            ("tool", self.tool.clone()),
        ];
        for (key, value) in header {
            let Some(value) = value else { continue };
            writeln!(out, "// {key}: {}", value.replace('\n', " "))?;
        }
        self.game.iter().try_for_each(|game| out.write_str(game))
    }
}
