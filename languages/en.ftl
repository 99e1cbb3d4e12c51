# Everything that the letters, the lists and the report say. docs/letters.md tells how to change it.

language = en
decimal-mark = .
default-title = Class placement

## Lists of things, and names

list-comma = { $first }, { $second }
list-and = { $first } and { $second }
labelled = { $label }: { $value }
blank = blank
none = none
nobody = nobody
students = { $count ->
    [1] 1 student
   *[other] { $count } students
}
names-and-more = { $names } and { $count } more
student-number = no. { $number }
students-with = { $students } with { $result }
score-range = { $lowest } to { $highest }
no-tie-break = no { $column }

## Headings

label-student = Student
label-students = Students
label-result = Result
label-why = Why
label-rule = Rule
label-group = Group
label-marks = Marks
label-total = Total
label-mean = Mean
label-tie-break = Tie-break
label-rank = Rank
label-choices = Choices
label-ticket = Ticket
label-class = Class
label-section = Section
label-section-sizes = Sections' sizes
label-means = Means
label-score = Score
label-scores = Scores
label-share = Share
label-size = Size
label-line = Line
label-up-down = Up / down
label-admits = { $best ->
    [lowest] Admits up to
   *[highest] Admits from
}
label-unplaced = Unplaced
label-top = Top
label-runner-up = Runner-up
label-seats = Seats
label-empty = Empty
label-closed-at = Closed at
label-choice = Choice { $choice }
label-not-chosen = Not chosen
label-fixed = Fixed
label-kept = Kept
label-number = No.

## The lists

lists-title = Class lists
lists-unplaced = unplaced
reason = { $reason ->
    [absent] absent
    [incomplete] incomplete
    [excluded] excluded
    [duplicate] duplicate
    [no_split] no split
    [unknown_group] unknown group
    [no_seats] no seats
    [ineligible] ineligible
    [fixed] fixed
   *[kept] kept
}
reason-count = { $count } { $reason }

## The rule

rule-score = Students are ordered by { $parts }.
rule-score-mean = The score is the mean of { $parts }.
rule-score-best = The score is the sum of the student's best { $count } of { $parts }.
rule-score-best-mean = The score is the mean of the student's best { $count } of { $parts }.
rule-weighted-mean = That mean divides by the sum of the weights of the marks that count.
rule-core = The best always include { $parts }.
rule-points = Grades are worth these points: { $grades }.
rule-out-of = Each mark counts as a percentage of its full marks: { $maxima }.
rule-round = { $mode ->
    [down] The score is rounded down to a multiple of { $step }.
    [even] The score is rounded to the nearest { $step }, and a half to the even digit.
   *[nearest] The score is rounded to the nearest { $step }.
}
rule-order = { $best ->
    [lowest] The lowest score comes first.
   *[highest] The highest score comes first.
}
rule-tie-break = { $wins ->
    [lower] Between equal scores, lower { $column } wins.
    [earlier] Between equal scores, earlier { $column } wins.
    [later] Between equal scores, later { $column } wins.
   *[higher] Between equal scores, higher { $column } wins.
}
rule-next-tie-break = { $wins ->
    [lower] If that is equal too, lower { $column } wins.
    [earlier] If that is equal too, earlier { $column } wins.
    [later] If that is equal too, later { $column } wins.
   *[higher] If that is equal too, higher { $column } wins.
}
rule-absent = A student without a score is left unplaced, and is never counted as 0.
rule-absent-best = A student with too few marks, or without one that always counts, is left unplaced. An absence is never counted as 0.
rule-absent-mean = A missed paper is left out of the mean. A student with no mark at all is left unplaced.
rule-absent-zero = A missed paper that the score needs counts as 0. A student with no mark at all is left unplaced.
rule-groups = Students compete only within their own { $columns }.
rule-one-class = { $class } takes everyone who has a score.
rule-equal = { $classes } get equal shares, best first.
rule-sizes-from = Each group's sizes are those in { $file }.
rule-sizes-otherwise = A group that is not listed there has the sizes that follow.
rule-size-first = { $class } takes the best { $size }.
rule-size-next = { $class } takes the next { $size }.
rule-size-chosen = { $class } takes up to { $size } of those who choose it.
rule-minimum = { $best ->
    [lowest] { $class } needs a score of at most { $minimum }.
   *[highest] { $class } needs a score of at least { $minimum }.
}
rule-rest = { $class } takes the rest.
rule-best-first = Best first, each student gets their first choice that has a seat left.
rule-choices-first = All first choices are granted, best student first, before any second one, and so on.
rule-saved = The lines were drawn earlier, and this result did not move them.
rule-saved-in = The lines are those saved in { $file }; these students did not move them.
rule-drawn = A line that follows from a size is the last score admitted, and not a mark set beforehand.
rule-lottery = A tie on a line is settled by lot: the lowest SHA-256 of "{ $seed }:ID" wins.
rule-ties = { $policy ->
    [include] A tie is never split: students who are tied for the last seat are all admitted.
    [exclude] A tie is never split: if there are not seats for all who are tied, none of them is admitted.
   *[nearest] A tie is never split: it is admitted whole if that brings the class nearer to its size, and otherwise left out whole.
}
rule-class-ties = { $policy ->
    [include] In { $class }, a tie is never split: students who are tied for the last seat are all admitted.
    [exclude] In { $class }, a tie is never split: if there are not seats for all who are tied, none of them is admitted.
   *[nearest] In { $class }, a tie is never split: it is admitted whole if that brings the class nearer to its size, and otherwise left out whole.
}
rule-filter = { $count ->
    [1] A row counts only on this condition: { $condition }. That leaves out 1 row.
   *[other] A row counts only on this condition: { $condition }. That leaves out { $count } rows.
}
rule-require = { $count ->
    [1] Every class but { $class } has this condition: { $condition }. 1 student fails it.
   *[other] Every class but { $class } has this condition: { $condition }. { $count } students fail it.
}
rule-class-require = { $count ->
    [1] { $class } has this condition: { $condition }. 1 student fails it.
   *[other] { $class } has this condition: { $condition }. { $count } students fail it.
}
rule-fixed = The school itself placed the students who have a class in { $column }, and they take seats.
rule-keep = Everyone placed in { $file } stays, and the rule is for the others.
rule-margin = A student placed in { $file } stays if their score, give or take { $margin }, is in their old class.
rule-given = Students whom the school placed, or who kept an earlier place, count toward a class's size.
rule-sections = { $count ->
    [1] { $class } has 1 section.
   *[other] { $class } has { $count } sections, and none ranks above another.
}
rule-smallest-section = Whoever is new to a class goes to its smallest section.
rule-balance = Students are spread over the sections by { $columns } as well as by score.
condition = { $relation ->
    [is-not] { $column } is not { $value }
    [below] { $column } is below { $value }
    [at-most] { $column } is at most { $value }
    [at-least] { $column } is at least { $value }
    [above] { $column } is above { $value }
    [before] { $column } is before { $value }
    [no-later] { $column } is no later than { $value }
    [no-earlier] { $column } is no earlier than { $value }
    [after] { $column } is after { $value }
   *[is] { $column } is { $value }
}
# Stands for a condition whose value may be another student's ID or name.
condition-withheld = { $column } is one that the school named

