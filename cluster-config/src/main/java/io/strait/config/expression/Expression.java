package io.strait.config.expression;

import io.strait.config.names.NamePattern;
import org.jspecify.annotations.Nullable;

/** A value or a condition in COLMAP, FILTER, WHERE, TOKENS or the PARAMS of SQLEXEC. */
public sealed interface Expression {
  /** A column of the source, or with a qualifier one that a SQLEXEC of that id returns. */
  record Column(@Nullable NamePattern qualifier, NamePattern name) implements Expression {}
}
