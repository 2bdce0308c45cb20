package io.strait.node.connector.postgres.schemacopy;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.postgres.schemacopy.Mention.Use;
import org.junit.jupiter.api.Test;

class MentionTest {
  @Test
  void namesAreReadAsTheServerReadsThem() {
    assertThat(Mention.in("SELECT Util . \"Odd\"\"One\" (TITLE), İz(1)"))
        .contains(
            new Mention("util", "Odd\"One", Use.CALL),
            new Mention(null, "title", Use.OTHER),
            new Mention(null, "İz", Use.CALL));
  }

  @Test
  void commentsAndTextsNameNothingButASequence() {
    assertThat(Mention.in("-- a()\n/* b() */ 'c()' E'\\' d()' nextval('s.\"It''s\"')"))
        .containsExactly(
            new Mention(null, "nextval", Use.CALL), new Mention("s", "It's", Use.SEQUENCE));
  }

  @Test
  void aVariableAfterIntoIsNoTable() {
    assertThat(Mention.in("SELECT n INTO total FROM a JOIN s.b; INSERT INTO log (n) VALUES (1)"))
        .filteredOn(mention -> mention.use() == Use.TABLE)
        .extracting(Mention::name)
        .containsExactly("a", "b", "log");
  }

  @Test
  void aLongTextDoesNotExhaustTheStack() {
    assertThat(Mention.in("'" + "x''".repeat(200_000) + "' f()"))
        .containsExactly(new Mention(null, "f", Use.CALL));
  }
}
