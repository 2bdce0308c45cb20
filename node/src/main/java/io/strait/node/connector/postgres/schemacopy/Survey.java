package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.capture.PostgresInquiry;
import io.strait.node.spi.capture.Disclosure;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads of the source all that the missing tables are made from. */
public record Survey(Map<TableName, TableName> names, TargetCatalog existing, Options options)
    implements PostgresInquiry<Survey.Found> {
  record Found(
      List<NewTable> tables, TableParts parts, SourceObjects objects, List<String> notes) {}

  @Override
  public Found read(Connection source) throws SQLException {
    return Catalog.read(
        source,
        options,
        reader -> {
          List<String> notes = new ArrayList<>();
          List<NewTable> tables =
              new Placement(SourceTables.read(reader, names.keySet()), names, existing, notes)
                  .newTables();
          TableParts parts = TableParts.read(reader, tables);
          return new Found(
              tables,
              parts,
              SourceObjects.neededBy(reader, parts.ids(), parts.ownedSequences()),
              notes);
        });
  }

  @Override
  public Found narrow(Found found, Disclosure disclosure) {
    if (!names.keySet().stream().allMatch(disclosure::sendsAllColumns)
        || found.objects().all().stream()
            .anyMatch(
                object ->
                    disclosure.isRevealedBy(
                        object.identity() + " " + statementOf(object.definition()), null))) {
      throw Disclosure.refusal("a part of those tables' definitions");
    }
    return found;
  }

  private static String statementOf(@Nullable Definition definition) {
    return definition instanceof Definition.Made made
        ? made.statement()
        : definition instanceof Definition.Routine routine ? routine.statement() : "";
  }
}
