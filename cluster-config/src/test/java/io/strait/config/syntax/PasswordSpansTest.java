package io.strait.config.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PasswordSpansTest {
  @Test
  void findsEveryPasswordAndNoColumn() {
    String text =
        """
        -- the filter (see below
        USERID u,PASSWORD one! -- here)
        -- (old) userid u password "t w o"
        USERID u/three@db
        tranlogoptions asmuser sys@+ASM, asmpassword &
          f(our, mininguser m/five@db
        MACRO #login BEGIN USERID u, Password six END;
        MACRO #db_pwd BEGIN seven END;
        SETENV (PGPASSWORD=eight)
        TABLE s.password, COLSEXCEPT (password, ssn);
        MAP a.b, TARGET c.d, COLMAP (x = @STRUP (y), password = z, userid = a/b);
        MACRO #columns BEGIN password = z, hash = password, n = 1 END;
        """;

    assertThat(PasswordSpans.in(text))
        .extracting(span -> text.substring(span.start(), span.end()))
        .containsExactly("one!", "\"t w o\"", "three", "f(our", "five", "six", "seven", "eight");
  }
}
