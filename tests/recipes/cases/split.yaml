tables:
  - &t
    t: &all
      columns: &c {position: integer, 'g "1"': string}
      rows: [[1, a], [2, b], [3, a], [4, null], [5, a], [6, b], [7, a], [8, null]]
cases:
  by value, with nulls in the remainder:
    inputs: *t
    settings: {column: 'g "1"', parts: [{values: [b]}, {values: [a, A]}]}
    refers: {settings.column: ['g "1"']}
    notes: []
    gives:
      - {columns: *c, rows: [[2, b], [6, b]]}
      - {columns: *c, rows: [[1, a], [3, a], [5, a], [7, a]]}
      - {columns: *c, rows: [[4, null], [8, null]]}
  null as a value, and a value in two parts:
    inputs: *t
    variables: {which: b}
    settings:
      column: 'g "1"'
      parts: [{values: [null, "${which}"]}, {values: [b, a]}]
      remainder: false
    gives:
      - {columns: *c, rows: [[2, b], [4, null], [6, b], [8, null]]}
      - {columns: *c, rows: [[1, a], [3, a], [5, a], [7, a]]}
  rows that go nowhere are counted:
    inputs: *t
    settings: {column: position, parts: [{values: [1, "2", 2.6]}], remainder: false}
    notes: [6 rows go to no output]
    gives:
      - {columns: *c, rows: [[1, a], [2, b]]}
  by filter, where the first part that matches takes the row:
    inputs: *t
    settings:
      by: filter
      parts:
        - &b {conditions: [{column: 'g "1"', value: b}]}
        - &late {conditions: [{formula: position > 4 and 'random()' != ''}]}
    gives:
      - {columns: *c, rows: [[2, b], [6, b]]}
      - {columns: *c, rows: [[5, a], [7, a], [8, null]]}
      - {columns: *c, rows: [[1, a], [3, a], [4, null]]}
  a discarded part still takes its rows:
    inputs: *t
    settings: {by: filter, parts: [{<<: *b, discard: true}, *late]}
    notes: [2 rows go to no output]
    gives:
      - {columns: *c, rows: [[5, a], [7, a], [8, null]]}
      - {columns: *c, rows: [[1, a], [3, a], [4, null]]}
  by ratio:
    inputs: *t
    settings: {by: ratio, seed: 3, parts: [{ratio: 50%}, {ratio: 0.25}]}
    gives:
      - {columns: *c, rows: [[1, a], [4, null], [5, a], [7, a]]}
      - {columns: *c, rows: [[2, b], [6, b]]}
      - {columns: *c, rows: [[3, a], [8, null]]}
  shares that add up to all lose no row to rounding:
    inputs: *t
    settings: {by: ratio, seed: 3, parts: [{ratio: 0.3}, {ratio: 0.3}, {ratio: 0.4}], remainder: false}
    gives:
      - {columns: *c, rows: [[5, a], [7, a]]}
      - {columns: *c, rows: [[1, a], [2, b], [4, null]]}
      - {columns: *c, rows: [[3, a], [6, b], [8, null]]}
  a share that goes nowhere:
    inputs: *t
    settings: {by: ratio, seed: 3, parts: [{ratio: 90%}], remainder: false}
    notes: [1 row goes to no output]
    gives:
      - {columns: *c, rows: [[1, a], [2, b], [3, a], [4, null], [5, a], [6, b], [7, a]]}
  no part:
    inputs: *t
    broken: settings.parts
    says: Add a part
  no column:
    inputs: *t
    outputs: 2
    settings: {parts: [{values: [1]}]}
    broken: settings.column
    says: Choose a column
  no values:
    inputs: *t
    outputs: 2
    settings: {column: position, parts: [{}]}
    broken: settings.parts.0.values
    says: Choose the values
  a value of another type:
    inputs: *t
    outputs: 3
    settings: {column: position, parts: [{values: [1]}, {values: [one]}]}
    broken: settings.parts.1.values
    says: position holds numbers
  shares beyond all:
    inputs: *t
    outputs: 3
    settings: {by: ratio, parts: [{ratio: 80%}, {ratio: 30%}]}
    broken: settings.parts.1.ratio
    says: add up to 110%
  a random formula:
    inputs: *t
    outputs: 2
    settings: {by: filter, parts: [{conditions: [{conditions: [{formula: RANDOM() < 0.5}]}]}]}
    broken: settings.parts.0.conditions.0.conditions.0.formula
    says: several outputs
