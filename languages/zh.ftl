# Simplified Chinese. A model translated this from en.ftl, and no native speaker has reviewed it.

language = zh
decimal-mark = .
default-title = 分班结果

## Lists of things, and names

list-comma = { $first }、{ $second }
list-and = { $first }和{ $second }
labelled = { $label }：{ $value }
blank = 空白
none = 无
nobody = 无人
students = { $count }名学生
names-and-more = { $names }及另外{ $count }人
student-number = 第{ $number }号
students-with = { $students }，成绩{ $result }
score-range = { $lowest }至{ $highest }
no-tie-break = 无{ $column }

## Headings

label-student = 学生
label-students = 学生
label-result = 结果
label-why = 原因
label-rule = 规则
label-group = 组别
label-marks = 各科成绩
label-total = 总分
label-mean = 平均分
label-tie-break = 同分比较项
label-rank = 名次
label-choices = 志愿
label-ticket = 抽签号
label-class = 班级
label-section = 平行班
label-section-sizes = 各平行班人数
label-means = 平均分
label-score = 成绩
label-scores = 成绩范围
label-share = 占比
label-size = 人数
label-line = 分数线
label-up-down = 上调 / 下调
label-admits = { $best ->
    [lowest] 录取上限
   *[highest] 录取下限
}
label-unplaced = 未分班
label-top = 第一名
label-runner-up = 次高成绩
label-seats = 名额
label-empty = 空余名额
label-closed-at = 录满分数
label-choice = 第{ $choice }志愿
label-not-chosen = 未填报
label-fixed = 学校指定
label-kept = 保留原班
label-number = 序号

## The lists

lists-title = 分班名单
lists-unplaced = 未分班
reason = { $reason ->
    [absent] 缺考
    [incomplete] 成绩不全
    [excluded] 不参加分班
    [duplicate] 重复记录
    [no_split] 无法划线
    [unknown_group] 该组无分数线
    [no_seats] 未设名额
    [ineligible] 不符合条件
    [fixed] 学校指定
   *[kept] 保留原班
}
reason-count = { $reason }{ $count }人

## The rule

