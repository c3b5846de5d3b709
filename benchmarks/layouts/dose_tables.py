"""Known dose-response data, written in the layouts that labs keep, under headings chosen to mislead."""

import math
import statistics
from dataclasses import dataclass, field

# For each language: dose, measurement, replicate, group, mean, SD, SEM, subjects, dead, alive.
_KEYS = ("dose", "value", "rep", "group", "mean", "sd", "sem", "n", "dead", "alive")
_ENGLISH = [
    "Conc (nM)|Response|Rep|Compound|Mean|SD|SEM|n|dead|alive",
    "dose|Viability (%)|Replicate|Treatment|Average|St dev|SE|Total|Responders|Non-responders",
    "Concentration|OD570|Well|Cell line|mean|sd|sem|N|Affected|Unaffected",
    "Dose (mg/kg)|Root length|Run|Strain|Avg|Std. Dev.|Std. error|Treated|Killed|Survivors",
    "Cu (mg/L)|Signal|Trial|Condition|Mean|s.d.|s.e.m.|No. exposed|Immobile|Swimming",
]
_OTHERS = [
    "Konzentration|Messwert|Wdh|Stamm|Mittelwert|Stabw|Standardfehler|Anzahl|Tote|Lebende",
    "Dose|Croissance|Essai|Souche|Moyenne|Écart-type|Erreur type|Effectif|Morts|Vivants",
    "Dosis|Crecimiento|Réplica|Cepa|Media|DE|EE|Total|Muertos|Vivos",
    "Доза|Отклик|Повтор|Штамм|Среднее|СО|Ошибка|Всего|Погибло|Выжило",
    "浓度|吸光度|重复|药物|平均值|标准差|标准误|总数|死亡数|存活数",
]
_GROUP_NAMES = [
    ("Vehicle", "Antagonist high dose", "Antagonist low dose"),
    ("Control", "Treated", "Pretreated"),
    ("Drug 1", "Drug 2", "Drug 3"),
    ("Total extract", "Fraction A", "Mean field"),
    ("Responders", "Non-responders", "Survivors"),
    ("Wild type", "Dead-end mutant", "N mutant"),
    ("24 h", "48 h", "72 h"),
    ("male", "female", "juvenile"),
    ("SD rats", "Wistar rats", "Lewis rats"),
    ("Live vaccine", "Killed vaccine", "Placebo"),
    ("Sensible", "Résistante", "Témoin"),
]
_MISLEADING_GROUP_HEADINGS = ("Batch", "Plate", "Notes", "Sample ID", "Dose form", "Response type")


@dataclass
class Column:
    name: str
    cells: list
    role: str = "unused"
    title: str = ""  # the heading above its own, in a header of two rows


@dataclass
class Written:
    """A file and the truth about it. A point is a dose, n, the responses and any SD."""

    curves: list[list[tuple]]
    columns: list[Column]
    answers: dict[str, str]  # the true value of each setting that a reader may ask for
    foreign_rows: list[int] = field(default_factory=list)  # those that belong to no curve, counted from 0
    text: str = ""
    first_row: int = 0  # the number in the file of the first row of data


