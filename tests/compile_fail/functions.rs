use tui_test::{Terminal, tui_scenario, tui_steps};

#[tui_scenario(command = ["sh"])]
fn no_parameter() {}

#[tui_scenario(command = ["sh"])]
fn shared_and_extra(_: &Terminal, _extra: u8) {}

#[tui_scenario(command = ["sh"])]
async fn not_async<T>(_: &mut Terminal) {}

#[tui_scenario(command = ["sh"])]
#[test]
#[should_panic]
fn twice_a_test(_: &mut Terminal) -> Result<(), String> {
    Ok(())
}

#[tui_scenario(command = ["sh"])]
struct NotAFunction;

#[tui_steps(name = "x")]
impl NotAFunction {
    async fn step(&mut self) {}
}

fn main() {}