rule-score = 分班成绩为{ $parts }。
rule-score-mean = 分班成绩为{ $parts }的平均分。
rule-score-best = 分班成绩为{ $parts }中本人最好的{ $count }科之和。
rule-score-best-mean = 分班成绩为{ $parts }中本人最好的{ $count }科的平均分。
rule-weighted-mean = 平均分以计入科目的权重之和为除数。
rule-core = 计入的科目必须包括{ $parts }。
rule-points = 各等级折合的分数为：{ $grades }。
rule-out-of = 各科按满分折算为百分制，满分为：{ $maxima }。
rule-round = { $mode ->
    [down] 成绩向下舍入，精确到{ $step }。
    [even] 成绩按“四舍六入五成双”精确到{ $step }。
   *[nearest] 成绩四舍五入，精确到{ $step }。
}
rule-order = { $best ->
    [lowest] 按成绩从低到高排序。
   *[highest] 按成绩从高到低排序。
}
rule-tie-break = { $wins ->
    [lower] 成绩相同时，{ $column }较低者优先。
    [earlier] 成绩相同时，{ $column }较早者优先。
    [later] 成绩相同时，{ $column }较晚者优先。
   *[higher] 成绩相同时，{ $column }较高者优先。
}
rule-next-tie-break = { $wins ->
    [lower] 若仍相同，{ $column }较低者优先。
    [earlier] 若仍相同，{ $column }较早者优先。
    [later] 若仍相同，{ $column }较晚者优先。
   *[higher] 若仍相同，{ $column }较高者优先。
}
rule-absent = 没有成绩的学生暂不分班，不按0分计。
rule-absent-best = 科目数不足或缺少必计科目成绩的学生暂不分班。缺考不按0分计。
rule-absent-mean = 缺考科目不计入平均分。各科均无成绩的学生暂不分班。
rule-absent-zero = 应计入的科目如缺考，按0分计。各科均无成绩的学生暂不分班。
rule-groups = 学生只与{ $columns }相同的学生比较。
rule-one-class = { $class }接收所有有成绩的学生。
rule-equal = { $classes }按成绩顺序平均分配人数。
rule-sizes-from = 各组名额以{ $file }为准。
rule-sizes-otherwise = 其中未列出的组采用以下名额。
rule-size-first = { $class }录取排名最前的学生，名额为{ $size }。
rule-size-next = { $class }录取其后的学生，名额为{ $size }。
rule-size-chosen = { $class }从填报者中录取，名额为{ $size }。
rule-minimum = { $best ->
    [lowest] { $class }要求成绩不高于{ $minimum }。
   *[highest] { $class }要求成绩不低于{ $minimum }。
}
rule-rest = { $class }接收其余学生。
rule-best-first = 按成绩顺序，每名学生进入其志愿中第一个尚有名额的班级。
rule-choices-first = 先按成绩顺序录取所有第一志愿，再录取第二志愿，依此类推。
rule-saved = 分数线此前已划定，本次成绩不改变分数线。
rule-saved-in = 采用{ $file }中保存的分数线，这些学生不改变分数线。
rule-drawn = 按名额划出的分数线是最后一名被录取者的成绩，并非事先设定的分数。
rule-lottery = 在分数线上并列时抽签决定：“{ $seed }:ID”的SHA-256值最小者优先。
rule-ties = { $policy ->
    [include] 并列的学生不会被分开：在最后一个名额上并列的学生全部录取。
    [exclude] 并列的学生不会被分开：名额不足以全部录取时，均不录取。
   *[nearest] 并列的学生不会被分开：若全部录取后人数更接近名额，则全部录取，否则均不录取。
}
rule-class-ties = { $policy ->
    [include] 在{ $class }，并列的学生不会被分开：在最后一个名额上并列的学生全部录取。
    [exclude] 在{ $class }，并列的学生不会被分开：名额不足以全部录取时，均不录取。
   *[nearest] 在{ $class }，并列的学生不会被分开：若全部录取后人数更接近名额，则全部录取，否则均不录取。
}
rule-filter = 只统计符合此条件的行：{ $condition }。有{ $count }行未计入。
rule-require = 除{ $class }外，各班均有此条件：{ $condition }。有{ $count }名学生不符合。
rule-class-require = { $class }有此条件：{ $condition }。有{ $count }名学生不符合。
rule-fixed = 在{ $column }中注明班级的学生由学校直接安排，并占用名额。
rule-keep = { $file }中已分班的学生保留原班，本规则适用于其他学生。
rule-margin = { $file }中已分班的学生，若成绩上下浮动{ $margin }以内仍属原班，则保留原班。
rule-margin-of-earlier = 此前已分班的学生，若成绩上下浮动{ $margin }以内仍属原班，则保留原班。
rule-given = 由学校直接安排或保留原班的学生也占用班级名额。
rule-some-kept = 部分学生保留了此前的班级。
rule-amended = 此后学校自行调整了部分学生的班级，分数线和其他学生的班级均未因此改变。
rule-sections = { $class }分为{ $count }个平行班，各班不分高低。
rule-smallest-section = 新进入的学生编入人数最少的平行班。
rule-balance = 编排平行班时，除成绩外还兼顾{ $columns }的均衡。
condition = { $relation ->
    [is-not] { $column }不是{ $value }
    [below] { $column }低于{ $value }
    [at-most] { $column }不高于{ $value }
    [at-least] { $column }不低于{ $value }
    [above] { $column }高于{ $value }
    [before] { $column }早于{ $value }
    [no-later] { $column }不晚于{ $value }
    [no-earlier] { $column }不早于{ $value }
    [after] { $column }晚于{ $value }
   *[is] { $column }为{ $value }
}
condition-withheld = { $column }与学校指定的一致

## A letter

