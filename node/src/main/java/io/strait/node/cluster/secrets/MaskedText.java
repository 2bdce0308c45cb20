package io.strait.node.cluster.secrets;

import static java.util.Objects.requireNonNull;

import io.strait.config.syntax.PasswordSpans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A stored file's text with its passwords hidden, and the way back.
 *
 * <p>A mask is known by what stands before it on its line, so lines may move, and be made comments
 * or statements again; but a password does not follow its mask to another user or property.
 */
public final class MaskedText {
  public static final String MASK = "********";

  private static final Pattern COMMENT = Pattern.compile("--|^\\s*+(?:[#!]|comment\\s)");
  private static final Pattern SPACING = Pattern.compile("[\\s,\"'#!=:\\uFEFF]|--");

  private record Hidden(int start, int end, String lead, boolean inComment) {}

  private final String clear;
  private final String masked;
  private final List<Hidden> hidden = new ArrayList<>();

  public MaskedText(String key, String clear) {
    this.clear = clear;
    StringBuilder text = new StringBuilder();
    int from = 0;
    boolean inComment = false;
    for (PasswordSpans.Span span : SecretSpans.in(key, clear)) {
      String between = clear.substring(from, span.start());
      int lineEnd = Math.max(between.lastIndexOf('\n'), between.lastIndexOf('\r'));
      String lead = between.substring(lineEnd + 1).toLowerCase(Locale.ROOT);
      inComment = (inComment && lineEnd < 0) || COMMENT.matcher(lead).find();
      hidden.add(
          new Hidden(span.start(), span.end(), SPACING.matcher(lead).replaceAll(""), inComment));
      text.append(between);

      text.append(MASK);
      from = span.end();
    }
    masked = text.append(clear, from, clear.length()).toString();
  }

  public String masked() {
    return masked;
  }

  /** The text with each mask replaced by what it hid in the earlier one, where that is known. */
  public String filledFrom(MaskedText earlier) {
    Map<String, List<String>> known = earlier.valuesByLead();
    Map<String, List<String>> own = valuesByLead();
    Map<String, Integer> seen = new HashMap<>();
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (Hidden each : hidden) {
      int place = seen.merge(each.lead(), 1, Integer::sum) - 1;
      List<String> values = known.getOrDefault(each.lead(), List.of());
      String value = value(each);
      if (value.equals(MASK) && values.size() == requireNonNull(own.get(each.lead())).size()) {
        value = values.get(place);
      } else if (value.equals(MASK) && Set.copyOf(values).size() == 1) {
        value = values.get(0);
      }
      text.append(clear, from, each.start()).append(value);
      from = each.end();
    }
    return text.append(clear, from, clear.length()).toString();
  }

  /** The offset of the first mask that stands for no password, and is not in a comment. */
  public Optional<Integer> firstBareMask() {
    return hidden.stream()
        .filter(each -> value(each).equals(MASK) && !each.inComment())
        .map(Hidden::start)
        .findFirst();
  }

  private Map<String, List<String>> valuesByLead() {
    return hidden.stream()
        .collect(
            Collectors.groupingBy(
                Hidden::lead, Collectors.mapping(this::value, Collectors.toList())));
  }

  private String value(Hidden each) {
    return clear.substring(each.start(), each.end());
  }
}
