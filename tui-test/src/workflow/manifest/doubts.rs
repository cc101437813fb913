//! Steps that are valid one by one, but cannot work or may check less than their writer thinks.

use std::path::Path;

use tui_test_yaml::{Node, Place, Value};

use super::WrittenStep;
use super::problem::Code;
use super::reader::Reader;
use crate::condition::Short;
use crate::input::Key;
use crate::sandbox::Fixture;
use crate::step::{Step, quoted};

impl Reader {
    /// Holds the steps against the rest of their scenario.
    pub(super) fn check_steps(&mut self, steps: &[WrittenStep], fixture: &Fixture, cwd: &str) {
        for written in steps {
            let place = Place(written.line, 1);
            match &written.steps[0] {
                Step::Stdout(_) if !fixture.launch.captures_stdout => self.refuse(
                    Code::MissingKey,
                    place,
                    "`stdout` reads captured output, and this scenario captures none",
                    "add `capture_stdout: true`, or `wait` for text on the screen",
                ),
                Step::File(Short(it)) if it.absent && is_outside(&it.path, cwd) => {
                    let path = &it.path;
                    self.warn(
                        Code::AbsentFromHome,
                        place,
                        format!("`{path}` is sought in the home, and not in `{cwd}`"),
                        format!("write `{cwd}/{path}`, or `~/{path}` if the home is meant"),
                    );
                }
                _ => {}
            }
        }
    }

    /// `keys: enter` types five letters.
    pub(super) fn warn_of_bare_key(&mut self, keys: &str, place: Place) {
        if keys.chars().count() > 1 && !keys.contains('<') && keys.parse::<Key>().is_ok() {
            let message = format!("`{keys}` will be typed as text");
            let fix = format!("write `press: {keys}` for the key, or `type: {keys}` for the text");
            self.warn(Code::TypedKeyName, place, message, fix);
        }
    }

    /// `wait: Order #42` waits for "Order".
    pub(super) fn warn_of_comments(&mut self, node: &Node) {
        match &node.value {
            Value::List(nodes) | Value::Map(nodes) => {
                nodes.iter().for_each(|it| self.warn_of_comments(it));
            }
            Value::Scalar(text, true) if !text.is_empty() => {
                let line = self.lines.get(node.place.0 - 1);
                let comment = line.and_then(|it| it.split_once(&format!("{text} #")));
                if comment.is_some_and(|it| it.1.starts_with(|c: char| !c.is_whitespace())) {
                    let message = format!("this is only {}: `#` starts a comment", quoted(text));
                    let fix = "put the whole text in quotes, or a space after a comment's `#`";
                    self.warn(Code::CutByComment, node.place, message, fix);
                }
            }
            _ => {}
        }
    }
}

fn is_outside(path: &str, cwd: &str) -> bool {
    let [path, cwd] = [path, cwd].map(|it| Path::new(it.trim_start_matches("./")));
    !path.starts_with("~") && !path.starts_with(cwd) && cwd != Path::new(".")
}
