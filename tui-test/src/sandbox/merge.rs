//! Merges TOML and JSON by key.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, TableLike};

/// Takes the file's text, empty if there is none, and the patch.
pub(super) type Merge = fn(&str, &str) -> Result<String, String>;

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub(super) fn toml(old: &str, patch: &str) -> Result<String, String> {
    let parse = |text: &str, whose: &str| {
        let parsed = without_bom(text).parse::<DocumentMut>();
        parsed.map_err(|error| format!("{whose} is not valid: {}", error.to_string().trim_end()))
    };
    let mut document = parse(old, "the file")?;
    let patch = parse(patch, "the TOML to merge")?;
    merge_tables(document.as_table_mut(), patch.as_table());
    Ok(document.to_string())
}

fn merge_tables(into: &mut dyn TableLike, patch: &dyn TableLike) {
    for (key, new) in patch.iter() {
        let old = into.get_mut(key);
        match (old, new.as_table_like()) {
            (Some(Item::Value(old)), None) if new.is_value() => {
                let comments = old.decor().clone();
                *old = new.as_value().unwrap_or(old).clone();
                *old.decor_mut() = comments;
            }
            (Some(old), Some(new)) if old.is_table_like() => {
                if let Some(old) = old.as_table_like_mut() {
                    merge_tables(old, new);
                }
            }
            _ => drop(into.insert(key, placed_last(new.clone()))),
        }
    }
}

/// A table remembers its place in the patch, which would sort it in among the file's own tables.
fn placed_last(mut item: Item) -> Item {
    let tables: Vec<_> = match &mut item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(array) => array.iter_mut().collect(),
        _ => Vec::new(),
    };
    for table in tables {
        table.set_position(None);
        for (_, inner) in table.iter_mut() {
            *inner = placed_last(std::mem::take(inner));
        }
    }
    item
}

pub(super) fn json(old: &str, patch: &str) -> Result<String, String> {
    let parse = |text: &str, whose: &str| {
        let parsed = serde_json::from_str::<Value>(without_bom(text));
        parsed.map_err(|error| format!("{whose} is not valid JSON: {error}"))
    };
    let mut value = match without_bom(old).trim() {
        "" => Value::Null,
        _ => parse(old, "the file")?,
    };
    merge_values(&mut value, parse(patch, "the text to merge")?);
    Ok(format!("{value:#}\n"))
}

fn merge_values(into: &mut Value, patch: Value) {
    match (into, patch) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in new {
                merge_values(old.entry(key).or_insert(Value::Null), value);
            }
        }
        (old, new) => *old = new,
    }
}

#[cfg(test)]
mod tests {
    use super::{json, toml};

    #[test]
    fn toml_keeps_other_keys_and_comments() {
        let old =
            "\u{feff}# mine\r\nname = \"a\" # why\r\n\r\n[keys]\r\nquit = \"q\"\r\nup = \"k\"\r\n";
        let merged = toml(
            old,
            "name = \"b\"\ntop = [1]\nkeys.quit = \"x\"\n[net]\nport = 1",
        )
        .unwrap();
        assert_eq!(
            merged,
            "# mine\nname = \"b\" # why\ntop = [1]\n\n[keys]\nquit = \"x\"\nup = \"k\"\n[net]\nport = 1\n"
        );
    }

    #[test]
    fn toml_merges_between_table_styles() {
        let merged = toml(
            "a = { x = 1 }\nb = 2\n[c]\ny = 1\n",
            "c = 3\n[a.deep]\nz = 1\n[b]\nw = 1",
        );
        let merged: toml_edit::DocumentMut = merged.unwrap().parse().unwrap();
        assert_eq!(merged["a"]["x"].as_integer(), Some(1));
        assert_eq!(merged["a"]["deep"]["z"].as_integer(), Some(1));
        assert_eq!(merged["b"]["w"].as_integer(), Some(1));
        assert_eq!(merged["c"].as_integer(), Some(3));
    }

    #[test]
    fn json_merges_objects_and_replaces_the_rest() {
        let merged = json(
            r#"{"a": {"x": 1, "y": [1]}, "b": 2}"#,
            r#"{"a": {"y": [2]}}"#,
        )
        .unwrap();
        let merged: String = merged.split_whitespace().collect();
        assert_eq!(merged, r#"{"a":{"x":1,"y":[2]},"b":2}"#);
    }

    #[test]
    fn bad_text_is_blamed_on_its_side_with_a_line() {
        assert!(
            toml("a = ", "")
                .unwrap_err()
                .starts_with("the file is not valid: TOML parse error at line 1")
        );
        assert!(
            toml("", "\nb")
                .unwrap_err()
                .contains("to merge is not valid: TOML parse error at line 2")
        );
        assert!(
            json("{", "{}")
                .unwrap_err()
                .starts_with("the file is not valid JSON")
        );
        assert!(json("", "{\n,").unwrap_err().contains("line 2"));
    }
}
