//! What release 0.2.0 added to the public surface, used as a program written against it would.
//!
//! If a change needs an edit here, it breaks such programs. Later releases may only add.

mod jobs;
mod saved;
mod types;

fn condition(text: &str) -> cutline::Condition {
    text.parse().unwrap()
}

fn fraction(text: &str) -> cutline::Fraction {
    text.parse().unwrap()
}
