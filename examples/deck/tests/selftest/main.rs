//! One walk through the whole product.

#[path = "../profile/mod.rs"]
mod profile;
mod tour;

use profile::Deck as Subject;

tui_test::main!();
