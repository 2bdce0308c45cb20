package io.strait.node.expression;

/** What {@code @GETENV ('LASTERR', ...)} tells of a row that failed. */
public record LastError(int number, String message) {}
