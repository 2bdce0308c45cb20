-- What DdlWatch installs. It runs inside the application's DDL with a superuser's rights, so it
-- reads only the catalog, and calls no function that a user could have written.

-- Published, so that each description is in the log where it holds. Only superusers can write it.
--   table    told: the latest change to it, with its facts before and after
--   joined   told: that the extract has captured it, and why
--   rewrite  told: the server's reason, or -1 if the statement may have said USING
--   late     a change that could not be described in its own statement
--   aside    unpublished while a statement runs that may make it unlogged
--   left     no longer captured, since it was detached
--   wanted   told: the patterns of the tables to capture
create table $ledger (
  kind text, id oid, turn bigint default 0, parent oid, uses oid[], told text,
  primary key (kind, id, turn));
create index on $ledger (parent);
alter table $ledger enable row level security;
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
  for grantee in
    select distinct case a.grantee when 0 then 'public' else a.grantee::regrole::text end
    from pg_class, aclexplode(relacl) a where oid = '$ledger'::regclass and a.grantee <> relowner
  loop
    execute format('revoke all on $ledger from %s', grantee);
  end loop;
end $$;

create function $ledger_lineage(subject oid) returns jsonb language plpgsql as $$
begin
  return (
    with recursive up (id, depth) as (
      select subject, 0
      union all
      select inhparent, depth + 1 from up join pg_class c on c.oid = id and relispartition
      join pg_inherits on inhrelid = id)
    select jsonb_agg(jsonb_build_object('schema', nspname, 'name', relname) order by depth)
    from up join pg_class c on c.oid = id join pg_namespace n on n.oid = relnamespace);
end $$;

create function $ledger_wants(subject oid) returns boolean language plpgsql as $$
declare
  lineage jsonb := $ledger_lineage(subject);
begin
  return lineage #>> '{0,schema}' !~ '^(pg_|information_schema$|strait$)' and coalesce((
    select bool_and((pattern ->> 'includes')::boolean)
    from $ledger, jsonb_array_elements(told::jsonb) pattern, jsonb_array_elements(lineage) name
    where kind = 'wanted' and case when lower(name ->> 'name' collate "C") like pattern ->> 'like'
      then name ->> 'schema' ~ (pattern ->> 'schema') and name ->> 'name' ~ (pattern ->> 'name') end),
    false);
end $$;

create function $ledger_has(subject oid) returns boolean language plpgsql as $$
begin
  return exists (select from pg_publication_rel r join pg_publication p on p.oid = prpubid
                 where prrelid = subject and pubname = $name);
end $$;

-- Whether a schema is as ADD SCHEMATRANDATA leaves it. Tables with no key say nothing of that.
create function $ledger_whole(subject oid) returns boolean language plpgsql as $$
begin
  if exists (select from pg_class where relnamespace = subject and relkind = 'r'
               and relreplident <> 'f' and $ledger_has(oid)) then
    return false;
  end if;
  return exists (select from pg_class c join pg_index on indrelid = c.oid and indisprimary and indimmediate
                 where relnamespace = subject and relreplident = 'f' and $ledger_has(c.oid));
end $$;

-- A domain comes down to the type that it is made from.
create function $ledger_base(inout id oid, inout modifier integer) language plpgsql as $$
declare
  domain record;
begin
  loop
    select typbasetype, typtypmod into domain from pg_type where oid = id and typbasetype <> 0;
    exit when not found;
    id := domain.typbasetype;
    modifier := case modifier when -1 then domain.typtypmod else modifier end;
  end loop;
end $$;

create function $ledger_facts(subject oid) returns jsonb language plpgsql
set timezone = 'UTC' set datestyle = 'ISO, YMD' set intervalstyle = 'postgres'
set extra_float_digits = 3 set bytea_output = 'hex' set lc_monetary = 'C'
set standard_conforming_strings = on set quote_all_identifiers = off as $$
declare
  -- Only a table with rows of its own knows what value an added column gave them.
  leaf oid := (select id from $ledger_family(subject) id join pg_class on oid = id
               where relkind = 'r' order by id <> subject limit 1);
