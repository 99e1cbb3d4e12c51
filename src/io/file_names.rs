//! File names for classes, groups and inputs, whose own names may be anything.

use std::collections::{HashMap, HashSet};

use crate::text::{fold, is_direction_override};

/// In bytes. Leaves room for a suffix and an extension within any file system's limit.
const MAX_NAME_BYTES: usize = 120;

/// A safe name for each of `names`, no two alike even where case is ignored, and none `reserved`.
///
/// A name that is safe as it stands keeps it; the others give way.
pub(crate) fn file_names(names: &[String], reserved: &[&str]) -> Vec<String> {
    let mut safe: Vec<_> = names.iter().map(|name| make_safe(name)).collect();
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_key(|&index| safe[index] != names[index]);
    let mut taken: HashSet<_> = reserved.iter().map(|name| caseless(name)).collect();
    let mut copies = HashMap::new();
    for index in order {
        let stem = safe[index].clone();
        while !taken.insert(caseless(&safe[index])) {
            let copy = copies.entry(caseless(&stem)).and_modify(|copy| *copy += 1).or_insert(2);
            safe[index] = format!("{stem}~{copy}");
        }
    }
    safe
}

/// The same for names that a file system which ignores case may take for one.
pub(super) fn caseless(name: &str) -> String {
    // Through upper case first, so that ß meets ss, and ς meets σ.
    fold(&name.to_uppercase())
}

/// Whether Windows allows no name with this character.
pub(super) fn is_forbidden(c: char) -> bool {
    c.is_control() || r#"/\:*?"<>|"#.contains(c)
}

/// Whether Windows takes this name for a device, whatever its extension.
pub(super) fn is_device(name: &str) -> bool {
    matches!(
        name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase().as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

fn make_safe(name: &str) -> String {
    let name = name.replace(is_direction_override, "");
    let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    let mut safe = name.replace(is_forbidden, "_");
    if safe.ends_with(['.', ' ']) {
        safe.push('_');
    }
    match safe.as_str() {
        "" => "(blank)".into(),
        _ if is_device(&safe) || safe.starts_with('.') => format!("_{safe}"),
        _ => safe,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_inside_and_apart() {
        let names = ["a/b", "a_b", "A_B", "../up", "..", "", "con.x", "ห้อง 1", "Index.csv"].map(String::from);
        let expected = ["a_b~3", "a_b", "A_B~2", "_.._up", "_.._", "(blank)", "_con.x", "ห้อง 1", "Index.csv~2"];
        assert_eq!(file_names(&names, &["index.csv"]), expected);
    }

    #[test]
    fn dropping_a_direction_override_neither_merges_names_nor_uncovers_a_bad_one() {
        let names = ["a\u{202e}b", "ab", "\u{2067}..", "c\u{202d}on", "\u{202e}"].map(String::from);
        assert_eq!(file_names(&names, &[]), ["ab~2", "ab", "_.._", "_con", "(blank)"]);
    }
}
