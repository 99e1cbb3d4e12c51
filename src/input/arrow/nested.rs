//! Lists, structs and maps as JSON.

use polars_arrow::array::{Array, FixedSizeListArray, ListArray, MapArray, MutableBinaryViewArray, StructArray};
use polars_arrow::bitmap::Bitmap;
use polars_arrow::datatypes::ArrowDataType as Type;
use polars_arrow::offset::OffsetsBuffer;

use super::column::downcast;
use super::{Column, Decoded};
use crate::rows::Cell;

pub(crate) struct Nested {
    len: usize,
    validity: Option<Bitmap>,
    content: Content,
}

enum Content {
    Values(Column),
    /// Where each row's items start, and then where the last one's end.
    List(Vec<usize>, Box<Nested>),
    /// A list of structs, each of a key and a value.
    Map(Vec<usize>, Box<Nested>),
    Struct(Vec<(String, Nested)>),
}

impl Nested {
    /// A list whose items have this name is a map. Arrow's own maps can't hold keys and values apart.
    pub(crate) const MAP_ENTRY: &str = "key_value";

    /// `values` reads the innermost arrays.
    pub(crate) fn new(array: &dyn Array, values: &dyn Fn(&dyn Array) -> Decoded<Column>) -> Decoded<Self> {
        let inner = |array: &dyn Array| Self::new(array, values).map(Box::new);
        let list = |offsets: &OffsetsBuffer<i64>, items: &dyn Array, is_map: bool| -> Decoded<_> {
            // A slice of a list shares the items of the whole.
            let (first, last) = (*offsets.first() as usize, *offsets.last() as usize);
            let offsets = offsets.iter().map(|&offset| offset as usize - first).collect();
            let items = inner(&*items.sliced(first, last - first))?;
            Ok(if is_map { Content::Map(offsets, items) } else { Content::List(offsets, items) })
        };
        let content = match array.dtype().to_storage() {
            Type::LargeList(item) => {
                let array: ListArray<i64> = downcast(array)?;
                list(array.offsets(), &**array.values(), item.name == Self::MAP_ENTRY)?
            }
            Type::List(_) => {
                let array: ListArray<i32> = downcast(array)?;
                list(&array.offsets().into(), &**array.values(), false)?
            }
            Type::Map(..) => {
                let array: MapArray = downcast(array)?;
                list(&array.offsets().into(), &**array.field(), true)?
            }
            Type::FixedSizeList(_, size) => {
                let list: FixedSizeListArray = downcast(array)?;
                Content::List((0..=list.len()).map(|row| row * size).collect(), inner(&**list.values())?)
            }
            Type::Struct(fields) => {
                let array: StructArray = downcast(array)?;
                let fields = fields.iter().zip(array.values());
                let fields = fields.map(|(field, array)| Ok((field.name.to_string(), *inner(&**array)?)));
                Content::Struct(fields.collect::<Decoded<_>>()?)
            }
            _ => Content::Values(values(array)?),
        };
        Ok(Self { len: array.len(), validity: array.validity().cloned(), content })
    }

    /// Adds the struct fields of `next`, which holds the same rows.
    pub(crate) fn merge(&mut self, next: Self) -> Decoded<()> {
        if self.len != next.len {
            return Err("the fields of a struct have different lengths".into());
        }
        match (&mut self.content, next.content) {
            (Content::List(_, items), Content::List(_, next)) | (Content::Map(_, items), Content::Map(_, next)) => {
                items.merge(*next)?;
            }
            (Content::Struct(fields), Content::Struct(next)) => {
                for (name, field) in next {
                    match fields.last_mut() {
                        Some((last_name, last)) if *last_name == name => last.merge(field)?,
                        _ => fields.push((name, field)),
                    }
                }
            }
            _ => return Err("two fields of a struct have the same name".into()),
        }
        Ok(())
    }

    /// The values themselves if nothing is nested, or else JSON.
    pub(crate) fn into_column(self) -> Decoded<Column> {
        if let Content::Values(column) = self.content {
            return Ok(column);
        }
        let mut texts = MutableBinaryViewArray::<str>::with_capacity(self.len);
        let mut json = Vec::new();
        for row in 0..self.len {
            json.clear();
            self.write(row, &mut json)?;
            texts.push(Some(str::from_utf8(&json)?).filter(|_| self.is_valid(row)));
        }
        Ok(Column::Text(texts.freeze()))
    }

    fn is_valid(&self, row: usize) -> bool {
        self.validity.as_ref().is_none_or(|validity| validity.get_bit(row))
    }

    fn write(&self, row: usize, out: &mut Vec<u8>) -> Decoded<()> {
        match &self.content {
            _ if !self.is_valid(row) => write_cell(Cell::Empty, out),
            Content::Values(column) => write_cell(column.cell(row), out),
            Content::List(offsets, items) => {
                write_each(*b"[]", offsets[row]..offsets[row + 1], out, |item, out| items.write(item, out))
            }
            Content::Map(offsets, entries) => {
                write_each(*b"{}", offsets[row]..offsets[row + 1], out, |entry, out| entries.write_entry(entry, out))
            }
            Content::Struct(fields) => write_each(*b"{}", fields, out, |(name, field), out| {
                serde_json::to_writer(&mut *out, name)?;
                out.extend_from_slice(b": ");
                field.write(row, out)
            }),
        }
    }

    fn write_entry(&self, row: usize, out: &mut Vec<u8>) -> Decoded<()> {
        let Content::Struct(fields) = &self.content else { return Err("a map has no entries".into()) };
        let [(_, keys), (_, values)] = &fields[..] else { return Err("a map lacks keys or values".into()) };
        let start = out.len();
        keys.write(row, out)?;
        // JSON's keys are always strings.
        if out[start] != b'"' {
            let key = out.split_off(start);
            write_cell(Cell::Text(&key), out)?;
        }
        out.extend_from_slice(b": ");
        values.write(row, out)
    }
}

fn write_each<T>(
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>) -> Decoded<()>,
) -> Decoded<()> {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.extend_from_slice(b", ");
        }
        write(item, out)?;
    }
    out.push(close);
    Ok(())
}

fn write_cell(cell: Cell<'_>, out: &mut Vec<u8>) -> Decoded<()> {
    let is_string = match cell {
        Cell::Text(_) => true,
        // JSON has no such numbers.
        Cell::Double(float) => !float.is_finite(),
        Cell::Single(float) => !float.is_finite(),
        _ => false,
    };
    match cell {
        Cell::Empty => out.extend_from_slice(b"null"),
        _ if is_string => serde_json::to_writer(out, str::from_utf8(cell.text(&mut Vec::new()))?)?,
        _ => cell.write(out),
    }
    Ok(())
}
