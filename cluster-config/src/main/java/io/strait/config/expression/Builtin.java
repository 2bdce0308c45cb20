package io.strait.config.expression;

import static io.strait.config.expression.Signature.Slot.ABSENCE;
import static io.strait.config.expression.Signature.Slot.CONSTANT;
import static io.strait.config.expression.Signature.Slot.PADDING;
import static io.strait.config.expression.Signature.Slot.STATE;
import static io.strait.config.expression.Signature.Slot.UNIT;
import static io.strait.config.expression.Signature.Slot.VALUE;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** The @functions. This table drives the parser, its suggestions, HELP and docs/functions.md. */
@SuppressWarnings("ImmutableEnumChecker") // a Signature is immutable
public enum Builtin {
  IF("condition, a [, b]", Signature.values(2, 3), "a if the condition is not zero, else b."),
  CASE(
      "value, test, result, ... [, default]",
      Signature.atLeast(3),
      "The result after the first test that equals the value."),
  EVAL(
      "condition, result, ... [, default]",
      Signature.atLeast(2),
      "The result after the first condition that holds."),
  VALONEOF("value, a, ...", Signature.atLeast(2), "1 if the value is in the list, else 0."),
  COMPUTE("expression", Signature.values(1), "The value of arithmetic or of a condition."),
  COLTEST(
      "column, state, ...",
      Signature.repeating(2, 1, VALUE, STATE),
      "1 if the column is in one of the states (PRESENT, NULL, MISSING, INVALID), else 0."),
  COLSTAT("state", Signature.of(1, ABSENCE), "NULL, MISSING or INVALID."),
  BEFORE("column", Signature.values(1), "The column before the change."),
  AFTER("column", Signature.values(1), "The column after the change."),
  BEFOREAFTER(
      "column",
      Signature.values(1),
      "The column before the change if that was captured, else after it."),
  GETVAL("id.column", Signature.values(1), "A column that a SQLEXEC returned."),
  TOKEN("'name'", Signature.of(1, CONSTANT), "What TOKENS stored with the record."),
  GETENV(
      "'group' [, 'key']",
      Signature.of(1, CONSTANT, CONSTANT),
      "A fact about the record, its transaction or the process."),
  RANGE(
      "i, n [, column, ...]",
      Signature.atLeast(2),
      "1 if the row falls in share i of n, by a hash of the columns or of its key."),
  STRCAT("text, ...", Signature.atLeast(1), "The texts, joined."),
  STRNCAT(
      "text, length, ...",
      Signature.repeating(2, 2, VALUE, VALUE),
      "The texts, each cut to its length, joined."),
  STREXT(
      "text, from, to",
      Signature.values(3),
      "The characters from one position to another, both included."),
  STRFIND(
      "text, sought [, from]", Signature.values(2, 3), "The position of the sought text, or 0."),
  STRSUB(
      "text, sought, replacement, ...",
      Signature.repeating(3, 2, VALUE, VALUE, VALUE),
      "The text with every occurrence replaced."),
  STRLEN("text", Signature.values(1), "The number of characters, or of bytes in a binary value."),
  STRUP("text", Signature.values(1), "The text in upper case."),
  STRTRIM("text", Signature.values(1), "The text without blanks at either end."),
  STRLTRIM("text", Signature.values(1), "The text without blanks at its start."),
  STRRTRIM("text", Signature.values(1), "The text without blanks at its end."),
  STREQ("a, b", Signature.values(2), "1 if the texts are equal, else 0."),
  STREQNULL("a, b", Signature.values(2), "As @STREQ, but NULL equals NULL and nothing else."),
  STRCMP(
      "a, b",
      Signature.values(2),
      "-1, 0 or 1 as a sorts before, with or after b. Trailing blanks do not count."),
  STRCMPNULL("a, b", Signature.values(2), "As @STRCMP, but NULL equals NULL and sorts first."),
  STRNCMP("a, b, length", Signature.values(3), "As @STRCMP, on the first characters only."),
  STRNUM(
      "number, padding [, width]",
      Signature.of(2, VALUE, PADDING, VALUE),
      "The number as text, padded LEFT, LEFTSPACE, RIGHT or RIGHTZERO."),
  NUMSTR("text", Signature.values(1), "The number that the text spells."),
  DATE(
      "'output', 'input', value, ...",
      Signature.repeating(3, 2, CONSTANT, CONSTANT, VALUE),
      "A date, read from one or more values and written in another format."),
  DATEDIFF(
      "'unit', a, b",
      Signature.of(3, UNIT, VALUE, VALUE),
      "The time from a to b, in DD, HH, MI or SS."),
  DATENOW("", Signature.values(0), "The time now in UTC, to the second."),
  BINARY("value", Signature.values(1), "The value's bytes; those of text are its UTF-8."),
  BINTOHEX("value", Signature.values(1), "The value's bytes as hexadecimal digits in upper case."),
  HEXTOBIN("text", Signature.values(1), "The bytes that hexadecimal digits spell."),
  BINTOBASE64("value", Signature.values(1), "The value's bytes in Base64."),
  BASE64TOBIN("text", Signature.values(1), "The bytes that Base64 spells."),
  NUMBIN(
      "value",
      Signature.values(1),
      "Up to eight bytes as a number with no sign, the highest byte first."),
  OGG_SHA1("value", Signature.values(1), "The 20 bytes of the value's SHA-1 hash."),
  KEYEDHASH(
      "value",
      Signature.values(1),
      "In a TABLE statement: 64 hexadecimal digits that only this cluster can compute from the value."),
  WITHHOLD("value", Signature.values(1), "NULL in place of the value.");

  /** GoldenGate's functions that Strait refuses, and what to do instead. */
  public static final Map<String, String> REFUSED =
      Map.of(
          "@HIGHVAL", "it fills COBOL groups; choose the value with @IF",
          "@LOWVAL", "it fills COBOL groups; choose the value with @IF",
          "@CONVERTFLOAT", "it converts NonStop's floats; map the column as it is",
          "@DBFUNCTION", "it puts SQL into each statement; use SQLEXEC, or a default on the column",
          "@DDL", "the trail holds no SQL text; remove it");

  private final String arguments;
  private final Signature signature;
  private final String summary;

  Builtin(String arguments, Signature signature, String summary) {
    this.arguments = arguments;
    this.signature = signature;
    this.summary = summary;
  }

  /** By its name with the {@code @}, in any letter case. */
  public static Optional<Builtin> named(String name) {
    return Arrays.stream(values()).filter(f -> f.keyword().equalsIgnoreCase(name)).findFirst();
  }

  public String keyword() {
    return "@" + name();
  }

  public String syntax() {
    return keyword() + " (" + arguments + ")";
  }

  public String summary() {
    return summary;
  }

  Signature signature() {
    return signature;
  }
}
