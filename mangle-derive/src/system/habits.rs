//! Names the cure for the usual mistakes in a parameter's type, such as the habits of an ECS.
//!
//! The checks go by the spelling, since the compiler's own error would come first and be repeated.
//! So they leave out names that a game may well give to its own type or alias, such as `Entity`.

use syn::{GenericArgument, PatType, PathArguments, PathSegment, Type};

use crate::tokens::{bare, option_payload};

pub(super) fn cure(parameter: &PatType) -> Option<String> {
    let mut ty = (*parameter.ty).clone();
    let ty = match option_payload(&mut ty) {
        Some(payload) => payload,
        None => &mut ty,
    };
    match bare(ty) {
        Type::Reference(reference)
            if reference.mutability.is_some() && parameter.attrs.is_empty() =>
        {
            by_reference(bare_name(&mut reference.elem)?)
        }
        ty => by_value(bare_name(ty)?),
    }
}

fn bare_name(ty: &mut Type) -> Option<&PathSegment> {
    let Type::Path(path) = bare(ty) else { return None };
    let is_bare = path.qself.is_none() && path.path.leading_colon.is_none();
    path.path.segments.first().filter(|_| is_bare && path.path.segments.len() == 1)
}

fn type_arguments(arguments: &PathArguments) -> usize {
    let PathArguments::AngleBracketed(list) = arguments else { return 0 };
    list.args.iter().filter(|argument| matches!(argument, GenericArgument::Type(_))).count()
}

fn by_reference(PathSegment { ident, arguments }: &PathSegment) -> Option<String> {
    let proper = match ident.to_string().as_str() {
        _ if arguments.is_none() => return None,
        "Context" => "mut cx: Context<Game>",
        "World" => "mut world: World<Game>",
        "Query" => "mut ships: Query<&mut Health>",
        _ => return None,
    };
    Some(format!("`{ident}` is taken by value, as in `{proper}`"))
}

fn by_value(PathSegment { ident, arguments }: &PathSegment) -> Option<String> {
    let cure = match ident.to_string().as_str() {
        "f32" | "f64" => {
            return Some(format!(
                "a system can't take `{ident}`: take `Delta` for the frame's time, or `&{ident}` for a field"
            ));
        }
        _ if arguments.is_none() => return None,
        "Query" if type_arguments(arguments) > 1 => {
            return Some(
                "a `Query` has one argument, with the filters among its entries, as in `Query<(&A, &Marker, Without<B>)>`".to_owned(),
            );
        }
        "Single" => "take a `Query`, which has `single`",
        "With" => "take the field, as in `_: &T`",
        "Res" => "take extra data, as in `#[extra] score: &Score`",
        "ResMut" | "Local" => "take extra data, as in `#[extra] score: &mut Score`",
        "EventReader" | "MessageReader" | "On" => "take one event, as in `#[event] hit: &Hit`",
        "EventWriter" | "MessageWriter" => "take `mut cx: Context<Game>`, which has `post`",
        _ => return None,
    };
    Some(format!("Mangle has no `{ident}`: {cure}"))
}
