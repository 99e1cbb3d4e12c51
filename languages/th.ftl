# Thai. A model translated this from en.ftl, and no native speaker has reviewed it.

language = th
decimal-mark = .
default-title = ผลการจัดห้องเรียน

## Lists of things, and names

list-comma = { $first }, { $second }
list-and = { $first } และ { $second }
labelled = { $label }: { $value }
blank = ว่าง
none = ไม่มี
nobody = ไม่มีผู้ใด
students = นักเรียน { $count } คน
names-and-more = { $names } และอีก { $count } คน
student-number = ลำดับที่ { $number }
students-with = { $students } ได้ { $result }
score-range = { $lowest } ถึง { $highest }
no-tie-break = ไม่มี { $column }

## Headings

label-student = นักเรียน
label-students = นักเรียน
label-result = ผล
label-why = เหตุผล
label-rule = เกณฑ์
label-group = กลุ่ม
label-marks = คะแนนสอบ
label-total = คะแนนรวม
label-mean = คะแนนเฉลี่ย
label-tie-break = เกณฑ์ตัดสินเมื่อคะแนนเท่ากัน
label-rank = อันดับ
label-choices = ลำดับที่เลือก
label-ticket = สลาก
label-class = ห้องเรียน
label-section = ห้องย่อย
label-section-sizes = จำนวนในแต่ละห้องย่อย
label-means = คะแนนเฉลี่ย
label-score = คะแนน
label-scores = ช่วงคะแนน
label-share = ร้อยละ
label-size = จำนวน
label-line = คะแนนตัด
label-up-down = ขึ้น / ลง
label-admits = { $best ->
    [lowest] รับไม่เกิน
   *[highest] รับตั้งแต่
}
label-unplaced = ยังไม่ได้จัดห้อง
label-top = อันดับหนึ่ง
label-runner-up = อันดับรองลงมา
label-seats = ที่นั่ง
label-empty = ที่ว่าง
label-closed-at = เต็มที่คะแนน
label-choice = เลือกลำดับ { $choice }
label-not-chosen = ไม่ได้เลือก
label-fixed = โรงเรียนกำหนด
label-kept = คงห้องเดิม
label-number = ที่

## The lists

lists-title = รายชื่อนักเรียน
lists-unplaced = ยังไม่ได้จัดห้อง
reason = { $reason ->
    [absent] ขาดสอบ
    [incomplete] คะแนนไม่ครบ
    [excluded] ไม่นำมาจัดห้อง
    [duplicate] ข้อมูลซ้ำ
    [no_split] แบ่งกลุ่มไม่ได้
    [unknown_group] ไม่มีคะแนนตัดของกลุ่ม
    [no_seats] ไม่ได้กำหนดที่นั่ง
    [ineligible] ไม่ผ่านเงื่อนไข
    [fixed] โรงเรียนกำหนด
   *[kept] คงห้องเดิม
}
reason-count = { $reason } { $count } คน

## The rule

