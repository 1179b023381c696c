tables:
  - &wide {t: {columns: {id: string, q'1: integer, value: float}, rows: [[b, 1, null], [a, null, 2.5]]}}
  - &tags {t: {columns: &tagged {id: integer, a b: string}, rows: [[1, "x, y,"], [2, null], [3, z]]}}
  - &json
    t:
      columns: {j s: string}
      rows: [['{"a": {"b": 1}, "x.y": [5, "six"], "*": true}'], ['{"a": {"b": 2.6}}'], ["{oops"], [""], [null]]
  - &struct {t: {columns: {s: "struct(n integer, l list(string))"}, rows: [["{n: 1, l: [a, b]}"], [null]]}}
cases:
  unpivot keeps nulls:
    inputs: *wide
    settings: {steps: [{type: unpivot, columns: [q'1, value]}]}
    gives:
      columns: {id: string, name: string, value: float}
      rows: [[b, q'1, 1], [b, value, null], [a, q'1, null], [a, value, 2.5]]
  unpivot all others, without the empty:
    inputs: *wide
    settings: {steps: [{type: unpivot, columns: [value], all_but: true, drop_empty: true, value_output: v}]}
    gives:
      columns: {value: float, name: string, v: string}
      rows: [[null, id, b], [null, q'1, "1"], [2.5, id, a]]
  unpivot into a name that stays:
    inputs: *wide
    settings: {steps: [{type: unpivot, columns: [q'1]}]}
    broken: settings.steps.0.value_output
    says: already a column "value"
  pivot between other steps:
    inputs: *wide
    settings:
      steps:
        - {type: unpivot, columns: [q'1, value]}
        - {type: pivot, keys: [id], column: name, values: [q'1], aggregates: [{function: first, column: value}]}
        - {type: fill_empty, columns: [q'1], value: 0}
        - {type: change_case, columns: [id], case: upper}
    gives: {columns: {id: string, q'1: float}, rows: [[A, 0], [B, 1]]}
    notes: [leaves out 2 rows]
    refers:
      settings.steps.0.columns.0: [q'1]
      settings.steps.0.columns.1: [value]
      settings.steps.1.keys.0: [id]
      settings.steps.3.columns.0: [id]
  pivot first:
    inputs: *wide
    settings: {steps: [{type: pivot, keys: [id], column: q'1, values: [1, null], aggregates: [{function: count}]}]}
    gives: {columns: {id: string, "1": integer, (null): integer}, rows: [[a, 0, 1], [b, 1, 0]]}
  split into rows:
    inputs: *tags
    settings: {steps: [{type: split_into_rows, column: a b}]}
    gives: {columns: *tagged, rows: [[1, x], [1, y], [1, ""], [2, null], [3, z]]}
  split by a pattern, without the empty:
    inputs: *tags
    settings: {steps: [{type: split_into_rows, column: a b, mode: pattern, separator: "[,y]", drop_empty: true}]}
    gives: {columns: *tagged, rows: [[1, x], [3, z]]}
  a list into rows:
    inputs: {t: {columns: {l: list(integer)}, rows: [["[2, 1]"], ["[]"], [null]]}}
    settings: {steps: [{type: split_into_rows, column: l}]}
    gives: {columns: {l: integer}, rows: [[2], [1], [null], [null]]}
  a JSON array into rows:
    inputs: {t: {columns: {j: string}, rows: [['[1, " a", {"b": 2}]'], ["[]"], ["null"], [""]]}}
    settings: {steps: [{type: split_into_rows, column: j, mode: json_array}]}
    gives: {columns: {j: string}, rows: [["1"], [" a"], ['{"b":2}'], [null], [null], [null]]}
  what is no JSON array:
    inputs: *tags
    settings: {steps: [{type: split_into_rows, column: a b, mode: json_array}]}
    fails: true
    says: a b holds "x, y,", which is not a JSON array
  unnest JSON:
    inputs: *json
    settings:
      steps:
        - type: unnest_json
          column: j s
          fields: [{path: $.a.b, output_type: integer}, {path: '"x.y"[1]', output: second}, {path: "*"}]
          keep_column: false
          on_misfit: set_null
    gives:
      columns: {a_b: integer, second: string, "*": string}
      rows: [[1, six, "true"], [null, null, null], [null, null, null], [null, null, null], [null, null, null]]
    notes: ['not JSON: "{oops"', 'a_b that is not an integer: "2.6"']
  what is no JSON:
    inputs: *json
    settings: {steps: [{type: unnest_json, column: j s, fields: [{path: a}]}]}
    fails: true
    says: j s holds "{oops", which is not JSON
  a bad path:
    inputs: *json
    settings: {steps: [{type: unnest_json, column: j s, fields: [{path: "a[x]"}]}]}
    broken: settings.steps.0.fields.0.path
    says: A path is written like
  all of a struct:
    inputs: *struct
    settings: {steps: [{type: unnest_json, column: s, keep_column: false}]}
    gives: {columns: {s_n: integer, s_l: list(string)}, rows: [[1, [a, b]], [null, null]]}
  a path into a struct:
    inputs: *struct
    settings: {steps: [{type: unnest_json, column: s, fields: [{path: "l[1]", output: s}], keep_column: false}]}
    gives: {columns: {s: string}, rows: [[b], [null]]}
