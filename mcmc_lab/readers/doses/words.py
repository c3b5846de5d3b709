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
MEASURED = _set(
    "inhibition viability pressure bp sbp dbp absorbance od fluorescence luminescence signal activity "
    "mean average weight length height growth biomass score change"
)
YES = _set(
    "1 yes y true t dead died death killed responded responder response positive pos success event "
    "affected cured ja oui si wahr vrai"
)
NO = _set(
    "0 no n false f alive live living survived survivor nonresponder noresponse negative neg failure "
    "noevent unaffected notcured nein non falsch faux"
)

_LOGGED = _set("log log10 log2 ln loge lg logdose ldose lndose log10dose log2dose logconc log10conc")
_NEGATION = _set("non not without")
_NEVER = _set("id unit units note notes comment comments remarks date sd se sem replicate rep expected")
_FILLER = _set("of no num nb number count the per sample")
# In order of precedence: "total dead" counts responses, and "total dose" is a dose.
_ROLES = {
    "others": _set(
        "alive live living survived surviving survivors survival failures nonresponders nonresponses "
        "unaffected negative negatives nalive"
    ),
    "responses": _set(
        "response responses responder responders responded responding respond resp dead death deaths died "
        "killed kill mortality ndead numdead event events success successes affected positive positives "
        "outcome cured immobile immobilised immobilized incidence cases tote morts muertos"
    ),
    "dose": _set(
        "dose doses dosage dosis dosierung conc concn concentration concentrations konzentration "
        "concentracion logdose ldose lndose log10dose log2dose logconc log10conc"
    ),
    "n": _set(
        "n total ntotal subjects patients participants animals insects individuals organisms trials "
        "tested exposed treated samplesize anzahl gesamt patienten effectif"
    ),
    "group": _set(
        "group groups sex gender strain species compound drug treatment arm population substance "
        "chemical cohort gruppe groupe grupo geschlecht"
    ),
}
# Names that mean something only as the whole header, and only when nothing plainer is there.
_HINTS = {
    "responses": _set("r y k yes status result effect") | PERCENT | PROPORTION,
    "dose": _set("x level amount exposure stimulus ppm mg"),
    "n": _set("number num tot m size") | FREQUENCY,
}


def words_of(header: str) -> list[str]:
    """Lower-case words without accents: "numDead (%)" gives num, dead and %."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=^n)(?=[A-Z][a-z])", " ", header[:200])
    plain = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return re.findall(r"%|log(?:10|2)(?![0-9])|[^\W\d_]+|\d+", plain.casefold())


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
    return not _NEVER.isdisjoint(words_of(header))


def logged_base(header: str) -> float | None:
    """The base, if a dose column's header names its logarithm exactly."""
    bases = {"log10": 10.0, "log2": 2.0, "ln": math.e, "loge": math.e, "lndose": math.e}
    return next((bases[word] for word in words_of(header) if word in bases), None)
