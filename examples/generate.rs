//! Writes a made-up cohort of any size as CSV. The same seed gives the same students.
//!
//! ```sh
//! cargo run --release --example generate -- 10000000 > big.csv
//! ```

use std::io::{self, BufWriter, Write};

const GIVEN: [&str; 16] = [
    "Aoi", "Wei", "João", "Linh", "Mali", "Amara", "Tom", "Zofia", "Omar", "Priya", "Mateo", "Min-jun", "Noor",
    "Élodie", "Kofi", "Ingrid",
];
const FAMILY: [&str; 14] = [
    "Sato", "Wang", "Silva", "Nguyen", "Suksai", "Okafor", "Reed", "Nowak", "Haddad", "Rao", "García", "Kim",
    "O'Brien", "Berg",
];
const SCHOOLS: [&str; 4] = ["Hillside", "Lakeview", "Northgate", "Riverside"];
const STUDENTS_PER_SCHOOL: u64 = 2000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let students: u64 = arguments.next().ok_or("usage: generate STUDENTS [SEED]")?.parse()?;
    let mut rng = fastrand::Rng::with_seed(arguments.next().map_or(Ok(1), |seed| seed.parse())?);
    let schools = (students / STUDENTS_PER_SCHOOL).max(SCHOOLS.len() as u64) as usize;

    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "student_id,name,school,maths,language,total")?;
    for student in 1..=students {
        let (given, family) = (GIVEN[rng.usize(..GIVEN.len())], FAMILY[rng.usize(..FAMILY.len())]);
        let school = rng.usize(..schools);
        write!(out, "{student:05},{given} {family},{}", SCHOOLS[school % SCHOOLS.len()])?;
        if schools > SCHOOLS.len() {
            write!(out, " {}", school / SCHOOLS.len() + 1)?;
        }
        // Sums of dice make a bell curve, and a shared part makes the two papers agree roughly.
        let ability = 12 + rng.u32(..=28) + rng.u32(..=28);
        let [maths, language] = [(); 2].map(|()| ability + rng.u32(..=16) + rng.u32(..=16));
        match rng.u32(..50) {
            0 => writeln!(out, ",absent,absent,absent")?,
            _ => writeln!(out, ",{maths},{language},{}", maths + language)?,
        }
    }
    Ok(out.flush()?)
}
