//! The byte-by-byte scanner. It defines the syntax, and takes the blocks that the SIMD one declines.

use super::scan::{Index, Rest, Scan, Syntax, count_lines, line_end_length};

#[derive(Clone, Copy, PartialEq)]
enum State {
    FieldStart,
    Unquoted,
    Quoted,
    /// After a quote that closes the field, unless another follows.
    AfterQuote,
    SpaceAfterQuote,
}

pub(super) fn scan(bytes: &[u8], syntax: Syntax, index: &mut Index) -> Scan {
    index.reset(bytes.len());
    let (mut state, mut rest) = (State::FieldStart, Rest::Unfinished);
    let (mut position, mut end) = (0, 0);
    while let Some(&byte) = bytes.get(position) {
        let ends_record = matches!(byte, b'\n' | b'\r');
        let mut length = 1;
        state = match (state, byte) {
            (State::Quoted, b'"') => State::AfterQuote,
            (State::Quoted, _) | (State::FieldStart, b'"') => State::Quoted,
            _ if ends_record || byte == syntax.delimiter => {
                index.ends[index.fields] = position as u32;
                index.fields += 1;
                index.records += usize::from(ends_record);
                if ends_record {
                    length = line_end_length(bytes, position);
                    end = position + length;
                }
                State::FieldStart
            }
            (State::AfterQuote, b'"') => {
                index.has_escapes = true;
                State::Quoted
            }
            (State::AfterQuote | State::SpaceAfterQuote, b' ') => {
                index.has_escapes = true;
                State::SpaceAfterQuote
            }
            (State::AfterQuote | State::SpaceAfterQuote, _) => {
                rest = Rest::TextAfterQuote;
                break;
            }
            (State::FieldStart | State::Unquoted, _) => {
                let starts_pair = syntax.is_lead_byte.is_some_and(|is_lead| is_lead(byte));
                length += usize::from(starts_pair && bytes.get(position + 1).is_some_and(|&next| next >= 0x40));
                State::Unquoted
            }
        };
        position += length;
    }
    if state == State::Quoted {
        rest = Rest::OpenQuote;
    }

    Scan { end, lines: count_lines(&bytes[..end]), rest }
}
