//! The words that have a meaning. The lists are closed: a new word would change somebody's result.

use crate::text::{fold, fold_name};

pub(crate) const SCORE_NAMES: &[&str] = &[
    "score",
    "total",
    "total score",
    "mark",
    "marks",
    "points",
    "成绩",
    "总分",
    "得点",
    "点数",
    "점수",
    "คะแนน",
    "điểm",
    "nota",
    "puntaje",
];

/// These serve only where no column has one of [`SCORE_NAMES`], and only for a column that holds numbers.
pub(crate) const MORE_SCORE_NAMES: &[&str] = &[
    "final score",
    "final mark",
    "final marks",
    "total mark",
    "total marks",
    "total points",
    "grand total",
    "总成绩",
    "總成績",
    "總分",
    "成績",
    "合計点",
    "총점",
    "คะแนนรวม",
    "tổng điểm",
    "nota final",
    "puntaje total",
    "note finale",
    "gesamtpunkte",
];

pub(crate) const ID_NAMES: &[&str] = &[
    "id",
    "sid",
    "student id",
    "student no",
    "student number",
    "candidate number",
    "roll number",
    "学号",
    "考号",
    "学籍番号",
    "受験番号",
    "학번",
    "รหัสนักเรียน",
    "sbd",
];

pub(crate) const ABSENT_MARKERS: &[&str] = &[
    "-",
    "–",
    "—",
    "na",
    "n/a",
    "null",
    "nan",
    "absent",
    "abs",
    "excused",
    "ausente",
    "缺考",
    "欠席",
    "결시",
    "vắng",
    "ขาดสอบ",
];

pub(crate) const SUMMARY_LABELS: &[&str] = &[
    "total",
    "totals",
    "sum",
    "average",
    "mean",
    "median",
    "class average",
    "overall average",
    "points possible",
    "manual posting",
    "合计",
    "总计",
    "平均",
    "平均分",
    "合計",
    "平均点",
    "합계",
    "평균",
    "รวม",
    "เฉลี่ย",
];

/// The words by which an encoding is guessed. More would change released guesses.
pub(crate) fn all() -> Vec<&'static str> {
    [SCORE_NAMES, ID_NAMES, ABSENT_MARKERS, SUMMARY_LABELS].concat()
}

/// Whether a column's name is one of `names`, which are in lower case.
pub(crate) fn is_named(name: &str, names: &[&str]) -> bool {
    let folded = fold_name(name);
    names.iter().any(|known| known.chars().filter(|&c| c != ' ').eq(folded.chars()))
}

/// For a job that can't do without an ID, `Student No.` serves as `Student No` does.
pub(crate) fn may_name_id(name: &str) -> bool {
    is_named(name.trim_end_matches(['.', ':']), ID_NAMES)
}

/// Whether trimmed `text` is one of the [`fold`]ed `words`.
pub(super) fn is_among(text: &[u8], words: &[impl AsRef<str>]) -> bool {
    let mut words = words.iter().map(|word| word.as_ref().as_bytes());
    if text.is_ascii() {
        return words.any(|word| word.eq_ignore_ascii_case(text));
    }
    // Most markers in other scripts have no case and one form, and so need no folding.
    words.clone().any(|word| word == text) || {
        let folded = fold(&String::from_utf8_lossy(text));
        words.any(|word| word == folded.as_bytes())
    }
}

pub(crate) fn is_summary_label(trimmed: &[u8]) -> bool {
    is_among(trimmed, SUMMARY_LABELS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_folded_and_documented() {
        let page = fold(include_str!("../../docs/input.md"));
        for word in all().into_iter().chain(MORE_SCORE_NAMES.iter().copied()) {
            assert_eq!(fold(word), word);
            assert!(page.contains(&format!("`{word}`")), "{word}");
        }
    }
}
