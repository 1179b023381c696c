"""Hard values, and expressions over them for all that Spark is allowed to run."""

from flowstudio.core.quoting import quote_text

ZONE = "Europe/Berlin"
_words = str.split
_BIG = 2**63 - 1
VALUES = {
    "i": ("BIGINT", [0, 1, -1, 2, -7, 15, -25, 1000, 2**31 - 1]),
    "big": ("BIGINT", [_BIG, -_BIG, 2**53 + 1, 0, -5]),
    "f": (
        "DOUBLE",
        _words(
            "0 -0.0 0.5 -0.5 1 -1 1.5 2.5 -2.675 1.005 0.49999999999999994 1234.5678 1e-7 "
            "1e15 9223372036854775808 1e308 -1e308 5e-324 nan inf -inf"
        ),
    ),
    "m": (
        "DECIMAL(10,3)",
        ["0", "0.5", "-0.5", "2.5", "-2.675", "0.001", "-15", "9999999.999", "125.05"],
    ),
    "w": ("DECIMAL(38,10)", ["0", "-0.0000000001", "12345678901234567.1234567895", "-2.5"]),
    "p": ("DECIMAL(2,2)", ["0", "0.15", "-0.05"]),
    "b": ("BOOLEAN", ["true", "false"]),
    "s": (
        "VARCHAR",
        [
            *("", " ", "a", "A", "ab", "a,b,,c", "a%", "_", "!", "\\", "it's ${x} #0 @", "a\n"),
            *("a\r\nb", " \xa0a\u3000\t", "\x0b", "Straße ΟΔΟΣ İı ǅ ﬁ", "é", "e\u0301", "😀a𐐀"),
            *("\uffff", "K\u212a \u017f", "a\0b", "12 ab٣ 7", "aaa", "a.b-c]"),
        ],
    ),
    "n": (
        "VARCHAR",
        [
            *(
                "",
                " ",
                "0",
                "-0",
                "+7",
                "007",
                " 12\t",
                "2.5",
                "-2.5",
                "2.",
                ".5",
                "-.4999",
                "1.005",
            ),
            *(
                "1e3",
                "1.5E+2",
                "abc",
                "1 2",
                "1,5",
                "12x",
                "0x1f",
                "1d",
                "٣",
                "9223372036854775807",
            ),
            *("9223372036854775808", "-9223372036854775808", "1" * 40, "0." + "9" * 40),
        ],
    ),
    "word": (
        "VARCHAR",
        _words("true T 1 yes Y FALSE f 0 no n on 2 nan -inf Infinity 1e999"),
    ),
    "day": (
        "VARCHAR",
        [
            *("", "soon", "2024-02-29", "2023-02-29", "2024/1/5", " 2024-01-05 ", "2024-13-01"),
            *("2024-01-05T07:08", "2024-01-05 7:08:09.25", "2024-10-27 02:30:00", "1582-10-10"),
            *("2024-03-31 02:30:00", "0001-01-03", "20240105", "5.1.2024", "12"),
        ],
    ),
    "zoned": ("VARCHAR", ["2024-01-05 07:08:09Z", "2024-01-05T07:08:09.5-03:30"]),
    "typed": (
        "VARCHAR",
        [
            *("", "5/1/2024", "05/01/24", " 31/12/1999 ", "31/02/2024", "5/1/2024x", "5/ 1/2024"),
            *("005/1/2024", "0/1/2024", "20240105", "2024115", "2024-01-05  23:59:59"),
            *("2024-01-05 24:00:00", "2024-01-05 1:2:60", "2024-01-0501:02:03", "-5/1/2024"),
        ],
    ),
    "d": (
        "DATE",
        _words(
            "2024-02-29 2023-01-31 2021-01-03 2024-12-30 1969-12-31 1582-10-10 0099-03-01 "
            "9998-12-31 2024-03-31"
        ),
    ),
    "t": (
        "TIMESTAMP",
        [
            *("2024-02-29 23:59:59.999999", "2024-03-31 02:30:00", "2024-10-27 02:30:00.12"),
            *("2024-10-26 02:30:00", "1969-12-31 23:59:59.5", "1582-10-10 12:00:00", "2000-01-01"),
        ],
    ),
    "z": (
        "TIMESTAMPTZ",
        [
            *("2024-10-27 00:30:00Z", "2024-10-27 01:30:00Z", "2024-03-31 01:00:00Z"),
            *("2023-12-31 23:30:00.25Z", "1969-12-31 22:59:59.5Z", "1850-06-01 12:00:00Z"),
            "2100-07-01 22:30:00Z",
        ],
    ),
    "x": ("BLOB", ["", "a", r"\xFF\x00"]),
}


