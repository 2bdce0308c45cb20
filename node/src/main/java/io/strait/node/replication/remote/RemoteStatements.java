package io.strait.node.replication.remote;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.transform.Upstream;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The TABLE statements of the site that sends a trail. Any thread may use it. */
public final class RemoteStatements implements Upstream.OtherSite {
  /** So short, since that site's processes can be restarted with other filters unnoticed. */
  private static final Duration KEPT_FOR = Duration.ofSeconds(1);

  private record Told(Optional<List<List<Shaping>>> filters, Instant until) {}

  private final Supplier<RemoteSource> site;
  private final Map<TableDefinition, Told> told = new ConcurrentHashMap<>();

  public RemoteStatements(Supplier<RemoteSource> site) {
    this.site = site;
  }

  @Override
  public Optional<List<List<Shaping>>> shapingsOf(TableDefinition table) {
    told.values().removeIf(each -> each.until().isBefore(Instant.now()));
    Told known = told.get(table);
    if (known == null) {
      known = new Told(ask(new Request.Filters(table)), Instant.now().plus(KEPT_FOR));
      told.put(table, known);
    }
    return known.filters();
  }

  @Override
  public boolean hides(List<TableName> lineage, String column) {
    return ask(new Request.Hides(lineage, column));
  }

  private <A> A ask(Request<A> request) {
    try (RemoteSource source = site.get()) {
      return source.ask(request);
    }
  }
}
