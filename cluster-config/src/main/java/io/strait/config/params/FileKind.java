package io.strait.config.params;

import java.util.Set;

/** Whose parameter file it is. */
enum FileKind {
  EXTRACT("an extract's file"),
  REPLICAT("a replicat's file"),
  MAPPING("a mapping's file"),
  PLAN("a load plan's file"),
  MANAGER("mgr.prm"),
  DEFGEN("a DEFGEN file"),
  GLOBALS("GLOBALS"),
  JAGENT("jagent.prm");

  static final Set<FileKind> ANY = Set.of(values());
  static final Set<FileKind> PROCESSES = Set.of(EXTRACT, REPLICAT);
  static final Set<FileKind> DATABASE_USERS =
      Set.of(EXTRACT, REPLICAT, MAPPING, PLAN, DEFGEN, MANAGER);

  final String description;

  FileKind(String description) {
    this.description = description;
  }

  Set<FileKind> only() {
    return Set.of(this);
  }
}
