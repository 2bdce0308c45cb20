-- What is set on an object besides its definition, where that is not the default. Each row has the
-- object, a column of it or NULL, the setting's name, its statement, and the statement that undoes it.
with relation as (
  select c.*, tableoid as catalog, oid::regclass as name from pg_class c
  where oid >= 16384 and relkind in ('r', 'p', 'm') and relpersistence <> 't'),
field as (
  select a.*, catalog, oid, relkind, format('ALTER TABLE ONLY %s ALTER COLUMN %I ', name, attname) as start
  from relation join pg_attribute a on attrelid = oid where attnum > 0 and not attisdropped)
select catalog::regclass::text as catalog, oid, attname, setting, statement, removal from (
  select catalog, oid, attname::text, 'type', $column_type,
         (select case when typtype = 'd' then format_type(typbasetype, typtypmod) when oid >= 16384 then 'text'
                      else format_type(atttypid, atttypmod) end from pg_type where oid = atttypid)
  from field a where relkind <> 'm'
  union all
  select catalog, oid, attname, 'formula', 'generated', null from field where attgenerated <> ''
  union all
  select catalog, oid, attname, 'NOT NULL', replace(start, 'TABLE ONLY ', 'TABLE ') || 'SET NOT NULL', start || 'DROP NOT NULL'
  from field a where $not_null
  union all
  select catalog, f.oid, attname, 'storage', start || 'SET STORAGE ' ||
         case attstorage when 'p' then 'PLAIN' when 'e' then 'EXTERNAL' when 'm' then 'MAIN' else 'EXTENDED' end, null
  from field f join pg_type t on t.oid = atttypid where attstorage <> typstorage
  union all
  select catalog, oid, attname, 'compression', start || 'SET COMPRESSION ' || case attcompression when 'p' then 'pglz' else 'lz4' end, null
  from field where attcompression in ('p', 'l')
  union all
  select catalog, oid, attname, 'statistics target', start || 'SET STATISTICS ' || attstattarget, start || 'SET STATISTICS -1'
  from field where attstattarget >= 0
  union all
  select catalog, oid, attname, 'estimate', start || 'SET (' || string_agg(option, ', ' order by option) || ')', null
  from field, unnest(attoptions) option where option ~ '^n_distinct' group by catalog, oid, attname, start
  union all
  select catalog, oid, null, 'option', format('ALTER TABLE %s SET (%s)', name, options), null
  from relation, lateral (select concat_ws(', ', $options, (
    select string_agg(format('toast.%I=%L', option_name, option_value), ', ')
    from pg_class toast, pg_options_to_table(toast.reloptions) where toast.oid = relation.reltoastrelid))) its (options)
  where options <> ''
  union all
  select catalog, oid, null, 'partitioning', concat_ws(' ', pg_get_partkeydef(oid), pg_get_expr(relpartbound, 0),
         (select string_agg(inhparent::regclass::text, ', ' order by inhseqno) from pg_inherits where inhrelid = oid)), null
  from relation where relkind = 'p' or exists (select from pg_inherits where inhrelid = oid)
  union all
  select catalog, oid, null, 'row security', format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', name), null
  from relation where relrowsecurity
  union all
  select catalog, oid, null, 'forced row security', format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', name),
         format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY', name)
  from relation where relforcerowsecurity
  union all
  -- FULL is left out, since Strait sets that on a source itself.
  select catalog, oid, null, 'replica identity', format('ALTER TABLE ONLY %s REPLICA IDENTITY %s', name, coalesce(
           (select 'USING INDEX ' || quote_ident(relname) from pg_index join pg_class x on x.oid = indexrelid
            where indrelid = relation.oid and indisreplident), 'NOTHING')), null
  from relation where relreplident in ('i', 'n')
  union all
  select catalog, r.oid, null, 'clustering index', format('ALTER TABLE %s CLUSTER ON %I', name, x.relname), null
  from relation r join pg_index on indrelid = r.oid and indisclustered join pg_class x on x.oid = indexrelid
  union all
  select catalog, oid, null, 'content', 'REFRESH MATERIALIZED VIEW ' || name || '; ANALYZE ' || name,
         'REFRESH MATERIALIZED VIEW ' || name || ' WITH NO DATA'
  from relation where relkind = 'm' and relispopulated
  union all
  select tableoid, oid, null, 'storage', format('ALTER SEQUENCE %s SET UNLOGGED', oid::regclass), null
  from pg_class where relkind = 'S' and relpersistence = 'u'
  union all
  select classid, objid, null, 'owning column', format('ALTER SEQUENCE %s OWNED BY %s.%I', objid::regclass, attrelid::regclass, attname), null
  from pg_depend join pg_sequence on seqrelid = objid and classid = 'pg_class'::regclass and deptype = 'a'
  join pg_attribute on attrelid = refobjid and attnum = refobjsubid and refclassid = classid
  union all
  select tableoid, oid, null, 'default', format('ALTER DOMAIN %s SET DEFAULT %s', oid::regtype, pg_get_expr(typdefaultbin, 0)),
         format('ALTER DOMAIN %s DROP DEFAULT', oid::regtype)
  from pg_type where typtype = 'd' and typdefaultbin is not null and oid >= 16384
  union all
  select tableoid, oid, null, 'NOT NULL', format('ALTER DOMAIN %s SET NOT NULL', oid::regtype), format('ALTER DOMAIN %s DROP NOT NULL', oid::regtype)
  from pg_type where typtype = 'd' and typnotnull and oid >= 16384
  union all
  (select 'pg_type'::regclass, enumtypid, null, 'label ' || quote_literal(enumlabel),
          format('ALTER TYPE %s ADD VALUE IF NOT EXISTS %L%s', enumtypid::regtype, enumlabel, coalesce(
            ' AFTER ' || quote_literal(lag(enumlabel) over labels), ' BEFORE ' || quote_literal(lead(enumlabel) over labels))), null
   from pg_enum window labels as (partition by enumtypid order by enumsortorder) order by enumsortorder)
  union all
  select classoid, objoid, attname, 'comment', quote_literal(description), null
  from pg_description left join pg_attribute on attrelid = objoid and attnum = objsubid and objsubid > 0
  where objoid >= 16384 or objoid = 2200
  union all
  select c.tableoid, c.oid, attname, 'column privilege for ' || role,
         string_agg(format('GRANT %s (%I) ON %s TO %s%s', privilege_type, attname, c.oid::regclass, role,
                           case when is_grantable then ' WITH GRANT OPTION' end), '; ' order by privilege_type),
         format('REVOKE ALL (%I) ON %s FROM %s', attname, c.oid::regclass, role)
  from pg_class c join pg_attribute on attrelid = c.oid and not attisdropped, aclexplode(attacl),
       lateral (select case grantee when 0 then 'PUBLIC' else grantee::regrole::text end) named (role)
  where c.oid >= 16384 group by 1, 2, 3, role
) setting (catalog, oid, attname, setting, statement, removal)
