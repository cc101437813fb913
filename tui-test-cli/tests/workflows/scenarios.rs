//! Each step and condition of `terminal_scenarios`, where it must pass and where it must fail.

use crate::rig::Folder;

#[test]
fn each_input_reaches_the_program() {
    // The program prints in hex the bytes that it gets, up to a `!`.
    let rows = r#"
        press: @ ¦ ctrl+w ¦ w ¦ 17
        keys: '@' ¦ a<alt+x><up> ¦ a<up> ¦ 611b781b5b41
        type: '@' ¦ <up> ¦ up ¦ 3c75703e
        type_slowly: { text: @, gap: 5ms } ¦ ab ¦ ba ¦ 6162
        hold: { key: a, times: @ } ¦ 3 ¦ 2 ¦ 616161
        paste: @ ¦ a ¦ b ¦ 1b5b3230307e611b5b3230317e
        bytes: @ ¦ [1, 255] ¦ a ¦ 01ff
        focus: @ ¦ true ¦ false ¦ 1b5b49
        click: @ ¦ Ready ¦ Set ¦ 1b5b4d2023211b5b4d232321
        mouse: { action: press, at: { row: 1, col: 2 }, @: true } ¦ ctrl ¦ alt ¦ 1b5b4d302322
        mouse: { action: { drag_to: { row: 0, col: @ } }, at: { x: 0, y: 0 } } ¦ 1 ¦ 2 ¦ 1b5b4d2021211b5b4d4022211b5b4d232221
        mouse_on: { target: Ready, action: press, button: @ } ¦ right ¦ middle ¦ 1b5b4d222321
    "#;
    let script = r#"RAW; printf '\033[?1002h\033[?1004h\033[?2004hReady Set'; while k=$(key | od -An -tx1 | tr -d ' '); [ $k != 21 ] || [ ${#all} -lt LENGTH ]; do all=$all$k; done; echo $all >got"#;
    let table = rows.trim().lines().map(|row| {
        let [step, sound, broken, hex] = Vec::from_iter(row.split('¦').map(str::trim))[..] else {
            panic!("{row}");
        };
        // A mouse report may have a `!` of its own.
        let length = if step.contains("action") || step.contains("click") { hex.len() } else { 0 };
        let script = script.replace("LENGTH", &length.to_string());
        let steps = format!(r#"wait: Ready, {step}, type: '!', exit: 0, {{ file: {{ path: got, equals: "{hex}\n" }}, ⏱ }}"#);
        format!("{script} ¦ steps: [{steps}] ¦ {sound} ¦ {broken} ¦ the file `got`\n")
    });
    Folder::empty().judges(&String::from_iter(table), &[]);
}

#[test]
fn each_other_step_passes_and_fails() {
    let table = r#"
        echo Name; read n; echo "Hi $n."; read n ¦ steps: [wait: Name, submit: @, { until: Hi Ada., ⏱ }] ¦ Ada ¦ Bob ¦ waited
        echo Name; read n; echo Hi; read n ¦ steps: [wait: Name, { press: enter, until: @ }] ¦ Hi ¦ Name ¦ already
        echo Name; read n; echo Hi; read n ¦ steps: [wait: Name, keys: Ada<enter>, { wait: @, ⏱ }] ¦ Hi ¦ Ada ¦ waited
        echo Ready; read n ¦ steps: [wait: Ready, assert: @] ¦ Ready ¦ Done ¦ Done
        echo Ready; read n ¦ steps: [wait: Ready, holds_for: { condition: @, time: 50ms }] ¦ Ready ¦ { gone: Ready } ¦ Ready
        echo Ready; read n; printf 'Oops\r\033[K'; echo Done ¦ steps: [wait: Ready, never: @, { press: enter, until: Done }] ¦ Error ¦ Oops ¦ must never appear
        trap 'stty size' WINCH; echo Ready; while :; do read n; done ¦ steps: [wait: Ready, resize: @, { until: 5 30, ⏱ }] ¦ 30x5 ¦ 30x6 ¦ waited
        trap 'exit 3' TERM; trap 'exit 4' USR1; echo Ready; read n ¦ steps: [wait: Ready, signal: @, exit: 3] ¦ terminate ¦ user1 ¦ should have ended with status 3
        echo Ready; read n ¦ steps: [wait: Ready, signal: kill, exit: @] ¦ signal ¦ 0 ¦ should have ended
        trap 'touch hung; exit' HUP; echo Ready; read n; read n ¦ steps: [wait: Ready, @, { file: hung, ⏱ }] ¦ close ¦ settle ¦ the file `hung`
        echo >>runs; echo Run $(wc -l <runs); read n ¦ steps: [wait: Run 1, @, { wait: Run 2, ⏱ }] ¦ relaunch ¦ still: one ¦ waited
        echo Ready; read n; exit 3 ¦ steps: [wait: Ready, @, { wait_exit: true, ⏱ }] ¦ press: enter ¦ settle_within: { row: 0 } ¦ waited
        printf "$OUT" ¦ env: { OUT: '\033[?25l@' }, steps: [restored] ¦ \033[?25h ¦ x ¦ did not restore
        stty -icanon; printf '\033[6 qReady'; read n ¦ steps: [wait: Ready, mode: @] ¦ { raw: true, echo: true, cursor: bar } ¦ { raw: false } ¦ raw mode is on
        (trap '' HUP; $RUN &); echo Ready; read n ¦ env: { RUN: @ }, steps: [wait: Ready, no_orphans] ¦ true ¦ tail -f /dev/null ¦ outlived
        echo fig >a ¦ steps: [exit: 0, { file: { path: a, contains: @ }, ⏱ }] ¦ fig ¦ plum ¦ to contain "plum"
        echo fig >a ¦ steps: [exit: 0, { file: { path: a, lacks: @ }, ⏱ }] ¦ plum ¦ fig ¦ to lack "fig"
        echo fig >a ¦ steps: [exit: 0, { file: { path: @, lacks: plum }, ⏱ }] ¦ ~/a ¦ b ¦ the file `b`
        echo fig >a ¦ steps: [exit: 0, { file: { path: @, absent: true }, ⏱ }] ¦ b ¦ a ¦ to be absent
        echo fig; echo plum >&2 ¦ capture_stdout: true, steps: [exit: 0, { stdout: @, ⏱ }] ¦ { equals: "fig\n" } ¦ plum ¦ standard output
        echo Ready; read n; [ -z "$n" ] || kill -SEGV $$ ¦ steps: [wait: Ready, keys: @] ¦ <enter> ¦ x<enter> ¦ SIGSEGV
        RAW; i=1; while printf '\033[H'; for n in 1 2 3; do [ $n = $i ] && m='>' || m=' '; printf "$m row $n\r\n"; done; do case $(key) in j) [ $i = 3 ] || i=$((i+1));; k) [ $i = 1 ] || i=$((i-1));; esac; done ¦ steps: [wait: row 3, select: { row: row 2, keys: [k, j] }, assert: { selected: @ }] ¦ row 2 ¦ row 1 ¦ selected
    "#;
    Folder::empty().judges(table, &[]);
}

