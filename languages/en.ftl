# Everything that the letters, the lists, the report and the page say. docs/letters.md tells how to change it.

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
rule-margin-of-earlier = A student who had a class before stays there if their score, give or take { $margin }, is in that class.
rule-given = Students whom the school placed, or who kept an earlier place, count toward a class's size.
rule-some-kept = Some students kept an earlier place.
rule-amended = Afterwards the school moved some students itself. That changed no line, and nobody else's place.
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
why-line-before-margin = The line for { $class } was { $line }. It was drawn from all the results, before any student kept an earlier place.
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

## The page of `cutline ui`. Its placeholders are filled as text, so they can't choose a variant.

page-language-name = English
page-language = Language
page-tab-files = Files
page-tab-sheet = Sheet
page-tab-rule = Rule
page-tab-classes = Classes
page-tab-print = Print and save
page-next = Next: { $step }
page-status = Placed: { $placed } · Unplaced: { $unplaced }
page-working = Working…
page-undo = Undo
page-quit = Quit
page-quit-question = Quit, and delete the program's copies of your files? To go on later, first choose Save everything, under Print and save.
page-stopped = The program has stopped
page-stopped-hint = You can close this page. To go on, start cutline again, and bring the archive that you saved.
page-add = Add
page-apply = Apply
page-close = Close
page-remove = Remove { $name }
page-column = Column
page-choose-column = Choose a column…
page-value = Value
page-in-use = in use
page-error = Can't go on
page-warning = Check this
page-note = Note
page-notes = Notes: { $count }
page-show-row = Show row { $line }
page-which-score = Which column is the score? You can add others to it afterwards.
page-which-id = Which column tells the students apart?
page-which-sheet = Which sheet has the students?
page-all-sheets = All of them together
page-no-result = There are no classes yet. They appear once the problem above is mended.

page-files-heading = From exam results to classes
page-files-lead = Bring the list of students with their marks. You can add teachers' files, last term's placement, a saved rule, or work that you saved here.
page-drop = Drop files here
page-pick = Choose files
page-sample = Try a made-up school
page-formats = Excel, OpenDocument, CSV or Parquet, just as they are
page-private = Nothing leaves this computer, and your own files are never changed.
page-file = File
page-file-role = What it holds
page-role-of = What { $name } holds
page-role-input = Students to place
page-role-join = More marks or columns, matched by ID
page-role-keep = An earlier placement, to keep
page-role-sizes-from = Each group's seats
page-role-cutoffs-from = Lines that were drawn earlier
page-role-lang = The school's own wording
page-role-unused = Not used
page-awaited = The rule needs this file. Bring it too, or remove it.
page-bring-awaited = The rule needs these files too: { $names }
page-no-cohort = Bring the file of the students to place.
page-too-large = { $name } is too large. The page takes files of up to { $size } MiB.
page-unreadable = { $name } can't be read. If it is a folder, bring the files in it.
page-start-over = Start again with no files
page-keep-places = Keep everyone where they are
page-keep-places-hint = Do this once the classes are published, before you bring a new roll or new marks.
page-replace-question = The work in this archive takes the place of what is here now. Go on?
page-lost-corrections = The students' files or sheets have changed, so your corrections of rows no longer hold. Look at the sheet again.

page-sheet-lead = Check the ID, the name and the score above the columns, and what each row was read as.
page-read-sheet = Read this sheet
page-row = Row
page-read-as = Read as
page-row-is = What row { $line } is
page-use-of = Use of the column { $column }
page-column-id = Student ID
page-column-name = Name
page-row-header = Headings
page-row-student = Student
page-row-unplaced = Student, unplaced
page-row-filtered = Left out by a condition
page-row-set-aside = Not a student
page-row-doubtful = In doubt
page-row-bad = Bad row
page-is-student = This is a student
page-is-no-student = This is no student
page-is-absent = Absent: leave unplaced
page-is-header = These are the headings
page-is-no-header = There are no headings
page-only-remarks = Only unusual rows
page-more-columns = Further columns are not shown.
page-earlier = Back
page-later = More
page-rows-shown = { $first }–{ $last } of { $count }
page-layout = How the file is read
page-detected = Found by itself
page-header-row = The row of headings
page-header-row-hint = Write 2-3 for headings in two rows, or 0 for none.
page-student-rows = The students' rows, as in 5-75
page-decimal = Decimals are written as
page-delimiter = The sign between columns
page-encoding = The text's encoding
page-pivot = A row for each subject
page-pivot-hint = If a student has a row for each subject, name the two columns, as in subject=mark.

