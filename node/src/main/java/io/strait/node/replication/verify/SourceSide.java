package io.strait.node.replication.verify;

import java.util.List;

/** The source's rows for one target table, wherever they are summed up. */
interface SourceSide {
  interface Checksums {
    long rows();

    Ranges.Differing against(Ranges other);
  }

  Checksums checksums(Ranges.Scope scope);

  List<Layout.Held> rows(Ranges.Scope scope);
}
