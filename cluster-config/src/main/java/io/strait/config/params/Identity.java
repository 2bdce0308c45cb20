package io.strait.config.params;

import io.strait.config.InputException;
import io.strait.config.names.NameReader;
import io.strait.config.names.Names;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whose file it is: by its name, by its EXTRACT or REPLICAT line, or else by what it holds. */
final class Identity {
  private static final Map<String, FileKind> BY_NAME =
      Map.of("mgr", FileKind.MANAGER, "globals", FileKind.GLOBALS, "jagent", FileKind.JAGENT);

  private final Source source;
  private final Notes notes;

  /** Where each parameter first stood. EXTRACT or REPLICAT need not come first. */
  private final Map<Parameter, Integer> used = new LinkedHashMap<>();

  private String name;
  private @Nullable FileKind kind;
  private int headerAt;

  Identity(Source source, Notes notes) {
    this.source = source;
    this.notes = notes;
    name = Names.stem(source.name());
    kind = BY_NAME.get(name);
  }

  String name() {
    return name;
  }

  boolean is(FileKind wanted) {
    return kind == wanted;
  }

  boolean uses(String parameter) {
    return used.containsKey(Parameters.find(parameter));
  }

  /** An error at the first use of a parameter that the file uses. */
  InputException error(String parameter, String causeAndRemedy) {
    return source.error(used.getOrDefault(Parameters.find(parameter), headerAt), causeAndRemedy);
  }

  /** An error about the file as a whole. */
  InputException error(String causeAndRemedy) {
    return source.error(headerAt, causeAndRemedy);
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
      notes.add(nameAt, "the name differs from the file's; the process is " + process);
    }
    name = process;
    kind = declared;
    headerAt = start;
    used.forEach(this::checkBelongs);
  }

  /** Null for a file that can only be included. */
  @Nullable FileKind settle() {
    if (kind == null) {
      kind = inferred();
      used.forEach(this::checkBelongs);
    }
    return kind;
  }

  private @Nullable FileKind inferred() {
    if (uses("DEFSFILE")) {
      return FileKind.DEFGEN;
    }
    if (uses("SOURCEISTABLE") || uses("SOURCEISFILE")) {
      return FileKind.EXTRACT;
    }
    if (uses("STEP")) {
      throw error("the file names no process; begin it with PLAN name");
    }
    if (uses("QUERY")) {
      throw error("the file names no process; begin it with MAPPING name");
    }
    if (uses("SPECIALRUN")) {
      return uses("TABLE") ? FileKind.EXTRACT : FileKind.REPLICAT;
    }
    return Stream.of(FileKind.MANAGER, FileKind.GLOBALS, FileKind.JAGENT)
        .filter(own -> used.keySet().stream().anyMatch(any -> any.files.equals(own.only())))
        .findFirst()
        .orElse(null);
  }

  private void checkBelongs(Parameter parameter, int start) {
    if (kind != null && !parameter.files.contains(kind)) {
      if (Set.of("TARGET", "KEYCOLS").contains(parameter.name())) {
        throw source.error(
            start,
            parameter.name()
                + " is an option of TABLE and MAP; move it before that statement's semicolon");
      }
      List<String> homes = parameter.files.stream().sorted().map(file -> file.description).toList();
      throw source.error(
          start,
          "%s cannot be used in %s; move it to %s"
              .formatted(parameter.name(), kind.description, Spelling.alternatives(homes)));
    }
  }
}
