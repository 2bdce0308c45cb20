package io.strait.node.replication.remote;

import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Scope;
import org.jspecify.annotations.Nullable;

/** The source behind one trail that is sent to another site, as the sending site has it. */
public interface Site {
  /** A position from which on all that the source had committed is covered. */
  record Mark(String capture, long csn) {}

  /**
   * How the processes between the source and the link are doing. No text quotes a row.
   *
   * @param halted names one that has stopped or abended
   * @param history as in {@link io.strait.node.replication.verify.Replication#history}
   */
  record Standing(@Nullable String halted, String history) {}

  String capture();

  /** What the extract asks of the source. */
  Selection selection();

  /** Every TABLE statement up to the link. */
  Upstream upstream(Scope scope);

  SourceView openSource(Scope scope);

  CutoverSource openCutover(Scope scope);

  Mark mark(Scope scope);

  Standing standing(Scope scope);
}
