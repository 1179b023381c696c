tables:
  - &two
    a:
      columns: {id: integer, 'The "note"': string}
      rows: [[2, x], [null, null]]
    b:
      columns: {extra: date, ID: integer}
      rows: [[2024-01-31, 1]]
  - &clashing
    a: {columns: {code: integer}, rows: [[7]]}
    b: {columns: {code: string}, rows: [["007"]]}
cases:
  by name, whatever the case, with nulls where an input lacks a column:
    inputs: *two
    gives:
      columns: {id: integer, 'The "note"': string, extra: date}
      rows: [[2, x, null], [null, null, null], [1, null, 2024-01-31]]
  the common columns, and where each row came from:
    inputs: *two
    variables: {year: 2024}
    settings: {columns: intersection, origin_column: from, origins: ["it's a", "b ${year}"]}
    gives:
      columns: {id: integer, from: string}
      rows: [[2, "it's a"], [null, "it's a"], [1, b 2024]]
  by position, under the first input's names:
    inputs:
      a: {columns: {x: integer, y: integer}, rows: [[1, 2]]}
      none: {columns: {p: integer}, rows: []}
      b: {columns: {y: integer, x: integer, z: boolean}, rows: [[3, 4, true]]}
    settings: {match: position}
    gives:
      columns: {x: integer, y: integer, z: boolean}
      rows: [[1, 2, null], [3, 4, true]]
  types widen so that every value fits:
    inputs:
      a:
        columns: {f: integer, d: "decimal(3,2)", i: integer, t: date}
        rows: [[1, "1.25", 9223372036854775807, 2024-01-31], [null, null, null, null]]
      b:
        columns: {f: float, d: "decimal(4,0)", i: "decimal(2,1)", t: timestamp}
        rows: [[0.5, "1000", "0.5", "2024-01-31 10:00:00"]]
    gives:
      columns: {f: float, d: "decimal(6,2)", i: "decimal(20,1)", t: timestamp}
      rows:
        - [1.0, "1.25", "9223372036854775807.0", "2024-01-31 00:00:00"]
        - [null, null, null, null]
        - [0.5, "1000.00", "0.5", "2024-01-31 10:00:00"]
  an integer that a float would round:
    inputs:
      a: {columns: {n: integer}, rows: [[9007199254740993]]}
      b: {columns: {n: float}, rows: [[0.5]]}
    fails: true
    says: 9007199254740993 in n has more digits than a float
  text is not stacked with numbers unasked:
    inputs: *clashing
    broken: settings.conflicts
    says: code of a is of type integer, and code of b of type string
  or both become text:
    inputs: *clashing
    settings: {conflicts: text}
    gives: {columns: {code: string}, rows: [["7"], ["007"]]}
  nothing in common:
    inputs: {a: {columns: {x: integer}, rows: []}, b: {columns: {y: integer}, rows: []}}
    settings: {columns: intersection}
    broken: settings.columns
    says: no column in common
  an origin column whose name is taken:
    inputs: *two
    settings: {origin_column: Extra, origins: [a, b]}
    broken: settings.origin_column
    says: two columns named "Extra"
  too few origins:
    inputs: *two
    settings: {origin_column: origin, origins: [a]}
    broken: settings.origins
    says: each of the 2 inputs
