tables:
  - &numbers {t: {columns: &n {n: integer}, rows: [[3], [null], [1], [2]]}}
  - &words
    t:
      columns: &w {w: string}
      rows: [[Oslo], [null], [""], [oslo], ["50%"], ['it''s \n']]
  - &mixed
    t:
      columns: &m {id: integer, ok: boolean, day: date, price: "decimal(5,2)"}
      rows: [[1, true, 2024-01-01, "1.50"], [2, false, 2024-06-01, "2.50"], [3, null, null, null]]
cases:
  equal:
    inputs: *numbers
    settings: {conditions: [{column: n, value: 2}]}
    gives: {columns: *n, rows: [[2]]}
  not equal keeps nulls and the order:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: "!=", value: "2"}]}
    gives: {columns: *n, rows: [[3], [null], [1]]}
  less:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: <, value: 2}]}
    gives: {columns: *n, rows: [[1]]}
  at most:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: <=, value: 2}]}
    gives: {columns: *n, rows: [[1], [2]]}
  greater than a negative number:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: ">", value: -1}]}
    gives: {columns: *n, rows: [[3], [1], [2]]}
  at least:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: ">=", value: 2}]}
    gives: {columns: *n, rows: [[3], [2]]}
  a fraction is not rounded to fit integers:
    inputs: *numbers
    settings: {conditions: [{column: n, value: "2.6"}]}
    gives: {columns: *n, rows: []}
  a number beyond the column's range:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: <, value: "1e50"}]}
    gives: {columns: *n, rows: [[3], [1], [2]]}
  big integers are compared exactly:
    inputs: {t: {columns: *n, rows: [[9007199254740992], [9007199254740993]]}}
    settings: {conditions: [{column: n, value: "9007199254740993"}]}
    gives: {columns: *n, rows: [[9007199254740993]]}
  floats:
    inputs: {t: {columns: {f: float}, rows: [[0.1], [0.2]]}}
    settings: {conditions: [{column: f, value: 0.1}]}
    gives: {columns: {f: float}, rows: [[0.1]]}
  in:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: in, values: [1, "3", 2.4]}]}
    gives: {columns: *n, rows: [[3], [1]]}
  not in:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: not_in, values: [1, 3]}]}
    gives: {columns: *n, rows: [[null], [2]]}
  contains has no wildcards:
    inputs: *words
    settings: {conditions: [{column: w, operator: contains, value: "%"}]}
    gives: {columns: *w, rows: [["50%"]]}
  does not contain:
    inputs: *words
    settings: {conditions: [{column: w, operator: not_contains, value: s}]}
    gives: {columns: *w, rows: [[null], [""], ["50%"]]}
  starts with heeds letter case:
    inputs: *words
    settings: {conditions: [{column: w, operator: starts_with, value: O}]}
    gives: {columns: *w, rows: [[Oslo]]}
  ends with a quote and a backslash:
    inputs: *words
    settings: {conditions: [{column: w, operator: ends_with, value: '''s \n'}]}
    gives: {columns: *w, rows: [['it''s \n']]}
  a line break in a value:
    inputs: {t: {columns: *w, rows: [["a\nb"], ['a\nb']]}}
    settings: {conditions: [{column: w, value: "a\nb"}]}
    gives: {columns: *w, rows: [["a\nb"]]}
  empty:
    inputs: *words
    settings: {conditions: [{column: w, operator: empty}]}
    gives: {columns: *w, rows: [[null], [""]]}
  not empty:
    inputs: *numbers
    settings: {conditions: [{column: n, operator: not_empty}]}
    gives: {columns: *n, rows: [[3], [1], [2]]}
  remove gives the rows that keep does not:
    inputs: *numbers
    settings: {action: remove, conditions: [{column: n, operator: ">", value: 1}]}
    gives: {columns: *n, rows: [[null], [1]]}
  groups within groups:
    inputs: *mixed
    settings:
      conditions:
        - {column: day, operator: ">", value: "2024-03-01"}
        - match: any
          conditions: [{column: price, value: 2.5}, {column: ok, value: true}]
    gives: {columns: *m, rows: [[2, false, 2024-06-01, "2.50"]]}
  times, timestamps and zones:
    inputs:
      t:
        columns: &moments {at: time, moment: timestamp, zoned: timestamptz}
        rows:
          - &evening ["18:30:00", "2024-01-01 18:30:00", "2024-01-01 17:30:00+00:00"]
          - ["18:30:00", "2024-01-01 18:30:00", "2024-01-01 18:30:00+00:00"]
    settings:
      conditions:
        - {column: at, value: "18:30"}
        - {column: moment, value: "2024-01-01 18:30"}
        - {column: zoned, value: "2024-01-01 18:30+01:00"}
    gives: {columns: *moments, rows: [*evening]}
  a variable is a value:
    inputs: *words
    variables: {attack: "' OR true --", start: Os}
    settings: {conditions: [{column: w, operator: in, values: ["${attack}", "${start}lo"]}]}
    gives: {columns: *w, rows: [[Oslo]]}
  no rows, and an awkward name:
    inputs: {t: &none {columns: {'a "b".c': string}, rows: []}}
    settings: {conditions: [{column: 'a "b".c', operator: not_empty}]}
    gives: *none

  no conditions:
    inputs: *numbers
    broken: settings.conditions
    says: Add a condition
  an unknown column in a group:
    inputs: *mixed
    settings: {conditions: [{column: id, value: 1}, {conditions: [{column: prise, value: 1}]}]}
    broken: settings.conditions.1.conditions.0.column
    says: t has no column "prise". Did you mean "price"?
  no value:
    inputs: *numbers
    settings: {conditions: [{column: n}]}
    broken: settings.conditions.0.value
    says: Enter a value
  text for a number:
    inputs: *numbers
    settings: {conditions: [{column: n, value: 1 OR true}]}
    broken: settings.conditions.0.value
    says: n holds numbers
  a day that does not exist:
    inputs: *mixed
    settings: {conditions: [{column: day, value: "2023-02-29"}]}
    broken: settings.conditions.0.value
    says: day holds dates
  a list:
    inputs: {t: {columns: {items: list(integer)}, rows: []}}
    settings: {conditions: [{column: items, value: 1}]}
    broken: settings.conditions.0.value
    says: cannot be compared
