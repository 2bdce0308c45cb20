package io.strait.config.props;

import io.strait.config.InputException;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sorts a file's lines into its handler's sections, and holds each against the table. */
final class Settings {
  static final String HANDLER_LIST = "gg.handlerlist";
  static final String TARGET = "gg.target";
  private static final String HANDLER = "gg.handler.";
  private static final String EVENT_HANDLER = "gg.eventhandler.";

  private static final int MOST_ERRORS = 20;

  private final Source source;
  private final Set<Line> unread;
  private final Map<Integer, String> notes = new TreeMap<>();
  private final Section global;
  private final Section handler;
  private final HandlerType type;

  Settings(Source source) {
    this.source = source;
    unread = new LinkedHashSet<>(Line.read(source));
    List<Line> naming = unread.stream().filter(l -> l.is(HANDLER_LIST) || l.is(TARGET)).toList();
    if (naming.isEmpty()) {
      unread.stream().filter(line -> !isOfHandler(line)).forEach(this::checkGlobal);
      throw source.error(0, "no handler is named; add a line gg.handlerlist=NAME");
    }
    Line named = naming.get(naming.size() - 1);
    global = new Section(named, "");
    take(global, "", line -> !isOfHandler(line));
    global.lines().values().forEach(this::checkGlobal);

    String name = named.is(TARGET) ? Section.choice(named, List.of("iceberg")) : listed(named);
    handler = section(named, HANDLER + name + ".");
    type =
        named.is(TARGET)
            ? HandlerType.ICEBERG
            : Section.choice(handler.required("type", "filewriter"), HandlerType.class);
    if (type == HandlerType.ICEBERG) {
      String prefix = EVENT_HANDLER + name + ".";
      take(handler, prefix, line -> line.startsWith(prefix));
    }
    check(handler, PropertyTable.of(type));
  }

  HandlerType type() {
    return type;
  }

  Section handler() {
    return handler;
  }

  /** The entries of {@code gg.classpath} that can be folders of site files. */
  List<String> classpath() {
    return Stream.of(global.text("gg.classpath", "").split("[:;,]"))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty() && !entry.endsWith(".jar"))
        .map(entry -> entry.endsWith("*") ? entry.substring(0, entry.length() - 1) : entry)
        .toList();
  }

  /** The event handler that this line names. Each can be had once, so a chain cannot loop. */
  Section eventHandler(Line naming) {
    Section section = section(naming, EVENT_HANDLER + naming.value() + ".");
    Section.choice(section.required("type", "parquet"), List.of("parquet", "hdfs"));
    check(section, PropertyTable.EVENT_HANDLER);
    return section;
  }

  void noEffect(Line line, String reason) {
    notes.putIfAbsent(line.offset(), line.key() + " has no effect: " + reason);
  }

  List<String> notes() {
    unread.forEach(line -> noEffect(line, "it belongs to a handler that is not in use"));
    return notes.entrySet().stream()
        .map(note -> source.locate(note.getKey()) + ": " + note.getValue())
        .toList();
  }

  private static boolean isOfHandler(Line line) {
    return line.startsWith(HANDLER) || line.startsWith(EVENT_HANDLER);
  }

  private static String listed(Line list) {
    List<String> names =
        Stream.of(list.value().split(",")).map(String::strip).filter(n -> !n.isEmpty()).toList();
    if (names.size() != 1 || !names.get(0).matches("[^\\s\"']+")) {
      throw list.expected("one handler's name; give each handler a replicat of its own");
    }
    return names.get(0);
  }

  private Section section(Line origin, String prefix) {
    var section = new Section(origin, prefix);
    take(section, prefix, line -> line.startsWith(prefix));
    return section;
  }

  private void take(Section section, String prefix, Predicate<Line> belongs) {
    for (Line line : unread.stream().filter(belongs).toList()) {
      unread.remove(line);
      section
          .put(line.key().substring(prefix.length()), line)
          .filter(earlier -> !earlier.value().equals(line.value()) && earlier.key().contains("."))
          .ifPresent(earlier -> noEffect(earlier, "a later line sets it again"));
    }
  }

  /** A heading that has lost its comment mark is common, and Java reads past it. */
  private void checkGlobal(Line line) {
    if (line.startsWith("gg.")
        || line.key().toLowerCase(Locale.ROOT).matches(".*(handler\\..+|handlerlist)")
        || PropertyTable.GLOBAL.stream().anyMatch(property -> property.matches(line.key()))) {
      check(line, line.key(), PropertyTable.GLOBAL);
    } else {
      notes.put(line.offset(), "this line has no effect: it sets no property of a handler");
    }
  }

  /** Names all of the section's wrong lines at once. */
  private void check(Section section, List<Property> table) {
    List<String> errors = new ArrayList<>();
    section.lines().entrySet().stream()
        .sorted(Comparator.comparingInt(entry -> entry.getValue().offset()))
        .forEach(
            entry -> {
              if (errors.size() < MOST_ERRORS) {
                try {
                  check(entry.getValue(), entry.getKey(), table);
                } catch (InputException wrong) {
                  errors.add(String.valueOf(wrong.getMessage()));
                }
              }
            });
    if (!errors.isEmpty()) {
      throw new InputException(String.join("\n", errors));
    }
  }

  private void check(Line line, String name, List<Property> table) {
    Property property =
        table.stream()
            .filter(known -> known.matches(name))
            .findFirst()
            .orElseThrow(() -> unknown(line, name, table));
    if (property.status() == Property.Status.NO_EFFECT) {
      noEffect(line, property.reason());
    } else if (property.status() == Property.Status.REFUSED
        && !line.value().isEmpty()
        && property.harmless().stream().noneMatch(line.value()::equalsIgnoreCase)) {
      throw line.error(line.key() + " is not supported: " + property.reason());
    }
  }

  private static InputException unknown(Line line, String name, List<Property> table) {
    List<String> homes =
        Stream.of(HandlerType.values())
            .filter(
                other -> PropertyTable.of(other).stream().anyMatch(known -> known.matches(name)))
            .map(other -> other.name().toLowerCase(Locale.ROOT))
            .toList();
    if (!homes.isEmpty() && line.startsWith(HANDLER)) {
      return line.error(
          line.key()
              + " is for type "
              + Spelling.alternatives(homes)
              + " only; "
              + (name.equalsIgnoreCase("rootFilePath")
                  ? "name the folder with pathMappingTemplate"
                  : "remove the line"));
    }
    List<String> names = table.stream().map(Property::name).toList();
    String advice =
        names.stream()
            .filter(known -> known.equalsIgnoreCase("format." + name))
            .map(known -> "did you mean " + known + "?")
            .findFirst()
            .orElse(Section.suggest(name, names, "correct its name, or remove the line"));
    return line.error("unknown property " + line.key() + "; " + advice);
  }
}