begin
  return (
    select jsonb_build_object(
      'id', c.oid::int8, 'lineage', $ledger_lineage(c.oid), 'wanted', $ledger_wants(c.oid),
      'parent', (select inhparent::int8 from pg_inherits where inhrelid = c.oid and relispartition),
      'bound', pg_get_expr(relpartbound, 0),
      'inherited', (
        select coalesce(jsonb_agg(jsonb_build_object(
          'id', inhparent::int8, 'name', $ledger_lineage(inhparent) -> 0) order by inhseqno), '[]')
        from pg_inherits where inhrelid = c.oid and not c.relispartition),
      'partitioning', (
        select jsonb_build_object('strategy', partstrat::text, 'columns', partattrs::int2[])
        from pg_partitioned_table where partrelid = c.oid),
      'columns', (
        select coalesce(jsonb_agg(jsonb_build_object(
          'number', attnum, 'name', attname, 'declared', atttypid::int8, 'typeId', t.oid::int4,
          'modifier', base.modifier, 'typeName', format_type(t.oid, -1), 'isEnum', t.typtype = 'e',
          'generated', attgenerated <> '', 'notNull', attnotnull,
          'identifying', relreplident = 'f' or exists (
            select from pg_index where indrelid = c.oid and attnum = any (indkey) and indimmediate
              and case relreplident when 'd' then indisprimary else indisreplident end),
          'expression', (select pg_get_expr(adbin, adrelid) from pg_attrdef
                         where adrelid = c.oid and adnum = attnum and attgenerated = ''),
          'formula', (select pg_get_expr(adbin, adrelid) from pg_attrdef
                      where adrelid = c.oid and adnum = attnum and attgenerated <> ''),
          'collated', attcollation <> t.typcollation,
          'missing', (select array_to_string(m.attmissingval, '') from pg_attribute m
                      where m.attrelid = leaf and m.attname = a.attname and m.atthasmissing),
          'checks', (
            select coalesce(jsonb_agg(jsonb_build_object('id', k.oid::int8, 'text', conname)
                                      order by k.oid), '[]')
            from pg_constraint k where contypid = atttypid and contype = 'c'),
          'composed', (
            select jsonb_build_object(
              'id', e.typrelid::int8,
              'type', jsonb_build_object('schema', nspname, 'name', e.typname),
              'attributes', (
                select coalesce(jsonb_agg(jsonb_build_object(
                  'number', f.attnum, 'name', f.attname, 'typeId', its.id::int4,
                  'modifier', its.modifier, 'typeName', format_type(its.id, -1))
                  order by f.attnum), '[]')
                from pg_attribute f cross join $ledger_base(f.atttypid, f.atttypmod) its
                where f.attrelid = e.typrelid and f.attnum > 0 and not f.attisdropped))
            from pg_type e join pg_namespace n on n.oid = e.typnamespace
            where e.oid in (t.oid, t.typelem) and e.typtype = 'c'),
          'labelled', (
            select jsonb_build_object(
              'id', e.oid::int8, 'type', jsonb_build_object('schema', nspname, 'name', e.typname),
              'labels', (
                select coalesce(jsonb_agg(jsonb_build_object('id', l.oid::int8, 'text', enumlabel)
                                          order by enumsortorder), '[]')
                from pg_enum l where enumtypid = e.oid))
            from pg_type e join pg_namespace n on n.oid = e.typnamespace
            where e.oid in (t.oid, t.typelem) and e.typtype = 'e')) order by attnum), '[]')
        from pg_attribute a cross join $ledger_base(atttypid, atttypmod) base
        join pg_type t on t.oid = base.id
        where attrelid = c.oid and attnum > 0 and not attisdropped),
      'checks', (
        select coalesce(jsonb_agg(jsonb_build_object('id', k.oid::int8, 'text', conname)
                                  order by k.oid), '[]')
        from pg_constraint k where conrelid = c.oid and contype = 'c'),
      'indexes', (
        select coalesce(jsonb_agg(jsonb_build_object(
          'id', x.oid::int8, 'name', x.relname, 'primary', indisprimary, 'unique', indisunique,
          'deferrable', not indimmediate, 'inherited', x.relispartition,
          'method', (select amname from pg_am where oid = x.relam),
          'columns', (indkey::int2[])[0:indnkeyatts - 1], 'options', indoption::int2[],
          'plain', indexprs is null and indpred is null and not indisexclusion and indimmediate
            and to_jsonb(i) ->> 'indnullsnotdistinct' is distinct from 'true'
            and not exists (select from pg_opclass where oid = any (indclass) and not opcdefault))
          order by x.oid), '[]')
        from pg_index i join pg_class x on x.oid = indexrelid
        where indrelid = c.oid and indisvalid))
    from pg_class c where c.oid = subject);
