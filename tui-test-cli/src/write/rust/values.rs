//! A step's values as Rust expressions.

use std::time::Duration;

use tui_test::__private::engine::{
    Button, ConditionForm, Contents, FileCheck, Gesture, GestureKind, ModeCheck, Place, RegionForm,
    Short,
};
use tui_test::{Condition, Region};

use super::Writer;

/// The method of `Mouse` that a button or a kind of gesture is named after.
fn method(variant: impl serde::Serialize) -> String {
    let name = serde_json::to_string(&variant).unwrap_or_default();
    name.trim_matches('"').into()
}

/// Whether the text that `source` gives is so.
pub(super) fn contents(wanted: &Contents, source: &str) -> String {
    let tests = [
        (wanted.contains.as_ref()).map(|it| format!("{source}.contains({it:?})")),
        (wanted.lacks.as_ref()).map(|it| format!("!{source}.contains({it:?})")),
        (wanted.equals.as_ref()).map(|it| format!("{source} == {it:?}")),
    ];
    Vec::from_iter(tests.into_iter().flatten()).join(" && ")
}

pub(super) fn file(check: &FileCheck, term: &str) -> Vec<String> {
    let (path, label) = (check.path.trim_start_matches("~/"), check.to_string());
    let test = match check.contents() {
        // Not `Sandbox::read`, which panics at a character that is half written.
        Some(it) => format!(
            "std::fs::read(it.path({path:?})).is_ok_and(|it| {})",
            contents(&it, "String::from_utf8_lossy(&it)")
        ),
        None if check.absent => format!("!it.path({path:?}).exists()"),
        None => return vec![format!("{term}.wait_file({path:?})")],
    };
    let look = check.may_be_early().then(|| format!("{term}.screen()"));
    look.into_iter()
        .chain([format!("{term}.wait_sandbox({label:?}, |it| {test})")])
        .collect()
}

pub(super) fn mode(wanted: &ModeCheck, term: &str) -> Vec<String> {
    let assert =
        |is_on: bool, method| format!("assert!({}{term}.{method}())", if is_on { "" } else { "!" });
    let shape = |it| {
        format!("assert_eq!({term}.screen().modes().cursor_shape(), tui_test::CursorShape::{it:?})")
    };
    let lines = [
        wanted.raw.map(|it| assert(it, "is_raw")),
        wanted.echo.map(|it| assert(it, "echoes")),
        wanted.cursor.map(shape),
    ];
    lines.into_iter().flatten().collect()
}

impl Writer {
    pub(super) fn duration(&self, time: Duration) -> String {
        format!("std::time::Duration::from_millis({})", time.as_millis())
    }

    pub(super) fn secret(&mut self, variable: &str) -> String {
        self.reads_secret = true;
        format!("secret({variable:?})")
    }

    /// What has come over the wire, or from a recording, has a form.
    pub(super) fn condition(&mut self, condition: &Condition) -> String {
        self.form(&ConditionForm::of(condition).unwrap_or_default())
    }

    pub(super) fn form(&mut self, form: &ConditionForm) -> String {
        match &form.text {
            Some(text) if *form == ConditionForm::from(text.clone()) => format!("{text:?}"),
            _ => self.built(form),
        }
    }