letter-student = 学号 { $id }
letter-placed = 分入{ $class }
letter-unplaced = 暂未分班
letter-rank = 第{ $rank }名，共{ $count }人
letter-rank-shared = 第{ $rank }名（{ $tied }人并列），共{ $count }人
letter-rank-saved = 仅在按此前分数线分班的学生中排名
mark-worth = 折合{ $points }分
mark-out-of = 满分{ $maximum }
mark-weight = 权重 × { $weight }
mark-zero = 缺考并按0分计
mark-missed = 缺考且不计入
mark-dropped = 不在最好的科目之列故不计入
why-fixed = 此次分班由学校直接决定。
why-kept = 该生保留此前的分班结果。
why-minimum = { $best ->
    [lowest] { $class }要求成绩不高于{ $line }，这是事先设定的分数。
   *[highest] { $class }要求成绩不低于{ $line }，这是事先设定的分数。
}
why-line = { $best ->
    [lowest] { $class }的分数线为{ $line }，即凭成绩被录取者的最高分，并非事先设定的分数。
   *[highest] { $class }的分数线为{ $line }，即凭成绩被录取者的最低分，并非事先设定的分数。
}
why-line-at-choice = { $best ->
    [lowest] { $class }在这一志愿录满，分数线为{ $line }，即这一志愿被录取者的最高分，并非事先设定的分数。
   *[highest] { $class }在这一志愿录满，分数线为{ $line }，即这一志愿被录取者的最低分，并非事先设定的分数。
}
why-line-before-margin = { $class }的分数线为{ $line }，是在任何学生保留原班之前按全部成绩划定的。
why-score = { $side ->
    [below] 该生成绩为{ $score }，低于此分数。
    [above] 该生成绩为{ $score }，高于此分数。
   *[on] 该生成绩为{ $score }，恰好等于此分数。
}
why-lines-move = 分数线随全体成绩而变化，因此不能据此推断考多少分即可录取。
why-tie-break = { $verdict ->
    [won] 同分时比较{ $column }，该生排序在前。
    [missing] 同分时比较{ $column }，而该生没有此项记录。
   *[lost] 同分时比较{ $column }，该生排序在后。
}
why-tie-in = 有多名学生以完全相同的成绩竞争最后的名额。并列的学生不会被分开，因此全部录取。
why-tie-out = 有多名学生以完全相同的成绩竞争最后的名额，而名额不足以全部录取。并列的学生不会被分开，因此均未录取。
why-draw = { $verdict ->
    [won] 以此成绩竞争名额的{ $count }人通过抽签决定，前{ $winners }位过线。该生排在第{ $position }位，中签。
   *[lost] 以此成绩竞争名额的{ $count }人通过抽签决定，前{ $winners }位过线。该生排在第{ $position }位，未中签。
}
why-draw-line = { $verdict ->
    [won] 此分数线上由抽签决定。与最后一个被录取的抽签号相比，该生中签。
   *[lost] 此分数线上由抽签决定。与最后一个被录取的抽签号相比，该生未中签。
}
why-no-seat = 按学校设定的名额，{ $class }已没有可分配的名额。
why-seats-taken = { $class }的名额已由学校直接安排或保留原班的学生占用。
why-nobody-tie = 无人凭成绩进入{ $class }。排在最前的学生成绩完全相同，名额不足以全部录取，而并列的学生不会被分开。
why-nobody-saved = 划定分数线时无人凭成绩进入{ $class }，因此该班没有可供此后成绩对照的分数线。
why-seat-left = { $class }当时尚有名额。
why-rest = { $class }接收所有有成绩且未进入其他班级的学生。
why-choice = 第{ $choice }志愿为{ $class }。
why-filled-earlier = { $class }已被将其填为更靠前志愿的学生录满。
why-no-choice = { $class }接收所有未被任何志愿录取的学生。
why-filter = 本次分班有一项条件：{ $condition }。该生的记录（{ $value }）不符合。
why-require = 无论成绩如何，除{ $class }外各班均有一项条件：{ $condition }。该生的记录（{ $value }）不符合。
why-class-require = { $class }有一项条件：{ $condition }。该生的记录（{ $value }）不符合。
why-absent = 没有该生的考试记录，因此没有分班成绩。缺考未按0分计。
why-incomplete = 该生有科目缺少成绩，因此没有分班成绩。缺考未按0分计。
why-excluded = 学校未将该生列入本次分班。
why-no-split = 该组没有两个不同的成绩，无法划定分数线。
why-unknown-group = 分数线此前已划定，但其中没有该组的分数线。
why-group-has-no-seats = 该组未设定名额。
why-rejected = 该生的记录有误，更正前暂不处理。
why-not-student = 此行被视为合计等非学生记录。
why-supersedes = 该生有多条记录，以此条为准。
why-other-rejected = 该生另有一条记录有误，更正前暂不处理。