end $$;

create function $ledger_family(subject oid) returns setof oid language plpgsql as $$
begin
  return query
    with recursive down (id) as (
      select subject union select inhrelid from down join pg_inherits on inhparent = id)
    table down;
end $$;

-- Tells how a table, and then those below it, differ from what was last told. It gives up on a
-- lock before the server would look for a deadlock, of which the application could be the victim.
create function $ledger_tell(subject oid, quietly boolean) returns void language plpgsql
set lock_timeout = '500ms' as $$
declare
  it record;
  was jsonb;
  facts jsonb;
  rewrites integer;
  followed boolean;
  changed boolean := true;
  has_rows boolean;
  below oid;
begin
  select told::jsonb -> 'now' into was from $ledger where kind = 'table' and id = subject for update;
  select relkind, relpersistence, relreplident, relnamespace, $identity has_identity, exists (
           select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid
             and deptype = 'e') of_extension
  into it from pg_class c where oid = subject;
  if not found then
    update $ledger set told = jsonb_build_object(
      'was', was, 'parentStays', exists (select from pg_class where oid = parent))::text
    where kind = 'table' and id = subject;
    delete from $ledger where kind in ('table', 'rewrite', 'aside', 'left') and id = subject;
    return;
  end if;

  followed := case it.relkind when 'p' then was is not null or $ledger_wants(subject)
                              else $ledger_has(subject) end;
  if it.relkind = 'r' and not followed and not quietly and it.relpersistence = 'p' then
    delete from $ledger where kind = 'aside' and id = subject and turn = txid_current();
    followed := found;
    if not followed and not it.of_extension and $ledger_wants(subject) then
      if not it.has_identity or (it.relreplident = 'd' and $ledger_whole(it.relnamespace)) then
        -- This statement's own event captures the table.
        execute format('alter table only %s replica identity full', subject::regclass);
        return;
      end if;
      followed := true;
      was := null;
      delete from $ledger where kind = 'left' and id = subject;
    end if;
    if followed then
      execute format('alter publication %I add table only %s', $name, subject::regclass);
    end if;
  end if;

  if followed then
    facts := $ledger_facts(subject);
    select bit_or(told::integer) into rewrites from $ledger
    where kind = 'rewrite' and id = any (array(select $ledger_family(subject)));
    changed := facts is distinct from was or rewrites is not null;
    -- Unless this transaction holds the table, another may be writing its first row.
    has_rows := not quietly and (was is null or rewrites is not null) and exists (
      select from pg_class where oid = any (array(select $ledger_family(subject)))
        and relkind = 'r' and (age(xmin) > 0 or pg_relation_size(oid) > 0));
    if changed then
      insert into $ledger values ('table', subject, 0, (facts ->> 'parent')::oid,
        array(select (id #>> '{}')::oid from (
          select jsonb_path_query(facts, '$.indexes[*].id') union
          select to_jsonb(typrelid::int8) from pg_class c join pg_type t on t.oid = reloftype
          where c.oid = subject union
          select jsonb_path_query(facts, '$.columns[*] ? (@.declared > 16383).declared') union
          select jsonb_path_query(facts, '$.columns[*].composed.id') union
          select jsonb_path_query(facts, '$.columns[*].labelled.id')) used (id)),
        jsonb_build_object('was', case when quietly then facts else was end, 'now', facts,
                           'rewrites', coalesce(rewrites, 0), 'hasRows', has_rows)::text)
      on conflict (kind, id, turn) do update
      set parent = excluded.parent, uses = excluded.uses, told = excluded.told;
    end if;
    if not quietly and not (facts -> 'wanted')::boolean and (was -> 'wanted')::boolean
        and jsonb_array_length(facts -> 'lineage') < jsonb_array_length(was -> 'lineage') then
      if it.relkind = 'r' then
        execute format('alter publication %I drop table only %s', $name, subject::regclass);
      end if;
      update $ledger set kind = 'left', told = null where kind = 'table' and id = subject;
    end if;
  end if;
  delete from $ledger where kind in ('rewrite', 'aside') and id = subject;

  if not quietly then
    for below in
      select oid from pg_class where (changed or age(xmin) <= 0) and relkind in ('r', 'p')
        and oid = any (array(select inhrelid from pg_inherits where inhparent = subject union
                             select id from $ledger where parent = subject and kind = 'table'))
      order by oid
    loop
      perform $ledger_tell(below, false);
    end loop;
  end if;
