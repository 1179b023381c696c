tables:
  - &t
    t:
      columns: {id: integer, 'a "b"': string, t/1: float}
      rows: [[2, x, null], [1, null, 1.5]]
cases:
  no steps:
    inputs: *t
    gives: &same
      columns: {id: integer, 'a "b"': string, t/1: float}
      rows: [[2, x, null], [1, null, 1.5]]
  a disabled step is not checked:
    inputs: *t
    settings: {steps: [{type: formula, formula: "${nowhere} +", enabled: false}]}
    gives: *same
    refers: {}
  keep:
    inputs: *t
    settings: {steps: [{type: keep_columns, columns: ['a "b"', id]}]}
    gives: {columns: {id: integer, 'a "b"': string}, rows: [[2, x], [1, null]]}
  delete:
    inputs: *t
    settings: {steps: [{type: delete_columns, columns: ['a "b"']}]}
    gives: {columns: {id: integer, t/1: float}, rows: [[2, null], [1, 1.5]]}
  delete all:
    inputs: *t
    settings: {steps: [{type: delete_columns, columns: [id, 'a "b"', t/1]}]}
    broken: settings.steps.0.columns
    says: No column would be left
  swapped names no longer refer to the input:
    inputs: *t
    settings:
      steps:
        - {type: rename_columns, renames: [{column: id, to: 'a "b"'}, {column: 'a "b"', to: id}]}
        - {type: keep_columns, columns: [id, t/1]}
    gives: {columns: {id: string, t/1: float}, rows: [[x, null], [null, 1.5]]}
    refers:
      settings.steps.0.renames.0.column: [id]
      settings.steps.0.renames.1.column: ['a "b"']
      settings.steps.1.columns.1: [t/1]
  a column changed in place still refers to the input:
    inputs: *t
    settings:
      steps:
        - {type: change_case, columns: ['a "b"'], case: upper}
        - {type: formula, formula: "7", output: id}
        - {type: keep_columns, columns: [id, 'a "b"']}
    gives: {columns: {id: integer, 'a "b"': string}, rows: [[7, X], [7, null]]}
    refers: {settings.steps.0.columns.0: ['a "b"'], settings.steps.2.columns.1: ['a "b"']}
  a name that is taken:
    inputs: *t
    settings: {steps: [{type: rename_columns, renames: [{column: t/1, to: ID}]}]}
    broken: settings.steps.0.renames.0.to
    says: already a column "id"
  a column that an earlier step renamed:
    inputs: *t
    settings:
      steps:
        - {type: trim, enabled: false}
        - {type: rename_columns, renames: [{column: id, to: key}]}
        - {type: filter_rows, conditions: [{column: id, value: 1}]}
    broken: settings.steps.2.conditions.0.column
    says: step 2 renames it to "key"
  a column that an earlier step removed:
    inputs: *t
    settings: {steps: [{type: delete_columns, columns: [id]}, {type: copy_column, column: id}]}
    broken: settings.steps.1.column
    says: step 1 removes it
  copy:
    inputs: *t
    settings: {steps: [{type: copy_column, column: 'a "b"'}]}
    gives:
      columns: {id: integer, 'a "b"': string, 'a "b"_copy': string, t/1: float}
      rows: [[2, x, x, null], [1, null, null, 1.5]]
  reorder:
    inputs: *t
    settings:
      steps:
        - {type: reorder_columns, columns: [t/1]}
        - {type: reorder_columns, columns: [id], position: last}
        - {type: reorder_columns, columns: [t/1], position: after, anchor: 'a "b"'}
    gives:
      columns: {'a "b"': string, t/1: float, id: integer}
      rows: [[x, null, 2], [null, 1.5, 1]]
  reorder around a column that moves:
    inputs: *t
    settings: {steps: [{type: reorder_columns, columns: [id], position: before, anchor: id}]}
    broken: settings.steps.0.anchor
    says: one of the columns that move
