package io.strait.node.spi.selftest;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import io.strait.config.rules.Conversion;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Finding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What {@code strait selftest} says to one engine. It is data: a file beside the connector, laid
 * over this package's {@code selftest.conf}, which explains every entry.
 */
public class SelfTestDialect {
  private final Config file;

  public SelfTestDialect(Class<?> connector, String fileName) {
    ConfigParseOptions required = ConfigParseOptions.defaults().setAllowMissing(false);
    file =
        ConfigFactory.parseResources(connector, fileName, required)
            .withFallback(
                ConfigFactory.parseResources(SelfTestDialect.class, "selftest.conf", required))
            .resolve();
  }

  /**
   * The same login, with Strait's own tables in this schema if a URL can say so. Empty names none.
   */
  public Endpoint keepingOwnTablesIn(String schema, Endpoint given) {
    return given;
  }

  /** What the login lacks to make and use a scratch schema, beyond what {@code needs} finds. */
  public List<Finding> missingRights(SqlDatabase database, String scratch) {
    return List.of();
  }

  public final String text(String key) {
    return file.getString(key);
  }

  public final List<String> texts(String key) {
    return file.getStringList(key);
  }

  /** What stands for each word in braces. */
  public final Map<String, String> words() {
    return textsByName("words");
  }

  /** An expression that gives all of a column's value, as text or as bytes. */
  public final String reading(String column, String type) {
    return textsByName("read").entrySet().stream()
        .filter(each -> type.matches(each.getKey()))
        .findFirst()
        .map(each -> each.getValue().replace("{column}", column))
        .orElse(column);
  }

  /** For values from another engine that this one cannot hold. */
  public final Set<Conversion> conversions() {
    return Conversion.parseOptions(text("convert"));
  }

  public final List<TypeSample> types() {
    return file.getConfigList("types").stream()
        .map(each -> each.withFallback(file.getConfig("type-defaults")))
        .map(
            each ->
                new TypeSample(
                    each.getString("type"),
                    each.getEnum(ValueKind.class, "kind"),
                    each.getString("when"),
                    each.getStringList("prepare"),
                    each.getStringList("values"),
                    listsByName(each.getConfig("special"))))
        .toList();
  }

  public final Workload workload(String name) {
    Config found = file.getConfig("workloads").getConfig(name);
    return new Workload(
        name,
        found.getString("title"),
        found.getStringList("prepare"),
        found.getStringList("steps").stream().map(Workload.Step::parse).toList());
  }

  private Map<String, String> textsByName(String key) {
    Map<String, String> texts = new TreeMap<>();
    file.getObject(key).forEach((name, value) -> texts.put(name, value.unwrapped().toString()));
    return texts;
  }

  private static Map<String, List<String>> listsByName(Config lists) {
    return lists.root().keySet().stream()
        .collect(Collectors.toMap(name -> name, lists::getStringList));
  }
}