rule-score = คะแนนที่ใช้จัดห้องคือ { $parts }
rule-score-mean = คะแนนที่ใช้จัดห้องคือค่าเฉลี่ยของ { $parts }
rule-score-best = คะแนนที่ใช้จัดห้องคือผลรวมของ { $count } วิชาที่นักเรียนทำได้ดีที่สุดจาก { $parts }
rule-score-best-mean = คะแนนที่ใช้จัดห้องคือค่าเฉลี่ยของ { $count } วิชาที่นักเรียนทำได้ดีที่สุดจาก { $parts }
rule-weighted-mean = ค่าเฉลี่ยนี้หารด้วยผลรวมค่าน้ำหนักของวิชาที่นำมาคิด
rule-core = วิชาที่นำมาคิดต้องมี { $parts } เสมอ
rule-points = แต่ละเกรดมีค่าดังนี้: { $grades }
rule-out-of = คะแนนแต่ละวิชาคิดเป็นร้อยละของคะแนนเต็ม: { $maxima }
rule-round = { $mode ->
    [down] คะแนนปัดเศษลงให้ละเอียดถึง { $step }
    [even] คะแนนปัดเศษให้ละเอียดถึง { $step } โดยเศษครึ่งพอดีปัดไปหาเลขคู่
   *[nearest] คะแนนปัดเศษให้ละเอียดถึง { $step }
}
rule-order = { $best ->
    [lowest] เรียงลำดับจากคะแนนต่ำไปสูง
   *[highest] เรียงลำดับจากคะแนนสูงไปต่ำ
}
rule-tie-break = { $wins ->
    [lower] หากคะแนนเท่ากัน ผู้ที่มี { $column } ต่ำกว่าได้สิทธิ์ก่อน
    [earlier] หากคะแนนเท่ากัน ผู้ที่มี { $column } ก่อนได้สิทธิ์ก่อน
    [later] หากคะแนนเท่ากัน ผู้ที่มี { $column } หลังกว่าได้สิทธิ์ก่อน
   *[higher] หากคะแนนเท่ากัน ผู้ที่มี { $column } สูงกว่าได้สิทธิ์ก่อน
}
rule-next-tie-break = { $wins ->
    [lower] หากยังเท่ากันอีก ผู้ที่มี { $column } ต่ำกว่าได้สิทธิ์ก่อน
    [earlier] หากยังเท่ากันอีก ผู้ที่มี { $column } ก่อนได้สิทธิ์ก่อน
    [later] หากยังเท่ากันอีก ผู้ที่มี { $column } หลังกว่าได้สิทธิ์ก่อน
   *[higher] หากยังเท่ากันอีก ผู้ที่มี { $column } สูงกว่าได้สิทธิ์ก่อน
}
rule-absent = นักเรียนที่ไม่มีคะแนนจะยังไม่ได้รับการจัดห้อง และไม่นับคะแนนเป็น 0
rule-absent-best = นักเรียนที่มีคะแนนไม่ครบจำนวนวิชา หรือไม่มีคะแนนวิชาบังคับ จะยังไม่ได้รับการจัดห้อง การขาดสอบไม่นับเป็น 0
rule-absent-mean = วิชาที่ขาดสอบไม่นำมาคิดค่าเฉลี่ย นักเรียนที่ไม่มีคะแนนเลยจะยังไม่ได้รับการจัดห้อง
rule-absent-zero = วิชาที่ต้องใช้คิดคะแนนแต่ขาดสอบนับเป็น 0 นักเรียนที่ไม่มีคะแนนเลยจะยังไม่ได้รับการจัดห้อง
rule-groups = นักเรียนแข่งขันเฉพาะกับผู้ที่มี { $columns } เดียวกัน
rule-one-class = { $class } รับนักเรียนทุกคนที่มีคะแนน
rule-equal = { $classes } รับจำนวนเท่า ๆ กันตามลำดับคะแนน
rule-sizes-from = จำนวนรับของแต่ละกลุ่มเป็นไปตาม { $file }
rule-sizes-otherwise = กลุ่มที่ไม่มีในรายการนั้นใช้จำนวนรับต่อไปนี้
rule-size-first = { $class } รับผู้ที่ได้อันดับดีที่สุดจำนวน { $size }
rule-size-next = { $class } รับอันดับถัดมาจำนวน { $size }
rule-size-chosen = { $class } รับจากผู้ที่เลือกจำนวน { $size }
rule-minimum = { $best ->
    [lowest] { $class } ต้องได้คะแนนไม่เกิน { $minimum }
   *[highest] { $class } ต้องได้คะแนนอย่างน้อย { $minimum }
}
rule-rest = { $class } รับนักเรียนที่เหลือ
rule-best-first = พิจารณาตามลำดับคะแนน โดยนักเรียนแต่ละคนได้ห้องแรกที่เลือกไว้ซึ่งยังมีที่ว่าง
rule-choices-first = พิจารณาการเลือกลำดับแรกของทุกคนตามลำดับคะแนนก่อน แล้วจึงพิจารณาลำดับถัดไปทีละลำดับ
rule-saved = คะแนนตัดได้มาจากการจัดห้องครั้งก่อน และผลสอบนี้ไม่ทำให้คะแนนตัดเปลี่ยน
rule-saved-in = ใช้คะแนนตัดที่บันทึกไว้ใน { $file } นักเรียนกลุ่มนี้ไม่ทำให้คะแนนตัดเปลี่ยน
rule-drawn = คะแนนตัดที่มาจากจำนวนรับคือคะแนนของคนสุดท้ายที่ได้ที่นั่ง ไม่ใช่เกณฑ์ที่กำหนดไว้ล่วงหน้า
rule-lottery = หากผลเท่ากันที่คะแนนตัดจะจับสลาก โดยผู้ที่มีค่า SHA-256 ของ "{ $seed }:ID" ต่ำที่สุดได้สิทธิ์ก่อน
rule-ties = { $policy ->
    [include] ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน หากเท่ากันที่ที่นั่งสุดท้ายจะรับไว้ทุกคน
    [exclude] ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน หากที่นั่งไม่พอสำหรับทุกคนจะไม่รับทั้งหมด
   *[nearest] ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน โดยจะรับทุกคนหากทำให้จำนวนใกล้เคียงจำนวนรับมากขึ้น มิฉะนั้นจะไม่รับทั้งหมด
}
rule-class-ties = { $policy ->
    [include] สำหรับ { $class } ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน หากเท่ากันที่ที่นั่งสุดท้ายจะรับไว้ทุกคน
    [exclude] สำหรับ { $class } ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน หากที่นั่งไม่พอสำหรับทุกคนจะไม่รับทั้งหมด
   *[nearest] สำหรับ { $class } ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน โดยจะรับทุกคนหากทำให้จำนวนใกล้เคียงจำนวนรับมากขึ้น มิฉะนั้นจะไม่รับทั้งหมด
}
rule-filter = นับเฉพาะแถวที่ตรงตามเงื่อนไขนี้: { $condition } มีแถวที่ไม่นำมานับ { $count } แถว
rule-require = ทุกห้องยกเว้น { $class } มีเงื่อนไขนี้: { $condition } มีนักเรียนไม่ผ่าน { $count } คน
rule-class-require = { $class } มีเงื่อนไขนี้: { $condition } มีนักเรียนไม่ผ่าน { $count } คน
rule-fixed = โรงเรียนกำหนดห้องให้นักเรียนที่ระบุห้องไว้ใน { $column } และนับรวมในจำนวนที่นั่ง
rule-keep = นักเรียนที่มีห้องแล้วใน { $file } อยู่ห้องเดิม และใช้เกณฑ์นี้กับนักเรียนคนอื่น
rule-margin = นักเรียนที่มีห้องแล้วใน { $file } อยู่ห้องเดิม หากคะแนนเมื่อบวกหรือลบไม่เกิน { $margin } ยังอยู่ในช่วงของห้องนั้น
rule-margin-of-earlier = นักเรียนที่มีห้องอยู่แล้วจะอยู่ห้องเดิม หากคะแนนเมื่อบวกหรือลบไม่เกิน { $margin } ยังอยู่ในเกณฑ์ของห้องนั้น
rule-given = นักเรียนที่โรงเรียนกำหนดห้องให้หรืออยู่ห้องเดิมนับรวมในจำนวนรับของห้องด้วย
rule-some-kept = นักเรียนบางคนอยู่ห้องเดิมตามผลการจัดห้องครั้งก่อน
rule-amended = หลังจากนั้นโรงเรียนย้ายห้องนักเรียนบางคนเอง โดยไม่ทำให้คะแนนตัดหรือห้องของนักเรียนคนอื่นเปลี่ยน
rule-sections = { $class } แบ่งเป็น { $count } ห้องย่อย โดยไม่มีห้องใดเหนือกว่าห้องอื่น
rule-smallest-section = นักเรียนที่เข้ามาใหม่จะอยู่ห้องย่อยที่มีนักเรียนน้อยที่สุด
rule-balance = การแบ่งห้องย่อยคละนักเรียนตาม { $columns } ควบคู่กับคะแนน
condition = { $relation ->
    [is-not] { $column } ต้องไม่เป็น { $value }
    [below] { $column } ต้องต่ำกว่า { $value }
    [at-most] { $column } ต้องไม่เกิน { $value }
    [at-least] { $column } ต้องไม่ต่ำกว่า { $value }
    [above] { $column } ต้องสูงกว่า { $value }
    [before] { $column } ต้องอยู่ก่อน { $value }
    [no-later] { $column } ต้องไม่อยู่หลัง { $value }
    [no-earlier] { $column } ต้องไม่อยู่ก่อน { $value }
    [after] { $column } ต้องอยู่หลัง { $value }
   *[is] { $column } ต้องเป็น { $value }
}
condition-withheld = { $column } ต้องตรงกับที่โรงเรียนระบุ

