package io.strait.node.spi.cutover;

import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Set;

/** What a cutover asks of the database that the application leaves. */
public interface CutoverSource extends AutoCloseable {
  /** Says, for the operator, which of the tables an open or prepared transaction has written. */
  List<String> openWrites(Set<TableName> tables);

  /** Those that the tables use, and the sequences of their schemas that no table does. */
  List<Counter> counters(Set<TableName> tables);

  List<TableForeignKey> links(Set<TableName> children);

  @Override
  void close();
}