## A letter

letter-student = Student { $id }
letter-placed = Placed in { $class }
letter-unplaced = Not placed
letter-rank = { $rank } of { $count }
letter-rank-shared = { $rank } of { $count }, shared by { $tied }
letter-rank-saved = Counted among those placed by lines drawn earlier
mark-worth = worth { $points }
mark-out-of = out of { $maximum }
mark-weight = weighted × { $weight }
mark-zero = missed and counted as 0
mark-missed = missed and left out
mark-dropped = not among the best and left out
why-fixed = The school decided on this placement itself.
why-kept = The student's earlier placement was kept.
why-minimum = { $best ->
    [lowest] { $class } needs a score of at most { $line }, a mark set beforehand.
   *[highest] { $class } needs a score of at least { $line }, a mark set beforehand.
}
why-line = { $best ->
    [lowest] The line for { $class } was { $line }: the highest score that won a seat there, and not a mark set beforehand.
   *[highest] The line for { $class } was { $line }: the lowest score that won a seat there, and not a mark set beforehand.
}
why-line-at-choice = { $best ->
    [lowest] { $class } filled at this choice. Its line was { $line }: the highest score that won a seat at this choice, and not a mark set beforehand.
   *[highest] { $class } filled at this choice. Its line was { $line }: the lowest score that won a seat at this choice, and not a mark set beforehand.
}
why-score = { $side ->
    [below] The score of { $score } is below it.
    [above] The score of { $score } is above it.
   *[on] The score of { $score } is exactly on it.
}
why-lines-move = A line moves with the results, so it doesn't tell what score would have been enough.
why-tie-break = { $verdict ->
    [won] The tie-break on { $column } decided, and it went in the student's favour.
    [missing] The tie-break on { $column } decided, and the student has none on record.
   *[lost] The tie-break on { $column } decided, and it went against the student.
}
why-tie-in = Several students competed for the last seats with this very result. A tie is never split, and all of them were admitted.
why-tie-out = Several students competed for the last seats with this very result, and there were not seats for them all. A tie is never split, and none of them was admitted.
why-draw = { $verdict ->
    [won] A draw decided among the { $count } who competed for a seat with this result, and the first { $winners } passed this line. This ticket was number { $position }, and won.
   *[lost] A draw decided among the { $count } who competed for a seat with this result, and the first { $winners } passed this line. This ticket was number { $position }, and lost.
}
why-draw-line = { $verdict ->
    [won] A draw decided on this line. Against the last ticket that it admitted, this one won.
   *[lost] A draw decided on this line. Against the last ticket that it admitted, this one lost.
}
why-no-seat = The sizes that the school set left no seat in { $class }.
why-seats-taken = The seats in { $class } went to students whom the school placed there, or who kept an earlier place.
why-nobody-tie = Nobody won a seat in { $class }. The students who came first for it had the very same result, there were not seats for them all, and a tie is never split.
why-nobody-saved = Nobody won a seat in { $class } when the lines were drawn, so it has no line for a later result to reach.
why-seat-left = There was a seat left in { $class }.
why-rest = { $class } takes everyone who has a score and no seat in another class.
why-choice = Choice { $choice } was { $class }.
why-filled-earlier = { $class } was filled by students who had it as an earlier choice.
why-no-choice = { $class } takes everyone who got none of their choices.
why-filter = This placement has a condition: { $condition }. The student's record ({ $value }) doesn't meet it.
why-require = Whatever the score, every class but { $class } has a condition: { $condition }. The student's record ({ $value }) doesn't meet it.
why-class-require = { $class } has a condition: { $condition }. The student's record ({ $value }) doesn't meet it.
why-absent = There is no mark on record, so there is no score. The absence was not counted as 0.
why-incomplete = A mark is missing, so there is no score. The absence was not counted as 0.
why-excluded = The school left the student out of this placement.
why-no-split = No line could be drawn in this group, which has no two different results.
why-unknown-group = The lines were drawn earlier, and there were none for this group.
why-group-has-no-seats = No seats were set for this group.
why-rejected = The student's record has a fault, and was set aside until it is corrected.
why-not-student = This row was taken for something other than a student, such as a total.
why-supersedes = The student has more than one record, and this is the one that counts.
why-other-rejected = Another record of the student has a fault, and was set aside until it is corrected.

