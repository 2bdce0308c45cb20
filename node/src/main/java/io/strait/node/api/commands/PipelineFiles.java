package io.strait.node.api.commands;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.node.cluster.process.StoredFiles;
import io.strait.node.replication.extract.TableIndex;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.ParamStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's two parameter files once a request has changed them, and the tables that they then
 * replicate. Nothing is stored. No table is dropped or left out without a word.
 */
final class PipelineFiles {
  /** A table of the source, and its name and ancestors as the replicat gets them. */
  record Table(List<TableName> lineage, List<TableName> arriving) {
    TableName name() {
      return lineage.get(0);
    }
  }

  private final Pipeline pipeline;
  private final Results results;
  private final PipelineFile<ExtractParams> extract;
  private final PipelineFile<ReplicatParams> replicat;
  private final List<List<TableName>> atSource;
  private final List<Table> tables;
  private final List<String> notes = new ArrayList<>();

  /** It {@code exists} if either of its processes does. Their files outlive them. */
  PipelineFiles(
      Pipeline pipeline,
      SourceDatabase source,
      TargetDatabase target,
      StoredFiles stored,
      boolean exists,
      Results results) {
    this.pipeline = pipeline;
    this.results = results;
    Selection asked = pipeline.selection();
    extract = new PipelineFile<>(new OfExtract(pipeline), stored, asked);
    replicat =
        new PipelineFile<>(
            new OfReplicat(pipeline, target, targetSchema(stored, exists), exists), stored, asked);
    List<TablePattern> patterns =
        Stream.concat(asked.included().stream(), Selection.of(extract.params()).included().stream())
            .toList();
    atSource =
        source.tables(new Selection(patterns, List.of())).stream()
            .filter(table -> table.isAskedForBy(asked))
            .map(SourceView.Candidate::lineage)
            .toList();
    requireMatches(source);
    refuseMisspeltExclusions(source, exists ? selection().excluded() : List.of());
    List<Table> earlier = exists ? replicated() : List.of();
    extract.change(asked, atSource, !exists, notes::add);
    Upstream.Stage stage = stage(HiddenColumns::new);
    replicat.change(
        asked,
        atSource.stream().flatMap(table -> stage.lineageOf(table).stream()).toList(),
        !exists,
        notes::add);
    replicat.rewrite(
        PipelineSettings.changed(
            replicat.text(),
            pipeline.options(),
            !exists && !source.engine().equals(target.engine())));
    tables = replicated();
    compareWith(earlier);
  }

  /**
   * The tables that the pipeline was last asked for, and those that an edit has added to both
   * files.
   */
  static Selection lastAsked(Pipeline pipeline, StoredFiles stored) {
    Selection written =
        new PipelineFile<>(new OfExtract(pipeline), stored, pipeline.selection()).written();
    List<TablePattern> mapped =
        stored
            .newest(pipeline.replicat(), ReplicatParams.class)
            .map(params -> Selection.of(params).included())
            .orElse(List.of());
    return new Selection(
        Stream.concat(written.included().stream(), mapped.stream()).distinct().toList(),
        written.excluded());
  }

  private @Nullable NamePattern targetSchema(StoredFiles stored, boolean exists) {
    NamePattern asked = pipeline.options().targetSchema();
    NamePattern earlier =
        stored
            .store()
            .latest(pipeline.replicat())
            .map(stored::clearText)
            .flatMap(PipelineSettings::targetSchema)
            .orElse(null);
    if (exists && asked != null && !asked.equals(earlier)) {
      throw new InputException(
          "pipeline "
              + pipeline.name()
              + " exists, and was not made with that --target-schema; leave the option out, or DELETE PIPELINE "
              + pipeline.name()
              + " first");
    }
    return asked == null ? earlier : asked;
  }

  List<Table> tables() {
    return tables;
  }

  /** To be told once the files are stored. */
  List<String> notes() {
    return notes;
  }

  Selection selection() {
    return Selection.of(extract.params());
  }

  PipelineFile<ExtractParams> extract() {
    return extract;
  }

  ReplicatParams replicatParams() {
    return replicat.params();
  }

  Upstream.Stage stage(Supplier<HiddenColumns> hidden) {
    ExtractParams params = extract.params();
    return params.outputs().stream()
        .filter(output -> output.trail().equals(pipeline.name()))
        .findFirst()
        .map(output -> new Upstream.Stage(params, output, hidden))
        .orElseThrow(
            () ->
                new InputException(
                    "%s.prm does not write the trail %s; choose another name for the pipeline, or change it with EDIT PARAMS %1$s"
                        .formatted(pipeline.extract(), pipeline.name())));
  }

