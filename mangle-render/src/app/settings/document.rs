//! The settings file's format.

use ron::value::RawValue;

use super::fields::{Fields, Problems, parse, ron};
use crate::actions::stored::StoredSlots;

const FORMAT: u32 = 1;
const VOLUMES: [&str; 3] = ["master_volume", "effects_volume", "music_volume"];

/// What the file holds. It lacks what the player has never changed, so a game's new defaults apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Document {
    pub(super) fullscreen: Option<bool>,
    /// In the order of `VOLUMES`.
    pub(super) volumes: [Option<f32>; 3],
    pub(super) bindings: Vec<StoredSlots>,
    /// The game's own struct, in RON.
    pub(super) game: Option<String>,
}

impl Document {
    /// Reads all that can be read, and passes the text of the game's struct to `read_game`. Also
    /// returns what was wrong, as `line:column: cause`.
    pub(super) fn read(
        text: &str,
        mut read_game: impl for<'t> FnMut(&'t str, &mut Problems<'t>),
    ) -> (Self, Vec<String>) {
        let (mut document, mut problems) = (Self::default(), Problems::new());
        let fields = match ron().from_str(text) {
            Ok(Fields(fields)) => fields,
            Err(error) => return (document, vec![format!("{}: {}", error.span.start, error.code)]),
        };
        let format = fields.iter().find(|(name, _)| name == "format").map(|field| field.1);
        let is_readable = match format.map(|text| (text, parse(text, &mut problems))) {
            Some((_, Some(FORMAT))) => true,
            Some((text, Some(other))) => {
                problems.push((
                    text,
                    format!(
                        "this is format {other}, and this release of the game reads format {FORMAT}"
                    ),
                ));
                false
            }
            Some((_, None)) => false,
            None => {
                problems.push((text, format!("`format: {FORMAT}` is missing")));
                true
            }
        };
        for (name, value) in fields.into_iter().filter(|_| is_readable) {
            match &*name {
                "format" => {}
                "fullscreen" => document.fullscreen = parse(value, &mut problems),
                "bindings" => document.bindings = read_bindings(value, &mut problems),
                "game" => {
                    read_game(value, &mut problems);
                    document.game = Some(value.to_owned());
                }
                _ => match VOLUMES.iter().position(|known| *known == name) {
                    Some(at) => document.volumes[at] = read_volume(value, &mut problems),
                    None => problems.push((value, format!("there is no setting `{name}`"))),
                },
            }
        }
        let placed = problems.into_iter().map(|(part, cause)| {
            let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
            let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
            format!("{}:{column}: {cause}", before.split('\n').count())
        });
        (document, placed.collect())
    }

    pub(super) fn write(&self) -> String {
        let mut lines = vec![format!("format: {FORMAT}")];
        lines.extend(self.fullscreen.map(|is_on| format!("fullscreen: {is_on}")));
        for (name, volume) in VOLUMES.iter().zip(self.volumes) {
            lines.extend(volume.map(|volume| format!("{name}: {volume:?}")));
        }
        if !self.bindings.is_empty() {
            let one_line = ron::ser::PrettyConfig::new().depth_limit(0);
            let rows =
                self.bindings.iter().flat_map(|it| ron().to_string_pretty(it, one_line.clone()));
            let rows: String = rows.map(|row| format!("        {row},\n")).collect();
            lines.push(format!("bindings: [\n{rows}    ]"));
        }
        lines.extend(self.game.as_ref().map(|game| format!("game: {game}")));
        format!("(\n    {},\n)\n", lines.join(",\n    "))
    }
}

fn read_volume<'t>(text: &'t str, problems: &mut Problems<'t>) -> Option<f32> {
    let volume = parse(text, problems)?;
    if !(0.0..=1.0).contains(&volume) {
        problems.push((text, format!("a volume is from 0 to 1, and this is {volume}")));
        return None;
    }
    Some(volume)
}

fn read_bindings<'t>(text: &'t str, problems: &mut Problems<'t>) -> Vec<StoredSlots> {
    let rows: Vec<&RawValue> = parse(text, problems).unwrap_or_default();
    let rows = rows.into_iter().map(|row| row.trim().get_ron()).filter_map(|text| {
        let row: StoredSlots = parse(text, problems)?;
        if !row.is_of_one_class() {
            problems.push((text, "a binding here is of the other class".to_owned()));
            return None;
        }
        Some(row)
    });
    rows.collect()
}
