//! Traces and what is made from them. Each test runs one of the [`subjects`] in a process of its
//! own, and reads the folder that it leaves.

mod authoring;
mod browser;
mod folders;
mod page;
mod page_controls;
mod page_failures;
mod secrets;
mod subjects;
mod support;
mod traces;
mod video;
