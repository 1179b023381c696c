tables:
  - &t {t: {columns: {a.b: integer, select: string}, rows: [[3, x], [null, ""], [1, null], [null, null]]}}
  - &columns {a.b: integer, select: string}
  - &big [{column: a.b, operator: ">", value: 2}]
cases:
  keep:
    inputs: *t
    settings: {steps: [{type: filter_rows, conditions: *big}]}
    gives: {columns: *columns, rows: [[3, x]]}
  remove leaves the nulls:
    inputs: *t
    settings: {steps: [{type: filter_rows, conditions: *big, action: remove}]}
    gives: {columns: *columns, rows: [[null, ""], [1, null], [null, null]]}
  a flag is never null:
    inputs: *t
    settings: {steps: [{type: flag_rows, conditions: *big, output: big}]}
    gives:
      columns: {a.b: integer, select: string, big: boolean}
      rows: [[3, x, true], [null, "", false], [1, null, false], [null, null, false]]
  rows that are all empty:
    inputs: *t
    settings: {steps: [{type: remove_empty_rows}]}
    gives: {columns: *columns, rows: [[3, x], [1, null]]}
  rows with any empty cell:
    inputs: *t
    settings: {steps: [{type: remove_empty_rows, columns: [a.b, select], match: any}]}
    gives: {columns: *columns, rows: [[3, x]]}
