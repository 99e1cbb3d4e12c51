//! Adding the new columns to the schemas that other tools keep in a file's metadata. A reader that trusts a stale one hides them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parquet::file::metadata::KeyValue;
use polars_arrow_format::ipc::planus::{Builder, ReadAsRoot};
use polars_arrow_format::ipc::{self, Message, MessageHeader, MessageRef};
use serde_json::{Value, json};

use super::new_column::{Kind, NewColumn};
use crate::guard;

const CONTINUATION: [u8; 4] = [0xff; 4];

/// An entry that holds a schema but can't be read is dropped: readers then fall back on Parquet's own.
pub(super) fn extended(entries: &[KeyValue], columns: &[NewColumn]) -> Vec<KeyValue> {
    let extend_entry = |entry: &KeyValue| match &entry.value {
        Some(value) => extend(&entry.key, value, columns).map(|value| KeyValue::new(entry.key.clone(), value)),
        None => Some(entry.clone()),
    };
    entries.iter().filter_map(extend_entry).collect()
}

fn extend(key: &str, value: &str, columns: &[NewColumn]) -> Option<String> {
    let extend_json = |list: &str, describe: fn(&str, &Kind) -> Value| {
        let mut schema: Value = serde_json::from_str(value).ok()?;
        schema
            .get_mut(list)?
            .as_array_mut()?
            .extend(columns.iter().map(|NewColumn { name, kind, .. }| describe(name, kind)));
        Some(schema.to_string())
    };
    match key {
        "ARROW:schema" => guard::catch(|| extend_arrow(value, columns)).ok().flatten(),
        "pandas" => extend_json("columns", |name, kind| {
            let (pandas, numpy) = pick(kind, [("unicode", "object"), ("float64", "float64"), ("int64", "Int64")]);
            json!({"name": name, "field_name": name, "pandas_type": pandas, "numpy_type": numpy, "metadata": null})
        }),
        "org.apache.spark.sql.parquet.row.metadata" => extend_json(
            "fields",
            |name, kind| json!({"name": name, "type": pick(kind, ["string", "double", "long"]), "nullable": true, "metadata": {}}),
        ),
        _ => Some(value.to_owned()),
    }
}

fn pick<T>(kind: &Kind, [text, double, integer]: [T; 3]) -> T {
    match kind {
        Kind::Text => text,
        Kind::Double => double,
        Kind::Integer => integer,
    }
}

fn extend_arrow(encoded: &str, columns: &[NewColumn]) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    let message = if bytes.starts_with(&CONTINUATION) { bytes.get(8..)? } else { &bytes };
    let mut message = Message::try_from(MessageRef::read_as_root(message).ok()?).ok()?;
    let Some(MessageHeader::Schema(schema)) = &mut message.header else { return None };

    schema.fields.get_or_insert_default().extend(columns.iter().map(|NewColumn { name, kind, .. }| {
        let types = [
            ipc::Type::Utf8(Box::default()),
            ipc::Type::FloatingPoint(Box::new(ipc::FloatingPoint { precision: ipc::Precision::Double })),
            ipc::Type::Int(Box::new(ipc::Int { bit_width: 64, is_signed: true })),
        ];
        let (name, type_) = (Some(name.clone()), Some(pick(kind, types)));
        ipc::Field { name, nullable: true, type_, children: Some(Vec::new()), ..ipc::Field::default() }
    }));
    for entry in schema.custom_metadata.iter_mut().flatten() {
        entry.value = extend(entry.key.as_deref()?, entry.value.as_deref()?, columns);
    }
    schema.custom_metadata.iter_mut().for_each(|entries| entries.retain(|entry| entry.value.is_some()));

    let mut builder = Builder::new();
    let encoded = builder.finish(&message, None);
    let length = u32::try_from(encoded.len()).ok()?.to_le_bytes();
    Some(BASE64_STANDARD.encode([&CONTINUATION[..], &length, encoded].concat()))
}
