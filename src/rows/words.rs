//! The words that have a meaning. A new word in a list that chooses something would change somebody's result, so new
//! words go in lists that serve only where the run would otherwise stop.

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

/// These serve only where nothing else finds the score, and only for a column of marks.
pub(crate) const LAST_SCORE_NAMES: &[&str] = &[
    "final grade",
    "overall grade",
    "course total",
    "overall score",
    "exam score",
    "test score",
    "marks obtained",
    "obtained marks",
    "sgpa",
    "note",
    "moyenne",
    "moyenne générale",
    "punkte",
    "punktzahl",
    "gesamt",
    "gesamtnote",
    "summe",
    "punteggio",
    "totale",
    "voto",
    "puntuación",
    "calificación",
    "calificación final",
    "promedio",
    "pontuação",
    "média",
    "média final",
    "suma",
    "wynik",
    "puan",
    "toplam",
    "nilai",
    "nilai akhir",
    "jumlah",
    "tổng",
    "итого",
    "итог",
    "сумма",
    "сумма баллов",
    "балл",
    "баллы",
    "итоговый балл",
    "รวม",
    "รวมคะแนน",
    "المجموع",
    "الدرجة",
    "المعدل",
    "合计",
    "总计",
    "合計",
    "得分",
    "分数",
    "分數",
    "합계",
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

/// These serve only a job that can't do without an ID, where no column has one of [`ID_NAMES`].
const MORE_ID_NAMES: &[&str] = &[
    "roll no",
    "roll",
    "admission no",
    "admission number",
    "registration no",
    "registration number",
    "reg no",
    "enrolment no",
    "enrollment no",
    "candidate no",
    "candidate id",
    "pupil id",
    "index no",
    "index number",
    "hall ticket no",
    "upn",
    "usn",
    "nisn",
    "matrikelnummer",
    "matrícula",
    "准考证号",
    "考生号",
    "学籍号",
    "學號",
    "准考證號",
    "수험번호",
    "เลขประจำตัว",
    "รหัสนักศึกษา",
    "số báo danh",
    "mssv",
    "رقم الجلوس",
];

/// The headings of a person's name or a part of it, with `|` between them. They bear on no result.
const NAME_HEADINGS: &str = "name|full name|first name|given name|forename|last name|family name|surname|student|pupil|\
    name of student|name of the student|name of candidate|name of the candidate|nombre del alumno|nombre completo|\
    nom|prénom|nombre|nombres|apellido|apellidos|nome|vorname|nachname|nama|họ tên|họ và tên|фио|фамилия|имя|姓名|氏名|名前|\
    이름|성명|ชื่อ|นามสกุล|ชื่อสกุล|ชื่อนามสกุล|الاسم";
/// Words that may come before such a heading.
const NAME_OWNERS: [&str; 6] = ["student's", "student", "pupil", "candidate", "学生", "考生"];
/// Headings of a part of a name that have other meanings too, as "first" has among choices.
const UNSURE_NAME_HEADINGS: &[&str] = &["first", "given", "last", "family", "姓", "名", "họ", "tên"];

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

/// Labels that take no part in guessing an encoding.
const MORE_SUMMARY_LABELS: &[&str] = &["promedio", "promedio general", "nota media", "平均值", "ค่าเฉลี่ย", "คะแนนเฉลี่ย"];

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

/// Whether `name` is one of the less usual names for an ID, which yield to those of [`may_name_id`].
pub(crate) fn is_rarer_id_name(name: &str) -> bool {
    is_named(&name.replace(['.', ':'], ""), MORE_ID_NAMES)
}

pub(crate) fn is_name_heading(heading: &str) -> bool {
    let headings = Vec::from_iter(NAME_HEADINGS.split('|'));
    let folded = fold_name(heading);
    let without_owner = NAME_OWNERS.iter().find_map(|owner| folded.strip_prefix(owner));
    [Some(folded.as_str()), without_owner].into_iter().flatten().any(|heading| is_named(heading, &headings))
}

pub(crate) fn may_be_name_heading(heading: &str) -> bool {
    is_name_heading(heading) || is_named(heading, UNSURE_NAME_HEADINGS)
}

/// Whether trimmed `text` says that a student was absent, and not just that a cell has no value.
pub(crate) fn says_absent(text: &str) -> bool {
    is_among(text.as_bytes(), ABSENT_MARKERS)
        && !is_among(text.as_bytes(), &["-", "–", "—", "na", "n/a", "null", "nan"])
}

/// Whether trimmed `text` is the grade that an honest 0 would get.
pub(crate) fn is_failing_grade(text: &str) -> bool {
    is_among(text.as_bytes(), &["d", "e", "f", "u", "fail", "failed", "不及格", "不合格"])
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
    is_among(trimmed, SUMMARY_LABELS) || is_among(trimmed, MORE_SUMMARY_LABELS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_folded_and_documented() {
        let page = fold(include_str!("../../docs/input.md"));
        for word in [&all()[..], MORE_SCORE_NAMES, LAST_SCORE_NAMES, MORE_ID_NAMES, MORE_SUMMARY_LABELS].concat() {
            assert_eq!(fold(word), word);
            assert!(page.contains(&format!("`{word}`")), "{word}");
        }
    }
}