  void hide(TableName table, String column) {
    extract.append(
        "TABLE %s, COLSEXCEPT (%s);\n"
            .formatted(Selection.exactly(table), NamePattern.exactly(column)));
  }

  /** Those that differ from the stored ones, by process. */
  Map<String, ParamStore.Content> changed() {
    Map<String, ParamStore.Content> contents = new LinkedHashMap<>();
    if (extract.hasChanged()) {
      contents.put(pipeline.extract(), extract.content());
    }
    if (replicat.hasChanged()) {
      contents.put(pipeline.replicat(), replicat.content());
    }
    return contents;
  }

  private void requireMatches(SourceDatabase source) {
    Selection asked = pipeline.selection();
    for (TablePattern pattern : asked.included()) {
      if (atSource.stream().noneMatch(table -> Selection.matches(pattern, table))) {
        Optional<TableName> near =
            TableIndex.of(source, Selection.ALL)
                .nearest(pattern, table -> !asked.selects(List.of(table)));
        results.fail(
            "On the source: no table matches "
                + pattern
                + "."
                + TableIndex.suggestion(near)
                + "\n    Check its spelling in --tables; views and foreign tables have no log.");
      }
    }
    if (!results.hasFailed() && atSource.stream().noneMatch(asked::selects)) {
      results.fail("On the source: --exclude leaves out every table that --tables matches.");
    }
  }

  /** The table that was meant would be copied. {@code inForce} may name tables that have gone. */
  private void refuseMisspeltExclusions(SourceDatabase source, List<TablePattern> inForce) {
    Selection asked = pipeline.selection();
    List<TablePattern> unmatched =
        asked.excluded().stream()
            .filter(pattern -> !inForce.contains(pattern))
            .filter(
                pattern -> atSource.stream().noneMatch(table -> Selection.matches(pattern, table)))
            .toList();
    if (unmatched.isEmpty()) {
      return;
    }
    TableIndex all = TableIndex.of(source, Selection.ALL);
    for (TablePattern pattern : unmatched) {
      Optional<TableName> meant =
          pattern.isWildcard() || all.has(pattern)
              ? Optional.empty()
              : all.nearest(pattern, table -> asked.selects(List.of(table)));
      if (meant.isPresent()) {
        results.fail(
            "On the source: no table matches "
                + pattern
                + " of --exclude."
                + TableIndex.suggestion(meant)
                + "\n    Check its spelling. To exclude a table that is yet to be created, end its name with *.");
      } else {
        notes.add("So far, --exclude " + pattern + " leaves out no table.");
      }
    }
  }

  private List<Table> replicated() {
    Upstream.Stage stage = stage(HiddenColumns::new);
    TableMap map = new TableMap(replicat.params());
    return atSource.stream()
        .flatMap(
            table ->
                stage
                    .lineageOf(table)
                    .filter(map::maps)
                    .map(arriving -> new Table(table, arriving))
                    .stream())
        .toList();
  }

  private void compareWith(List<Table> earlier) {
    Selection asked = pipeline.selection();
    Set<TableName> kept = tables.stream().map(Table::name).collect(toSet());
    List<TableName> unnamed =
        roots(
            Stream.concat(earlier.stream(), tables.stream())
                .map(Table::lineage)
                .filter(table -> !asked.selects(table) && !asked.excludes(table)));
    if (!unnamed.isEmpty()) {
      results.fail(
          "Pipeline %s has %s that --tables does not name.\n    To keep them, add them to --tables. To stop replicating them, add --exclude '%s'."
              .formatted(
                  pipeline.name(),
                  Words.some(unnamed, "table"),
                  unnamed.stream()
                      .map(TableName::toString)
                      .collect(joining(","))
                      .replace("'", "'\\''")));
    }
    List<TableName> editedOut =
        atSource.stream()
            .filter(table -> asked.selects(table) && !kept.contains(table.get(0)))
            .map(table -> table.get(0))
            .toList();
    List<TableName> refused = editedOut.stream().filter(asked::namesExactly).toList();
    if (!refused.isEmpty()) {
      results.fail(
          "An edit in %s.prm or %s.prm leaves out %s that --tables names.\n    Take them out of --tables, or undo the edit with EDIT PARAMS."
              .formatted(pipeline.extract(), pipeline.replicat(), Words.some(refused, "table")));
    } else if (!editedOut.isEmpty()) {
      notes.add("The parameter files go on leaving out " + Words.some(editedOut, "table") + ".");
    }
    List<TableName> dropped =
        earlier.stream().filter(table -> asked.excludes(table.lineage())).map(Table::name).toList();
    if (!dropped.isEmpty()) {
      notes.add(
          "As --exclude asks, the pipeline stops replicating "
              + Words.some(dropped, "table")
              + ". Their rows on the target stay as they are.");
    }
  }

