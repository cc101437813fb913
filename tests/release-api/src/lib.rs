//! One module for each release, from `scripts/freeze-api`. See docs/compatibility.md.

#![allow(unused, deprecated, clippy::all)]

#[rustfmt::skip]
mod v0_1;
