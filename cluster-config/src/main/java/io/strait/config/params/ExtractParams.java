package io.strait.config.params;

import io.strait.config.names.TablePattern;
import io.strait.config.rules.TableRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file of an extract or a pump; ADD EXTRACT decides which.
 *
 * @param connection the source database, which a pump does not need
 * @param outputs at least one, with distinct trails
 */
public record ExtractParams(
    String name,
    @Nullable String connection,
    List<TrailOutput> outputs,
    List<TablePattern> excluded)
    implements Params {

  /** A trail, and the TABLE statements that feed it: at least one. */
  public record TrailOutput(String trail, @Nullable RemoteHost remote, List<TableRule> tables) {}

  /** The HTTP API of a node that stores the trail. */
  public record RemoteHost(String host, int port) {}
}
