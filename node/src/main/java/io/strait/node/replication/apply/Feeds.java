package io.strait.node.replication.apply;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.MapRule;
import io.strait.node.replication.tables.TableFaults;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.RowTransform;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.table.Table;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.TableDefinition;
import org.jspecify.annotations.Nullable;

/** Compiles MAP statements for one session on a target. */
public final class Feeds {
  /** For a table whose rows are not known to be the source's. */
  public static final Steering LENIENT = new Steering(0, 0, true);

  private final RowTarget target;
  private final String process;
  private final Steering steering;
  private final Diversions diversions;
  private final Run run;

  public Feeds(
      RowTarget target, String process, Steering steering, Diversions diversions, Run run) {
    this.target = target;
    this.process = process;
    this.steering = steering;
    this.diversions = diversions;
    this.run = run;
  }

  /** {@code earlier} is the source table as the target last knew it. */
  public Feed open(TableDefinition table, Destination to, @Nullable TableDefinition earlier) {
    Destination ofExceptions = to.exceptions();
    if (ofExceptions != null && !ofExceptions.exists()) {
      throw TableFaults.missing(table.name(), ofExceptions.target());
    }
    MapRule rule = to.rule();
    Table shape =
        RowTransform.needsShape(rule, table) ? target.describe(to.target()).orElse(null) : null;
    RowTransform mapping = new RowTransform(table, rule, to.target(), shape, process);
    mapping.remarks().forEach(run::note);
    Writers writers =
        new Writers(
            target,
            to.target(),
            mapping.output(),
            rule.keepsHistory() ? null : mapping.outputOf(earlier));
    return new Feed(
        this,
        rule,
        mapping,
        writers,
        ofExceptions == null ? null : open(table, ofExceptions, null));
  }

  boolean handlesCollisions(MapRule rule) {
    return requireNonNullElse(steering.handlesCollisions(), rule.has(ApplyMode.HANDLECOLLISIONS));
  }

  /** Null unless every row of this transaction is to be discarded or made an exception. */
  public @Nullable Diversion diversionOf(long csn) {
    return diversions.of(csn);
  }

  RowTarget target() {
    return target;
  }

  Run run() {
    return run;
  }

  public Feeds lenient() {
    return new Feeds(target, process, LENIENT, diversions, run);
  }
}
