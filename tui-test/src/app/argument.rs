//! Shows a helper's argument by `Debug` if it has that, and otherwise by its name.
//!
//! `(&Argument(..)).show()` finds [`ShowByDebug`] first, and needs another `&` for [`ShowByName`].

use std::fmt::Debug;

/// A parameter's name and value.
pub struct Argument<'a, T>(pub &'static str, pub &'a T);

/// For a value that is `Debug`.
pub trait ShowByDebug {
    /// The value, cut if it is long.
    fn show(&self) -> String;
}

impl<T: Debug> ShowByDebug for Argument<'_, T> {
    fn show(&self) -> String {
        let mut text = format!("{:?}", self.1);
        if let Some((cut, _)) = text.char_indices().nth(60) {
            text.replace_range(cut.., "…");
        }
        text
    }
}

/// For any other value.
pub trait ShowByName {
    /// The parameter's name.
    fn show(&self) -> String;
}

impl<T> ShowByName for &Argument<'_, T> {
    fn show(&self) -> String {
        self.0.to_owned()
    }
}
