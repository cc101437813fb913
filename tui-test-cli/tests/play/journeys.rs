//! Random journeys through `counter.py`, as commands of `drive`.

/// One command.
#[derive(Clone, Debug)]
pub struct Move {
    pub words: Vec<String>,
    /// The step that it is, as a manifest has it. `None` if it must fail.
    pub step: Option<String>,
}

/// A command's words, with `|` between them, and its step. With no words it is `drive step`.
const MOVES: &[(&str, &str)] = &[
    ("keys|a<enter>", "keys: a<enter>"),
    ("keys| ", "keys: ' '"),
    ("keys|<ctrl+g><alt+x><f5>", "keys: <ctrl+g><alt+x><f5>"),
    ("keys|<entr> <lt>tab>", "keys: '<lt>entr> <lt>tab>'"),
    (r#"type|it's "\n" # <esc>"#, r#"type: 'it''s "\n" # <esc>'"#),
    ("type|--|-1e3", "type: '-1e3'"),
    ("type|\t\u{7}é界", r#"type: "\t\aé界""#),
    ("paste|a\n b: \u{202e}\u{85}", r#"paste: "a\n b: \u202e\N""#),
    (
        "submit|null|--timeout|1m",
        "{ submit: 'null', timeout: 1m }",
    ),
    ("secret|WORD", "secret: { env: WORD }"),
    ("select|pear", "select: pear"),
    ("click|[Save]", "click: '[Save]'"),
    (
        "click|--at|1,2",
        "mouse: { action: click, at: { row: 1, col: 2 } }",
    ),
    (
        "scroll|up|--at|2,3",
        "mouse: { action: wheel_up, at: { row: 2, col: 3 } }",
    ),
    ("resize|70x14", "resize: 70x14"),
    ("relaunch", "relaunch"),
    ("refute|Traceback", "assert: { gone: Traceback }"),
    ("wait|--gone|Loading", "wait: { gone: Loading }"),
    ("orphans", "no_orphans"),
    ("", "press: shift+tab"),
    ("", "type_slowly: { text: ab, gap: 2ms }"),
    ("", "hold: { key: x, times: 3 }"),
    ("", "bytes: [255, 0, 34, 92]"),
    ("", "focus: false"),
    ("", "theme: light"),
    ("", "signal: interrupt"),
    ("", "select: { row: plum, keys: [up, down] }"),
    (
        "",
        "mouse_on: { target: Fruit, action: double_click, button: right }",
    ),
    (
        "",
        "mouse: { action: { drag_to: { row: 3, col: 4 } }, at: { row: 1, col: 1 }, ctrl: true }",
    ),
    ("", "snapshot: screen"),
    (
        "",
        "snapshot: { name: top, styled: true, within: { first_rows: 2 } }",
    ),
    ("", "still: here"),
    ("", "{ settle: true, timeout: 45s }"),
    ("", "settle_within: { rows: 0..2 }"),
    ("", "mode: { raw: true, echo: false, cursor: block }"),
    ("", "file: { path: ~/other, absent: true }"),
    ("", "never: { secret: { env: UNSEEN } }"),
    (
        "",
        "wait: { all: [{ title: Counter }, { any: [{ cursor_at: [9, 9] }, Fruit] }] }",
    ),
    (
        "",
        "wait: { text: FIG, ignore_case: true, count: 1, within: { below: Fruit, cols: 0..9 } }",
    ),
    (
        "",
        "wait: { gone: { text: Fruit, fg: '#ff8700', bg: color-17 } }",
    ),
];

/// These fail, each for another reason, and send nothing.
const FAILURES: &[&str] = &[
    "assert|absent",
    "refute|Fruit",
    "wait|absent|--timeout|20ms",
    "click|absent|--timeout|20ms",
    "step|mode: { raw: false }",
    "step|{ file: absent, timeout: 20ms }",
    "exit|0|--timeout|20ms",
];

/// The ways to see that `+` has brought the count to N. The broken program makes them wait in vain.
const COUNTS: &[&[(&str, &str)]] = &[
    &[(
        "keys|+|--until|count=N.|--timeout|3s",
        "{ keys: +, until: count=N., timeout: 3s }",
    )],
    &[PLUS, ("assert|--regex|=N\\.", "assert: { regex: '=N\\.' }")],
    &[
        PLUS,
        (
            "",
            "{ wait: { text: count=N., fg: green, bold: true }, timeout: 3s }",
        ),
    ],
    &[
        PLUS,
        ("", "{ file: { path: count, equals: 'N' }, timeout: 3s }"),
    ],
    &[
        PLUS,
        (
            "",
            "{ stdout: { contains: now N., lacks: '99' }, timeout: 3s }",
        ),
    ],
    &[
        PLUS,
        (
            "",
            "{ holds_for: { condition: count=N., time: 20ms }, timeout: 3s }",
        ),
    ],
    &[
        ("", "never: count=99"),
        PLUS,
        ("assert|Fruit", "assert: Fruit"),
    ],
];

const PLUS: (&str, &str) = ("keys|+", "keys: +");

const START: (&str, &str) = ("wait|Fruit", "wait: Fruit");

const END: [(&str, &str); 3] = [
    ("keys|<ctrl+d>", "keys: <ctrl+d>"),
    ("exit|3", "exit: 3"),
    ("", "restored"),
];

fn passing(&(words, step): &(&str, &str)) -> Move {
    let words = match words {
        "" => vec!["step".into(), step.into()],
        _ => words.split('|').map(String::from).collect(),
    };
    Move {
        words,
        step: Some(step.into()),
    }
}

/// Between them they have every move, and each meets the broken count with another check.
pub fn journeys(seed: u64) -> Vec<Vec<Move>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let failing = FAILURES.iter().map(|it| Move {
        step: None,
        ..passing(&(it, ""))
    });
    let mut deck = Vec::from_iter(MOVES.iter().chain(MOVES).map(passing).chain(failing));
    random.shuffle(&mut deck);
    let hands = deck.chunks(deck.len().div_ceil(COUNTS.len())).enumerate();
    let journey = |(number, hand): (usize, &[Move])| {
        let mut moves = vec![passing(&START)];
        for count in 1..=3 {
            moves.extend_from_slice(&hand[hand.len() * (count - 1) / 3..hand.len() * count / 3]);
            let fill = |text: &str| text.replace('N', &count.to_string());
            let check = COUNTS[(number + count) % COUNTS.len()].iter();
            moves.extend(check.map(|(words, step)| passing(&(&fill(words), &fill(step)))));
        }
        moves.extend(END.iter().map(passing));
        moves
    };
    hands.map(journey).collect()
}
