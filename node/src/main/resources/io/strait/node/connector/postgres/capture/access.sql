-- Who may use the ledger. It repeats what the catalog shows to every login, so backups may read it.
-- Row security, which 0.1.0 used, makes pg_dump fail; a trigger keeps pg_write_all_data out instead.
create or replace trigger owner_only before insert or update or delete or truncate on $ledger
execute function $ledger_guard();
alter table $ledger enable always trigger owner_only, disable row level security;
grant select on $ledger to pg_database_owner;
grant usage on schema strait to pg_database_owner;

-- A page for each row, by padding it: the server widens predicate locks on a page's rows to the
-- page, where they would make SERIALIZABLE DDL on different tables conflict.
alter table $ledger set (fillfactor = 10);
alter table $ledger alter uses type oid[] using array_fill(0::oid, '{128}'),
  alter uses set storage plain, alter uses set default array_fill(0::oid, '{128}');
