//! Tells a shell's prompt from the label of a form.

const POINTERS: [char; 5] = ['>', '❯', '›', '»', '➜'];

pub(super) fn is_pointer(text: &str) -> bool {
    text.trim().strip_suffix(POINTERS) == Some("")
}

/// Such as `$ `, `>>> `, `(gdb) ` or `➜  project `. A lone pointer may be a list's, which hides the cursor.
pub(super) fn is_shell_prompt(text: &str) -> bool {
    let end = text.trim_end();
    let is_debugger = end.starts_with('(') && end.ends_with(')') && !end.contains(' ');
    end.ends_with(['$', '#', '%', 'λ'])
        || end.ends_with(POINTERS)
        || is_debugger
        || end.starts_with("➜  ")
        || after_later_prompt(text) == Some("")
}

/// What follows the prompt, if `row` begins with one that a shell may draw for a later line: `> `,
/// zsh's `for> `, `... `, or IPython's `   ...: ` and `In [2]: `. Indentation is part of the prompt.
pub(super) fn after_later_prompt(row: &str) -> Option<&str> {
    let row = row.trim_start();
    let rest = if let Some(rest) = row.strip_prefix("In [") {
        (rest.trim_start_matches(|c: char| c.is_ascii_digit())).strip_prefix("]:")?
    } else if let Some(rest) = row.strip_prefix("...") {
        let rest = rest.trim_start_matches('.');
        rest.strip_prefix([':', '>']).unwrap_or(rest)
    } else {
        (row.trim_start_matches(|c: char| c.is_ascii_lowercase())).strip_prefix('>')?
    };
    rest.starts_with(' ').then(|| rest.trim_start())
}

/// Ends the query in a search of readline's history, as in ``(reverse-i-search)`gr': grep``.
pub(super) const QUERY_END: &str = "': ";

/// The prompt of such a search, and the query with the line that it has found.
pub(super) fn split_search(row: &str) -> Option<(&str, &str)> {
    let (_, rest) = row.strip_prefix('(')?.split_once("i-search)`")?;
    Some((row.strip_suffix(rest)?, rest))
}
