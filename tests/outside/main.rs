//! The harness, as a project outside this workspace meets it through cargo.

mod flakes;
mod harness;
mod macros;
mod manual;
mod review;
mod setup;
mod soak;
mod workflows;
