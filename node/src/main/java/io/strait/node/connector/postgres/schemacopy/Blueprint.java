package io.strait.node.connector.postgres.schemacopy;

import java.util.List;

/** All that was read from both ends. Statements are written from this alone. */
record Blueprint(
    List<NewTable> tables,
    TableParts parts,
    SourceObjects objects,
    TargetCatalog target,
    FreeNames names,
    Options options) {}
