package io.strait.config.api;

import org.jspecify.annotations.Nullable;

/**
 * What {@code strait replicate} asks for.
 *
 * @param tables patterns with commas between them, as typed
 * @param exclude patterns to leave out, in the same form
 * @param overwrite whether target tables that hold rows may be emptied
 * @param excludeColumns columns to keep out of the trail, each as {@code schema.table.column}
 */
public record ReplicateRequest(
    String name,
    String from,
    String to,
    String tables,
    @Nullable String exclude,
    boolean overwrite,
    @Nullable String excludeColumns) {}
