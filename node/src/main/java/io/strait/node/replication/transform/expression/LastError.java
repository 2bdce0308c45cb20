package io.strait.node.replication.transform.expression;

/** What {@code @GETENV ('LASTERR', ...)} tells of a row that failed. */
public record LastError(int number, String message) {}
