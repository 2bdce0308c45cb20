-- The TableFacts of table c, for the event triggers and for an extract that has none.
jsonb_build_object(
  'id', c.oid::int8, 'lineage', $lineage, 'wanted', $wanted,
  'parent', (select inhparent::int8 from pg_inherits where inhrelid = c.oid and relispartition),
  'bound', pg_get_expr(relpartbound, 0), 'rowSecurity', c.relrowsecurity,
  'inherited', (
    select coalesce(jsonb_agg(jsonb_build_object(
      'id', inhparent::int8, 'name', jsonb_build_object('schema', nspname, 'name', p.relname))
      order by inhseqno), '[]')
    from pg_inherits join pg_class p on p.oid = inhparent join pg_namespace n on n.oid = p.relnamespace
    where inhrelid = c.oid and not c.relispartition),
  'partitioning', (
    select jsonb_build_object('strategy', partstrat::text, 'columns', partattrs::int2[])
    from pg_partitioned_table where partrelid = c.oid),
  'columns', (
    select coalesce(jsonb_agg(jsonb_build_object(
      'number', attnum, 'name', attname, 'declared', atttypid::int8, 'typeId', t.oid::int4,
      'modifier', base.modifier, 'typeName', format_type(t.oid, -1), 'isEnum', t.typtype = 'e',
      'generated', attgenerated <> '', 'virtual', attgenerated = 'v', 'notNull', $not_null,
      'identifying', relreplident = 'f' or exists (
        select from pg_index where indrelid = c.oid and attnum = any (indkey) and indimmediate
          and case relreplident when 'd' then indisprimary else indisreplident end),
      'expression', (select pg_get_expr(adbin, 0) from pg_attrdef
                     where adrelid = c.oid and adnum = attnum and attgenerated = ''),
      'formula', (select pg_get_expr(adbin, adrelid) from pg_attrdef
                  where adrelid = c.oid and adnum = attnum and attgenerated <> '' and $with_formulas),
      'collated', attcollation <> t.typcollation, 'required', base.required,
      'collation', (
        select jsonb_build_object('schema', nspname, 'name', collname)
        from pg_collation l join pg_namespace n on n.oid = collnamespace
        where l.oid = attcollation and attcollation <> t.typcollation),
      'supplied', (
        select jsonb_build_object('extension', extname,
                                  'type', jsonb_build_object('schema', nspname, 'name', e.typname))
        from pg_type e join pg_namespace n on n.oid = e.typnamespace
        join pg_depend on classid = 'pg_type'::regclass and objid = e.oid and deptype = 'e'
        join pg_extension x on x.oid = refobjid
        where e.oid in (t.oid, t.typelem) and e.oid >= 16384 order by e.oid limit 1),
      -- Only a table with rows of its own knows what value an added column gave them.
      'missing', (
        with recursive down (id) as (
          select c.oid union select inhrelid from down join pg_inherits on inhparent = id and c.relkind = 'p')
        select array_to_string(m.attmissingval, '') from pg_attribute m
        where m.attname = a.attname and m.atthasmissing and m.attrelid = (
          select id from down join pg_class leaf on leaf.oid = id where leaf.relkind = 'r' limit 1)),
      'checks', (
        select coalesce(jsonb_agg(jsonb_build_object('id', k.oid::int8, 'text', conname, 'calls', $calls)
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
            from pg_attribute f cross join lateral (
              with recursive typed (id, modifier, required) as (
                select f.atttypid, f.atttypmod, false
                union all
                select typbasetype, case modifier when -1 then typtypmod else modifier end, required or typnotnull
                from typed join pg_type on oid = id and typbasetype <> 0)
              select typed.* from typed join pg_type on oid = id and typbasetype = 0) its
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
    from pg_attribute a cross join lateral (
      with recursive typed (id, modifier, required) as (
        select a.atttypid, a.atttypmod, false
        union all
        select typbasetype, case modifier when -1 then typtypmod else modifier end, required or typnotnull
        from typed join pg_type on oid = id and typbasetype <> 0)
      select typed.* from typed join pg_type on oid = id and typbasetype = 0) base
    join pg_type t on t.oid = base.id
    where attrelid = c.oid and attnum > 0 and not attisdropped),
  'checks', (
    select coalesce(jsonb_agg(jsonb_build_object('id', k.oid::int8, 'text', conname, 'calls', $calls)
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
