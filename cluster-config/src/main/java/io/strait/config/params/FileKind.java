package io.strait.config.params;

/** Whose parameter file it is. */
enum FileKind {
  EXTRACT("an extract's file"),
  REPLICAT("a replicat's file"),
  MANAGER("mgr.prm");

  final String description;

  FileKind(String description) {
    this.description = description;
  }
}
