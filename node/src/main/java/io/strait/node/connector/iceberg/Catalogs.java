package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import io.strait.config.props.IcebergFiles;
import io.strait.config.props.IcebergProps;
import io.strait.node.connector.handler.PlainNames;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Names, finds and creates tables, in a catalog of any of the three types. */
final class Catalogs implements Closeable {
  private static final String KEEPS = "strait.keeps";
  private static final String OWN_NAMESPACE = "strait";
  private static final String CHECKPOINTS = "checkpoint_";
  private static final int LONGEST_NAME = 200;
  private static final int PATIENCE_MILLIS = 60_000;

  /** A name is also a folder's. */
  private static final Pattern REFUSED = Pattern.compile("[^\\w-]|^_");

  private static final Pattern REFUSED_BESIDE_CHECKPOINTS =
      Pattern.compile(REFUSED + "|^" + CHECKPOINTS);

  private static final Map<String, String> OF_TABLES =
      Map.of(
          TableProperties.FORMAT_VERSION, "2",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20",
          TableProperties.MANIFEST_MIN_MERGE_COUNT, "8",
          TableProperties.MAX_SNAPSHOT_AGE_MS, "3600000",
          TableProperties.MIN_SNAPSHOTS_TO_KEEP, "10",
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Integer.toString(128 << 20));

  /** A table's first commit gives it its columns. */
  private static final Schema NO_COLUMNS =
      new Schema(Types.NestedField.optional(1, "_strait", Types.IntegerType.get()));

  private final IcebergProps props;
  private final Warehouse warehouse;
  private final Scope scope;
  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> ofNewTables = new HashMap<>();
  private final List<Closeable> opened = new ArrayList<>();
  private @Nullable Catalog catalog;

  Catalogs(IcebergProps props, HandlerSetup setup, Warehouse warehouse) {
    this.props = props;
    this.warehouse = warehouse;
    scope = setup.scope();
    settings.putAll(props.catalog());
    if (props.catalogType() == IcebergProps.CatalogType.REST) {
      settings.put("rest.client.max-retries", "1"); // the replicat retries, and says so meanwhile
      settings.put("rest.client.connection-timeout-ms", "10000");
      settings.put("rest.client.socket-timeout-ms", Integer.toString(PATIENCE_MILLIS));
      settings.put("rest-metrics-reporting-enabled", "false");
    } else {
      settings.compute(
          "warehouse", (key, location) -> Warehouse.absolute(requireNonNull(location)));
      settings.put("jdbc.loginTimeout", "20");
    }
    props
        .catalogFile()
        .map(path -> setup.file(path))
        .ifPresent(file -> settings.putAll(IcebergFiles.catalog(file.name(), file.text())));
    props
        .tableFile()
        .map(path -> setup.file(path))
        .ifPresent(file -> ofNewTables.putAll(IcebergFiles.table(file.name(), file.text())));
    ofNewTables.put(KEEPS, keeps(props.appendOnly()));
  }

  static TableIdentifier ofCheckpoints(String writer) {
    return TableIdentifier.of(
        OWN_NAMESPACE, PlainNames.of(CHECKPOINTS + writer, REFUSED, LONGEST_NAME));
  }

  static boolean keepsHistory(Map<String, String> properties) {
    return keeps(true).equals(properties.get(KEEPS));
  }

  /** A target table. Refuses one that the handler cannot keep. */
  Optional<TableOperations> find(TableName name) {
    Optional<TableOperations> found = load(identifier(name));
    found
        .map(TableOperations::current)
        .flatMap(this::objection)
        .ifPresent(
            objection -> {
              throw new Fault(
                  Code.TARGET_REFUSED,
                  "The Iceberg table " + identifier(name) + " " + objection + ".",
                  "Rename it, or give the MAP statement another TARGET. Then START the replicat, and RELOAD the table for the rows that it has already.");
            });
    return found;
  }

  TableOperations create(TableName name) {
    return create(identifier(name), NO_COLUMNS, ofNewTables);
  }