#[test]
fn each_condition_and_region_holds_and_does_not() {
    let script = r"printf '\033]2;Mail\007+-Box--+\n| fig  | plum\n+------+\nfig figs \033[1;2;3;4;7;9;31;44mall\033[m\nlong\nword\nEnd'; read n";
    let rows = r"
        { text: @ } ¦ plum ¦ pear
        { regex: '@' } ¦ ^fig f\w+ ¦ ^plum
        { gone: @ } ¦ pear ¦ plum
        { all: [fig, @] } ¦ plum ¦ pear
        { any: [kiwi, @] } ¦ plum ¦ pear
        @ ¦ { gone: { exited: true } } ¦ { exited: true }
        { cursor_at: @ } ¦ [6, 3] ¦ [3, 6]
        { title: @ } ¦ Mail ¦ Box
        { text: fig, count: @ } ¦ 3 ¦ 2
        { text: fig, at_least: @ } ¦ 2 ¦ 4
        { text: fig, nth: @ } ¦ 2 ¦ 3
        { text: @, whole_word: true } ¦ plum ¦ plu
        { text: PLUM, ignore_case: @ } ¦ true ¦ false
        { text: long word, wrapped: @ } ¦ true ¦ false
        { text: all, fg: @ } ¦ red ¦ blue
        { text: all, bg: @ } ¦ blue ¦ red
        { text: @, bold: true } ¦ all ¦ plum
        { text: @, dim: true } ¦ all ¦ plum
        { text: @, italic: true } ¦ all ¦ plum
        { text: @, underlined: true } ¦ all ¦ plum
        { text: @, inverse: true } ¦ all ¦ plum
        { text: @, strikethrough: true } ¦ all ¦ plum
        { text: @, within: { box: Box } } ¦ fig ¦ plum
        { text: plum, within: { row: @ } } ¦ 1 ¦ 2
        { text: plum, within: { rows: @ } } ¦ 0..=1 ¦ 0..1
        { text: plum, within: { cols: @ } } ¦ 9.. ¦ 10..
        { text: plum, within: { first_rows: @ } } ¦ 2 ¦ 1
        { text: End, within: { last_rows: @ } } ¦ 2 ¦ 1
        { text: plum, within: { first_cols: @ } } ¦ 13 ¦ 12
        { text: plum, within: { last_cols: @ } } ¦ 31 ¦ 30
        { text: @, within: { above: long } } ¦ plum ¦ End
        { text: @, within: { below: long } } ¦ End ¦ plum
        { text: @, within: { row_of: plum } } ¦ fig ¦ figs
        { text: @, within: { right_of: figs } } ¦ all ¦ fig
    ";
    let table = rows.trim().lines().map(|row| {
        let (condition, rest) = row.split_once('¦').unwrap();
        format!("{script} ¦ steps: [wait: End, assert: {condition}] ¦ {rest} ¦ \n")
    });
    let changes = "RAW; echo Ready; key >/dev/null; echo New; key ¦ \
        steps: [wait: Ready, press: a, { until: { changes: { row: @ } }, ⏱ }] ¦ 1 ¦ 0 ¦ waited";
    Folder::empty().judges(&(String::from_iter(table) + changes), &[]);
}
