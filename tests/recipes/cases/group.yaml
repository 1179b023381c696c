tables:
  - &sales
    t:
      columns: &columns {city: string, n: integer, price: "decimal(5,2)"}
      rows:
        - [Rome, 5, "0.01"]
        - [null, 7, null]
        - [Oslo, null, "1.00"]
        - [Rome, 1, "0.02"]
        - [Rome, 3, null]
        - [Oslo, null, "1.00"]
cases:
  awkward names:
    inputs:
      t: {columns: {'a "b"': string, "select.x": integer}, rows: [[p, 1], [null, null], [p, 2]]}
    settings: {keys: ['a "b"'], aggregates: [{function: sum, column: select.x}]}
    gives: {columns: {'a "b"': string, select.x_sum: integer}, rows: [[p, 3], [null, null]]}
  keys alone are sorted, with nulls last:
    inputs: *sales
    settings: {keys: [city, n]}
    gives:
      columns: {city: string, n: integer}
      rows: [[Oslo, null], [Rome, 1], [Rome, 3], [Rome, 5], [null, 7]]
  counts:
    inputs: *sales
    settings:
      keys: [city]
      aggregates:
        - {function: count}
        - {function: count, column: n}
        - {function: count_distinct, column: price, name: prices}
    gives:
      columns: {city: string, count: integer, n_count: integer, prices: integer}
      rows: [[Oslo, 2, 0, 1], [Rome, 3, 3, 2], [null, 1, 1, 0]]
  arithmetic:
    inputs: *sales
    settings:
      keys: [city]
      aggregates:
        - {function: sum, column: n}
        - {function: mean, column: n}
        - {function: std, column: n}
        - {function: min, column: n}
        - {function: max, column: n}
    gives:
      columns:
        {city: string, n_sum: integer, n_mean: float, n_std: float, n_min: integer, n_max: integer}
      rows:
        - [Oslo, null, null, null, null, null]
        - [Rome, 9, 3.0, 2.0, 1, 5]
        - [null, 7, 7.0, null, 7, 7]
  decimals stay exact, and their median is not cut:
    inputs: *sales
    settings:
      keys: [city]
      aggregates: [{function: sum, column: price}, {function: median, column: price}]
    gives:
      columns: {city: string, price_sum: "decimal(38,2)", price_median: float}
      rows: [[Oslo, "2.00", 1.0], [Rome, "0.03", 0.015], [null, null, null]]
  first, last and concat follow the input's order:
    inputs: *sales
    settings:
      keys: [city]
      aggregates:
        - {function: first, column: n}
        - {function: last, column: n}
        - {function: concat, column: n, separator: "'"}
    gives:
      columns: {city: string, n_first: integer, n_last: integer, n_concat: string}
      rows: [[Oslo, null, null, null], [Rome, 5, 3, "5'1'3"], [null, 7, 7, "7"]]
  names that the query uses itself:
    inputs:
      input: {columns: {input: string, Position: integer}, rows: [[b, 2], [b, 1], [a, 3]]}
    settings: {keys: [input], aggregates: [{function: first, column: Position, name: Position}]}
    gives: {columns: {input: string, Position: integer}, rows: [[a, 3], [b, 2]]}
  no rows with keys:
    inputs: &none {t: {columns: *columns, rows: []}}
    settings: {keys: [city], aggregates: [{function: count}]}
    gives: {columns: {city: string, count: integer}, rows: []}
  no rows without keys:
    inputs: *none
    settings: {aggregates: [{function: count}, {function: sum, column: n}]}
    gives: {columns: {count: integer, n_sum: integer}, rows: [[0, null]]}
  a sum beyond what a float holds exactly:
    inputs: {t: {columns: {n: integer}, rows: [[9007199254740992], [1]]}}
    settings: &sum {aggregates: [{function: sum, column: n}]}
    gives: {columns: {n_sum: integer}, rows: [[9007199254740993]]}
  formulas use aggregates, keys and variables:
    inputs: *sales
    variables: {tax: 2}
    settings:
      keys: [city]
      aggregates:
        - {function: sum, column: n, name: n}
        - {function: formula, formula: "sum(n * price) * ${tax} -- due", name: due}
        - {function: formula, formula: "upper(city) || count(*) FILTER (n > 1)"}
    gives:
      columns: {city: string, n: integer, due: "decimal(38,2)", formula: string}
      rows: [[Oslo, null, null, OSLO0], [Rome, 9, "0.14", ROME2], [null, 7, null, null]]
    refers:
      settings.keys.0: [city]
      settings.aggregates.0.column: [n]
      settings.aggregates.1.formula: [n, price]
      settings.aggregates.2.formula: [city, n]
  a constant formula gives one row:
    inputs: *sales
    settings: {aggregates: [{function: formula, formula: "'all'"}]}
    gives: {columns: {formula: string}, rows: [[all]]}
  a filter before sees the input's columns, and one after the output's:
    inputs: *sales
    settings:
      filter_before: {conditions: [{column: n, operator: "!=", value: 5}]}
      keys: [city]
      aggregates: [{function: sum, column: n, name: n}, {function: first, column: n}]
      filter_after:
        match: any
        conditions: [{column: n, value: 4}, {formula: city IS NULL}]
    gives:
      columns: {city: string, n: integer, n_first: integer}
      rows: [[Rome, 4, 1], [null, 7, 7]]
    refers:
      settings.filter_before.conditions.0.column: [n]
      settings.keys.0: [city]
      settings.aggregates.0.column: [n]
      settings.aggregates.1.column: [n]
      settings.filter_after.conditions.1.formula: [city]
  columns named by numbers:
    inputs: {t: {columns: {"1": string, "0": integer}, rows: [[b, 1], [a, 2], [b, 3]]}}
    settings:
      keys: ["1"]
      aggregates: [{function: formula, formula: 'max("0") || "1"', name: "0"}]
    gives: {columns: {"1": string, "0": string}, rows: [[a, 2a], [b, 3b]]}

  a sum that overflows:
    inputs: {t: {columns: {n: integer}, rows: [[9223372036854775807], [1]]}}
    settings: *sum
    fails: true
    says: out of range
  nothing chosen:
    inputs: *sales
    broken: settings.aggregates
    says: no columns
  an unknown key:
    inputs: *sales
    settings: {keys: [town]}
    broken: settings.keys.0
    says: no column "town"
  a sum of text:
    inputs: *sales
    settings: {aggregates: [{function: count}, {function: sum, column: city}]}
    broken: settings.aggregates.1.column
    says: The sum needs numbers
  one name twice:
    inputs: *sales
    settings: {keys: [city], aggregates: [{function: count, name: City}]}
    broken: settings.aggregates.0.name
    says: two columns named "City"
  a key twice:
    inputs: *sales
    settings: {keys: [city, city]}
    broken: settings.keys.1
    says: city is a key twice
  a formula that does not aggregate:
    inputs: *sales
    settings: {keys: [city], aggregates: [{function: formula, formula: n * 2}]}
    broken: settings.aggregates.0.formula
    line: 1
    says: '"n" has many values in a group'
  a filter after on a column that is gone:
    inputs: *sales
    settings: {keys: [city], filter_after: {conditions: [{column: n, value: 1}]}}
    broken: settings.filter_after.conditions.0.column
    says: The grouped result has no column "n"
