set -e
export STARKEEP_DB=warehouse.db
starkeep apply model.yml >&2
starkeep run set_up

# A longer span adds days, and changes none.
sed 's/years: 2,/years: 3,/' model.yml >longer.yml
starkeep apply longer.yml >&2
starkeep run set_up
