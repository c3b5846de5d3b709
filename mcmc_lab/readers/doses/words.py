"""What people call the columns and outcomes of a dose table."""

import math
import re
import unicodedata


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PLAIN = 3
PERCENT = _set("% percent percentage pct perc prozent")
PROPORTION = _set("proportion prop fraction frac")
RATE = _set("rate mortality survival incidence")
FREQUENCY = _set("count counts freq frequency")
# Each pair is the words for a response and for none. Pairs do not mix: "cured" and "dead" are opposites.
OUTCOMES = [
    (_set("1 yes y true t ja oui si sí wahr vrai"), _set("0 no n false f nein non falsch faux")),
    (_set("dead died death killed tot mort"), _set("alive live living survived survivor lebend vivant")),
    (_set("responded responder response"), _set("nonresponder noresponse none")),
    (_set("positive pos +"), _set("negative neg - – −")),
    (_set("success"), _set("failure")),
    (_set("event"), _set("noevent none")),
    (_set("affected"), _set("unaffected")),
    (_set("cured"), _set("notcured")),
]
DOSE_UNIT = re.compile(
    r"(?:(?:mc|[mµμunpk])?[gl]|[mµμun]m|[mµμun]?mol|pp[mbt]|[cm]?gy|iu)(?: ?/ ?[a-zµμ][\w/ ]*)?",
    re.IGNORECASE,
)

_UNIT = re.compile(rf"[(\[].*[)\]]|{DOSE_UNIT.pattern}|%|n|no\.|count|number", re.IGNORECASE)
_MEASURED = _set(
    "inhibition viability pressure bp sbp dbp absorbance od fluorescence luminescence signal activity mean "
    "median average weight length height growth biomass score change time duration latency heart glucose "
    "temperature volume diameter intensity expression yield control baseline"
)
_MEASURED_IN = re.compile(
    r"[(\[](mm ?hg|bpm|m?s|sec|min|h|hours|days|[cm]m|°c|[^\d\W]{1,4}/[dm]?l|[mk]?g)[)\]]"
)
_DERIVED = re.compile(
    r"(\bper |/ ?)(100|thousand|million)|‰|\b(corrected|abbott|probit|logit)", re.IGNORECASE
)
_SUBJECT = _set("id subject subjid usubjid patient participant animal")
_COVARIATES = _set("age day days week weeks year h hour hours dropouts missing lost untreated controls")
_LOGGED = _set("log log10 log2 ln loge lg logdose ldose lndose log10dose log2dose logconc log10conc")
_NEGATION = _set("non not without")
_NEVER = _set("id unit units note notes comment comments remarks date sd se sem replicate rep expected")
_REPLICATES = _set("replicates block batch run tank vial cage dish plate well beaker jar litter")
_FILLER = _set("of no num nb number count the per sample")
# In order of precedence: "total dead" counts responses, and "total dose" is a dose.
_ROLES = {
    "others": _set(
        "alive live living survived surviving survivors survival failures nonresponders nonresponses "
        "unaffected negative negatives lebend lebende vivants vivos"
    ),
    "responses": _set(
        "response responses responder responders responded responding respond resp dead death deaths died "
        "killed kill mortality event events success successes affected positive positives "
        "outcome cured immobile immobilised immobilized incidence cases tote morts muertos"
    ),
    "dose": _set(
        "dose doses dosage dosis dosierung conc concn concentration concentrations konzentration "
        "concentracion logdose ldose lndose log10dose log2dose logconc log10conc"
    ),
    "n": _set(
        "n total subjects patients participants animals insects individuals organisms trials "
        "tested exposed treated samplesize anzahl gesamt patienten effectif"
    ),
    "group": _set(
        "group groups sex gender strain species compound drug treatment arm population substance "
        "chemical insecticide pesticide toxicant product formulation genotype cohort "
        "herbicide fungicide antibiotic vaccine toxin agent isolate biotype variety cultivar colony "
        "gruppe groupe grupo geschlecht"
    ),
}
# As in "ndead" and "numalive".
_COUNT_OF = re.compile(
    rf"^(?:n|num|nb)(?=(?:{'|'.join(_ROLES['others'] | _ROLES['responses'] | _ROLES['n'])})$)"
)
# Names that mean something only as the whole header, and only when nothing plainer is there.
_HINTS = {
    "responses": _set("r y k yes status result effect") | PERCENT | PROPORTION,
    "dose": _set("x level amount exposure stimulus"),
    "n": _set("number num m size") | FREQUENCY,
}


