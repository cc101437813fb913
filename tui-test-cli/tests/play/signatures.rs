//! Whatever compiles without `#[tui_steps]` must compile with it. This file is the test.

#![allow(dead_code, deprecated, clippy::all)]

use std::borrow::Cow;
use std::fmt::Debug;
use std::path::Path;
use std::rc::Rc;

use tui_test::{Condition, IntoKey, Terminal, tui_steps};

struct Plain;
struct Opaque(Rc<()>);
struct Borrowed<'a>(&'a str);
struct Nested<M>(M);
struct Sized_<T: ?Sized, const N: usize>(Box<T>);
type Text = str;

#[tui_steps]
impl Plain {
    const LIMIT: usize = 1;
    fn new() -> Self { Self }
    const fn constant(&self) {}
    fn words(&self, _: &str, _: String, _: &Path, _: &[u8], _: char, _: &mut u8, _: &'static str) {}
    fn some(&self, _: impl Into<Condition>, _: impl AsRef<Path>, _: impl IntoKey, _: impl std::fmt::Display) {}
    fn no_words(&self, _: Opaque, _: &[&str], _: Option<u8>, _: Cow<str>, _: Box<dyn Fn(&str) -> &str>) {}
    fn shapes(&self, (_a, _b): (u8, u8), _: fn(), _: &dyn Debug, _: [u8; Self::LIMIT], _: &Self) {}
    fn generic<T: Default, const N: usize>(&self) -> T { T::default() }
    fn bounded(&self) where Self: Sized {}
    fn lends<'a>(&'a mut self, text: &'a str) -> Borrowed<'a> { Borrowed(text) }
    fn chains(&mut self) -> &mut Self { self }
    fn iterates(&self, text: &str) -> impl Iterator<Item = char> { text.chars() }
    fn hides(self, text: &str) -> impl Debug { text }
    fn keeps(self, text: &str) -> Borrowed<'_> { Borrowed(text) }
    fn splits(self) -> (Self, Opaque) { (self, Opaque(Rc::new(()))) }
    fn fallible(self) -> Result<Self, Opaque> { Ok(self) }
    fn ends(self) {}
    fn never(&self) -> ! { panic!() }
    fn boxed(self: Box<Self>) {}
    fn shared(self: &Rc<Self>) {}
    fn spelled(self: &mut Self) {}
    fn for_ever(&'static self) {}
    fn r#type(&self, r#fn: bool) -> bool { r#fn }
    fn list(&self, this: u8, value: u8, shown: u8) -> u8 { this + value + shown }
    #[deprecated]
    fn old(&self) {}
    #[cfg(any())]
    fn absent(&self, _: Missing) -> Missing {}
    fn partly(&self, #[cfg(any())] _absent: Missing) {}
}

#[tui_steps]
impl<'a> Borrowed<'a> {
    fn text(self) -> &'a str { self.0 }
}

#[tui_steps]
impl Borrowed<'_> {
    fn length(&self) -> usize { self.0.len() }
}

#[tui_steps]
impl<M> Nested<M> {
    fn deeper(self) -> Nested<Self> { Nested(self) }
    fn deeper_still(self) -> Nested<Nested<M>> { Nested(self) }
    fn close(self) -> M { self.0 }
    fn replace(&mut self, inner: M) { self.0 = inner }
}

#[tui_steps]
impl<M: Iterator> Nested<M> where M::Item: Debug {
    fn next(mut self, _: M::Item) -> Option<M::Item> { self.0.next() }
}

#[tui_steps]
impl Nested<Plain> {
    fn open(self) -> Nested<Self> { Nested(self) }
}

#[tui_steps]
impl<T: ?Sized, const N: usize> Sized_<T, N> {
    fn same(self) -> Self { self }
}

trait Extra {
    type Out;
    fn extra(&mut self, count: usize) -> Self::Out;
}

#[tui_steps]
impl Extra for Terminal {
    type Out = usize;
    fn extra(&mut self, count: usize) -> Self::Out { count }
}

#[tui_steps]
impl Extra for Text {
    type Out = ();
    fn extra(&mut self, _: usize) {}
}

#[tui_steps]
impl<T> Extra for Vec<T> {
    type Out = ();
    fn extra(&mut self, _: usize) {}
}

#[tui_steps]
impl dyn Extra<Out = ()> {
    fn twice(&mut self) {}
}

impl Opaque {
    #[tui_steps]
    fn method(&self) {}
    #[tui_steps]
    fn associated(_: &mut Terminal, _: &str) -> u8 { 0 }
    #[tui_steps]
    fn makes(_: &mut Terminal) -> Self { Self(Rc::new(())) }
}

#[tui_steps]
fn nothing() {}

#[tui_steps]
fn of_text(text: &str, _: usize) -> &str { text }

#[tui_steps]
fn of_two(_: Plain, text: &str) -> &str { text }

#[tui_steps]
fn of_borrowed(_: &mut Borrowed, _: Borrowed<'_>) {}

#[tui_steps]
fn of_any(_: &mut impl Debug) -> impl Debug {}

#[tui_steps]
fn gives_any(_: &mut Terminal) -> impl Debug {}

fn outer() {
    #[tui_steps]
    fn inner(_: Plain) -> Plain { Plain }
}