  Optional<TableOperations> load(TableIdentifier name) {
    if (props.catalogType() == IcebergProps.CatalogType.HADOOP) {
      return Optional.<TableOperations>of(new FolderTable(warehouse, folderOf(name)))
          .filter(table -> table.refresh() != null);
    }
    try {
      return Optional.of(((HasTableOperations) catalog().loadTable(name)).operations());
    } catch (NoSuchTableException | NoSuchNamespaceException missing) {
      return Optional.empty();
    }
  }

  TableOperations create(TableIdentifier name, Schema schema, Map<String, String> own) {
    Map<String, String> properties = new HashMap<>(OF_TABLES);
    properties.putAll(own);
    if (props.catalogType() == IcebergProps.CatalogType.HADOOP) {
      var table = new FolderTable(warehouse, folderOf(name));
      table.commit(
          null,
          TableMetadata.newTableMetadata(
              schema, PartitionSpec.unpartitioned(), folderOf(name), properties));
      return table;
    }
    var namespaces = (SupportsNamespaces) catalog();
    if (!namespaces.namespaceExists(name.namespace())) {
      namespaces.createNamespace(name.namespace());
    }
    return ((HasTableOperations)
            catalog().createTable(name, schema, PartitionSpec.unpartitioned(), properties))
        .operations();
  }

  @Override
  public void close() {
    var all = new Scope();
    opened.forEach(scope::remove);
    opened.forEach(all::add);
    all.abort();
  }

  /** With no login in it. */
  @Override
  public String toString() {
    return "the Iceberg catalog at "
        + requireNonNull(settings.getOrDefault("uri", settings.get("warehouse")))
            .replaceFirst("\\?.*", "");
  }

  private static String keeps(boolean history) {
    return history ? "history" : "current rows";
  }

  private Optional<String> objection(TableMetadata table) {
    String keeps = table.properties().get(KEEPS);
    if (keeps == null) {
      return Optional.of("was not created by Strait");
    } else if (!keeps.equals(ofNewTables.get(KEEPS))) {
      return Optional.of("keeps " + keeps + ", and appendOnly is " + props.appendOnly());
    } else if (table.formatVersion() != 2
        || table.specs().stream().anyMatch(PartitionSpec::isPartitioned)) {
      return Optional.of("has been partitioned, or is no longer of format 2");
    }
    return Optional.empty();
  }

  private static TableIdentifier identifier(TableName name) {
    Pattern refused =
        name.schema().equalsIgnoreCase(OWN_NAMESPACE) ? REFUSED_BESIDE_CHECKPOINTS : REFUSED;
    return TableIdentifier.of(
        PlainNames.of(name.schema(), REFUSED, LONGEST_NAME),
        PlainNames.of(name.name(), refused, LONGEST_NAME));
  }

  private String folderOf(TableIdentifier name) {
    return settings.get("warehouse") + "/" + name.namespace() + "/" + name.name();
  }

  private Catalog catalog() {
    if (catalog == null) {
      catalog = props.catalogType() == IcebergProps.CatalogType.JDBC ? jdbc() : rest();
    }
    return catalog;
  }

  private Catalog jdbc() {
    var pool =
        new JdbcClientPool(1, settings.get("uri"), settings) {
          @Override
          protected Connection newClient() {
            Connection made = super.newClient();
            endWith(() -> abort(made));
            try {
              made.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
            } catch (SQLException failure) {
              throw new UncheckedSQLException(failure, "The connection failed");
            }
            return made;
          }
        };
    var jdbc = new JdbcCatalog(any -> warehouse, any -> pool, true);
    jdbc.initialize(props.catalogName(), settings);
    return jdbc;
  }

  private static void abort(Connection connection) throws IOException {
    try (connection) {
      connection.abort(Runnable::run);
    } catch (SQLException failure) {
      throw new IOException(failure);
    }
  }

  private Catalog rest() {
    var rest =
        new RESTSessionCatalog(
            config -> {
              HTTPClient client =
                  HTTPClient.builder(config)
                      .uri(config.get("uri"))
                      .withHeaders(RESTUtil.configHeaders(config))
                      .build();
              endWith(client);
              return client;
            },
            (session, config) -> warehouse);
    endWith(rest);
    rest.initialize(props.catalogName(), settings);
    return rest.asCatalog(SessionCatalog.SessionContext.createEmpty());
  }

  private void endWith(Closeable ending) {
    opened.add(ending);
    scope.add(ending);
  }
}
