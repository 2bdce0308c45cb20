package io.strait.config.rules;

import java.util.Set;

/**
 * Which transactions an extract takes, by the tag of the replicat that made them.
 *
 * @param excludedTags EXCLUDETAG, each as lower-case hex digits in pairs
 * @param tagged false with IGNOREREPLICATES or EXCLUDETAG +
 * @param untagged false with IGNOREAPPLOPS or EXCLUDETAG NULL
 */
public record Origins(Set<String> excludedTags, boolean tagged, boolean untagged) {
  public static final Origins ALL = new Origins(Set.of(), true, true);

  /** The tag is empty for an application's own transaction. */
  public boolean takes(String tag) {
    return tag.isEmpty() ? untagged : tagged && !excludedTags.contains(tag);
  }
}