## The report

report-counts = 共{ $count }名学生，已分班{ $placed }人
report-group-counts = { $groups }个组共{ $count }名学生，已分班{ $placed }人
report-files = { $count }个文件
report-warnings = 请先核查
report-rule = 分班规则
report-groups = 各组情况
report-up-down = “上调 / 下调”是分数线移到上一个或下一个成绩时该班的人数。
report-no-line = 无法划定分数线。
report-more-groups = 另有{ $count }个组未在此列出，全部见JSON摘要。
report-all-groups = 各组合计
report-lines-differ = 各组分别划线，因此同一成绩可能分入不同班级。
report-classes = 各班情况
report-at-line = { $class }分数线附近
report-line = 分数线：{ $line }
report-line-up = 分数线上调一档将少录取{ $count }名学生：{ $sizes }。
report-line-down = 分数线下调一档将多录取{ $count }名学生：{ $sizes }。
report-choices = 志愿录取情况
report-sections = 平行班
report-given = 学校指定或保留原班的学生
report-draw = 抽签
report-tickets = 抽签号是种子、冒号和学号连在一起的SHA-256值，最小者优先。可用此命令核对：
report-more-tickets = 另有{ $count }个较大的抽签号未在此列出。最后一个中签号见JSON摘要。
report-accounts = 各行去向
report-notes = 提示
report-reproduce = 重现此结果
report-joined = 合并的文件
report-version = 使用{ $version }版：
account-not-students = 非学生行（如合计）
account-rejected = 因有误而搁置
account-filtered = 按条件排除
account-all = 合计
cutoff-by-lot = { $line }（抽签）
cutoff-at-choice = { $line }（第{ $choice }志愿）
cutoff-full = 已无名额
cutoff-open = 尚有名额
cutoff-rest = 其余学生
given-in = { $class } { $count }人
many-values = { $count }种取值，每种至多{ $most }人
chart-line = { $best ->
    [lowest] { $class } { $line }及以下
   *[highest] { $class } { $line }及以上
}
chart-scores = 各成绩的人数
chart-steps = 各分数段的人数，每段{ $step }分
input-format = { $format ->
    [csv] CSV
    [parquet] Parquet
    [frame] 数据框
    [html] 网页
   *[workbook] 工作簿
}
input-sheet = 工作表{ $sheet }
input-delimiter = { $delimiter ->
    [comma] 逗号分隔
    [semicolon] 分号分隔
    [tab] 制表符分隔
    [space] 空格分隔
   *[other] 以{ $delimiter }分隔
}
input-decimal-comma = 以逗号作小数点
input-no-header = 无表头
input-header-line = 表头在第{ $number }行
input-header-row = 表头在第{ $number }行
input-more-files = 及另外{ $count }个文件
input-more-sheets = 及另外{ $count }个工作表

## The page of `cutline ui`

page-language-name = 中文
page-language = 语言
page-tab-files = 文件
page-tab-sheet = 表格
page-tab-rule = 规则
page-tab-classes = 班级
page-tab-print = 打印与保存
page-next = 下一步：{ $step }
page-status = 已分班：{ $placed } · 未分班：{ $unplaced }
page-working = 正在处理…
page-undo = 撤销
page-quit = 退出
page-quit-question = 要退出并删除程序保存的文件副本吗？如需以后继续，请先在“打印与保存”中选择“全部保存”。
page-stopped = 程序已停止
page-stopped-hint = 可以关闭此页面。如需继续，请重新启动 cutline，并导入之前保存的压缩包。
page-add = 添加
page-apply = 应用
page-close = 关闭
page-remove = 移除 { $name }
page-column = 列
page-choose-column = 选择一列…
page-value = 值
page-in-use = 已启用
page-error = 无法继续
page-warning = 请核对
page-note = 说明
page-notes = 说明：{ $count }
page-show-row = 查看第 { $line } 行
page-which-score = 哪一列是成绩？之后还可以加入其他列。
page-which-id = 哪一列用来区分学生？
page-which-sheet = 学生在哪个工作表中？
page-all-sheets = 全部合在一起
page-no-result = 还没有分班结果。解决上方的问题后即会显示。

