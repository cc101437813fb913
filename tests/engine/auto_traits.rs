//! A private field must not take `Send` or `Sync` from a public type. This fails by not compiling.

use tui_test::panes::{AgentFactory, Attached, Blueprint, Interactive, Nav};
use tui_test::*;

const fn is_send<T: Send>() {}
const fn is_shared<T: Send + Sync>() {}

const _: () = {
    is_send::<Terminal>();
    is_send::<Nav<AgentFactory>>();
    is_send::<Interactive<AgentFactory>>();
    is_send::<Attached<AgentFactory>>();
    is_shared::<Blueprint>();
    is_shared::<Condition>();
    is_shared::<Error>();
    is_shared::<Fixture>();
    is_shared::<GitRepo>();
    is_shared::<Key>();
    is_shared::<Process>();
    is_shared::<Region>();
    is_shared::<Sandbox>();
    is_shared::<Screen>();
};
