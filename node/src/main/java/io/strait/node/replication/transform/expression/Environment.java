package io.strait.node.replication.transform.expression;

import java.util.List;
import java.util.Set;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * The process and the statement that an expression stands in.
 *
 * @param keyColumns the source columns that KEYCOLS names; empty without it
 * @param lookupIds of the statement's SQLEXEC clauses, in lower case
 * @param hashKey for {@code @KEYEDHASH}
 */
public record Environment(
    String process,
    String processType,
    List<String> keyColumns,
    Set<String> lookupIds,
    @Nullable SecretKey hashKey) {
  public Environment(
      String process, String processType, List<String> keyColumns, Set<String> lookupIds) {
    this(process, processType, keyColumns, lookupIds, null);
  }
}
