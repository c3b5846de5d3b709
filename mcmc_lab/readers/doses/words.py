"""What people call the columns and outcomes of a dose table. Words only suggest: the numbers decide."""

import math
import re
import unicodedata


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PLAIN = 3
BASES = {"10": 10.0, "2": 2.0, "e": math.e}
PERCENT = _set("% percent percentage pct perc prozent")
PROPORTION = _set("proportion prop fraction frac")
RATE = _set("rate mortality survival incidence")
FREQUENCY = _set("count counts freq frequency")
MEAN = _set("mean average avg mittelwert moyenne")
LOGGED = _set("log log10 log2 ln loge lg logdose ldose lndose log10dose log2dose logconc log10conc")
REPLICATE = _set(
    "rep replicate replicates replica wdh wiederholung block batch run trial tank vial cage dish plate well "
    "beaker jar litter experiment exp"
)
SUBJECT = _set("id subject subjid usubjid patient participant animal")
COVARIATE = _set("age day days week weeks year h hour hours dropouts missing lost untreated controls")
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
# Rates and corrected mortality are worked out from counts, and are not counts.
DERIVED = re.compile(r"(\bper |/ ?)(100|thousand|million)|‰|\b(corrected|abbott|probit|logit)", re.IGNORECASE)

_MEASURED = MEAN | _set(
    "inhibition viability pressure bp sbp dbp absorbance od fluorescence luminescence signal activity "
    "median weight length height growth biomass score change time duration latency heart glucose "
    "temperature volume diameter intensity expression yield control baseline"
)
_MEASURED_IN = re.compile(
    r"[(\[](mm ?hg|bpm|m?s|sec|min|h|hours|days|[cm]m|°c|[^\d\W]{1,4}/[dm]?l|[mk]?g)[)\]]"
)
_SPREADS = {
    "sem": re.compile(r"\b(se|sem|s e|s e m|(st|std|standard) ?err(or)?)$"),
    "sd": re.compile(r"\b(sd|s d|std|stabw|(st|std|standard) ?dev(iation)?)$"),
}
_NOTES = _set("id unit units note notes comment comments remarks date cv replicate rep expected")
_FILLER = _set("of no num nb number count the per sample wells")
# In order of precedence: "total dead" counts responses, and "total dose" is a dose.
_ROLES = {
    "non-responders": _set(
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
    rf"^(?:n|num|nb)(?=(?:{'|'.join(_ROLES['non-responders'] | _ROLES['responses'] | _ROLES['n'])})$)"
)
# Names that mean something only as the whole heading, and only when nothing plainer is there.
_HINTS = {
    "responses": _set("r y k yes status result effect") | PERCENT | PROPORTION,
    "dose": _set("x level amount exposure stimulus dilution"),
    "n": _set("number num m size") | FREQUENCY,
}


def words_of(heading: str) -> list[str]:
    """Lower-case words without accents: "totalDead (%)" gives total, dead and %."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=^n)(?=[A-Z][a-z])", " ", heading[:200])
    plain = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    words = re.findall(r"%|log(?:10|2)(?![0-9])|[^\W\d_]+|\d+", plain.casefold())
    return [_COUNT_OF.sub("", word) for word in words]


def mentions(heading: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(heading))


def says_only(heading: str, words: frozenset[str]) -> bool:
    return mentions(heading, words) and set(words_of(heading)) <= words | {"no", "nr", "number"}


def role_of(heading: str) -> tuple[str | None, int]:
    """The role that a heading suggests, and how plainly: from 1, a hint, to `PLAIN`, just that name."""
    words = words_of(re.sub(r"\(.*?\)|\[.*?\]", " ", heading[:200]))
    if set(words) <= LOGGED:  # as in log10(dose), or a heading that is all brackets
        words = words_of(heading)
    words = words[: words.index("per")] if "per" in words[1:] else words
    for role, pattern in _SPREADS.items():
        if pattern.search(" ".join(words)):
            return role, PLAIN
    if _NOTES.intersection(words):
        return None, 0
    if words in (["sample", "size"], ["group", "size"]):
        return "n", PLAIN
    if words == ["anzahl", "tot"]:  # elsewhere, "tot" may be short for total
        return "responses", PLAIN
    if DOSE_UNIT.fullmatch(heading.strip("()[]")):
        return "dose", 2
    for role, names in _ROLES.items():
        if not names.intersection(words):
            continue
        if role == "responses" and _is_negated(heading, words):
            role = "non-responders"
        if mentions(heading, LOGGED if role == "dose" else PERCENT | PROPORTION | RATE):
            return ("responses", 1) if role == "n" else (role, 1)
        is_plain = set(words) <= names | _FILLER | _ROLES["n"] | {"non", "not"}
        # A dose may carry its unit unbracketed, but "dose group" and "dose level" may be mere labels.
        is_plain |= role == "dose" and words[0] in names and not {"group", "level", "no"}.intersection(words)
        return role, PLAIN if is_plain else 2
    return next(((role, 1) for role, names in _HINTS.items() if words and set(words) <= names), (None, 0))


def _is_negated(heading: str, words: list[str]) -> bool:
    """As in "no response", but not "No. dead" or "no responding", where it is short for number."""
    says_no = words[0] == "no" and "." not in heading and words[1:] in (["response"], ["event"])
    return says_no or not {"non", "not", "without"}.isdisjoint(words)


def are_opposites(responses: str, other: str) -> bool:
    """With "dead (48 h)", "alive (48 h)" gives the subjects. "Alive (0 h)" and "survival time" do not."""
    if (responses.casefold(), other.casefold()) == ("yes", "no"):
        return True
    when = re.findall(r"\d+|start|initial", other.casefold())
    is_named = role_of(other) == ("non-responders", PLAIN) and role_of(responses)[0] != "non-responders"
    return is_named and (not when or when == re.findall(r"\d+", responses))


def is_bookkeeping(heading: str) -> bool:
    return mentions(heading, _NOTES | REPLICATE) or says_only(heading, SUBJECT)


def is_measurement(heading: str) -> bool:
    """As in "mean response" and "response (mmHg)", but not "number with weight loss"."""
    is_count = not {"n", "no", "num", "number"}.isdisjoint(words_of(heading)[:1])
    return not is_count and (mentions(heading, _MEASURED) or bool(_MEASURED_IN.search(heading.casefold())))


def names_dose_unit(heading: str) -> bool:
    rest = set(words_of(heading)) - _ROLES["dose"] - _FILLER
    return bool(rest) and rest <= {"unit", "units", "uom", "einheit", "unite"}


def logged_base(heading: str) -> float | None:
    """The base, if a dose column's heading names its logarithm exactly: not -log10(x), nor log10(x + 1)."""
    if re.search(r"(?<!\w)[-−–] ?l[ong]|\b(neg|minus)|\+", heading, re.IGNORECASE):
        return None
    bases = {"log10": 10.0, "log2": 2.0, "ln": math.e, "loge": math.e, "lndose": math.e}
    return next((bases[word] for word in words_of(heading) if word in bases), None)
