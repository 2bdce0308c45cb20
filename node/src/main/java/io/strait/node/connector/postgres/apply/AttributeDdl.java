package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Spells a change to a composite type, if the target has one of the source's name. */
record AttributeDdl(Connection open, TableName table, Entry.Ddl change) {
  DdlStatements spell(Alteration.OfAttribute alteration) throws SQLException {
    Alteration.OfColumn attribute = alteration.attribute();
    Optional<Boolean> has =
        Sql.first(
            open,
            """
            select exists (select from pg_attribute where attrelid = c.oid and attname = ?::name)
            from pg_class c where oid = to_regclass(?) and relkind = 'c'""",
            row -> row.getBoolean(1),
            attribute.name(),
            Quote.table(alteration.type()));
    if (has.isEmpty() || has.get() == attribute instanceof Alteration.AddColumn) {
      return DdlStatements.NOTHING;
    }
    String alter = "ALTER TYPE " + DdlStatements.name(open, alteration.type());
    String name = DdlStatements.name(open, attribute.name());
    if (attribute instanceof Alteration.AddColumn add) {
      return DdlStatements.of(
          alter
              + " ADD ATTRIBUTE "
              + name
              + " "
              + new ColumnDdl(open, change).type(add.column(), table));
    } else if (attribute instanceof Alteration.RenameColumn rename) {
      return DdlStatements.of(
          alter + " RENAME ATTRIBUTE " + name + " TO " + DdlStatements.name(open, rename.to()));
    }
    return DdlStatements.of(alter + " DROP ATTRIBUTE " + name);
  }
}