end $$;

create function $ledger() returns event_trigger language plpgsql security definer
set search_path = pg_catalog, pg_temp set jit = off set client_min_messages = warning as $$
declare
  touched oid[];
  subject oid;
  stack text;
begin
  get diagnostics stack = pg_context;
  if tg_event = 'ddl_command_start' then
    -- The server refuses SET UNLOGGED on a published table, before any event names it.
    stack := lower(current_query() || stack);
    if stack ~ 'set\s+unlogged' then
      for subject in
        select c.oid from $ledger join pg_class c on c.oid = id
        where kind = 'table' and strpos(stack, lower(replace(relname, '"', '""') collate "default")) > 0
          and pg_has_role(session_user, relowner, 'member') and $ledger_has(c.oid)
      loop
        execute format('alter publication %I drop table only %s', $name, subject::regclass);
        insert into $ledger (kind, id, turn) values ('aside', subject, txid_current());
      end loop;
    end if;
    return;
  elsif tg_event = 'table_rewrite' then
    -- Only a statement's text shows a USING, and only that of a client's own is known.
    insert into $ledger (kind, id, turn, told)
    select 'rewrite', oid, txid_current(), case
      when pg_event_trigger_table_rewrite_reason() & 4 <> 0
        and (strpos(stack, E'\n') > 0 or current_query() ~* '\musing\M') then -1
      else pg_event_trigger_table_rewrite_reason() end
    from pg_class where oid = pg_event_trigger_table_rewrite_oid() and relkind = 'r'
      and relpersistence = 'p'
    on conflict do nothing;
    return;
  elsif tg_event = 'sql_drop' then
    touched := array(select objid from pg_event_trigger_dropped_objects()
                     where classid = 'pg_class'::regclass and not is_temporary);
    touched := array(select id from $ledger where cardinality(touched) > 0 and kind = 'table'
                       and (id = any (touched) or uses && touched) order by parent nulls first, id);
  else
    touched := array(
      with command as (select * from pg_event_trigger_ddl_commands())
      select c.oid from pg_class c where relkind in ('r', 'p') and relpersistence <> 't'
        and c.oid = any (array(
          select objid from command where classid = 'pg_class'::regclass
          union select indrelid from command join pg_index on indexrelid = objid
          union select conrelid from command join pg_constraint k on k.oid = objid
          union select t.oid from command join pg_class t on relnamespace = objid
                where command_tag = 'ALTER SCHEMA'
          union select id from command join $ledger on objid = any (uses)
                where classid = 'pg_type'::regclass or command_tag = 'ALTER TYPE'
          union select id from $ledger where kind = 'aside' and tg_tag = 'ALTER TABLE'))
      order by jsonb_array_length($ledger_lineage(c.oid)), c.oid);
  end if;

  if cardinality(touched) > 0 then
    begin
      perform $ledger_tell(id, false) from unnest(touched) id;
    exception when others then
      raise log 'Strait will describe a change later: %', sqlerrm;
      insert into $ledger (kind, id, turn) select 'late', unnest(touched), txid_current()
      on conflict do nothing;
    end;
    -- Without this, the application's next UPDATE of a table that has lost its key would fail.
    for subject in
      select c.oid from pg_class c
      where c.oid = any (array(select $ledger_family(id) from unnest(touched) id))
        and not $identity and $ledger_has(c.oid)
    loop
      execute format('alter table only %s replica identity full', subject::regclass);
    end loop;
  end if;
exception when others then
  raise warning 'Strait could not follow this statement: %', sqlerrm;
end $$;

create event trigger $publication on ddl_command_end execute function $ledger();
create event trigger $publication_start on ddl_command_start when tag in ('ALTER TABLE')
execute function $ledger();
create event trigger $publication_drop on sql_drop execute function $ledger();
create event trigger $publication_rewrite on table_rewrite execute function $ledger();
alter event trigger $publication enable always;
alter event trigger $publication_start enable always;
alter event trigger $publication_drop enable always;
alter event trigger $publication_rewrite enable always;
