-- What holds for the whole database or a schema's future objects: kind, name, schema, statement, and its undoing.
select 'database setting', name, null,
       -- Only the present value can be given without knowing whether a setting is a list.
       format('SELECT set_config(%L, %L, true); DO %L', name, substr(setting, length(name) + 2), format(
         'begin execute format(%L, current_database()); end', format('ALTER DATABASE %%I SET %I FROM CURRENT', name))),
       format('DO %L', format('begin execute format(%L, current_database()); end', format('ALTER DATABASE %%I RESET %I', name)))
from pg_db_role_setting, unnest(setconfig) setting, split_part(setting, '=', 1) name
where setrole = 0 and setdatabase = (select oid from pg_database where datname = current_database())
  and name <> 'default_transaction_read_only'
union all
select 'default privilege', format('of %s on %s that %s creates%s', role, lower(objects), holder::regrole, ' in ' || quote_ident(nspname)), nspname,
       start || revoking || coalesce((
         select string_agg(format('; %sGRANT %s ON %s TO %s%s', start, privilege_type, objects, role,
                                  case when is_grantable then ' WITH GRANT OPTION' end), '' order by privilege_type)
         from aclexplode(defaclacl) given where given.grantee = every_role.grantee), ''),
       start || revoking
from pg_default_acl left join pg_namespace n on n.oid = defaclnamespace,
     lateral (select defaclrole, case defaclobjtype when 'r' then 'TABLES' when 'S' then 'SEQUENCES' when 'f' then 'FUNCTIONS'
                                   when 'T' then 'TYPES' when 'n' then 'SCHEMAS' else 'LARGE OBJECTS' end) its (holder, objects),
     lateral (select grantee from aclexplode(defaclacl)
              union select 0 where nspname is null and defaclobjtype in ('f', 'T')) every_role,
     lateral (select case grantee when 0 then 'PUBLIC' else grantee::regrole::text end) named (role),
     lateral (select format('ALTER DEFAULT PRIVILEGES FOR ROLE %s%s ', holder::regrole, ' IN SCHEMA ' || quote_ident(nspname)),
                     format('REVOKE ALL ON %s FROM %s', objects, role)) spelt (start, revoking)
where grantee <> holder
