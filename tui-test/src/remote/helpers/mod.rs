//! The `#[tui_steps]` helpers of this executable, by mode and name.

pub mod probes;
mod words;

use std::any::{Any, TypeId, type_name};
use std::cell::Cell;
use std::collections::HashSet;
use std::marker::PhantomData;

use once_cell::sync::Lazy;
use regex::Regex;

pub use words::{Parameter, Parser, Word, Words, duration, unbox};

/// Adds some helpers.
pub type List = fn(&mut Helpers);

/// Every block and function that is not generic.
#[linkme::distributed_slice]
pub static STEPS: [fn(&mut Helpers)];

thread_local! {
    /// Finds the generic blocks of the app that this thread's scenario boots.
    static OF_APP: Cell<Option<List>> = const { Cell::new(None) };
}

/// Says how to find the helpers of the scenario's app, should it pause.
pub fn note_app(list: List) {
    OF_APP.set(Some(list));
}

/// The `N`th generic block of its crate.
pub trait Steps<const N: usize>: 'static {
    /// Adds its helpers.
    fn list(helpers: &mut Helpers);
}

/// Asks whether `T` has [`Steps<N>`].
pub struct Block<T: ?Sized, const N: usize>(PhantomData<T>);

impl<T: Steps<N> + ?Sized, const N: usize> Block<T, N> {
    /// Adds the block's helpers, once.
    pub const __LIST: Option<List> = Some(|helpers| {
        if helpers.blocks.insert((TypeId::of::<T>(), N)) {
            T::list(helpers);
        }
    });
}

