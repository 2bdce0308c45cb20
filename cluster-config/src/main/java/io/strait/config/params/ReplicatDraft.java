package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Truncates;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The MAP statements of a replicat's file, in their order. */
final class ReplicatDraft {
  private final List<MapRule> maps = new ArrayList<>();

  void map(Cursor in, Truncates truncates) {
    in.spanLines();
    TablePattern source = TablePatterns.read(in);
    if (!in.accept("TARGET")) {
      TableClauses.OPTIONS.rejectRefused(in);
      String remedy = "write MAP schema.table, TARGET schema.table;";
      throw in.expected("TARGET", Spelling.suggest(in.peekKeyword(), List.of("TARGET"), remedy));
    }
    int targetAt = in.nextOffset();
    TablePattern target = TablePatterns.read(in);
    NamePattern catalog = target.catalog();
    if (Stream.of(catalog, target.schema(), target.table())
        .anyMatch(part -> part != null && !part.quoted() && part.text().contains("?"))) {
      throw in.error(targetAt, "a target cannot hold ?; use * for the source's whole name");
    }
    if (catalog != null && catalog.isWildcard() && source.catalog() == null) {
      throw in.error(targetAt, "the source has no catalog for this * to stand for; name one");
    }
    TableClauses.read(in);
    maps.add(MapRule.plain(source, target, truncates));
  }

  List<MapRule> maps(Source source, int headerAt) {
    if (maps.isEmpty()) {
      throw source.error(
          headerAt, "the replicat maps no table; add MAP schema.table, TARGET schema.table;");
    }
    return List.copyOf(maps);
  }
}