  /** Partitions are named by their partitioned table, unless some of that is still asked for. */
  private List<TableName> roots(Stream<List<TableName>> lineages) {
    Set<TableName> wanted =
        atSource.stream()
            .filter(pipeline.selection()::selects)
            .flatMap(List::stream)
            .collect(toSet());
    return lineages
        .map(
            table ->
                table.stream()
                    .filter(name -> !wanted.contains(name))
                    .reduce(table.get(0), (lower, higher) -> higher))
        .distinct()
        .sorted()
        .toList();
  }

  private record OfExtract(Pipeline pipeline) implements PipelineFile.Kind<ExtractParams> {
    @Override
    public Class<ExtractParams> type() {
      return ExtractParams.class;
    }

    @Override
    public String process() {
      return pipeline.extract();
    }

    @Override
    public String connection() {
      return pipeline.sourceConnection();
    }

    @Override
    public String keyword() {
      return "TABLE";
    }

    @Override
    public String write(Selection tables) {
      return pipeline.extractParams(tables);
    }

    @Override
    public boolean isUnedited(String text, Selection tables) {
      return text.equals(write(tables));
    }

    @Override
    public String statementFor(TablePattern pattern) {
      return Pipeline.lines("TABLE ", List.of(pattern));
    }

    @Override
    public Selection selectionOf(ExtractParams params) {
      return Selection.of(params);
    }

    /** A statement that names its table in full counts before any wildcard. */
    @Override
    public List<TablePattern> guarded(ExtractParams params) {
      return params.outputs().stream()
          .flatMap(output -> output.tables().stream())
          .filter(rule -> rule.source().isWildcard() && !rule.keepsRowsAndName())
          .map(TableRule::source)
          .toList();
    }

    @Override
    public boolean endsPlainly(ExtractParams params) {
      List<TableRule> rules = params.outputs().get(0).tables();
      return params.outputs().size() == 1 && rules.get(rules.size() - 1).keepsRowsAndName();
    }
  }

  private record OfReplicat(
      Pipeline pipeline, TargetDatabase target, @Nullable NamePattern schema, boolean exists)
      implements PipelineFile.Kind<ReplicatParams> {
    @Override
    public Class<ReplicatParams> type() {
      return ReplicatParams.class;
    }

    @Override
    public String process() {
      return pipeline.replicat();
    }

    @Override
    public String connection() {
      return pipeline.targetConnection();
    }

    @Override
    public String keyword() {
      return "MAP";
    }

    @Override
    public String write(Selection tables) {
      return pipeline.replicatParams(tables, this::targetOf);
    }

    /** A removed pipeline of this name may have had another database as its target. */
    @Override
    public boolean isUnedited(String text, Selection tables) {
      return exists
          ? text.equals(write(tables))
          : withoutTargetSchemas(text).equals(withoutTargetSchemas(write(tables)));
    }

    private static String withoutTargetSchemas(String text) {
      return text.replaceAll("(?m)(?<=, TARGET ).*(?=\\.\\*;$)", "");
    }

    @Override
    public String statementFor(TablePattern pattern) {
      return Pipeline.map(pattern, targetOf(pattern));
    }

    @Override
    public Selection selectionOf(ReplicatParams params) {
      return Selection.of(params);
    }

    @Override
    public List<TablePattern> guarded(ReplicatParams params) {
      return params.maps().stream().filter(rule -> !isPlain(rule)).map(MapRule::source).toList();
    }

    @Override
    public boolean endsPlainly(ReplicatParams params) {
      return isPlain(params.maps().get(params.maps().size() - 1));
    }

    private TablePattern targetOf(TablePattern pattern) {
      NamePattern usual =
          target
              .schemaInPlaceOf(pattern.schema().toString())
              .map(NamePattern::exactly)
              .orElse(NamePattern.ANY);
      return new TablePattern(null, requireNonNullElse(schema, usual), NamePattern.ANY);
    }

    private boolean isPlain(MapRule rule) {
      return rule.shaping().equals(Shaping.NONE)
          && !rule.changesOperations()
          && !rule.has(ApplyMode.ALLOWDUPTARGETMAP)
          && rule.target().equals(targetOf(rule.source()));
    }
  }
}
