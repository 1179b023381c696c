tables:
  - &t
    t:
      columns: &c {'g "1"': string, v: integer, position: integer}
      rows: [[b, 5, 6], [a, 7, 5], [null, 1, 4], [a, 7, 3], [a, null, 2], [b, 9, 1]]
  - &ranked {'g "1"': string, v: integer, position: integer, rank: integer}
  - &highest [{column: v, descending: true}]
cases:
  the earlier row wins a tie:
    inputs: *t
    settings: {n: 2, order: *highest}
    gives: {columns: *c, rows: [[b, 9, 1], [a, 7, 5]]}
  with ties, which share a rank:
    inputs: *t
    settings: {n: 2, order: *highest, with_ties: true, rank_column: rank}
    gives: {columns: *ranked, rows: [[b, 9, 1, 1], [a, 7, 5, 2], [a, 7, 3, 2]]}
  the lowest by several keys, from a variable:
    inputs: *t
    variables: {few: 3}
    settings: {n: "${few}", order: [{column: v}, {column: position}], rank_column: rank}
    gives: {columns: *ranked, rows: [[null, 1, 4, 1], [b, 5, 6, 2], [a, 7, 3, 3]]}
  per group, of which null is one:
    inputs: *t
    settings: {n: 1, order: *highest, group_by: ['g "1"']}
    refers: {settings.order.0.column: [v], settings.group_by.0: ['g "1"']}
    gives: {columns: *c, rows: [[a, 7, 5], [b, 9, 1], [null, 1, 4]]}
  per group with ties:
    inputs: *t
    settings: {n: 1, order: *highest, group_by: ['g "1"'], with_ties: true}
    gives: {columns: *c, rows: [[a, 7, 5], [a, 7, 3], [b, 9, 1], [null, 1, 4]]}
  a null ranks last, and is kept if there is room:
    inputs: *t
    settings: {n: 3, order: *highest, group_by: ['g "1"']}
    gives: &all
      columns: *c
      rows: [[a, 7, 5], [a, 7, 3], [a, null, 2], [b, 9, 1], [b, 5, 6], [null, 1, 4]]
  far more than there are, per group:
    inputs: *t
    settings: {n: 4000000000000000000, order: *highest, group_by: ['g "1"']}
    gives: *all
  far more than there are:
    inputs: *t
    settings: {n: 4611686018427387904, order: [{column: 'g "1"'}, {column: v, descending: true}]}
    gives: *all
  none:
    inputs: *t
    settings: {n: 0, order: *highest, group_by: [v]}
    gives: {columns: *c, rows: []}
  a rank named like the working column:
    inputs: {t: {columns: {v: integer}, rows: [[1], [2]]}}
    settings: {n: 1, order: *highest, rank_column: position}
    gives: {columns: {v: integer, position: integer}, rows: [[2, 1]]}
  no key:
    inputs: *t
    broken: settings.order
    says: Choose a column
  a fraction:
    inputs: *t
    settings: {n: 2.5, order: *highest}
    broken: settings.n
    says: not a whole number
  a rank column that exists:
    inputs: *t
    settings: {order: *highest, rank_column: V}
    broken: settings.rank_column
    says: two columns named
