//! The lists for the wall.

use calamine::{Data, Reader, Xlsx};

use crate::scratch::{SIX, Scratch, scores};

/// Each sheet's name, and its rows with `|` between the cells. A number has `=` before it.
fn sheets(scratch: &Scratch) -> Vec<(String, Vec<String>)> {
    let mut book: Xlsx<_> = calamine::open_workbook(scratch.path("l.xlsx")).unwrap();
    let cell = |cell: &Data| if let Data::Float(number) = cell { format!("={number}") } else { cell.to_string() };
    let row = |cells: &[Data]| cells.iter().map(cell).collect::<Vec<_>>().join("|").trim_end_matches('|').to_owned();
    book.worksheets().into_iter().map(|(name, range)| (name, range.rows().map(row).collect())).collect()
}

/// What a page shows, with one space between any two pieces of text.
pub fn shown(page: &str) -> String {
    let pieces = page.split_once("<body>").unwrap().1.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_list_has_only_the_users_own_words_and_no_marks() {
    let scratch = Scratch::with("学号,姓,名,总分\n007,王,伟,91\n008,<b>,,72\n009,李,娜,53\n合计,,,216\n");
    scratch.split("in.csv --name 姓 --name 名 --classes 甲,乙,丙 --cutoffs 70,60 --title 七年级 --lists l.html");
    let expected = "七年级 甲 学号 姓 / 名 1 007 王 伟 2 008 &#60;b&#62; 七年级 丙 学号 姓 / 名 1 009 李 娜";
    assert_eq!(shown(&scratch.text("l.html")), expected);
}

#[test]
fn a_workbook_keeps_ids_as_text_and_marks_as_numbers() {
    let scratch = Scratch::with("id;name;a;b\n01;=1+2;1,5;2\n02;Bo;7;2\n03;Cy;0;1\n04;Di;;1\n");
    scratch.split(
        "in.csv --score a --score b --name name --sizes 2 --rank --reason --lists l.xlsx --roster-order rank \
         --roster-column id --roster-column a --roster-column placement_score --roster-column placement_rank \
         --roster-column placement_reason",
    );
    let sheets = sheets(&scratch);
    assert_eq!(Vec::from_iter(sheets.iter().map(|(name, _)| name)), ["special", "regular", "unplaced"]);
    assert_eq!(sheets[0].1, ["special", "|id|name|a|Σ|#", "=1|02|Bo|=7|=9|=1", "=2|01|=1+2|=1.5|=3.5|=2"]);
    assert_eq!(sheets[2].1, ["unplaced", "|id|name|a|Σ", "=1|04|Di|||incomplete"]);
}

#[test]
fn groups_come_in_natural_order_and_share_a_last_page() {
    let scratch = Scratch::with("id,room,score\na1,10,9\na2,10,\na3,2,5\na4,2,\na5,,8\na3,2,1\n");
    for option in ["--by", "--roster-by"] {
        scratch.split(&format!("in.csv {option} room --cutoffs 4 --duplicates best --lists l.xlsx"));
        let sheets = sheets(&scratch);
        let names = Vec::from_iter(sheets.iter().map(|(name, _)| name));
        assert_eq!(names, ["– special", "2 special", "10 special", "unplaced"]);
        assert_eq!(sheets[3].1, ["unplaced", "|id|room", "=1|a4|2", "=2|a2|10"]);
    }
}

#[test]
fn each_section_has_a_list_and_a_filtered_row_is_on_none() {
    let scratch = Scratch::with(SIX);
    scratch.split("in.csv --where 'name!=Tom' --sizes 2 --sections regular=10 --lists l.html");
    let expected = "special student_id 1 0001 2 0006 regular-1 student_id 1 0002 regular-2 student_id 1 0004 \
        regular-3 student_id 1 0003";
    assert_eq!(shown(&scratch.text("l.html")), expected);
}

#[test]
fn a_class_of_sixty_stands_in_two_halves() {
    let scratch = Scratch::with(scores(0..60));
    scratch.split("in.csv --cutoffs 0 --lists l.html");
    let half = |rows: std::ops::Range<usize>| rows.map(|row| format!(" {} s{row}", row + 1)).collect::<String>();
    assert_eq!(shown(&scratch.text("l.html")), format!("special id{} id{}", half(0..30), half(30..60)));
}

#[test]
fn lists_that_cannot_be_made_are_refused() {
    let scratch = Scratch::with(SIX);
    scratch.put("bare.csv", "pupil,score\nAoi,3\nWei,1\n");
    scratch.put("many.csv", scores(0..100_001));
    scratch.put("rooms.csv", scores(0..5_001));
    for (arguments, code) in [
        ("in.csv --lists l.pdf", "bad_output"),
        ("in.csv --lists -", "bad_output"),
        ("in.csv --lists l.html --report l.html", "bad_output"),
        ("in.csv --lists l.html --name surname", "missing_column"),
        ("in.csv --lists l.html --roster-column room", "missing_column"),
        ("in.csv --lists l.html --count student_id", "bad_option"),
        ("bare.csv --lists l.html", "missing_column"),
        ("many.csv --lists l.html", "past_limit"),
        ("rooms.csv --lists l.xlsx --score score --roster-by score", "past_limit"),
    ] {
        assert_eq!(scratch.refusal(arguments).1["code"], code, "{arguments}");
    }
    assert_eq!(scratch.listing(), ["bare.csv", "in.csv", "many.csv", "rooms.csv"]);
    scratch.split("bare.csv --lists l.html --name pupil");
    assert_eq!(shown(&scratch.text("l.html")), "special pupil 1 Aoi regular pupil 1 Wei");
}

#[test]
fn the_wall_has_its_own_columns() {
    let scratch = Scratch::with("id,name,a\nX1,Aoi,200\nX2,Wei,100\n");
    let columns = "--roster-column id --roster-column a --list-column name --list-column placement_score";
    scratch.split(&format!("in.csv --score a --weights 1/3 --cutoffs 0 {columns} --lists l.html --rosters r"));
    assert_eq!(shown(&scratch.text("l.html")), "special name Σ 1 Aoi 66.67 2 Wei 33.33");
    assert_eq!(scratch.text("r/special.csv"), "id,a\nX1,200\nX2,100\n");
}

#[test]
fn names_are_in_the_order_of_their_language() {
    for (lang, names) in [
        ("es", ["Álvarez", "nuno", "Nuzzo", "Ñandú", "Soto"]),
        ("en", ["Álvarez", "Ñandú", "nuno", "Nuzzo", "Soto"]),
        ("th", ["กมล", "เกษม", "ขวัญ", "ไพลิน", "สมใจ"]),
        ("zh", ["陈静", "李娜", "王伟", "张三", "周杰"]),
    ] {
        let rows = String::from_iter([3, 0, 4, 2, 1].map(|row| format!("s{row},{},5\n", names[row])));
        let scratch = Scratch::with(format!("id,name,score\ns5,,5\n{rows}"));
        scratch.split(&format!(
            "in.csv --name name --cutoffs 0 --lang {lang} --roster-order name --lists l.html --rosters r"
        ));
        assert_eq!(scratch.column("r/special.csv", "name"), [&names[..], &[""]].concat());
        assert!(shown(&scratch.text("l.html")).contains(&format!("1 s0 {} 2 s1 {} 3 s2", names[0], names[1])));
    }
}

#[test]
fn a_waiting_list_is_in_the_order_in_which_seats_would_go() {
    let scratch = Scratch::with(scores((0..12).map(|row| 70 + row % 2)));
    let rule = "in.csv --lottery seed --roster-order draw --rosters r --lists l.html";
    scratch.split(&format!("{rule} --sizes 0"));
    let waiting = scratch.column("r/regular.csv", "id");
    assert!(shown(&scratch.text("l.html")).contains(&format!("1 {} 2 {}", waiting[0], waiting[1])));
    for seats in 1..12 {
        scratch.split(&format!("{rule} --sizes {seats}"));
        assert_eq!(scratch.column("r/special.csv", "id"), waiting[..seats]);
    }
}
