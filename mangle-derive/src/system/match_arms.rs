//! Lets a `match` on an enum run in vector lanes.
//!
//! Such a `match` becomes one switch with an unreachable default. LLVM counts that default as a second
//! exit from the loop over the rows, and so doesn't vectorise the loop. With an arm that is never taken
//! between each two arms, the patterns are tested in turn, and the switch that LLVM later builds has the
//! last arm as its default. The meaning, and the check for exhaustiveness, stay the same.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Arm;
use syn::parse::{ParseStream, Parser};

use crate::tokens::is_punct;

/// Separates the arms of every `match`, except in attributes and macros, whose tokens may be data.
pub(super) fn separate_arms(tokens: TokenStream, support: &TokenStream) -> TokenStream {
    let mut output: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let is_opaque = match output.as_slice() {
            [.., mark] if is_punct(mark, '!') || is_punct(mark, '#') => true,
            [.., TokenTree::Ident(keyword), _, _] => keyword == "macro_rules",
            _ => false,
        };
        output.push(match token {
            TokenTree::Group(group) if !is_opaque => {
                let mut stream = separate_arms(group.stream(), support);
                if group.delimiter() == Delimiter::Brace {
                    let parser = |input: ParseStream| separated(input, support);
                    stream = parser.parse2(stream.clone()).unwrap_or(stream);
                }
                let mut new = Group::new(group.delimiter(), stream);
                new.set_span(group.span());
                new.into()
            }
            token => token,
        });
    }
    output.into_iter().collect()
}

/// Fails unless the input is a list of arms.
fn separated(input: ParseStream, support: &TokenStream) -> syn::Result<TokenStream> {
    let mut arms = input.parse::<Arm>()?.into_token_stream();
    while !input.is_empty() {
        let arm: Arm = input.parse()?;
        // A debug build has no lanes, so lints and debuggers see the function as it was written.
        arms.extend(quote!(#[cfg(not(debug_assertions))] _ if #support::never() => loop {}, #arm));
    }
    Ok(arms)
}
