//! The function under the attribute.

use syn::{Attribute, Expr, ExprLit, FnArg, ItemFn, Lit, LitStr, Meta, ReturnType, Type};

use crate::errors::Errors;

pub(super) struct Function {
    /// Without the attributes below.
    pub item: ItemFn,
    /// What to boot, and whether the function borrows it.
    pub app: Option<(Type, bool)>,
    /// The attribute, and its reason.
    pub ignore: Option<(Attribute, String)>,
    /// The text that the panic must hold, which may be empty.
    pub should_panic: Option<String>,
}

impl Function {
    pub fn check(mut item: ItemFn, errors: &mut Errors) -> Self {
        let (mut ignore, mut should_panic) = (None, None);
        for attribute in std::mem::take(&mut item.attrs) {
            let name = attribute
                .path()
                .segments
                .last()
                .map(|it| it.ident.to_string());
            match name.as_deref() {
                Some("ignore") => {
                    ignore = errors
                        .keep(text_of(&attribute))
                        .map(|reason| (attribute, reason))
                }
                Some("should_panic") => {
                    should_panic = errors.keep(text_of(&attribute));
                    if matches!(item.sig.output, ReturnType::Type(..)) {
                        errors.add(
                            attribute,
                            "a scenario with #[should_panic] must return `()`",
                        );
                    }
                }
                Some("test" | "tui_scenario") => errors.add(
                    attribute,
                    "remove this: #[tui_scenario] already makes a test",
                ),
                _ => item.attrs.push(attribute),
            }
        }

        let signature = &item.sig;
        if let Some(keyword) = signature.asyncness {
            errors.add(
                keyword,
                "a scenario cannot be `async`: the terminal's calls block",
            );
        }
        if let Some(keyword) = signature.unsafety {
            errors.add(keyword, "a scenario cannot be `unsafe`");
        }
        if !signature.generics.params.is_empty() {
            errors.add(&signature.generics, "a scenario cannot be generic");
        }
        const ONE: &str =
            "a scenario takes one parameter: `term: &mut Terminal`, an `App` or a `Fixture`";
        signature
            .inputs
            .iter()
            .skip(1)
            .for_each(|extra| errors.add(extra, ONE));
        let app = match signature.inputs.first() {
            Some(FnArg::Typed(input)) => errors.keep(app_of(&input.ty)),
            Some(receiver) => errors.keep(Err(syn::Error::new_spanned(receiver, ONE))),
            None => errors.keep(Err(syn::Error::new(signature.paren_token.span.join(), ONE))),
        };
        Self {
            item,
            app,
            ignore,
            should_panic,
        }
    }

    /// Whether there is no app to say which program to start.
    pub fn takes_bare_terminal(&self) -> bool {
        let Some((Type::Path(ty), _)) = &self.app else {
            return false;
        };
        ty.path
            .segments
            .last()
            .is_some_and(|it| it.ident == "Terminal")
    }
}

fn app_of(ty: &Type) -> syn::Result<(Type, bool)> {
    let message = match ty {
        Type::Group(group) => return app_of(&group.elem),
        Type::Reference(it) if it.mutability.is_some() => return Ok(((*it.elem).clone(), true)),
        Type::Reference(_) => "driving a program changes it: take `&mut`",
        Type::ImplTrait(_) => "name the type: it says which program to boot",
        _ => return Ok((ty.clone(), false)),
    };
    Err(syn::Error::new_spanned(ty, message))
}

/// The string in `#[name = "..."]` or `#[name(expected = "...")]`; empty for `#[name]`.
fn text_of(attribute: &Attribute) -> syn::Result<String> {
    let mut text = String::new();
    match &attribute.meta {
        Meta::Path(_) => {}
        Meta::NameValue(pair) => match &pair.value {
            Expr::Lit(ExprLit {
                lit: Lit::Str(value),
                ..
            }) => text = value.value(),
            other => return Err(syn::Error::new_spanned(other, "expected a string")),
        },
        Meta::List(_) => attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("expected") {
                return Err(meta.error("expected `expected = \"...\"`"));
            }
            text = meta.value()?.parse::<LitStr>()?.value();
            Ok(())
        })?,
    }
    Ok(text)
}