class Experiment:
    def __init__(self, rng):
        self.rng = rng
        headings = rng.choice(_ENGLISH if rng.random() < 0.7 else _OTHERS)
        self.words = dict(zip(_KEYS, headings.split("|"), strict=True))
        self.names = rng.choice(_GROUP_NAMES)[: rng.choice([1, 2, 2, 3])]
        first, step, count = rng.choice([0.01, 0.1, 1, 5]), rng.choice([2, 3, 4]), rng.randint(5, 9)
        self.doses = [0] * (rng.random() < 0.6) + [round(first * step**k, 2) for k in range(count)]
        middle, ratio = first * step ** ((count - 1) / 2), rng.uniform(2, 6)
        self.ed50s = [middle * ratio ** (g - (len(self.names) - 1) / 2) for g in range(len(self.names))]
        self.slope, self.replicates = rng.uniform(0.8, 2), rng.randint(2, 4)

    def effect(self, group, dose):
        return dose**self.slope / (dose**self.slope + self.ed50s[group] ** self.slope)

    def measurements(self):
        """By group, dose and replicate. In half the experiments, the scatter grows with the mean."""
        rng = self.rng
        top, places = rng.choice([(100, 1), (1.5, 2), (5000, 0), (100, 0)])
        noise, grows, falls = rng.uniform(0.02, 0.06), rng.random() < 0.5, rng.random() < 0.6

        def value(group, dose):
            mean = 0.05 + 0.95 * abs(falls - self.effect(group, dose))
            return round(top * rng.gauss(mean, noise * (0.3 + mean if grows else 1)), places or None)

        groups, replicates = range(len(self.names)), range(self.replicates)
        return [[[value(g, dose) for _ in replicates] for dose in self.doses] for g in groups]

    def dead(self, group, dose, n):
        return sum(self.rng.random() < self.effect(group, dose) for _ in range(n))

    def points(self, values):
        return [[(d, 1, y) for d, ys in zip(self.doses, each, strict=True) for y in ys] for each in values]

    def dose_column(self):
        return Column(self.words["dose"], list(self.doses), "dose")

    def long_form(self, rows, *value_columns):
        """`rows` has a group, a dose and a replicate's number for each row. The columns come in any order."""
        rng = self.rng
        groups, doses, replicates = zip(*rows, strict=True)
        columns = [Column(self.words["dose"], list(doses), "dose"), *value_columns]
        if len(self.names) > 1:
            heading = self.words["group"] if rng.random() < 0.8 else rng.choice(_MISLEADING_GROUP_HEADINGS)
            columns.insert(0, Column(heading, [self.names[g] for g in groups], "group"))
        extras = [
            Column("No.", list(range(1, len(rows) + 1))),
            Column("Temp", [round(rng.gauss(21, 0.5), 1) for _ in rows]),
            Column("Comment", [rng.choice(["", "", "", "", "checked"]) for _ in rows]),
            Column("Operator", ["AB"] * len(rows)),
        ]
        columns += [extra for extra in extras if rng.random() < 0.15]
        if max(replicates) and rng.random() < 0.5:
            columns.insert(1, Column(self.words["rep"], [r + 1 for r in replicates]))
        if rng.random() < 0.3:
            rng.shuffle(columns)
        return columns

    def trials(self, replicates):
        return [(g, d, r) for g in range(len(self.names)) for d in self.doses for r in range(replicates)]

    def headed(self, columns, name):
        """One group's columns under its name: in a row above, or else within each heading."""
        for k, column in enumerate(columns if len(self.names) > 1 else []):
            if self.slope > 1.3:  # a coin that falls the same way for every group
                column.title = "" if k else name
            else:
                column.name = f"{name} {column.name}"
        return columns


def measured_long(lab):
    values = lab.measurements()
    cells = [y for group in values for ys in group for y in ys]
    columns = lab.long_form(lab.trials(lab.replicates), Column(lab.words["value"], cells, "responses"))
    return lab.points(values), columns, {"responses_are": "measurements"}


def with_foreign_rows(lab):
    """Blank wells, or counts from time 0, at dose 0 beside the controls."""
    lab.names, lab.doses = lab.names[:1], sorted({0, *lab.doses})
    values = lab.measurements()
    cells, rows = [y for ys in values[0] for y in ys], lab.trials(lab.replicates)
    far = values[0][-1]
    heading, odd, control, treated = lab.rng.choice(
        [
            (lab.words["group"], "Blank", "DMSO", "KX-1"),
            ("Type", "Leerwert", "Probe", "Probe"),
            ("t", 0, 72, 72),
        ]
    )
    label = Column(heading, [odd] * len(far) + [treated if dose else control for _, dose, _ in rows])
    rows = [(0, 0, r) for r in range(len(far))] + rows
    columns = lab.long_form(rows, label, Column(lab.words["value"], far + cells, "responses"))
    return lab.points(values), columns, {"responses_are": "measurements"}, list(range(len(far)))


