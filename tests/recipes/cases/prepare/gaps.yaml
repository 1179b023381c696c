tables:
  - &t
    t:
      columns: &columns {/0.0: string, n: integer, s: string}
      rows: [[b, null, ""], [a, 1, z], [b, 4, y], [a, null, null], [null, null, ""], [a, 2, y]]
cases:
  a value:
    inputs: *t
    settings: {steps: [{type: fill_empty, columns: [n, s], value: 0}]}
    gives:
      columns: *columns
      rows: [[b, 0, "0"], [a, 1, z], [b, 4, y], [a, 0, "0"], [null, 0, "0"], [a, 2, y]]
  a value that the column cannot hold:
    inputs: *t
    settings: {steps: [{type: fill_empty, columns: [n], value: 2.6}]}
    broken: settings.steps.0.value
    says: n is of type integer, which cannot hold 2.6
  the mean and the commonest of each group, the first on a tie:
    inputs: *t
    settings:
      steps:
        - {type: fill_empty, columns: [n], method: mean, group_by: [/0.0]}
        - {type: fill_empty, columns: [s], method: mode, group_by: [/0.0]}
    gives:
      columns: {/0.0: string, n: float, s: string}
      rows: [[b, 4, y], [a, 1, z], [b, 4, y], [a, 1.5, z], [null, null, ""], [a, 2, y]]
  the median and the least:
    inputs: *t
    settings:
      steps:
        - {type: fill_empty, columns: [n], method: median}
        - {type: fill_empty, columns: [s, /0.0], method: min}
    gives:
      columns: {/0.0: string, n: float, s: string}
      rows: [[b, 2, y], [a, 1, z], [b, 4, y], [a, 2, y], [a, 2, y], [a, 2, y]]
  the previous row of the group, and the next row:
    inputs: *t
    settings:
      steps:
        - {type: fill_empty, columns: [n], method: previous, group_by: [/0.0]}
        - {type: fill_empty, columns: [s], method: next}
    gives:
      columns: *columns
      rows: [[b, null, z], [a, 1, z], [b, 4, y], [a, 1, y], [null, null, y], [a, 2, y]]
  the mean of text:
    inputs: *t
    settings: {steps: [{type: fill_empty, columns: [s], method: mean}]}
    broken: settings.steps.0.columns.0
    says: needs numbers
  coalesce:
    inputs: *t
    settings: {steps: [{type: coalesce, columns: [s, /0.0], fallback: none, output: s}]}
    gives:
      columns: *columns
      rows: [[b, null, b], [a, 1, z], [b, 4, y], [a, null, a], [null, null, none], [a, 2, y]]
  coalesce numbers of two types:
    inputs: {t: {columns: {i: integer, d: "decimal(3,1)"}, rows: [[1, "2.5"], [null, "2.5"], [null, null]]}}
    settings: {steps: [{type: coalesce, columns: [i, d], output: i}]}
    gives:
      columns: {i: "decimal(20,1)", d: "decimal(3,1)"}
      rows: [["1.0", "2.5"], ["2.5", "2.5"], [null, null]]
