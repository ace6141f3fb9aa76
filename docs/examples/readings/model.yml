sources:
  meters: {sqlite: meters.db}

entities:
  meter:
    kind: dimension
    key: [meter_id]
    columns: {meter_id: text, site: text}
    input: {effective: placed_at}

  # A reading may be recorded several times. Each change is a version, from its recording on.
  reading:
    kind: fact
    key: [meter_id, read_on]
    columns: {meter_id: text, read_on: date, kwh: "decimal(9,1)"}
    lookups:
      meter_key: {entity: meter, by: [meter_id], at: read_on}

jobs:
  load_readings:
    entity: reading
    source: meters
    table: recordings
    slice: {column: recorded_at, start: 2024-01-01, every: 1 day, lookback: 6 hours}
    schedule: every 15 minutes
  load_meters: {entity: meter, source: meters, table: placements, schedule: daily 01:00}
