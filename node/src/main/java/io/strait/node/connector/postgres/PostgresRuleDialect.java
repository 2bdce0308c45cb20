package io.strait.node.connector.postgres;

import static java.util.stream.Collectors.joining;

import io.strait.config.syntax.Spelling;
import io.strait.node.connector.jdbc.rules.RuleDialect;
import io.strait.node.connector.postgres.apply.NewNames;
import io.strait.node.connector.postgres.apply.PostgresColumnTypes;
import io.strait.node.connector.postgres.session.PostgresVendor;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.spi.value.ByteText;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** Spells another engine's rules for PostgreSQL. Triggers keep what a column cannot say itself. */
final class PostgresRuleDialect extends RuleDialect {
  private static final String CITEXT = "citext";

  /** Of a B-tree's entry, with room for the widest characters. */
  private static final int MOST_INDEXED_CHARACTERS = 768;

  /** Where citext is, or is to go. */
  private final String extensionSchema;

  PostgresRuleDialect(String extensionSchema) {
    super(PostgresVendor.PLAIN);
    this.extensionSchema = extensionSchema;
  }

  @Override
  public SQLDialect rendering() {
    return SQLDialect.POSTGRES;
  }

  @Override
  public String newName(String name, boolean folds) {
    return NewNames.of("", folds).of(name);
  }

  @Override
  public String literal(TableName table, Column column, DataType.Kind kind, String text) {
    return Quote.literal(ByteText.carriedIfPossible(text, kind, column.type().kind()));
  }

  /** The column would round, and so could hold a time that is still to come. */
  @Override
  public String now(TableName table, Column column) {
    return column.type().kind() != DataType.Kind.DATE && column.type().scale() == 0
        ? "date_trunc('second', now())"
        : "now()";
  }

  @Override
  public Spelling setDefault(TableName table, Column column, String expression) {
    return new Spelling(
        alter(table, column) + " set default " + expression,
        alter(table, column) + " drop default");
  }

  @Override
  public boolean hasUsualType(Column column, Column source, String sourceEngine) {
    // The catalog does not give an interval's precision.
    return isCitext(column)
        || (column.type().kind() == DataType.Kind.INTERVAL
            && source.type().kind() == DataType.Kind.INTERVAL)
        || PostgresColumnTypes.of(column).equals(PostgresColumnTypes.of(source));
  }

  /** Unlike a collation that ignores case, citext leaves LIKE working on every version. */
  @Override
  public Optional<Spelling> caseBlind(TableName table, Column column, Column source) {
    List<String> statements =
        new ArrayList<>(
            List.of(
                "create extension if not exists citext schema " + Quote.name(extensionSchema),
                alter(table, column)
                    + " type "
                    + Quote.table(new TableName(extensionSchema, CITEXT))));
    String length = SubstituteNames.of(table.name() + "_" + column.name() + "_length");
    if (source.type().size() != DataType.UNSIZED) {
      statements.addAll(
          check(
                  table,
                  length,
                  "char_length(" + Quote.name(column.name()) + ") <= " + source.type().size())
              .creation());
    }
    return Optional.of(
        new Spelling(
            statements,
            List.of(
                "alter table "
                    + Quote.table(table)
                    + " drop constraint if exists "
                    + Quote.name(length),
                alter(table, column) + " type " + PostgresColumnTypes.of(source))));
  }

  @Override
  public Optional<Spelling> unique(TableName table, String name, List<KeyPart> parts) {
    String columns =
        parts.stream()
            .map(part -> indexed(part, MOST_INDEXED_CHARACTERS / parts.size()))
            .collect(joining(", ", " (", ")"));
    return Optional.of(
        new Spelling(
            "create unique index " + Quote.name(name) + " on " + Quote.table(table) + columns,
            "drop index " + Quote.table(new TableName(table.schema(), name))));
  }

  private static String indexed(KeyPart part, int room) {
    Column column = part.column();
    DataType type = column.type();
    boolean mayBeLong =
        part.prefix() > room
            || (part.prefix() == 0
                && (isCitext(column)
                    || (Set.of(DataType.Kind.TEXT, DataType.Kind.BYTES).contains(type.kind())
                        && (type.size() == DataType.UNSIZED || type.size() > room))));
    if (part.prefix() == 0 && !mayBeLong) {
      return Quote.name(column.name());
    }
    String value =
        part.prefix() == 0
            ? Quote.name(column.name())
            : "substr(" + Quote.name(column.name()) + ", 1, " + part.prefix() + ")";
    value = part.caseBlind() ? "lower(" + value + ")" : value;
    return mayBeLong ? "md5(" + value + ")" : value;
  }

  /** The rows hold what the source computed, so they show whether the translation is right. */
  @Override
  public Optional<Spelling> formula(
      TableName table,
      @Nullable Column column,
      Rule.Formula source,
      int turn,
      String sourceEngine,
      String expression) {
    if (column == null) {
      return Optional.empty();
    }
    String name = Quote.name(column.name());
    String value =
        "cast("
            + expression
            + " as "
            + (isCitext(column) ? "text" : PostgresColumnTypes.of(column))
            + ")";
    String trial =
        "begin if exists (select from %s where %s::text is distinct from %s::text) then raise 'its translation gives other values than the rows have'; end if; end"
            .formatted(Quote.table(table), name, value);
    String body =
        "#variable_conflict use_column\nbegin new.%s := (select %s from (select new.*) changed); return new; end"
            .formatted(name, value);
    // Triggers run in the order of their names, and these after those of ON UPDATE.
    Spelling spelling =
        byTrigger(
            table,
            String.format(Locale.ROOT, "recompute_%03d_", turn),
            column,
            body,
            "insert or update");
    return Optional.of(
        new Spelling(
            Stream.concat(Stream.of("do " + Quote.literal(trial)), spelling.creation().stream())
                .toList(),
            spelling.removal(),
            spelling.trigger()));
  }

  @Override
  public Optional<Spelling> onUpdate(TableName table, Column column) {
    String body =
        "begin if new *<> old and new.%1$s is not distinct from old.%1$s then new.%1$s := %2$s; end if; return new; end"
            .formatted(Quote.name(column.name()), now(table, column));
    return Optional.of(byTrigger(table, "on_update_", column, body, "update"));
  }

  private static Spelling byTrigger(
      TableName table, String prefix, Column column, String body, String events) {
    String name =
        SubstituteNames.of(Rule.Program.STAND_IN + prefix + table.name() + "_" + column.name());
    String function = Quote.table(new TableName(table.schema(), name)) + "()";
    return new Spelling(
        List.of(
            "create or replace function "
                + function
                + " returns trigger language plpgsql as "
                + Quote.literal(body)),
        List.of("drop function if exists " + function),
        new Trigger(
            name,
            "create trigger %s before %s on %s for each row execute function %s"
                .formatted(Quote.name(name), events, Quote.table(table), function),
            "drop trigger if exists " + Quote.name(name) + " on " + Quote.table(table)));
  }

  private static boolean isCitext(Column column) {
    return column.typeName().endsWith("." + CITEXT);
  }

  private static String alter(TableName table, Column column) {
    return "alter table " + Quote.table(table) + " alter column " + Quote.name(column.name());
  }
}
