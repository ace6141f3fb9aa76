-- Format 1. A word in braces stands for the driver's name of that type.

CREATE TABLE sk_format (version {integer} NOT NULL);
INSERT INTO sk_format VALUES (0);

CREATE TABLE repositories (name TEXT PRIMARY KEY);
INSERT INTO repositories VALUES
    ('CONTROL'), ('EXTERNAL FILE'), ('EXTERNAL TABLE'), ('EXTERNAL_HTML'),
    ('ODS'), ('STAGING'), ('VALIDATION'), ('WAREHOUSE');

CREATE TABLE mapping_libraries (
    mapping_name TEXT PRIMARY KEY,
    rep_from TEXT NOT NULL REFERENCES repositories,
    rep_to TEXT NOT NULL REFERENCES repositories
);

CREATE TABLE mapping_histories (
    run_no {integer} PRIMARY KEY,
    mapping_library TEXT NOT NULL REFERENCES mapping_libraries,
    start_tsp {timestamp} NOT NULL,
    end_tsp {timestamp},
    status TEXT NOT NULL,
    entity TEXT,
    slice_start {timestamp},
    slice_end {timestamp},
    rows_read {integer} NOT NULL DEFAULT 0,
    rows_rejected {integer} NOT NULL DEFAULT 0,
    rows_inserted {integer} NOT NULL DEFAULT 0,
    rows_closed {integer} NOT NULL DEFAULT 0,
    rows_updated {integer} NOT NULL DEFAULT 0,
    message TEXT
);
CREATE INDEX sk_running ON mapping_histories (run_no) WHERE status = 'running';

-- Numbers that only rise: 'run', 'entity', and 'model', the model's revision.
CREATE TABLE sk_counters (name TEXT PRIMARY KEY, value {integer} NOT NULL);
INSERT INTO sk_counters VALUES ('run', 0), ('entity', 0), ('model', 0);

-- The model, a definition a row, as YAML.
CREATE TABLE sk_model (
    section TEXT NOT NULL,
    name TEXT NOT NULL,
    position {integer} NOT NULL,
    definition TEXT NOT NULL,
    created_at {timestamp} NOT NULL,
    PRIMARY KEY (section, name)
);

-- An entity's number names its side tables. The last_ counters never go back.
CREATE TABLE sk_entities (
    entity_id {integer} PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    last_key {integer} NOT NULL DEFAULT 0,
    last_pin {integer} NOT NULL DEFAULT 0,
    last_reject {integer} NOT NULL DEFAULT 0,
    last_durable {integer} NOT NULL DEFAULT 0,
    last_addition {integer} NOT NULL DEFAULT 0,
    members {integer} NOT NULL DEFAULT 0,  -- open versions
    versions {integer} NOT NULL DEFAULT 0,
    reshaped_after {integer} NOT NULL DEFAULT 0  -- before-images up to this run lack derived values
);

-- Columns added to a loaded entity: versions up to last_key existed without them.
CREATE TABLE sk_additions (
    entity_id {integer} NOT NULL,
    addition {integer} NOT NULL,  -- from 1
    name TEXT NOT NULL,
    last_key {integer} NOT NULL,
    run_no {integer},  -- the run that added it under new_columns
    PRIMARY KEY (entity_id, addition)
);

-- Starkeep's own runs. A run inserted the ids above each *_after, up to its *_last.
CREATE TABLE sk_runs (
    run_no {integer} PRIMARY KEY,
    entity_id {integer},
    job TEXT,
    input TEXT,
    call TEXT,  -- of a `load`, as YAML: file, and where given as_of (UTC), source, key and input
    undoable {integer} NOT NULL DEFAULT 0,
    key_after {integer}, key_last {integer},
    pin_after {integer}, pin_last {integer},
    reject_after {integer}, reject_last {integer},
    members_added {integer}, versions_added {integer},
    reach {timestamp}  -- look-ups before this time weren't affected; NULL: any may have been
);
CREATE INDEX sk_runs_by_entity ON sk_runs (entity_id, undoable, run_no);

-- How each input that left rejects was read, so that they can be read again.
CREATE TABLE sk_inputs (
    run_no {integer} NOT NULL,
    part {integer} NOT NULL,
    entity_id {integer} NOT NULL,
    header {blob} NOT NULL,
    feed TEXT NOT NULL,
    as_of {timestamp} NOT NULL,
    overrides TEXT,
    picks {integer} NOT NULL,
    PRIMARY KEY (run_no, part)
);

-- Instants at which one input spoke for all members of a source id.
CREATE TABLE sk_sweeps (
    entity_id {integer} NOT NULL,
    run_no {integer} NOT NULL,
    source_id {integer} NOT NULL,
    as_of {timestamp} NOT NULL,
    is_snapshot {integer} NOT NULL,
    closes {integer} NOT NULL,
    PRIMARY KEY (entity_id, run_no)
);

-- The newest look-up time among each stretch of a fact's surrogate keys.
CREATE TABLE sk_stretches (
    entity_id {integer} NOT NULL,
    lookup TEXT NOT NULL,
    stretch {integer} NOT NULL,
    newest {timestamp} NOT NULL,
    PRIMARY KEY (entity_id, lookup, stretch)
);

-- Hashes of the keys of erased members.
CREATE TABLE sk_erased (
    entity_id {integer} NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (entity_id, digest)
);
