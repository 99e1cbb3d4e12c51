//! Workbooks and web pages in which what is stored is not what a person sees.

use cutline::Summary;
use cutline::summary::Level;
use rust_xlsxwriter::Format;

use crate::other_formats::{number, ods, row, text};
use crate::scratch::{Scratch, line, statement};
use crate::workbooks::{Xls, record, workbook};

fn warnings(summary: &Summary) -> Vec<&str> {
    summary.notes.iter().filter(|note| note.level == Level::Warning).map(|note| note.code.as_str()).collect()
}

/// `in.xlsx`, in which a cell such as `85%` is a percentage.
fn with_percentages(rows: &[&str]) -> Scratch {
    workbook(rows, |sheet| {
        for (row, cells) in (0..).zip(rows) {
            for (column, cell) in (0..).zip(cells.split(',')) {
                if let Some(percent) = cell.strip_suffix('%') {
                    let fraction = percent.parse::<f64>().unwrap() / 100.0;
                    sheet.write_with_format(row, column, fraction, &Format::new().set_num_format("0%")).unwrap();
                }
            }
        }
    })
}

const TWO_SCALES: &[&str] = &["id,science,maths", "s1,50,95%", "s2,60,41%", "s3,55,91%", "s4,62,40%"];

#[test]
fn percentages_clash_with_marks_cutoffs_and_conditions_on_another_scale() {
    let scratch = with_percentages(TWO_SCALES);
    let total = "--score science --score maths";
    for (options, clashes) in [
        (total, true),
        (&format!("{total} --weights 0.2,0.8"), true),
        (&format!("{total} --weights 1,100"), false),
        (&format!("{total} --weights 0.9,10"), false),
        (&format!("{total} --weights 1/100,1"), false),
        ("--score maths --cutoffs 80", true),
        ("--score maths --cutoffs 0.99", false),
        ("--score maths --weights 100 --cutoffs 80", false),
        ("--score science --tie-break maths --cutoffs 55", false),
        ("--score science --where 'maths<50'", true),
        ("--score science --where 'maths!=95'", true),
        ("--score science --require 'maths<=75'", true),
        ("--score science --where 'maths<0.93'", false),
    ] {
        let summary = scratch.split(&format!("in.xlsx {options}"));
        assert_eq!(warnings(&summary).contains(&"scale_clash"), clashes, "{options}");
    }
}

