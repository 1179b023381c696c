format: 1
key: kept
name: Kept ✓
timezone: Europe/Berlin
variables:
  floor: 20
  word: Zoë
zones:
  reports:
    name: Reports
datasets:
  cities:
    source:
      type: upload
      files:
      - id: 041404b27fd44b0f885870ea12ce2c1d
        name: cities.csv
    schema:
    - name: name
      type: string
    - name: country
      type: string
  cleaned:
    schema:
    - name: id
      type: integer
    - name: city
      type: string
    - name: amount
      type: decimal(8,2)
    - name: day
      type: date
    - name: pair
      type: list(integer)
    - name: moment
      type: timestamptz
    checks:
    - type: unique
      columns:
      - id
    - type: range
      level: warning
      max: 50
      column: amount
  coded:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
    - name: note
      type: string
  daily:
    partitioning:
      dimensions:
      - name: day
        period: day
    schema:
    - name: id
      type: integer
    - name: city
      type: string
    - name: amount
      type: decimal(8,2)
    - name: day
      type: date
    - name: pair
      type: list(integer)
    - name: moment
      type: timestamptz
  elsewhere:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
  joined:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
    - name: name
      type: string
    - name: country
      type: string
  judged:
    schema:
    - name: metric
      type: string
    - name: value
      type: float
    - name: baseline
      type: float
    - name: rows
      type: integer
  large:
    virtual: true
    schema:
    - name: id
      type: integer
    - name: city
      type: string
    - name: amount
      type: decimal(8,2)
    - name: day
      type: date
    - name: pair
      type: list(integer)
    - name: moment
      type: timestamptz
  matched:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
    - name: name
      type: string
    - name: country
      type: string
    - name: score
      type: integer
  north:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
  orders:
    source:
      type: upload
      files:
      - id: c929731be13648dfab6e19aeffe97cbb
        name: orders.csv
    schema:
    - name: id
      type: integer
    - name: city
      type: string
    - name: amount
      type: string
    - name: day
      type: date
    description: One row for each order.
    tags:
    - raw
  places:
    rebuild: explicit
    schema:
    - name: city
      type: string
  ranked:
    schema:
    - name: id
      type: integer
    - name: city
      type: string
    - name: amount
      type: decimal(8,2)
    - name: day
      type: date
    - name: pair
      type: list(integer)
    - name: moment
      type: timestamptz
  running:
    schema:
    - name: id
      type: integer
    - name: city
      type: string
    - name: amount
      type: decimal(8,2)
    - name: day
      type: date
    - name: pair
      type: list(integer)
    - name: moment
      type: timestamptz
    - name: amount_moving_sum
      type: decimal(38,2)
  scored:
    schema:
    - name: id
      type: integer
    - name: city
      type: string
    - name: amount
      type: decimal(8,2)
    - name: day
      type: date
    - name: pair
      type: list(integer)
    - name: moment
      type: timestamptz
    - name: prediction
      type: float
  sent:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
  sorted:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
  stacked:
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
    - name: name
      type: string
    - name: country
      type: string
    - name: score
      type: integer
  to_date:
    partitioning:
      dimensions:
      - name: day
        period: day
    schema:
    - name: total
      type: decimal(38,2)
  totals:
    zone: reports
    schema:
    - name: city
      type: string
    - name: total
      type: decimal(38,2)
  wide:
    schema:
    - name: Bern_total
      type: decimal(38,2)
    - name: Oslo_total
      type: decimal(38,2)
    - name: Rome_total
      type: decimal(38,2)
folders:
  inbox: {}
  sheets:
    zone: reports
models:
  forecast: {}
recipes:
  add_up:
    type: sql
    inputs:
    - daily
    outputs:
    - to_date
    dependencies:
      daily:
        day:
          function: since_month_start
    settings:
      query: select sum(amount) as total from daily
  by_day:
    type: sync
    inputs:
    - cleaned
    outputs:
    - daily
    settings:
      redispatch: true
  clean:
    type: prepare
    inputs:
    - orders
    outputs:
    - cleaned
    settings:
      steps:
      - type: parse_numbers
        columns:
        - amount
        to: decimal(8,2)
      - type: formula
        formula: '[id, id * 2]'
        output: pair
      - type: formula
        formula: day::timestamptz
        output: moment
  code:
    type: python
    inputs:
    - totals
    - inbox
    outputs:
    - coded
    settings:
      code: |
        from flowstudio.sdk import inputs, outputs, variables

        note = inputs["inbox"].read_text("notes/a.txt") + variables["word"]
        outputs["coded"].write(inputs["totals"].to_pandas().assign(note=note))
  evaluate:
    type: evaluate
    inputs:
    - cleaned
    - forecast
    outputs:
    - judged
  export:
    type: export
    inputs:
    - totals
    outputs:
    - sheets
  join:
    type: join
    inputs:
    - totals
    - cities
    outputs:
    - joined
    settings:
      joins:
      - conditions:
        - left: city
          right: name
  keep_large:
    type: filter
    inputs:
    - cleaned
    outputs:
    - large
    settings:
      conditions:
      - column: amount
        operator: '>'
        value: ${floor}
  list_places:
    type: distinct
    inputs:
    - cleaned
    outputs:
    - places
    settings:
      keys:
      - city
      keep: keys
  match:
    type: fuzzy_join
    inputs:
    - totals
    - cities
    outputs:
    - matched
    settings:
      left: city
      right: name
  rank:
    type: top_n
    inputs:
    - cleaned
    outputs:
    - ranked
    settings:
      n: 1
      order:
      - column: amount
      group_by:
      - city
  run_up:
    type: window
    inputs:
    - ranked
    outputs:
    - running
    settings:
      order:
      - column: day
      columns:
      - function: sum
        column: amount
        frame:
          type: range
          preceding: 1
  score:
    type: score
    inputs:
    - ranked
    - forecast
    outputs:
    - scored
  send:
    type: write_table
    inputs:
    - totals
    outputs:
    - sent
    settings:
      connection: warehouse
      table: totals
      write: false
  sort:
    type: sort
    inputs:
    - totals
    outputs:
    - sorted
    settings:
      order:
      - column: total
        descending: true
  split:
    type: split
    inputs:
    - totals
    outputs:
    - north
    - elsewhere
    settings:
      column: city
      parts:
      - values:
        - Oslo
  stack:
    type: stack
    inputs:
    - totals
    - matched
    outputs:
    - stacked
  total:
    type: group
    inputs:
    - large
    outputs:
    - totals
    settings:
      keys:
      - city
      aggregates:
      - function: sum
        column: amount
        name: total
  train:
    type: train
    inputs:
    - cleaned
    outputs:
    - forecast
    settings:
      target: amount
      features:
        only:
        - id
        - city
      algorithms:
      - linear
  widen:
    type: pivot
    inputs:
    - large
    outputs:
    - wide
    settings:
      column: city
      aggregates:
      - function: sum
        column: amount
        name: total
      recompute: true
scenarios:
  nightly:
    active: false
    triggers:
    - type: schedule
      cron: 0 6 * * *
    steps:
    - type: check_data
      datasets:
      - cleaned
    - type: build
      targets:
      - totals
    reporters:
    - channel: mail
      enabled: false
