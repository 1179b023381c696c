tables:
  - &sales
    t:
      columns: {city: string, year: integer, price: "decimal(5,2)"}
      rows:
        - [Rome, 2024, "0.01"]
        - [null, 2023, "5.00"]
        - [Oslo, 2024, null]
        - [Rome, 2023, "1.00"]
        - [Rome, 2024, "0.02"]
  - &count [{function: count}]
  - &years {keys: [city], column: year, values: [2024, "2023"], aggregates: *count}
cases:
  rows are sorted, columns are as listed, and an empty cell counts 0:
    inputs: *sales
    settings: *years
    gives:
      columns: {city: string, "2024": integer, "2023": integer}
      rows: [[Oslo, 1, 0], [Rome, 2, 1], [null, 0, 1]]
    refers: {settings.keys.0: [city], settings.column: [year]}
  several aggregates:
    inputs: *sales
    variables: {factor: 2}
    settings:
      <<: *years
      aggregates:
        - {function: sum, column: price}
        - {function: last, column: price, name: latest}
        - {function: formula, formula: "count(price) * ${factor}", name: twice}
    gives:
      columns:
        city: string
        2024_price_sum: decimal(38,2)
        2024_latest: decimal(5,2)
        2024_twice: integer
        2023_price_sum: decimal(38,2)
        2023_latest: decimal(5,2)
        2023_twice: integer
      rows:
        - [Oslo, null, null, 0, null, null, null]
        - [Rome, "0.03", "0.02", 4, "1.00", "1.00", 2]
        - [null, null, null, null, "5.00", "5.00", 2]
  no keys, and one aggregate with a name:
    inputs: *sales
    settings: {<<: *years, keys: [], aggregates: [{function: count, name: n}]}
    gives: {columns: {2024_n: integer, 2023_n: integer}, rows: [[3, 2]]}
  a value that is left out warns, and its keys keep their row:
    inputs: *sales
    settings: {<<: *years, values: [2024, 1999]}
    gives:
      columns: {city: string, "2024": integer, "1999": integer}
      rows: [[Oslo, 1, 0], [Rome, 2, 0], [null, 0, 0]]
    notes: ['leaves out 2 rows whose year is not among its values: "2023".']
  the warning names a few:
    inputs: {t: {columns: {v: string}, rows: [[a], [b], [c], [d], [e], [f], [""], [null], [b]]}}
    settings: {column: v, values: [a], aggregates: *count}
    gives: {columns: {a: integer}, rows: [[1]]}
    notes: ['8 rows whose v is not among its values: (empty), "b", "c", "d", "e" and 2 more']
  null, empty and case-differing values have their own columns:
    inputs:
      t:
        columns: {k: integer, v: string, n: integer}
        rows:
          [[1, a, 1], [1, A, 2], [1, A_2, 3], [1, null, 4], [1, "", 5], [1, (null), 6], [1, K, 7]]
    settings:
      keys: [k]
      column: v
      values: [a, A, A_2, null, "", (null), K]
      aggregates: [{function: sum, column: n}]
    gives:
      columns:
        k: integer
        a: integer
        A_3: integer
        A_2: integer
        (null): integer
        (empty): integer
        (null)_2: integer
        K_2: integer
      rows: [[1, 1, 2, 3, 4, 5, 6, 7]]
  awkward names and values:
    inputs:
      t:
        columns: {"1": string, 'a "b"': string, position: integer}
        rows: [[y, "it's", 2], [x, "${v}", 9], [y, "it's", 1], [x, "0", 4]]
    settings:
      keys: ["1"]
      column: a "b"
      values: ["it's", "${v}", "0"]
      aggregates: [{function: first, column: position}]
    gives:
      columns: {"1": string, "it's": integer, "${v}": integer, "0": integer}
      rows: [[x, null, 9, 4], [y, 2, null, null]]
  floats that are no numbers:
    inputs: {t: {columns: {v: float}, rows: [[0.1], [nan], [-inf], [nan]]}}
    settings: {column: v, values: ["0.1", nan, -inf], aggregates: *count}
    gives: {columns: {"0.1": integer, nan: integer, -inf: integer}, rows: [[1, 2, 1]]}
  a moment matches in any time zone:
    timezone: Asia/Tokyo
    inputs: {t: {columns: {v: timestamptz}, rows: [["2024-01-01 00:00:00+00"]]}}
    settings: {column: v, values: ["2024-01-01 01:00:00+01"], aggregates: *count}
    gives: {columns: {"2024-01-01 01:00:00+01": integer}, rows: [[1]]}
  recomputed values are sorted, and take the place of listed ones:
    inputs: {t: {columns: {k: string, v: integer}, rows: [[a, 10], [a, null], [b, 9], [a, 10]]}}
    settings: {keys: [k], column: v, values: [1], recompute: true, aggregates: *count}
    gives:
      columns: {k: string, "9": integer, "10": integer, (null): integer}
      rows: [[a, 0, 2, 1], [b, 1, 0, 0]]
  recomputing from no rows, without keys, still gives a column:
    inputs: {t: {columns: {v: integer}, rows: []}}
    settings: {column: v, recompute: true, aggregates: *count}
    gives: {columns: {(null): integer}, rows: [[0]]}

  no column yet:
    inputs: *sales
    broken: settings.column
    says: Choose a column
  no values yet:
    inputs: *sales
    settings: {<<: *years, values: []}
    broken: settings.values
    says: Choose the values
  no aggregate:
    inputs: *sales
    settings: {<<: *years, aggregates: []}
    broken: settings.aggregates
    says: Choose at least one aggregate
  a key as the column:
    inputs: *sales
    settings: {<<: *years, keys: [year]}
    broken: settings.column
    says: both the rows and the columns
  a column of lists:
    inputs: {t: {columns: {v: list(integer)}, rows: []}}
    settings: {column: v}
    broken: settings.column
    says: cannot name columns
  a value of another type:
    inputs: *sales
    settings: {<<: *years, values: [2024, soon]}
    broken: settings.values.1
    says: year holds numbers
  a value twice:
    inputs: *sales
    settings: {<<: *years, values: [2024, "2024"]}
    broken: settings.values.1
    says: 2024 is listed twice
  more values than the limit:
    inputs: *sales
    variables: {most: 1}
    settings: {<<: *years, max_values: "${most}"}
    broken: settings.max_values
    says: 2 values are listed, and the limit is 1
