//! Finds functions that were meant to be hooks. A function that the file uses is a helper.

use std::collections::HashSet;

use rhai::{AST, ASTNode, Expr, ImmutableString, Stmt};

/// The names that a file calls or mentions, as in `Fn("name")` or `list.map(name)`.
pub(crate) fn used_names(file: &AST) -> HashSet<ImmutableString> {
    let mut names = HashSet::new();
    file.walk(&mut |path| {
        names.extend(match path.last() {
            Some(
                ASTNode::Stmt(Stmt::FnCall(call, _))
                | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)),
            ) => Some(call.name.clone()),
            Some(ASTNode::Expr(Expr::StringConstant(name, _))) => Some(name.clone()),
            Some(ASTNode::Expr(Expr::Variable(variable, ..))) => Some(variable.1.clone()),
            _ => None,
        });
        true
    });
    names
}

/// The hook that `name` is a slip for, if any. Case, underscores and a leading `on` don't count.
pub(crate) fn meant_hook<'a>(name: &str, hooks: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    let stem = |letters: &str| letters.strip_prefix("on").unwrap_or(letters).to_owned();
    let given = letters(name);
    let near = hooks.filter_map(|hook| {
        let wanted = letters(hook);
        let (given_stem, wanted_stem) = (stem(&given), stem(&wanted));
        let distance = strsim::osa_distance(&given, &wanted);
        let is_event = name.starts_with("on_") && hook.starts_with("on_");
        let is_near = given_stem == wanted_stem
            || distance <= 1 + usize::from(wanted.len() >= 9)
            // `on_drop` for `on_dropped`, or `on_collision` for `on_collision2d`.
            || is_event && given_stem.len() >= 4 && distance <= 3 && wanted.starts_with(&given);
        is_near.then_some((given_stem != wanted_stem, distance, hook))
    });
    near.min().map(|(.., hook)| hook)
}
