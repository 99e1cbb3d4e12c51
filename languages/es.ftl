# Spanish. A model translated this from en.ftl, and no native speaker has reviewed it.

language = es
decimal-mark = .
default-title = Asignación de clases

## Lists of things, and names

list-comma = { $first }, { $second }
list-and = { $first } y { $second }
labelled = { $label }: { $value }
blank = en blanco
none = no consta
nobody = nadie
students = { $count ->
    [1] 1 estudiante
   *[other] { $count } estudiantes
}
names-and-more = { $names } y { $count } más
student-number = n.º { $number }
students-with = { $students } con { $result }
score-range = de { $lowest } a { $highest }
no-tie-break = sin { $column }

## Headings

label-student = Estudiante
label-students = Estudiantes
label-result = Resultado
label-why = Motivo
label-rule = Criterios
label-group = Grupo
label-marks = Notas
label-total = Total
label-mean = Media
label-tie-break = Desempate
label-rank = Puesto
label-choices = Opciones
label-ticket = Boleto
label-class = Clase
label-section = Sección
label-section-sizes = Tamaño de las secciones
label-means = Medias
label-score = Puntuación
label-scores = Puntuaciones
label-share = Porcentaje
label-size = Tamaño
label-line = Corte
label-up-down = Subir / bajar
label-admits = { $best ->
    [lowest] Admite hasta
   *[highest] Admite desde
}
label-unplaced = Sin asignar
label-top = Primer puesto
label-runner-up = Segundo puesto
label-seats = Plazas
label-empty = Vacantes
label-closed-at = Cerró en
label-choice = Opción { $choice }
label-not-chosen = Sin elegirla
label-fixed = Decisión del centro
label-kept = Se mantiene
label-number = N.º

## The lists

lists-title = Listas de clase
lists-unplaced = sin asignar
reason = { $reason ->
    [absent] ausencia
    [incomplete] notas incompletas
    [excluded] exclusión
    [duplicate] registro repetido
    [no_split] grupo sin corte
    [unknown_group] grupo desconocido
    [no_seats] grupo sin plazas
    [ineligible] no cumple los requisitos
    [fixed] decisión del centro
   *[kept] se mantiene
}
reason-count = { $reason }: { $count }

## The rule

