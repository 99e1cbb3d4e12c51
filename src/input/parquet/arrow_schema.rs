//! The Arrow schema that many writers keep in a file's metadata.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use polars_arrow_format::ipc::planus::{Builder, ReadAsRoot};
use polars_arrow_format::ipc::{Message, MessageHeader, MessageHeaderRef, MessageRef, MetadataVersion, Schema};

use super::footer::MAX_NESTING;
use crate::guard;

pub(crate) const KEY: &str = "ARROW:schema";
const CONTINUATION: [u8; 4] = [0xff; 4];

/// `None` if it can't be read. Parquet's own schema then serves.
pub(crate) fn decode(encoded: &str) -> Option<Schema> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    from_message(if bytes.starts_with(&CONTINUATION) { bytes.get(8..)? } else { &bytes })
}

pub(crate) fn from_message(bytes: &[u8]) -> Option<Schema> {
    let read = || {
        let MessageHeaderRef::Schema(schema) = MessageRef::read_as_root(bytes).ok()?.header().ok()?? else {
            return None;
        };
        // The conversion recurses, so the fields are first counted a level at a time. In a damaged schema they may
        // share their children, and so be far more than its bytes.
        let mut level = Vec::from_iter(schema.fields().ok()?);
        let mut fields = 0;
        for _ in 0..=MAX_NESTING {
            for field in std::mem::take(&mut level).into_iter().flatten() {
                level.extend(field.ok()?.children().ok()?);
                fields += 1;
                if fields > bytes.len() {
                    return None;
                }
            }
        }
        if level.iter().all(|children| children.is_empty()) { Schema::try_from(schema).ok() } else { None }
    };
    guard::catch(read).ok()?
}

pub(crate) fn encode(schema: Schema) -> Option<String> {
    let header = Some(MessageHeader::Schema(Box::new(schema)));
    let message = Message { version: MetadataVersion::V5, header, body_length: 0, custom_metadata: None };
    let mut builder = Builder::new();
    let bytes = builder.finish(&message, None);
    let length = u32::try_from(bytes.len()).ok()?.to_le_bytes();
    Some(BASE64_STANDARD.encode([&CONTINUATION[..], &length, bytes].concat()))
}