page-files-heading = 从考试成绩到分班
page-files-lead = 请导入带成绩的学生名单。还可以加入教师的文件、上学期的分班结果、已保存的规则，或在这里保存过的工作。
page-drop = 将文件拖到这里
page-pick = 选择文件
page-sample = 用虚构的学校试一试
page-formats = Excel、OpenDocument、CSV 或 Parquet，无需整理
page-private = 数据不会离开这台电脑，您的原文件也不会被改动。
page-file = 文件
page-file-role = 内容
page-role-of = { $name } 的内容
page-role-input = 待分班的学生
page-role-join = 更多成绩或列，按学号匹配
page-role-keep = 要保留的以往分班结果
page-role-sizes-from = 各组的名额
page-role-cutoffs-from = 以前划定的分数线
page-role-lang = 学校自己的措辞
page-role-unused = 不使用
page-awaited = 规则需要这个文件。请一并导入，或将其移除。
page-bring-awaited = 规则还需要这些文件：{ $names }
page-no-cohort = 请导入待分班学生的文件。
page-too-large = { $name } 太大。本页面最多接受 { $size } MiB 的文件。
page-unreadable = 无法读取 { $name }。如果它是文件夹，请导入其中的文件。
page-start-over = 清空文件，重新开始
page-keep-places = 保留所有学生现在的班级
page-keep-places-hint = 请在分班结果公布后、导入新名单或新成绩之前进行。
page-replace-question = 此压缩包中的工作将替换当前的工作。是否继续？
page-lost-corrections = 学生的文件或工作表已更改，您对各行的更正已失效。请重新检查表格。

page-sheet-lead = 请核对各列上方的学号、姓名和成绩，以及每一行的识别结果。
page-read-sheet = 读取此工作表
page-row = 行
page-read-as = 识别为
page-row-is = 第 { $line } 行是什么
page-use-of = { $column } 列的用途
page-column-id = 学号
page-column-name = 姓名
page-row-header = 表头
page-row-student = 学生
page-row-unplaced = 学生，未分班
page-row-filtered = 因条件被排除
page-row-set-aside = 不是学生
page-row-doubtful = 存疑
page-row-bad = 有误的行
page-is-student = 这是学生
page-is-no-student = 这不是学生
page-is-absent = 缺考：不分班
page-is-header = 这是表头
page-is-no-header = 没有表头
page-only-remarks = 只看异常的行
page-more-columns = 其余的列未显示。
page-earlier = 上一页
page-later = 下一页
page-rows-shown = { $first }–{ $last }，共 { $count }
page-layout = 文件的读取方式
page-detected = 自动识别
page-header-row = 表头所在的行
page-header-row-hint = 表头占两行请写 2-3，没有表头请写 0。
page-student-rows = 学生所在的行，如 5-75
page-decimal = 小数的写法
page-delimiter = 列之间的分隔符
page-encoding = 文字编码
page-pivot = 每科一行
page-pivot-hint = 如果每名学生每科各占一行，请写出两列的名称，如 科目=成绩。

