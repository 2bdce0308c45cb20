-- Makes the ledger of a capture, which watch.sql writes. Releases share this table, so its columns
-- stay as they are; see access.sql for uses.

-- Published, so that each description is in the log where it holds.
--   table    told: the latest change to it, with its facts before and after
--   joined   told: that the extract has captured it, and why
--   rewrite  told: the server's reason, or -1 if the statement may have said USING
--   late     a change that could not be described in its own statement
--   aside    unpublished while a statement runs that the server refuses on a published table
--   left     no longer captured, since it was detached
--   stored   told: the generated columns that it had until the place in the log that is the turn,
--            or until a statement of the transaction whose number is the parent
--   wanted   told: the patterns of the tables to capture, which are also the table's comment
create table $ledger (
  kind text, id oid, turn bigint default 0, parent oid, uses oid[], told text,
  primary key (kind, id, turn));
alter publication $publication add table $ledger;

do $$
declare
  grantee text;
  holder regrole := (select nspowner from pg_namespace where nspname = 'strait');
begin
  -- The schema's owner could put a table of its own, with triggers, in the ledger's place.
  if not (select rolsuper from pg_roles where oid = holder) then
    alter schema strait owner to current_user;
    execute format('grant usage, create on schema strait to %s', holder);
  end if;
  -- A default privilege to read is kept, since a backup may depend on it.
  for grantee in
    select distinct case a.grantee when 0 then 'public' else a.grantee::regrole::text end
    from pg_class, aclexplode(relacl) a where oid = '$ledger'::regclass and a.grantee <> relowner
  loop
    execute format(
      'revoke insert, update, delete, truncate, references, trigger on $ledger from %s', grantee);
  end loop;
end $$;
