package io.strait.config.props;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The {@code iceberg} handler.
 *
 * @param catalog the catalog's properties, under Iceberg's own names
 * @param catalogFile names a file with more of them
 * @param tableFile names a file with properties for the tables that are created
 * @param commitInterval the longest that a change waits to be published
 */
public record IcebergProps(
    CatalogType catalogType,
    String catalogName,
    Map<String, String> catalog,
    Optional<String> catalogFile,
    Optional<String> tableFile,
    HadoopProps hadoop,
    Duration commitInterval,
    boolean appendOnly)
    implements HandlerProps {
  private static final Duration USUAL_INTERVAL = Duration.ofSeconds(30);

  /** A driver's other options can name classes to load, and files to read or write. */
  private static final Pattern JDBC_URL =
      Pattern.compile(
          "jdbc:sqlite:[\\w./ -]+|jdbc:(postgresql|mariadb|mysql)://[\\w.,:\\[\\]-]+/[\\w$-]+"
              + "([?&](user|password|ssl|sslmode|sslMode|sslrootcert|serverSslCert|currentSchema|targetServerType)=[^&?]*){0,16}");

  public enum CatalogType {
    HADOOP,
    JDBC,
    REST
  }

  static IcebergProps read(Settings settings) {
    Section handler = settings.handler();
    CatalogType type = handler.choice("catalogType", CatalogType.HADOOP);
    Map<String, String> catalog = new TreeMap<>();
    if (type != CatalogType.REST) {
      catalog.put("warehouse", warehouse(handler));
    }
    if (type == CatalogType.JDBC) {
      catalog.put("uri", jdbcUrl(handler.required("jdbcUrl", "jdbc:postgresql://host/catalog")));
      handler.line("jdbcUser").ifPresent(line -> catalog.put("jdbc.user", line.value()));
      handler.line("jdbcPassword").ifPresent(line -> catalog.put("jdbc.password", line.value()));
    } else if (type == CatalogType.REST) {
      Line uri = handler.required("restCatalogUri", "https://host:8181");
      if (!uri.value().matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
        throw uri.expected(
            "an address such as https://host:8181, with the login in restCatalogProperties");
      }
      catalog.put("uri", uri.value());
      handler
          .line("warehouseLocation")
          .ifPresent(line -> catalog.put("warehouse", IcebergFiles.literal(line)));
    }
    if (type != CatalogType.REST) {
      handler
          .line("restCatalogProperties")
          .ifPresent(line -> settings.noEffect(line, "catalogType is not rest"));
    }

    Duration interval = handler.duration("fileRollInterval");
    return new IcebergProps(
        type,
        handler.line("catalogName").map(Line::value).orElse("strait"),
        catalog,
        handler
            .line("restCatalogProperties")
            .filter(any -> type == CatalogType.REST)
            .map(Line::value),
        handler.line("icebergTableProperties").map(Line::value),
        HadoopProps.read(settings, handler),
        interval.isZero() ? USUAL_INTERVAL : interval,
        handler.flag("appendOnly", false));
  }

  private static String warehouse(Section handler) {
    Line line = handler.required("warehouseLocation", "/data/warehouse");
    String scheme =
        handler
            .line("fileSystemScheme")
            .map(typed -> Section.choice(typed, List.of("file://", "hdfs://")))
            .orElse("file://");
    String location = line.value().replaceFirst("(?<=[^/:])/+$", "");
    if (location.matches("file:/(//)?[^/].*|hdfs://[^/]*/.+")) {
      return location;
    } else if (location.matches("(?s).*[:\\p{Cntrl}].*")
        || (scheme.equals("hdfs://") && !location.startsWith("/"))) {
      throw line.expected("a folder, such as /data/warehouse or hdfs://host:8020/warehouse");
    }
    return location.startsWith("/") ? scheme + location : location;
  }

  private static String jdbcUrl(Line line) {
    if (!JDBC_URL.matcher(line.value()).matches()) {
      throw line.expected(
          "the URL of a PostgreSQL, MySQL, MariaDB or SQLite database, with no options but those of the login, TLS and the schema");
    }
    return line.value().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
  }

  @Override
  public boolean holdsRows() {
    return !appendOnly;
  }

  /** The catalog's properties can hold a password. */
  @Override
  public String toString() {
    return "iceberg catalog " + catalogName;
  }
}
