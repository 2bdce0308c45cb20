package io.strait.persistence.change;

import java.util.regex.Pattern;

/**
 * One piece of a generated column's formula. No series of terms can hold a qualified name, a
 * comment or the end of a statement.
 */
public record Term(Kind kind, String text) {
  public enum Kind {
    /** A keyword, or a name that needs no quotes. */
    WORD("[A-Za-z_][A-Za-z0-9_]*+"),
    NUMBER("\\d++(?:\\.\\d++)?(?:[eE][-+]?\\d++)?"),
    /** An operator, a bracket or a comma. */
    SIGN("::|[()\\[\\],:]|(?:(?!--|/\\*)[-+*/<>=~!@#%^&|?])++"),
    NAME("(?s).*"),
    TEXT("(?s).*");

    private final Pattern form;

    Kind(String form) {
      this.form = Pattern.compile(form);
    }

    public Pattern form() {
      return form;
    }
  }

  public Term {
    if (!kind.form().matcher(text).matches()) {
      throw new IllegalArgumentException("a formula has a term that is no " + kind);
    }
  }
}