## A letter

letter-student = เลขประจำตัว { $id }
letter-placed = ได้รับการจัดเข้าเรียน { $class }
letter-unplaced = ยังไม่ได้รับการจัดห้อง
letter-rank = ที่ { $rank } จาก { $count } คน
letter-rank-shared = ที่ { $rank } จาก { $count } คน (อันดับร่วม { $tied } คน)
letter-rank-saved = นับเฉพาะผู้ที่จัดห้องด้วยคะแนนตัดจากครั้งก่อน
mark-worth = คิดเป็น { $points }
mark-out-of = จากคะแนนเต็ม { $maximum }
mark-weight = ค่าน้ำหนัก × { $weight }
mark-zero = ขาดสอบและนับเป็น 0
mark-missed = ขาดสอบและไม่นำมาคิด
mark-dropped = ไม่อยู่ในวิชาที่ดีที่สุดจึงไม่นำมาคิด
why-fixed = โรงเรียนเป็นผู้พิจารณากำหนดห้องเรียนนี้
why-kept = นักเรียนได้อยู่ห้องเดิมตามที่จัดไว้ครั้งก่อน
why-minimum = { $best ->
    [lowest] { $class } ต้องได้คะแนนไม่เกิน { $line } ซึ่งเป็นเกณฑ์ที่กำหนดไว้ล่วงหน้า
   *[highest] { $class } ต้องได้คะแนนอย่างน้อย { $line } ซึ่งเป็นเกณฑ์ที่กำหนดไว้ล่วงหน้า
}
why-line = { $best ->
    [lowest] คะแนนตัดของ { $class } คือ { $line } ซึ่งเป็นคะแนนสูงสุดที่ได้ที่นั่ง ไม่ใช่เกณฑ์ที่กำหนดไว้ล่วงหน้า
   *[highest] คะแนนตัดของ { $class } คือ { $line } ซึ่งเป็นคะแนนต่ำสุดที่ได้ที่นั่ง ไม่ใช่เกณฑ์ที่กำหนดไว้ล่วงหน้า
}
why-line-at-choice = { $best ->
    [lowest] { $class } เต็มในการเลือกลำดับนี้ คะแนนตัดคือ { $line } ซึ่งเป็นคะแนนสูงสุดที่ได้ที่นั่งในลำดับนี้ ไม่ใช่เกณฑ์ที่กำหนดไว้ล่วงหน้า
   *[highest] { $class } เต็มในการเลือกลำดับนี้ คะแนนตัดคือ { $line } ซึ่งเป็นคะแนนต่ำสุดที่ได้ที่นั่งในลำดับนี้ ไม่ใช่เกณฑ์ที่กำหนดไว้ล่วงหน้า
}
why-line-before-margin = คะแนนตัดของ { $class } คือ { $line } ซึ่งกำหนดจากผลสอบทั้งหมด ก่อนพิจารณาให้นักเรียนคนใดอยู่ห้องเดิม
why-score = { $side ->
    [below] นักเรียนได้ { $score } ซึ่งต่ำกว่าคะแนนดังกล่าว
    [above] นักเรียนได้ { $score } ซึ่งสูงกว่าคะแนนดังกล่าว
   *[on] นักเรียนได้ { $score } ซึ่งเท่ากับคะแนนดังกล่าวพอดี
}
why-lines-move = คะแนนตัดเปลี่ยนไปตามผลสอบ จึงบอกไม่ได้ว่าต้องได้คะแนนเท่าใดจึงจะเพียงพอ
why-tie-break = { $verdict ->
    [won] กรณีคะแนนเท่ากันนี้ตัดสินด้วย { $column } และนักเรียนได้สิทธิ์ก่อน
    [missing] กรณีคะแนนเท่ากันนี้ตัดสินด้วย { $column } แต่นักเรียนไม่มีข้อมูลนี้
   *[lost] กรณีคะแนนเท่ากันนี้ตัดสินด้วย { $column } และผู้อื่นได้สิทธิ์ก่อน
}
why-tie-in = มีนักเรียนหลายคนที่ได้ผลเท่ากันนี้แข่งขันเพื่อที่นั่งสุดท้าย ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน จึงรับไว้ทุกคน
why-tie-out = มีนักเรียนหลายคนที่ได้ผลเท่ากันนี้แข่งขันเพื่อที่นั่งสุดท้าย และที่นั่งไม่พอสำหรับทุกคน ผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน จึงไม่ได้รับทั้งหมด
why-draw = { $verdict ->
    [won] มีการจับสลากระหว่างผู้แข่งขัน { $count } คนที่ได้ผลเท่ากันนี้ โดย { $winners } ลำดับแรกผ่านคะแนนตัด สลากของนักเรียนอยู่ลำดับที่ { $position } จึงได้สิทธิ์
   *[lost] มีการจับสลากระหว่างผู้แข่งขัน { $count } คนที่ได้ผลเท่ากันนี้ โดย { $winners } ลำดับแรกผ่านคะแนนตัด สลากของนักเรียนอยู่ลำดับที่ { $position } จึงไม่ได้สิทธิ์
}
why-draw-line = { $verdict ->
    [won] ที่คะแนนตัดนี้ตัดสินด้วยการจับสลาก เมื่อเทียบกับสลากใบสุดท้ายที่ได้ที่นั่ง สลากของนักเรียนได้สิทธิ์
   *[lost] ที่คะแนนตัดนี้ตัดสินด้วยการจับสลาก เมื่อเทียบกับสลากใบสุดท้ายที่ได้ที่นั่ง สลากของนักเรียนไม่ได้สิทธิ์
}
why-no-seat = ตามจำนวนรับที่โรงเรียนกำหนด { $class } ไม่มีที่นั่งเหลือ
why-seats-taken = ที่นั่งของ { $class } เป็นของนักเรียนที่โรงเรียนกำหนดห้องให้หรือนักเรียนที่อยู่ห้องเดิม
why-nobody-tie = ไม่มีผู้ใดสอบได้ที่นั่งใน { $class } เพราะผู้ที่อยู่ในลำดับแรกได้ผลเท่ากัน ที่นั่งไม่พอสำหรับทุกคน และผู้ที่ได้ผลเท่ากันจะไม่ถูกแยกจากกัน
why-nobody-saved = ในการจัดห้องครั้งก่อนไม่มีผู้ใดสอบได้ที่นั่งใน { $class } จึงไม่มีคะแนนตัดให้เทียบกับผลสอบภายหลัง
why-seat-left = { $class } ยังมีที่นั่งว่าง
why-rest = { $class } รับนักเรียนทุกคนที่มีคะแนนและไม่ได้ที่นั่งในห้องอื่น
why-choice = ลำดับที่ { $choice } นักเรียนเลือก { $class }
why-filled-earlier = ที่นั่งของ { $class } เต็มแล้วจากนักเรียนที่เลือกไว้ในลำดับก่อนหน้า
why-no-choice = { $class } รับนักเรียนทุกคนที่ไม่ได้ห้องตามที่เลือก
why-filter = การจัดห้องครั้งนี้มีเงื่อนไขว่า { $condition } ข้อมูลของนักเรียน ({ $value }) ไม่ตรงตามเงื่อนไข
why-require = ไม่ว่าจะได้คะแนนเท่าใด ทุกห้องยกเว้น { $class } มีเงื่อนไขว่า { $condition } ข้อมูลของนักเรียน ({ $value }) ไม่ตรงตามเงื่อนไข
why-class-require = { $class } มีเงื่อนไขว่า { $condition } ข้อมูลของนักเรียน ({ $value }) ไม่ตรงตามเงื่อนไข
why-absent = ไม่พบคะแนนสอบของนักเรียน จึงไม่มีคะแนนที่ใช้จัดห้อง การขาดสอบนี้ไม่ได้นับเป็น 0
why-incomplete = คะแนนสอบไม่ครบ จึงไม่มีคะแนนที่ใช้จัดห้อง การขาดสอบนี้ไม่ได้นับเป็น 0
why-excluded = โรงเรียนไม่ได้นำนักเรียนมาจัดห้องในครั้งนี้
why-no-split = กลุ่มนี้หาคะแนนตัดไม่ได้ เพราะไม่มีผลสอบที่แตกต่างกัน
why-unknown-group = คะแนนตัดได้มาจากการจัดห้องครั้งก่อน ซึ่งไม่มีของกลุ่มนี้
why-group-has-no-seats = ไม่ได้กำหนดจำนวนที่นั่งสำหรับกลุ่มนี้
why-rejected = ข้อมูลของนักเรียนมีข้อผิดพลาด จึงแยกไว้จนกว่าจะแก้ไข
why-not-student = แถวนี้ถือว่าไม่ใช่ข้อมูลนักเรียน เช่น เป็นแถวผลรวม
why-supersedes = นักเรียนมีข้อมูลมากกว่าหนึ่งรายการ และรายการนี้คือรายการที่นำมาใช้
why-other-rejected = ข้อมูลอีกรายการหนึ่งของนักเรียนมีข้อผิดพลาด จึงแยกไว้จนกว่าจะแก้ไข

