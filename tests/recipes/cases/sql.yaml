tables:
  - &t {t: {columns: &columns {n: integer, s: string}, rows: [[3, c], [null, null], [1, a]]}}
cases:
  awkward names:
    inputs:
      t: {columns: {'a "b"': string, "select.x": integer}, rows: [[p, 1], [null, null], [p, 2]]}
    settings: {query: 'select "a ""b""" from t where "select.x" is distinct from 1'}
    gives: {columns: {'a "b"': string}, rows: [[null], [p]]}
  selecting keeps the input's order:
    inputs: *t
    settings: {query: "FROM T WHERE n IS DISTINCT FROM 2; -- the end; really"}
    gives: {columns: *columns, rows: [[3, c], [null, null], [1, a]]}
  order by:
    inputs: *t
    settings: {query: select s from t order by n desc nulls first}
    gives: {columns: {s: string}, rows: [[null], [c], [a]]}
  names are DuckDB's own, and a sum of integers is an integer:
    inputs: *t
    settings: {query: "select sum(n), count(*) as \"größe; 1\" from t"}
    gives: {columns: {sum(n): integer, größe; 1: integer}, rows: [[4, 3]]}
  types that are stored as others:
    inputs: {}
    settings:
      query: |
        select 1::utinyint as small, 0.5::real as single, interval 2 day as span, null as nothing,
          'b'::enum('a', 'b') as choice, [1, 2]::int[2] as pair, {'a': [1]} as nested,
          '{"a": 1}'::json as document, '2024-01-01'::timestamp_s as moment
    gives:
      columns:
        small: integer
        single: float
        span: string
        nothing: string
        choice: string
        pair: list(integer)
        nested: struct(a list(integer))
        document: string
        moment: timestamp
      rows: [[1, 0.5, 2 days, null, b, [1, 2], {a: [1]}, '{"a": 1}', "2024-01-01 00:00:00"]]
  a CTE may hide an input:
    inputs: *t
    settings: {query: "with t as (select n + 1 as n from t) select max(n) as n from t"}
    gives: {columns: {n: integer}, rows: [[4]]}
  a pivot that lists its values:
    inputs: *t
    settings: {query: "pivot t on s in ('a', 'c') using sum(n)"}
    gives: {columns: {a: integer, c: integer}, rows: [[1, 3]]}
  variables keep their types:
    inputs: {}
    variables: {i: 7, f: 0.5, tiny: 1.0e-9, b: true, s: "007", none: null}
    settings: {query: "select ${i} i, ${f} f, ${tiny} tiny, ${b} b, ${s} s, ${none}::date d"}
    gives:
      columns: {i: integer, f: float, tiny: float, b: boolean, s: string, d: date}
      rows: [[7, 0.5, 1.0e-9, true, "007", null]]
  a negative variable starts no comment, and is cast whole:
    inputs: {}
    variables: {n: -2}
    settings: {query: "select 1-${n} as a, ${n}::text as b"}
    gives: {columns: {a: integer, b: string}, rows: [[3, "-2"]]}
  a variable is never code:
    inputs: {}
    variables: {x: "\\' from t; -- ${y}", y: 1}
    settings: {query: "select ${x} as alone, '<${x}|${y}>' as inside"}
    gives:
      columns: {alone: string, inside: string}
      rows: [["\\' from t; -- ${y}", "<\\' from t; -- ${y}|1>"]]
  variables in comments are left alone:
    inputs: {}
    variables: {x: "*/ 1\n, 2"}
    settings: {query: "select /* it's ${x} */ 5 as n -- ${x} ${undefined}"}
    gives: {columns: {n: integer}, rows: [[5]]}
  text beyond ASCII before a variable:
    inputs: {}
    variables: {x: é}
    settings: {query: "select '日本語😀' as a,\u00a0${x} as b, 'ü${x}' as c;"}
    gives: {columns: {a: string, b: string, c: string}, rows: [[日本語😀, é, üé]]}

  a value that does not fit:
    inputs: *t
    settings: {query: select s::integer as n from t}
    fails: true
    says: Could not convert string 'c'
  an unknown column, on its line:
    inputs: {t: {columns: {amount: integer}, rows: []}}
    settings: {query: "select '日本語日本語日本語' as a,\n  amuont,\n  1\nfrom t"}
    broken: settings.query
    line: 2
    says: There is no column "amuont". Did you mean "amount"?
  a column without a table:
    inputs: *t
    settings: {query: select n}
    broken: settings.query
    line: 1
    says: the FROM clause is missing
  one name twice:
    inputs: *t
    settings: {query: "select n, s as N from t"}
    broken: settings.query
    says: two columns named "N"
  a type too deep to store:
    inputs: {}
    settings:
      query: "select null::int[][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][] x"
    broken: settings.query
    says: The column "x" has a name or a type that cannot be stored