rule-score = La puntuación es { $parts }.
rule-score-mean = La puntuación es la media de { $parts }.
rule-score-best = La puntuación es la suma de las mejores notas de cada estudiante, { $count } en total, entre { $parts }.
rule-score-best-mean = La puntuación es la media de las mejores notas de cada estudiante, { $count } en total, entre { $parts }.
rule-weighted-mean = Esa media se divide entre la suma de los pesos de las notas que cuentan.
rule-core = Entre las mejores siempre se cuenta la nota de { $parts }.
rule-points = Las calificaciones valen estos puntos: { $grades }.
rule-out-of = Cada nota cuenta como porcentaje de su nota máxima: { $maxima }.
rule-round = { $mode ->
    [down] La puntuación se redondea hacia abajo a un múltiplo de { $step }.
    [even] La puntuación se redondea al múltiplo de { $step } más cercano, y las mitades a la cifra par.
   *[nearest] La puntuación se redondea al múltiplo de { $step } más cercano.
}
rule-order = { $best ->
    [lowest] La puntuación más baja va primero.
   *[highest] La puntuación más alta va primero.
}
rule-tie-break = { $wins ->
    [lower] A igual puntuación, gana el valor más bajo de { $column }.
    [earlier] A igual puntuación, gana la fecha más temprana de { $column }.
    [later] A igual puntuación, gana la fecha más tardía de { $column }.
   *[higher] A igual puntuación, gana el valor más alto de { $column }.
}
rule-next-tie-break = { $wins ->
    [lower] Si el empate persiste, gana el valor más bajo de { $column }.
    [earlier] Si el empate persiste, gana la fecha más temprana de { $column }.
    [later] Si el empate persiste, gana la fecha más tardía de { $column }.
   *[higher] Si el empate persiste, gana el valor más alto de { $column }.
}
rule-absent = Quien no tiene puntuación queda sin asignar, y nunca cuenta como 0.
rule-absent-best = Quien no tiene suficientes notas, o no tiene una de las que siempre cuentan, queda sin asignar. Una ausencia nunca cuenta como 0.
rule-absent-mean = Una prueba no realizada no entra en la media. Quien no tiene ninguna nota queda sin asignar.
rule-absent-zero = Una prueba no realizada que hace falta para la puntuación cuenta como 0. Quien no tiene ninguna nota queda sin asignar.
rule-groups = Cada estudiante compite solo con quienes coinciden en { $columns }.
rule-one-class = { $class } recibe a todos los que tienen puntuación.
rule-equal = { $classes } reciben partes iguales, por orden de resultado.
rule-sizes-from = Los tamaños de cada grupo son los de { $file }.
rule-sizes-otherwise = Un grupo que no figura allí tiene los tamaños siguientes.
rule-size-first = { $class } recibe a los mejores, con un cupo de { $size }.
rule-size-next = { $class } recibe a los siguientes, con un cupo de { $size }.
rule-size-chosen = { $class } recibe a quienes la eligen, con un cupo de { $size }.
rule-minimum = { $best ->
    [lowest] { $class } exige una puntuación de { $minimum } como máximo.
   *[highest] { $class } exige una puntuación de { $minimum } como mínimo.
}
rule-rest = { $class } recibe al resto.
rule-best-first = Por orden de resultado, cada estudiante obtiene la primera de sus opciones en la que queda plaza.
rule-choices-first = Todas las primeras opciones se resuelven, por orden de resultado, antes que las segundas, y así sucesivamente.
rule-saved = Los cortes se establecieron antes, y este resultado no los modificó.
rule-saved-in = Los cortes son los guardados en { $file }; estos estudiantes no los modificaron.
rule-drawn = Un corte que resulta de un cupo es la última puntuación admitida, y no una nota fijada de antemano.
rule-lottery = Un empate en el corte se resuelve por sorteo: gana el SHA-256 más bajo de "{ $seed }:ID".
rule-ties = { $policy ->
    [include] Los empatados nunca se separan: entran todos los que empatan por la última plaza.
    [exclude] Los empatados nunca se separan: si no hay plazas para todos, no entra ninguno.
   *[nearest] Los empatados nunca se separan: entran todos si así la clase queda más cerca de su cupo, y si no, no entra ninguno.
}
rule-class-ties = { $policy ->
    [include] En { $class }, los empatados nunca se separan: entran todos los que empatan por la última plaza.
    [exclude] En { $class }, los empatados nunca se separan: si no hay plazas para todos, no entra ninguno.
   *[nearest] En { $class }, los empatados nunca se separan: entran todos si así la clase queda más cerca de su cupo, y si no, no entra ninguno.
}
rule-filter = { $count ->
    [1] Una fila solo cuenta con esta condición: { $condition }. Queda fuera 1 fila.
   *[other] Una fila solo cuenta con esta condición: { $condition }. Quedan fuera { $count } filas.
}
rule-require = { $count ->
    [1] Todas las clases salvo { $class } tienen este requisito: { $condition }. 1 estudiante no lo cumple.
   *[other] Todas las clases salvo { $class } tienen este requisito: { $condition }. { $count } estudiantes no lo cumplen.
}
rule-class-require = { $count ->
    [1] { $class } tiene este requisito: { $condition }. 1 estudiante no lo cumple.
   *[other] { $class } tiene este requisito: { $condition }. { $count } estudiantes no lo cumplen.
}
rule-fixed = El centro asignó directamente a quienes tienen una clase en { $column }, y ocupan plaza.
rule-keep = Quienes tienen clase en { $file } la conservan, y los criterios se aplican a los demás.
rule-margin = Quien tiene clase en { $file } la conserva si su puntuación, con un margen de { $margin }, corresponde a esa clase.
rule-given = Quienes fueron asignados por el centro o conservaron su plaza cuentan para el cupo de la clase.
rule-sections = { $count ->
    [1] { $class } tiene 1 sección.
   *[other] { $class } tiene { $count } secciones, y ninguna está por encima de otra.
}
rule-smallest-section = Quien llega a una clase va a su sección más pequeña.
rule-balance = Los estudiantes se reparten entre las secciones según { $columns }, además de la puntuación.
condition = { $relation ->
    [is-not] { $column } no es { $value }
    [below] { $column } es menor que { $value }
    [at-most] { $column } es como máximo { $value }
    [at-least] { $column } es como mínimo { $value }
    [above] { $column } es mayor que { $value }
    [before] { $column } es anterior a { $value }
    [no-later] { $column } no es posterior a { $value }
    [no-earlier] { $column } no es anterior a { $value }
    [after] { $column } es posterior a { $value }
   *[is] { $column } es { $value }
}
condition-withheld = { $column } tiene un valor indicado por el centro