def table(*columns):
    """Every combination of these columns' values and null. `i2` has the values of `i`."""

    def one(name):
        kind, values = VALUES[name.removesuffix("2")]
        cells = ", ".join(f"unhex('{str(each).encode().hex()}')" for each in values)
        return f"(SELECT CAST(decode(unnest([{cells}, NULL])) AS {kind}) AS {name})"

    return f"SELECT row_number() OVER () AS id, * FROM {', '.join(map(one, columns))}"


def _each(template, *words):
    return [template.replace("?", word) for word in words]


def _compared(a, b):
    operators = ("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM")
    return [*_each(f"{a} ? {b}", *operators), f"greatest({a}, {b})", f"least({a}, {b})"]


_PARTS = _words(
    "year quarter month week day dayofmonth dayofyear dayofweek isodow isoyear hour "
    "minute second monthname dayname last_day"
)
_DAYS, _CLOCK = ("year", "quarter", "month", "week", "day"), ("hour", "minute", "second")
_FORMAT = "'%Y-%m-%d %H:%M:%S %j|%-d.%-m.%y %a %A %b %B 100%% é'"
_PATTERNS = [
    quote_text(each)
    for each in (
        *(r"^a$", r"a.", r"\s", r"\S+", r"\d+", r"[^\w]", r"\ba\b", r"\pL{2}", r"[]a-c.-]+"),
        *(r"(a|ab)(,b)?", r"a+?", r"\x{1F600}|\\", r"(?i)[k]|ß|S", r"[\d\pZ]", r"(?P<x>a){2,}"),
    )
]

