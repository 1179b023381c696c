tables:
  - &a {columns: {id: integer, x: string}, rows: [[1, a1], [2, a2], [null, a0]]}
  - &b {columns: {id: integer, y: string}, rows: [[2, b2], [2, b2'], [3, b3], [null, b0]]}
  - &both {id: integer, x: string, y: string}
  - &by_id [{left: id, right: id}]
  - &two {inputs: {a: *a, b: *b}, any_order: true}
cases:
  inner, where null keys match nothing:
    <<: *two
    settings: {joins: [{type: inner, conditions: *by_id}]}
    gives: {columns: *both, rows: [[2, a2, b2], [2, a2, b2']]}
  left:
    <<: *two
    settings: {joins: [{conditions: *by_id}]}
    gives: {columns: *both, rows: [[1, a1, null], [2, a2, b2], [2, a2, b2'], [null, a0, null]]}
  right:
    <<: *two
    settings: {joins: [{type: right, conditions: *by_id}]}
    gives: {columns: *both, rows: [[2, a2, b2], [2, a2, b2'], [3, null, b3], [null, null, b0]]}
  full:
    <<: *two
    settings: {joins: [{type: full, conditions: *by_id}]}
    gives:
      columns: *both
      rows:
        [[1, a1, null], [2, a2, b2], [2, a2, b2'], [3, null, b3], [null, a0, null], [null, null, b0]]
  anti:
    <<: *two
    settings: {joins: [{type: anti, conditions: *by_id}]}
    gives: {columns: {id: integer, x: string}, rows: [[1, a1], [null, a0]]}
  cross, where a shared name gets its input's:
    inputs: {a: *a, one: {columns: {ID: integer}, rows: [[9]]}}
    any_order: true
    settings: {joins: [{type: cross}]}
    gives:
      columns: {id: integer, x: string, one_ID: integer}
      rows: [[1, a1, 9], [2, a2, 9], [null, a0, 9]]
  several conditions, with other operators:
    <<: *two
    settings:
      joins:
        - type: inner
          conditions: [{left: id, operator: ">=", right: id}, {left: x, operator: "!=", right: y}]
    gives:
      columns: {id: integer, x: string, b_id: integer, y: string}
      rows: [[2, a2, 2, b2], [2, a2, 2, b2']]
  chosen columns and prefixes:
    <<: *two
    settings:
      joins: [{type: inner, conditions: *by_id}]
      columns: [{only: [x]}, {without: [y], prefix: "b."}]
    gives: {columns: {x: string, b.id: integer}, rows: [[a2, 2], [a2, 2]]}
  a third input on a column of the second:
    inputs: {a: *a, b: *b, t0: {columns: {'"key"': string, z: float}, rows: [[b2, 0.5]]}}
    settings:
      joins:
        - conditions: *by_id
        - {type: inner, conditions: [{left_input: 1, left: y, right: '"key"'}]}
    gives:
      columns: {id: integer, x: string, y: string, '"key"': string, z: float}
      rows: [[2, a2, b2, b2, 0.5]]
  full joins of three inputs give one row for a key that the first lacks:
    inputs:
      a: {columns: {id: integer, x: string}, rows: [[1, a1]]}
      b: {columns: {id: integer, y: string}, rows: [[2, b2]]}
      c: {columns: {id: integer, z: string}, rows: [[1, c1], [2, c2]]}
    any_order: true
    settings: {joins: [{type: full, conditions: *by_id}, {type: full, conditions: *by_id}]}
    gives:
      columns: {id: integer, x: string, y: string, z: string}
      rows: [[1, a1, null, c1], [2, null, b2, c2]]
  no rows on the right:
    inputs: {a: *a, b: {columns: {id: float, y: string}, rows: []}}
    any_order: true
    settings: {joins: [{conditions: *by_id}]}
    gives: {columns: *both, rows: [[1, a1, null], [2, a2, null], [null, a0, null]]}

  no condition:
    <<: *two
    settings: {joins: [{}]}
    broken: settings.joins.0.conditions
    says: Choose the columns on which b joins
  text is not matched with numbers:
    <<: *two
    settings: {joins: [{conditions: [{left: id, right: y}]}]}
    broken: settings.joins.0.conditions.0.right
    says: id is of type integer and y of type string
  a column of a later input:
    <<: *two
    settings: {joins: [{conditions: [{left_input: 1, left: id, right: id}]}]}
    broken: settings.joins.0.conditions.0.left
    says: an earlier input
  a chosen column that was dropped:
    <<: *two
    settings: {joins: [{conditions: *by_id}], columns: [{}, {only: [gone]}]}
    broken: settings.columns.1.only.0
    says: b has no column "gone"