page-classes = Classes, best first
page-class-number = Name of class { $number }
page-new-class = Class { $number }
page-seats = Seats or share
page-minimum = Minimum score
page-sections = Sections
page-the-rest = takes the rest
page-add-class = Add a class
page-classes-hint = Write 40 for seats or 25% for a share. With neither seats nor minimums, the shares are equal. Sections are even parts of a class: write 3, or names such as 7C, 7D.
page-unfinished-seats = The seats count once every class but the last has them.
page-unfinished-minimums = The minimums count once every class but the last has one. For no real minimum, write the worst possible score.
page-saved-lines = The classes, their lines and the way of scoring come from { $name }. Remove that file to set them here.
page-before-moves = This is what the rule gives before your moves.
page-part-number = Part { $number } of the score
page-weight = Weight
page-full-marks = Out of
page-core = Always counts
page-combine = The score is
page-sum = their sum
page-mean = their mean
page-ties = Equal scores
page-tie-breaks = Between equal scores, in this order
page-who-wins = Who wins
page-higher-wins = higher or later wins
page-lower-wins = lower or earlier wins
page-higher-in = { $column }: higher wins
page-lower-in = { $column }: lower wins
page-still-tied = If they are still tied for the last seat
page-ties-nearest = All or none, nearest to the seats
page-ties-include = Admit them all
page-ties-exclude = Admit none of them
page-ties-lottery = By lot
page-seed = The number or words that start the draw
page-conditions = Conditions for a seat
page-seat-needs = A student must meet all of these
page-every-class = Every class but the last
page-comparison = Comparison
page-conditions-hint = Whoever fails one class's condition tries the next class.
page-choices = Students' choices
page-choice-columns = The columns in which students name a class, first choice first
page-choices-first = Settle all first choices before any second one
page-balance = Balance of sections
page-balance-by = Spread these evenly over the sections too
page-scoring = Grades, best subjects and absences
page-best = Count only this many best parts
page-round = Round to this many decimals
page-points = What grades are worth
page-partial-totals = Place students who missed a paper, by the others
page-lower-is-better = The lowest score is the best
page-absent-words = Other marks that mean absent
page-who = Who takes part
page-where = Take only the rows that meet all of these
page-by = Place each group on its own, such as each school
page-excluded = Students left unplaced
page-duplicates = If an ID has several rows
page-duplicates-error = Stop and tell me
page-duplicates-first = The first counts
page-duplicates-last = The last counts
page-duplicates-best = The best counts
page-set-bad-rows-aside = Set bad rows aside, and go on without them
page-decisions = Decisions and earlier places
page-fixed = Columns in which the school has named a student's class
page-margin = Keep an earlier place only within this many marks
page-margin-hint = Leave it empty to keep everyone in place. Write 0 after a re-mark.
page-keep-hint = To keep an earlier placement, bring its workbook under Files.
page-other-options = Other settings

page-find = Find a name or an ID
page-board-lead = Choose a student to see why they are there, or drag them to another class.
page-board-needs-id = To explain or move a student, first choose the ID column under Sheet.
page-names-as-ids = Use the names as IDs
page-nobody-found = No such student is here.
page-show-more = Show more ({ $count })
page-move = Move
page-move-to = Move to…
page-moves = Your moves
page-moved = placed by you
page-moved-from = moved from { $room }
page-undo-move = Undo this move
page-others-may-move = Let others move, to keep the sizes
page-displaced = Other students who have changed places because of your moves: { $count }
page-print-letter = Print this letter

page-print = Print
page-save = Save
page-archive = Keep your work
page-archive-hint = One archive has the results, your files, the rule and the moves. Drop it on this page to go on from here. Nothing else is kept once the program stops.
page-save-archive = Save everything
page-title = Heading of the printed pages
page-order = Order of lists and letters
page-order-input = As in the file
page-order-name = By name
page-order-rank = By score
page-more-on-lists = More about the lists
page-roster-by = Separate lists for each
page-list-columns = Show these columns, in place of the ID and the name
page-rank = Add each student's rank to the workbook and the rosters
page-no-lists = Lists and letters need an ID or a name column, and at most 100,000 students.
page-lists = Class lists
page-lists-hint = A page for each class, to pin up
page-letters = Letters to parents
page-letters-hint = A page for each student, with the reasons
page-report = Report for staff
page-report-hint = The rule, the chart, and the students at each line
page-draft-report = Report on the rule alone
page-workbook = Workbook
page-workbook-hint = Your sheet with each student's class. Bring it next term to keep these places.
page-lists-workbook = Class lists as a workbook
page-lists-workbook-hint = A sheet for each class
page-rosters = Rosters
page-rosters-hint = A CSV file for each class, for other programs
page-summary = Saved lines
page-summary-hint = Bring this file later, to hold late sitters to the same lines
page-bad-rows = Bad rows
page-bad-rows-hint = The rows that were set aside, each with its fault