## The report

report-counts = { $count ->
    [1] 1 student, { $placed } placed
   *[other] { $count } students, { $placed } placed
}
report-group-counts = { $groups ->
    [1] { $count } in 1 group, { $placed } placed
   *[other] { $count } students in { $groups } groups, { $placed } placed
}
report-files = { $count } files
report-warnings = Check these first
report-rule = The rule
report-groups = The groups
report-up-down = “Up / down” is the class’s size if its line moved to the next score up, or the next score down.
report-no-line = No line can be drawn.
report-more-groups = Groups not listed here: { $count }. The JSON summary has them all.
report-all-groups = All groups together
report-lines-differ = Each group has its own lines, so one score can lead to different classes.
report-classes = The classes
report-at-line = At the line for { $class }
report-line = The line: { $line }
report-line-up = { $count ->
    [1] The next line up would leave out 1 student: { $sizes }.
   *[other] The next line up would leave out { $count } students: { $sizes }.
}
report-line-down = { $count ->
    [1] The next line down would admit 1 student: { $sizes }.
   *[other] The next line down would admit { $count } students: { $sizes }.
}
report-choices = The choices
report-sections = The sections
report-given = Placed by the school, or kept from before
report-draw = The draw
report-tickets = A ticket is the SHA-256 of the seed, a colon and the ID. The lowest win. This command checks one:
report-more-tickets = Higher tickets not listed here: { $count }. The JSON summary has the last that won.
report-accounts = Every row accounted for
report-notes = Notes
report-reproduce = To reproduce this result
report-joined = Joined
report-version = With release { $version }:
account-not-students = Not students, such as a total
account-rejected = Rejected as bad
account-filtered = Left out by a condition
account-all = All
cutoff-by-lot = { $line }, by lot
cutoff-at-choice = { $line } as choice { $choice }
cutoff-full = no seat left
cutoff-open = seats left
cutoff-rest = the rest
given-in = { $count } in { $class }
many-values = { $count } values, at most { $most } of each
chart-line = { $best ->
    [lowest] { $class } up to { $line }
   *[highest] { $class } from { $line }
}
chart-scores = Students with each score
chart-steps = Students by score, in steps of { $step }
input-format = { $format ->
    [csv] CSV
    [parquet] Parquet
    [frame] data frame
    [html] web page
   *[workbook] workbook
}
input-sheet = sheet { $sheet }
input-delimiter = { $delimiter ->
    [comma] commas
    [semicolon] semicolons
    [tab] tabs
    [space] spaces
   *[other] delimiter { $delimiter }
}
input-decimal-comma = decimal comma
input-no-header = no header
input-header-line = header on line { $number }
input-header-row = header on row { $number }
input-more-files = { $count ->
    [1] and 1 more file
   *[other] and { $count } more files
}
input-more-sheets = { $count ->
    [1] and 1 more sheet
   *[other] and { $count } more sheets
}