# By the columns that they use.
SAME = {
    "i i2": [
        *_each("i ? i2", "+", "-", "*", "/"),
        *_each("i ? nullif(i2, 0)", "//", "%"),
        *_compared("i", "i2"),
        *("-i", "abs(i)", "sign(i)", "round(i, -1)", "round(i)", "trunc(i)", "floor(i)"),
        *("i BETWEEN -1 AND i2", "i IN (1, i2)", "i NOT IN (1, NULL)", "coalesce(i, i2, 5)"),
        *("CASE i WHEN 1 THEN 'one' WHEN i2 THEN 'same' END", "if(i > 0, i, 1.5)", "greatest(i)"),
        *("i::BOOLEAN", "i::VARCHAR", "i::DECIMAL(12,2)", "TRY_CAST(i AS TINYINT)", "i = '15'"),
        *("CASE WHEN i > 1e10 THEN error('No') ELSE i END", "NULL", "i + NULL"),
        *("(i + 1) * 2 BETWEEN 0 AND 4", "CASE WHEN i < -100 THEN 'x'::INTEGER END"),
    ],
    "big": [
        *(
            "big::DOUBLE",
            "big::VARCHAR",
            "TRY_CAST(big AS DECIMAL(10,2))",
            "big = 9007199254740992",
        ),
        *(
            "(big::HUGEINT * 4 - big + 1)::VARCHAR",
            "(abs(-big::HUGEINT) % 10)::BIGINT",
            "big // -2",
        ),
        *(
            "TRY_CAST(big::HUGEINT * 2 AS BIGINT)",
            "sign(big::HUGEINT)",
            "big + 0.5",
            "(big::HUGEINT * 1000 // -7777)::BIGINT",
        ),
    ],
    "f f2": [
        *_each("f ? f2", "+", "-", "*", "/", "%"),
        *_compared("f", "f2")[:-2],
        *("greatest(f, f2) + 0", "least(f, f2) + 0"),
    ],
    "f": [
        *_each("?(f)", "-", "abs", "sign", "round", "floor", "ceil", "ceiling", "trunc", "sqrt"),
        *_each("?(f)", "isnan", "isinf", "isfinite"),
        *_each("round(f, ?)", "0", "2", "-1", "15"),
        *_each("TRY_CAST(f AS ?)", "BIGINT", "INTEGER", "DECIMAL(10,2)", "DECIMAL(18,0)"),
        *("f IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 'nan'::DOUBLE)", "f = 0", "f + 1e-3"),
        *("ifnull(f::VARCHAR, '') = ''", "CASE WHEN random() < 2 THEN f END", "'-0.0'::DOUBLE"),
    ],
    "m m2": [
        *_each("m ? m2", "+", "-", "/"),
        *_compared("m", "m2"),
        *_each("?(m)", "-", "abs", "round", "floor", "ceil", "ceiling", "trunc"),
        *_each("round(m, ?)", "2", "5", "-1"),
        *_each("TRY_CAST(m AS ?)", "BIGINT", "TINYINT", "DOUBLE", "VARCHAR", "DECIMAL(5,1)"),
        *("m % nullif(m2, 0)", "m::DECIMAL(20,3) * m2", "m * 2", "m + 0.00001", "m = 2.5"),
    ],
    "w p": ["w + p", "w * p", "w::VARCHAR", "p::VARCHAR", "round(w, 9)", "w > p", "w::BIGINT"],
    "b b2": [
        *("b AND b2", "b OR b2", "NOT b", "b IS NULL", "b IS NOT NULL", "b IS TRUE", "b::INTEGER"),
        *("b::VARCHAR", "list_contains([b, b2], true)", "list_contains([b], b2)"),
        *_compared("b", "b2"),
    ],
    "s s2": [
        *_compared("s", "s2"),
        *_each("s ? s2", "||", "LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE"),
        *_each("?(s, s2)", "concat", "contains", "starts_with", "ends_with", "instr", "strpos"),
        *_each("?(s, s2)", "trim", "ltrim", "rtrim", "nullif"),
        *("position(s IN s2)", "concat_ws(s, s2, NULL, 'x')", "replace(s, s2, '$1\\')"),
    ],
    "s i": [
        *_each(
            "?(s)", "length", "len", "lower", "upper", "trim", "ltrim", "rtrim", "md5", "sha256"
        ),
        *("left(s, i)", "right(s, i)", "substr(s, 2)", "substring(s, 2, 3)", "substring(s, 1, 0)"),
        *("string_split(s, ',')[i]", "len(string_split(s, '.'))", "list_extract([s, 'x'], i)"),
        *("length(string_split(s, ','))", "least(s)"),
        *("s = 'it''s ${x} #0 @'", "s || '\\n'", "concat(s, i)", "s LIKE '_%!'"),
        "list_filter([s, 'b'], lambda each: each > 'a')[1]",
    ],
    "s": [
        *_each("regexp_matches(s, ?)", *_PATTERNS),
        *_each("regexp_full_match(s, ?)", *_PATTERNS[:5], "'a*|b'"),
        *_each("regexp_replace(s, ?, '<\\0$1\\\\é>', 'g')", *_PATTERNS),
        *_each("regexp_replace(s, ?, '<\\01>')", *_PATTERNS[:4], "'b*'"),
        *_each("regexp_extract(s, '(a)(,b)?', ?)", "0", "1", "2"),
        *("regexp_replace(s, '(a)(b)?', '\\2\\1')", "regexp_matches(s, 'A', 'i')"),
        "struct_extract(regexp_extract(s, '(a)(,b)?', ['x', 'y']), 'Y')",
        *_each("array_to_string(list_slice(string_split(s, ','), ?, -1), '-')", "1", "2"),
        *("regexp_extract(s, '\\w+')", "regexp_extract_all(s, '(\\w),', 1)[2]"),
    ],
    "n": _each("TRY_CAST(n AS ?)", "BIGINT", "TINYINT", "DOUBLE", "DECIMAL(10,2)"),
    "word": ["TRY_CAST(word AS BOOLEAN)", "TRY_CAST(word AS DOUBLE)"],
    "day": _each("TRY_CAST(day AS ?)", "DATE", "TIMESTAMP", "TIMESTAMPTZ"),
    "zoned": ["zoned::TIMESTAMPTZ"],
    "typed": [
        *_each("try_strptime(typed, '?')", "%d/%m/%Y", "%Y%m%d", "%Y-%m-%d %H:%M:%S"),
        "CASE WHEN typed = '5/1/2024' THEN strptime(typed, '%d/%m/%Y') END",
    ],
    "d d2": [
        *_compared("d", "d2"),
        *_each("?(d)", *_PARTS),
        *_each("date_trunc('?', d)", *_DAYS),
        *_each("date_diff('?', d, d2)", "year", "quarter", "month", "day"),
        *_each(
            "d + INTERVAL ?", "1 YEAR", "1 MONTH", "2 WEEK", "(day(d2)) DAY", "'1 month 36 hours'"
        ),
        *_each(
            "d - to_?(month(d2)::INTEGER)", "years", "months", "weeks", "days", "hours", "minutes"
        ),
        *("d - d2", "d + 1", "d - 31", f"strftime(d, {_FORMAT})", "d::VARCHAR", "d::TIMESTAMP"),
        *("d::TIMESTAMPTZ", "d > '2024-01-01'", "make_date(year(d), month(d2), 28)"),
        *("extract(dow FROM d)", "date_sub('week', d, d2)", "datediff('days', d, d2)"),
    ],
    "t t2": [
        *_compared("t", "t2"),
        *_each("?(t)", *_PARTS),
        *_each("datetrunc('?', t)", *_DAYS, *_CLOCK),
        *_each("date_diff('?', t, t2)", "year", "month", "day", *_CLOCK),
        *_each("date_sub('?', t, t2)", "week", "day", *_CLOCK),
        *(f"strftime(t, {_FORMAT})", "t::VARCHAR", "t::DATE", "t::TIMESTAMPTZ"),
        *("t + INTERVAL 1 DAY", "t - INTERVAL '1 month 1.5 seconds'", "t = TIMESTAMP '2000-01-01'"),
    ],
    "z z2": [
        *_compared("z", "z2"),
        *_each("?(z)", *_PARTS),
        *_each("date_trunc('?', z)", *_DAYS),
        *(f"strftime(z, {_FORMAT})", "z::DATE", "z::TIMESTAMP", "z >= '2024-10-27 02:30'"),
    ],
    "x x2": _compared("x", "x2"),
}
# The last digit may differ.
NEAR = {
    "f f2": [*_each("?(f)", "exp", "ln", "log10"), "pow(f, f2)", "power(f, 2)", "f ** 3", "f ^ 2"],
    "w": ["w::DOUBLE"],
}
# DuckDB fails on some of the values, and so must Spark.
FAILING = {
    "big": ["big + big", "big * 2", "-big - 2", "big::INTEGER", "big::DECIMAL(10,2)"],
    "i": ["i // 0", "i % (i - i)", "i::INTEGER + 1", "error('No ' || i)", "make_date(2024, i, 1)"],
    "f": ["f::BIGINT", "f::DECIMAL(10,2)"],
    "m": ["m::DECIMAL(4,1)", "m * m * m * m * m"],
    "n": ["n::BIGINT", "n::DOUBLE", "n::BOOLEAN"],
    "day": ["day::DATE", "strptime(day, '%Y-%m-%d')"],
}
