sources:
  drops: {files: .}
  web_shop: {sqlite: web_shop.db}

entities:
  calendar: {kind: calendar, start: 2020-01-01, years: 10, ahead: 2 years}

  customer:
    kind: dimension
    key: [customer_id]
    columns:
      customer_id: integer
      name: {type: text(60), required: true, on_change: overwrite, reference: true}
      city: text(40)
      segment: {type: text(12), one_of: [cafe, hotel, grocer, office]}
      previous_city: {type: text(40), previous_of: city}

  product:
    kind: dimension
    key: [sku]
    columns:
      sku: text(8)
      name: {type: text(60), required: true, reference: true}
      category: text(20)
      list_price: {type: "decimal(8,2)", check: list_price > 0}
    input: {effective: changed_on}

  sales:
    kind: fact
    key: [sale_id]
    columns:
      sale_id: integer
      sold_at: {type: timestamp, required: true}
      customer_id: integer
      sku: text(8)
      quantity: {type: integer, check: quantity > 0}
      amount: "decimal(12,2)"
    lookups:
      day_id: {entity: calendar, by: [sold_at]}
      customer_key: {entity: customer, by: [customer_id], at: sold_at}
      product_key: {entity: product, by: [sku], at: sold_at}
    input: {effective: recorded_at}

  visits:
    kind: fact
    key: [visit_id]
    columns:
      visit_id: integer
      visited_at: timestamp
      customer_id: integer
      sku: text(8)
      seconds: integer
    lookups:
      day_id: {entity: calendar, by: [visited_at]}
      customer_key: {entity: customer, by: [customer_id], at: visited_at}
      product_key: {entity: product, by: [sku], at: visited_at}

jobs:
  load_calendar: {entity: calendar, schedule: yearly 01-01 00:30}
  load_customer: {entity: customer, source: drops, files: "customer_*.csv"}
  load_product: {entity: product, source: drops, files: "product_*.csv"}
  load_sales: {entity: sales, source: drops, files: "sales_*.csv"}
  load_visits:
    entity: visits
    source: web_shop
    table: visits
    slice: {column: visited_at, start: 2020-01-01, every: 1 day}
    schedule: every 15 minutes

flows:
  nightly: {jobs: [load_customer, load_product, load_sales], schedule: daily 02:00}
