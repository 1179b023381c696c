"""Dates, times of day, and the two together."""

from functools import partial

from flowstudio.core.quoting import quote_text
from flowstudio.core.types import Type
from flowstudio.storage.readers.spellings.spelling import Spelling, let

_DAY = "(?:0?[1-9]|[12][0-9]|3[01])"
_MONTH = "(?:0?[1-9]|1[0-2])"
_YEAR = "(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])"
_MONTH_NAME = (
    "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# Digits past the microsecond must be zeros, since no type here keeps them.
_SECONDS = "(?::[0-5][0-9](?:[.,][0-9]{1,6}0*)?)"
_ZONE = " ?(?:Z|UTC|GMT|[-+](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)"
_ISO_PARTS = ("[1-9][0-9]{3}", "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])")
_ISO_DATE = "-".join(_ISO_PARTS)
_ISO_TIME = "(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,6})?"
_PLAIN = {
    "date": _ISO_DATE,
    "timestamp": f"{_ISO_DATE}(?:[T ]{_ISO_TIME})?",
    "timestamptz": f"{_ISO_DATE}[T ]{_ISO_TIME}(?:Z|[-+](?:0[0-9]|1[0-5])(?::[0-5][0-9])?)",
}
_FORMATS = {"dmy": "%d-%m", "mdy": "%m-%d"}


def time_of_day(*, declared: bool) -> Spelling:
    """Detection asks for seconds, since 3:16 may be a duration, a score or a verse."""
    return Spelling(Type("time"), _clock(_SECONDS + "?" * declared), _time, _ISO_TIME)


def dated(
    wanted: Type, order: str | None, *, declared: bool, short_years: bool = False
) -> Spelling:
    """Without an `order`, only dates that mean the same under both."""
    forms = [
        *(f"{_YEAR}{gap}{_MONTH}{gap}{_DAY}" for gap in ("-", "/", "[.]")),
        f"{_DAY}[.]?[- /]{_MONTH_NAME}[.,]?[- /]{_YEAR}",
        f"{_MONTH_NAME}[.]?[- ]{_DAY},?[- ]{_YEAR}",
    ]
    if declared:
        forms.append("".join(_ISO_PARTS))
    if order:
        first, second = (_DAY, _MONTH) if order == "dmy" else (_MONTH, _DAY)
        forms += [f"{first}{gap}{second}{gap}{_YEAR}" for gap in ("-", "/", "[.]")]
        if short_years:
            forms += [f"{first}{gap}{second}{gap}[0-9]{{2}}" for gap in ("-", "/", "[.]")]
            forms.append(f"{_DAY}[- ]{_MONTH_NAME}[- ][0-9]{{2}}")
    clock = f"(?:T|,? +){_clock(_SECONDS + '?')}"
    if wanted.kind == "timestamptz":
        rest = f"(?:{clock}(?:{_ZONE})?)?" if declared else clock + _ZONE
    else:
        rest = f"(?:{clock})?" if declared or wanted.kind == "timestamp" else ""
    return Spelling(
        wanted,
        f"(?:{'|'.join(forms)}){rest}",
        partial(_convert, kind=wanted.kind, order=order),
        _PLAIN[wanted.kind],
        choice=order,
        needs_setting=short_years,
    )


def _clock(seconds: str) -> str:
    return (
        f"(?:(?:[01]?[0-9]|2[0-3]):[0-5][0-9]{seconds}"
        f"|(?:0?[1-9]|1[0-2]):[0-5][0-9]{_SECONDS}?[ \u202f]?[AaPp][Mm])"
    )


def _time(text: str) -> str:
    digits = f"TRY_CAST(replace(regexp_extract({text}, '^[0-9:.,]+'), ',', '.') AS TIME)"
    shift = (
        f"12 * (CAST(regexp_matches({text}, '(?i)pm') AS INTEGER) "
        f"- CAST(regexp_matches({text}, '(?i)^12.*[ap]m') AS INTEGER))"
    )
    return f"({digits} + to_hours({shift}))"


def _date(text: str, order: str | None) -> str:
    # %Y also takes two digits, and %d the first two of a year, so the order matters.
    formats = ["%d-%b-%y", "%d-%b-%Y", "%b-%d-%Y", "%Y-%m-%d"]
    if order:
        formats = [f"{_FORMATS[order]}-%y", f"{_FORMATS[order]}-%Y", *formats]
    even = f"regexp_replace({text}, '[-/., ]+', '-', 'g')"
    even = rf"regexp_replace({even}, '([A-Za-z]{{3}})[A-Za-z]+', '\1')"
    even = rf"regexp_replace({even}, '^(\d{{4}})(\d\d)(\d\d)$', '\1-\2-\3')"
    return f"CAST(try_strptime({even}, [{', '.join(map(quote_text, formats))}]) AS DATE)"


def _convert(text: str, *, kind: str, order: str | None) -> str:
    day = _date(rf"regexp_replace({text}, '(T|,? +)\d+:.*', '')", order)
    clock = rf"regexp_extract({text}, '\d+:.*')"
    local = let("k", clock, f"{day} + CASE WHEN k = '' THEN TIME '00:00' ELSE {_time('k')} END")
    if kind == "timestamp":
        return local
    if kind == "date":
        return let("m", local, "CASE WHEN m = CAST(m AS DATE) THEN CAST(m AS DATE) END")
    zone = f"replace(regexp_extract({clock}, {quote_text(f'{_ZONE}$')}), ':', '')"
    offset = rf"coalesce(nullif(regexp_extract({zone}, '[-+]\d+'), ''), '+00')"
    return let(
        "m",
        local,
        f"CASE WHEN {zone} <> '' "
        f"THEN TRY_CAST(strftime(m, '%Y-%m-%d %H:%M:%S.%f') || {offset} AS TIMESTAMPTZ) "
        # An hour that the clocks skipped does not come back the same.
        "WHEN CAST(CAST(m AS TIMESTAMPTZ) AS TIMESTAMP) = m THEN CAST(m AS TIMESTAMPTZ) END",
    )
