package io.strait.node.spi.table;

import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that an application relies on, besides its tables' columns and foreign keys. A
 * condition or an expression is in the SQL of the database that has the rule.
 */
public sealed interface Rule {
  /** The table or the view; for what belongs to no table, its own name. */
  TableName table();

  /** The names and the SQL in it. */
  Stream<?> wording();

  /** A constant is in the text form of its column. */
  record Default(TableName table, String column, Alteration.SetDefault.Kind kind, String text)
      implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(column, text);
    }
  }

  record Formula(TableName table, Column column, String expression) implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(column.name(), expression);
    }
  }

  /**
   * The column takes the time of each update.
   *
   * @param definition all of the column's, for the same engine
   */
  record OnUpdate(TableName table, String column, String definition) implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(definition);
    }
  }

  /**
   * {@code ofType} names the column, where it is the column's type that allows only such values.
   */
  record Check(TableName table, String name, String condition, @Nullable String ofType)
      implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(name, condition);
    }
  }

  record Unique(TableName table, String name, List<Table.Index.Part> parts) implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.concat(Stream.of(name), parts.stream().map(Table.Index.Part::column));
    }
  }

  /** A column of a unique or a foreign key whose values are equal in any letter case. */
  record CaseBlind(TableName table, String column) implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(column);
    }
  }

  /** With no column it is the table's. {@code definition} is as for {@link OnUpdate}, or empty. */
  record Comment(TableName table, @Nullable String column, String text, String definition)
      implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(text, definition);
    }
  }

  /** {@code creation} is for the same engine, and may be empty. */
  record View(TableName table, String query, List<String> creation) implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(table, query, creation);
    }
  }

  /**
   * What only the same engine can take, such as a trigger or a procedure.
   *
   * @param creation empty if not even that can
   * @param acts whether it changes rows by itself
   */
  record Program(
      TableName table,
      String kind,
      String name,
      List<String> creation,
      List<String> removal,
      boolean acts)
      implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(table, name, creation);
    }

    /** Its {@code creation} enables it. */
    public static final String DISABLED_TRIGGER = "disabled trigger";

    /** Begins the name of one by which Strait keeps another engine's rule. */
    public static final String STAND_IN = "strait_keeps_";

    /** Whether the application can do without it on another engine. */
    public boolean isDispensable() {
      return kind.equals(DISABLED_TRIGGER)
          || kind.equals("search index")
          || name.startsWith(STAND_IN);
    }

    /** One that can only be named. */
    public Program(TableName table, String kind, String name) {
      this(table, kind, name, List.of(), List.of(), false);
    }
  }

  /** The login may not see such objects, so nobody knows if there are any. */
  record Unseen(TableName table, String objects, String remedy) implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(remedy);
    }
  }

  /**
   * Stands for an object that another site does not tell of.
   *
   * @param needed whether it guards or changes the rows of a table that is sent
   */
  record Withheld(String schema, boolean needed) implements Rule {
    @Override
    public Stream<?> wording() {
      return Stream.of(schema);
    }

    @Override
    public TableName table() {
      return new TableName(schema, "");
    }
  }
}
