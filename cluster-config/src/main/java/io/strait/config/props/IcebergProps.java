package io.strait.config.props;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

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

  public enum CatalogType {
    HADOOP,
    JDBC,
    REST
  }

  static IcebergProps read(Settings settings) {
    Section handler = settings.handler();
    CatalogType type = handler.choice("catalogType", CatalogType.HADOOP);
    Map<String, String> catalog = new TreeMap<>();
    if (type != CatalogType.REST || handler.line("warehouseLocation").isPresent()) {
      String location = handler.required("warehouseLocation", "/data/warehouse").value();
      String scheme =
          handler
              .line("fileSystemScheme")
              .map(line -> Section.choice(line, List.of("file://", "hdfs://")))
              .orElse("");
      catalog.put("warehouse", location.startsWith("/") ? scheme + location : location);
    }
    if (type == CatalogType.JDBC) {
      catalog.put("uri", handler.required("jdbcUrl", "jdbc:postgresql://host/catalog").value());
      handler.line("jdbcUser").ifPresent(line -> catalog.put("jdbc.user", line.value()));
      handler.line("jdbcPassword").ifPresent(line -> catalog.put("jdbc.password", line.value()));
    } else if (type == CatalogType.REST) {
      catalog.put("uri", handler.required("restCatalogUri", "https://host:8181").value());
    }
    Duration interval = handler.duration("fileRollInterval");
    return new IcebergProps(
        type,
        handler.line("catalogName").map(Line::value).orElse("strait"),
        catalog,
        handler.line("restCatalogProperties").map(Line::value),
        handler.line("icebergTableProperties").map(Line::value),
        HadoopProps.read(settings, handler),
        interval.isZero() ? USUAL_INTERVAL : interval,
        handler.flag("appendOnly", false));
  }

  /** The catalog's properties can hold a password. */
  @Override
  public String toString() {
    return "iceberg catalog " + catalogName;
  }
}
