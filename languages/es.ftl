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
rule-margin-of-earlier = Quien ya tenía clase la conserva si su puntuación, con un margen de { $margin }, corresponde a esa clase.
rule-given = Quienes fueron asignados por el centro o conservaron su plaza cuentan para el cupo de la clase.
rule-some-kept = Algunos estudiantes conservaron su plaza anterior.
rule-amended = Después, el centro cambió de clase a algunos estudiantes. Eso no modificó ningún corte ni la plaza de nadie más.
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
why-line-before-margin = El corte de { $class } fue { $line }. Se trazó con todos los resultados, antes de que nadie conservara su plaza anterior.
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

## The page of `cutline ui`

page-language-name = Español
page-language = Idioma
page-tab-files = Archivos
page-tab-sheet = Hoja
page-tab-rule = Regla
page-tab-classes = Clases
page-tab-print = Imprimir y guardar
page-next = Siguiente: { $step }
page-status = Con clase: { $placed } · Sin clase: { $unplaced }
page-working = Trabajando…
page-undo = Deshacer
page-quit = Salir
page-quit-question = ¿Salir y borrar las copias de sus archivos que tiene el programa? Para seguir más tarde, elija antes Guardar todo, en Imprimir y guardar.
page-stopped = El programa se ha detenido
page-stopped-hint = Puede cerrar esta página. Para seguir, abra cutline de nuevo y traiga el archivo que guardó.
page-add = Añadir
page-apply = Aplicar
page-close = Cerrar
page-remove = Quitar { $name }
page-column = Columna
page-choose-column = Elija una columna…
page-value = Valor
page-in-use = en uso
page-error = No se puede seguir
page-warning = Revise esto
page-note = Nota
page-notes = Observaciones: { $count }
page-show-row = Ver la fila { $line }
page-which-score = ¿Qué columna es la nota? Después podrá sumarle otras.
page-which-id = ¿Qué columna identifica a los estudiantes?
page-which-sheet = ¿En qué hoja están los estudiantes?
page-all-sheets = Todas juntas
page-no-result = Aún no hay clases. Aparecerán cuando se resuelva el problema de arriba.

page-files-heading = De las notas a las clases
page-files-lead = Traiga la lista de estudiantes con sus notas. Puede añadir archivos del profesorado, la asignación anterior, una regla guardada o un trabajo que guardó aquí.
page-drop = Suelte los archivos aquí
page-pick = Elegir archivos
page-sample = Probar con un centro inventado
page-formats = Excel, OpenDocument, CSV o Parquet, tal como estén
page-private = Nada sale de este equipo, y sus archivos nunca se modifican.
page-file = Archivo
page-file-role = Qué contiene
page-role-of = Qué contiene { $name }
page-role-input = Estudiantes que asignar
page-role-join = Más notas o columnas, unidas por ID
page-role-keep = Una asignación anterior, que se conserva
page-role-sizes-from = Las plazas de cada grupo
page-role-cutoffs-from = Líneas de corte anteriores
page-role-lang = La redacción propia del centro
page-role-unused = No se usa
page-awaited = La regla necesita este archivo. Tráigalo también, o quítelo.
page-bring-awaited = La regla también necesita estos archivos: { $names }
page-no-cohort = Traiga el archivo de los estudiantes que hay que asignar.
page-too-large = { $name } es demasiado grande. La página admite archivos de hasta { $size } MiB.
page-unreadable = No se puede leer { $name }. Si es una carpeta, traiga los archivos que contiene.
page-start-over = Empezar de nuevo sin archivos
page-keep-places = Mantener a todos donde están
page-keep-places-hint = Hágalo cuando las clases estén publicadas, antes de traer una lista o notas nuevas.
page-replace-question = El trabajo de este archivo sustituye al que hay ahora. ¿Continuar?
page-lost-corrections = Los archivos o las hojas de los alumnos han cambiado, así que sus correcciones de filas ya no valen. Revise la hoja de nuevo.

