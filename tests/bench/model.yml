sources:
  billing: {sqlite: source.db}
entities:
  account:
    kind: dimension
    key: [account]
    columns: {account: text, holder: text, email: text, address: text, town: text, plan: text,
              quota: integer, opened: date}
  payment:
    kind: fact
    key: [payment]
    columns: {payment: integer, account: text, paid_at: timestamp, amount: "decimal(9,2)"}
    lookups: {account_key: {entity: account, by: [account], at: paid_at}}
  dated:
    kind: dimension
    key: [id]
    columns: {id: integer, state: text}
    input: {effective: since}
jobs:
  accounts: {entity: account, source: billing, table: accounts}
  journal:
    entity: dated
    source: billing
    table: journal
    slice: {column: since, start: 2020-01-01, every: 1 hour}
