//! A reply comes no sooner than a real terminal's, and holds up no program that is blocked on it.

use crate::case::Step::*;
use crate::case::Want::Text;
use crate::case::{Case, case};
use crate::program::{file, sh};

pub fn cases() -> Vec<Case> {
    let vim = |options| {
        sh(format!(
            "echo milk >notes.txt; exec vim --clean {options} notes.txt"
        ))
        .needs("vim")
    };
    let opened = Wait(Text("milk"));
    // Versions differ in the unit of the file's size.
    let ruler = "milk\n~\n~\n▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒1,1           All";
    let answered = Wait(Text("answered"));
    vec![
        case("vim_ruler", vim(""), &[opened, Assert("1,1"), Shows("All")])
            .broken_program(vim("-c 'set noruler'"), "\"1,1\"")
            .in_soak(true),
        case(
            "vim_snapshot",
            vim(""),
            &[
                Size(50, 4),
                Mask(r#""notes.txt" 1L, 5[BC]"#),
                opened,
                Snapshot(ruler),
            ],
        )
        .broken_program(vim("-c 'set noruler'"), "snapshot")
        .in_soak(true),
        case(
            "asks_before_raw_mode",
            file("query.c"),
            &[answered, Snapshot("answered")],
        )
        .broken("snapshot")
        .in_soak(true),
        // At 50 ms for each answer, it would not be done in time.
        case("blocked_on_each_answer", file("query.c many"), &[answered])
            .broken_program(file("query.c many broken"), "waited|budget"),
    ]
}
