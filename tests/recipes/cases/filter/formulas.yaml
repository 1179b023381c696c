tables:
  - &t
    t:
      columns: &columns {'Unit "price"': float, n: integer, tags: list(string)}
      rows: [[2.5, 4, "[a]"], [1.0, 3, "[]"], [null, 9, null]]
cases:
  a formula runs as written, with variables as values:
    inputs: *t
    variables: {floor: 5, word: "'); drop table t; --"}
    settings:
      conditions:
        - formula: |-
            "unit ""price""" * N > ${floor} -- ${ignored}
            and not list_contains([upper(x) for x in tags], '${word}') -- the end
    refers: {settings.conditions.0.formula: ['Unit "price"', n, tags]}
    gives: {columns: *columns, rows: [[2.5, 4, [a]]]}
  a null is not a match:
    inputs: *t
    settings: {action: remove, conditions: [{formula: len(tags) < 9}]}
    gives: {columns: *columns, rows: [[null, 9, null]]}
  none:
    inputs: *t
    settings: {conditions: [{formula: " "}]}
    broken: &formula settings.conditions.0.formula
    says: Enter a formula
  an unknown column, at its line:
    inputs: *t
    settings: {conditions: [{formula: "n > 1 and\nlen(tagz) > 0"}]}
    broken: *formula
    line: 2
    says: There is no column "tagz"
  the whole row:
    inputs: *t
    settings: {conditions: [{formula: t is null}]}
    broken: *formula
    line: 1
    says: There is no column "t"
  not true or false:
    inputs: *t
    settings: {conditions: [{formula: n + 1}]}
    broken: *formula
    says: must be true or false
  an aggregate:
    inputs: *t
    settings: {conditions: [{formula: sum(n) > 1}]}
    broken: *formula
    line: 1
    says: works row by row
  closing a parenthesis that it did not open:
    inputs: *t
    settings: {conditions: [{formula: true) or (true}]}
    broken: *formula
    line: 1
    says: does not parse
  two values:
    inputs: *t
    settings: {conditions: [{formula: "true, true"}]}
    broken: *formula
    says: one expression
  a clause:
    inputs: *t
    settings: {conditions: [{formula: true from t}]}
    broken: *formula
    says: one expression
  a query:
    inputs: *t
    settings: {conditions: [{formula: n in (select n from other)}]}
    broken: *formula
    says: cannot contain a query
  the engine's settings:
    inputs: *t
    settings: {conditions: [{formula: current_setting('threads') > 0}]}
    broken: *formula
    line: 1
    says: is not allowed
  a window:
    inputs: *t
    settings: {conditions: [{formula: n > avg(n) over ()}]}
    broken: *formula
    says: window recipe
