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
    places.putIfAbsent(name + " has no effect: " + reason, offset);
  }

  List<String> located() {
    return places.entrySet().stream()
        .map(note -> source.locate(note.getValue()) + ": " + note.getKey())
        .toList();
  }
}
