package io.strait.node.mapping.query;

import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.mapping.sql.Dictionary;
import io.strait.node.mapping.sql.Relation;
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
import org.jspecify.annotations.Nullable;

/** Finds the tables that SQL reads, through subqueries and views. It may find more, never fewer. */
public final class Sources {
  private static final Set<String> JOINS = Phrase.words("join straight_join apply table");
  private static final Set<String> AFTER_FROM =
      Phrase.words("where group having order union intersect except minus select values");

  private final Dictionary names;
  private final Map<TableName, Optional<Relation>> described = new HashMap<>();
  private final Set<TableName> views = new TreeSet<>();
  private final Set<String> unknown = new TreeSet<>();

  public Sources(Dictionary names) {
    this.names = names;
  }

  /** The views that have been passed through. */
  public Set<TableName> views() {
    return views;
  }

  /** What was read from and is no table or view, such as a foreign table. */
  public Set<String> unknown() {
    return unknown;
  }

  public List<Relation> readBy(String sql) {
    return mentions(Phrase.of(sql, names.spelling())).stream()
        .flatMap(name -> behind(name).stream())
        .toList();
  }

  /** The tables for which a name stands: itself, or those of its view. */
  List<Relation> behind(Phrase name) {
    return behind(name, null, new HashSet<>());
  }

  private List<Relation> behind(Phrase name, @Nullable String viewSchema, Set<TableName> within) {
    Set<TableName> meant = new LinkedHashSet<>(resolve(name).stream().toList());
    if (viewSchema != null && name.size() == 1) {
      meant.add(new TableName(viewSchema, fold(name.get(0))));
    }
    List<Relation> tables = new ArrayList<>();
    for (TableName each : meant) {
      Optional<Relation> table = describe(each);
      Optional<String> view = table.isPresent() ? Optional.empty() : names.viewText(each);
      table.ifPresent(tables::add);
      if (view.isPresent() && within.add(each)) {
        views.add(each);
        mentions(Phrase.of(view.get(), names.spelling()))
            .forEach(inner -> tables.addAll(behind(inner, each.schema(), within)));
      } else if (table.isEmpty() && view.isEmpty() && name.size() > 1) {
        unknown.add(name.text());
      }
    }
    return tables;
  }

  Optional<Relation> table(Phrase name) {
    return resolve(name).flatMap(this::describe);
  }

  private Optional<Relation> describe(TableName name) {
    return described.computeIfAbsent(name, names::describe);
  }

  private Optional<TableName> resolve(Phrase name) {
    String table = fold(name.get(name.size() - 1));
    Optional<String> schema =
        name.size() > 1 ? Optional.of(fold(name.get(name.size() - 3))) : names.schemaOf(table);
    return schema.map(each -> new TableName(each, table));
  }

  private String fold(Token name) {
    return name.kind() == SqlLexer.Kind.WORD ? names.spelling().fold(name.text()) : name.bare();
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
      } else if (sql.is(i, AFTER_FROM)) {
        place = sql.is(i, "select") || place != Place.EXPRESSION ? Place.QUERY : place;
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
