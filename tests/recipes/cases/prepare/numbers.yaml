tables:
  - &halves
    t:
      columns: {f x: float, d: "decimal(4,3)"}
      rows: [[2.675, "2.675"], [-1.005, "-1.005"], [0.29, "9.999"], [null, null]]
  - &rounded {f x: float, d: "decimal(4,2)"}
  - &ages {t: {columns: {a.b: integer}, rows: [[-1], [10], [19], [20], [null]]}}
cases:
  parse with a decimal point:
    inputs:
      t:
        columns: {€: string}
        rows: [["$1,234.50"], ["(€ 12)"], ["-£.5"], ["7-"], ["12,34,567 EUR"], ["1'000"], ["1,5"], ["0,125"],
          ["(3"], ["5%"], [""], [null]]
    settings: {steps: [{type: parse_numbers, columns: [€], ignore: [EUR], on_misfit: set_null}]}
    gives:
      columns: {€: float}
      rows: [[1234.5], [-12], [-0.5], [-7], [1234567], [1000], [null], [null], [null], [null], [null], [null]]
    notes: [4 values of € that are not a number with a decimal point]
  parse with a decimal comma:
    inputs: &commas {t: {columns: {p: string}, rows: [["1.234,5 €"], ["\u22121\u202f000"]]}}
    settings: {steps: [{type: parse_numbers, columns: [p], decimal_mark: ",", to: "decimal(8,2)"}]}
    gives: {columns: {p: "decimal(8,2)"}, rows: [["1234.50"], ["-1000.00"]]}
  parsing does not round:
    inputs: *commas
    settings: {steps: [{type: parse_numbers, columns: [p], decimal_mark: ",", to: integer}]}
    fails: true
    says: p holds "1.234,5 €", which is not an integer
  round a float as it is written:
    inputs: *halves
    settings: {steps: [{type: round, columns: [f x, d], digits: 2}]}
    gives: {columns: *rounded, rows: [[2.68, "2.68"], [-1.01, "-1.01"], [0.29, "10.00"], [null, null]]}
  round halves to even:
    inputs: *halves
    settings: {steps: [{type: round, columns: [f x, d], digits: 2, mode: half_even}]}
    gives: {columns: *rounded, rows: [[2.68, "2.68"], [-1.0, "-1.00"], [0.29, "10.00"], [null, null]]}
  round down:
    inputs: *halves
    settings: {steps: [{type: round, columns: [f x, d], digits: 2, mode: down}]}
    gives: {columns: *rounded, rows: [[2.67, "2.67"], [-1.01, "-1.01"], [0.29, "9.99"], [null, null]]}
  round integers to tens:
    inputs: {t: {columns: {n: integer}, rows: [[9007199254740995], [-15], [4]]}}
    settings: {steps: [{type: round, columns: [n], digits: -1}]}
    gives: {columns: {n: integer}, rows: [[9007199254741000], [-20], [0]]}
  bins of one width:
    inputs: *ages
    settings: {steps: [{type: bin, column: a.b, width: 10}]}
    gives:
      columns: {a.b: integer, a.b_bin: string}
      rows: [[-1, "[-10, 0)"], [10, "[10, 20)"], [19, "[10, 20)"], [20, "[20, 30)"], [null, null]]
  a float on an edge begins its bin:
    inputs: {t: {columns: {f: float, d: "decimal(3,2)"}, rows: [[0.3, "0.30"], [-0.01, "-0.01"], [.nan, null]]}}
    settings:
      steps:
        - {type: bin, column: f, width: 0.1, output: f}
        - {type: bin, column: d, width: 0.1, origin: 0.05, result: lower_bound, output: d}
    gives:
      columns: {f: string, d: "decimal(38,2)"}
      rows: [["[0.3, 0.4)", "0.25"], ["[-0.1, 0)", "-0.05"], [null, null]]
  bins by edges:
    inputs: *ages
    settings:
      steps: [{type: bin, column: a.b, method: edges, edges: [0, 19.5], labels: ["", young, ""], output: a.b}]
    gives: {columns: {a.b: string}, rows: [["< 0"], [young], [young], [">= 19.5"], [null]]}
  edges that fall:
    inputs: *ages
    settings: {steps: [{type: bin, column: a.b, method: edges, edges: [10, 9]}]}
    broken: settings.steps.0.edges.1
    says: must rise
  no width:
    inputs: *ages
    settings: {steps: [{type: bin, column: a.b, width: 0}]}
    broken: settings.steps.0.width
    says: more than 0
  clip:
    inputs: *ages
    variables: {most: 19}
    settings: {steps: [{type: clip, columns: [a.b], min: 0, max: "${most}"}]}
    gives: {columns: {a.b: integer}, rows: [[0], [10], [19], [19], [null]]}
  empty the dates beyond a bound:
    inputs: {t: {columns: {d: date}, rows: [["2024-01-01"], ["9999-12-31"]]}}
    settings: {steps: [{type: clip, columns: [d], max: "2030-01-01", outside: set_null}]}
    gives: {columns: {d: date}, rows: [["2024-01-01"], [null]]}
  crossed bounds:
    inputs: *ages
    settings: {steps: [{type: clip, columns: [a.b], min: 10, max: 9}]}
    broken: settings.steps.0.max
    says: below the minimum
