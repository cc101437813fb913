//! The code that lets `tui-test drive call` reach a step by its name.
//!
//! It must compile for any signature. So whatever cannot be told from the tokens is left to the
//! library's probes, which fall back instead of failing, and a signature that might not fit is
//! listed without a way to call it.

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{
    Attribute, FnArg, GenericArgument, Ident, ImplItem, ItemFn, ItemImpl, Pat, Path, PathArguments,
    ReturnType, Signature, Stmt, Type, TypeParamBound, parse_quote,
};

/// A generic block has no one address to register. It implements `Steps<N>` instead, and whoever
/// names a concrete type asks for every `N`. Two blocks of one type must differ in `N`, and only a
/// count of the crate's blocks can promise that.
static GENERIC_BLOCKS: AtomicUsize = AtomicUsize::new(0);

/// As many as `__find_steps!` asks for.
const MAX_GENERIC_BLOCKS: usize = 32;

/// The items to put beside an `impl` block.
pub(crate) fn of_impl(block: &ItemImpl) -> Option<TokenStream> {
    let (own, generics) = (&block.self_ty, &block.generics);
    let is_generic = !generics.params.is_empty();
    let trait_path = block.trait_.as_ref().map(|(_, path, _)| path);
    // The orphan rule may forbid an impl for a generic type that is only being extended.
    if !matches!(**own, Type::Path(_))
        || is_opaque(quote!(#own #trait_path))
        || generics.lifetimes().next().is_some()
        || (is_generic && trait_path.is_some())
    {
        return None;
    }
    let mut variables: Vec<Ident> = generics.type_params().map(|it| it.ident.clone()).collect();
    let mut bounded = generics.clone();
    let bounds = &mut bounded.make_where_clause().predicates;
    for variable in &variables {
        bounds.push(parse_quote!(#variable: 'static));
    }
    variables.extend(is_generic.then(|| Ident::new("Self", Span::call_site())));

    let as_trait = trait_path.map(|path| quote!(as #path));
    let entries = block.items.iter().filter_map(|item| {
        let ImplItem::Fn(function) = item else {
            return None;
        };
        let (receiver, name) = (function.sig.receiver()?, &function.sig.ident);
        let callee = quote!(<Self #as_trait>::#name);
        entry(
            &function.attrs,
            &function.sig,
            &receiver.ty,
            &callee,
            &variables,
        )
    });
    let helpers = helpers();
    let list = quote!(fn list(#helpers: &mut __tui_test::__private::steps::Helpers));
    if !is_generic {
        let register = register(&quote!(<#own as __Listed>::list));
        return Some(quote! {
            const _: () = {
                trait __Listed { #list; }
                impl __Listed for #own { #list { #(#entries)* } }
                #register
            };
        });
    }
    let number = GENERIC_BLOCKS.fetch_add(1, Ordering::Relaxed);
    let (parameters, _, bounds) = bounded.split_for_impl();
    (number < MAX_GENERIC_BLOCKS).then(|| {
        quote! {
            impl #parameters __tui_test::__private::steps::Steps<#number> for #own #bounds {
                #list { #(#entries)* }
            }
        }
    })
}

/// A statement for a free function's body, which is a place for items even if the function turns
/// out to be inside an `impl` block.
pub(crate) fn of_function(function: &ItemFn) -> Option<Stmt> {
    let (signature, name) = (&function.sig, &function.sig.ident);
    let FnArg::Typed(subject) = signature.inputs.first()? else {
        return None;
    };
    if is_generic(signature) || mentions(signature.to_token_stream(), &|word| word == "Self") {
        return None;
    }
    // The glob shadows the stand-in if the module has the function.
    let callee = quote!({ #[allow(unused_imports)] use self::*; #name });
    let stand_in = parameters(signature).map(|_| {
        let types = signature.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(input) => Some(&input.ty),
            FnArg::Receiver(_) => None,
        });
        let output = match &signature.output {
            ReturnType::Type(_, ty) if !is_opaque(quote!(#ty)) => quote!(-> #ty),
            _ => quote!(),
        };
        quote!(fn #name(#(_: #types),*) #output { __tui_test::__private::steps::out_of_reach() })
    });
    let stand_in = stand_in.filter(|_| !is_opaque(subject.ty.to_token_stream()));
    let entry = entry(&function.attrs, signature, &subject.ty, &callee, &[])?;
    let (helpers, register) = (helpers(), register(&quote!(__list)));
    Some(parse_quote! {
        const _: () = {
            #stand_in
            fn __list(#helpers: &mut __tui_test::__private::steps::Helpers) { #entry }
            #register
        };
    })
}

/// A statement that tells a pause where the generic blocks of a scenario's app are.
pub(crate) fn of_app(app: &Type) -> Option<TokenStream> {
    let (helpers, is_plain) = (helpers(), quote!(#app).to_string() == "Terminal");
    (!is_plain && !is_opaque(quote!(#app))).then(|| {
        quote!(__tui_test::__private::steps::note_app(|#helpers| __tui_test::__find_steps!(#helpers, #app));)
    })
}

fn helpers() -> Ident {
    Ident::new("_helpers", Span::mixed_site())
}

fn register(list: &TokenStream) -> TokenStream {
    quote!(__tui_test::__register!(STEPS: fn(&mut __tui_test::__private::steps::Helpers) = #list);)
}

/// Lists one step. `variables` are the names that stand for a type not yet known.
fn entry(
    attributes: &[Attribute],
    signature: &Signature,
    subject: &Type,
    callee: &TokenStream,
    variables: &[Ident],
) -> Option<TokenStream> {
    let named = |name| attributes.iter().filter(move |it| it.path().is_ident(name));
    let (mode, consumes) = match subject {
        Type::Reference(reference) if reference.lifetime.is_none() => (&*reference.elem, false),
        other => (other, true),
    };
    let may_be_deprecated =
        |it: &Attribute| mentions(it.to_token_stream(), &|it| it == "deprecated");
    if !matches!(mode, Type::Path(_))
        || is_opaque(quote!(#mode))
        || attributes.iter().any(may_be_deprecated)
        || (signature.receiver().is_some() && quote!(#mode).to_string() != "Self")
    {
        return None;
    }
    let (helpers, cfgs, name) = (helpers(), named("cfg"), signature.ident.unraw().to_string());
    let [this, words, value, opener, suffix, shown] =
        ["this", "_words", "value", "opener", "suffix", "shown"]
            .map(|it| Ident::new(it, Span::mixed_site()));
    let returns = match &signature.output {
        ReturnType::Type(_, ty) => Some(&**ty),
        ReturnType::Default => None,
    };
    let next_modes = returns
        .filter(|_| consumes && !is_generic(signature))
        .into_iter()
        .flat_map(|ty| [Some(ty), wrapped_in(ty, "Result")])
        .flatten()
        .filter(|ty| can_follow(ty, variables));
    let sized = quote!((&__tui_test::__private::steps::Of::<#mode>::new()).__mode());
    let add = match parameters(signature) {
        None => quote!(#helpers.unreachable(#sized, #name)),
        Some(list) => {
            let described = list.iter().map(|Parameter { name, parser, .. }| {
                quote!(__tui_test::__private::steps::Parameter::new(#name, #parser))
            });
            let passed = list
                .iter()
                .map(|Parameter { parser, pass, .. }| quote!(#pass(#words.take(#parser))));
            let method = if consumes {
                quote!(consuming)
            } else {
                quote!(borrowing)
            };
            let is_method = signature.receiver().is_some();
            let finish = if consumes {
                quote!(becomes)
            } else {
                quote!(gives)
            };
            quote! {
                #helpers.#method(#sized, (#name, #is_method), [#(#described),*], |#this, #words| {
                    let #value = (#callee)(#this, #(#passed),*);
                    let #opener = (&__tui_test::__private::steps::Value(&#value)).__opener();
                    let (#suffix, #value) = (#opener.suffix(), #opener.open(#value)?);
                    let #shown = (&__tui_test::__private::steps::Value(&#value)).__shown();
                    ::std::result::Result::Ok(__tui_test::__private::steps::Returned::#finish(#value, #shown, #suffix))
                })
            }
        }
    };
    Some(quote! {
        #(#cfgs)*
        {
            #[allow(unused_imports)]
            use __tui_test::__private::steps::probes::*;
            #add;
            #(__tui_test::__find_steps!(#helpers, #next_modes);)*
        }
    })
}

struct Parameter {
    name: String,
    /// An `Option<Parser<T>>`.
    parser: TokenStream,
    /// What turns a `Box<T>` into the argument.
    pass: TokenStream,
}

/// Those after the subject, unless the function cannot be called with words.
fn parameters(signature: &Signature) -> Option<Vec<Parameter>> {
    let never_returns =
        matches!(&signature.output, ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)));
    if is_generic(signature)
        || never_returns
        || signature.unsafety.is_some()
        || signature.asyncness.is_some()
    {
        return None;
    }
    let each = signature.inputs.iter().skip(1).map(|input| match input {
        FnArg::Typed(input) if input.attrs.is_empty() => {
            let (parsed, pass) = how_to_pass(&input.ty)?;
            let name = match &*input.pat {
                Pat::Ident(binding) => binding.ident.unraw().to_string(),
                _ => "argument".into(),
            };
            let parser = quote!((&&__tui_test::__private::steps::Of::<#parsed>::new()).__parser());
            let is_plain = !is_opaque(parsed.clone()) && !mentions(parsed, &|word| word == "Self");
            is_plain.then_some(Parameter { name, parser, pass })
        }
        _ => None,
    });
    each.collect()
}

/// The type to parse, and what makes the argument from a box of it.
fn how_to_pass(ty: &Type) -> Option<(TokenStream, TokenStream)> {
    let unbox = quote!(__tui_test::__private::steps::unbox);
    match ty {
        Type::Group(group) => how_to_pass(&group.elem),
        Type::Path(_) => Some((quote!(#ty), unbox)),
        // Leaked, so that the next mode may borrow it.
        Type::Reference(reference) if matches!(*reference.elem, Type::Path(_) | Type::Slice(_)) => {
            Some((
                reference.elem.to_token_stream(),
                quote!(::std::boxed::Box::leak),
            ))
        }
        Type::ImplTrait(some) if some.bounds.len() == 1 => {
            let TypeParamBound::Trait(bound) = some.bounds.first()? else {
                return None;
            };
            match (
                bound.path.segments.last()?.ident.to_string().as_str(),
                first_argument(&bound.path),
            ) {
                ("Into", Some(target @ Type::Path(_))) => Some((quote!(#target), unbox)),
                ("AsRef", Some(target)) => {
                    Some((quote!(#target), quote!(::std::convert::identity)))
                }
                ("IntoKey", None) => Some((quote!(__tui_test::Key), unbox)),
                ("Display" | "ToString", None) => Some((quote!(::std::string::String), unbox)),
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_generic(signature: &Signature) -> bool {
    !signature.generics.params.is_empty() || signature.generics.where_clause.is_some()
}

fn arguments(path: &Path) -> impl Iterator<Item = &GenericArgument> {
    let lists = path.segments.iter().filter_map(|it| match &it.arguments {
        PathArguments::AngleBracketed(list) => Some(&list.args),
        _ => None,
    });
    lists.flatten()
}

fn first_argument(path: &Path) -> Option<&Type> {
    match arguments(path).next()? {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    }
}

fn wrapped_in<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    match ty {
        Type::Path(it) if it.path.segments.last()?.ident == wrapper => first_argument(&it.path),
        _ => None,
    }
}

/// Whether to look for the steps of a returned type. `Dialog<Self>` could nest without end.
fn can_follow(ty: &Type, variables: &[Ident]) -> bool {
    let Type::Path(path) = ty else { return false };
    let stays_small = |argument: &GenericArgument| {
        let is_bare = variables
            .iter()
            .any(|it| it != "Self" && *it == quote!(#argument).to_string());
        is_bare
            || !mentions(quote!(#argument), &|word| {
                variables.iter().any(|it| it == word)
            })
    };
    let is_projection = path.qself.is_some()
        || variables
            .iter()
            .any(|it| path.path.segments[0].ident == *it);
    !is_opaque(quote!(#ty))
        && !is_projection
        && !quote!(#ty).to_string().contains("Self ::")
        && arguments(&path.path).all(stays_small)
}

/// Whether a type has a lifetime, or a part that cannot be named a second time.
fn is_opaque(tokens: TokenStream) -> bool {
    mentions(tokens, &|word| ["impl", "'", "!"].contains(&word))
}

fn mentions(tokens: TokenStream, is_it: &dyn Fn(&str) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), is_it),
        other => is_it(&other.to_string()),
    })
}
