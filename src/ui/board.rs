//! The classes side by side, with their students.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::findings::Student;
use super::job::Job;
use super::run::Run;
use crate::engine::key::Order;
use crate::engine::{Place, Reason, Score};
use crate::options::language::{Language, say};
use crate::summary::wording::{edges, places};
use crate::text::fold_spacing;

const MAX_GROUPS: usize = 1000;

#[derive(Deserialize)]
pub(super) struct Request {
    /// A part of an ID or a name. It is looked for in every group.
    #[serde(default)]
    search: String,
    /// The whole label of one student, in place of a search.
    label: Option<String>,
    /// The position of the group to show.
    #[serde(default)]
    group: usize,
    /// How many students to list in each room.
    limit: usize,
}

#[derive(Default, Serialize)]
pub(super) struct Board {
    /// The names of the groups, if the cohort has any.
    groups: Vec<String>,
    /// Each class or section, and then the unplaced.
    rooms: Vec<Room>,
    /// How many students the rule has put elsewhere because of the moves.
    displaced: usize,
}

#[derive(Serialize)]
struct Room {
    /// `None` for the unplaced.
    name: Option<String>,
    size: usize,
    mean: Option<String>,
    /// How many of its students the search finds.
    found: usize,
    students: Vec<Card>,
}

#[derive(Serialize)]
struct Card {
    id: Vec<String>,
    group: Vec<String>,
    label: String,
    name: String,
    score: Option<String>,
    /// Why they are unplaced, or that the school's own files placed them.
    reason: Option<String>,
    is_moved: bool,
    /// Where the rule alone puts them, if that is elsewhere.
    before: Option<String>,
}

impl Board {
    pub(super) fn new(job: &Job, run: &Run, request: &Request, language: &Language) -> Self {
        let (Some((_, summary)), Some(classes)) = (&run.result, &run.draft.classes) else { return Self::default() };
        let students = &run.amended.as_ref().unwrap_or(&run.draft).students;
        let moved: HashSet<_> = job.moves.iter().map(|one| &one.id).collect();
        let places = places(&summary.key, &summary.rule, summary.groups.iter().map(|group| edges(&group.classes)));
        let room_name = |place: Option<Place>| place.map(|place| classes.name_of(place));
        // Moves change no row's status, so both runs have the same students in the same order.
        let pairs = || students.iter().zip(&run.draft.students);
        let card = |(student, draft): (&Student, &Student)| Card {
            id: student.id.clone(),
            group: student.group.clone(),
            label: student.label.clone(),
            name: student.name.clone(),
            score: student.score.map(|score| language.score(score, places)),
            reason: (student.place.err().or(draft.reason_given.filter(|&reason| reason == Reason::Fixed)))
                .map(|reason| say!(language, "reason", reason = reason.to_string())),
            is_moved: moved.contains(&student.id),
            before: (student.place != draft.place)
                .then(|| room_name(draft.place.ok()).unwrap_or_else(|| language.text("label-unplaced"))),
        };

        let search = fold_spacing(&request.search);
        let has_search = |text: &String| search.is_empty() || fold_spacing(text).contains(&search);
        let is_found = |student: &Student| match &request.label {
            Some(label) => student.label == *label,
            None => has_search(&student.label) || has_search(&student.name),
        };
        let is_one_group = search.is_empty() && request.label.is_none() && summary.groups.len() > 1;
        let group = summary.groups.get(request.group).filter(|_| is_one_group);
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for pair in pairs().filter(|(student, _)| group.is_none_or(|group| student.is_in(&group.values))) {
            members.entry(pair.0.place.ok().map(|place| (place.class, place.section))).or_default().push(pair);
        }
        let room = |place: Option<Place>| {
            let mut members = members.remove(&place.map(|place| (place.class, place.section))).unwrap_or_default();
            let size = members.len();
            let mean = mean(members.iter().filter_map(|(student, _)| student.score)).filter(|_| place.is_some());
            members.retain(|(student, _)| is_found(student));
            // Whoever is not where the rule put them comes first, so that a short list shows them.
            members.sort_by_key(|(student, draft)| {
                (student.place == draft.place, merit(student, summary.key.score_order()))
            });
            Room {
                name: room_name(place),
                size,
                mean: mean.map(|mean| language.score(mean, 1)),
                found: members.len(),
                students: members.into_iter().take(request.limit).map(card).collect(),
            }
        };
        let groups = summary.groups.iter().filter(|_| summary.groups.len() > 1).take(MAX_GROUPS);
        Self {
            groups: groups.map(|group| group.values.join(" / ")).collect(),
            rooms: classes.rooms().map(Some).chain([None]).map(room).collect(),
            displaced: pairs().filter(|(now, draft)| now.place != draft.place && !moved.contains(&now.id)).count(),
        }
    }
}

impl Student {
    fn is_in(&self, group: &[String]) -> bool {
        self.group.iter().map(|value| crate::text::normalize(value)).eq(group.iter().cloned())
    }
}

/// The lowest is the best, and those with no score come last.
fn merit(student: &Student, order: Order) -> i64 {
    let sign = if order == Order::Ascending { 1 } else { -1 };
    student.score.map_or(i64::MAX, |score| sign * score.billionths())
}

fn mean(scores: impl Iterator<Item = Score>) -> Option<Score> {
    let (sum, count) =
        scores.fold((0_i128, 0), |(sum, count), score| (sum + i128::from(score.billionths()), count + 1));
    sum.checked_div(count).map(|mean| Score::from_billionths(mean as i64))
}
