tables:
  - &a {columns: &ac {id: integer, x: string}, rows: [[1, a1], [2, a2], [null, a0]]}
  - &b {columns: &bc {id: integer, y: string}, rows: [[2, b2], [2, b2'], [3, b3], [null, b0]]}
  - &by_id [{left: id, right: id}]
  - &two {inputs: {a: *a, b: *b}, any_order: true}
cases:
  both sides, with all their columns and their null keys:
    <<: *two
    settings:
      joins: [{type: inner, conditions: *by_id, unmatched_left: true, unmatched_right: true}]
      columns: [{only: [x], prefix: p_}, {without: [id, gone]}]
    refers:
      settings.columns.0.only.0: [x]
      settings.columns.1.without.0: [id]
      settings.joins.0.conditions.0.left: [id]
      settings.joins.0.conditions.0.right: [id]
    notes:
      - "33.3% match: 1 of 3 rows of a, with 2 of 4 rows of b."
      - 1 row has 2 matches
    gives:
      - {columns: {p_x: string, y: string}, rows: [[a2, b2], [a2, b2']]}
      - {columns: *ac, rows: [[1, a1], [null, a0]]}
      - {columns: *bc, rows: [[3, b3], [null, b0]]}
  an inequality:
    <<: *two
    settings:
      joins:
        - type: inner
          conditions: [{left: id, operator: "<", right: id}]
          unmatched_right: true
      columns: [{only: [x]}, {only: [y]}]
    notes: ["66.6% match: 2 of 3 rows of a, with 3 of 4", 1 row has 3 matches]
    gives:
      - {columns: {x: string, y: string}, rows: [[a1, b2], [a1, b2'], [a1, b3], [a2, b3]]}
      - {columns: *bc, rows: [[null, b0]]}
  an anti join multiplies nothing:
    <<: *two
    settings: {joins: [{type: anti, conditions: *by_id}]}
    notes: [33.3% match]
    gives: {columns: *ac, rows: [[1, a1], [null, a0]]}
  a later join counts and gives the rows joined so far:
    inputs: {a: *a, b: *b, c: {columns: {id: integer}, rows: [[2], [3], [4]]}}
    any_order: true
    settings:
      joins:
        - {type: full, conditions: *by_id}
        - {type: inner, conditions: *by_id, unmatched_left: true, unmatched_right: true}
    notes:
      - 33.3% match
      - Rows multiply
      - "50% match: 3 of 6 rows joined so far, with 2 of 3 rows of c."
    gives:
      - columns: &both {id: integer, x: string, y: string}
        rows: [[2, a2, b2], [2, a2, b2'], [3, null, b3]]
      - {columns: *both, rows: [[1, a1, null], [null, a0, null], [null, null, b0]]}
      - {columns: {id: integer}, rows: [[4]]}
  awkward and working names:
    inputs:
      r: {columns: &r {'{l} "n"': integer, k0: integer}, rows: [[1, 1], [1, 1], [2, 2]]}
      l: {columns: &l {k1: integer, k0: integer, n: integer}, rows: [[1, 1, 7], [1, 1, 8], [2, 3, 9]]}
    any_order: true
    settings:
      joins:
        - type: inner
          conditions: [{left: '{l} "n"', right: k1}, {left: k0, right: k0}]
          unmatched_left: true
          unmatched_right: true
      columns: [{only: []}, {only: [n]}]
    notes: ["2 of 3 rows of r, with 2 of 3 rows of l", 2 rows have up to 2 matches]
    gives:
      - {columns: {n: integer}, rows: [[7], [7], [8], [8]]}
      - {columns: *r, rows: [[2, 2]]}
      - {columns: *l, rows: [[2, 3, 9]]}
  nothing to match:
    inputs: {a: *a, b: {columns: {id: integer}, rows: []}}
    settings: {joins: [{type: inner, conditions: *by_id}]}
    notes: ["0% match: 0 of 3 rows of a, with 0 of 0 rows of b."]
    gives: {columns: *ac, rows: []}
  a cross join has none:
    <<: *two
    outputs: 2
    settings: {joins: [{type: cross, unmatched_left: true}]}
    broken: settings.joins.0.type
    says: no unmatched rows