page-sheet-lead = Revise el ID, el nombre y la nota sobre las columnas, y cómo se leyó cada fila.
page-read-sheet = Leer esta hoja
page-row = Fila
page-read-as = Leída como
page-row-is = Qué es la fila { $line }
page-use-of = Uso de la columna { $column }
page-column-id = ID
page-column-name = Nombre
page-row-header = Encabezado
page-row-student = Estudiante
page-row-unplaced = Estudiante sin clase
page-row-filtered = Fuera por una condición
page-row-set-aside = No es estudiante
page-row-doubtful = Dudosa
page-row-bad = Fila errónea
page-is-student = Es un estudiante
page-is-no-student = No es un estudiante
page-is-absent = Ausente: dejar sin clase
page-is-header = Es el encabezado
page-is-no-header = No hay encabezado
page-only-remarks = Solo filas inusuales
page-more-columns = Hay más columnas que no se muestran.
page-earlier = Anteriores
page-later = Siguientes
page-rows-shown = { $first }–{ $last } de { $count }
page-layout = Cómo se lee el archivo
page-detected = Automático
page-header-row = La fila del encabezado
page-header-row-hint = Escriba 2-3 si ocupa dos filas, o 0 si no hay.
page-student-rows = Las filas de estudiantes, como 5-75
page-decimal = Los decimales se escriben
page-delimiter = El signo entre columnas
page-encoding = La codificación del texto
page-pivot = Una fila por asignatura
page-pivot-hint = Si cada estudiante tiene una fila por asignatura, nombre las dos columnas, como en asignatura=nota.

page-classes = Clases, de mayor a menor nivel
page-class-number = Nombre de la clase { $number }
page-new-class = Clase { $number }
page-seats = Plazas o parte
page-minimum = Nota mínima
page-sections = Secciones
page-the-rest = recibe al resto
page-add-class = Añadir una clase
page-classes-hint = Escriba 40 para plazas o 25% para una parte. Sin plazas ni mínimos, las partes son iguales. Las secciones dividen una clase por igual: escriba 3, o nombres como 7C, 7D.
page-unfinished-seats = Las plazas cuentan cuando las tienen todas las clases menos la última.
page-unfinished-minimums = Los mínimos cuentan cuando los tienen todas las clases menos la última. Si no hay mínimo, escriba la peor nota posible.
page-saved-lines = Las clases, sus líneas y el cálculo de la nota vienen de { $name }. Quite ese archivo para fijarlos aquí.
page-before-moves = Esto es lo que da la regla antes de sus cambios.
page-part-number = Parte { $number } de la nota
page-weight = Peso
page-full-marks = Sobre
page-core = Cuenta siempre
page-combine = La nota es
page-sum = su suma
page-mean = su media
page-ties = Empates
page-tie-breaks = Entre notas iguales, por este orden
page-who-wins = Quién gana
page-higher-wins = gana el mayor o posterior
page-lower-wins = gana el menor o anterior
page-higher-in = { $column }: gana el mayor
page-lower-in = { $column }: gana el menor
page-still-tied = Si siguen empatados por la última plaza
page-ties-nearest = Todos o ninguno, según las plazas
page-ties-include = Admitirlos a todos
page-ties-exclude = No admitir a ninguno
page-ties-lottery = Por sorteo
page-seed = El número o texto que inicia el sorteo
page-conditions = Condiciones para una plaza
page-seat-needs = Hay que cumplirlas todas
page-every-class = Todas menos la última
page-comparison = Comparación
page-conditions-hint = Quien no cumple la condición de una clase pasa a la siguiente.
page-choices = Preferencias de los estudiantes
page-choice-columns = Las columnas en que eligen clase, empezando por la primera opción
page-choices-first = Resolver todas las primeras opciones antes que las segundas
page-balance = Equilibrio de las secciones
page-balance-by = Repartir también por igual entre las secciones
page-scoring = Letras, mejores asignaturas y ausencias
page-best = Contar solo este número de mejores partes
page-round = Redondear a este número de decimales
page-points = Cuánto vale cada letra
page-partial-totals = Asignar a quien faltó a un examen, con los demás
page-lower-is-better = La nota más baja es la mejor
page-absent-words = Otras marcas que significan ausente
page-who = Quién participa
page-where = Tomar solo las filas que cumplen todo esto
page-by = Asignar cada grupo por separado, como cada centro
page-excluded = Estudiantes que quedan sin clase
page-duplicates = Si un ID tiene varias filas
page-duplicates-error = Parar y avisarme
page-duplicates-first = Cuenta la primera
page-duplicates-last = Cuenta la última
page-duplicates-best = Cuenta la mejor
page-set-bad-rows-aside = Apartar las filas erróneas y seguir sin ellas
page-decisions = Decisiones y plazas anteriores
page-fixed = Columnas en que el centro ha fijado la clase de un estudiante
page-margin = Conservar la plaza anterior solo con este margen
page-margin-hint = Déjelo vacío para que nadie cambie. Escriba 0 tras una revisión de notas.
page-keep-hint = Para conservar una asignación anterior, traiga su libro en Archivos.
page-other-options = Otros ajustes

