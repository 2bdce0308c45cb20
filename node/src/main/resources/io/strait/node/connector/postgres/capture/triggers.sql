-- The event triggers of a capture, which call the function that watch.sql ends with.
create event trigger $publication on ddl_command_end execute function $ledger();
create event trigger $publication_start on ddl_command_start when tag in ('ALTER TABLE')
execute function $ledger();
create event trigger $publication_drop on sql_drop execute function $ledger();
create event trigger $publication_rewrite on table_rewrite execute function $ledger();
alter event trigger $publication enable always;
alter event trigger $publication_start enable always;
alter event trigger $publication_drop enable always;
alter event trigger $publication_rewrite enable always;
