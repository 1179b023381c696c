tables:
  - &scores
    t:
      columns: {team: string, n: integer}
      rows: [[a, 20], [null, 5], [a, 10], [a, null], [a, 20], [null, 1], [a, 30]]
  - &by_team {group_by: [team], order: [{column: n}]}
  - &days
    t:
      columns: {day: date, n: integer}
      rows: [[2024-03-31, 1], [2024-02-29, 2], [null, 4], [2024-03-30, 8], [2024-03-31, 16]]
  - &range {type: range, preceding: 1}
cases:
  sorted as it was computed:
    inputs: *scores
    settings:
      <<: *by_team
      sort_rows: true
      columns: [{function: sum, column: n, name: s, frame: {type: running}}]
    gives:
      columns: {team: string, n: integer, s: integer}
      rows:
        - [a, 10, 10]
        - [a, 20, 30]
        - [a, 20, 50]
        - [a, 30, 80]
        - [a, null, 80]
        - [null, 1, 1]
        - [null, 5, 6]
  ranks tie, row numbers do not, and rows keep their order:
    inputs: *scores
    settings:
      <<: *by_team
      columns:
        - {function: row_number}
        - {function: rank}
        - {function: dense_rank}
        - {function: percent_rank}
        - {function: ntile, buckets: 3, name: third}
    gives:
      columns:
        team: string
        n: integer
        row_number: integer
        rank: integer
        dense_rank: integer
        percent_rank: float
        third: integer
      rows:
        - [a, 20, 2, 2, 2, 0.25, 1]
        - [null, 5, 2, 2, 2, 1.0, 2]
        - [a, 10, 1, 1, 1, 0.0, 1]
        - [a, null, 5, 5, 4, 1.0, 3]
        - [a, 20, 3, 2, 2, 0.25, 2]
        - [null, 1, 1, 1, 1, 0.0, 1]
        - [a, 30, 4, 4, 3, 0.75, 2]
    refers: {settings.group_by.0: [team], settings.order.0.column: [n]}
  descending, ties are still in the input's order:
    inputs: {t: {columns: {n: integer}, rows: [[1], [2], [null], [2]]}}
    settings:
      order: [{column: n, descending: true, nulls_first: true}]
      columns: [{function: row_number}]
    gives: {columns: {n: integer, row_number: integer}, rows: [[1, 4], [2, 2], [null, 1], [2, 3]]}
  lag and lead, in the input's order:
    inputs: *scores
    variables: {gap: 2}
    settings:
      group_by: [team]
      columns: [{function: lag, column: n}, {function: lead, column: n, offset: "${gap}"}]
    gives:
      columns: {team: string, n: integer, n_lag: integer, n_lead: integer}
      rows:
        - [a, 20, null, null]
        - [null, 5, null, null]
        - [a, 10, 20, 20]
        - [a, null, 10, 30]
        - [a, 20, null, null]
        - [null, 1, 5, null]
        - [a, 30, 20, null]
  the whole window, and running:
    inputs: *scores
    settings:
      <<: *by_team
      columns:
        - {function: sum, column: n}
        - {function: first, column: n}
        - {function: last, column: n}
        - {function: sum, column: n, frame: {type: running}}
        - {function: count_distinct, column: n, frame: {type: running}, name: kinds}
    gives:
      columns:
        team: string
        n: integer
        n_sum: integer
        n_first: integer
        n_last: integer
        n_running_sum: integer
        kinds: integer
      rows:
        - [a, 20, 80, 10, null, 30, 2]
        - [null, 5, 6, 1, 5, 6, 2]
        - [a, 10, 80, 10, null, 10, 1]
        - [a, null, 80, 10, null, 80, 3]
        - [a, 20, 80, 10, null, 50, 2]
        - [null, 1, 6, 1, 5, 1, 1]
        - [a, 30, 80, 10, null, 80, 3]
  frames of rows:
    inputs: {t: {columns: {p: "decimal(3,2)"}, rows: [["0.01"], ["0.02"], [null], ["9.99"]]}}
    settings:
      columns:
        - {function: median, column: p, frame: {type: rows, preceding: 1}}
        - {function: sum, column: p, name: before, frame: {type: rows, preceding: 2, following: -1}}
        - {function: count, name: left, frame: {type: rows, preceding: -1, following: null}}
    gives:
      columns: {p: "decimal(3,2)", p_moving_median: float, before: "decimal(38,2)", left: integer}
      rows:
        - ["0.01", 0.01, null, 3]
        - ["0.02", 0.015, "0.01", 2]
        - [null, 0.02, "0.03", 1]
        - ["9.99", 9.99, "0.02", 0]
  a range of dates takes ties together, and nulls by themselves:
    inputs: *days
    settings:
      order: [{column: day}]
      columns:
        - {function: sum, column: n, frame: *range}
        - {function: sum, column: n, name: month, frame: {<<: *range, unit: month}}
        - {function: concat, column: n, separator: +, name: all, frame: *range}
        - {function: last, column: n, name: last, frame: *range}
    gives:
      columns:
        {day: date, n: integer, n_moving_sum: integer, month: integer, all: string, last: integer}
      rows:
        - [2024-03-31, 1, 25, 27, 8+1+16, 16]
        - [2024-02-29, 2, 2, 2, "2", 2]
        - [null, 4, 4, 4, "4", 4]
        - [2024-03-30, 8, 8, 10, "8", 8]
        - [2024-03-31, 16, 25, 27, 8+1+16, 16]
  a range is not rounded to its column's type:
    inputs: {t: {columns: {n: integer}, rows: [[1], [2], [3]]}}
    settings:
      order: [{column: n, descending: true}]
      columns: [{function: count, frame: {type: range, preceding: 1.6}}]
    gives: {columns: {n: integer, moving_count: integer}, rows: [[1, 2], [2, 2], [3, 1]]}
  a range may reach beyond what a decimal holds:
    inputs: {t: {columns: {p: "decimal(3,2)"}, rows: [["9.99"], ["9.98"], ["-9.99"]]}}
    settings:
      order: [{column: p}]
      columns: [{function: count, frame: {type: range, preceding: 0.01, following: 5000}}]
    gives:
      columns: {p: "decimal(3,2)", moving_count: integer}
      rows: [["9.99", 2], ["9.98", 2], ["-9.99", 3]]
  a range up to this row's ties takes any sort group_by:
    inputs: {t: {columns: {s: string}, rows: [[b], [a], [b]]}}
    settings: {order: [{column: s}], columns: [{function: count, frame: {type: range}}]}
    gives: {columns: {s: string, moving_count: integer}, rows: [[b, 3], [a, 1], [b, 3]]}
  awkward names:
    inputs:
      t: {columns: {Position: integer, 'a "b".c': string}, rows: [[2, x], [1, x], [3, y]]}
    settings:
      group_by: ['a "b".c']
      order: [{column: Position}]
      columns: [{function: lag, column: 'a "b".c'}, {function: row_number, name: position_}]
    gives:
      columns: {Position: integer, 'a "b".c': string, 'a "b".c_lag': string, position_: integer}
      rows: [[2, x, x, 2], [1, x, null, 1], [3, y, null, 1]]

  a running sum that overflows:
    inputs: {t: {columns: {n: integer}, rows: [[9223372036854775807], [1]]}}
    settings: {columns: [{function: sum, column: n, frame: {type: running}}]}
    fails: true
    says: out of range
  a range beyond what an integer holds:
    inputs: {t: {columns: {n: integer}, rows: [[9223372036854775807]]}}
    settings:
      order: [{column: n}]
      columns: [{function: count, frame: {type: range, following: 5}}]
    fails: true
    says: Overflow
  nothing chosen:
    inputs: *scores
    broken: settings.columns
    says: Choose something
  a rank without an order:
    inputs: *scores
    settings: {columns: [{function: rank}]}
    broken: settings.order
    says: Choose a column to sort by
  a name that the input has:
    inputs: *scores
    settings: {columns: [{function: row_number, name: Team}]}
    broken: settings.columns.0.name
    says: two columns named "Team"
  a mean of text:
    inputs: *scores
    settings: {columns: [{function: mean, column: team}]}
    broken: settings.columns.0.column
    says: The mean needs numbers
  no buckets:
    inputs: *scores
    settings: {columns: [{function: ntile, buckets: 0}]}
    broken: settings.columns.0.buckets
    says: at least 1
  half a row:
    inputs: *scores
    settings: {columns: [{function: count, frame: {type: rows, preceding: 1.5}}]}
    broken: settings.columns.0.frame.preceding
    says: not a whole number
  a frame that ends before it starts:
    inputs: *scores
    settings: {columns: [{function: count, frame: {type: rows, preceding: 1, following: -2}}]}
    broken: settings.columns.0.frame.following
    says: ends before it starts
  a range without an order:
    inputs: *scores
    settings: {columns: &ranged [{function: count, frame: *range}]}
    broken: settings.columns.0.frame
    says: Choose a column to sort by
  a range of text:
    inputs: *scores
    settings: {order: [{column: team}], columns: *ranged}
    broken: settings.columns.0.frame
    says: needs numbers or dates
  a range of two group_by:
    inputs: *scores
    settings: {order: [{column: n}, {column: team}], columns: *ranged}
    broken: settings.columns.0.frame
    says: needs one sort key
  a range finer than its decimals:
    inputs: {t: {columns: {p: "decimal(38,2)"}, rows: []}}
    settings:
      order: [{column: p}]
      columns: [{function: count, frame: {type: range, preceding: 0.006}}]
    broken: settings.columns.0.frame.preceding
    says: more decimal places than p
