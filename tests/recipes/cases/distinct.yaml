tables:
  - &t
    t:
      columns: &c {position: integer, 'k "1"': string}
      rows: [[null, b], [2, null], [3, b], [2, null], [5, B], [6, ""], [null, B]]
  - &k ['k "1"']
cases:
  whole rows, where nulls are equal:
    inputs: *t
    settings: {count_column: n}
    gives:
      columns: {position: integer, 'k "1"': string, n: integer}
      rows: [[2, null, 2], [3, b, 1], [5, B, 1], [6, "", 1], [null, B, 1], [null, b, 1]]
  the first row of each key, with its nulls:
    inputs: *t
    settings: {keys: *k}
    refers: {settings.keys.0: *k}
    gives: {columns: *c, rows: [[6, ""], [5, B], [null, b], [2, null]]}
  the last row, counted:
    inputs: *t
    settings: {keys: *k, keep: last, count_column: position_}
    gives:
      columns: {position: integer, 'k "1"': string, position_: integer}
      rows: [[6, "", 1], [null, B, 2], [3, b, 2], [2, null, 2]]
  only the keys, of which one is listed twice:
    inputs: *t
    settings: {keys: ['k "1"', 'k "1"'], keep: keys, count_column: position}
    gives:
      columns: {'k "1"': string, position: integer}
      rows: [["", 1], [B, 2], [b, 2], [null, 2]]
  lists:
    inputs: {t: {columns: &l {l: list(integer)}, rows: [["[1]"], ["[]"], [null], ["[1]"]]}}
    gives: {columns: *l, rows: [[[]], [[1]], [null]]}
  no key:
    inputs: *t
    settings: {keys: []}
    broken: settings.keys
    says: Choose the columns
  a missing key:
    inputs: *t
    settings: {keys: [position, x]}
    broken: settings.keys.1
    says: no column "x"
  a count column that exists:
    inputs: *t
    settings: {count_column: Position}
    broken: settings.count_column
    says: two columns named
