package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.Params;
import io.strait.config.syntax.Source;
import io.strait.node.cluster.process.Logins;
import io.strait.node.cluster.process.StoredFiles;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.ParamStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of a pipeline's two parameter files, on its way to the tables that are asked for.
 *
 * <p>Invariant: no edit is lost, and no statement is added that would carry what an edit hid. A
 * file that nobody has edited is written anew. Any other only gains statements, and loses only
 * exclusions that {@code strait replicate} itself wrote.
 */
final class PipelineFile<P extends Params> {
  /** How the extract's file and the replicat's differ. */
  interface Kind<P extends Params> {
    Class<P> type();

    String process();

    String connection();

    /** {@code TABLE} or {@code MAP}. */
    String keyword();

    String write(Selection tables);

    /** Whether {@code strait replicate} could have written this text for these tables. */
    boolean isUnedited(String text, Selection tables);

    String statementFor(TablePattern pattern);

    Selection selectionOf(P params);

    /** The patterns of statements whose clauses a further wildcard could get round. */
    List<TablePattern> guarded(P params);

    /**
     * Whether the file's last statement takes its tables as they are, and for this pipeline alone.
     */
    boolean endsPlainly(P params);
  }

  private final Kind<P> kind;
  private final StoredFiles files;
  private final ParamStore.@Nullable Stored stored;
  private final Map<String, P> parsed = new HashMap<>();
  private String text;

  PipelineFile(Kind<P> kind, StoredFiles files, Selection asked) {
    this.kind = kind;
    this.files = files;
    stored = files.store().latest(kind.process()).orElse(null);
    text = stored == null ? PipelineHeader.on(kind.write(asked), asked) : files.clearText(stored);
  }

  P params() {
    return parsed.computeIfAbsent(text, this::parse);
  }

  String text() {
    return text;
  }

  /** Fails if the result is no parameter file. */
  void rewrite(String other) {
    parsed.computeIfAbsent(other, this::parse);
    text = other;
  }

  boolean hasChanged() {
    return stored == null || !text.equals(files.clearText(stored));
  }

  ParamStore.Content content() {
    return new IncomingFile(
            kind.process(),
            new Source(name(), 1, text),
            stored,
            false,
            stored == null ? null : stored.content().connection())
        .content(files);
  }

  /** {@code tables} are the source's, as this file's statements name them. */
  void change(
      Selection asked, List<List<TableName>> tables, boolean isNew, Consumer<String> notes) {
    Selection written = written();
    if (stored == null) {
      return;
    } else if (kind.isUnedited(PipelineSettings.without(PipelineHeader.without(text)), written)) {
      String fresh = kind.write(asked) + PipelineSettings.of(text);
      text = fresh.equals(PipelineHeader.without(text)) ? text : PipelineHeader.on(fresh, asked);
      return;
    } else if (isNew && !kind.connection().equals(Logins.of(params()).alias())) {
      throw new InputException(
          "%s is stored already, and does not log in with USERIDALIAS %s; choose another name for the pipeline, or change it with EDIT PARAMS %s"
              .formatted(name(), kind.connection(), kind.process()));
    }
    String before = text;
    List<TablePattern> excluded = changeExclusions(asked, written, tables);
    List<TablePattern> included = new ArrayList<>(written.included());
    for (TablePattern pattern : asked.included()) {
      if (!written.included().contains(pattern)) {
        List<TablePattern> added = statementsFor(pattern, asked, written, tables, notes);
        append(added.stream().map(kind::statementFor).collect(joining()));
        included.addAll(added);
      }
    }
    if (!text.equals(before)) {
      text =
          PipelineHeader.on(text, new Selection(included.stream().distinct().toList(), excluded));
    }
    notes.accept("Kept the edits in " + name() + ".");
  }

  /** Adds TABLE or MAP statements, unless what stands above them would change their meaning. */
  void append(String statements) {
    if (!statements.isEmpty()) {
      addLines(statements);
      if (!kind.endsPlainly(params())) {
        throw new InputException(
            "%s has been edited so that a statement at its end would not simply copy its tables, and nothing was changed; add %s where it belongs with EDIT PARAMS %s, then run this again"
                .formatted(name(), statements.strip().replace('\n', ' '), kind.process()));
      }
    }
  }