def replicates_side_by_side(lab):
    rng, values, columns = lab.rng, lab.measurements(), [lab.dose_column()]
    style = rng.choice(["merged", "repeated", "numbered", "numbered"])
    has_summaries = style == "numbered" and rng.random() < 0.4
    for name, group in zip(lab.names, values, strict=True):
        name = name if len(lab.names) > 1 else lab.words["value"]
        if lab.replicates > 2 and rng.random() < 0.3:  # one well was lost, or a whole replicate
            lost = rng.randrange(lab.replicates - 1)
            for ys in group if rng.random() < 0.3 else [rng.choice(group)]:
                ys[lost] = ""
        own = [
            Column({"merged": "" if r else name, "repeated": name}.get(style, f"{lab.words['rep']} {r + 1}"),
                   [ys[r] for ys in group], "responses")
            for r in range(lab.replicates)
        ]  # fmt: skip
        for ys in group:
            ys[:] = [y for y in ys if y != ""]
        if has_summaries:
            own.append(Column(lab.words["mean"], [round(statistics.mean(ys), 2) for ys in group]))
            own.append(Column(lab.words["sd"], [round(statistics.stdev(ys), 2) for ys in group]))
        columns += lab.headed(own, name) if style == "numbered" else own
    side = "headings" if len(lab.names) > 1 else "replicates"
    return lab.points(values), columns, {"responses_are": "measurements", "side_by_side": side}


def a_column_for_each_group(lab):
    lab.replicates = 1
    values = lab.measurements()
    columns = [
        Column(name, [y for (y,) in group], "responses")
        for name, group in zip(lab.names, values, strict=True)
    ]
    answers = {"responses_are": "measurements", "side_by_side": "groups"}
    return lab.points(values), [lab.dose_column(), *columns], answers


def means(lab):
    spread, n = lab.rng.choice(["sd", "sem"]), lab.replicates
    scale = math.sqrt(n) if spread == "sem" else 1
    groups = [
        [(round(statistics.mean(ys), 2), round(statistics.stdev(ys) / scale, 4)) for ys in group]
        for group in lab.measurements()
    ]
    curves = [[(d, n, m, s * scale) for d, (m, s) in zip(lab.doses, each, strict=True)] for each in groups]

    def three(pairs):
        return [
            Column(lab.words["mean"], [mean for mean, _ in pairs], "responses"),
            Column(lab.words[spread], [sd for _, sd in pairs], spread),
            Column("n", [n] * len(pairs), "n"),
        ]

    if lab.rng.random() < 0.5:
        columns = lab.long_form(lab.trials(1), *three([pair for pairs in groups for pair in pairs]))
    else:
        blocks = [lab.headed(three(pairs), name) for name, pairs in zip(lab.names, groups, strict=True)]
        columns = [lab.dose_column(), *(column for block in blocks for column in block)]
    return curves, columns, {"responses_are": "measurements", "side_by_side": "groups"}


def doses_across(lab):
    values, replicates = lab.measurements(), range(lab.replicates)
    if len(lab.names) > 1:
        labels = [Column(lab.words["group"], [name for name in lab.names for _ in replicates], "group")]
    else:
        labels = []
    if not labels or lab.rng.random() < 0.5:
        labels.append(Column(lab.words["rep"], [r + 1 for _ in lab.names for r in replicates], "group"))
    columns = [
        Column(dose, [y for group in values for y in group[k]], "responses")
        for k, dose in enumerate(lab.doses)
    ]
    side = "headings" if len(lab.names) > 1 else "replicates"
    answers = {"responses_are": "measurements", "side_by_side": side, "doses_run": "across"}
    return lab.points(values), labels + columns, answers


def _count_columns(lab, form, n, dead):
    words, pairs = lab.words, list(zip(n, dead, strict=True))
    total, responses = Column(words["n"], n, "n"), Column(words["dead"], dead, "responses")
    alive = [m - k for m, k in pairs]
    return {
        "total": [total, responses],
        "alive": [responses, Column(words["alive"], alive, "non-responders")],
        "both": [total, responses, Column(words["alive"], alive)],
        "percent": [
            total,
            Column(f"% {words['dead']}", [round(100 * k / m, 1) for m, k in pairs], "responses"),
        ],
        "slash": [Column(f"{words['dead']}/{words['n']}", [f"{k}/{m}" for m, k in pairs], "responses")],
    }[form]


def _counts(lab, rows, form):
    size, slack = lab.rng.choice([10, 20, 50]), lab.rng.choice([0, 0, 2])
    n = [size - lab.rng.randint(0, slack) for _ in rows]
    dead = [lab.dead(g, dose, m) for (g, dose, _), m in zip(rows, n, strict=True)]
    curves = [[] for _ in lab.names]
    for (g, dose, _), m, k in zip(rows, n, dead, strict=True):
        curves[g].append((dose, m, k))
    answers = {
        "responses_are": "percent" if form == "percent" else "counts",
        "n_counts": "non-responders" if form == "alive" else "subjects",
        "side_by_side": "groups",
    }
    return curves, n, dead, answers