## The report

report-counts = นักเรียน { $count } คน จัดห้องแล้ว { $placed } คน
report-group-counts = นักเรียน { $count } คนใน { $groups } กลุ่ม จัดห้องแล้ว { $placed } คน
report-files = { $count } ไฟล์
report-warnings = โปรดตรวจสอบก่อน
report-rule = เกณฑ์การจัดห้อง
report-groups = กลุ่ม
report-up-down = “ขึ้น / ลง” คือจำนวนนักเรียนของห้อง หากเลื่อนคะแนนตัดขึ้นหรือลงไปยังคะแนนถัดไป
report-no-line = หาคะแนนตัดไม่ได้
report-more-groups = มีอีก { $count } กลุ่มที่ไม่ได้แสดงที่นี่ ดูทั้งหมดได้ในไฟล์สรุป JSON
report-all-groups = รวมทุกกลุ่ม
report-lines-differ = แต่ละกลุ่มมีคะแนนตัดของตนเอง คะแนนเดียวกันจึงอาจได้ห้องต่างกัน
report-classes = ห้องเรียน
report-at-line = บริเวณคะแนนตัดของ { $class }
report-line = คะแนนตัด: { $line }
report-line-up = หากเลื่อนคะแนนตัดขึ้นหนึ่งขั้น จะมีนักเรียนออก { $count } คน: { $sizes }
report-line-down = หากเลื่อนคะแนนตัดลงหนึ่งขั้น จะรับนักเรียนเพิ่ม { $count } คน: { $sizes }
report-choices = ผลการเลือก
report-sections = ห้องย่อย
report-given = นักเรียนที่โรงเรียนกำหนดห้องให้หรืออยู่ห้องเดิม
report-draw = การจับสลาก
report-tickets = สลากคือค่า SHA-256 ของข้อความตั้งต้น ตามด้วยทวิภาคและเลขประจำตัว ค่าต่ำที่สุดได้สิทธิ์ก่อน ตรวจสอบได้ด้วยคำสั่งนี้:
report-more-tickets = มีสลากค่าสูงกว่าอีก { $count } ใบที่ไม่ได้แสดงที่นี่ ดูสลากใบสุดท้ายที่ได้สิทธิ์ได้ในไฟล์สรุป JSON
report-accounts = สรุปจำนวนทุกแถว
report-notes = หมายเหตุ
report-reproduce = วิธีทำซ้ำให้ได้ผลเดียวกัน
report-joined = ไฟล์ที่นำมาเชื่อม
report-version = ใช้โปรแกรมรุ่น { $version }:
account-not-students = ไม่ใช่นักเรียน เช่น แถวผลรวม
account-rejected = แยกไว้เพราะข้อมูลผิดพลาด
account-filtered = ไม่นับตามเงื่อนไข
account-all = รวม
cutoff-by-lot = { $line } โดยจับสลาก
cutoff-at-choice = { $line } ในการเลือกลำดับ { $choice }
cutoff-full = ไม่มีที่นั่งเหลือ
cutoff-open = ยังมีที่ว่าง
cutoff-rest = ที่เหลือทั้งหมด
given-in = { $class } { $count } คน
many-values = { $count } ค่า ค่าละไม่เกิน { $most } คน
chart-line = { $best ->
    [lowest] { $class } ไม่เกิน { $line }
   *[highest] { $class } ตั้งแต่ { $line }
}
chart-scores = จำนวนนักเรียนในแต่ละคะแนน
chart-steps = จำนวนนักเรียนตามคะแนน ช่วงละ { $step }
input-format = { $format ->
    [csv] CSV
    [parquet] Parquet
    [frame] ตารางในหน่วยความจำ
    [html] หน้าเว็บ
   *[workbook] สมุดงาน
}
input-sheet = แผ่นงาน { $sheet }
input-delimiter = { $delimiter ->
    [comma] คั่นด้วยจุลภาค
    [semicolon] คั่นด้วยอัฒภาค
    [tab] คั่นด้วยแท็บ
    [space] คั่นด้วยช่องว่าง
   *[other] คั่นด้วย { $delimiter }
}
input-decimal-comma = ใช้จุลภาคเป็นจุดทศนิยม
input-no-header = ไม่มีหัวตาราง
input-header-line = หัวตารางอยู่บรรทัดที่ { $number }
input-header-row = หัวตารางอยู่แถวที่ { $number }
input-more-files = และอีก { $count } ไฟล์
input-more-sheets = และอีก { $count } แผ่นงาน

