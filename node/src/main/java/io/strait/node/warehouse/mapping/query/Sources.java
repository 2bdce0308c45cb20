package io.strait.node.warehouse.mapping.query;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.Dictionary;
import io.strait.persistence.change.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that SQL reads, through subqueries, views and functions. It may find more, never
 * fewer.
 */
public final class Sources {
  private static final Set<String> JOINS = Phrase.words("join straight_join apply table");
  private static final Set<String> AFTER_FROM =
      Phrase.words("where group having order union intersect except minus select values");

  private final Dictionary names;
  private final Map<TableName, Optional<Table>> described = new HashMap<>();
  private final Set<TableName> views = new TreeSet<>();
  private final Map<List<String>, List<Dictionary.Routine>> called = new HashMap<>();
  private final Set<TableName> routines = new TreeSet<>();
  private final Set<TableName> behindRoutines = new TreeSet<>();
  private final Set<String> unseen = new TreeSet<>();

  public Sources(Dictionary names) {
    this.names = names;
  }

  /** The views that have been passed through. */
  public Set<TableName> views() {
    return views;
  }

  /** The functions that have been passed through. */
  public Set<TableName> routines() {
    return routines;
  }

  /** The tables that those read. */
  public Set<TableName> behindRoutines() {
    return behindRoutines;
  }

  /**
   * What is read and can change with no trigger, such as a foreign table or a function with dynamic
   * SQL.
   */
  public Set<String> unseen() {
    return unseen;
  }

  public List<Table> readBy(String sql) {
    return readBy(Phrase.of(sql, names.sqlDialect()), null, new HashSet<>());
  }

  /** {@code home} is the schema of the view or function whose text it is. */
  private List<Table> readBy(Phrase sql, @Nullable String home, Set<Object> within) {
    List<Table> tables = new ArrayList<>();
    mentions(sql).forEach(name -> tables.addAll(behind(name, home, within)));
    for (int i = 0; i < sql.size(); i++) {
      if (sql.get(i).isName() && sql.is(i + 1, "(")) {
        String schema = i > 1 && sql.is(i - 1, ".") ? fold(sql.get(i - 2)) : null;
        String name = fold(sql.get(i));
        Stream.concat(routinesOf(schema, name), routinesOf(schema == null ? home : schema, name))
            .filter(within::add)
            .forEach(routine -> tables.addAll(readBy(routine, within)));
      }
    }
    return tables;
  }

  private Stream<Dictionary.Routine> routinesOf(@Nullable String schema, String name) {
    return called
        .computeIfAbsent(
            List.of(requireNonNullElse(schema, ""), name), any -> names.routines(schema, name))
        .stream();
  }

  private List<Table> readBy(Dictionary.Routine routine, Set<Object> within) {
    routines.add(routine.name());
    Phrase body = routine.body() == null ? null : Phrase.of(routine.body(), names.sqlDialect());
    if (body == null || body.tokens().stream().anyMatch(token -> token.is("execute"))) {
      unseen.add(routine.name() + "()");
      return List.of();
    }
    List<Table> tables = readBy(body, routine.name().schema(), within);
    tables.forEach(table -> behindRoutines.add(table.name()));
    return tables;
  }

  /** The tables for which a name stands: itself, or those of its view. */
  List<Table> behind(Phrase name) {
    return behind(name, null, new HashSet<>());
  }

  private List<Table> behind(Phrase name, @Nullable String home, Set<Object> within) {
    Set<TableName> meant = new LinkedHashSet<>(resolve(name).stream().toList());
    if (home != null && name.size() == 1) {
      meant.add(new TableName(home, fold(name.get(0))));
    }
    List<Table> tables = new ArrayList<>();
    for (TableName each : meant) {
      if (names.hidesChanges(each)) {
        unseen.add(each.toString());
      } else if (describe(each).isPresent()) {
        tables.add(describe(each).orElseThrow());
      } else if (within.add(each)) {
        names
            .viewText(each)
            .ifPresent(
                view -> {
                  views.add(each);
                  tables.addAll(readBy(Phrase.of(view, names.sqlDialect()), each.schema(), within));
                });
      }
    }
    return tables;
  }

  Optional<Table> table(Phrase name) {
    return resolve(name).flatMap(this::describe);
  }

  private Optional<Table> describe(TableName name) {
    return described.computeIfAbsent(name, names::describe);
  }

  private Optional<TableName> resolve(Phrase name) {
    String table = fold(name.get(name.size() - 1));
    Optional<String> schema =
        name.size() > 1 ? Optional.of(fold(name.get(name.size() - 3))) : names.schemaOf(table);
    return schema.map(each -> new TableName(each, table));
  }

  private String fold(Token name) {
    return name.kind() == SqlLexer.Kind.WORD ? names.sqlDialect().fold(name.text()) : name.bare();
  }

  /** Where a name can be a table's. */
  private enum Place {
    /** As in EXTRACT (year FROM ...). */
    EXPRESSION,
    QUERY,
    TABLES
  }

  static List<Phrase> mentions(Phrase sql) {
    List<Phrase> found = new ArrayList<>();
    Deque<Place> outer = new ArrayDeque<>();
    Place place = Place.EXPRESSION;
    boolean expected = false;
    for (int i = 0; i < sql.size(); i++) {
      if (sql.is(i, "(") || sql.is(i, "[")) {
        outer.push(place);
        place = expected ? Place.TABLES : Place.EXPRESSION;
      } else if (sql.is(i, ")") || sql.is(i, "]")) {
        place = outer.isEmpty() ? place : outer.pop();
        expected = false;
      } else if (sql.is(i, ";")) {
        place = Place.EXPRESSION;
        expected = false;
      } else if (sql.is(i, AFTER_FROM) || (sql.is(i, "perform") && !expected)) {
        place =
            sql.is(i, "select") || sql.is(i, "perform") || place != Place.EXPRESSION
                ? Place.QUERY
                : place;
        expected = false;
      } else if (sql.is(i, JOINS)
          || (sql.isFrom(i) && place != Place.EXPRESSION)
          || (sql.is(i, ",") && place == Place.TABLES)) {
        place = Place.TABLES;
        expected = true;
      } else if (expected && !sql.is(i, "only") && !sql.is(i, "lateral")) {
        if (sql.get(i).isName() && !sql.is(sql.afterName(i), "(")) {
          found.add(sql.part(i, sql.afterName(i)));
        }
        expected = false;
      }
    }
    return found;
  }
}
