//! `workflows!`: one `cargo test` entry for each test of a manifest.

use std::collections::HashSet;
use std::path::Path;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::LitStr;
use syn::parse::{ParseStream, Parser};
use tui_test_yaml::Place;

use crate::library;

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let arguments = |input: ParseStream<'_>| {
        let file: LitStr = input.parse()?;
        input.parse::<Option<syn::Token![,]>>()?;
        Ok((file, library::parse(input)?))
    };
    let (file, library) = match arguments.parse2(input) {
        Ok(both) => both,
        Err(error) => {
            let message =
                "name a manifest, relative to the package: `workflows!(\"tui-test.yaml\")`";
            return syn::Error::new(error.span(), message).into_compile_error();
        }
    };
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let path = Path::new(&package).join(file.value());
    let names = match names_in(&path) {
        Ok(names) => names,
        Err((Place(line, column), message)) => {
            let message = format!("{}:{line}:{column}: {message}", path.display());
            return syn::Error::new(file.span(), message).into_compile_error();
        }
    };

    let mut taken = HashSet::new();
    let scenarios = names.iter().map(|name| {
        let function = identifier(name, &mut taken);
        // The workflow's own budget ends it; this only has to outlast the longest.
        let arguments = quote!(deadline = "1500m");
        let item = syn::parse_quote! {
            fn #function() -> ::std::result::Result<(), ::std::string::String> {
                __tui_test::__private::workflow::run_entry(__tui_test::__source!(), #file, NAMES, #name)
            }
        };
        crate::scenario::expand_without_app(arguments, item)
    });
    let scenarios: Vec<_> = scenarios.collect();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let module = identifier(&format!("{stem}_workflows"), &mut HashSet::new());
    let path = path.to_string_lossy();
    let module = quote! {
        #[allow(non_snake_case)]
        mod #module {
            // Makes cargo build this again when the manifest changes.
            const _: &[u8] = ::std::include_bytes!(#path);
            const NAMES: &[&str] = &[#(#names),*];
            #(#scenarios)*
        }
    };
    library::resolve(module, library.as_ref())
}

/// Only the names are read here. The library checks the rest when a test runs.
fn names_in(path: &Path) -> Result<Vec<String>, (Place, String)> {
    let root = tui_test_yaml::read(path).and_then(|text| tui_test_yaml::parse(&text));
    let root = root.map_err(|error| (error.place, error.message))?;
    let mut items = Vec::new();
    for list in ["terminal_workflows", "terminal_scenarios"] {
        let listed = root.as_ref().and_then(|root| root.get(list)?.items());
        items.extend(listed.unwrap_or_default());
    }
    if items.is_empty() {
        let message = "the manifest has no `terminal_scenarios` or `terminal_workflows`, so there would be no tests";
        return Err((Place::START, message.into()));
    }
    items.sort_by_key(|item| item.place);
    let mut names = Vec::new();
    for item in items {
        let name = item.get("name").and_then(|it| it.text());
        let name = name
            .ok_or((item.place, "this entry has no `name`".into()))?
            .trim();
        match item.get("sizes").filter(|it| !it.is_empty()) {
            Some(sizes) => names.extend(
                sizes
                    .as_list()
                    .iter()
                    .map(|it| format!("{name}@{}", it.text().unwrap_or_default().trim())),
            ),
            None => names.push(name.into()),
        }
    }
    Ok(names)
}

/// `deploy-plan` gives `deploy_plan`. A keyword or a repeat gets a `_` more.
fn identifier(name: &str, taken: &mut HashSet<String>) -> Ident {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    let mut name: String = name.chars().map(plain).collect();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert_str(0, "workflow_");
    }
    while syn::parse_str::<Ident>(&name).is_err()
        || ["gen", "NAMES"].contains(&&*name)
        || !taken.insert(name.clone())
    {
        name.push('_');
    }
    Ident::new(&name, Span::call_site())
}
