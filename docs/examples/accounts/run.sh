set -e
export STARKEEP_DB=warehouse.db
for instance in east west; do
    sqlite3 $instance.db "
        create table acct_name (acct_id, name, effdt, enddt, jrn_flag, jrn_slicing_ts);
        create table acct_plan (acct_id, plan, effdt, enddt, jrn_flag, jrn_slicing_ts);
        create index name_by_acct on acct_name (acct_id);
        create index plan_by_acct on acct_plan (acct_id);
        insert into acct_name values
            (1, 'Mill $instance',  '2024-01-01', '2024-03-01', 'U', '2024-03-01'),
            (1, 'Works $instance', '2024-03-01', '4000-01-01', 'I', '2024-03-01'),
            (2, 'Quay $instance',  '2024-01-15', '4000-01-01', 'I', '2024-01-15');
        insert into acct_plan values
            (1, 'basic', '2024-01-01', '2024-02-01', 'U', '2024-02-01'),
            (1, 'gold',  '2024-02-01', '4000-01-01', 'I', '2024-02-01'),
            (2, 'basic', '2024-01-15', '4000-01-01', 'I', '2024-01-15');"
done
starkeep apply model.yml >&2
starkeep run >&2

# In April the west takes account 1's upgrade back, and deletes account 2.
sqlite3 west.db "
    update acct_plan set jrn_flag = 'D', jrn_slicing_ts = '2024-04-10' where plan = 'gold';
    update acct_plan set enddt = '4000-01-01', jrn_slicing_ts = '2024-04-10'
        where acct_id = 1 and plan = 'basic';
    update acct_name set jrn_flag = 'D', jrn_slicing_ts = '2024-04-20' where acct_id = 2;"
starkeep run >&2
starkeep check --source >&2

sqlite3 -header warehouse.db "
    select source_id, acct_id, name, plan, date(valid_from) as starts, date(valid_to) as ends
    from account where account_key > 0 order by 1, 2, 5"
