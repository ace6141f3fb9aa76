PRAGMA foreign_keys=OFF;
CREATE TABLE sk_format (version INTEGER NOT NULL);
INSERT INTO sk_format VALUES(1);
CREATE TABLE repositories (name TEXT PRIMARY KEY);
INSERT INTO repositories VALUES('CONTROL');
INSERT INTO repositories VALUES('EXTERNAL FILE');
INSERT INTO repositories VALUES('EXTERNAL TABLE');
INSERT INTO repositories VALUES('EXTERNAL_HTML');
INSERT INTO repositories VALUES('ODS');
INSERT INTO repositories VALUES('STAGING');
INSERT INTO repositories VALUES('VALIDATION');
INSERT INTO repositories VALUES('WAREHOUSE');
CREATE TABLE mapping_libraries (
    mapping_name TEXT PRIMARY KEY,
    rep_from TEXT NOT NULL REFERENCES repositories,
    rep_to TEXT NOT NULL REFERENCES repositories
);
INSERT INTO mapping_libraries VALUES('M_W2W_DAY','WAREHOUSE','WAREHOUSE');
INSERT INTO mapping_libraries VALUES('M_F2W_SALES','EXTERNAL FILE','WAREHOUSE');
INSERT INTO mapping_libraries VALUES('customers','EXTERNAL FILE','WAREHOUSE');
INSERT INTO mapping_libraries VALUES('buyers','WAREHOUSE','WAREHOUSE');
CREATE TABLE mapping_histories (
    run_no INTEGER PRIMARY KEY,
    mapping_library TEXT NOT NULL REFERENCES mapping_libraries,
    start_tsp TIMESTAMP TEXT NOT NULL,
    end_tsp TIMESTAMP TEXT,
    status TEXT NOT NULL,
    entity TEXT,
    slice_start TIMESTAMP TEXT,
    slice_end TIMESTAMP TEXT,
    rows_read INTEGER NOT NULL DEFAULT 0,
    rows_rejected INTEGER NOT NULL DEFAULT 0,
    rows_inserted INTEGER NOT NULL DEFAULT 0,
    rows_closed INTEGER NOT NULL DEFAULT 0,
    rows_updated INTEGER NOT NULL DEFAULT 0,
    message TEXT
);
INSERT INTO mapping_histories VALUES(1,'M_W2W_DAY','2027-01-04 18:49:20.127615','2027-01-04 18:49:20.130347','done','day',NULL,NULL,5,0,5,0,0,NULL);
INSERT INTO mapping_histories VALUES(2,'M_F2W_SALES','2027-01-04 18:49:20.149159','2027-01-04 18:49:20.155530','done','sales',NULL,NULL,4,0,4,0,0,NULL);
INSERT INTO mapping_histories VALUES(3,'customers','2027-01-04 18:49:20.211126','2027-01-04 18:49:20.228788','done','customer','2023-12-31 23:00:00',NULL,4,0,4,0,0,NULL);
INSERT INTO mapping_histories VALUES(4,'customers','2027-01-04 18:49:20.336555','2027-01-04 18:49:20.355837','done','customer','2024-01-03 23:00:00',NULL,3,1,1,1,1,'new columns: note; rows rejected: 1; the first is on line 4: credit decimal(20,2): "lots" is not a number');
INSERT INTO mapping_histories VALUES(5,'buyers','2027-01-04 18:49:20.358506','2027-01-04 18:49:20.360761','done','buyer','2023-12-31 23:00:00','2024-12-31 23:00:00',4,0,3,0,0,'ignored fields: sales_key, n, customer_key, day_id, source_id, valid_from, valid_to, is_current, run_no, updated_at');
CREATE TABLE sk_counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO sk_counters VALUES('run',5);
INSERT INTO sk_counters VALUES('entity',4);
INSERT INTO sk_counters VALUES('model',3);
CREATE TABLE sk_model (
    section TEXT NOT NULL,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    definition TEXT NOT NULL,
    created_at TIMESTAMP TEXT NOT NULL,
    PRIMARY KEY (section, name)
);
INSERT INTO sk_model VALUES('settings','timezone',0,replace('timezone: Europe/Oslo\n','\n',char(10)),'2027-01-04 18:49:20.103450');
INSERT INTO sk_model VALUES('settings','undo_days',1,replace('undo_days: 36500\n','\n',char(10)),'2027-01-04 18:49:20.103466');
INSERT INTO sk_model VALUES('sources','drops',0,replace('drops:\n  files: /srv/drops\n','\n',char(10)),'2027-01-04 18:49:20.103477');
INSERT INTO sk_model VALUES('entities','day',0,replace('day:\n  kind: calendar\n  start: 2024-01-01\n  end: 2024-01-05\n','\n',char(10)),'2027-01-04 18:49:20.103488');
INSERT INTO sk_model VALUES('entities','customer',1,replace('customer:\n  kind: dimension\n  key: id\n  columns:\n    id: integer\n    city: text\n    credit: decimal(20,2)\n    phone: {on_change: overwrite}\n    note: {type: text, optional: true}\n  input: {new_columns: add}\n','\n',char(10)),'2027-01-04 18:49:20.103504');
INSERT INTO sk_model VALUES('entities','sales',2,replace('sales:\n  kind: fact\n  key: n\n  columns:\n    n: integer\n    id: integer\n    at: {type: timestamp, on_change: overwrite_latest}\n  lookups:\n    customer_key: {entity: customer, by: id, at: at}\n    day_id: {entity: day, by: at}\n  input: {effective: at}\n','\n',char(10)),'2027-01-04 18:49:20.103523');
INSERT INTO sk_model VALUES('entities','buyer',3,replace('buyer:\n  kind: dimension\n  key: id\n  columns:\n    id: integer\n','\n',char(10)),'2027-01-04 18:49:20.103534');
INSERT INTO sk_model VALUES('jobs','buyers',0,replace('buyers:\n  entity: buyer\n  source: warehouse\n  table: sales\n  keep_staging: 36500 days\n  slice: {column: at, start: 2024-01-01, every: 1 year}\n','\n',char(10)),'2027-01-04 18:49:20.103547');
INSERT INTO sk_model VALUES('jobs','customers',1,replace('customers:\n  entity: customer\n  source: drops\n  files: customer_*.csv\n  schedule: daily 02:00\n','\n',char(10)),'2027-01-04 18:49:20.103559');
CREATE TABLE sk_entities (
    entity_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    last_key INTEGER NOT NULL DEFAULT 0,
    last_pin INTEGER NOT NULL DEFAULT 0,
    last_reject INTEGER NOT NULL DEFAULT 0,
    last_durable INTEGER NOT NULL DEFAULT 0,
    last_addition INTEGER NOT NULL DEFAULT 0,
    members INTEGER NOT NULL DEFAULT 0,  -- open versions
    versions INTEGER NOT NULL DEFAULT 0,
    reshaped_after INTEGER NOT NULL DEFAULT 0  -- before-images up to this run lack derived values
);
INSERT INTO sk_entities VALUES(1,'day',0,0,0,0,0,5,5,0);
INSERT INTO sk_entities VALUES(2,'customer',5,3,1,4,1,3,4,0);
INSERT INTO sk_entities VALUES(3,'sales',4,0,0,4,0,4,4,0);
INSERT INTO sk_entities VALUES(4,'buyer',3,1,0,3,0,3,3,0);
CREATE TABLE sk_additions (
    entity_id INTEGER NOT NULL,
    addition INTEGER NOT NULL,  -- from 1
    name TEXT NOT NULL,
    last_key INTEGER NOT NULL,
    run_no INTEGER,  -- the run that added it under new_columns
    PRIMARY KEY (entity_id, addition)
);
INSERT INTO sk_additions VALUES(2,1,'note',4,4);
CREATE TABLE sk_runs (
    run_no INTEGER PRIMARY KEY,
    entity_id INTEGER,
    job TEXT,
    input TEXT,
    call TEXT,  -- of a `load`, as YAML: file, and where given as_of (UTC), source, key and input
    undoable INTEGER NOT NULL DEFAULT 0,
    key_after INTEGER, key_last INTEGER,
    pin_after INTEGER, pin_last INTEGER,
    reject_after INTEGER, reject_last INTEGER,
    members_added INTEGER, versions_added INTEGER,
    reach TIMESTAMP TEXT  -- look-ups before this time weren't affected; NULL: any may have been
);
INSERT INTO sk_runs VALUES(1,1,NULL,NULL,NULL,1,0,0,0,0,0,0,5,5,NULL);
INSERT INTO sk_runs VALUES(2,3,NULL,'sales.csv',replace('file: /srv/drops/sales.csv\n','\n',char(10)),1,0,4,0,0,0,0,4,4,NULL);
INSERT INTO sk_runs VALUES(3,2,'customers','/srv/drops/customer_2024-01-01.csv',NULL,1,0,4,0,0,0,0,NULL,4,NULL);
INSERT INTO sk_runs VALUES(4,2,'customers','/srv/drops/customer_2024-01-04.csv',NULL,1,4,5,0,3,0,1,0,1,'2024-01-03 23:00:00');
INSERT INTO sk_runs VALUES(5,4,'buyers','warehouse.sales, 2024-01-01 to 2025-01-01',NULL,1,0,3,0,1,0,0,3,3,NULL);
CREATE TABLE sk_inputs (
    run_no INTEGER NOT NULL,
    part INTEGER NOT NULL,
    entity_id INTEGER NOT NULL,
    header BLOB NOT NULL,
    feed TEXT NOT NULL,
    as_of TIMESTAMP TEXT NOT NULL,
    overrides TEXT,
    picks INTEGER NOT NULL,
    later_columns TEXT NOT NULL,  -- "OLD NEW " for each one renamed since, " NEW " for each added
    PRIMARY KEY (run_no, part)
);
INSERT INTO sk_inputs VALUES(4,0,2,X'0869641063697479186372656469741470686f6e65106e6f7465','snapshot','2024-01-03 23:00:00',NULL,0,'');
CREATE TABLE sk_sweeps (
    entity_id INTEGER NOT NULL,
    run_no INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    as_of TIMESTAMP TEXT NOT NULL,
    is_snapshot INTEGER NOT NULL,
    closes INTEGER NOT NULL,
    PRIMARY KEY (entity_id, run_no)
);
INSERT INTO sk_sweeps VALUES(2,3,1,'2023-12-31 23:00:00',1,1);
INSERT INTO sk_sweeps VALUES(2,4,1,'2024-01-03 23:00:00',1,1);
CREATE TABLE sk_rolls (
    entity_id INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    newest TIMESTAMP TEXT,  -- of all observations and rejects
    entries INTEGER NOT NULL,
    PRIMARY KEY (entity_id, source_id)
);
INSERT INTO sk_rolls VALUES(2,1,3,-2326016745481598221,'2024-01-03 23:00:00',3);
CREATE TABLE sk_roll_parts (
    entity_id INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    first_entry INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (entity_id, source_id, first_entry)
);
INSERT INTO sk_roll_parts VALUES(2,1,0,X'1b6aa5b083320f8b669e7b0a000000009fe54d0cc3d51826c26e2b040000000001000000000000000000000600000000');
CREATE TABLE sk_stretches (
    entity_id INTEGER NOT NULL,
    lookup TEXT NOT NULL,
    stretch INTEGER NOT NULL,
    newest TIMESTAMP TEXT NOT NULL,
    PRIMARY KEY (entity_id, lookup, stretch)
);
INSERT INTO sk_stretches VALUES(3,'customer_key',0,'2024-01-04 23:00:00');
CREATE TABLE sk_erased (
    entity_id INTEGER NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (entity_id, digest)
);
INSERT INTO sk_erased VALUES(2,'a1eb4a8c8a24022ffe87825f1bdc84d9');
CREATE TABLE sk_job_files (
    job TEXT NOT NULL,
    name TEXT NOT NULL,
    entity TEXT NOT NULL,
    origin TEXT NOT NULL,
    state TEXT NOT NULL,
    digest TEXT,
    stamp TEXT,  -- while the file has this size and these times, it has that digest
    run_no INTEGER,
    PRIMARY KEY (job, name)
);
INSERT INTO sk_job_files VALUES('customers','customer_2024-01-01.csv','customer','1 ','done','c3bf3f760823ffda1863ec82d1445339','75 11116740 1799088560044303 1799088560044303',3);
INSERT INTO sk_job_files VALUES('customers','customer_2024-01-04.csv','customer','1 ','done','7f3102e06879c872eebef154e985c39d',NULL,4);
CREATE TABLE sk_job_progress (
    job TEXT PRIMARY KEY,
    entity TEXT NOT NULL,
    origin TEXT NOT NULL,
    loaded_to TIMESTAMP TEXT,
    read_to TIMESTAMP TEXT,
    recheck_from TIMESTAMP TEXT,
    swept_at TIMESTAMP TEXT,
    swept_rows INTEGER NOT NULL
);
INSERT INTO sk_job_progress VALUES('buyers','buyer','1 at','2024-01-04 23:00:00','2027-01-04 18:49:20.357760',NULL,'2027-01-04 18:49:20.368785',4);
CREATE TABLE sk_job_runs (
    run_no INTEGER PRIMARY KEY,
    job TEXT NOT NULL,
    entity TEXT NOT NULL,
    file TEXT,
    digest TEXT,
    rewind_to TIMESTAMP TEXT
);
INSERT INTO sk_job_runs VALUES(3,'customers','customer','customer_2024-01-01.csv','c3bf3f760823ffda1863ec82d1445339',NULL);
INSERT INTO sk_job_runs VALUES(4,'customers','customer','customer_2024-01-04.csv','7f3102e06879c872eebef154e985c39d',NULL);
INSERT INTO sk_job_runs VALUES(5,'buyers','buyer',NULL,NULL,NULL);
CREATE TABLE sk_staging (run_no INTEGER PRIMARY KEY, job TEXT NOT NULL, entity TEXT NOT NULL);
INSERT INTO sk_staging VALUES(5,'buyers','buyer');
CREATE TABLE sk_duties (
    name TEXT PRIMARY KEY,
    served_at TIMESTAMP TEXT,
    step INTEGER NOT NULL,
    retry_at TIMESTAMP TEXT,
    failures INTEGER NOT NULL,
    failure TEXT,
    failed_job TEXT,
    failed_at TIMESTAMP TEXT,
    failed_run INTEGER NOT NULL,
    alarmed_for TIMESTAMP TEXT
);
INSERT INTO sk_duties VALUES('customers','2027-01-04 18:49:20.336174',0,NULL,0,NULL,NULL,NULL,0,NULL);
INSERT INTO sk_duties VALUES('buyers','2027-01-04 18:49:20.357715',0,NULL,0,NULL,NULL,NULL,0,NULL);
CREATE TABLE sk_agents (
    host TEXT NOT NULL,
    process INTEGER NOT NULL,
    started_at TIMESTAMP TEXT NOT NULL,
    seen_at TIMESTAMP TEXT NOT NULL,
    PRIMARY KEY (host, process)
);
CREATE TABLE IF NOT EXISTS "day" ("day_id" INTEGER PRIMARY KEY, "day_date" DATE TEXT, "day_start_date" TIMESTAMP TEXT, "day_end_date" TIMESTAMP TEXT, "day_julian_date" INTEGER, "day_name" TEXT, "day_short_name" TEXT, "day_weekday" TEXT, "day_last_day_in_month" TEXT, "day_last_day_in_quarter" TEXT, "day_holiday" TEXT, "nwk_id" INTEGER, "nwk_week" INTEGER, "nwk_name" TEXT, "nwk_ordering" INTEGER, "nmn_id" INTEGER, "nmn_month" INTEGER, "nmn_name" TEXT, "nmn_short_name" TEXT, "nmn_ordering" INTEGER, "nmn_days_in_month" INTEGER, "nqt_id" INTEGER, "nqt_quarter" INTEGER, "nqt_name" TEXT, "nqt_short_name" TEXT, "nqt_ordering" INTEGER, "nqt_days_in_quarter" INTEGER, "nyr_id" INTEGER, "nyr_year" INTEGER, "nyr_name" TEXT, "nyr_days_in_year" INTEGER, "fwk_id" INTEGER, "fwk_week" INTEGER, "fwk_name" TEXT, "fwk_full_name" TEXT, "fwk_ordering" INTEGER, "fmn_id" INTEGER, "fmn_month" INTEGER, "fmn_name" TEXT, "fmn_short_name" TEXT, "fmn_full_name" TEXT, "fmn_ordering" INTEGER, "fqt_id" INTEGER, "fqt_quarter" INTEGER, "fqt_name" TEXT, "fqt_short_name" TEXT, "fqt_full_name" TEXT, "fqt_ordering" INTEGER, "fyr_id" INTEGER, "fyr_year" INTEGER, "fyr_name" TEXT, "fyr_short_name" TEXT, "fyr_full_name" TEXT, "fyr_days_in_year" INTEGER, "iso_year" INTEGER, "iso_week" INTEGER, "source_id" INTEGER, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT);
INSERT INTO day VALUES(-99,NULL,NULL,NULL,NULL,'N/A','N/A','N/A','N/A','N/A','N/A',NULL,NULL,'N/A',NULL,NULL,NULL,'N/A','N/A',NULL,NULL,NULL,NULL,'N/A','N/A',NULL,NULL,NULL,NULL,'N/A',NULL,NULL,NULL,'N/A','N/A',NULL,NULL,NULL,'N/A','N/A','N/A',NULL,NULL,NULL,'N/A','N/A','N/A',NULL,NULL,NULL,'N/A','N/A','N/A',NULL,NULL,NULL,-99,0,'2027-01-04 18:49:20.102067');
INSERT INTO day VALUES(0,NULL,NULL,NULL,NULL,'***','***','***','***','***','***',NULL,NULL,'***',NULL,NULL,NULL,'***','***',NULL,NULL,NULL,NULL,'***','***',NULL,NULL,NULL,NULL,'***',NULL,NULL,NULL,'***','***',NULL,NULL,NULL,'***','***','***',NULL,NULL,NULL,'***','***','***',NULL,NULL,NULL,'***','***','***',NULL,NULL,NULL,0,0,'2027-01-04 18:49:20.102069');
INSERT INTO day VALUES(20240101,'2024-01-01','2024-01-01 00:00:00','2024-01-01 23:59:59',2460311,'Monday','Mon','Y','N','N',NULL,100202401,1,'1st',202401,200202401,1,'January','Jan',202401,31,300020241,1,'1st Quarter','1st Qtr',20241,91,400002024,2024,'2024',366,500202428,28,'28th','28th Financial Week',202428,600202407,7,'7th','7th Fin Mth','7th Financial Month',202407,700020243,3,'3rd','3rd Fin Qtr','3rd Financial Quarter',20243,800002024,2024,'2023/2024','2023/2024 Fin yr','2023/2024 Financial Year',366,2024,1,1,1,'2027-01-04 18:49:20.127518');
INSERT INTO day VALUES(20240102,'2024-01-02','2024-01-02 00:00:00','2024-01-02 23:59:59',2460312,'Tuesday','Tue','Y','N','N',NULL,100202401,1,'1st',202401,200202401,1,'January','Jan',202401,31,300020241,1,'1st Quarter','1st Qtr',20241,91,400002024,2024,'2024',366,500202428,28,'28th','28th Financial Week',202428,600202407,7,'7th','7th Fin Mth','7th Financial Month',202407,700020243,3,'3rd','3rd Fin Qtr','3rd Financial Quarter',20243,800002024,2024,'2023/2024','2023/2024 Fin yr','2023/2024 Financial Year',366,2024,1,1,1,'2027-01-04 18:49:20.127518');
INSERT INTO day VALUES(20240103,'2024-01-03','2024-01-03 00:00:00','2024-01-03 23:59:59',2460313,'Wednesday','Wed','Y','N','N',NULL,100202401,1,'1st',202401,200202401,1,'January','Jan',202401,31,300020241,1,'1st Quarter','1st Qtr',20241,91,400002024,2024,'2024',366,500202428,28,'28th','28th Financial Week',202428,600202407,7,'7th','7th Fin Mth','7th Financial Month',202407,700020243,3,'3rd','3rd Fin Qtr','3rd Financial Quarter',20243,800002024,2024,'2023/2024','2023/2024 Fin yr','2023/2024 Financial Year',366,2024,1,1,1,'2027-01-04 18:49:20.127518');
INSERT INTO day VALUES(20240104,'2024-01-04','2024-01-04 00:00:00','2024-01-04 23:59:59',2460314,'Thursday','Thu','Y','N','N',NULL,100202401,1,'1st',202401,200202401,1,'January','Jan',202401,31,300020241,1,'1st Quarter','1st Qtr',20241,91,400002024,2024,'2024',366,500202428,28,'28th','28th Financial Week',202428,600202407,7,'7th','7th Fin Mth','7th Financial Month',202407,700020243,3,'3rd','3rd Fin Qtr','3rd Financial Quarter',20243,800002024,2024,'2023/2024','2023/2024 Fin yr','2023/2024 Financial Year',366,2024,1,1,1,'2027-01-04 18:49:20.127518');
INSERT INTO day VALUES(20240105,'2024-01-05','2024-01-05 00:00:00','2024-01-05 23:59:59',2460315,'Friday','Fri','Y','N','N',NULL,100202401,1,'1st',202401,200202401,1,'January','Jan',202401,31,300020241,1,'1st Quarter','1st Qtr',20241,91,400002024,2024,'2024',366,500202428,28,'28th','28th Financial Week',202428,600202407,7,'7th','7th Fin Mth','7th Financial Month',202407,700020243,3,'3rd','3rd Fin Qtr','3rd Financial Quarter',20243,800002024,2024,'2023/2024','2023/2024 Fin yr','2023/2024 Financial Year',366,2024,1,1,1,'2027-01-04 18:49:20.127518');
CREATE TABLE IF NOT EXISTS "sk_1_undo" ("#undo_run" INTEGER, "day_id" INTEGER, "day_date" DATE TEXT, "day_start_date" TIMESTAMP TEXT, "day_end_date" TIMESTAMP TEXT, "day_julian_date" INTEGER, "day_name" TEXT, "day_short_name" TEXT, "day_weekday" TEXT, "day_last_day_in_month" TEXT, "day_last_day_in_quarter" TEXT, "day_holiday" TEXT, "nwk_id" INTEGER, "nwk_week" INTEGER, "nwk_name" TEXT, "nwk_ordering" INTEGER, "nmn_id" INTEGER, "nmn_month" INTEGER, "nmn_name" TEXT, "nmn_short_name" TEXT, "nmn_ordering" INTEGER, "nmn_days_in_month" INTEGER, "nqt_id" INTEGER, "nqt_quarter" INTEGER, "nqt_name" TEXT, "nqt_short_name" TEXT, "nqt_ordering" INTEGER, "nqt_days_in_quarter" INTEGER, "nyr_id" INTEGER, "nyr_year" INTEGER, "nyr_name" TEXT, "nyr_days_in_year" INTEGER, "fwk_id" INTEGER, "fwk_week" INTEGER, "fwk_name" TEXT, "fwk_full_name" TEXT, "fwk_ordering" INTEGER, "fmn_id" INTEGER, "fmn_month" INTEGER, "fmn_name" TEXT, "fmn_short_name" TEXT, "fmn_full_name" TEXT, "fmn_ordering" INTEGER, "fqt_id" INTEGER, "fqt_quarter" INTEGER, "fqt_name" TEXT, "fqt_short_name" TEXT, "fqt_full_name" TEXT, "fqt_ordering" INTEGER, "fyr_id" INTEGER, "fyr_year" INTEGER, "fyr_name" TEXT, "fyr_short_name" TEXT, "fyr_full_name" TEXT, "fyr_days_in_year" INTEGER, "iso_year" INTEGER, "iso_week" INTEGER, "source_id" INTEGER, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT);
CREATE TABLE IF NOT EXISTS "customer" ("customer_key" INTEGER PRIMARY KEY, "id" INTEGER, "city" TEXT, "credit" DECIMAL TEXT(20,2), "phone" TEXT, "durable_key" INTEGER, "source_id" INTEGER, "valid_from" TIMESTAMP TEXT, "valid_to" TIMESTAMP TEXT, "is_current" TEXT, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT, "note" TEXT);
INSERT INTO customer VALUES(-99,NULL,'N/A',NULL,'N/A',-99,-99,'1900-01-01 00:00:00','9999-12-31 00:00:00','Y',0,'2027-01-04 18:49:20.102589','N/A');
INSERT INTO customer VALUES(0,NULL,'***',NULL,'***',0,0,'1900-01-01 00:00:00','9999-12-31 00:00:00','Y',0,'2027-01-04 18:49:20.102589','***');
INSERT INTO customer VALUES(1,1,'Oslo','10.50','11',1,1,'2023-12-31 23:00:00','2024-01-03 23:00:00','N',4,'2027-01-04 18:49:20.336408',NULL);
INSERT INTO customer VALUES(2,2,'Rome','20.00','23',2,1,'2023-12-31 23:00:00','9999-12-31 00:00:00','Y',4,'2027-01-04 18:49:20.336408',NULL);
INSERT INTO customer VALUES(3,3,'Riga','30.00','33',3,1,'2023-12-31 23:00:00','9999-12-31 00:00:00','Y',3,'2027-01-04 18:49:20.211011',NULL);
INSERT INTO customer VALUES(5,1,'Bern','10.50','11',1,1,'2024-01-03 23:00:00','9999-12-31 00:00:00','Y',4,'2027-01-04 18:49:20.336408','moved');
CREATE TABLE IF NOT EXISTS "sk_2_undo" ("#undo_run" INTEGER, "customer_key" INTEGER, "id" INTEGER, "city" TEXT, "credit" DECIMAL TEXT(20,2), "phone" TEXT, "durable_key" INTEGER, "source_id" INTEGER, "valid_from" TIMESTAMP TEXT, "valid_to" TIMESTAMP TEXT, "is_current" TEXT, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT, "note" TEXT);
INSERT INTO sk_2_undo VALUES(4,1,1,'Oslo','10.50','11',1,1,'2023-12-31 23:00:00','9999-12-31 00:00:00','Y',3,'2027-01-04 18:49:20.211011',NULL);
INSERT INTO sk_2_undo VALUES(4,2,2,'Rome','20.00','22',2,1,'2023-12-31 23:00:00','9999-12-31 00:00:00','Y',3,'2027-01-04 18:49:20.211011',NULL);
CREATE TABLE IF NOT EXISTS "sk_2_pins" ("#id" INTEGER PRIMARY KEY, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#kind" INTEGER, "#known" TEXT, "id" INTEGER, "phone" TEXT);
INSERT INTO sk_2_pins VALUES(1,1,'2023-12-31 23:00:00',0,'1',2,'22');
INSERT INTO sk_2_pins VALUES(2,1,'2024-01-03 23:00:00',0,'1',2,'23');
INSERT INTO sk_2_pins VALUES(3,1,'2024-01-03 23:00:00',2,NULL,3,NULL);
CREATE TABLE IF NOT EXISTS "sk_2_pins_undo" ("#undo_run" INTEGER, "#id" INTEGER, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#kind" INTEGER, "#known" TEXT, "id" INTEGER, "phone" TEXT);
CREATE TABLE IF NOT EXISTS "sk_2_rejects" ("#id" INTEGER PRIMARY KEY, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#digest" INTEGER, "#status" INTEGER, "#run" INTEGER, "#part" INTEGER, "#line" INTEGER, "#reason" TEXT, "#field" INTEGER, "#row" BLOB, "#outranked" INTEGER, "id" INTEGER);
INSERT INTO sk_2_rejects VALUES(1,1,'2024-01-03 23:00:00',-3337878671433850268,0,4,0,4,'credit decimal(20,2): "lots" is not a number',2,X'04331052696761106c6f747308333300',0,3);
CREATE TABLE IF NOT EXISTS "sk_2_rejects_undo" ("#undo_run" INTEGER, "#id" INTEGER, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#digest" INTEGER, "#status" INTEGER, "#run" INTEGER, "#part" INTEGER, "#line" INTEGER, "#reason" TEXT, "#field" INTEGER, "#row" BLOB, "#outranked" INTEGER, "id" INTEGER);
CREATE TABLE IF NOT EXISTS "sales" ("sales_key" INTEGER PRIMARY KEY, "n" INTEGER, "id" INTEGER, "at" TIMESTAMP TEXT, "customer_key" INTEGER, "day_id" INTEGER, "source_id" INTEGER, "valid_from" TIMESTAMP TEXT, "valid_to" TIMESTAMP TEXT, "is_current" TEXT, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT);
INSERT INTO sales VALUES(1,1,1,'2024-01-01 23:00:00',1,20240102,1,'2024-01-01 23:00:00','9999-12-31 00:00:00','Y',2,'2027-01-04 18:49:20.149031');
INSERT INTO sales VALUES(2,2,1,'2024-01-04 23:00:00',5,20240105,1,'2024-01-04 23:00:00','9999-12-31 00:00:00','Y',2,'2027-01-04 18:49:20.149031');
INSERT INTO sales VALUES(3,3,9,'2024-01-04 23:00:00',-99,20240105,1,'2024-01-04 23:00:00','9999-12-31 00:00:00','Y',2,'2027-01-04 18:49:20.149031');
INSERT INTO sales VALUES(4,4,4,'2024-01-01 23:00:00',-99,20240102,1,'2024-01-01 23:00:00','9999-12-31 00:00:00','Y',2,'2027-01-04 18:49:20.149031');
CREATE TABLE IF NOT EXISTS "sk_3_undo" ("#undo_run" INTEGER, "sales_key" INTEGER, "n" INTEGER, "id" INTEGER, "at" TIMESTAMP TEXT, "customer_key" INTEGER, "day_id" INTEGER, "source_id" INTEGER, "valid_from" TIMESTAMP TEXT, "valid_to" TIMESTAMP TEXT, "is_current" TEXT, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT);
CREATE TABLE IF NOT EXISTS "sk_3_pins" ("#id" INTEGER PRIMARY KEY, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#kind" INTEGER, "#known" TEXT, "n" INTEGER, "at" TIMESTAMP TEXT);
CREATE TABLE IF NOT EXISTS "sk_3_pins_undo" ("#undo_run" INTEGER, "#id" INTEGER, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#kind" INTEGER, "#known" TEXT, "n" INTEGER, "at" TIMESTAMP TEXT);
CREATE TABLE IF NOT EXISTS "sk_3_rejects" ("#id" INTEGER PRIMARY KEY, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#digest" INTEGER, "#status" INTEGER, "#run" INTEGER, "#part" INTEGER, "#line" INTEGER, "#reason" TEXT, "#field" INTEGER, "#row" BLOB, "#outranked" INTEGER, "n" INTEGER);
CREATE TABLE IF NOT EXISTS "sk_3_rejects_undo" ("#undo_run" INTEGER, "#id" INTEGER, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#digest" INTEGER, "#status" INTEGER, "#run" INTEGER, "#part" INTEGER, "#line" INTEGER, "#reason" TEXT, "#field" INTEGER, "#row" BLOB, "#outranked" INTEGER, "n" INTEGER);
CREATE TABLE IF NOT EXISTS "buyer" ("buyer_key" INTEGER PRIMARY KEY, "id" INTEGER, "durable_key" INTEGER, "source_id" INTEGER, "valid_from" TIMESTAMP TEXT, "valid_to" TIMESTAMP TEXT, "is_current" TEXT, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT);
INSERT INTO buyer VALUES(-99,NULL,-99,-99,'1900-01-01 00:00:00','9999-12-31 00:00:00','Y',0,'2027-01-04 18:49:20.103330');
INSERT INTO buyer VALUES(0,NULL,0,0,'1900-01-01 00:00:00','9999-12-31 00:00:00','Y',0,'2027-01-04 18:49:20.103330');
INSERT INTO buyer VALUES(1,1,1,1,'2024-01-01 23:00:00','9999-12-31 00:00:00','Y',5,'2027-01-04 18:49:20.358428');
INSERT INTO buyer VALUES(2,4,2,1,'2024-01-01 23:00:00','9999-12-31 00:00:00','Y',5,'2027-01-04 18:49:20.358428');
INSERT INTO buyer VALUES(3,9,3,1,'2024-01-04 23:00:00','9999-12-31 00:00:00','Y',5,'2027-01-04 18:49:20.358428');
CREATE TABLE IF NOT EXISTS "sk_4_undo" ("#undo_run" INTEGER, "buyer_key" INTEGER, "id" INTEGER, "durable_key" INTEGER, "source_id" INTEGER, "valid_from" TIMESTAMP TEXT, "valid_to" TIMESTAMP TEXT, "is_current" TEXT, "run_no" INTEGER, "updated_at" TIMESTAMP TEXT);
CREATE TABLE IF NOT EXISTS "sk_4_pins" ("#id" INTEGER PRIMARY KEY, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#kind" INTEGER, "#known" TEXT, "id" INTEGER);
INSERT INTO sk_4_pins VALUES(1,1,'2024-01-04 23:00:00',0,NULL,1);
CREATE TABLE IF NOT EXISTS "sk_4_pins_undo" ("#undo_run" INTEGER, "#id" INTEGER, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#kind" INTEGER, "#known" TEXT, "id" INTEGER);
CREATE TABLE IF NOT EXISTS "sk_4_rejects" ("#id" INTEGER PRIMARY KEY, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#digest" INTEGER, "#status" INTEGER, "#run" INTEGER, "#part" INTEGER, "#line" INTEGER, "#reason" TEXT, "#field" INTEGER, "#row" BLOB, "#outranked" INTEGER, "id" INTEGER);
CREATE TABLE IF NOT EXISTS "sk_4_rejects_undo" ("#undo_run" INTEGER, "#id" INTEGER, "#source" INTEGER, "#at" TIMESTAMP TEXT, "#digest" INTEGER, "#status" INTEGER, "#run" INTEGER, "#part" INTEGER, "#line" INTEGER, "#reason" TEXT, "#field" INTEGER, "#row" BLOB, "#outranked" INTEGER, "id" INTEGER);
CREATE TABLE IF NOT EXISTS "stg_5" ("sales_key" TEXT, "n" TEXT, "id" TEXT, "at" TEXT, "customer_key" TEXT, "day_id" TEXT, "source_id" TEXT, "valid_from" TEXT, "valid_to" TEXT, "is_current" TEXT, "run_no" TEXT, "updated_at" TEXT, "sk_line" INTEGER, "sk_member" TEXT);
INSERT INTO stg_5 VALUES('1','1','1','2024-01-01 23:00:00Z','1','20240102','1','2024-01-01 23:00:00Z','9999-12-31 00:00:00Z','Y','2','2027-01-04 18:49:20.149031Z',1,'2814906fba602f8ffdc4d37c65200cd0');
INSERT INTO stg_5 VALUES('4','4','4','2024-01-01 23:00:00Z','-99','20240102','1','2024-01-01 23:00:00Z','9999-12-31 00:00:00Z','Y','2','2027-01-04 18:49:20.149031Z',4,'a1eb4a8c8a24022ffe87825f1bdc84d9');
INSERT INTO stg_5 VALUES('2','2','1','2024-01-04 23:00:00Z','5','20240105','1','2024-01-04 23:00:00Z','9999-12-31 00:00:00Z','Y','2','2027-01-04 18:49:20.149031Z',2,'2814906fba602f8ffdc4d37c65200cd0');
INSERT INTO stg_5 VALUES('3','3','9','2024-01-04 23:00:00Z','-99','20240105','1','2024-01-04 23:00:00Z','9999-12-31 00:00:00Z','Y','2','2027-01-04 18:49:20.149031Z',3,'6e24b152e1b074b8266e19a19ea43b18');
CREATE INDEX sk_running ON mapping_histories (run_no) WHERE status = 'running';
CREATE INDEX sk_runs_by_entity ON sk_runs (entity_id, undoable, run_no);
CREATE INDEX sk_runs_by_job ON sk_runs (job, run_no);
CREATE INDEX sk_job_runs_by_job ON sk_job_runs (job, run_no);
CREATE INDEX sk_1_undo_by_run ON "sk_1_undo" ("#undo_run");
CREATE UNIQUE INDEX sk_1_by_key ON "day" ("day_date", "source_id");
CREATE INDEX sk_2_undo_by_run ON "sk_2_undo" ("#undo_run");
CREATE INDEX sk_2_pins_undo_by_run ON "sk_2_pins_undo" ("#undo_run");
CREATE INDEX sk_2_rejects_undo_by_run ON "sk_2_rejects_undo" ("#undo_run");
CREATE UNIQUE INDEX sk_2_by_key ON "customer" ("id", "source_id", "valid_from");
CREATE INDEX sk_2_pins_by_key ON "sk_2_pins" ("id", "#source");
CREATE INDEX sk_2_rejects_by_key ON "sk_2_rejects" ("id", "#source");
CREATE INDEX sk_2_rejects_open ON "sk_2_rejects" ("#id") WHERE "#status" = 0;
CREATE INDEX sk_3_undo_by_run ON "sk_3_undo" ("#undo_run");
CREATE INDEX sk_3_pins_undo_by_run ON "sk_3_pins_undo" ("#undo_run");
CREATE INDEX sk_3_rejects_undo_by_run ON "sk_3_rejects_undo" ("#undo_run");
CREATE UNIQUE INDEX sk_3_by_key ON "sales" ("n", "source_id", "valid_from");
CREATE INDEX sk_3_pins_by_key ON "sk_3_pins" ("n", "#source");
CREATE INDEX sk_3_rejects_by_key ON "sk_3_rejects" ("n", "#source");
CREATE INDEX sk_3_rejects_open ON "sk_3_rejects" ("#id") WHERE "#status" = 0;
CREATE INDEX sk_3_waiting_0 ON "sales" ("id") WHERE "customer_key" = -99;
CREATE INDEX sk_3_waiting_1 ON "sales" ("at") WHERE "day_id" = -99;
CREATE INDEX sk_4_undo_by_run ON "sk_4_undo" ("#undo_run");
CREATE INDEX sk_4_pins_undo_by_run ON "sk_4_pins_undo" ("#undo_run");
CREATE INDEX sk_4_rejects_undo_by_run ON "sk_4_rejects_undo" ("#undo_run");
CREATE UNIQUE INDEX sk_4_by_key ON "buyer" ("id", "source_id", "valid_from");
CREATE INDEX sk_4_pins_by_key ON "sk_4_pins" ("id", "#source");
CREATE INDEX sk_4_rejects_by_key ON "sk_4_rejects" ("id", "#source");
CREATE INDEX sk_4_rejects_open ON "sk_4_rejects" ("#id") WHERE "#status" = 0;
CREATE VIEW "day_current" AS SELECT "day_id", "day_date", "day_start_date", "day_end_date", "day_julian_date", "day_name", "day_short_name", "day_weekday", "day_last_day_in_month", "day_last_day_in_quarter", "day_holiday", "nwk_id", "nwk_week", "nwk_name", "nwk_ordering", "nmn_id", "nmn_month", "nmn_name", "nmn_short_name", "nmn_ordering", "nmn_days_in_month", "nqt_id", "nqt_quarter", "nqt_name", "nqt_short_name", "nqt_ordering", "nqt_days_in_quarter", "nyr_id", "nyr_year", "nyr_name", "nyr_days_in_year", "fwk_id", "fwk_week", "fwk_name", "fwk_full_name", "fwk_ordering", "fmn_id", "fmn_month", "fmn_name", "fmn_short_name", "fmn_full_name", "fmn_ordering", "fqt_id", "fqt_quarter", "fqt_name", "fqt_short_name", "fqt_full_name", "fqt_ordering", "fyr_id", "fyr_year", "fyr_name", "fyr_short_name", "fyr_full_name", "fyr_days_in_year", "iso_year", "iso_week", "source_id", "run_no", "updated_at" FROM "day" WHERE "day_id" NOT IN (0, -99);
CREATE VIEW "sales_current" AS SELECT "sales_key", "n", "id", "at", "customer_key", "day_id", "source_id", "valid_from", "valid_to", "is_current", "run_no", "updated_at" FROM "sales" WHERE "sales_key" NOT IN (0, -99) AND "is_current" = 'Y';
CREATE VIEW "buyer_current" AS SELECT "buyer_key", "id", "durable_key", "source_id", "valid_from", "valid_to", "is_current", "run_no", "updated_at" FROM "buyer" WHERE "buyer_key" NOT IN (0, -99) AND "is_current" = 'Y';
CREATE VIEW "buyer_members" AS SELECT "id", "source_id", "durable_key" FROM (SELECT "id" AS "id", "source_id" AS "source_id", "durable_key" AS "durable_key", row_number() OVER (PARTITION BY "id", "source_id" ORDER BY "valid_from" DESC) AS "#age" FROM "buyer" WHERE "buyer_key" NOT IN (0, -99)) v WHERE "#age" = 1;
CREATE VIEW "customer_current" AS SELECT "customer_key", "id", "city", "credit", "phone", "durable_key", "source_id", "valid_from", "valid_to", "is_current", "run_no", "updated_at", "note" FROM "customer" WHERE "customer_key" NOT IN (0, -99) AND "is_current" = 'Y';
CREATE VIEW "customer_members" AS SELECT "id", "source_id", "durable_key" FROM (SELECT "id" AS "id", "source_id" AS "source_id", "durable_key" AS "durable_key", row_number() OVER (PARTITION BY "id", "source_id" ORDER BY "valid_from" DESC) AS "#age" FROM "customer" WHERE "customer_key" NOT IN (0, -99)) v WHERE "#age" = 1;
CREATE TRIGGER sk_2_roll_update AFTER UPDATE ON "customer" BEGIN DELETE FROM sk_rolls WHERE entity_id = 2; END;
CREATE TRIGGER sk_2_roll_delete AFTER DELETE ON "customer" BEGIN DELETE FROM sk_rolls WHERE entity_id = 2; END;
