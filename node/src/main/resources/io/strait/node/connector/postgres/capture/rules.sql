-- The rules of the tables in some schemas: schema, table or own name, kind, name, text.
with relation as (
  select c.oid, nspname::text, relname::text, relkind, relrowsecurity
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where nspname = any (?::text[]) and relkind in ('r', 'p', 'v', 'm', 'f')
    and not exists (select from pg_depend where classid = c.tableoid and objid = c.oid and deptype = 'e')),
field as (
  select r.*, attnum, attname::text, attgenerated, atttypid, typtype, typname
  from relation r join pg_attribute on attrelid = r.oid join pg_type t on t.oid = atttypid
  where attnum > 0 and not attisdropped and relkind in ('r', 'p'))
select nspname, relname, kind, name, text from (
  select nspname, relname, case attgenerated when '' then 'default' else 'formula' end, attname,
         coalesce(pg_get_expr(adbin, case attgenerated when '' then 0 else adrelid end), pg_get_expr(typdefaultbin, 0)), attnum
  from field f join pg_type t on t.oid = atttypid left join pg_attrdef on adrelid = f.oid and adnum = attnum
  where adbin is not null or typdefaultbin is not null
  union all
  select nspname, relname, 'check', conname, pg_get_expr(conbin, conrelid), 0
  from relation r join pg_constraint on conrelid = r.oid and contype = 'c'
  union all
  select nspname, relname, 'values', attname, string_agg(pg_get_expr(conbin, 0), ' AND ' order by conname), attnum
  from field join pg_constraint on contypid = atttypid and contype = 'c' group by 1, 2, 4, 6
  union all
  select nspname, relname, 'values', attname,
         'VALUE IN (' || string_agg(chr(39) || replace(enumlabel, chr(39), repeat(chr(39), 2)) || chr(39), ', '
                                   order by enumsortorder) || ')', attnum
  from field join pg_enum on enumtypid = atttypid group by 1, 2, 4, 6
  union all
  select nspname, r.relname, case when not is_key then 'search index' when plain then 'unique' else 'index' end, x.relname,
         (select coalesce(json_agg(attname order by place)::text, '')
          from unnest((indkey::int2[])[:indnkeyatts - 1]) with ordinality part (number, place)
          join pg_attribute on attrelid = indrelid and attnum = number), 0
  from relation r join pg_index on indrelid = r.oid join pg_class x on x.oid = indexrelid,
       lateral (select indexprs is null and indpred is null and not indisexclusion, indisunique or indisexclusion) shape (plain, is_key)
  where indisvalid and (is_key or not plain or x.relam <> (select oid from pg_am where amname = 'btree'))
  union all
  select nspname, relname, 'case-blind', attname, '', attnum from field where typname = 'citext'
  union all
  select nspname, relname, 'comment', attname, description, objsubid
  from relation r join pg_description on objoid = r.oid and classoid = 'pg_class'::regclass
  left join pg_attribute on attrelid = r.oid and attnum = objsubid
  where relkind in ('r', 'p')
  union all
  select nspname, relname, case relkind when 'v' then 'view' when 'm' then 'materialized view' else 'foreign table' end,
         relname, pg_get_viewdef(oid), 0
  from relation where relkind in ('v', 'm', 'f')
  union all
  select nspname, relname, case tgenabled when 'D' then 'disabled trigger' else 'trigger' end, tgname, '', 0
  from relation r join pg_trigger on tgrelid = r.oid
  where not tgisinternal and tgname !~ '^!?strait_[jm]_'
  union all
  select nspname, relname, 'rule', rulename, '', 0 from relation r join pg_rewrite on ev_class = r.oid
  where rulename <> '_RETURN'
  union all
  select nspname, relname, 'row security', 'policies', '', 0 from relation where relrowsecurity
  union all
  select nspname, proname, case prokind when 'p' then 'procedure' else 'function' end, proname, '', 0
  from pg_proc p join pg_namespace n on n.oid = pronamespace
  where nspname in (select nspname from relation)
    and not exists (select from pg_depend where classid = p.tableoid and objid = p.oid and deptype in ('e', 'i'))
) rule (nspname, relname, kind, name, text, place)
order by nspname, relname, place, name
