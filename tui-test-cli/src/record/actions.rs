//! Single inputs, joined into what a person would call one action: a word, a click, a password.

use std::time::Duration;

use tui_test::__private::engine::{
    Gesture, GestureKind, KeyExt, ScreenExt, Step, parse_keys, secret,
};
use tui_test::{Key, Screen};

use super::capture::{Capture, Input, Moment};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

/// How much of the typing is looked for as its echo. More could have wrapped or scrolled.
const ECHO_TAIL: usize = 6;

pub(super) struct Action {
    /// `None` for the program's start.
    pub step: Option<Step>,
    pub before: Moment,
    /// As the next action began.
    pub after: Moment,
    /// The screen before its last input.
    before_last: Moment,
}

impl Action {
    pub fn is_input(&self) -> bool {
        !matches!(self.step, None | Some(Step::Snapshot(_)))
    }

    /// When its last input was sent.
    pub fn sent_at(&self) -> Duration {
        self.before_last.at
    }

    /// The text that the program may have shown back.
    pub fn typed(&self) -> &str {
        match &self.step {
            Some(Step::Type(text) | Step::Paste(text)) => text,
            _ => "",
        }
    }

    /// The text of a key that is pressed alone counts too.
    fn text(&self) -> Option<String> {
        match self.step.as_ref()? {
            Step::Type(text) => Some(text.clone()),
            step => key_of(step)?.as_text().map(String::from),
        }
    }
}

fn key_of(step: &Step) -> Option<Key> {
    match step {
        Step::Keys(keys) => parse_keys(keys).first().copied(),
        _ => None,
    }
}

pub(super) fn group(capture: &Capture, size: (u16, u16)) -> Vec<Action> {
    let befores = capture.inputs.iter().map(|input| &input.before);
    let mut afters = befores.chain([&capture.end]).cloned();
    let action = |step, before: &Moment, after| Action {
        step,
        before: before.clone(),
        before_last: before.clone(),
        after,
    };
    let mut actions = Vec::from_iter(
        afters
            .next()
            .map(|after| action(None, &Moment::blank(size), after)),
    );
    for (input, after) in capture.inputs.iter().zip(afters) {
        let mut steps = vec![input.step.clone()];
        if let Some(last) = actions.last_mut() {
            steps = as_steps(input, &after.screen, last);
        }
        for step in steps {
            actions.push(action(Some(step), &input.before, after.clone()));
            while let [.., first, second] = &mut actions[..]
                && let Some(joined) = join(first, second)
            {
                (first.step, first.after) = (Some(joined), second.after.clone());
                first.before_last = second.before_last.clone();
                actions.pop();
            }
        }
    }
    actions
}

/// Tells a password, and a letter that is echoed, from a command key.
fn as_steps(input: &Input, after: &Screen, last: &mut Action) -> Vec<Step> {
    let (step, before) = (input.step.clone(), &input.before.screen);
    let text = secret::leading_text(&step);
    let was_masked = secret::was_masked(&text, before, after);
    if let Some(first) = last.text().filter(|_| was_masked) {
        last.step = Some(Step::Secret(first));
    }
    if input.at_password_prompt || was_masked || matches!(last.step, Some(Step::Secret(_))) {
        return secret::conceal(step);
    }
    let cursor = before.cursor();
    let shows = |screen: &Screen| {
        screen
            .cell(cursor.row, cursor.col)
            .is_some_and(|it| it.text() == text)
    };
    match key_of(&step).and_then(|key| key.as_text()) {
        Some(_) if shows(after) && after.cursor() > cursor && after.cursor().row == cursor.row => {
            vec![Step::Type(text)]
        }
        _ => vec![step],
    }
}

fn join(first: &Action, second: &Action) -> Option<Step> {
    match (first.step.as_ref()?, second.step.as_ref()?) {
        (Step::Secret(one), Step::Secret(two)) => Some(Step::Secret(format!("{one}{two}"))),
        (Step::Resize(..), Step::Resize(cols, rows)) => Some(Step::Resize(*cols, *rows)),
        (Step::Mouse(one), Step::Mouse(two))
            if *one
                == Gesture {
                    kind: one.kind,
                    at: one.at,
                    ..*two
                } =>
        {
            use GestureKind::*;
            let is_quick = second.before.at.saturating_sub(first.before.at) < DOUBLE_CLICK;
            let kind = match (one.kind, two.kind, one.at == two.at) {
                (Press, Release, true) => Click,
                (Press, Release, false) => DragTo(two.at),
                (Click, Click, true) if is_quick => DoubleClick,
                _ => return None,
            };
            Some(Step::Mouse(Gesture { kind, ..*one }))
        }
        _ => {
            let one = first.text()?;
            let two = second.text().filter(|it| it.chars().count() == 1)?;
            let text = format!("{one}{two}");
            let tail = &text[text
                .char_indices()
                .rev()
                .nth(ECHO_TAIL - 1)
                .map_or(0, |(at, _)| at)..];
            let copies = |moment: &Moment| moment.screen.text().matches(tail).count();
            let is_echoed = match two.as_str() {
                " " => !first.typed().is_empty(),
                _ => copies(&second.after) > copies(&second.before),
            };
            // The person did not wait to see what the first did, so there is nothing to wait for.
            let (then, now) = (&first.before_last.screen, &first.after.screen);
            let typed_ahead = then.same_cells(now) && then.cursor() == now.cursor();
            (is_echoed || typed_ahead).then_some(Step::Type(text))
        }
    }
}
