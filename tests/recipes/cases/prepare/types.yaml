cases:
  text to integer:
    inputs:
      t:
        columns: {'a "b"': string}
        rows: [[" 12 "], ["2.0"], ["2.6"], ["1e3"], ["1e-3"], ["0x1f"], ["1_0"], ["."], [" "], [null],
          ["9223372036854775807"], ["9223372036854775808"]]
    settings: {steps: [{type: change_type, columns: ['a "b"'], to: integer, on_misfit: set_null}]}
    gives:
      columns: {'a "b"': integer}
      rows: [[12], [2], [null], [1000], [null], [null], [null], [null], [null], [null],
        [9223372036854775807], [null]]
    notes: [Step 1 empties 6 values of a "b" that are not an integer]
  a misfit fails, by column and value:
    inputs: &prices {t: {columns: {price: float}, rows: [[2], [2.6], [null]]}}
    settings: {steps: [{type: change_type, columns: [price], to: integer}]}
    fails: true
    says: 'Step 1: price holds "2.6", which is not an integer'
  a row that an earlier step removed does not fail:
    inputs: *prices
    settings:
      steps:
        - {type: filter_rows, action: remove, conditions: [{column: price, value: 2.6}]}
        - {type: change_type, columns: [price], to: integer}
        - {type: filter_rows, conditions: [{column: price, operator: "<", value: 9}]}
    gives: {columns: {price: integer}, rows: [[2]]}
  nothing is rounded into a decimal:
    inputs:
      t:
        columns: {s: string, f: float, d: "decimal(6,3)", i: integer}
        rows: [["1.250", 0.1, "1.250", 99], ["1.255", 2.675, "1.255", 100], ["-.5", .nan, null, null]]
    settings:
      steps: [{type: change_type, columns: [s, f, d, i], to: "decimal(4,2)", on_misfit: set_null}]
    gives:
      columns: {s: "decimal(4,2)", f: "decimal(4,2)", d: "decimal(4,2)", i: "decimal(4,2)"}
      rows: [["1.25", "0.10", "1.25", "99.00"], [null, null, null, null], ["-0.50", null, null, null]]
    notes: [2 values of f]
  to float:
    inputs:
      t:
        columns: {s: string, i: integer, b: boolean}
        rows: [["1.5e2", 3, true], ["1e999", 9007199254740993, null]]
    settings: {steps: [{type: change_type, columns: [s, i, b], to: float, on_misfit: set_null}]}
    gives: {columns: {s: float, i: float, b: float}, rows: [[150, 3, 1], [null, null, null]]}
    notes: ['1 value of i that is not a float: "9007199254740993"']
  to boolean:
    inputs: {t: {columns: {s: string, i: integer}, rows: [[" Yes", 0], [maybe, 2]]}}
    settings: {steps: [{type: change_type, columns: [s, i], to: boolean, on_misfit: set_null}]}
    gives: {columns: {s: boolean, i: boolean}, rows: [[true, false], [null, null]]}
    notes: [maybe]
  to dates:
    timezone: Europe/Berlin
    inputs:
      t:
        columns: {d: string, s: string, z: timestamptz}
        rows:
          - ["2024-02-29", "2024-01-02T10:30", "2024-01-01 23:30:00+00"]
          - ["01-02-24", "2024-01-02 10:30:00+02", null]
    settings:
      steps:
        - {type: change_type, columns: [d, z], to: date, on_misfit: set_null}
        - {type: change_type, columns: [s], to: timestamp, on_misfit: set_null}
    gives:
      columns: {d: date, s: timestamp, z: date}
      rows: [["2024-02-29", "2024-01-02 10:30:00", "2024-01-02"], [null, null, null]]
    notes: [01-02-24, "+02"]
  to text:
    inputs: {t: {columns: {l: list(string), d: "decimal(4,2)"}, rows: [["[a, b]", "1.5"], [null, null]]}}
    settings: {steps: [{type: change_type, columns: [l, d], to: string}]}
    gives: {columns: {l: string, d: string}, rows: [['["a","b"]', "1.50"], [null, null]]}
  a change that no value could make:
    inputs: *prices
    settings: {steps: [{type: change_type, columns: [price], to: date}]}
    broken: settings.steps.0.to
    says: cannot become date
  an unknown type:
    inputs: *prices
    settings: {steps: [{type: change_type, columns: [price], to: money}]}
    broken: settings.steps.0.to
    says: is not a type