page-find = Buscar un nombre o un ID
page-board-lead = Elija un estudiante para ver por qué está ahí, o arrástrelo a otra clase.
page-board-needs-id = Para explicar o mover a un estudiante, elija antes la columna de ID en Hoja.
page-names-as-ids = Usar los nombres como ID
page-nobody-found = No hay ningún estudiante así.
page-show-more = Ver más ({ $count })
page-move = Mover
page-move-to = Mover a…
page-moves = Sus cambios
page-moved = asignación manual
page-moved-from = viene de { $room }
page-undo-move = Deshacer este cambio
page-others-may-move = Mover a otros para mantener los tamaños
page-displaced = Otros estudiantes que han cambiado de sitio por sus cambios: { $count }
page-print-letter = Imprimir esta carta

page-print = Imprimir
page-save = Guardar
page-archive = Conserve su trabajo
page-archive-hint = Un solo archivo reúne los resultados, sus archivos, la regla y los cambios. Suéltelo en esta página para seguir desde aquí. Al cerrar el programa no se conserva nada más.
page-save-archive = Guardar todo
page-title = Título de las páginas impresas
page-order = Orden de listas y cartas
page-order-input = Como en el archivo
page-order-name = Por nombre
page-order-rank = Por nota
page-more-on-lists = Más sobre las listas
page-roster-by = Listas separadas por
page-list-columns = Mostrar estas columnas, en lugar del ID y el nombre
page-rank = Añadir el puesto de cada estudiante al libro y a los listados
page-no-lists = Las listas y las cartas necesitan una columna de ID o de nombre, y 100 000 estudiantes como máximo.
page-lists = Listas de clase
page-lists-hint = Una página por clase, para el tablón
page-letters = Cartas a las familias
page-letters-hint = Una página por estudiante, con los motivos
page-report = Informe para el profesorado
page-report-hint = La regla, el gráfico y los estudiantes junto a cada línea
page-draft-report = Informe de la regla sola
page-workbook = Libro de cálculo
page-workbook-hint = Su hoja con la clase de cada estudiante. Tráigala el próximo periodo para conservar estas plazas.
page-lists-workbook = Listas de clase en un libro
page-lists-workbook-hint = Una hoja por clase
page-rosters = Listados
page-rosters-hint = Un archivo CSV por clase, para otros programas
page-summary = Líneas guardadas
page-summary-hint = Traiga este archivo más tarde para aplicar las mismas líneas a quien se examine después
page-bad-rows = Filas erróneas
page-bad-rows-hint = Las filas apartadas, cada una con su error
