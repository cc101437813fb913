//! The attribute's arguments.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Ident, Lit, LitStr, Meta, Path, Token};

use crate::duration;
use crate::errors::Errors;

const NAMES: [&str; 13] = [
    "command", "bin", "args", "fixture", "size", "sizes", "cases", "timeout", "deadline", "clock",
    "requires", "record", "crate",
];
const EXCLUSIVE: [[&str; 2]; 3] = [["command", "bin"], ["command", "args"], ["size", "sizes"]];

#[derive(Default)]
pub(super) struct Arguments {
    pub command: Vec<Expr>,
    pub bin: Option<LitStr>,
    pub args: Vec<Expr>,
    pub fixture: Option<Expr>,
    pub size: Option<(u16, u16)>,
    pub sizes: Vec<(u16, u16)>,
    /// Each with its fixture.
    pub cases: Vec<(Ident, Expr)>,
    pub library: Option<Path>,
    /// In milliseconds.
    pub timeout: Option<u64>,
    pub deadline: Option<u64>,
    pub clock: Option<Expr>,
    pub requires: Vec<LitStr>,
    pub record: bool,
    /// False only when it is sure that nothing here, even misspelt, was meant to.
    pub may_name_a_program: bool,
}

impl Arguments {
    pub fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let list = errors.keep(Punctuated::<Meta, Token![,]>::parse_terminated.parse2(tokens));
        let mut arguments = Self {
            may_name_a_program: list.is_none(),
            ..Self::default()
        };
        let mut seen: Vec<String> = Vec::new();
        for meta in list.iter().flatten() {
            let name = meta.path().to_token_stream().to_string();
            let known = NAMES.contains(&name.as_str());
            arguments.may_name_a_program |=
                !known || ["command", "bin", "fixture", "cases"].contains(&name.as_str());
            let conflict = seen.iter().find(|other| {
                EXCLUSIVE.contains(&[other.as_str(), &name])
                    || EXCLUSIVE.contains(&[&name, other.as_str()])
            });
            match (meta, conflict) {
                _ if !known => errors.add(
                    meta.path(),
                    format!(
                        "unknown argument `{name}`; expected one of: {}",
                        NAMES.join(", ")
                    ),
                ),
                _ if seen.contains(&name) => {
                    errors.add(meta.path(), format!("`{name}` is given twice"))
                }
                (_, Some(conflict)) => errors.add(
                    meta.path(),
                    format!("give `{conflict}` or `{name}`, not both"),
                ),
                (Meta::Path(_), None) if name == "record" => arguments.record = true,
                _ if name == "record" => errors.add(meta, "`record` takes no value"),
                (Meta::NameValue(pair), None) => arguments.set(&name, &pair.value, errors),
                _ => errors.add(meta, format!("expected `{name} = ...`")),
            }
            seen.push(name);
        }
        arguments
    }

    fn set(&mut self, name: &str, value: &Expr, errors: &mut Errors) {
        match name {
            "command" => self.command = list(value, r#"["vim", "notes.txt"]"#, errors),
            "args" => self.args = list(value, r#"["--demo"]"#, errors),
            "bin" => self.bin = errors.keep(string(value, "my-app")),
            "fixture" if matches!(value, Expr::Lit(_)) => {
                errors.add(value, "expected a function's name, without quotes")
            }
            "fixture" => self.fixture = Some(without_result(value.clone())),
            "size" => self.size = errors.keep(size(value)),
            "sizes" => {
                for entry in list(value, r#"["80x24", "40x10"]"#, errors) {
                    match errors.keep(size(&entry)) {
                        Some(size) if self.sizes.contains(&size) => {
                            errors.add(entry, "this size is given twice")
                        }
                        size => self.sizes.extend(size),
                    }
                }
            }
            "cases" => {
                for entry in list(value, "[dark, light]", errors) {
                    match errors.keep(case(&entry)) {
                        Some((name, _)) if self.cases.iter().any(|it| it.0 == name) => {
                            errors.add(name, "this case is given twice")
                        }
                        case => self.cases.extend(case),
                    }
                }
            }
            "crate" => match value {
                Expr::Path(it) => self.library = Some(it.path.clone()),
                _ => errors.add(value, "expected the library's name, without quotes"),
            },
            "timeout" => self.timeout = errors.keep(milliseconds(value)),
            "clock" => self.clock = Some(value.clone()),
            "deadline" => self.deadline = errors.keep(milliseconds(value)),
            _ => {
                for entry in list(value, r#"["tmux"]"#, errors) {
                    self.requires.extend(errors.keep(string(&entry, "tmux")));
                }
            }
        }
    }
}

/// Lets a closure end in a builder call, as `|fx| fx.env("A", "b")` does.
fn without_result(mut fixture: Expr) -> Expr {
    if let Expr::Closure(closure) = &mut fixture
        && let Expr::MethodCall(call) = &*closure.body
    {
        *closure.body = syn::parse_quote!({ #call; });
    }
    fixture
}

/// A fixture's name, or `name = fixture`.
fn case(entry: &Expr) -> syn::Result<(Ident, Expr)> {
    let (name, fixture) = match entry {
        Expr::Group(group) => return case(&group.expr),
        Expr::Assign(it) => (&*it.left, &*it.right),
        other => (other, other),
    };
    let last = match name {
        Expr::Path(it) => it.path.segments.last(),
        _ => None,
    };
    let message = "expected a fixture's name, or `name = |fx| ...`";
    let last = last.ok_or_else(|| syn::Error::new_spanned(entry, message))?;
    Ok((last.ident.clone(), without_result(fixture.clone())))
}

fn list(value: &Expr, example: &str, errors: &mut Errors) -> Vec<Expr> {
    match value {
        Expr::Group(group) => list(&group.expr, example, errors),
        Expr::Array(array) if !array.elems.is_empty() => array.elems.iter().cloned().collect(),
        _ => {
            errors.add(
                value,
                format!("expected a list of one or more, such as {example}"),
            );
            Vec::new()
        }
    }
}

fn string(value: &Expr, example: &str) -> syn::Result<LitStr> {
    match value {
        // What a `macro_rules!` passes on comes wrapped.
        Expr::Group(group) => string(&group.expr, example),
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) if !text.value().is_empty() => Ok(text.clone()),
        _ => Err(syn::Error::new_spanned(
            value,
            format!("expected a string, such as \"{example}\""),
        )),
    }
}

fn size(value: &Expr) -> syn::Result<(u16, u16)> {
    let text = string(value, "80x24")?.value();
    let number = |text: &str| text.parse::<u64>().ok();
    let numbers = text
        .split_once('x')
        .and_then(|(cols, rows)| number(cols).zip(number(rows)));
    let message = match numbers {
        Some((cols @ 2..=1000, rows @ 2..=1000)) => return Ok((cols as u16, rows as u16)),
        Some(_) => "columns and rows must each be from 2 to 1000",
        None => "expected columns by rows, such as \"80x24\"",
    };
    Err(syn::Error::new_spanned(value, message))
}

fn milliseconds(value: &Expr) -> syn::Result<u64> {
    let text = string(value, "5s")?.value();
    match duration::parse(&text).map(|it| (it.as_micros() + 500) / 1000) {
        Some(millis @ 1..) => Ok(millis.try_into().unwrap_or(u64::MAX)),
        _ => Err(syn::Error::new_spanned(
            value,
            "expected a time above zero, such as \"500ms\", \"5s\" or \"2m\"",
        )),
    }
}