## A letter

letter-student = Estudiante { $id }
letter-placed = Clase asignada: { $class }
letter-unplaced = Sin clase asignada
letter-rank = { $rank } de { $count }
letter-rank-shared = { $rank } de { $count }, compartido entre { $tied }
letter-rank-saved = Entre quienes se asignaron con cortes establecidos antes
mark-worth = equivale a { $points }
mark-out-of = sobre { $maximum }
mark-weight = con peso × { $weight }
mark-zero = no realizada y cuenta como 0
mark-missed = no realizada y no cuenta
mark-dropped = no está entre las mejores y no cuenta
why-fixed = El centro decidió directamente esta asignación.
why-kept = Se mantuvo la asignación anterior.
why-minimum = { $best ->
    [lowest] { $class } exige una puntuación de { $line } como máximo, una nota fijada de antemano.
   *[highest] { $class } exige una puntuación de { $line } como mínimo, una nota fijada de antemano.
}
why-line = { $best ->
    [lowest] El corte de { $class } fue { $line }: la puntuación más alta que obtuvo plaza, y no una nota fijada de antemano.
   *[highest] El corte de { $class } fue { $line }: la puntuación más baja que obtuvo plaza, y no una nota fijada de antemano.
}
why-line-at-choice = { $best ->
    [lowest] { $class } se llenó en esta opción. Su corte fue { $line }: la puntuación más alta que obtuvo plaza en esta opción, y no una nota fijada de antemano.
   *[highest] { $class } se llenó en esta opción. Su corte fue { $line }: la puntuación más baja que obtuvo plaza en esta opción, y no una nota fijada de antemano.
}
why-score = { $side ->
    [below] La puntuación obtenida, { $score }, está por debajo.
    [above] La puntuación obtenida, { $score }, está por encima.
   *[on] La puntuación obtenida, { $score }, es exactamente esa.
}
why-lines-move = El corte varía con los resultados, así que no indica qué puntuación habría bastado.
why-tie-break = { $verdict ->
    [won] Decidió el desempate por { $column }, que fue favorable.
    [missing] Decidió el desempate por { $column }, y ese dato no consta en el registro.
   *[lost] Decidió el desempate por { $column }, que fue desfavorable.
}
why-tie-in = Varios estudiantes competían por las últimas plazas con este mismo resultado. Los empatados nunca se separan, y entraron todos.
why-tie-out = Varios estudiantes competían por las últimas plazas con este mismo resultado, y no había plazas para todos. Los empatados nunca se separan, y no entró ninguno.
why-draw = { $verdict ->
    [won] Decidió un sorteo entre los { $count } que competían por una plaza con este resultado, y se pasó el corte hasta el puesto { $winners }. Este boleto quedó en el puesto { $position }, y ganó.
   *[lost] Decidió un sorteo entre los { $count } que competían por una plaza con este resultado, y se pasó el corte hasta el puesto { $winners }. Este boleto quedó en el puesto { $position }, y perdió.
}
why-draw-line = { $verdict ->
    [won] En este corte decidió un sorteo. Frente al último boleto admitido, este ganó.
   *[lost] En este corte decidió un sorteo. Frente al último boleto admitido, este perdió.
}
why-no-seat = Los cupos fijados por el centro no dejaron ninguna plaza en { $class }.
why-seats-taken = Las plazas de { $class } fueron para estudiantes asignados por el centro o que conservaron su plaza.
why-nobody-tie = Nadie obtuvo plaza en { $class }. Los primeros candidatos tenían el mismo resultado, no había plazas para todos, y los empatados nunca se separan.
why-nobody-saved = Nadie obtuvo plaza en { $class } cuando se establecieron los cortes, así que no tiene un corte que un resultado posterior pueda alcanzar.
why-seat-left = Quedaba plaza en { $class }.
why-rest = { $class } recibe a todos los que tienen puntuación y no tienen plaza en otra clase.
why-choice = La opción { $choice } era { $class }.
why-filled-earlier = { $class } se llenó con estudiantes que la tenían como una opción anterior.
why-no-choice = { $class } recibe a quienes no obtuvieron ninguna de sus opciones.
why-filter = Esta asignación tiene una condición: { $condition }. El dato registrado ({ $value }) no la cumple.
why-require = Sea cual sea la puntuación, todas las clases salvo { $class } tienen un requisito: { $condition }. El dato registrado ({ $value }) no lo cumple.
why-class-require = { $class } tiene un requisito: { $condition }. El dato registrado ({ $value }) no lo cumple.
why-absent = No consta ninguna nota, así que no hay puntuación. La ausencia no se contó como 0.
why-incomplete = Falta una nota, así que no hay puntuación. La ausencia no se contó como 0.
why-excluded = El centro no incluyó a este estudiante en esta asignación.
why-no-split = No se pudo establecer un corte en este grupo, que no tiene dos resultados distintos.
why-unknown-group = Los cortes se establecieron antes, y no había ninguno para este grupo.
why-group-has-no-seats = No se fijaron plazas para este grupo.
why-rejected = El registro tiene un error, y se apartó hasta que se corrija.
why-not-student = Se consideró que esta fila no es un estudiante, sino otra cosa, como un total.
why-supersedes = Hay más de un registro de este estudiante, y este es el que cuenta.
why-other-rejected = Otro registro de este estudiante tiene un error, y se apartó hasta que se corrija.

