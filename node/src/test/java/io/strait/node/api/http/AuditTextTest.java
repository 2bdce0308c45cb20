package io.strait.node.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ReplicateRequest;
import io.strait.config.command.CommandParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "add connection c, url 'jdbc:postgresql://h/d?user=u&password=hunter2'",
        "add connection c url jdbc:postgresql://u:hunter2@h/d",
        "add connection c, url 'jdbc:postgresql://u:hunter2?x@h/d'",
        "add connection c, url 'jdbc:sqlserver://h;password=hunter2'",
        "add connection c, url 'jdbc:db2://h:1/d:password=hunter2;'",
        "add connection c, url 'jdbc:oracle:thin:u/hunter2@//h:1521/d'",
        "alter connection c, password 'it''s, hunter2'",
        "alter connection c, user u/hunter2",
        "dblogin userid u/hunter2@c",
        "dblogin sourcedb c userid u password hunter2",
        "miningdblogin userid u, password hunter2",
        "alter credentialstore add user u@c, password hunter2 alias a",
        "start a -- the password is hunter2"
      })
  void showsNoPassword(String typed) {
    assertThat(text(typed)).doesNotContain("hunter2");
  }

  @Test
  void showsWhereAConnectionLeads() {
    assertThat(
            text("add connection C url 'jdbc:postgresql://a:1,[::1]:2/d?ssl=1' user u password p"))
        .isEqualTo(
            "ADD CONNECTION c, URL jdbc:postgresql://a:1,[::1]:2/d?***, USER u, PASSWORD ***");
    assertThat(
            AuditText.of(
                new ReplicateRequest(
                    "r", "jdbc:x://a/b?password=p", "jdbc:x://c/d", "s.*", null, true, null)))
        .isEqualTo(
            "replicate r --from jdbc:x://a/b?*** --to jdbc:x://c/d --tables s.* --overwrite");
  }

  private static String text(String typed) {
    return AuditText.of(CommandParser.parse(typed), typed, null);
  }
}
