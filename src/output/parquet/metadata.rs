//! Bringing up to date the schemas that other tools keep in a file's metadata. A reader that trusts a stale one hides
//! the new columns, or fails.

use parquet::file::metadata::KeyValue;
use polars_arrow_format::ipc;
use serde_json::{Value, json};

use super::input_column::{Change, InputColumn};
use super::new_column::{Kind, NewColumn};
use crate::input::parquet::arrow_schema;

/// An entry that holds a schema but can't be updated is dropped: readers then fall back on Parquet's own.
pub(super) fn updated(entries: &[KeyValue], input: &[InputColumn], new: &[NewColumn]) -> Vec<KeyValue> {
    let columns = Columns { input, new };
    let update = |entry: &KeyValue| match &entry.value {
        Some(value) if entry.key == arrow_schema::KEY => Some(KeyValue::new(entry.key.clone(), columns.arrow(value)?)),
        Some(value) => Some(KeyValue::new(entry.key.clone(), columns.entry(&entry.key, value)?)),
        None => Some(entry.clone()),
    };
    entries.iter().filter_map(update).collect()
}

struct Columns<'a> {
    input: &'a [InputColumn],
    new: &'a [NewColumn],
}

impl Columns<'_> {
    fn entry(&self, key: &str, value: &str) -> Option<String> {
        let update = match key {
            "pandas" => Self::pandas,
            "org.apache.spark.sql.parquet.row.metadata" => Self::spark,
            "parquet.avro.schema" | "avro.schema" => Self::avro,
            _ => return Some(value.to_owned()),
        };
        let mut schema = serde_json::from_str(value).ok()?;
        update(self, &mut schema).map(|()| schema.to_string())
    }

    fn arrow(&self, encoded: &str) -> Option<String> {
        let mut schema = arrow_schema::decode(encoded)?;
        let new_fields = self.new.iter().map(|NewColumn { name, kind, .. }| {
            let types = [
                ipc::Type::Utf8(Box::default()),
                ipc::Type::FloatingPoint(Box::new(ipc::FloatingPoint { precision: ipc::Precision::Double })),
                ipc::Type::Int(Box::new(ipc::Int { bit_width: 64, is_signed: true })),
            ];
            let (name, type_) = (Some(name.clone()), Some(pick(*kind, types)));
            Some(ipc::Field { name, nullable: true, type_, children: Some(Vec::new()), ..ipc::Field::default() })
        });
        schema.fields =
            Some(self.input.iter().map(|column| column.arrow.clone()).chain(new_fields).collect::<Option<_>>()?);
        for entry in schema.custom_metadata.iter_mut().flatten() {
            entry.value = self.entry(entry.key.as_deref()?, entry.value.as_deref()?);
        }
        schema.custom_metadata.iter_mut().for_each(|entries| entries.retain(|entry| entry.value.is_some()));
        arrow_schema::encode(schema)
    }

    fn pandas(&self, schema: &mut Value) -> Option<()> {
        // A pivot labels its columns with tuples or numbers, which pandas parses out of their names. The new names
        // can be made into tuples of text. Otherwise every label stays text.
        let levels = schema.get("column_indexes").and_then(Value::as_array).cloned().unwrap_or_default();
        let is_text = |level: &Value| level["pandas_type"] == "unicode" || level["numpy_type"] == "str";
        let lower_levels = if levels.iter().all(is_text) {
            levels.len().saturating_sub(1)
        } else {
            *schema.get_mut("column_indexes")? = json!([]);
            0
        };
        let columns = schema.get_mut("columns")?.as_array_mut()?;
        for retyped in self.input.iter().filter(|column| column.change == Change::Type) {
            for column in columns.iter_mut().filter(|column| column["field_name"] == retyped.parquet_type.name()) {
                // pandas then goes by the type in the file.
                (column["pandas_type"], column["numpy_type"], column["metadata"]) =
                    (json!("object"), json!("object"), json!(null));
            }
        }
        columns.extend(self.new.iter().map(|NewColumn { name, kind, .. }| {
            let (pandas, numpy) = pick(*kind, [("unicode", "object"), ("float64", "float64"), ("int64", "Int64")]);
            let label = if lower_levels == 0 {
                name.clone()
            } else {
                format!("({}{})", json!(name), ", ''".repeat(lower_levels))
            };
            json!({"name": label, "field_name": name, "pandas_type": pandas, "numpy_type": numpy, "metadata": null})
        }));
        Some(())
    }

    fn spark(&self, schema: &mut Value) -> Option<()> {
        self.add_fields(schema, |name, kind| {
            Some(json!({"name": name, "type": pick(kind, ["string", "double", "long"]), "nullable": true, "metadata": {}}))
        })
    }

    fn avro(&self, schema: &mut Value) -> Option<()> {
        self.add_fields(schema, |name, kind| {
            let is_allowed = |(index, letter): (usize, char)| {
                letter == '_' || letter.is_ascii_alphabetic() || (index > 0 && letter.is_ascii_digit())
            };
            let field =
                json!({"name": name, "type": ["null", pick(kind, ["string", "double", "long"])], "default": null});
            name.char_indices().all(is_allowed).then_some(field)
        })
    }

    /// Fails if the schema no longer describes the input's own columns.
    fn add_fields(&self, schema: &mut Value, describe: impl Fn(&str, Kind) -> Option<Value>) -> Option<()> {
        let fields = schema.get_mut("fields")?.as_array_mut()?;
        for column in self.new {
            fields.push(describe(&column.name, column.kind)?);
        }
        self.input.iter().all(|column| column.change == Change::None).then_some(())
    }
}

fn pick<T>(kind: Kind, [text, double, integer]: [T; 3]) -> T {
    match kind {
        Kind::Text => text,
        Kind::Double => double,
        Kind::Integer => integer,
    }
}
