package io.strait.node.replication.transform;

import static java.util.stream.Collectors.joining;

import io.strait.config.rules.DdlRules;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.List;

/**
 * Alterations in the words of DDL clauses, and of reports. The text is for reading, not running.
 */
public final class DdlWords {
  /** {@code table} is the name that an OBJNAME is to match. */
  public static DdlRules.Change asClausesSee(
      Alteration alteration, Entry.Ddl change, TableName table, DdlRules rules) {
    String operation = "ALTER";
    String object = "TABLE";
    if (alteration instanceof Alteration.AddIndex) {
      operation = "CREATE";
      object = "INDEX";
    } else if (change.has(Alteration.CreateTable.class)) {
      operation = "CREATE";
    } else if (alteration instanceof Alteration.DropIndex) {
      operation = "DROP";
      object = "INDEX";
    } else if (alteration instanceof Alteration.DropTable) {
      operation = "DROP";
    } else if (alteration instanceof Alteration.RenameIndex) {
      object = "INDEX";
    } else if (alteration instanceof Alteration.RenameTable) {
      operation =
          rules.clauses().stream().anyMatch(clause -> "RENAME".equals(clause.operation()))
              ? "RENAME"
              : "ALTER";
    } else if (alteration instanceof Alteration.RenameLabel
        || alteration instanceof Alteration.OfAttribute
        || alteration instanceof Alteration.RenameType
        || (alteration instanceof Alteration.SetLabels && change.alterations().size() == 1)) {
      object = "TYPE";
    }
    return new DdlRules.Change(
        DdlRules.Scope.MAPPED,
        operation,
        object,
        table.schema(),
        table.name(),
        text(alteration, table));
  }

  public static String text(Alteration alteration, TableName table) {
    if (alteration instanceof Alteration.CreateTable
        || alteration instanceof Alteration.PartitionBy) {
      return "CREATE TABLE " + table;
    } else if (alteration instanceof Alteration.DropTable) {
      return "DROP TABLE " + table;
    } else if (alteration instanceof Alteration.AddIndex index) {
      return "CREATE "
          + (index.unique() ? "UNIQUE " : "")
          + "INDEX "
          + TableName.readable(index.name())
          + " ON "
          + table;
    } else if (alteration instanceof Alteration.DropIndex drop) {
      return "DROP INDEX " + TableName.readable(drop.index().name());
    } else if (alteration instanceof Alteration.RenameIndex rename) {
      return "ALTER INDEX "
          + TableName.readable(rename.name())
          + " RENAME TO "
          + TableName.readable(rename.to());
    } else if (alteration instanceof Alteration.SetLabels labels) {
      return "ALTER TYPE " + labels.type() + " ADD VALUE";
    } else if (alteration instanceof Alteration.RenameLabel rename) {
      return "ALTER TYPE " + rename.type() + " RENAME VALUE";
    } else if (alteration instanceof Alteration.RenameType rename) {
      return "ALTER TYPE " + rename.from() + " RENAME TO " + rename.to();
    } else if (alteration instanceof Alteration.CreateType type) {
      return type.extension().isEmpty()
          ? "CREATE TYPE " + type.type()
          : "CREATE EXTENSION " + TableName.readable(type.extension());
    } else if (alteration instanceof Alteration.OfAttribute of) {
      return "ALTER TYPE "
          + of.type()
          + " "
          + action(of.attribute()).replaceFirst("COLUMN", "ATTRIBUTE");
    } else if (alteration instanceof Alteration.Attach attach) {
      return "ALTER TABLE " + attach.parent() + " ATTACH PARTITION " + table;
    } else if (alteration instanceof Alteration.Detach detach) {
      return "ALTER TABLE " + detach.parent() + " DETACH PARTITION " + table;
    }
    return "ALTER TABLE " + table + " " + action(alteration);
  }

  private static String action(Alteration alteration) {
    String columns = alteration.columns().stream().map(TableName::readable).collect(joining(", "));
    if (alteration instanceof Alteration.RenameTable rename) {
      return "RENAME TO " + rename.to();
    } else if (alteration instanceof Alteration.AddColumn add) {
      return "ADD COLUMN " + columns + " " + add.column().typeName();
    } else if (alteration instanceof Alteration.DropColumn) {
      return "DROP COLUMN " + columns;
    } else if (alteration instanceof Alteration.RenameColumn rename) {
      return "RENAME COLUMN "
          + TableName.readable(rename.name())
          + " TO "
          + TableName.readable(rename.to());
    } else if (alteration instanceof Alteration.RetypeColumn retype) {
      return "ALTER COLUMN " + columns + " TYPE " + retype.column().typeName();
    } else if (alteration instanceof Alteration.SetDefault set) {
      return "ALTER COLUMN "
          + columns
          + (set.kind() == Alteration.SetDefault.Kind.NONE ? " DROP" : " SET")
          + " DEFAULT";
    } else if (alteration instanceof Alteration.SetNotNull set) {
      return "ALTER COLUMN " + columns + (set.notNull() ? " SET" : " DROP") + " NOT NULL";
    } else if (alteration instanceof Alteration.Generate generate) {
      return "ALTER COLUMN " + TableName.readable(generate.name()) + " SET EXPRESSION";
    } else if (alteration instanceof Alteration.SetKey) {
      return columns.isEmpty() ? "DROP PRIMARY KEY" : "ADD PRIMARY KEY (" + columns + ")";
    } else if (alteration instanceof Alteration.Inherit inherit) {
      return (inherit.inherits() ? "INHERIT " : "NO INHERIT ") + inherit.parent();
    } else if (alteration instanceof Alteration.SetCollation set) {
      return "ALTER COLUMN "
          + columns
          + " COLLATE "
          + (set.collation() == null ? "default" : set.collation());
    } else if (alteration instanceof Alteration.SetForeignKey key) {
      return (key.exists() ? "ADD" : "DROP") + " FOREIGN KEY " + TableName.readable(key.name());
    } else if (alteration instanceof Alteration.SetRowSecurity security) {
      return (security.enabled() ? "ENABLE" : "DISABLE") + " ROW LEVEL SECURITY";
    } else if (alteration instanceof Alteration.DropCheck check) {
      return "DROP CONSTRAINT " + TableName.readable(check.name());
    }
    return "(rewritten)";
  }

  /** The alterations that the clauses take. A rewrite goes with those that caused it. */
  public static List<Alteration> taken(Entry.Ddl change, TableName table, DdlRules rules) {
    List<Alteration> taken =
        change.alterations().stream()
            .filter(
                each ->
                    each instanceof Alteration.Rewritten
                        || rules.takes(asClausesSee(each, change, table, rules)))
            .toList();
    boolean onlyRewritten = taken.equals(List.of(new Alteration.Rewritten()));
    return onlyRewritten
            && change.alterations().size() > 1
            && !change.has(Alteration.CreateTable.class)
        ? List.of()
        : taken;
  }

  private DdlWords() {}
}
