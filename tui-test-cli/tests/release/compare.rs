//! Compares today's files with the release's. Fields may be added, and wording may change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Cursor;
use std::path::Path;

use serde_json::{Value, json};

/// Wording, and what differs from run to run. These need only keep their type.
const FREE: &str = "reason message mend program rerun writer \
                    pid home seconds_left started duration bytes time";

/// Each way in which the files of `now` fall short of those of `then`.
pub fn folders(then: &Path, now: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(then).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let (then, now) = (then.join(&name), now.join(&name));
        match then.extension().and_then(|it| it.to_str()) {
            _ if !now.exists() => found.push(format!("{name} is missing")),
            _ if then.is_dir() => found.extend(folders(&then, &now)),
            Some("json" | "cast") => found.extend(values(&name, &read(&then), &read(&now))),
            Some("png") if pixels(&then) != pixels(&now) => {
                found.push(format!("{name} has other pixels"));
            }
            Some("png") => {}
            Some("snap") => found.extend(values(&name, &snapshot(&then), &snapshot(&now))),
            _ => found.extend(values(&name, &text(&then).into(), &text(&now).into())),
        }
    }
    found
}

/// Of the events, those that timing cannot change are compared whole, and the rest by their fields.
pub fn traces(then: &Path, now: &Path) -> Vec<String> {
    let summary = |folder: &Path| {
        let mut fields: BTreeMap<String, BTreeMap<String, bool>> = BTreeMap::new();
        let mut whole: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        let mut steps = BTreeSet::new();
        for event in read(&folder.join("events.jsonl")).as_array().unwrap() {
            let kind = event["type"].as_str().unwrap().to_owned();
            let names = event.as_object().unwrap().keys();
            let known = fields.entry(kind.clone()).or_default();
            known.extend(names.map(|name| (name.clone(), true)));
            match &*kind {
                "step" => drop(steps.insert(event["id"].as_u64())),
                "launch" | "resize" | "check" | "still" | "failure" => {
                    whole.entry(kind).or_default().push(event.clone());
                }
                _ => {}
            }
        }
        let mut run = read(&folder.join("run.json"))[0].take();
        run.as_object_mut().unwrap().remove("video");
        json!({"run": run, "fields": fields, "events": whole, "steps": steps})
    };
    let mut found = values("the trace", &summary(then), &summary(now));
    found.extend(folders(&then.join("images"), &now.join("images")));
    found
}

fn values(place: &str, then: &Value, now: &Value) -> Vec<String> {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            let field = |(name, then): (&String, &Value)| match now.get(name) {
                None => vec![format!("{place}.{name} is missing")],
                Some(now) if FREE.split(' ').any(|it| it == name) && same_type(then, now) => vec![],
                Some(now) => values(&format!("{place}.{name}"), then, now),
            };
            then.iter().flat_map(field).collect()
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            let item = |at: usize| values(&format!("{place}[{at}]"), &then[at], &now[at]);
            (0..then.len()).flat_map(item).collect()
        }
        _ if then == now => vec![],
        _ => vec![format!("{place} was {then}, and is {now}")],
    }
}

fn same_type(a: &Value, b: &Value) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b)
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

/// A snapshot's lines, but for the description, which the release did not write.
fn snapshot(path: &Path) -> Value {
    let text = text(path);
    let lines = text.split('\n');
    lines
        .filter(|it| !it.starts_with("description: "))
        .collect()
}

/// The file's JSON values, as a list.
fn read(path: &Path) -> Value {
    let text = text(path);
    let values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    values.map(Result::unwrap).collect()
}

fn pixels(path: &Path) -> ((u32, u32), Vec<u8>) {
    let decoder = png::Decoder::new(Cursor::new(fs::read(path).unwrap()));
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    (reader.info().size(), pixels)
}

#[test]
fn only_additions_and_wording_may_differ() {
    let then = json!({"list": [{"verdict": "passed", "reason": "fine"}]});
    let found = |item| values("it", &then, &json!({ "list": item }));
    assert!(found(json!([{"verdict": "passed", "reason": "good", "new": 1}])).is_empty());
    assert_eq!(
        found(json!([{"verdict": "ok", "reason": null}])),
        [
            r#"it.list[0].reason was "fine", and is null"#,
            r#"it.list[0].verdict was "passed", and is "ok""#
        ]
    );
    assert_eq!(
        found(json!([{"reason": ""}])),
        ["it.list[0].verdict is missing"]
    );
    assert_eq!(found(json!([])).len(), 1);
}
