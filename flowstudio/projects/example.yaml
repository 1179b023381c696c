# The four sources get their generated files in example.py.
format: 1
key: example
name: Example shop
description: A year of orders from a small shop. Right-click a dataset and choose Build.
variables: {top_count: 10}
zones:
  ingest: {name: Ingest}
  reporting: {name: Reporting}
  delivery: {name: Delivery forecast}
  traffic: {name: Traffic by day}
datasets:
  orders: {zone: ingest, description: One row for each order of 2025.}
  customers: {zone: ingest}
  products: {zone: ingest}
  valid_orders:
    zone: ingest
    description: Without cancelled and returned orders.
    checks:
      - {type: row_count, min: 1}
      - {type: unique, columns: [order_id]}
      - {type: present_in, columns: [customer_id], dataset: customers}
      - {type: range, column: quantity, min: 1, level: warning}
  catalogue: {zone: ingest}
  order_details: {zone: ingest}
  sales: {zone: reporting, description: Each order with its revenue.}
  by_country: {zone: reporting}
  by_month: {zone: reporting}
  by_customer: {zone: reporting}
  top_customers:
    zone: reporting
    description: The variable top_count, under Settings, says how many.
  delivered:
    zone: delivery
    description: What the model learns from. Its checks keep bad data away from it.
    checks:
      - {type: row_count, min: 1000}
      - {type: unique, columns: [order_id]}
      - {type: not_null, columns: [country, delivery_days]}
      - {type: range, column: delivery_days, min: 1, max: 30, level: warning}
  on_the_way: {zone: delivery, description: "Shipped, and not yet delivered."}
  expected_deliveries:
    zone: delivery
    description: How many days each order that is on its way should take.
  visits:
    zone: traffic
    description: Visits to the shop in December 2025, with one partition for each day.
    partitioning: {dimensions: [{name: day, period: day, column: visited_at}]}
  daily_visits:
    zone: traffic
    partitioning: &daily {dimensions: [{name: day, period: day}]}
  month_to_date:
    zone: traffic
    description: Each day reads the days of its month so far.
    partitioning: *daily
models:
  delivery_time:
    zone: delivery
    description: Predicts the days that a delivery takes. Builds retrain it when its data changes.
    rebuild: normal
recipes:
  compute_valid_orders:
    type: filter
    inputs: [orders]
    outputs: [valid_orders]
    settings:
      action: remove
      conditions: [{column: status, operator: in, values: [cancelled, returned]}]
  compute_catalogue:
    type: sync
    inputs: [products]
    outputs: [catalogue]
  compute_order_details:
    type: join
    inputs: [valid_orders, customers, catalogue]
    outputs: [order_details]
    settings:
      joins:
        - conditions: [{left: customer_id, right: customer_id}]
        - conditions: [{left: product_id, right: product_id}]
  compute_sales:
    type: sql
    inputs: [order_details]
    outputs: [sales]
    settings:
      query: |
        select
          order_id,
          strftime(day, '%Y-%m') as month,
          customer,
          country,
          category,
          (quantity * price)::decimal(12, 2) as revenue
        from order_details
  compute_by_country:
    type: group
    inputs: [sales]
    outputs: [by_country]
    settings:
      keys: [country]
      aggregates: &totals
        - {function: count, name: orders}
        - {function: sum, column: revenue, name: revenue}
  compute_by_month:
    type: group
    inputs: [sales]
    outputs: [by_month]
    settings: {keys: [month], aggregates: *totals}
  compute_by_customer:
    type: group
    inputs: [sales]
    outputs: [by_customer]
    settings: {keys: [customer, country], aggregates: *totals}
  compute_top_customers:
    type: sql
    inputs: [by_customer]
    outputs: [top_customers]
    settings:
      query: |
        select *
        from by_customer
        order by revenue desc, customer
        limit ${top_count}
  split_by_status:
    type: split
    inputs: [order_details]
    outputs: [delivered, on_the_way]
    settings:
      column: status
      parts: [{values: [delivered]}]
  train_delivery_time:
    type: train
    inputs: [delivered]
    outputs: [delivery_time]
    settings:
      target: delivery_days
      features: {only: [country, quantity, category]}
      sample: {count: 5000}
  compute_expected_deliveries:
    type: score
    inputs: [on_the_way, delivery_time]
    outputs: [expected_deliveries]
    settings: {prediction_column: expected_days}
  compute_daily_visits:
    type: group
    inputs: [visits]
    outputs: [daily_visits]
    settings:
      keys: [channel]
      aggregates:
        - {function: count, name: visits}
        - {function: sum, column: pages, name: pages}
  compute_month_to_date:
    type: sql
    inputs: [daily_visits]
    outputs: [month_to_date]
    dependencies:
      daily_visits: {day: {function: since_month_start}}
    settings:
      query: |
        select '${partition.day}'::date as day, channel, sum(visits) as visits
        from daily_visits
        group by channel
        order by channel
scenarios:
  every_morning:
    description: Brings the reports and the forecast up to date. Its schedule is turned off.
    active: false
    triggers: [{type: schedule, cron: "0 6 * * *"}]
    steps:
      - {type: check_flow}
      - {type: build, all: true, zone: reporting}
      - {type: build, targets: [expected_deliveries]}