## The page of `cutline ui`

page-language-name = ไทย
page-language = ภาษา
page-tab-files = ไฟล์
page-tab-sheet = ตารางคะแนน
page-tab-rule = เกณฑ์
page-tab-classes = ห้องเรียน
page-tab-print = พิมพ์และบันทึก
page-next = ถัดไป: { $step }
page-status = จัดห้องแล้ว: { $placed } · ยังไม่ได้จัด: { $unplaced }
page-working = กำลังประมวลผล…
page-undo = เลิกทำ
page-quit = ออก
page-quit-question = ต้องการออกและลบสำเนาไฟล์ที่โปรแกรมเก็บไว้หรือไม่ หากจะทำต่อภายหลัง ให้เลือก บันทึกทั้งหมด ในหน้า พิมพ์และบันทึก ก่อน
page-stopped = โปรแกรมหยุดทำงานแล้ว
page-stopped-hint = ปิดหน้านี้ได้เลย หากจะทำต่อ ให้เปิด cutline อีกครั้ง แล้วนำเข้าไฟล์ที่บันทึกไว้
page-add = เพิ่ม
page-apply = ใช้
page-close = ปิด
page-remove = นำ { $name } ออก
page-column = คอลัมน์
page-choose-column = เลือกคอลัมน์…
page-value = ค่า
page-in-use = ใช้อยู่
page-error = ทำต่อไม่ได้
page-warning = โปรดตรวจสอบ
page-note = หมายเหตุ
page-notes = หมายเหตุ: { $count }
page-show-row = ดูแถว { $line }
page-which-score = คอลัมน์ใดคือคะแนน (เพิ่มคอลัมน์อื่นได้ภายหลัง)
page-which-id = คอลัมน์ใดใช้ระบุตัวนักเรียน
page-which-sheet = รายชื่อนักเรียนอยู่ในแผ่นงานใด
page-all-sheets = ทุกแผ่นงานรวมกัน
page-no-result = ยังไม่มีผลการจัดห้อง ผลจะแสดงเมื่อแก้ปัญหาด้านบนแล้ว

