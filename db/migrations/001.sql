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
    later_columns TEXT NOT NULL,  -- "OLD NEW " for each one renamed since, " NEW " for each added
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

-- Digests of the open versions, with which a snapshot passes over unchanged rows. They can be made
-- again, and hold only under that revision of the model.
CREATE TABLE sk_rolls (
    entity_id {integer} NOT NULL,
    source_id {integer} NOT NULL,
    revision {integer} NOT NULL,
    seed {integer} NOT NULL,
    newest {timestamp},  -- of all observations and rejects
    entries {integer} NOT NULL,
    PRIMARY KEY (entity_id, source_id)
);

CREATE TABLE sk_roll_parts (
    entity_id {integer} NOT NULL,
    source_id {integer} NOT NULL,
    first_entry {integer} NOT NULL,
    entries {blob} NOT NULL,
    PRIMARY KEY (entity_id, source_id, first_entry)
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

CREATE INDEX sk_runs_by_job ON sk_runs (job, run_no);

-- What a job has loaded holds only while its entity and its origin (source id and slice column)
-- stay the same.
CREATE TABLE sk_job_files (
    job TEXT NOT NULL,
    name TEXT NOT NULL,
    entity TEXT NOT NULL,
    origin TEXT NOT NULL,
    state TEXT NOT NULL,
    digest TEXT,
    stamp TEXT,  -- while the file has this size and these times, it has that digest
    run_no {integer},
    PRIMARY KEY (job, name)
);

CREATE TABLE sk_job_progress (
    job TEXT PRIMARY KEY,
    entity TEXT NOT NULL,
    origin TEXT NOT NULL,
    loaded_to {timestamp},
    read_to {timestamp},
    recheck_from {timestamp},
    swept_at {timestamp},
    swept_rows {integer} NOT NULL
);

-- The runs of jobs that are done and still stand, with what undoing them needs.
CREATE TABLE sk_job_runs (
    run_no {integer} PRIMARY KEY,
    job TEXT NOT NULL,
    entity TEXT NOT NULL,
    file TEXT,
    digest TEXT,
    rewind_to {timestamp}
);
CREATE INDEX sk_job_runs_by_job ON sk_job_runs (job, run_no);

-- The runs that have a table stg_<run_no>.
CREATE TABLE sk_staging (run_no {integer} PRIMARY KEY, job TEXT NOT NULL, entity TEXT NOT NULL);

-- Where each job and flow stands in its schedule and its retries.
CREATE TABLE sk_duties (
    name TEXT PRIMARY KEY,
    served_at {timestamp},
    step {integer} NOT NULL,
    retry_at {timestamp},
    failures {integer} NOT NULL,
    failure TEXT,
    failed_job TEXT,
    failed_at {timestamp},
    failed_run {integer} NOT NULL,
    alarmed_for {timestamp}
);

CREATE TABLE sk_agents (
    host TEXT NOT NULL,
    process {integer} NOT NULL,
    started_at {timestamp} NOT NULL,
    seen_at {timestamp} NOT NULL,
    PRIMARY KEY (host, process)
);
