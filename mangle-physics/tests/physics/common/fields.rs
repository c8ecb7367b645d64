//! Structs with a body, a collider or a joint that no step would see.

use super::all::*;

/// The error of the first frame of a game that has this struct as a part, and no rows.
macro_rules! error_with {
    ($($field:tt)*) => {{
        #[derive(Mangle)]
        struct Part { $($field)* }
        #[derive(Mangle)]
        struct Row { parts: Vec<Part> }
        #[derive(Schema)]
        #[mangle(types(Row), plugins(PhysicsPlugin))]
        struct Game;
        Registry::<Game>::default().process(STEP).err().map(|error| error.to_string())
    }};
}

#[test]
fn a_field_that_would_be_ignored_is_refused_by_name() {
    for (error, cause) in [
        (
            error_with!(collider: Collider, shield: Option<Collider>),
            "`collider` and `shield` are each a collider",
        ),
        (error_with!(body: Body, spare: Body), "`body` and `spare` are each a body"),
        (error_with!(joint: Joint, tether: Joint), "`joint` and `tether` are each a joint"),
        (
            error_with!(character: Character, spare: Character),
            "`character` and `spare` are each a character",
        ),
        (error_with!(feet: [Collider; 2]), "the container in `feet` hides"),
        (error_with!(place: OtherTransform, collider: Collider), "`collider` needs a `Transform"),
    ] {
        assert!(
            error.as_ref().is_some_and(|it| it.contains(&format!("Part: {cause}"))),
            "{error:?}"
        );
    }
}

#[test]
fn a_spare_in_an_alias_and_a_list_beside_a_single_one_are_fine() {
    #[derive(Alias)]
    struct Crouching(Collider);
    assert_eq!(error_with!(collider: Collider, colliders: Vec<Collider>, spare: Crouching), None);
}