page-files-heading = จากผลสอบสู่การจัดห้องเรียน
page-files-lead = นำเข้ารายชื่อนักเรียนพร้อมคะแนน และเพิ่มไฟล์ของครู ผลการจัดห้องภาคเรียนก่อน เกณฑ์ที่บันทึกไว้ หรืองานที่เคยบันทึกจากหน้านี้ได้
page-drop = วางไฟล์ที่นี่
page-pick = เลือกไฟล์
page-sample = ลองกับโรงเรียนสมมติ
page-formats = Excel, OpenDocument, CSV หรือ Parquet โดยไม่ต้องปรับแต่ง
page-private = ไม่มีข้อมูลออกจากคอมพิวเตอร์เครื่องนี้ และไฟล์ต้นฉบับจะไม่ถูกแก้ไข
page-file = ไฟล์
page-file-role = ข้อมูลในไฟล์
page-role-of = ข้อมูลในไฟล์ { $name }
page-role-input = นักเรียนที่จะจัดห้อง
page-role-join = คะแนนหรือคอลัมน์เพิ่มเติม จับคู่ด้วยรหัส
page-role-keep = ผลการจัดห้องเดิมที่จะคงไว้
page-role-sizes-from = จำนวนที่นั่งของแต่ละกลุ่ม
page-role-cutoffs-from = คะแนนตัดที่กำหนดไว้ก่อน
page-role-lang = ถ้อยคำของโรงเรียนเอง
page-role-unused = ไม่ใช้
page-awaited = เกณฑ์ต้องใช้ไฟล์นี้ โปรดนำเข้าด้วย หรือนำออกจากรายการ
page-bring-awaited = เกณฑ์ต้องใช้ไฟล์เหล่านี้ด้วย: { $names }
page-no-cohort = โปรดนำเข้าไฟล์ของนักเรียนที่จะจัดห้อง
page-too-large = { $name } ใหญ่เกินไป หน้านี้รับไฟล์ได้ไม่เกิน { $size } MiB
page-unreadable = อ่าน { $name } ไม่ได้ หากเป็นโฟลเดอร์ ให้นำเข้าไฟล์ที่อยู่ข้างใน
page-start-over = เริ่มใหม่โดยไม่มีไฟล์
page-keep-places = คงนักเรียนทุกคนไว้ในห้องปัจจุบัน
page-keep-places-hint = ทำเมื่อประกาศห้องเรียนแล้ว ก่อนนำเข้ารายชื่อหรือคะแนนชุดใหม่
page-replace-question = งานในไฟล์นี้จะแทนที่งานที่ทำอยู่ตอนนี้ ดำเนินการต่อหรือไม่
page-lost-corrections = ไฟล์หรือแผ่นงานของนักเรียนเปลี่ยนไป การแก้ไขแถวที่คุณทำไว้จึงไม่มีผลแล้ว โปรดตรวจแผ่นงานอีกครั้ง

