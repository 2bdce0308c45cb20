-- Every object that a user has made, with the statement that makes it. It is NULL where Definitions
-- has it, and for kinds that are not copied. A shape tells an object that the target has under another name.
with made (catalog, oid, part_of, owner, acl, acl_kind, creation, shape, acts) as (
  select tableoid, oid, 0::oid, nspowner, nspacl, 'n'::text, format('CREATE SCHEMA %I', nspname), null::text, false
  from pg_namespace where nspname !~ '^pg_' and nspname <> 'information_schema'
  union all
  select tableoid, oid, 0, 0, null, null,
         format('CREATE EXTENSION IF NOT EXISTS %I SCHEMA %s', extname, extnamespace::regnamespace), null, false
  from pg_extension
  union all
  select tableoid, oid, 0, collowner, null, null, null, null, false from pg_collation
  union all
  select tableoid, oid, 0, typowner, typacl, 'T', null, null, false from pg_type where typarray <> 0
  union all
  select tableoid, oid, 0, proowner, proacl, 'f',
         -- Until it has its owner, it would lend everyone the rights of whoever made it.
         rtrim(pg_get_functiondef(oid), E'\n') || case when prosecdef
           then format('; REVOKE ALL ON ROUTINE %s FROM PUBLIC', oid::regprocedure) else '' end, null, false
  from pg_proc where prokind <> 'a' and oid >= 16384
  union all
  select p.tableoid, p.oid, 0, proowner, proacl, 'f',
         format('CREATE OR REPLACE AGGREGATE %s.%I (%s) (%s)', pronamespace::regnamespace, proname,
           coalesce(nullif(pg_get_function_arguments(p.oid), ''), '*'), concat_ws(', ',
           'SFUNC = ' || aggtransfn, 'STYPE = ' || format_type(aggtranstype, null), 'SSPACE = ' || nullif(aggtransspace, 0),
           'INITCOND = ' || quote_literal(agginitval), 'FINALFUNC = ' || nullif(aggfinalfn::oid, 0)::regproc,
           case when aggfinalextra then 'FINALFUNC_EXTRA' end,
           'FINALFUNC_MODIFY = ' || case aggfinalmodify when 'r' then 'READ_ONLY' when 's' then 'SHAREABLE' else 'READ_WRITE' end,
           'COMBINEFUNC = ' || nullif(aggcombinefn::oid, 0)::regproc, 'SERIALFUNC = ' || nullif(aggserialfn::oid, 0)::regproc,
           'DESERIALFUNC = ' || nullif(aggdeserialfn::oid, 0)::regproc, 'MSFUNC = ' || nullif(aggmtransfn::oid, 0)::regproc,
           'MINVFUNC = ' || nullif(aggminvtransfn::oid, 0)::regproc, 'MSTYPE = ' || format_type(nullif(aggmtranstype, 0), null),
           'MSSPACE = ' || nullif(aggmtransspace, 0), 'MINITCOND = ' || quote_literal(aggminitval),
           'MFINALFUNC = ' || nullif(aggmfinalfn::oid, 0)::regproc, case when aggmfinalextra then 'MFINALFUNC_EXTRA' end,
           'SORTOP = OPERATOR(' || (select oprnamespace::regnamespace || '.' || oprname from pg_operator where oid = aggsortop) || ')',
           'PARALLEL = ' || case proparallel when 's' then 'SAFE' when 'r' then 'RESTRICTED' end,
           case when aggkind = 'h' then 'HYPOTHETICAL' end)), null, false
  from pg_proc p join pg_aggregate on aggfnoid = p.oid
  union all
  select tableoid, oid, 0, oprowner, null, null,
         format('CREATE OPERATOR %s.%s (%s)', oprnamespace::regnamespace, oprname, concat_ws(', ',
           'FUNCTION = ' || oprcode, 'LEFTARG = ' || format_type(nullif(oprleft, 0), null), 'RIGHTARG = ' || format_type(oprright, null),
           'COMMUTATOR = OPERATOR(' || (select oprnamespace::regnamespace || '.' || oprname from pg_operator where oid = o.oprcom) || ')',
           'NEGATOR = OPERATOR(' || (select oprnamespace::regnamespace || '.' || oprname from pg_operator where oid = o.oprnegate) || ')',
           'RESTRICT = ' || nullif(oprrest::oid, 0)::regproc, 'JOIN = ' || nullif(oprjoin::oid, 0)::regproc,
           case when oprcanhash then 'HASHES' end, case when oprcanmerge then 'MERGES' end)), null, false
  from pg_operator o where oprcode <> 0
  union all
  select tableoid, oid, 0, 0, null, null,
         format('CREATE CAST (%s AS %s) %s%s', format_type(castsource, null), format_type(casttarget, null),
           case castmethod when 'f' then 'WITH FUNCTION ' || castfunc::regprocedure when 'i' then 'WITH INOUT' else 'WITHOUT FUNCTION' end,
           case castcontext when 'a' then ' AS ASSIGNMENT' when 'i' then ' AS IMPLICIT' end), null, false
  from pg_cast
  union all
  select d.tableoid, d.oid, 0, dictowner, null, null,
         format('CREATE TEXT SEARCH DICTIONARY %s (%s)', d.oid::regdictionary,
           concat_ws(', ', format('TEMPLATE = %s.%I', tmplnamespace::regnamespace, tmplname), dictinitoption)), null, false
  from pg_ts_dict d join pg_ts_template t on t.oid = dicttemplate
  union all
  select c.tableoid, c.oid, 0, cfgowner, null, null,
         format('CREATE TEXT SEARCH CONFIGURATION %s (PARSER = %s.%I)', c.oid::regconfig, prsnamespace::regnamespace, prsname) || coalesce((
           select string_agg(mapping, '' order by mapping) from (
             select format('; ALTER TEXT SEARCH CONFIGURATION %s ADD MAPPING FOR %I WITH %s', c.oid::regconfig, alias,
                           string_agg(mapdict::regdictionary::text, ', ' order by mapseqno))
             from pg_ts_config_map join ts_token_type(cfgparser) on tokid = maptokentype
             where mapcfg = c.oid group by alias) each_token (mapping)), ''), null, false
  from pg_ts_config c join pg_ts_parser p on p.oid = cfgparser where c.oid >= 16384
  union all
  select tableoid, oid, case when relkind in ('r', 'p') then oid else 0 end, relowner, relacl, 'r',
         case when relkind = 'v' then
           format('CREATE OR REPLACE VIEW %s%s AS %s', oid::regclass, ' WITH (' || $options || ')', rtrim(pg_get_viewdef(oid), ';'))
         when relkind = 'm' then
           format('CREATE MATERIALIZED VIEW %s AS %s WITH NO DATA', oid::regclass, rtrim(pg_get_viewdef(oid), ';'))
         when relpersistence = 'u' or relkind = 'p' then
           format('CREATE %sTABLE %s (%s)%s', case relpersistence when 'u' then 'UNLOGGED ' end, oid::regclass, (
             select string_agg(concat_ws(' ', quote_ident(attname), $column_type,
                                         'GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ') STORED'), ', ' order by attnum)
             from pg_attribute a left join pg_attrdef on adrelid = attrelid and adnum = attnum and attgenerated <> ''
             where attrelid = c.oid and attnum > 0 and not attisdropped), ' PARTITION BY ' || pg_get_partkeydef(oid))
         end, null, false
  from pg_class c where relkind in ('r', 'p', 'v', 'm', 'f') and relpersistence <> 't' and oid >= 16384
  union all
  -- One that belongs to a column has that column's owner. Of an identity, this is the start of its statement.
  select s.tableoid, s.oid, coalesce(attrelid, 0), case when attrelid is null then relowner else 0 end, relacl, 's',
         case deptype when 'i' then format('ALTER TABLE %s ALTER COLUMN %I ADD GENERATED %s AS IDENTITY', attrelid::regclass, attname,
                                           case attidentity when 'a' then 'ALWAYS' else 'BY DEFAULT' end) end,
         'sequence of ' || attrelid::regclass || '.' || quote_ident(attname), false
  from pg_class s
  left join pg_depend on classid = s.tableoid and objid = s.oid and refclassid = s.tableoid and refobjsubid > 0
  left join pg_attribute on attrelid = refobjid and attnum = refobjsubid
  where relkind = 'S' and relpersistence <> 't'
  union all
  select d.tableoid, d.oid, adrelid, 0, null, null,
         format('ALTER TABLE ONLY %s ALTER COLUMN %I SET DEFAULT %s', adrelid::regclass, attname, pg_get_expr(adbin, 0)), null, false
  from pg_attrdef d join pg_attribute on attrelid = adrelid and attnum = adnum where attgenerated = ''
  union all
  -- A check that rows may fail, though the source took them, has to wait for the last of them.
  select tableoid, oid, conrelid, 0, null, null,
         format('ALTER %s ADD CONSTRAINT %I %s', holder, conname, pg_get_constraintdef(oid)),
         holder || ' ' || pg_get_constraintdef(oid), contype = 'c' and (not convalidated or $unsteady)
  from pg_constraint k,
       lateral (select case contypid when 0 then 'TABLE ' || conrelid::regclass else 'DOMAIN ' || contypid::regtype end) named (holder)
  where oid >= 16384 and (contype in ('p', 'u', 'x') or (contype in ('c', 'f') and conislocal and conparentid = 0))
  union all
  -- A partitioned table's index adopts those of its partitions, so it is made after them and without ONLY.
  select c.tableoid, c.oid, indrelid, 0, null, null,
         format('CREATE %sINDEX %I ON %s %s', case when indisunique then 'UNIQUE ' end, relname, indrelid::regclass, $index_method),
         concat(indisunique, ' ', indrelid::regclass, ' ', $index_method), false
  from pg_index i join pg_class c on c.oid = indexrelid
  where c.oid >= 16384 and indisvalid and relnamespace <> 'pg_toast'::regnamespace
    and not exists (select from pg_constraint where conindid = c.oid and conrelid = indrelid and contype <> 'f')
  union all
  select tableoid, oid, stxrelid, stxowner, null, null, pg_get_statisticsobjdef(oid), null, false from pg_statistic_ext
  union all
  select tableoid, oid, polrelid, 0, null, null,
         format('CREATE POLICY %I ON %s AS %s FOR %s TO %s%s%s', polname, polrelid::regclass,
           case when polpermissive then 'PERMISSIVE' else 'RESTRICTIVE' end,
           case polcmd when 'r' then 'SELECT' when 'a' then 'INSERT' when 'w' then 'UPDATE' when 'd' then 'DELETE' else 'ALL' end,
           (select string_agg(case role when 0 then 'PUBLIC' else role::regrole::text end, ', ' order by role::regrole::text)
            from unnest(polroles) role),
           ' USING (' || pg_get_expr(polqual, polrelid) || ')', ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')'), null, false
  from pg_policy
  union all
  select tableoid, oid, tgrelid, 0, null, null, pg_get_triggerdef(oid) || coalesce(
           '; ALTER TABLE ' || tgrelid::regclass || $firing(tgenabled) || ' TRIGGER ' || quote_ident(tgname), ''),
         null, true
  from pg_trigger where not tgisinternal and tgparentid = 0 and tgname !~ '^!?strait_[jm]_'
  union all
  select tableoid, oid, ev_class, 0, null, null, rtrim(pg_get_ruledef(oid), ';') || coalesce(
           '; ALTER TABLE ' || ev_class::regclass || $firing(ev_enabled) || ' RULE ' || quote_ident(rulename), ''),
         null, true
  from pg_rewrite where rulename <> '_RETURN' and oid >= 16384
  union all
  select e.tableoid, e.oid, 0, evtowner, null, null,
         format('CREATE EVENT TRIGGER %I ON %I%s EXECUTE FUNCTION %s', evtname, evtevent,
           ' WHEN TAG IN (' || (select string_agg(quote_literal(tag), ', ') from unnest(evttags) tag) || ')', evtfoid::regprocedure)
         || coalesce('; ALTER EVENT TRIGGER ' || quote_ident(evtname) || $firing(evtenabled), ''), null, true
  from pg_event_trigger e join pg_proc p on p.oid = evtfoid where pronamespace is distinct from to_regnamespace('strait')
  union all
  select catalog, oid, 0, 0, null, null, null, null, false from (
    select tableoid, oid from pg_opclass union all select tableoid, oid from pg_opfamily
    union all select tableoid, oid from pg_conversion union all select tableoid, oid from pg_ts_parser
    union all select tableoid, oid from pg_ts_template union all select tableoid, oid from pg_language
    union all select tableoid, oid from pg_am union all select tableoid, oid from pg_transform
    union all select tableoid, oid from pg_foreign_data_wrapper union all select tableoid, oid from pg_foreign_server
  ) other (catalog, oid))
select catalog::regclass::text as catalog, made.oid, part_of, creation, shape, acts, o.type, o.identity,
       coalesce(n.nspname, case o.type when 'schema' then (select nspname from pg_namespace where oid = made.oid) end) as schema,
       c.relname, cn.nspname,
       -- Up to version 14, the schema public belongs to the server's first user.
       case when owner <> 0 and not (owner = 10 and made.oid = 2200) then owner::regrole::text end as owner,
       (select json_object_agg(case grantee when 0 then 'PUBLIC' else grantee::regrole::text end, $privileges)::text
        from (select coalesce(nullif(owner, 0), (select relowner from pg_class where oid = made.oid))) its (holder),
             lateral (select acldefault(acl_kind::"char", holder)) initial (usual),
             lateral (select coalesce(acl, usual)) given (granted),
             lateral (select distinct grantee from aclexplode(granted || usual)) every_role
        where grantee <> holder or not coalesce(acl @> usual[cardinality(usual)], true)) as privileges
from (select * from made where oid >= 16384 or oid = 2200 offset 0) made
cross join pg_identify_object(catalog, made.oid, 0) o
left join pg_namespace n on n.oid = to_regnamespace(o.schema)
left join pg_class c on c.oid = part_of left join pg_namespace cn on cn.oid = c.relnamespace
where o.identity is not null
  and not exists (select from pg_depend where classid = catalog and objid = made.oid and objsubid = 0
                  and (deptype = 'e' or deptype = 'i' and catalog <> 'pg_class'::regclass))
  and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = part_of and deptype = 'e')
order by made.oid
