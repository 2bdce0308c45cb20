package io.strait.node.schema.postgres;

/** What one copy is allowed to do, and between which major versions. */
record Options(boolean withExpressions, int sourceVersion, int targetVersion) {}