#[test]
fn a_clash_names_a_student_and_its_remedy_ends_it() {
    let scratch = with_percentages(TWO_SCALES);
    for (options, remedy) in [
        ("--score science --score maths", "--weights 1 --weights 100"),
        ("--score maths --cutoffs 80", "--cutoffs 0.8"),
    ] {
        let summary = scratch.split(&format!("in.xlsx {options}"));
        let note = summary.notes.iter().find(|note| note.code == "scale_clash").unwrap();
        assert!(statement(note).contains(r#"row 2, column "maths" ("s1") has 0.95"#), "{}", note.message);
        assert!(note.hint.as_ref().unwrap().ends_with(remedy), "{}", note.message);
    }
}

#[test]
fn percentages_clash_from_a_joined_file_from_xls_and_with_saved_cutoffs() {
    let scratch = with_percentages(TWO_SCALES);
    scratch.put("roll.csv", "id,art\ns1,70\ns2,80\ns3,75\n");
    assert!(warnings(&scratch.split("roll.csv --join in.xlsx --score art --score maths")).contains(&"scale_clash"));
    scratch.put("saved.json", scratch.ok("cutline split roll.csv --score art --json"));
    assert!(warnings(&scratch.split("in.xlsx --score maths --cutoffs-from saved.json")).contains(&"scale_clash"));
    scratch.put("in.xls", Xls::default().with_scores(&[0.9, 0.7], 1).bytes(1));
    assert_eq!(warnings(&scratch.split("in.xls --cutoffs 80")), ["scale_clash"]);
}

#[test]
fn a_mixed_column_is_judged_by_the_cohort_s_cells() {
    let rows =
        ["id,form,score", "s1,A,40%", "s2,A,50%", "s3,A,60%", "s4,B,40", "s5,B,50", "s6,B,70%", "s7,C,60", "s8,C,65"];
    let scratch = with_percentages(&rows);
    for (form, is_mixed) in [("A", false), ("B", true), ("C", false)] {
        let summary = scratch.split(&format!("in.xlsx --where form={form}"));
        assert_eq!(warnings(&summary).contains(&"mixed_percentages"), is_mixed, "{form}");
    }
    scratch.put("roll.csv", "id\ns1\ns2\ns3\n");
    assert!(!warnings(&scratch.split("roll.csv --join in.xlsx")).contains(&"mixed_percentages"));
}

#[test]
fn a_hidden_column_is_a_warning_if_it_is_used() {
    let scratch =
        workbook(&["id,score,moderated", "s1,50,72", "s2,70,61"], |sheet| _ = sheet.set_column_hidden(1).unwrap());
    scratch.split("in.xlsx --score moderated --strict");
    let mut xls = Xls::default().with_scores(&[9.0, 7.0], 0);
    xls.sheet.extend(record(0x7d, &[1, 1, 2000, 0, 1], &[]));
    scratch.put("in.xls", xls.bytes(1));
    let columns = r#"<table:table-column/><table:table-column table:visibility="collapse"/>"#.to_owned();
    let rows = [columns, row("", &[&text("s1"), &number(9, "")]), row("", &[&text("s2"), &number(7, "")])];
    scratch.put("in.ods", ods(&rows).bytes("in.csv"));
    scratch.put("in.html", "<table><tr><th>id<th hidden>score<tr><td>s1<td hidden>9<tr><td>s2<td hidden>7</table>");
    for name in ["in.xlsx", "in.xls", "in.ods", "in.html"] {
        assert_eq!(warnings(&scratch.split(name)), ["hidden_column"], "{name}");
    }
}

#[test]
fn the_value_under_a_merged_cell_is_ignored() {
    let scratch = workbook(&["id,score", "s1", "s2", "s3,60", "s4,50"], |sheet| {
        sheet.merge_range(1, 1, 2, 1, "", &Format::new()).unwrap().write(1, 1, 90).unwrap().write(2, 1, 10).unwrap();
    });
    scratch.split("in.xlsx -o out.csv");
    assert_eq!(scratch.column("out.csv", "score"), ["90", "90", "60", "50"]);
}

#[test]
fn hundredths_of_a_second_break_a_tie() {
    let scratch = workbook(&["id,score,time", "s1,80", "s2,80", "s3,80"], |sheet| {
        for (row, seconds) in (1..).zip([12.41, 12.13, 14.0]) {
            sheet.write_with_format(row, 2, seconds / 86_400.0, &Format::new().set_num_format("mm:ss.00")).unwrap();
        }
    });
    scratch.split("in.xlsx --tie-break time:asc --sizes 1 -o out.csv");
    assert_eq!(scratch.column("out.csv", "placement_class"), ["regular", "special", "regular"]);
}

#[test]
fn an_error_in_an_ods_file_of_excel_is_no_zero() {
    let with_zero_shown_as = |shown: &str| {
        let zero = format!(
            r#"<table:table-cell office:value-type="float" office:value="0"><text:p>{shown}</text:p></table:table-cell>"#
        );
        ods(&[row("", &[&text("s1"), &number(4, "")]), row("", &[&text("s2"), &zero])])
    };
    assert_eq!(with_zero_shown_as("#WERT!").refusal("in.csv").1["value"], "#WERT!");
    assert_eq!(line(&with_zero_shown_as("###").split("in.csv")).1, [1, 1]);
}

#[test]
fn a_cell_of_a_web_page_reads_as_it_is_seen() {
    let cases = [
        (r#"<td x:num="79.6">80"#, "79.6"),
        (r#"<td sdval="1234.5">1.234,5"#, "1234.5"),
        (r#"<td x:num="0.796">80%"#, "79.6%"),
        (r#"<td x:num="7">007"#, "007"),
        (r#"<td x:num="40953">2012-02-14"#, "2012-02-14"),
        (r#"<td><span style="DISPLAY: none"><b>0</b>45</span>45"#, "45"),
        ("<td><i class='big key'>045</i>45", "45"),
        ("<td><i class=screen>4</i>5", "45"),
        ("<td hidden>7<td>45", "45"),
        ("<td><ruby>東<rp>(<rt>ヒガシ<rp>)</ruby>京", "東京"),
        ("<td><del>58</del>85", "58; 85"),
        ("<td>85<br>100", "85; 100"),
        ("<td>85 <b>100</b>", "85; 100"),
        ("<td>85<small>/100</small>", "85/100"),
        ("<td>2012-02-14<br>08:30", "2012-02-14 08:30"),
        ("<td><input type=TEXT value=85><input type=HIDDEN value=1>", "85"),
        ("<td><select><option>1<option selected>2<option>3</select>", "2"),
    ];
    let rows: String = (10..).zip(cases).map(|(id, (cell, _))| format!("<tr><td>{id}<td>{id}{cell}")).collect();
    let styles = "<style>/* sorting */ i.key { display: none } @media print { .screen { display: none } }</style>";
    let scratch = Scratch::with(format!("{styles}<table><tr><td>id<td>score<td>seen{rows}</table>"));
    scratch.split("in.csv -o out.csv");
    assert_eq!(scratch.column("out.csv", "seen"), cases.map(|(_, seen)| seen));
}
