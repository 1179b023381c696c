tables:
  - &t
    t:
      columns: &c {k: integer, 'a "b".c': string, position: integer}
      rows: [[2, b, 5], [null, a, 4], [1, é, 3], [2, B, 2], [1, null, 1]]
cases:
  ties keep their order, and nulls come last:
    inputs: *t
    settings: {order: [{column: k}]}
    refers: {settings.order.0.column: [k]}
    gives: {columns: *c, rows: [[1, é, 3], [1, null, 1], [2, b, 5], [2, B, 2], [null, a, 4]]}
  descending, ties still keep their order:
    inputs: *t
    settings: {order: [{column: k, descending: true}]}
    gives: {columns: *c, rows: [[2, b, 5], [2, B, 2], [1, é, 3], [1, null, 1], [null, a, 4]]}
  several keys, with nulls first and capitals before small letters:
    inputs: *t
    settings:
      order: [{column: k, nulls_first: true}, {column: 'a "b".c', nulls_first: true}]
    gives: {columns: *c, rows: [[null, a, 4], [1, null, 1], [1, é, 3], [2, B, 2], [2, b, 5]]}
  an input and a column with the working names:
    inputs: {input: {columns: &i {input: integer, POSITION: integer}, rows: [[2, 1], [1, 3], [1, 2]]}}
    settings: {order: [{column: input}]}
    gives: {columns: *i, rows: [[1, 3], [1, 2], [2, 1]]}
  no key:
    inputs: *t
    broken: settings.order
    says: Choose a column
  a missing column:
    inputs: *t
    settings: {order: [{column: k}, {column: postion}]}
    broken: settings.order.1.column
    says: Did you mean "position"?
