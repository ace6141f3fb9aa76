set -e
export STARKEEP_DB=warehouse.db
sqlite3 meters.db "
    create table placements (meter_id, site, placed_at);
    insert into placements values ('M1', 'Bakery', '2023-06-01'), ('M1', 'Dairy', '2024-01-02');
    create table recordings (meter_id, read_on, kwh, recorded_at);
    create index by_time on recordings (recorded_at);
    insert into recordings values
        ('M1', '2024-01-01', 41.5, '2024-01-01 23:00'),
        ('M1', '2024-01-01', 41.5, '2024-01-02 08:00'),  -- the same again
        ('M1', '2024-01-01', 14.5, '2024-01-03 09:00');  -- a correction"
starkeep apply model.yml >&2
starkeep run >&2

# This one commits after a newer row has been loaded. The look-back catches it.
sqlite3 meters.db "insert into recordings values ('M1', '2024-01-02', 38.2, '2024-01-03 07:30')"
starkeep run load_readings >&2

sqlite3 -header warehouse.db "
    select read_on, kwh, site, r.valid_from as recorded, r.is_current
    from reading r join meter using (meter_key) order by 1, 4"