def counts_long(lab):
    form = lab.rng.choice(["total", "total", "alive", "both", "percent", "slash"])
    rows = lab.trials(lab.rng.choice([1, lab.replicates]))
    curves, n, dead, answers = _counts(lab, rows, form)
    return curves, lab.long_form(rows, *_count_columns(lab, form, n, dead)), answers


def counts_side_by_side(lab):
    form = lab.rng.choice(["total", "total", "alive"])
    curves, _, _, answers = _counts(lab, lab.trials(1), form)
    columns = [lab.dose_column()]
    for name, points in zip(lab.names, curves, strict=True):
        _, n, dead = map(list, zip(*points, strict=True))
        columns += lab.headed(_count_columns(lab, form, n, dead), name)
    return curves, columns, answers


def one_row_a_subject(lab):
    rows = lab.trials(lab.rng.randint(4, 10))
    curves, dead = [[] for _ in lab.names], [lab.dead(g, dose, 1) for g, dose, _ in rows]
    for (g, dose, _), k in zip(rows, dead, strict=True):
        curves[g].append((dose, 1, k))
    spelling = lab.rng.choice([("0", "1"), ("no", "yes"), ("alive", "dead"), ("нет", "да")])
    outcome = Column(lab.words["dead"], [spelling[k] for k in dead], "responses")
    return curves, lab.long_form(rows, outcome), {"responses_are": "outcomes", "counted": spelling[1]}


LAYOUTS = [
    measured_long,
    measured_long,
    with_foreign_rows,
    replicates_side_by_side,
    replicates_side_by_side,
    replicates_side_by_side,
    a_column_for_each_group,
    means,
    means,
    doses_across,
    counts_long,
    counts_long,
    counts_long,
    counts_side_by_side,
    one_row_a_subject,
]


def write(rng):
    written = Written(*rng.choice(LAYOUTS)(Experiment(rng)))
    columns = written.columns
    header = [[column.name for column in columns]]
    if any(column.title for column in columns):
        header.insert(0, [column.title for column in columns])
        if rng.random() < 0.5:  # the dose's heading is merged down both rows
            header[0][0], header[1][0] = header[1][0], ""
    above = [["Dose response, second run"], []] if rng.random() < 0.2 else []
    delimiter = rng.choice(",;\t")
    written.answers["codes"] = "numbers"  # a measurement may come out as -99
    written.answers["decimal"] = "comma" if delimiter == ";" else "point"
    written.first_row = len(above) + len(header) + 1

    def cell(value):
        if isinstance(value, str):
            return f'"{value}"' if delimiter in value else value
        return f"{value:.10g}".replace(".", "," if delimiter == ";" else ".")

    rows = [*above, *header, *zip(*(column.cells for column in columns), strict=True)]
    written.text = "\n".join(delimiter.join(map(cell, row)) for row in rows)
    return written


def plain_tables(rng):
    """Sound replicates under plain headings: the kind of each table, its text and its settings."""
    lab = Experiment(rng)
    lab.names, measured = lab.names[:1], {"responses_are": "measurements"}
    (values,), trials = lab.measurements(), lab.trials(lab.replicates)
    wide = [[dose, *ys] for dose, ys in zip(lab.doses, values, strict=True)]
    long = [[dose, r + 1, y] for dose, *ys in wide for r, y in enumerate(ys)]
    header = ["dose", *(f"rep {r + 1}" for r in range(lab.replicates))]
    n = rng.choice([10, 20, 50])
    tanks = [[dose, r + 1, n, lab.dead(0, dose, n)] for _, dose, r in trials]
    uneven = [[dose, r + 1, n, lab.dead(0, dose * rng.lognormvariate(0, 0.5), n)] for _, dose, r in trials]
    for kind, rows, settings in [
        ("replicates side by side", [header, *wide], measured),
        ("numbered replicates", [["dose", "rep", "response"], *long], measured),
        ("tanks", [["dose", "tank", "n", "dead"], *tanks], {}),
        ("overdispersed tanks", [["dose", "tank", "n", "dead"], *uneven], {}),
    ]:
        yield kind, "\n".join(",".join(map(str, row)) for row in rows), settings
