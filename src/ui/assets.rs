//! The files that are built into the program: the page's own, and the made-up sample.

macro_rules! embed {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_bytes!(concat!("../../", $folder, "/", $name)))),+]
    };
}

const PAGE: &[(&str, &[u8])] = embed!("page/src":
    "index.html",
    "icon.svg",
    "style.css",
    "vendor/preact.js",
    "main.js",
    "store.js",
    "words.js",
    "controls.js",
    "documents.js",
    "problems.js",
    "files.js",
    "sheet.js",
    "rule.js",
    "rule-classes.js",
    "rule-score.js",
    "rule-more.js",
    "board.js",
    "student.js",
    "downloads.js",
);

pub(super) const SAMPLE: &[(&str, &[u8])] =
    embed!("data/year7": "rule.toml", "enrolment.csv", "maths.xlsx", "science.csv");

pub(super) fn find(name: &str) -> Option<&'static [u8]> {
    PAGE.iter().find(|(known, _)| *known == name).map(|&(_, bytes)| bytes)
}

pub(super) fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
