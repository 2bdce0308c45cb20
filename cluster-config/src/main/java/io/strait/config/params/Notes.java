package io.strait.config.params;

import io.strait.config.syntax.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@code check} has to say about a valid file. Each note is given once, at its first place.
 */
final class Notes {
  private final Source source;
  private final Map<String, Integer> places = new LinkedHashMap<>();

  Notes(Source source) {
    this.source = source;
  }

  void noEffect(int offset, String name, String reason) {
    add(offset, name + " has no effect: " + reason);
  }

  void warn(int offset, String text) {
    add(offset, "warning: " + text);
  }

  void add(int offset, String text) {
    places.putIfAbsent(text, offset);
  }

  List<String> located() {
    return places.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(note -> source.locate(note.getValue()) + ": " + note.getKey())
        .toList();
  }
}
