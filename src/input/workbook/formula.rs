//! Telling a footer's formula from a student's.

use super::grid::Position;

/// How the names of the functions that sum up a range start: `AVERAGE` stands for `AVERAGEIF` too.
const AGGREGATES: &[&str] = &[
    "AGGREGATE",
    "AVEDEV",
    "AVERAGE",
    "COUNT",
    "GEOMEAN",
    "HARMEAN",
    "LARGE",
    "MAX",
    "MEDIAN",
    "MIN",
    "MODE",
    "PERCENTILE",
    "QUARTILE",
    "SMALL",
    "STDEV",
    "SUBTOTAL",
    "SUM",
    "TRIMMEAN",
    "VAR",
];

/// Whether `formula`, in the cell `at`, aggregates other rows of its own column and takes nothing from its own row.
pub(super) fn summarizes_rows(formula: &str, at: Position) -> bool {
    let (row, column) = at;
    // The total row of an Excel table names its column, as in `SUBTOTAL(101,Marks[score])`.
    if formula.starts_with("SUBTOTAL(") && formula.ends_with("])") {
        return !formula.contains(['@', '#']);
    }
    let is_in_word = |c: char| c.is_alphanumeric() || "$:.!_".contains(c);
    let mut open_calls = Vec::new();
    let mut found = false;
    // Every other piece lies between quotes.
    for piece in formula.split('"').step_by(2).flat_map(|code| code.split_inclusive(|c| !is_in_word(c))) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        if piece.ends_with('(') {
            open_calls.push(word);
            continue;
        }
        if let Some(((top, left), (bottom, right))) = corners(word) {
            if (top..=bottom).contains(&row) {
                return false;
            }
            let call = open_calls.iter().rfind(|name| !name.is_empty() && !name.eq_ignore_ascii_case("IF"));
            found |= top < bottom && (left..=right).contains(&column) && call.is_some_and(|name| is_aggregate(name));
        }
        if piece.ends_with(')') {
            open_calls.pop();
        }
    }
    found
}

fn is_aggregate(function: &str) -> bool {
    let name = function.trim_start_matches("_xlfn.").to_ascii_uppercase();
    AGGREGATES.iter().any(|start| name.starts_with(start))
}

/// The first and last cell of `C2:D40`, or of `C2`.
pub(super) fn corners(range: &str) -> Option<(Position, Position)> {
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    Some((position(first)?, position(last)?))
}

pub(super) fn position(name: &str) -> Option<Position> {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let letters = letters.trim_matches('$');
    if !(1..=3).contains(&letters.len()) || !letters.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let column =
        letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter.to_ascii_uppercase() - b'A') + 1);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_aggregate_of_the_cell_s_own_column_summarizes_rows() {
        let c41 = (40, 2);
        for formula in [
            "AVERAGE(C2:C40)",
            "ROUND(sum($C$2:$C$40)/39,1)",
            "COUNTIF(C2:C40,\">=C41)\")",
            "_xlfn.STDEV.S(C2:C40)",
            "MAX(IF(B2:B40=1,C2:C40))",
            "MAX(C42:C80)",
            "SUBTOTAL(101,Marks[score])",
        ] {
            assert!(summarizes_rows(formula, c41), "{formula}");
        }
        for formula in [
            "SUM(D41:F41)",
            "RANK(B41,C:C)",
            "VLOOKUP(7,A2:C40,3)",
            "SUM(1,INDEX(C2:C40,3))",
            "B41/MAX(C$2:C$40)",
            "AVERAGE(B2:B40)",
            "SUM(Papers!C2:C9)",
            "SUM('Term 1'!C2:C9)",
            "SUM(C40)",
            "SUBTOTAL(9,Marks[[#This Row],[a]:[b]])",
            "))(:$",
        ] {
            assert!(!summarizes_rows(formula, c41), "{formula}");
        }
    }
}