## The report

report-counts = { $count ->
    [1] 1 estudiante, { $placed } con clase
   *[other] { $count } estudiantes, { $placed } con clase
}
report-group-counts = { $groups ->
    [1] { $count } en 1 grupo, { $placed } con clase
   *[other] { $count } estudiantes en { $groups } grupos, { $placed } con clase
}
report-files = { $count } archivos
report-warnings = Revise esto primero
report-rule = Los criterios
report-groups = Los grupos
report-up-down = «Subir / bajar» es el tamaño de la clase si su corte pasara a la puntuación siguiente, hacia arriba o hacia abajo.
report-no-line = No se puede establecer un corte.
report-more-groups = Grupos que no figuran aquí: { $count }. El resumen JSON los tiene todos.
report-all-groups = Todos los grupos juntos
report-lines-differ = Cada grupo tiene sus propios cortes, así que una misma puntuación puede llevar a clases distintas.
report-classes = Las clases
report-at-line = En el corte de { $class }
report-line = El corte: { $line }
report-line-up = { $count ->
    [1] Subir el corte un paso dejaría fuera a 1 estudiante: { $sizes }.
   *[other] Subir el corte un paso dejaría fuera a { $count } estudiantes: { $sizes }.
}
report-line-down = { $count ->
    [1] Bajar el corte un paso admitiría a 1 estudiante: { $sizes }.
   *[other] Bajar el corte un paso admitiría a { $count } estudiantes: { $sizes }.
}
report-choices = Las opciones
report-sections = Las secciones
report-given = Asignados por el centro, o que conservan su plaza
report-draw = El sorteo
report-tickets = Un boleto es el SHA-256 de la semilla, dos puntos y el ID. Ganan los más bajos. Este comando comprueba uno:
report-more-tickets = Boletos más altos que no figuran aquí: { $count }. El resumen JSON tiene el último que ganó.
report-accounts = Recuento de todas las filas
report-notes = Avisos
report-reproduce = Para reproducir este resultado
report-joined = Archivo unido
report-version = Con la versión { $version }:
account-not-students = No son estudiantes, como un total
account-rejected = Rechazadas por errores
account-filtered = Fuera por una condición
account-all = Total
cutoff-by-lot = { $line }, por sorteo
cutoff-at-choice = { $line } como opción { $choice }
cutoff-full = no quedan plazas
cutoff-open = quedan plazas
cutoff-rest = el resto
given-in = { $count } en { $class }
many-values = { $count } valores, como máximo { $most } de cada uno
chart-line = { $best ->
    [lowest] { $class } hasta { $line }
   *[highest] { $class } desde { $line }
}
chart-scores = Estudiantes con cada puntuación
chart-steps = Estudiantes por puntuación, en tramos de { $step }
input-format = { $format ->
    [csv] CSV
    [parquet] Parquet
    [frame] tabla en memoria
    [html] página web
   *[workbook] libro de cálculo
}
input-sheet = hoja { $sheet }
input-delimiter = { $delimiter ->
    [comma] comas
    [semicolon] punto y coma
    [tab] tabuladores
    [space] espacios
   *[other] separador { $delimiter }
}
input-decimal-comma = coma decimal
input-no-header = sin encabezado
input-header-line = encabezado en la línea { $number }
input-header-row = encabezado en la fila { $number }
input-more-files = { $count ->
    [1] y 1 archivo más
   *[other] y { $count } archivos más
}
input-more-sheets = { $count ->
    [1] y 1 hoja más
   *[other] y { $count } hojas más
}
