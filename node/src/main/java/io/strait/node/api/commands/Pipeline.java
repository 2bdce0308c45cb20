package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.names.Names;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.StoredConnection;
import io.strait.node.cluster.secrets.Vault;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.table.Selection;
import java.util.List;
import java.util.function.UnaryOperator;

/** What {@code strait replicate} makes of a request: two ordinary processes and a trail between. */
record Pipeline(
    String name, Endpoint from, Endpoint to, Selection selection, PipelineOptions options) {
  private static final String EXTRACT = Catalog.PIPELINE_EXTRACT;
  private static final String REPLICAT = Catalog.PIPELINE_REPLICAT;

  static Pipeline of(ReplicateRequest request) {
    String exclude = request.exclude();

    return new Pipeline(
        checkedName(request.name()),
        new Endpoint(request.from(), null, request.fromPassword()),
        new Endpoint(request.to(), null, request.toPassword()),
        new Selection(
            TablePatterns.parseList("--tables", request.tables()).stream().distinct().toList(),
            exclude == null ? List.of() : TablePatterns.parseList("--exclude", exclude)),
        PipelineOptions.of(request));
  }

  Pipeline between(Endpoint source, Endpoint target) {
    return new Pipeline(name, source, target, selection, options);
  }

  static List<String> processesOf(String name) {
    return List.of(checkedName(name) + EXTRACT, checkedName(name) + REPLICAT);
  }

  private static String checkedName(String name) {
    if (name.length() + EXTRACT.length() > Names.MAX_PROCESS) {
      throw new InputException(
          "the name of a pipeline has at most "
              + (Names.MAX_PROCESS - EXTRACT.length())
              + " characters; shorten it");
    }
    String extract = Names.process(name + EXTRACT);
    return extract.substring(0, extract.length() - EXTRACT.length());
  }

  String extract() {
    return name + EXTRACT;
  }

  String replicat() {
    return name + REPLICAT;
  }

  String sourceConnection() {
    return name + Catalog.PIPELINE_SOURCE;
  }

  String targetConnection() {
    return targetConnectionOf(name);
  }

  static String targetConnectionOf(String name) {
    return name + "_tgt";
  }

  String extractParams(Selection tables) {
    return "EXTRACT "
        + extract()
        + "\nUSERIDALIAS "
        + sourceConnection()
        + "\nEXTTRAIL ./dirdat/"
        + name
        + "\nGETTRUNCATES\nDDL INCLUDE MAPPED\n"
        + lines("TABLEEXCLUDE ", tables.excluded())
        + lines("TABLE ", tables.included());
  }

  String replicatParams(Selection tables, UnaryOperator<TablePattern> targets) {
    return "REPLICAT "
        + replicat()
        + "\nUSERIDALIAS "
        + targetConnection()
        + "\nGETTRUNCATES\nDDL INCLUDE MAPPED\n"
        + lines("MAPEXCLUDE ", tables.excluded())
        + tables.included().stream()
            .map(pattern -> map(pattern, targets.apply(pattern)))
            .collect(joining());
  }

  static String map(TablePattern source, TablePattern target) {
    return "MAP " + source + ", TARGET " + target + ";\n";
  }

  static String lines(String keyword, List<TablePattern> patterns) {
    return patterns.stream().map(pattern -> keyword + pattern + ";\n").collect(joining());
  }

  /** They replace any of the same names. */
  List<CatalogEvent> connectionsSaved(Vault vault) {
    return List.of(
        new CatalogEvent.ConnectionSaved(
            StoredConnection.seal(sourceConnection(), from, vault), true),
        new CatalogEvent.ConnectionSaved(
            StoredConnection.seal(targetConnection(), to, vault), true));
  }
}
