# One of everything that a home stores. keep.py uploads the files of the sources.
format: 1
key: kept
name: Kept ✓
timezone: Europe/Berlin
variables: {floor: 10, word: Zoë}
zones: {reports: {name: Reports}}
datasets:
  orders: {description: One row for each order., tags: [raw]}
  cities: {}
  cleaned:
    checks:
      - {type: unique, columns: [id]}
      - {type: range, column: amount, max: 50, level: warning}
  large: {virtual: true}
  joined: {}
  matched: {}
  stacked: {}
  north: {}
  elsewhere: {}
  places: {rebuild: explicit}
  ranked: {}
  sorted: {}
  running: {}
  wide: {}
  coded: {}
  sent: {}
  scored: {}
  judged: {}
  totals: {zone: reports}
  daily: &daily {partitioning: {dimensions: [{name: day, period: day}]}}
  to_date: *daily
folders: {inbox: {}, sheets: {zone: reports}}
models: {forecast: {}}
recipes:
  clean:
    type: prepare
    inputs: [orders]
    outputs: [cleaned]
    settings:
      steps:
        - {type: parse_numbers, columns: [amount], decimal_mark: ".", to: "decimal(8,2)"}
        - {type: formula, formula: "[id, id * 2]", output: pair}
        - {type: formula, formula: "day::timestamptz", output: moment}
  keep_large:
    type: filter
    inputs: [cleaned]
    outputs: [large]
    settings: {conditions: [{column: amount, operator: ">", value: "${floor}"}]}
  total:
    type: group
    inputs: [large]
    outputs: [totals]
    settings: {keys: [city], aggregates: &sum [{function: sum, column: amount, name: total}]}
  join:
    type: join
    inputs: [totals, cities]
    outputs: [joined]
    settings: {joins: [{conditions: [{left: city, right: name}]}]}
  match: {type: fuzzy_join, inputs: [totals, cities], outputs: [matched], settings: {left: city, right: name}}
  stack: {type: stack, inputs: [totals, matched], outputs: [stacked]}
  split:
    type: split
    inputs: [totals]
    outputs: [north, elsewhere]
    settings: {column: city, parts: [{values: [Oslo]}]}
  list_places: {type: distinct, inputs: [cleaned], outputs: [places], settings: {keys: [city], keep: keys}}
  rank: {type: top_n, inputs: [cleaned], outputs: [ranked], settings: {n: 1, order: [{column: amount}], group_by: [city]}}
  sort: {type: sort, inputs: [totals], outputs: [sorted], settings: {order: [{column: total, descending: true}]}}
  run_up:
    type: window
    inputs: [ranked]
    outputs: [running]
    settings:
      order: [{column: day}]
      columns: [{function: sum, column: amount, frame: {type: range, preceding: 1, unit: day}}]
  widen: {type: pivot, inputs: [large], outputs: [wide], settings: {column: city, aggregates: *sum, recompute: true}}
  code:
    type: python
    inputs: [totals, inbox]
    outputs: [coded]
    settings:
      code: |
        from flowstudio.sdk import inputs, outputs, variables

        note = inputs["inbox"].read_text("notes/a.txt") + variables["word"]
        outputs["coded"].write(inputs["totals"].to_pandas().assign(note=note))
  send: {type: write_table, inputs: [totals], outputs: [sent], settings: {connection: warehouse, table: totals, write: false}}
  export: {type: export, inputs: [totals], outputs: [sheets], settings: {format: csv}}
  train:
    type: train
    inputs: [cleaned]
    outputs: [forecast]
    settings: {target: amount, features: {only: [id, city]}, algorithms: [linear]}
  score: {type: score, inputs: [ranked, forecast], outputs: [scored]}
  evaluate: {type: evaluate, inputs: [cleaned, forecast], outputs: [judged]}
  by_day: {type: sync, inputs: [cleaned], outputs: [daily], settings: {redispatch: true}}
  add_up:
    type: sql
    inputs: [daily]
    outputs: [to_date]
    dependencies: {daily: {day: {function: since_month_start}}}
    settings: {query: "select sum(amount) as total from daily"}
scenarios:
  nightly:
    active: false
    triggers: [{type: schedule, cron: "0 6 * * *"}]
    steps: [{type: check_data, datasets: [cleaned]}, {type: build, targets: [totals]}]
    reporters: [{channel: mail, enabled: false}]
