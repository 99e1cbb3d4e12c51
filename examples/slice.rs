//! The two founding problems, on a slice.

fn main() {
    let scores = [100, 75, 41, 75, 13, 89];
    match (cutline::cutoff(&scores), cutline::runner_up(&scores)) {
        (Some(cutoff), Some(runner_up)) => {
            println!("the special class starts at {cutoff}; entrant {runner_up} came second")
        }
        _ => println!("everyone is tied"),
    }
}
