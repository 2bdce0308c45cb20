package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.syntax.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * The one catalog that a file's source names may have. A trail holds the tables of one, and names
 * are matched without it, so a statement meant for another catalog would take or drop these rows.
 */
final class SourceCatalog {
  private @Nullable NamePattern named;

  void require(@Nullable NamePattern catalog, Cursor in, int start) {
    if (catalog == null || catalog.isWildcard()) {
      return;
    } else if (named != null && !named.text().equalsIgnoreCase(catalog.text())) {
      throw in.error(
          start,
          "this file names the source catalogs %s and %s, and a process takes only one; give each its own extract, trail and replicat"
              .formatted(named, catalog));
    }
    named = catalog;
  }
}
