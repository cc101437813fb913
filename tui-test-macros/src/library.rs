//! The path of the library in the user's crate, which may have renamed it.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::Path;

/// Stands for the library in the code that we make. The user's own code may say `tui_test` and
/// mean another crate.
const PLACEHOLDER: &str = "__tui_test";

/// `tokens`, with the library's path in place. It is `::tui_test` unless one is given.
pub(crate) fn resolve(tokens: TokenStream, path: Option<&Path>) -> TokenStream {
    let each = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(it) if it == PLACEHOLDER => match path {
            Some(path) => quote_spanned!(it.span()=> #path),
            None => quote_spanned!(it.span()=> ::tui_test),
        },
        // The user's groups stay as they are, with the spans of both delimiters.
        TokenTree::Group(it) if has_placeholder(it.stream()) => {
            let mut group = Group::new(it.delimiter(), resolve(it.stream(), path));
            group.set_span(it.span());
            TokenTree::from(group).into()
        }
        other => other.into(),
    });
    each.collect()
}

fn has_placeholder(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(it) => it == PLACEHOLDER,
        TokenTree::Group(it) => has_placeholder(it.stream()),
        _ => false,
    })
}

/// Reads `crate = path`, or nothing.
pub(crate) fn parse(input: syn::parse::ParseStream<'_>) -> syn::Result<Option<Path>> {
    if input.is_empty() {
        return Ok(None);
    }
    input.parse::<syn::Token![crate]>()?;
    input.parse::<syn::Token![=]>()?;
    input.parse().map(Some)
}