    /// As a `Condition`, and not a `&str`.
    fn built(&mut self, form: &ConditionForm) -> String {
        let mut list = |parts: &[Short<ConditionForm>]| {
            format!(
                "[{}]",
                Vec::from_iter(parts.iter().map(|it| self.built(&it.0))).join(", ")
            )
        };
        let (function, inner) = match form {
            ConditionForm { all: Some(it), .. } => ("all", list(it)),
            ConditionForm { any: Some(it), .. } => ("any", list(it)),
            ConditionForm {
                secret: Some(it), ..
            } => {
                self.sought.insert(it.env.clone());
                ("text", self.secret(&it.env))
            }
            ConditionForm { text: Some(it), .. } => ("text", format!("{it:?}")),
            ConditionForm {
                regex: Some(it), ..
            } => ("regex", format!("{it:?}")),
            ConditionForm {
                selected: Some(it), ..
            } => ("selected", format!("{it:?}")),
            ConditionForm {
                title: Some(it), ..
            } => ("title", format!("{it:?}")),
            ConditionForm { gone: Some(it), .. } => ("gone", self.form(&it.0)),
            ConditionForm {
                changes: Some(it), ..
            } => ("changes", self.region_form(it)),
            ConditionForm {
                cursor_at: Some((row, col)),
                ..
            } => ("cursor_at", format!("{row}, {col}")),
            _ => ("exited", String::new()),
        };
        self.imports.insert(function);
        let color = |name: &Option<String>| {
            Some(format!(
                "tui_test::Color::{:?}",
                ConditionForm::color(name.as_ref()?).ok()?
            ))
        };
        let methods = [
            (
                "within",
                form.within.as_ref().map(|it| self.region_form(it)),
            ),
            ("count", form.count.map(|it| it.to_string())),
            ("at_least", form.at_least.map(|it| it.to_string())),
            ("nth", form.nth.map(|it| it.to_string())),
            ("fg", color(&form.fg)),
            ("bg", color(&form.bg)),
        ];
        let methods = methods
            .into_iter()
            .filter_map(|(name, value)| Some(format!(".{name}({})", value?)));
        let methods = methods.chain(form.flags().map(|(name, _)| format!(".{name}()")));
        format!("{function}({inner}){}", String::from_iter(methods))
    }

    pub(super) fn region(&mut self, region: &Region) -> String {
        self.region_form(&RegionForm::of(region).unwrap_or_default())
    }

    fn region_form(&mut self, form: &RegionForm) -> String {
        self.imports.insert("Region");
        let literal = |it: &Option<String>| it.as_ref().map(|it| format!("{it:?}"));
        let number = |it: Option<u16>| it.map(|it| it.to_string());
        let limits = [
            ("boxed", literal(&form.boxed)),
            ("rows", form.rows.map(String::from)),
            ("cols", form.cols.map(String::from)),
            ("first_rows", number(form.first_rows)),
            ("last_rows", number(form.last_rows)),
            ("first_cols", number(form.first_cols)),
            ("last_cols", number(form.last_cols)),
            ("above", literal(&form.above)),
            ("below", literal(&form.below)),
            ("row_of", literal(&form.row_of)),
            ("right_of", literal(&form.right_of)),
        ];
        let limits = limits
            .into_iter()
            .filter_map(|(name, value)| Some(format!("Region::{name}({})", value?)));
        limits
            .reduce(|all, one| format!("{all}.intersect({one})"))
            .unwrap_or("Region::all()".into())
    }

    /// At the place in the variable `at`.
    pub(super) fn mouse_on(&mut self, action: GestureKind, button: Option<Button>) -> String {
        self.imports.insert("Mouse");
        let button = button
            .filter(|it| *it != Button::Left)
            .map(|it| format!(".{}()", method(it)));
        format!(
            "Mouse::{}(at){}",
            method(action),
            button.unwrap_or_default()
        )
    }

    pub(super) fn mouse(&mut self, gesture: &Gesture) -> String {
        self.imports.extend(["Mouse", "Point"]);
        let point = |at: Place| match at {
            Place::Cell { row, col } => format!("Point::cell({row}, {col})"),
            Place::Pixel { x, y } => format!("Point::pixel({x}, {y})"),
        };
        let mut source = match gesture.kind {
            GestureKind::DragTo(to) => format!("Mouse::drag({}, {})", point(gesture.at), point(to)),
            kind => format!("Mouse::{}({})", method(kind), point(gesture.at)),
        };
        let held = [
            ("shift", gesture.shift),
            ("alt", gesture.alt),
            ("ctrl", gesture.ctrl),
        ];
        let held = held.iter().filter(|it| it.1).map(|it| it.0.to_owned());
        source.extend(
            gesture
                .button
                .filter(|it| *it != Button::Left)
                .map(method)
                .into_iter()
                .chain(held)
                .map(|it| format!(".{it}()")),
        );
        source
    }
}
