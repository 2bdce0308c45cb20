package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A parameter file as far as it has been read. */
final class Draft {
  final Notes notes;
  final Identity identity;
  final Toggles toggles = new Toggles();
  final LoginDraft login;
  final TrailsDraft trails;
  final ExtractDraft extract;
  final ReplicatDraft replicat;
  final ManagerDraft manager;
  final DdlDraft ddl;
  private final SourceCatalog catalog = new SourceCatalog();
  final MappingDraft mapping = new MappingDraft();
  final PlanDraft plan = new PlanDraft();
  final OptionsDraft options = new OptionsDraft();
  final List<TablePattern> excluded = new ArrayList<>();
  long maxLoadRate;

  private final Library library;
  private final char macroMark;
  private final boolean isEmpty;
  private String definitions = "";
  private boolean appendsDefinitions;

  Draft(Source source, Library library, char macroMark, boolean isEmpty) {
    this.isEmpty = isEmpty;
    this.library = library;
    this.macroMark = macroMark;
    notes = new Notes(source);
    identity = new Identity(source, notes);
    login = new LoginDraft(notes);
    trails = new TrailsDraft(source, notes);
    extract = new ExtractDraft(notes);
    replicat = new ReplicatDraft(notes);
    manager = new ManagerDraft(notes);
    ddl = new DdlDraft(notes, catalog);
  }

  /** A source table's name, which is in SOURCECATALOG's catalog unless it has its own. */
  TablePattern sourceTables(Cursor in) {
    int start = in.nextOffset();
    TablePattern name = tables(in);
    catalog.require(name.catalog() != null ? name.catalog() : toggles.catalog, in, start);
    return name.catalog() != null
        ? name
        : new TablePattern(toggles.catalog, name.schema(), name.table());
  }

  /** A lone {@code *} is every table. */
  TablePattern tables(Cursor in) {
    int start = in.nextOffset();
    if (in.accept("*")) {
      return new TablePattern(null, NamePattern.ANY, NamePattern.ANY);
    }
    TablePattern name = TablePatterns.read(in);
    if (Stream.of(name.catalog(), name.schema(), name.table())
        .anyMatch(part -> part != null && !part.quoted() && part.text().charAt(0) == macroMark)) {
      throw in.error(start, "no macro of this name is defined above; define it, or quote the name");
    }
    return name;
  }

  void exclude(Cursor in) {
    excluded.add(sourceTables(in));
    in.accept("NORENAME");
  }

  void excludeSchema(Cursor in) {
    int start = in.nextOffset();
    in.hasMore();
    NamePattern first = TablePatterns.part(in);
    TablePattern schema =
        in.accept('.')
            ? new TablePattern(first, TablePatterns.part(in), NamePattern.ANY)
            : new TablePattern(toggles.catalog, first, NamePattern.ANY);
    catalog.require(schema.catalog(), in, start);
    excluded.add(schema);
  }

  void definitionsFile(Cursor in) {
    definitions = Values.path(in, "a file");
    while (in.hasMore()) {
      switch (in.keyword(List.of("APPEND", "PURGE", "CHARSET", "FORMAT", "RELEASE", "LEVEL"))) {
        case "APPEND" -> appendsDefinitions = true;
        case "PURGE" -> appendsDefinitions = false;
        case "FORMAT" -> {}
        default -> Values.word(in, "a value");
      }
    }
  }

  /** Warns if a file that a parameter names is not in the library. */
  void lookFor(String path, int offset, String warning) {
    if (library.find(path) == null) {
      notes.warn(offset, warning);
    }
  }

  Params finish() {
    FileKind kind = identity.settle();
    if (kind != FileKind.DEFGEN) {
      extract.requireSemicolons();
    }
    if (kind == null) {
      return fragment();
    }
    toggles.noteUnbound(notes);
    return switch (kind) {
      case MANAGER -> manager.finish();
      case EXTRACT -> replicat.hasHandler() ? replicat.ofAdapter(this) : extract.finish(this);
      case REPLICAT -> replicat.finish(this);
      case MAPPING -> mapping.finish(this);
      case PLAN -> plan.finish(this);
      case DEFGEN -> defgen();
      case GLOBALS, JAGENT -> new PassiveParams(identity.name());
    };
  }

  private Params defgen() {
    if (trails.allTables().isEmpty()) {
      throw identity.error("the file names no table to define; add TABLE schema.table;");
    }
    return new DefgenParams(
        identity.name(),
        login.finish(),
        definitions,
        appendsDefinitions,
        trails.allTables(),
        List.copyOf(excluded));
  }

  private Params fragment() {
    String remedy = "begin it with EXTRACT name or REPLICAT name";
    if (isEmpty) {
      throw identity.error("the file is empty; " + remedy);
    }
    boolean hasEnd = login.isGiven() || replicat.hasHandler() || !trails.names().isEmpty();
    if (hasEnd && (identity.uses("TABLE") || identity.uses("MAP"))) {
      throw identity.error("the file names no process; " + remedy);
    }
    notes.add(0, "the file names no process, so it can only be included; to run it, " + remedy);
    return new PassiveParams(identity.name());
  }
}
