# Two instances of one billing system. Their account numbers overlap, so each has its own id.
sources:
  east: {sqlite: east.db, id: 1}
  west: {sqlite: west.db, id: 2}

entities:
  account:
    kind: dimension
    key: [acct_id]
    columns: {acct_id: integer, name: text, plan: text}
    input: {effective: starts, effective_end: ends}

jobs:
  # The key view says which accounts changed, and when. The loading view gives each one's whole
  # history: a row for each period in which a name and a plan overlap. Rows that the journal flags
  # as deleted are left out of it, but still pick their account.
  accounts_east:
    entity: account
    source: east
    keys: &keys |
      select acct_id, jrn_slicing_ts from acct_name
      union all
      select acct_id, jrn_slicing_ts from acct_plan
    query: &query |
      select n.acct_id, n.name, p.plan,
             max(n.effdt, p.effdt) as starts, min(n.enddt, p.enddt) as ends
      from acct_name n
      join acct_plan p on p.acct_id = n.acct_id and p.effdt < n.enddt and n.effdt < p.enddt
      where n.jrn_flag <> 'D' and p.jrn_flag <> 'D'
    slice: &slice {column: jrn_slicing_ts, start: 2024-01-01, every: 1 month}
  accounts_west: {entity: account, source: west, keys: *keys, query: *query, slice: *slice}
