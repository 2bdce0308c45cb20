package io.strait.config.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code strait replicate} asks for. Each option is as it was typed, with commas between its
 * values.
 *
 * @param overwrite whether target tables that hold rows may be emptied
 * @param excludeColumns columns to keep out of the trail, each as {@code schema.table.column}
 * @param masks each as {@code schema.table.column=hash} or {@code =null}
 * @param where each as {@code schema.table:condition}
 * @param names {@code keep} or {@code native}
 */
public record ReplicateRequest(
    String name,
    String from,
    String to,
    String tables,
    @Nullable String exclude,
    boolean overwrite,
    @Nullable String excludeColumns,
    @Nullable String masks,
    @Nullable List<String> where,
    @Nullable String convert,
    @Nullable String targetSchema,
    @Nullable String names,
    @Nullable Boolean dryRun,
    @Nullable String fromPassword,
    @Nullable String toPassword) {
  public ReplicateRequest(
      String name,
      String from,
      String to,
      String tables,
      @Nullable String exclude,
      boolean overwrite,
      @Nullable String excludeColumns) {
    this(
        name,
        from,
        to,
        tables,
        exclude,
        overwrite,
        excludeColumns,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  public boolean isDryRun() {
    return Boolean.TRUE.equals(dryRun);
  }
}
