package io.strait.node.connector.postgres.schemacopy;

/** What one copy is allowed to do, and between which major versions. */
record Options(boolean withExpressions, int sourceVersion, int targetVersion) {}