/// Adds the helpers in the generic blocks of a type, and of the modes that they lead to.
#[doc(hidden)]
#[macro_export]
macro_rules! __find_steps {
    ($helpers:ident, $type:ty) => {
        $crate::__find_steps!($helpers, $type: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
            16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    };
    ($helpers:ident, $type:ty: $($number:literal)*) => {{
        #[allow(unused_imports)]
        use $crate::__private::steps::probes::IsNoBlock as _;
        $helpers.add_all(&[$($crate::__private::steps::Block::<$type, $number>::__LIST),*]);
    }};
}

/// A type, for a [probe](probes).
pub struct Of<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Of<T> {
    /// The only value.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

/// A value, for a [probe](probes).
pub struct Value<'a, T>(pub &'a T);

/// Gets a `T` out of what a drive holds.
pub struct Mode<T: ?Sized>(fn(&mut dyn Any) -> Option<&mut T>);

/// The body of the stand-in for a function that has no path.
pub fn out_of_reach() -> ! {
    panic!("it is declared inside a function or an `impl`, where `drive call` cannot reach it");
}

/// An app in one of its modes.
pub struct Held {
    pub(crate) value: Box<dyn Any>,
    pub(crate) name: String,
}

impl Held {
    /// Holds `value`.
    pub fn new<T: Any>(value: T) -> Self {
        Self {
            value: Box::new(value),
            name: short(type_name::<T>()),
        }
    }

    pub(crate) fn id(&self) -> TypeId {
        (*self.value).type_id()
    }
}

/// What a helper gave back.
pub struct Returned {
    pub(crate) shown: Option<String>,
    /// It is an [`Action`](crate::Action), which `until` can follow.
    pub(crate) is_action: bool,
    /// What a written call needs after it, to get at the value.
    pub(crate) suffix: &'static str,
    pub(crate) next: Option<Held>,
}

impl Returned {
    /// From a helper that borrows the app.
    pub fn gives<T>(_: T, shown: Option<String>, suffix: &'static str) -> Self {
        let name = type_name::<T>();
        let is_action = name.starts_with("tui_test::") && short(name).starts_with("Action");
        Self {
            shown: shown.filter(|_| !is_action && name != "()" && !name.starts_with("&mut ")),
            is_action,
            suffix,
            next: None,
        }
    }

    /// From a helper that consumes it.
    pub fn becomes<T: Any>(next: T, shown: Option<String>, suffix: &'static str) -> Self {
        Self {
            shown,
            is_action: false,
            suffix,
            next: Some(Held::new(next)),
        }
    }
}

/// A helper's name, and whether it is a method.
type Name = (&'static str, bool);
type Outcome = Result<Returned, String>;
type Borrowing = dyn Fn(&mut dyn Any, &mut Words<'_>) -> Outcome;
type Consuming = dyn Fn(Box<dyn Any>, &mut Words<'_>) -> Outcome;

pub(crate) enum Call {
    Borrowing(Box<Borrowing>),
    Consuming(Box<Consuming>),
}

pub(crate) struct Helper {
    name: &'static str,
    is_method: bool,
    mode: TypeId,
    mode_name: &'static str,
    parameters: Vec<Parameter>,
    /// `None` if words cannot stand for its arguments.
    call: Option<Call>,
}

impl Helper {
    /// Such as `app.select("beta")`.
    fn source(&self, mut arguments: Vec<String>) -> String {
        let is_terminal = self.mode == TypeId::of::<crate::Terminal>();
        let subject = if is_terminal { "term" } else { "app" };
        if self.is_method {
            return format!("{subject}.{}({})", self.name, arguments.join(", "));
        }
        let lends = !is_terminal && matches!(self.call, Some(Call::Borrowing(_)));
        arguments.insert(0, format!("{}{subject}", if lends { "&mut " } else { "" }));
        format!("{}({})", self.name, arguments.join(", "))
    }

    /// Such as `select NAME`.
    fn usage(&self) -> String {
        let names = self.parameters.iter().map(|it| it.name.to_uppercase());
        names.fold(self.name.to_owned(), |usage, name| usage + " " + &name)
    }
}

/// A call whose words have been checked.
pub(crate) struct Ready<'a> {
    pub call: &'a Call,
    pub words: Words<'a>,
    /// The call as Rust.
    pub source: String,
}

/// A table of helpers.
#[derive(Default)]
pub struct Helpers {
    all: Vec<Helper>,
    blocks: HashSet<(TypeId, usize)>,
}

impl Helpers {
    pub(crate) fn find_all() -> Self {
        let mut helpers = Self::default();
        let lists = STEPS.iter().copied().chain(OF_APP.get());
        lists.for_each(|list| list(&mut helpers));
        helpers.all.sort_by_key(|helper| helper.name);
        helpers
    }

    /// Runs each list that exists.
    pub fn add_all(&mut self, lists: &[Option<List>]) {
        lists.iter().flatten().for_each(|list| list(self));
    }

    /// Adds a helper that takes its subject by reference.
    pub fn borrowing<T: ?Sized + 'static, const N: usize>(
        &mut self,
        mode: Option<Mode<T>>,
        name: Name,
        parameters: [Parameter; N],
        call: fn(&mut T, &mut Words<'_>) -> Outcome,
    ) {
        let Some(Mode(cast)) = mode else { return };
        let call = Call::Borrowing(Box::new(move |held, words| {
            call(cast(held).ok_or("the mode has changed")?, words)
        }));
        self.add::<T>(name, parameters.into(), Some(call));
    }

    /// Adds a helper that takes its subject by value.
    pub fn consuming<T: Any, const N: usize>(
        &mut self,
        _: Option<Mode<T>>,
        name: Name,
        parameters: [Parameter; N],
        call: fn(T, &mut Words<'_>) -> Outcome,
    ) {
        let call = Call::Consuming(Box::new(move |held, words| {
            call(*held.downcast().map_err(|_| "the mode has changed")?, words)
        }));
        self.add::<T>(name, parameters.into(), Some(call));
    }

    /// Adds the name of a helper that cannot be called, so that a refusal can say so.
    pub fn unreachable<T: ?Sized + 'static>(&mut self, _: Option<Mode<T>>, name: &'static str) {
        self.add::<T>((name, true), Vec::new(), None);
    }

    fn add<T: ?Sized + 'static>(
        &mut self,
        (name, is_method): Name,
        parameters: Vec<Parameter>,
        call: Option<Call>,
    ) {
        self.all.push(Helper {
            name,
            is_method,
            mode: TypeId::of::<T>(),
            mode_name: type_name::<T>(),
            call: call.filter(|_| parameters.iter().all(|it| it.read.is_some())),
            parameters,
        });
    }

    /// How to call each helper of a mode.
    pub(crate) fn usages(&self, mode: TypeId) -> Vec<String> {
        let callable = self
            .all
            .iter()
            .filter(|it| it.mode == mode && it.call.is_some());
        callable.map(Helper::usage).collect()
    }

    /// Finds a helper of the mode and checks its arguments, or says why not.
    pub(crate) fn prepare<'a>(
        &'a self,
        (mode, mode_name): (TypeId, &str),
        name: &str,
        words: &'a [String],
    ) -> Result<Ready<'a>, String> {
        let name = name.replace('-', "_");
        let named = || self.all.iter().filter(|it| it.name == name);
        let Some(helper) = named().find(|it| it.mode == mode) else {
            let modes: Vec<String> = named().map(|it| short(it.mode_name)).collect();
            let problem = match modes.is_empty() {
                true => format!("there is no helper `{name}`"),
                false => format!(
                    "cannot call `{name}` in {mode_name}: it belongs to {}",
                    modes.join(" and ")
                ),
            };
            return Err(match self.usages(mode).join(", ") {
                none if none.is_empty() => format!("{problem}\n{mode_name} has no helpers"),
                usages => format!("{problem}\nin {mode_name} you can call: {usages}"),
            });
        };
        let Some(call) = &helper.call else {
            return Err(format!(
                "`{name}` can only be called from Rust: it is generic, or a word cannot stand for one of its arguments"
            ));
        };
        if words.len() != helper.parameters.len() {
            let (usage, wanted, given) = (helper.usage(), helper.parameters.len(), words.len());
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(format!(
                "`{usage}` takes {wanted} argument{plural}, not {given}"
            ));
        }
        let sources = helper
            .parameters
            .iter()
            .zip(words)
            .filter_map(|(it, word)| {
                let name = it.name.to_uppercase();
                let source = it.read.as_ref()?(word);
                Some(source.map_err(|cause| {
                    format!(
                        "{word:?} cannot be the {name} of `{}`: {cause}",
                        helper.usage()
                    )
                }))
            });
        Ok(Ready {
            call,
            words: Words(words.iter()),
            source: helper.source(sources.collect::<Result<_, _>>()?),
        })
    }
}

/// A type's name without its paths, such as `Nav<Deck>`.
pub(crate) fn short(name: &str) -> String {
    static PATHS: Lazy<Regex> = Lazy::new(|| Regex::new(r"[\w{}]+::").expect("a valid regex"));
    PATHS.replace_all(name, "").into_owned()
}