  /** Returns the exclusions that are then {@code strait replicate}'s own. */
  private List<TablePattern> changeExclusions(
      Selection asked, Selection written, List<List<TableName>> tables) {
    Selection now = kind.selectionOf(params());
    String keyword = kind.keyword() + "EXCLUDE ";
    List<TablePattern> own = new ArrayList<>();
    for (TablePattern pattern : written.excluded()) {
      // A statement for a table stays in the file when --exclude has taken the table out.
      boolean stillNeeded =
          asked.excluded().contains(pattern)
              || tables.stream()
                  .anyMatch(
                      table ->
                          Selection.matches(pattern, table)
                              && Selection.matchesAny(now.included(), table)
                              && !asked.selects(table)
                              && !asked.excludes(table));
      if (stillNeeded) {
        own.add(pattern);
      } else {
        text =
            text.replaceFirst("(?m)^" + Pattern.quote(keyword + pattern + ";") + "\\h*$\\R?", "");
      }
    }
    List<TablePattern> added =
        asked.excluded().stream().filter(pattern -> !now.excluded().contains(pattern)).toList();
    addLines(Pipeline.lines(keyword, added));
    own.addAll(added);
    return own;
  }

  /** The pattern itself, or else the tables that are new, each by name. */
  private List<TablePattern> statementsFor(
      TablePattern pattern,
      Selection asked,
      Selection written,
      List<List<TableName>> tables,
      Consumer<String> notes) {
    P params = params();
    List<TablePattern> present = kind.selectionOf(params).included();
    List<List<TableName>> matching =
        tables.stream().filter(table -> Selection.matches(pattern, table)).toList();
    List<List<TableName>> unnamed =
        matching.stream().filter(table -> !Selection.matchesAny(present, table)).toList();
    if (present.contains(pattern) || (!pattern.isWildcard() && unnamed.isEmpty())) {
      return List.of();
    }
    List<TablePattern> removed =
        written.included().stream().filter(each -> !present.contains(each)).toList();
    boolean widens =
        Stream.concat(
                kind.guarded(params).stream(),
                pattern.isWildcard() ? removed.stream() : Stream.empty())
            .anyMatch(
                other ->
                    (pattern.isWildcard() && mayOverlap(pattern, other))
                        || matching.stream().anyMatch(table -> Selection.matches(other, table)));
    if (!widens) {
      return List.of(pattern);
    }
    notes.accept(
        "%s %s would get round an edit in %s, so its tables are named there one by one. Run this again when the source has more."
            .formatted(kind.keyword(), pattern, name()));
    return unnamed.stream()
        .filter(table -> !asked.excludes(table) && !Selection.matchesAny(removed, table))
        .map(table -> Selection.exactly(highestFree(table, pattern, matching, present)))
        .distinct()
        .toList();
  }

  /** A partition is named by its parent, unless a statement names another partition of that. */
  private static TableName highestFree(
      List<TableName> lineage,
      TablePattern pattern,
      List<List<TableName>> matching,
      List<TablePattern> present) {
    TableName highest = lineage.get(0);
    for (TableName parent : lineage.subList(1, lineage.size())) {
      if (Selection.matches(pattern, List.of(parent))
          && matching.stream()
              .noneMatch(table -> table.contains(parent) && Selection.matchesAny(present, table))) {
        highest = parent;
      }
    }
    return highest;
  }

  private static boolean mayOverlap(TablePattern one, TablePattern other) {
    return mayOverlap(one.schema(), other.schema()) && mayOverlap(one.table(), other.table());
  }

  private static boolean mayOverlap(NamePattern one, NamePattern other) {
    return (one.isWildcard() && other.isWildcard())
        || one.matches(other.text())
        || other.matches(one.text());
  }

  /**
   * What {@code strait replicate} last put into the file. An edit may have removed the header, and
   * release 0.1.0 wrote none, so earlier versions count too.
   */
  Selection written() {
    List<String> versions = new ArrayList<>();
    for (int version = stored == null ? 0 : stored.version(); version > 0; version--) {
      String earlier =
          files.store().version(kind.process(), version).map(files::clearText).orElse("");
      Optional<Selection> noted = PipelineHeader.of(earlier);
      if (noted.isPresent()) {
        return noted.get();
      }
      versions.add(earlier);
    }
    return versions.stream()
        .flatMap(earlier -> selectionIfUnedited(earlier).stream())
        .findFirst()
        .orElse(new Selection(List.of(), List.of()));
  }

  private Optional<Selection> selectionIfUnedited(String earlier) {
    try {
      return Optional.of(kind.selectionOf(parse(earlier)))
          .filter(tables -> kind.isUnedited(earlier, tables));
    } catch (InputException noLongerValid) {
      return Optional.empty();
    }
  }

  private void addLines(String lines) {
    text += (lines.isEmpty() || text.endsWith("\n") ? "" : "\n") + lines;
  }

  private P parse(String version) {
    return files.parse(new ParamStore.Stored(kind.process(), 0, version), kind.type());
  }

  private String name() {
    return FileKeys.fileName(kind.process());
  }
}
