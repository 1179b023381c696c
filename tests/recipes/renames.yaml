# Each has a recipe's `type`, `inputs` and `settings`, and the `renames` by input. It then either is
# `broken` at a field, or the settings change to `becomes` and the first output's names as in
# `follow`. `says` is part of the message or of the remark.
tables:
  - &sales
    t:
      columns: {shop: string, amount: integer, cost: integer, day: date}
      rows: [[a b, 5, 1, 2024-01-31], [a b, 7, 2, 2023-02-01], [c d, 1, 9, null]]
  - &keyed
    l: {columns: {id: integer, name: string}, rows: [[1, a], [2, b]]}
    r: {columns: {id: integer, name: string, size: integer}, rows: [[1, x, 10], [3, y, 30]]}
  - &alike
    a: {columns: {x: integer, y: integer}, rows: [[1, 2]]}
    b: {columns: {x: integer, y: integer}, rows: [[3, 4]]}
  - &crossed
    a: {columns: {x: integer, y: integer}, rows: [[1, 2]]}
    b: {columns: {y: integer, x: integer}, rows: [[3, 4]]}
  - &on_id {conditions: [{left: id, right: id}]}
cases:
  default names follow, and so do the steps that use them:
    type: prepare
    inputs: *sales
    settings:
      steps:
        - {type: copy_column, column: amount}
        - {type: date_parts, column: day, parts: [year]}
        - {type: formula, formula: amount_copy + day_year, output: cost}
    renames: {t: {amount: net, day: sold, cost: paid}}
    becomes:
      steps:
        - {type: copy_column, column: net}
        - {type: date_parts, column: sold, parts: [year]}
        - {type: formula, formula: net_copy + sold_year, output: paid}
    follow: {amount: net, amount_copy: net_copy, cost: paid, day: sold, day_year: sold_year}
  a default name that would be taken stays:
    type: prepare
    inputs: *sales
    settings: {steps: [{type: copy_column, column: amount}]}
    renames: {t: {amount: net, cost: net_copy}}
    becomes: {steps: [{type: copy_column, column: net, output: amount_copy}]}
    follow: {amount: net, cost: net_copy}
  a formula does not overwrite the column that takes its name:
    type: prepare
    inputs: *sales
    settings: {steps: [{type: formula, formula: amount * 2, output: total}]}
    renames: {t: {cost: total, shop: store}}
    becomes:
      steps:
        - {type: rename_columns, renames: [{column: total, to: cost}]}
        - {type: formula, formula: amount * 2, output: total}
    follow: {shop: store}
    says: A new step 1 renames "total" back to "cost"
  unpivoted names stay the values that they were:
    type: prepare
    inputs: *sales
    settings: {steps: [{type: unpivot, columns: [shop, day], all_but: true}]}
    renames: {t: {amount: net, shop: store}}
    becomes:
      steps:
        - {type: rename_columns, renames: [{column: net, to: amount}]}
        - {type: unpivot, columns: [store, day], all_but: true}
    follow: {shop: store}
    says: turns names into values
  a rename that the input has made is dropped:
    type: prepare
    inputs: *sales
    settings:
      steps:
        - {type: rename_columns, renames: [{column: amount, to: net}]}
        - {type: rename_columns, renames: [{column: cost, to: paid}, {column: day, to: sold}]}
    renames: {t: {amount: net, cost: paid, day: date}}
    becomes: {steps: [{type: rename_columns, renames: [{column: date, to: sold}]}]}
    follow: {}
    says: is removed
  disabled steps follow too:
    type: prepare
    inputs: *sales
    variables: {rate: 2}
    settings:
      steps:
        - {type: copy_column, column: amount, enabled: false}
        - {type: formula, formula: "amount_copy * ${rate}", output: amount, enabled: false}
        - {type: keep_columns, columns: [amount, nowhere], enabled: false}
        - {type: formula, formula: "amount +", enabled: false}
    renames: {t: {amount: net}}
    becomes:
      steps:
        - {type: copy_column, column: net, enabled: false}
        - {type: formula, formula: "net_copy * ${rate}", output: net, enabled: false}
        - {type: keep_columns, columns: [net, nowhere], enabled: false}
        - {type: formula, formula: "amount +", enabled: false}
    follow: {amount: net}
  a field of JSON still takes the place of its column:
    type: prepare
    inputs: {t: {columns: {doc: string}, rows: [['{"a": "1", "doc": "2"}']]}}
    settings:
      steps: [{type: unnest_json, column: doc, keep_column: false, fields: [{path: a}, {path: doc}]}]
    renames: {t: {doc: raw}}
    becomes:
      steps:
        - type: unnest_json
          column: raw
          keep_column: false
          fields: [{path: a}, {path: doc, output: raw}]
    follow: {doc: raw}
  a swap:
    type: filter
    inputs: *sales
    settings: {conditions: [{column: amount, operator: ">", value: 2}, {formula: cost < amount}]}
    renames: {t: {amount: cost, cost: amount}}
    becomes: {conditions: [{column: cost, operator: ">", value: 2}, {formula: amount < cost}]}
    follow: {amount: cost, cost: amount}
  a group's filter follows its aggregates:
    type: group
    inputs: *sales
    settings:
      keys: [shop]
      aggregates: [{function: sum, column: amount}, {function: max, column: cost, name: amount}]
      filter_after: {conditions: [{formula: amount_sum > amount}, {column: shop, value: a b}]}
    renames: {t: {amount: net, shop: store}}
    becomes:
      keys: [store]
      aggregates: [{function: sum, column: net}, {function: max, column: cost, name: amount}]
      filter_after: {conditions: [{formula: net_sum > amount}, {column: store, value: a b}]}
    follow: {shop: store, amount_sum: net_sum}
  an aggregate gives way to a key:
    type: group
    inputs: *sales
    settings:
      keys: [shop]
      aggregates: [{function: count}]
      filter_after: {conditions: [{column: count, value: 2}]}
    renames: {t: {shop: count}}
    becomes:
      keys: [count]
      aggregates: [{function: count, name: count_2}]
      filter_after: {conditions: [{column: count_2, value: 2}]}
    follow: {shop: count, count: count_2}
    says: '"count" becomes "count_2"'
  a window's default name stays where the new one is taken:
    type: window
    inputs: *sales
    settings: {columns: [{function: lag, column: amount}]}
    renames: {t: {amount: net, cost: net_lag}}
    becomes: {columns: [{function: lag, column: net, name: amount_lag}]}
    follow: {amount: net, cost: net_lag}
    says: '"amount_lag" keeps its name'
  a pivot's key takes the name of a value:
    type: pivot
    inputs: *sales
    settings: {keys: [day], column: shop, values: [a b], aggregates: [{function: count}]}
    renames: {t: {day: a b}}
    becomes: {keys: [a b], column: shop, values: [a b], aggregates: [{function: count}]}
    follow: {day: a b, a b: a b_2}
  a key that is renamed on one side still appears once:
    type: join
    inputs: *keyed
    settings: {joins: [*on_id]}
    renames: {l: {id: key, name: label}}
    becomes: {joins: [{conditions: [{left: key, right: id}]}], columns: [{}, {without: [id]}]}
    follow: {id: key, name: label, r_name: name}
    says: The key "id" of r is left out
  a full join cannot merge keys of different names:
    type: join
    inputs: *keyed
    settings: {joins: [{<<: *on_id, type: full}]}
    renames: {r: {id: key}}
    broken: settings.joins.0.conditions.0.right
    says: '"id" of l and "key" of r would no longer be merged into one column. Give them the same'
  a full join whose keys are both renamed:
    type: join
    inputs: *keyed
    settings: {joins: [{<<: *on_id, type: full}]}
    renames: {l: {id: key}, r: {id: key}}
    becomes: {joins: [{conditions: [{left: key, right: key}], type: full}]}
    follow: {id: key}
  keys that come to share a name stay two columns:
    type: join
    inputs:
      l: {columns: {customer: integer}, rows: [[1], [2]]}
      r: {columns: {id: integer, size: integer}, rows: [[1, 10]]}
    settings: {joins: [{conditions: [{left: customer, right: id}]}]}
    renames: {l: {customer: id}}
    becomes: {joins: [*on_id], columns: [{}, {prefix: r_}]}
    follow: {customer: id, id: r_id, size: r_size}
    says: get the prefix "r_"
  what a join leaves out stays out, and nothing else:
    type: join
    inputs: *keyed
    settings: {joins: [*on_id], columns: [{}, {without: [name, gone]}]}
    renames: {r: {name: label, size: gone}}
    becomes: {joins: [*on_id], columns: [{}, {without: [label]}]}
    follow: {size: gone}
  a stack whose inputs are both renamed:
    type: stack
    inputs: *crossed
    renames: {a: {x: z}, b: {x: z}}
    becomes: {}
    follow: {x: z}
  a stack goes by position where that pairs the same columns:
    type: stack
    inputs: *alike
    renames: {a: {x: y, y: x}}
    becomes: {match: position}
    follow: {x: y, y: x}
    says: by position
  a stack that nothing would pair as before:
    type: stack
    inputs: *crossed
    renames: {b: {x: y, y: x}}
    broken: settings.match
    says: the column "x" of b would not be stacked as before
  a recipe that did not fit before:
    type: sort
    inputs: *sales
    settings: {order: [{column: nowhere}]}
    renames: {t: {amount: nowhere}}
    broken: settings.order.0.column
    says: no column "nowhere"
  a column whose name another takes is gone:
    type: sort
    inputs: *sales
    settings: {order: [{column: cost}]}
    renames: {t: {amount: cost}}
    broken: settings.order.0.column
    says: no column "cost"
