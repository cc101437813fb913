//! Settings to merge into a TOML or a JSON file, written as a mapping or as that format's own text.

use serde_json::Value as Json;
use toml_edit::{DocumentMut, Item, Table};
use tui_test_yaml::{Node, Value};

pub(super) fn json(node: &Node) -> Result<String, String> {
    let value = match node.text() {
        Some(text) => {
            serde_json::from_str(text).map_err(|cause| format!("this is not JSON: {cause}"))?
        }
        None => typed(node)?,
    };
    Ok(value.to_string())
}

pub(super) fn toml(node: &Node) -> Result<String, String> {
    let Some(text) = node.text() else {
        let table = item(&typed(node)?)?.into_table();
        return Ok(
            DocumentMut::from(table.map_err(|_| "TOML settings are a mapping")?).to_string(),
        );
    };
    let parsed = text.parse::<DocumentMut>();
    parsed
        .map(|_| text.into())
        .map_err(|cause| format!("this is not TOML: {}", cause.message()))
}

/// Unlike anywhere else in a manifest, a bare scalar is a number, a flag or null if JSON would say so.
fn typed(node: &Node) -> Result<Json, String> {
    Ok(match &node.value {
        _ if node.is_null() => Json::Null,
        Value::Scalar(text, true) => {
            serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into())
        }
        Value::Scalar(text, false) => text.as_str().into(),
        Value::Tagged(text) => return Err(format!("`{text}` has a YAML tag")),
        Value::List(items) => {
            Json::Array(items.iter().map(|it| typed(it)).collect::<Result<_, _>>()?)
        }
        Value::Map(_) => {
            let mut object = serde_json::Map::new();
            for (key, value) in node.entries().unwrap_or_default() {
                let key = key.text().ok_or("a key is not text")?;
                if object.insert(key.into(), typed(value)?).is_some() {
                    return Err(format!("`{key}` is given twice"));
                }
            }
            object.into()
        }
    })
}

fn item(value: &Json) -> Result<Item, String> {
    Ok(match value {
        Json::Null => return Err("TOML has no null".into()),
        Json::Bool(flag) => toml_edit::value(*flag),
        Json::String(text) => toml_edit::value(text),
        Json::Number(number) => toml_edit::value(
            number
                .to_string()
                .parse::<toml_edit::Value>()
                .map_err(|_| format!("TOML cannot hold {number}"))?,
        ),
        Json::Array(items) => {
            let items: Vec<Item> = items.iter().map(item).collect::<Result<_, _>>()?;
            toml_edit::value(toml_edit::Array::from_iter(
                items.into_iter().flat_map(Item::into_value),
            ))
        }
        Json::Object(entries) => {
            let mut table = Table::new();
            for (key, value) in entries {
                table.insert(key, item(value)?);
            }
            Item::Table(table)
        }
    })
}