page-sheet-lead = ตรวจรหัส ชื่อ และคะแนนที่หัวคอลัมน์ และดูว่าแต่ละแถวถูกอ่านเป็นอะไร
page-read-sheet = อ่านแผ่นงานนี้
page-row = แถว
page-read-as = อ่านเป็น
page-row-is = แถว { $line } คืออะไร
page-use-of = การใช้คอลัมน์ { $column }
page-column-id = รหัสนักเรียน
page-column-name = ชื่อ
page-row-header = หัวตาราง
page-row-student = นักเรียน
page-row-unplaced = นักเรียน ไม่ได้จัดห้อง
page-row-filtered = ตัดออกตามเงื่อนไข
page-row-set-aside = ไม่ใช่นักเรียน
page-row-doubtful = ไม่แน่ใจ
page-row-bad = แถวมีข้อผิดพลาด
page-is-student = แถวนี้เป็นนักเรียน
page-is-no-student = แถวนี้ไม่ใช่นักเรียน
page-is-absent = ขาดสอบ: ไม่จัดห้อง
page-is-header = แถวนี้เป็นหัวตาราง
page-is-no-header = ไม่มีหัวตาราง
page-only-remarks = เฉพาะแถวที่ผิดปกติ
page-more-columns = ยังมีคอลัมน์อื่นที่ไม่ได้แสดง
page-earlier = ก่อนหน้า
page-later = ถัดไป
page-rows-shown = { $first }–{ $last } จาก { $count }
page-layout = วิธีอ่านไฟล์
page-detected = อัตโนมัติ
page-header-row = แถวหัวตาราง
page-header-row-hint = พิมพ์ 2-3 หากหัวตารางมีสองแถว หรือ 0 หากไม่มี
page-student-rows = แถวของนักเรียน เช่น 5-75
page-decimal = ทศนิยมเขียนแบบ
page-delimiter = เครื่องหมายคั่นคอลัมน์
page-encoding = การเข้ารหัสข้อความ
page-pivot = หนึ่งแถวต่อหนึ่งวิชา
page-pivot-hint = หากนักเรียนมีหนึ่งแถวต่อวิชา ให้ระบุสองคอลัมน์ เช่น วิชา=คะแนน

page-classes = ห้องเรียน เรียงจากคะแนนสูงสุด
page-class-number = ชื่อห้องที่ { $number }
page-new-class = ห้อง { $number }
page-seats = ที่นั่งหรือสัดส่วน
page-minimum = คะแนนขั้นต่ำ
page-sections = ห้องย่อย
page-the-rest = รับนักเรียนที่เหลือ
page-add-class = เพิ่มห้อง
page-classes-hint = พิมพ์ 40 สำหรับที่นั่ง หรือ 25% สำหรับสัดส่วน หากไม่ระบุที่นั่งและคะแนนขั้นต่ำ จะแบ่งเท่า ๆ กัน ห้องย่อยคือการแบ่งแบบคละคะแนน: พิมพ์ 3 หรือชื่อ เช่น ม.1/3, ม.1/4
page-unfinished-seats = จำนวนที่นั่งจะมีผลเมื่อกรอกครบทุกห้อง ยกเว้นห้องสุดท้าย
page-unfinished-minimums = คะแนนขั้นต่ำจะมีผลเมื่อกรอกครบทุกห้อง ยกเว้นห้องสุดท้าย หากไม่มีขั้นต่ำ ให้ใส่คะแนนที่แย่ที่สุดที่เป็นไปได้
page-saved-lines = ห้องเรียน คะแนนตัด และวิธีคิดคะแนนมาจาก { $name } หากจะกำหนดที่นี่ ให้นำไฟล์นั้นออก
page-before-moves = นี่คือผลตามเกณฑ์ ก่อนการย้ายของคุณ
page-part-number = คะแนนส่วนที่ { $number }
page-weight = น้ำหนัก
page-full-marks = คะแนนเต็ม
page-core = นับเสมอ
page-combine = คะแนนคือ
page-sum = ผลรวม
page-mean = ค่าเฉลี่ย
page-ties = คะแนนเท่ากัน
page-tie-breaks = เมื่อคะแนนเท่ากัน ให้พิจารณาตามลำดับนี้
page-who-wins = ฝ่ายที่ได้ก่อน
page-higher-wins = มากกว่าหรือหลังกว่าได้ก่อน
page-lower-wins = น้อยกว่าหรือก่อนกว่าได้ก่อน
page-higher-in = { $column }: มากกว่าได้ก่อน
page-lower-in = { $column }: น้อยกว่าได้ก่อน
page-still-tied = หากยังเท่ากันที่ที่นั่งสุดท้าย
page-ties-nearest = รับทั้งหมดหรือไม่รับ ให้ใกล้จำนวนที่นั่ง
page-ties-include = รับทั้งหมด
page-ties-exclude = ไม่รับเลย
page-ties-lottery = จับสลาก
page-seed = ตัวเลขหรือข้อความตั้งต้นของการจับสลาก
page-conditions = เงื่อนไขการได้ที่นั่ง
page-seat-needs = นักเรียนต้องผ่านทุกข้อ
page-every-class = ทุกห้องยกเว้นห้องสุดท้าย
page-comparison = การเปรียบเทียบ
page-conditions-hint = ผู้ที่ไม่ผ่านเงื่อนไขของห้องหนึ่งจะได้รับการพิจารณาในห้องถัดไป
page-choices = ลำดับที่นักเรียนเลือก
page-choice-columns = คอลัมน์ที่นักเรียนระบุห้อง เริ่มจากอันดับแรก
page-choices-first = พิจารณาอันดับแรกของทุกคนก่อนอันดับที่สอง
page-balance = ความสมดุลของห้องย่อย
page-balance-by = กระจายสิ่งเหล่านี้ให้เท่ากันในแต่ละห้องย่อยด้วย
page-scoring = เกรด วิชาที่ดีที่สุด และการขาดสอบ
page-best = นับเฉพาะวิชาที่ดีที่สุดจำนวนเท่านี้
page-round = ปัดเป็นทศนิยมกี่ตำแหน่ง
page-points = ค่าคะแนนของแต่ละเกรด
page-partial-totals = จัดห้องให้ผู้ที่ขาดสอบบางวิชา โดยใช้วิชาที่เหลือ
page-lower-is-better = คะแนนต่ำสุดคือดีที่สุด
page-absent-words = เครื่องหมายอื่นที่หมายถึงขาดสอบ
page-who = ผู้เข้าร่วม
page-where = ใช้เฉพาะแถวที่ตรงทุกเงื่อนไขนี้
page-by = จัดแยกแต่ละกลุ่ม เช่น แต่ละโรงเรียน
page-excluded = นักเรียนที่ไม่จัดห้อง
page-duplicates = หากรหัสเดียวมีหลายแถว
page-duplicates-error = หยุดและแจ้งให้ทราบ
page-duplicates-first = ใช้แถวแรก
page-duplicates-last = ใช้แถวสุดท้าย
page-duplicates-best = ใช้แถวที่ดีที่สุด
page-set-bad-rows-aside = แยกแถวที่ผิดพลาดออก แล้วทำต่อโดยไม่มีแถวเหล่านั้น
page-decisions = การตัดสินของโรงเรียนและห้องเดิม
page-fixed = คอลัมน์ที่โรงเรียนระบุห้องของนักเรียนไว้
page-margin = คงห้องเดิมเมื่อคะแนนต่างไม่เกิน
page-margin-hint = เว้นว่างเพื่อให้ทุกคนอยู่ห้องเดิม หรือใส่ 0 หลังการตรวจคะแนนใหม่
page-keep-hint = หากต้องการคงผลการจัดห้องเดิม ให้นำเข้าสมุดงานนั้นที่หน้า ไฟล์
page-other-options = การตั้งค่าอื่น

