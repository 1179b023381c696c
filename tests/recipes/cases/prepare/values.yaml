tables:
  - &t {t: {columns: {n 1: integer, 'it''s': string}, rows: [[5, a], [null, A], [20, ""], [1, null]]}}
cases:
  formulas see earlier steps:
    inputs: *t
    variables: {factor: 2}
    settings:
      steps:
        - {type: formula, formula: '"n 1" * ${factor} -- doubled', output: twice}
        - {type: formula, formula: twice + 1, output: it's}
    gives:
      columns: {n 1: integer, it's: integer, twice: integer}
      rows: [[5, 11, 10], [null, null, null], [20, 41, 40], [1, 3, 2]]
    refers: {settings.steps.0.formula: [n 1]}
  a faulty formula:
    inputs: *t
    settings: {steps: [{type: formula, formula: "sum(1)", output: x}]}
    broken: settings.steps.0.formula
    line: 1
    says: row by row
  the first branch that holds, in the type that the outcomes share:
    inputs: *t
    settings:
      steps:
        - type: if_then_else
          branches:
            - {conditions: [{column: n 1, operator: ">", value: 10}], then: {value: "2.5"}}
            - {conditions: [{formula: '"n 1" > 2'}], then: {source: formula, formula: '-"n 1"'}}
          otherwise: {source: column, column: n 1}
          output: it's
    gives:
      columns: {n 1: integer, it's: float}
      rows: [[5, -5], [null, null], [20, 2.5], [1, 1]]
  a code stays text:
    inputs: *t
    settings:
      steps:
        - type: if_then_else
          branches: [{conditions: [{column: n 1, value: 5}], then: {value: "007"}}]
          otherwise: {value: 1}
          output: n 1
    gives:
      columns: {n 1: string, it's: string}
      rows: [["007", a], ["1", A], ["1", ""], ["1", null]]
  an outcome that does not fit the chosen type:
    inputs: *t
    settings:
      steps:
        - type: if_then_else
          branches: [{conditions: [{column: n 1, value: 5}], then: {value: 2.6}}]
          output: x
          output_type: integer
    broken: settings.steps.0.branches.0.then.value
    says: cannot hold 2.6
  map, keeping others:
    inputs: *t
    settings:
      steps:
        - {type: map_values, column: it's, mappings: [{value: a, to: A}, {value: A, to: b}, {to: none}]}
        - {type: map_values, column: n 1, mappings: [{value: 5, to: five}, {value: "1", to: null}]}
    gives:
      columns: {n 1: string, it's: string}
      rows: [[five, A], [null, b], ["20", none], [null, none]]
  map to numbers, whatever the case:
    inputs: *t
    settings:
      steps:
        - type: map_values
          column: it's
          mappings: [{value: A, to: 1}]
          ignore_case: true
          others: value
          other_value: 0
          output: code
    gives:
      columns: {n 1: integer, it's: string, code: integer}
      rows: [[5, a, 1], [null, A, 1], [20, "", 0], [1, null, 0]]
  a value mapped twice:
    inputs: *t
    settings: {steps: [{type: map_values, column: n 1, mappings: [{value: 5}, {value: "5.0"}]}]}
    broken: settings.steps.0.mappings.1.value
    says: listed twice
