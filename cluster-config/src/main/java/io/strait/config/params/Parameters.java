package io.strait.config.params;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one table of parameters, which the parser, {@code check} and HELP read and the reference page
 * is held to. A keyword that is not here is an error, so nothing is ignored by accident.
 */
public final class Parameters {
  private static final Parameters TABLE = new Parameters();

  private final Map<String, Parameter> rows = new LinkedHashMap<>();

  private Parameters() {
    ProcessParameters.define(this);
    OptionsDraft.define(this);
    RowParameters.define(this);
    RetentionDraft.define(this);
    MappingDraft.define(this);
    PlanDraft.define(this);
    ManagerParameters.define(this);
    UnbuiltParameters.define(this);
  }

  public static List<Parameter> all() {
    return List.copyOf(TABLE.rows.values());
  }

  /** The keyword is in upper case. */
  public static @Nullable Parameter find(String keyword) {
    return TABLE.rows.get(keyword);
  }

  static Set<String> names() {
    return TABLE.rows.keySet();
  }

  /** The syntax begins with the parameter's name. */
  void built(String syntax, Set<FileKind> files, String summary, Parameter.Reader reader) {
    String[] parts = syntax.split(" ", 2);
    String arguments = parts.length == 2 ? parts[1] : "";
    add(new Parameter(parts[0], Parameter.Support.BUILT, files, arguments, summary, reader));
  }

  /** A name that ends in + takes arguments. */
  void noEffect(Set<FileKind> files, String reason, String names) {
    for (String entry : names.split(" ", -1)) {
      noEffect(
          entry.replace("+", ""),
          files,
          reason,
          (draft, in, start) -> {
            if (entry.endsWith("+")) {
              UnusedArguments.skip(in);
            }
          });
    }
  }

  void noEffect(String name, Set<FileKind> files, String reason, Parameter.Reader arguments) {
    Parameter.Reader reader =
        (draft, in, start) -> {
          draft.notes.noEffect(start, name, reason);
          arguments.read(draft, in, start);
        };
    add(new Parameter(name, Parameter.Support.NO_EFFECT, files, "", reason, reader));
  }

  void refuse(String reasonAndRemedy, String names) {
    for (String name : names.split(" ", -1)) {
      Parameter.Reader reader =
          (draft, in, start) -> {
            throw in.error(start, name + " is not supported: " + reasonAndRemedy);
          };
      add(
          new Parameter(
              name, Parameter.Support.REFUSED, FileKind.ANY, "", reasonAndRemedy, reader));
    }
  }

  private void add(Parameter parameter) {
    if (rows.put(parameter.name(), parameter) != null) {
      throw new IllegalStateException(parameter.name() + " is in the table twice");
    }
  }
}