page-find = ค้นหาชื่อหรือรหัส
page-board-lead = เลือกนักเรียนเพื่อดูเหตุผล หรือลากไปยังห้องอื่น
page-board-needs-id = หากต้องการดูเหตุผลหรือย้ายนักเรียน ให้เลือกคอลัมน์รหัสที่หน้า ตารางคะแนน ก่อน
page-names-as-ids = ใช้ชื่อเป็นรหัส
page-nobody-found = ไม่พบนักเรียนคนนี้
page-show-more = แสดงเพิ่ม ({ $count })
page-move = ย้าย
page-move-to = ย้ายไป…
page-moves = การย้ายของคุณ
page-moved = คุณกำหนดเอง
page-moved-from = ย้ายจาก { $room }
page-undo-move = เลิกการย้ายนี้
page-others-may-move = ให้ย้ายคนอื่นได้ เพื่อคงขนาดห้อง
page-displaced = นักเรียนคนอื่นที่เปลี่ยนห้องเพราะการย้ายของคุณ: { $count }
page-print-letter = พิมพ์จดหมายฉบับนี้

page-print = พิมพ์
page-save = บันทึก
page-archive = เก็บงานของคุณไว้
page-archive-hint = ไฟล์เดียวรวมผลลัพธ์ ไฟล์ของคุณ เกณฑ์ และการย้าย นำมาวางบนหน้านี้เพื่อทำต่อ เมื่อปิดโปรแกรมแล้วจะไม่มีสิ่งอื่นเก็บไว้
page-save-archive = บันทึกทั้งหมด
page-title = หัวเรื่องของเอกสาร
page-order = ลำดับของรายชื่อและจดหมาย
page-order-input = ตามไฟล์
page-order-name = ตามชื่อ
page-order-rank = ตามคะแนน
page-more-on-lists = ตัวเลือกเพิ่มเติมของรายชื่อ
page-roster-by = แยกรายชื่อตาม
page-list-columns = แสดงคอลัมน์เหล่านี้แทนรหัสและชื่อ
page-rank = เพิ่มอันดับของนักเรียนในสมุดงานและไฟล์รายห้อง
page-no-lists = รายชื่อและจดหมายต้องมีคอลัมน์รหัสหรือชื่อ และมีนักเรียนไม่เกิน 100,000 คน
page-lists = รายชื่อแต่ละห้อง
page-lists-hint = ห้องละหนึ่งหน้า สำหรับติดประกาศ
page-letters = จดหมายถึงผู้ปกครอง
page-letters-hint = นักเรียนคนละหนึ่งหน้า พร้อมเหตุผล
page-report = รายงานสำหรับครู
page-report-hint = เกณฑ์ แผนภูมิ และนักเรียนที่อยู่ใกล้คะแนนตัด
page-draft-report = รายงานตามเกณฑ์อย่างเดียว
page-workbook = สมุดงาน
page-workbook-hint = ตารางของคุณพร้อมห้องของนักเรียน นำเข้าในภาคเรียนหน้าเพื่อคงห้องเดิม
page-lists-workbook = รายชื่อแต่ละห้องแบบสมุดงาน
page-lists-workbook-hint = ห้องละหนึ่งแผ่นงาน
page-rosters = ไฟล์รายห้อง
page-rosters-hint = ไฟล์ CSV ห้องละไฟล์ สำหรับโปรแกรมอื่น
page-summary = คะแนนตัดที่บันทึกไว้
page-summary-hint = นำเข้าไฟล์นี้ภายหลัง เพื่อใช้คะแนนตัดเดิมกับผู้สอบทีหลัง
page-bad-rows = แถวที่ผิดพลาด
page-bad-rows-hint = แถวที่แยกออก พร้อมข้อผิดพลาดของแต่ละแถว
