package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.SourceLog;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a DDL statement did to a captured table, from the table as Debezium's parser leaves it. */
final class Statements {

  /** The parser does not follow the first, and the second leaves only parts of rows in the log. */
  private static final Pattern UNFOLLOWED =
      Pattern.compile(
          "\\bSET\\s+UNUSED\\b|\\bDROP\\s+SUPPLEMENTAL\\s+LOG\\s+DATA\\b.*\\bALL\\b",
          Pattern.DOTALL);

  private static final Pattern UNUSED = Pattern.compile("SYS_C\\d{5}_.*\\$");
  private static final Pattern RENAMES_COLUMN = Pattern.compile("\\bRENAME\\s+COLUMN\\b");
  private static final Pattern CHANGES_KEY = Pattern.compile("\\bPRIMARY\\s+KEY\\b");

  static Optional<SourceLog.Altered> apply(
      CapturedTable was, ConnectorRecord.Statement statement, Predicate<String> isLongToday) {
    DdlText text = new DdlText(statement.sql());
    String words = text.words();
    if (statement.columns().isEmpty() || statement.tableName().startsWith("BIN$")) {
      return Optional.of(new SourceLog.Altered(was.dropped(), List.of(new Alteration.DropTable())));
    } else if (UNFOLLOWED.matcher(words).find()) {
      throw new Fault(
          Code.SCHEMA_CHANGED,
          "Table "
              + was.name()
              + " had a column set unused or its supplemental logging dropped, which cannot be followed.",
          was.howToReload());
    }
    List<Alteration> alterations = new ArrayList<>();
    CapturedTable renamed =
        RENAMES_COLUMN.matcher(words).find() ? renameColumn(was, statement, alterations) : was;
    Map<String, CapturedTable.Field> known = new HashMap<>();
    renamed.fields().forEach(field -> known.put(field.name(), field));
    List<CapturedTable.Field> fields = new ArrayList<>();
    Map<String, String> oldRows = new HashMap<>();
    // The parser gives an identity column no default, though every row gets a number.
    boolean rewritten = text.movesRows() || words.matches(".* ADD\\b.* AS IDENTITY\\b.*");
    for (ConnectorRecord.Parsed column : statement.columns()) {
      CapturedTable.Field old = known.get(column.name());
      CapturedTable.Field field = fieldOf(column, old, isLongToday);
      fields.add(field);
      String given = column.byDefault();
      if (old == null && given != null && !given.equalsIgnoreCase("null")) {
        Optional<String> constant = constant(field.column(), given.strip());
        constant.ifPresent(value -> oldRows.put(column.name(), value));
        rewritten |= constant.isEmpty();
      }
    }
    if (statement.sql().contains(DdlText.UNUSED_DROPPED) || fields.size() < was.fields().size()) {
      // Dropping any column drops the unused ones too, and redo numbers the rest anew.
      fields.removeIf(field -> UNUSED.matcher(field.name()).matches());
    }
    Set<String> names = fields.stream().map(CapturedTable.Field::name).collect(toSet());
    List<String> key =
        CHANGES_KEY.matcher(words).find()
            ? statement.key()
            : names.containsAll(renamed.key()) ? renamed.key() : List.of();
    TableName name = new TableName(was.name().schema(), statement.tableName());
    CapturedTable now = new CapturedTable(was.id(), name, fields, key, was.via(), was.since());
    alterations.addAll(renamed.alterationsTo(now, oldRows));
    if (rewritten) {
      // A target cannot require a value in a new column before the rows are read afresh.
      alterations.removeIf(each -> each instanceof Alteration.SetNotNull set && set.notNull());
      alterations.add(new Alteration.Rewritten());
    }
    return alterations.isEmpty() && now.equals(was)
        ? Optional.empty()
        : Optional.of(new SourceLog.Altered(now, alterations));
  }

  private static CapturedTable.Field fieldOf(
      ConnectorRecord.Parsed column,
      CapturedTable.@Nullable Field old,
      Predicate<String> isLongToday) {
    if (old == null) {
      return OracleCatalog.field(column, isLongToday);
    }
    return old.column().typeName().equals(column.type())
        ? new CapturedTable.Field(old.column(), column.notNull(), old.hidden())
        : OracleCatalog.field(column, isLongToday).unlogged(old.column().generated(), old.hidden());
  }

  private static CapturedTable renameColumn(
      CapturedTable was, ConnectorRecord.Statement statement, List<Alteration> alterations) {
    List<CapturedTable.Field> fields = new ArrayList<>(was.fields());
    List<String> key = new ArrayList<>(was.key());
    for (int i = 0; i < fields.size(); i++) {
      CapturedTable.Field field = fields.get(i);
      String to = statement.columns().get(i).name();
      if (!to.equals(field.name())) {
        fields.set(
            i, new CapturedTable.Field(field.column().named(to), field.notNull(), field.hidden()));
        key.replaceAll(part -> part.equals(field.name()) ? to : part);
        if (field.isLogged()) {
          alterations.add(new Alteration.RenameColumn(field.name(), to));
        }
      }
    }
    return new CapturedTable(was.id(), was.name(), fields, key, was.via(), was.since());
  }

  /** A default whose value is plain to see: a number that needs no rounding, or a text. */
  private static Optional<String> constant(Column column, String expression) {
    DataType type = column.type();
    if (type.kind() == DataType.Kind.DECIMAL
        && expression.matches("-?\\d+")
        && (type.scale() >= 0 || type.scale() == DataType.UNSIZED)) {
      return Optional.of(OracleValues.text(column, expression));
    }
    return Optional.of(expression)
        .filter(text -> type.kind() == DataType.Kind.TEXT && text.matches("'[^']+'"))
        .map(text -> text.substring(1, text.length() - 1));
  }

  private Statements() {}
}
