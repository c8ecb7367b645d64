//! Writes and parses the path from a row to one of its parts, such as `turrets[2].mode.Firing`.

use crate::model::shape::{Kind, Shape};
use crate::run::parts::reader::ReadCursor;

/// The path of the value that the cursor is on.
pub(super) fn of(cursor: &ReadCursor<'_>) -> String {
    let shapes = cursor.registry.state.model.shapes;
    let path: String = cursor.steps().map(|(shape, child)| segment(shapes, shape, child)).collect();
    path.trim_start_matches('.').to_owned()
}

/// Moves the cursor from a row to the structure at `path`, if there is one.
pub(super) fn follow(cursor: &mut ReadCursor<'_>, path: &str) -> Option<()> {
    let (shapes, dotted) = (cursor.registry.state.model.shapes, format!(".{path}"));
    let mut rest = if path.is_empty() { "" } else { &dotted[..] };
    while !rest.is_empty() || !cursor.shape().can_match() {
        let shape = cursor.shape();
        let mut candidates = match shape.kind {
            Kind::Container { access, .. } if access.is_list => {
                let index: usize = rest.strip_prefix('[')?.split_once(']')?.0.parse().ok()?;
                index..index.saturating_add(1)
            }
            _ => 0..shape.edges.len(),
        };
        let (child, after) = candidates.find_map(|child| {
            let after = rest.strip_prefix(&segment(shapes, shape, child))?;
            (after.is_empty() || after.starts_with(['.', '['])).then_some((child, after))
        })?;
        cursor.enter(child)?;
        rest = after;
    }
    Some(())
}

/// The text for a step from `shape` into its element or edge with the index `child`.
fn segment(shapes: &[Shape], shape: &Shape, child: usize) -> String {
    match shape.kind {
        Kind::Container { access, .. } if access.is_list => format!("[{child}]"),
        Kind::Container { .. } => String::new(),
        Kind::Enum(_) => {
            format!(".{}", shapes[usize::from(shape.edges[child].to)].variant.unwrap_or_default())
        }
        _ => format!(".{}", shape.field_name(shape.edges[child].through.into())),
    }
}
