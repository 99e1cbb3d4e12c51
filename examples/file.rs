//! The main job on a file, with a rule of its own. It writes into `out/`.

use cutline::{Options, Size, Split};

fn main() -> cutline::Result<()> {
    let rule = Options::new().by("school").sizes([Size::Seats(20)]).tie_break("maths").rank(true);
    let summary =
        Split::new(["data/cohort.csv"]).options(rule).output("out/annotated.csv").rosters("out/rosters").run()?;

    for group in &summary.groups {
        if let Some(special) = group.classes.first()
            && let Some(cutoff) = special.cutoff
        {
            println!("{}: {} students from {cutoff}", group.values[0], special.size);
        }
    }
    for note in &summary.notes {
        println!("note: {}", note.message);
    }
    Ok(())
}
