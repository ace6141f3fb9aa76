settings: {timezone: Europe/Oslo, high_date: 4000-01-01}
sources: {shop: {sqlite: /shop.db, id: 2}, inbox: {files: /inbox}}
entities:
  day: {kind: calendar, start: 2020-01-01, years: 2, fiscal_weeks: 4-4-5}
  item:
    kind: dimension
    key: [sku]
    columns: {sku: text(9), size: {type: integer, one_of: [1, 2], check: size > 0, from: [A, B]}}
  sale:
    kind: fact
    key: [id]
    columns: {id: integer, sku: text(9), at: timestamp, sum: {type: "decimal(9,2)", expr: a * b}}
    lookups: {item_key: {entity: item, by: [sku], at: at}, day_id: {entity: day, by: [at]}}
    input: {effective: at, filter: "op <> 'X'", max_rejects: 5%}
jobs:
  sales: {entity: sale, source: shop, table: t, slice: {column: at, start: 2020-01-01, every: 1 day}}
flows: {night: {jobs: [sales], schedule: daily 02:00}}
