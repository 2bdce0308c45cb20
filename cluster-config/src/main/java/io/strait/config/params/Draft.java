package io.strait.config.params;

import io.strait.config.names.LoginReader;
import io.strait.config.names.NameReader;
import io.strait.config.names.Names;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.ApplySettings;
import io.strait.config.rules.DdlRules;
import io.strait.config.rules.Origins;
import io.strait.config.rules.Truncates;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parameter file as far as it has been read. */
final class Draft {
  final Notes notes;
  final ExtractDraft extract;
  final ReplicatDraft replicat = new ReplicatDraft();
  final ManagerDraft manager;
  final List<TablePattern> excluded = new ArrayList<>();

  /** Binds to the TABLE and MAP statements below it. */
  Truncates truncates = Truncates.DEFAULT;

  private final Source source;
  private final String name;
  private final LoginReader login = new LoginReader();

  /** Where each parameter first stood. EXTRACT or REPLICAT need not come first. */
  private final Map<Parameter, Integer> used = new LinkedHashMap<>();

  private @Nullable FileKind kind;
  private int headerAt;

  Draft(Source source) {
    this.source = source;
    name = Names.stem(source.name());
    kind = name.equals(ManagerParams.FILE_NAME) ? FileKind.MANAGER : null;
    notes = new Notes(source);
    extract = new ExtractDraft(notes);
    manager = new ManagerDraft(notes);
  }

  void use(Parameter parameter, int start) {
    used.putIfAbsent(parameter, start);
    checkBelongs(parameter, start);
  }

  void header(FileKind declared, Cursor in, int start) {
    if (kind != null) {
      throw in.error(start, "the file names a second process; give each process its own file");
    }
    int nameAt = in.nextOffset();
    String process = NameReader.process(in);
    if (!process.equals(name)) {
      throw in.error(
          nameAt,
          "the name differs from the file's; call the file %s.prm, or change this name"
              .formatted(process));
    }
    kind = declared;
    headerAt = start;
    used.forEach(this::checkBelongs);
  }

  void login(String keyword, Cursor in, int start) {
    login.read(keyword, in);
  }

  Params finish() {
    if (kind == null) {
      throw source.error(
          0,
          "the file names no process; begin it with EXTRACT name or REPLICAT name,"
              + " or call it mgr.prm");
    }
    return switch (kind) {
      case MANAGER -> manager.finish();
      case EXTRACT ->
          new ExtractParams(
              name,
              login.login(),
              extract.outputs(source, headerAt),
              List.copyOf(excluded),
              Origins.ALL,
              List.of(),
              DdlRules.NONE,
              false,
              List.of(),
              0);
      case REPLICAT ->
          new ReplicatParams(
              name,
              login.login(),
              null,
              replicat.maps(source, headerAt),
              List.copyOf(excluded),
              ApplySettings.DEFAULT,
              DdlRules.NONE,
              ReplicatParams.Run.ONLINE,
              List.of(),
              0);
    };
  }

  private void checkBelongs(Parameter parameter, int start) {
    if (kind != null && !parameter.files.contains(kind)) {
      List<String> homes = parameter.files.stream().sorted().map(file -> file.description).toList();
      throw source.error(
          start,
          "%s cannot be used in %s; move it to %s"
              .formatted(parameter.name(), kind.description, Spelling.alternatives(homes)));
    }
  }
}
