package io.strait.config.params;

import io.strait.config.names.Login;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ApplySettings;
import io.strait.config.rules.Conversion;
import io.strait.config.rules.DdlRules;
import io.strait.config.rules.EventRule;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Retention;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The file of a replicat. It has at least one MAP.
 *
 * @param handler the base name of the .props file, in lower case; null if the target is a database
 * @param maxLoadRate MAXLOADRATE, in rows a second; 0 for no limit
 */
public record ReplicatParams(
    String name,
    Login login,
    @Nullable String handler,
    List<MapRule> maps,
    List<TablePattern> excluded,
    ApplySettings settings,
    DdlRules ddl,
    Run run,
    long maxLoadRate,
    List<Retention> retentions,
    List<EventRule> events,
    ProcessOptions options)
    implements Params {

  /**
   * What makes a replicat a one-off task.
   *
   * @param special SPECIALRUN
   * @param trail the EXTFILE or EXTTRAIL that it reads
   */
  public record Run(boolean special, @Nullable String trail) {}

  public Set<Conversion> conversions() {
    return maps.get(0).conversions();
  }
}
