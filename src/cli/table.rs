//! Columns of text that line up in a terminal, in any script.

use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// `alignment` has `<` or `>` for each column; the last sign holds for any more. Control characters are escaped.
pub(super) fn aligned(alignment: &str, rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    // A short row's last cell runs on, and widens no column.
    let width = |column: usize| {
        rows.iter().filter(|row| row.len() == columns || column + 1 < row.len()).map(|row| row[column].width()).max()
    };
    let widths: Vec<_> = (0..columns).map(|column| width(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column].saturating_sub(cell.width()));
            let is_right = alignment.as_bytes()[column.min(alignment.len() - 1)] == b'>';
            line += &if is_right { format!("{padding}{cell}  ") } else { format!("{cell}{padding}  ") };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_combining_characters_line_up() {
        let rows = [["重点班", "7"], ["ห้อง", "12"], ["a\x1b", "3"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(aligned("<>", &rows), "重点班    7\nห้อง      12\na\\u{1b}   3\n");
    }
}
