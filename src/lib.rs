//! Support code shared by the tests in `tests/`.

pub mod project;

#[cfg(doctest)]
#[doc = include_str!("../docs/conditions.md")]
struct Conditions;

#[cfg(doctest)]
#[doc = include_str!("../docs/input.md")]
struct Input;

#[cfg(all(doctest, target_os = "linux"))]
#[doc = include_str!("../docs/confinement.md")]
struct Confinement;