def words_of(header: str) -> list[str]:
    """Lower-case words without accents: "totalDead (%)" gives total, dead and %."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=^n)(?=[A-Z][a-z])", " ", header[:200])
    plain = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    words = re.findall(r"%|log(?:10|2)(?![0-9])|[^\W\d_]+|\d+", plain.casefold())
    return [_COUNT_OF.sub("", word) for word in words]


def role_of(header: str) -> tuple[str | None, int]:
    """The role that a header names, and how plainly: from 1, a hint, to `PLAIN`, just that name."""
    everything = words_of(header)
    words = words_of(re.sub(r"\(.*?\)|\[.*?\]", " ", header[:200]))
    if set(words) <= _LOGGED:  # as in log10(dose), or a header that is all brackets
        words = everything
    words = words[: words.index("per")] if "per" in words[1:] else words
    if _NEVER.intersection(words):
        return None, 0
    if words in (["sample", "size"], ["group", "size"]):
        return "n", PLAIN
    if words == ["anzahl", "tot"]:  # elsewhere, "tot" may be short for total
        return "responses", PLAIN
    if DOSE_UNIT.fullmatch(header.strip("()[]")):
        return "dose", 2
    for role, names in _ROLES.items():
        if not names.intersection(words):
            continue
        if role == "responses" and (_NEGATION.intersection(words) or _says_no(header, words)):
            role = "others"
        derived = _LOGGED if role == "dose" else PERCENT | PROPORTION | RATE
        if derived.intersection(everything):
            return ("responses", 1) if role == "n" else (role, 1)
        is_plain = set(words) <= names | _FILLER | _ROLES["n"]
        # A dose may carry its unit unbracketed, but "dose group" and "dose level" may be mere labels.
        is_plain |= role == "dose" and words[0] in names and not {"group", "level", "no"}.intersection(words)
        return role, PLAIN if is_plain else 2
    return next(((role, 1) for role, names in _HINTS.items() if words and set(words) <= names), (None, 0))


def _says_no(header: str, words: list[str]) -> bool:
    """As in "no response", but not "No. dead" or "no responding", where it is short for number."""
    return words[0] == "no" and "." not in header and words[1:] in (["response"], ["event"])


def is_bookkeeping(header: str) -> bool:
    return not (_NEVER | _REPLICATES).isdisjoint(words_of(header))


def is_summary(header: str) -> bool:
    """Whether the column sums up replicates."""
    return not {"mean", "average", "sd", "stdev", "se", "sem", "cv"}.isdisjoint(words_of(header))


def is_covariate(header: str) -> bool:
    words = words_of(header)
    return bool(words) and set(words) <= _COVARIATES


def is_measurement(header: str) -> bool:
    """As in "mean response" and "response (mmHg)", but not "number with weight loss"."""
    words = words_of(header)
    is_count = not {"n", "no", "num", "number"}.isdisjoint(words[:1])
    return not is_count and bool(_MEASURED.intersection(words) or _MEASURED_IN.search(header.casefold()))


def names_dose_unit(header: str) -> bool:
    rest = set(words_of(header)) - _ROLES["dose"] - _FILLER
    return bool(rest) and rest <= {"unit", "units", "uom", "einheit", "unite"}


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def as_unit(cell: str) -> str:
    """The cell in brackets if it names a unit or a scale, and otherwise nothing."""
    if cell.startswith(("(", "[")) and cell.endswith((")", "]")):
        return cell
    return f"({cell})" if is_scale(cell) or DOSE_UNIT.fullmatch(cell) or cell.casefold() == "mmhg" else ""


def is_scale(cell: str) -> bool:
    """Whether the cell says no more than "%", "proportion" or "log10"."""
    words = words_of(cell)
    return bool(words) and set(words) <= PERCENT | PROPORTION | _LOGGED


def is_derived(header: str) -> bool:
    """As in "deaths per 1,000" and "corrected mortality": worked out from counts, and not counts."""
    return bool(_DERIVED.search(header))


def names_subject(header: str) -> bool:
    words = set(words_of(header))
    return bool(words & _SUBJECT) and words <= _SUBJECT | {"no", "nr", "number"}


def is_logged(header: str) -> bool:
    return not _LOGGED.isdisjoint(words_of(header))


def logged_base(header: str) -> float | None:
    """The base, if a dose column's header names its logarithm exactly: not -log10(x), nor log10(x + 1)."""
    if re.search(r"(?<!\w)[-−–] ?l[ong]|\b(neg|minus)|\+", header, re.IGNORECASE):
        return None
    bases = {"log10": 10.0, "log2": 2.0, "ln": math.e, "loge": math.e, "lndose": math.e}
    return next((bases[word] for word in words_of(header) if word in bases), None)
