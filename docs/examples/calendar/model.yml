entities:
  d_time: {kind: calendar, start: 2024-01-01, years: 2, fiscal_start: 7}

jobs:
  # A calendar's job has no source. With `ahead: 2 years` on the entity and
  # `schedule: yearly 01-01 03:00` here, an agent would keep it long enough.
  load_time: {entity: d_time}

flows:
  set_up: [load_time]