page-classes = 班级，从高到低
page-class-number = 第 { $number } 个班的名称
page-new-class = { $number }班
page-seats = 名额或比例
page-minimum = 最低分
page-sections = 平行班
page-the-rest = 接收其余学生
page-add-class = 添加班级
page-classes-hint = 名额写 40，比例写 25%。名额和最低分都不填时，各班人数均等。平行班是实力均衡的分班：写 3，或写名称，如 三班, 四班。
page-unfinished-seats = 除最后一个班外，各班都填写名额后才会生效。
page-unfinished-minimums = 除最后一个班外，各班都填写最低分后才会生效。不设最低分的班请填可能的最差分数。
page-saved-lines = 班级、分数线和计分方式来自 { $name }。要在这里设置，请移除该文件。
page-before-moves = 这是手动调整之前按规则得到的结果。
page-part-number = 成绩的第 { $number } 部分
page-weight = 权重
page-full-marks = 满分
page-core = 必计科目
page-combine = 成绩取
page-sum = 总和
page-mean = 平均值
page-ties = 同分
page-tie-breaks = 同分时依次比较
page-who-wins = 谁优先
page-higher-wins = 较高或较晚者优先
page-lower-wins = 较低或较早者优先
page-higher-in = { $column }：较高者优先
page-lower-in = { $column }：较低者优先
page-still-tied = 最后一个名额仍然并列时
page-ties-nearest = 全收或全不收，取最接近名额者
page-ties-include = 全部录取
page-ties-exclude = 都不录取
page-ties-lottery = 抽签
page-seed = 抽签所用的数字或文字
page-conditions = 入班条件
page-seat-needs = 学生须满足以下全部条件
page-every-class = 除最后一个班外
page-comparison = 比较方式
page-conditions-hint = 不满足某班条件的学生将参加下一个班的分配。
page-choices = 学生志愿
page-choice-columns = 学生填写班级的列，从第一志愿开始
page-choices-first = 先处理所有第一志愿，再处理第二志愿
page-balance = 平行班均衡
page-balance-by = 同时按这些列在各平行班间均衡
page-scoring = 等级、最佳科目与缺考
page-best = 只计最好的几科
page-round = 保留几位小数
page-points = 各等级对应的分值
page-partial-totals = 缺考部分科目的学生按其余科目分班
page-lower-is-better = 分数越低越好
page-absent-words = 表示缺考的其他标记
page-who = 参加范围
page-where = 只取满足以下全部条件的行
page-by = 各组单独分班，如按学校
page-excluded = 不分班的学生
page-duplicates = 同一学号有多行时
page-duplicates-error = 停下并提示
page-duplicates-first = 取第一行
page-duplicates-last = 取最后一行
page-duplicates-best = 取最好的一行
page-set-bad-rows-aside = 搁置有误的行，继续处理其余的行
page-decisions = 学校决定与原有班级
page-fixed = 学校已指定学生班级的列
page-margin = 仅在相差不超过此分数时保留原班
page-margin-hint = 留空则所有人保留原班。复核成绩后请填 0。
page-keep-hint = 要保留以往的分班结果，请在“文件”中导入其工作簿。
page-other-options = 其他设置

page-find = 查找姓名或学号
page-board-lead = 选择一名学生可查看分班原因，也可将其拖到别的班。
page-board-needs-id = 要查看原因或调整学生，请先在“表格”中选择学号列。
page-names-as-ids = 用姓名作为学号
page-nobody-found = 没有找到这名学生。
page-show-more = 显示更多（{ $count }）
page-move = 调整
page-move-to = 调到…
page-moves = 手动调整
page-moved = 手动指定
page-moved-from = 从{ $room }调入
page-undo-move = 撤销此调整
page-others-may-move = 允许调动其他学生以保持人数
page-displaced = 因手动调整而换班的其他学生：{ $count }
page-print-letter = 打印这封信

page-print = 打印
page-save = 保存
page-archive = 保存您的工作
page-archive-hint = 一个压缩包包含结果、您的文件、规则和手动调整。把它拖到本页面即可继续。程序停止后不会保留其他任何内容。
page-save-archive = 全部保存
page-title = 打印页面的标题
page-order = 名单和信件的顺序
page-order-input = 按文件顺序
page-order-name = 按姓名
page-order-rank = 按成绩
page-more-on-lists = 名单的更多设置
page-roster-by = 按此列分别列出名单
page-list-columns = 显示这些列，代替学号和姓名
page-rank = 在工作簿和花名册中加入名次
page-no-lists = 名单和信件需要学号列或姓名列，且学生不超过 100,000 人。
page-lists = 班级名单
page-lists-hint = 每班一页，供张贴
page-letters = 致家长的信
page-letters-hint = 每名学生一页，附分班原因
page-report = 教师用报告
page-report-hint = 规则、图表和各分数线附近的学生
page-draft-report = 仅按规则的报告
page-workbook = 工作簿
page-workbook-hint = 原表格加上每名学生的班级。下学期导入它即可保留这些分班。
page-lists-workbook = 班级名单工作簿
page-lists-workbook-hint = 每班一个工作表
page-rosters = 花名册
page-rosters-hint = 每班一个 CSV 文件，供其他程序使用
page-summary = 已保存的分数线
page-summary-hint = 以后导入此文件，可对补考学生使用相同的分数线
page-bad-rows = 有误的行
page-bad-rows-hint = 被搁置的行及各自的错误
